//! How an endpoint is declared, and what its handler is given.

use std::ops::Range;
use std::pin::Pin;
use std::rc::Rc;
use std::sync::Arc;

use bytes::Bytes;
use serde_json::{Value, json};
use turms_proto::Code;

use super::args::{Args, Param, param};
use super::envelope::Reply;
use super::kind::Kind;
use crate::config::Settings;
use crate::service::{Operator, Refusal, Result, Service, legal};

type Handler = Box<dyn Fn(Call) -> Pin<Box<dyn Future<Output = Result<Reply>>>>>;

pub(super) struct Endpoint {
    pub method: &'static str,
    pub path: String,
    pub summary: String,
    pub access: Access,
    pub query: Vec<Param>,
    pub body: Option<Vec<Param>>,
    /// Whether its body is a form of files, or else one file.
    pub takes_files: bool,
    /// Of the records that it returns, if they are a resource's.
    pub records: Vec<Param>,
    pub handler: Handler,
}

#[derive(PartialEq)]
pub(super) enum Access {
    /// Open, and without credentials not rate-limited.
    Probe,
    Open,
    AnyAdmin,
    Permission(String),
    /// Unless `ids` or `loginNames` is the caller's own alone.
    PermissionOrOwn(String),
}

impl From<&str> for Access {
    fn from(permission: &str) -> Self {
        Self::Permission(permission.into())
    }
}

pub(super) struct Call {
    pub service: Arc<Service>,
    pub settings: Arc<Settings>,
    pub operator: Operator,
    pub method: &'static str,
    pub query: Args,
    pub body: Args,
    pub files: Vec<Bytes>,
    /// As the caller has named this server.
    pub host: Option<String>,
}

pub(super) fn endpoint(
    method: &'static str,
    path: impl Into<String>,
    access: impl Into<Access>,
    summary: impl Into<String>,
    handler: impl AsyncFn(Call) -> Result<Reply> + 'static,
) -> Endpoint {
    let handler = Rc::new(handler);
    let handler: Handler = Box::new(move |call| {
        let handler = handler.clone();
        Box::pin(async move { handler(call).await })
    });
    let (path, summary, access) = (path.into(), summary.into(), access.into());
    Endpoint {
        method,
        path,
        summary,
        access,
        query: Vec::new(),
        body: None,
        takes_files: false,
        records: Vec::new(),
        handler,
    }
}

impl Endpoint {
    pub(super) fn query(mut self, params: impl IntoIterator<Item = Param>) -> Self {
        self.query.extend(params);
        self
    }

    pub(super) fn body(mut self, params: impl IntoIterator<Item = Param>) -> Self {
        self.body.get_or_insert_default().extend(params);
        self
    }

    pub(super) fn files(self) -> Self {
        Self { takes_files: true, ..self }
    }

    /// For [`Call::places`].
    pub(super) fn paged(self) -> Self {
        let page = self.path.ends_with("/page").then(|| param("page", Kind::Int));
        self.query([param("size", Kind::Int)]).query(page)
    }

    pub(super) fn authorize(&self, operator: &Operator, query: Option<&Args>) -> Result {
        let is_own = || {
            let is_only = |name, own: Value| query.and_then(|query| query.value(name)) == Some(&json!([own]));
            is_only("ids", operator.id.into()) || is_only("loginNames", operator.login_name.as_str().into())
        };
        match &self.access {
            Access::PermissionOrOwn(_) if is_own() => Ok(()),
            Access::Permission(name) | Access::PermissionOrOwn(name) if !operator.may(name) => {
                Err(Refusal::new(Code::UNAUTHORIZED, format!("that needs the permission {name}")))
            }
            _ => Ok(()),
        }
    }
}

impl Call {
    /// The places of the records that `page` and `size` ask for.
    pub(super) fn places(&self) -> Result<Range<usize>> {
        let (settings, page) = (&self.settings.admin_api, self.query.get::<i32>("page").unwrap_or(0));
        legal(page >= 0, "page is negative")?;
        let size = self.query.get("size").filter(|size| *size > 0);
        let size = size.unwrap_or(settings.default_available_records_per_request.0);
        let size = size.min(settings.max_available_records_per_request.0);
        Ok(page as usize * size..(page as usize + 1) * size)
    }

    /// Refuses a DELETE that has none of these filters, unless the settings allow that. An empty one it always refuses.
    pub(super) fn guard_deletion(&self, filters: &[&str], may_lack: bool) -> Result {
        let given = Vec::from_iter(filters.iter().filter_map(|name| self.query.value(name)?.as_array()));
        let is_allowed = given.iter().any(|it| !it.is_empty()) || given.is_empty() && may_lack;
        is_allowed.then_some(()).ok_or(Code::NO_FILTER_FOR_DELETE_OPERATION.into())
    }
}
