//! A form with a file in it, written to disk as it arrives.

use std::io;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use http_body_util::BodyExt;
use hyper::body::{Body, Incoming};
use hyper::header::{CONTENT_TYPE, EXPECT};
use hyper::{HeaderMap, Request, StatusCode};
use multer::Multipart;
use smol::stream::StreamExt;

use super::{Failure, Response, text};
use crate::model::Bucket;
use crate::service::Service;

/// All but the file, and what is read ahead of it. The parser holds that in memory.
const MAX_FORM_BYTES: u64 = 256 << 10;
/// Many clients read no answer until they have sent everything.
const MAX_DRAINED_BYTES: usize = 16 << 20;

pub(super) async fn serve(
    service: &Service,
    bucket: Bucket,
    token: &str,
    request: Request<Incoming>,
) -> Result<Response, Failure> {
    let ((head, mut body), read) = (request.into_parts(), AtomicU64::new(0));
    let stored = store(service, (bucket, token), &head.headers, &mut body, &read).await;
    // A client that waits to be asked has sent nothing.
    let mut room = (read.load(Relaxed) > 0 || !head.headers.contains_key(EXPECT)).then_some(MAX_DRAINED_BYTES);
    while let Some(left) = room
        && let Some(Ok(frame)) = body.frame().await
    {
        room = left.checked_sub(frame.data_ref().map_or(0, bytes::Bytes::len));
    }
    stored.map(|()| text(StatusCode::NO_CONTENT, ""))
}

fn require(holds: bool, status: StatusCode, reason: impl Into<String>) -> Result<(), Failure> {
    if holds { Ok(()) } else { Err(Failure(status, reason.into())) }
}

async fn store(
    service: &Service,
    (bucket, token): (Bucket, &str),
    headers: &HeaderMap,
    body: &mut Incoming,
    read: &AtomicU64,
) -> Result<(), Failure> {
    let (ticket, mut writer) = service.begin_upload(bucket, token).await?;
    let rules = service.settings().storage.rules(bucket as usize).clone();
    let fits = |size: u64| match size <= rules.max_size_bytes {
        true => Ok(()),
        false => {
            Err(Failure(StatusCode::PAYLOAD_TOO_LARGE, format!("the file is over {} bytes", rules.max_size_bytes)))
        }
    };
    fits(body.size_hint().lower().saturating_sub(MAX_FORM_BYTES))?;

    let malformed = |error: multer::Error| Failure(StatusCode::BAD_REQUEST, format!("the form is malformed: {error}"));
    let media_type = headers.get(CONTENT_TYPE).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let written = AtomicU64::new(0);
    let pieces = body.into_data_stream().map(|piece| {
        let piece = piece.map_err(io::Error::other)?;
        let is_bounded = read.fetch_add(piece.len() as u64, Relaxed) <= written.load(Relaxed) + MAX_FORM_BYTES;
        is_bounded.then_some(piece).ok_or(io::Error::other("it has too much beside the file"))
    });
    let (mut form, mut has_file) =
        (Multipart::new(pieces, multer::parse_boundary(media_type).map_err(malformed)?), false);
    while let Some(mut field) = form.next_field().await.map_err(malformed)? {
        let expected = match field.name() {
            Some("key") => ticket.id.to_string(),
            Some("Content-Type") => ticket.media_type.clone().unwrap_or(mime::APPLICATION_OCTET_STREAM.to_string()),
            Some("file") => {
                require(!std::mem::replace(&mut has_file, true), StatusCode::BAD_REQUEST, "the form has two files")?;
                while let Some(piece) = field.chunk().await.map_err(malformed)? {
                    fits(written.fetch_add(piece.len() as u64, Relaxed) + piece.len() as u64)?;
                    writer.write(&piece).await?;
                    smol::future::yield_now().await;
                }
                continue;
            }
            _ => continue,
        };
        let is_expected = field.bytes().await.map_err(malformed)? == expected;
        require(is_expected, StatusCode::FORBIDDEN, "the form's key or Content-Type is not the token's")?;
    }
    require(has_file, StatusCode::BAD_REQUEST, "the form has no part named file")?;
    let least = rules.min_size_bytes;
    require(writer.blob().size >= least, StatusCode::BAD_REQUEST, format!("the file is under {least} bytes"))?;
    Ok(service.finish_upload(&ticket, writer).await?)
}
