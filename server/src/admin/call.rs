//! One HTTP request: its credentials and its body.

use std::time::{Duration, Instant};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use bytes::Bytes;
use http_body_util::BodyExt;
use hyper::body::Incoming;
use hyper::header::AUTHORIZATION;
use hyper::{Request, StatusCode};
use serde::de::DeserializeOwned;
use turms_proto::Code;

use super::envelope::Failure;
use super::json;
use super::query::Query;
use crate::service::{Refusal, Result, Service};

pub(super) struct Call<'a> {
    pub service: &'a Service,
    request: Request<Incoming>,
    /// For the whole body to have come.
    deadline: Instant,
}

impl<'a> Call<'a> {
    pub(super) fn new(service: &'a Service, request: Request<Incoming>) -> Self {
        let limit = Duration::from_millis(service.settings.admin_api.request_read_timeout_millis.0 as u64);
        Self { service, request, deadline: Instant::now() + limit }
    }

    pub(super) fn endpoint(&self) -> (&str, &str) {
        (self.request.method().as_str(), self.request.uri().path())
    }

    pub(super) async fn admins_query(&self) -> Result<Query> {
        self.authenticate().await.map(|()| Query::new(self.request.uri().query().unwrap_or_default()))
    }

    /// A header that cannot be read counts as none.
    fn credentials(&self) -> Option<(String, String)> {
        let encoded = self.request.headers().get(AUTHORIZATION)?.as_bytes().strip_prefix(b"Basic ")?;
        let latin_1: String = BASE64_STANDARD.decode(encoded).ok()?.into_iter().map(char::from).collect();
        latin_1.split_once(':').map(|(name, password)| (name.to_owned(), password.to_owned()))
    }

    pub(super) async fn authenticate(&self) -> Result {
        if !self.service.settings.admin_api.use_authentication {
            return Ok(());
        }
        let missing = Refusal::new(Code::UNAUTHORIZED, "the request needs HTTP Basic credentials");
        let (name, password) = self.credentials().ok_or(missing)?;
        if name.contains(char::is_whitespace) || password.contains(char::is_whitespace) {
            return Err(Refusal::illegal("credentials cannot hold whitespace"));
        }
        self.service.authenticate_admin(&name, &password).await
    }

    pub(super) fn may_cost_a_hash(&self) -> bool {
        self.credentials().is_some()
    }

    pub(super) async fn check_credentials_if_any(&self) -> Result {
        if self.credentials().is_some() { self.authenticate().await } else { Ok(()) }
    }

    /// Authenticates first, so that no stranger's body is kept in memory.
    pub(super) async fn admins_body<T: DeserializeOwned>(&mut self) -> std::result::Result<T, Failure> {
        self.authenticate().await?;
        let limit = self.service.settings.admin_api.max_request_body_size_bytes.0;
        let mut body = Vec::new();
        while let Some(piece) = self.next_piece().await? {
            if body.len() + piece.len() > limit {
                let refusal = Refusal::illegal(format!("the body is larger than {limit} bytes"));
                return Err(Failure { refusal, status: StatusCode::PAYLOAD_TOO_LARGE });
            }
            body.extend_from_slice(&piece);
        }
        Ok(json::parse(&body)?)
    }

    /// Many clients read no answer until they have sent everything.
    pub(super) async fn discard_body(&mut self) {
        while let Ok(Some(_)) = self.next_piece().await {}
    }

    async fn next_piece(&mut self) -> Result<Option<Bytes>> {
        let late = async {
            smol::Timer::at(self.deadline).await;
            Err(Refusal::illegal("the body did not arrive in time"))
        };
        let body = self.request.body_mut();
        let piece = async {
            let frame = body.frame().await.transpose().map_err(|_| Refusal::illegal("the body is cut short"))?;
            Ok(frame.map(|frame| frame.into_data().unwrap_or_default()))
        };
        // The deadline first, or a body that never pauses would never be late.
        smol::future::or(late, piece).await
    }
}
