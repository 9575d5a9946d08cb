//! What every answer looks like.

use std::io::{self, Read};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bytes::Bytes;
use http_body_util::combinators::UnsyncBoxBody;
use http_body_util::{BodyExt, Full, StreamBody};
use hyper::StatusCode;
use hyper::body::Frame;
use hyper::header::{self, HeaderValue};
use serde_json::{Value, json};
use turms_proto::Code;

use super::kind::date;
use crate::model::{drop_nulls, now};
use crate::service::Refusal;

const JSON: &str = "application/json";
const FILE_PIECE_BYTES: u64 = 64 << 10;

pub(super) type Response = hyper::Response<UnsyncBoxBody<Bytes, io::Error>>;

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
    /// The envelope's `data`, which is left out if null. The others have no envelope.
    Data(Value),
    NoContent,
    Json(Value),
    Text(StatusCode, String),
    /// With its name.
    Attachment(String, Box<dyn Read + Send>),
}

impl Reply {
    pub(super) const OK: Self = Self::Data(Value::Null);

    pub(super) fn list(items: Vec<Value>) -> Self {
        if items.is_empty() { Self::NoContent } else { Self::Data(items.into()) }
    }

    pub(super) fn page(total: usize, records: Vec<Value>) -> Self {
        if total == 0 { Self::NoContent } else { Self::Data(json!({"total": total, "records": records})) }
    }

    pub(super) fn updated(matched: usize, modified: usize) -> Self {
        Self::Data(json!({"matchedCount": matched, "modifiedCount": modified}))
    }

    pub(super) fn deleted(count: usize) -> Self {
        Self::Data(json!({"deletedCount": count}))
    }
}

pub(super) fn wrap(result: Result<Reply, Failure>) -> Response {
    let (status, Refusal { code, reason }, data) = match result {
        Ok(Reply::Data(data)) => (StatusCode::OK, Refusal::new(Code::OK, "ok"), data),
        Ok(Reply::NoContent) => return respond(StatusCode::NO_CONTENT, String::new()),
        Ok(Reply::Json(value)) => return typed(respond(StatusCode::OK, value.to_string()), JSON),
        Ok(Reply::Text(status, text)) => return typed(respond(status, text), "text/plain; charset=UTF-8"),
        Ok(Reply::Attachment(name, content)) => return attach(&name, content),
        Err(Failure { refusal, status }) => (status, refusal, Value::Null),
    };
    let mut envelope = json!({"code": code.0, "reason": reason, "timestamp": date(now())});
    envelope["data"] = data;
    drop_nulls(&mut envelope);
    typed(respond(status, envelope.to_string()), JSON)
}

pub(super) fn typed(mut response: Response, media_type: &'static str) -> Response {
    response.headers_mut().insert(header::CONTENT_TYPE, HeaderValue::from_static(media_type));
    response
}

fn attach(name: &str, mut content: Box<dyn Read + Send>) -> Response {
    let pieces = std::iter::from_fn(move || {
        let mut piece = Vec::new();
        let read = content.by_ref().take(FILE_PIECE_BYTES).read_to_end(&mut piece);
        read.map(|count| (count > 0).then(|| Frame::data(piece.into()))).transpose()
    });
    let mut response = preflight().map(|_| StreamBody::new(smol::stream::iter(pieces)).boxed_unsync());
    let name = String::from_iter(form_urlencoded::byte_serialize(name.as_bytes()));
    let disposition = HeaderValue::try_from(format!("attachment; filename=\"{name}\""));
    response.headers_mut().extend(disposition.map(|value| (header::CONTENT_DISPOSITION, value)));
    typed(response, "application/octet-stream")
}

pub(super) fn preflight() -> Response {
    respond(StatusCode::OK, String::new())
}

pub(super) fn respond(status: StatusCode, body: String) -> Response {
    static REQUESTS: AtomicU64 = AtomicU64::new(1);
    let mut response = Response::new(Full::from(body).map_err(|never| match never {}).boxed_unsync());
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
