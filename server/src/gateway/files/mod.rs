//! Files over HTTP. A worker hands such a connection over, and it is served on the compute pool from then on.

mod download;
mod stream;
mod upload;

use std::io;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use bytes::{Bytes, BytesMut};
use http_body_util::combinators::UnsyncBoxBody;
use http_body_util::{BodyExt, Full};
use hyper::body::Incoming;
use hyper::header::{self, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, StatusCode};
use parking_lot::Mutex;
use smol::Task;
use smol::future::FutureExt;
use smol::io::{AsyncRead, AsyncWrite};
use smol_hyper::rt::{FuturesIo, SmolTimer};
use turms_proto::Code;

use self::stream::Handover;
use super::worker::Worker;
use crate::model::Bucket;
use crate::runtime::Key;
use crate::service::{Refusal, Service, network};
use crate::transport::refusal;

/// One connection is served for each such part of the memory limit.
const BYTES_PER_CONNECTION: usize = 2 << 20;
const MAX_CONNECTIONS: usize = 2048;
/// An address, unless it is a trusted proxy's, gets one of so many parts of them.
const SHARES: usize = 8;
const MAX_BUFFER_BYTES: usize = 64 << 10;
/// For the head of the next request.
const IDLE_LIMIT: Duration = Duration::from_secs(10);

type Response = hyper::Response<UnsyncBoxBody<Bytes, io::Error>>;

/// The connections that are being served.
#[derive(Default)]
pub(super) struct Transfers(Mutex<Vec<(IpAddr, Task<()>)>>);

impl Transfers {
    pub(super) fn cancel(&self) {
        std::mem::take(&mut *self.0.lock()).into_iter().for_each(|(_, task)| _ = smol::future::block_on(task.cancel()));
    }
}

impl Worker<'_> {
    /// `unread` starts with the request's head.
    pub(super) fn hand_over_for_files(&mut self, key: Key, unread: BytesMut) {
        let Some(address) = self.reactor.state(key).map(|connection| connection.address) else { return };
        let (most, mut all) =
            (self.shared.budget.part(BYTES_PER_CONNECTION).min(MAX_CONNECTIONS), self.shared.transfers.0.lock());
        all.retain(|(_, task)| !task.is_finished());
        let has_share = all.iter().filter(|(other, _)| *other == network(address)).count() <= most / SHARES;
        if all.len() >= most || !has_share && !self.settings.gateway.trusts(address) {
            return self.hang_up(
                key,
                &refusal("503 Service Unavailable", "Retry-After: 1\r\nAccess-Control-Allow-Origin: *\r\n"),
            );
        }
        let Some((socket, connection)) = self.reactor.release(key) else { return };
        let Ok(stream) = Handover::new(socket, connection.tls, unread) else { return };
        let serve = std::panic::AssertUnwindSafe(serve(self.service.clone(), stream)).catch_unwind();
        all.push((network(address), self.service.compute.spawn_async(async { drop(serve.await) })));
    }
}

/// A failure is the client's: it has gone, stalled, or does not speak HTTP.
pub async fn serve(service: Arc<Service>, stream: impl AsyncRead + AsyncWrite + Unpin) {
    let mut http = http1::Builder::new();
    http.timer(SmolTimer::new()).header_read_timeout(IDLE_LIMIT).max_buf_size(MAX_BUFFER_BYTES).half_close(true);
    let _ = http.serve_connection(FuturesIo::new(stream), service_fn(|request| respond(&service, request))).await;
}

async fn respond(service: &Service, request: Request<Incoming>) -> io::Result<Response> {
    // A proxy may try a kept connection for a WebSocket. When that is closed unanswered, it opens another.
    let path = request.uri().path().to_owned();
    let (bucket, rest) = Bucket::in_path(&path).ok_or(io::ErrorKind::Unsupported)?;
    let query = form_urlencoded::parse(request.uri().query().unwrap_or_default().as_bytes());
    let token = query.into_owned().find(|(name, _)| name == "token").unwrap_or_default().1;
    let answer = match (
        request.method(),
        if request.method() == Method::POST { service.health.fault() } else { service.health.grave_fault() },
    ) {
        (_, Some(fault)) => Err(Refusal::new(Code::SERVER_UNAVAILABLE, fault.reason()).into()),
        (&Method::GET | &Method::HEAD, _) => download::serve(service, (bucket, rest), &token, request.headers()).await,
        (&Method::POST, _) if rest.is_empty() => upload::serve(service, bucket, &token, request).await,
        (&Method::OPTIONS, _) => Ok(text(StatusCode::OK, "")),
        _ => Err(Failure(StatusCode::METHOD_NOT_ALLOWED, "GET a file, or POST to a bucket".into())),
    };
    let mut response = answer.unwrap_or_else(|Failure(status, reason)| text(status, &reason));
    let always = [
        (header::ACCESS_CONTROL_ALLOW_ORIGIN, "*"),
        (header::ACCESS_CONTROL_ALLOW_METHODS, "*"),
        (header::ACCESS_CONTROL_ALLOW_HEADERS, "*"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CONTENT_SECURITY_POLICY, "sandbox"),
    ];
    response.headers_mut().extend(always.map(|(name, value)| (name, HeaderValue::from_static(value))));
    Ok(response)
}

fn text(status: StatusCode, text: &str) -> Response {
    let mut response = Response::new(Full::from(text.to_owned()).map_err(|never| match never {}).boxed_unsync());
    *response.status_mut() = status;
    let media_type =
        (!text.is_empty()).then(|| (header::CONTENT_TYPE, HeaderValue::from_static("text/plain; charset=UTF-8")));
    response.headers_mut().extend(media_type);
    response
}

struct Failure(StatusCode, String);

impl<E: Into<Refusal>> From<E> for Failure {
    fn from(error: E) -> Self {
        let Refusal { code, reason } = error.into();
        let status = if code == Code::UNAUTHORIZED { 403 } else { code.http_status() };
        // A server error's reason may name files.
        let reason = if code.is_server_error() { Refusal::from(code).reason } else { reason };
        Self(StatusCode::from_u16(status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR), reason.into())
    }
}
