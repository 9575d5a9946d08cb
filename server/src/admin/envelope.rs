//! What every answer looks like.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bytes::Bytes;
use http_body_util::Full;
use hyper::StatusCode;
use hyper::header::{self, HeaderValue};
use serde_json::{Value, json};
use turms_proto::Code;

use super::json::Date;
use crate::model::now;
use crate::service::Refusal;

pub(super) type Response = hyper::Response<Full<Bytes>>;

pub(super) struct Failure {
    pub refusal: Refusal,
    pub status: StatusCode,
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        let status = StatusCode::from_u16(refusal.code.http_status()).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        Self { refusal, status }
    }
}

pub(super) enum Reply {
    /// The envelope's `data`, which is left out if null.
    Data(Value),
    NoContent,
    /// Without an envelope.
    Text(StatusCode, String),
}

impl Reply {
    pub(super) fn list(items: Vec<Value>) -> Self {
        if items.is_empty() { Self::NoContent } else { Self::Data(items.into()) }
    }
}

pub(super) fn wrap(result: Result<Reply, Failure>) -> Response {
    let (status, Refusal { code, reason }, data) = match result {
        Ok(Reply::Data(data)) => (StatusCode::OK, Refusal::new(Code::OK, "ok"), data),
        Ok(Reply::NoContent) => return respond(StatusCode::NO_CONTENT, String::new()),
        Ok(Reply::Text(status, text)) => return typed(respond(status, text), "text/plain; charset=UTF-8"),
        Err(Failure { refusal, status }) => (status, refusal, Value::Null),
    };
    let mut envelope = json!({"code": code.0, "reason": reason, "timestamp": Date(now()), "data": data});
    drop_nulls(&mut envelope);
    typed(respond(status, envelope.to_string()), "application/json")
}

fn typed(mut response: Response, media_type: &'static str) -> Response {
    response.headers_mut().insert(header::CONTENT_TYPE, HeaderValue::from_static(media_type));
    response
}

pub(super) fn preflight() -> Response {
    respond(StatusCode::OK, String::new())
}

fn respond(status: StatusCode, body: String) -> Response {
    static REQUESTS: AtomicU64 = AtomicU64::new(1);
    let mut response = Response::new(body.into());
    *response.status_mut() = status;
    let any = HeaderValue::from_static("*");
    response.headers_mut().extend([
        (header::ACCESS_CONTROL_ALLOW_ORIGIN, any.clone()),
        (header::ACCESS_CONTROL_ALLOW_METHODS, any.clone()),
        (header::ACCESS_CONTROL_ALLOW_HEADERS, any),
        (header::ACCESS_CONTROL_MAX_AGE, 7200.into()),
        (header::HeaderName::from_static("x-request-id"), REQUESTS.fetch_add(1, Relaxed).into()),
    ]);
    response
}

fn drop_nulls(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|_, field| !field.is_null());
            fields.values_mut().for_each(drop_nulls);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}
