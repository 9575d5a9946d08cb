//! Hearing from LiveKit that a meeting is over.

use std::time::Duration;

use http_body_util::{BodyExt, Limited};
use hyper::body::Incoming;
use hyper::header::AUTHORIZATION;
use hyper::{Request, StatusCode};

use super::envelope::{self, Response};
use crate::runtime::within;
use crate::service::Service;

const MAX_BODY_BYTES: usize = 64 << 10;
pub(super) const PATIENCE: Duration = Duration::from_secs(10);

pub(super) async fn respond(service: &Service, request: Request<Incoming>) -> Response {
    let (head, body) = request.into_parts();
    let body = within(PATIENCE, Limited::new(body, MAX_BODY_BYTES).collect()).await;
    let body = body.and_then(|it| Some(it.ok()?.to_bytes()));
    let authorization = head.headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let event =
        service.parts.livekit.as_ref().zip(body).map(|(livekit, body)| livekit.read_webhook(authorization, &body));
    let status = match event {
        None => StatusCode::BAD_REQUEST,
        Some(Err(_)) => StatusCode::UNAUTHORIZED,
        Some(Ok(Some(meeting))) if service.end_meeting(meeting).await.is_err() => StatusCode::SERVICE_UNAVAILABLE,
        Some(Ok(_)) => StatusCode::OK,
    };
    envelope::respond(status, String::new())
}
