//! A file, or a range of it, one piece at a time.

use std::io;
use std::ops::Range;

use http_body_util::{BodyExt, StreamBody};
use hyper::body::Frame;
use hyper::ext::ReasonPhrase;
use hyper::header::{self, HeaderValue};
use hyper::{HeaderMap, StatusCode};
use smol::stream::{self, StreamExt};
use turms_proto::Code;

use super::{Failure, Response, text};
use crate::model::Bucket;
use crate::service::{Refusal, Service};
use crate::store::BlobReader;

pub(super) async fn serve(
    service: &Service,
    (bucket, id): (Bucket, &str),
    token: &str,
    asked: &HeaderMap,
) -> Result<Response, Failure> {
    let given = |name| asked.get(name).and_then(|value| value.to_str().ok());
    // The Dart client ends the path with a space.
    let id = id.trim_end_matches("%20").parse().map_err(|_| Code::RESOURCE_NOT_FOUND)?;
    let (file, blob, reader) =
        service.download((bucket, id), token, given(header::REFERER).unwrap_or_default()).await?;
    let (size, tag) = (blob.size, format!("\"{:x}\"", blob.id));
    let range = given(header::RANGE).filter(|_| given(header::IF_RANGE).is_none_or(|it| it == tag));
    let caching = if bucket == Bucket::Attachment { "private, no-cache" } else { "no-cache" };
    let mut headers = vec![(header::CACHE_CONTROL, caching.into()), (header::ACCEPT_RANGES, "bytes".into())];
    let mut response = match range.and_then(|range| bytes_asked(range, size)) {
        _ if given(header::IF_NONE_MATCH).is_some_and(|tags| tags.contains(&tag)) => text(StatusCode::NOT_MODIFIED, ""),
        Some(part) if part.is_empty() => {
            headers.push((header::CONTENT_RANGE, format!("bytes */{size}")));
            text(StatusCode::RANGE_NOT_SATISFIABLE, "")
        }
        part => {
            let span = part.clone().unwrap_or(0..size);
            headers.push((header::CONTENT_TYPE, file.media_type.unwrap_or(mime::APPLICATION_OCTET_STREAM.to_string())));
            headers.push((header::CONTENT_LENGTH, (span.end - span.start).to_string()));
            let mut response = pieces(reader, span).await?;
            if let Some(Range { start, end }) = part {
                headers.push((header::CONTENT_RANGE, format!("bytes {start}-{}/{size}", end - 1)));
                *response.status_mut() = StatusCode::PARTIAL_CONTENT;
            } else {
                // The JavaScript client looks for a 2 at the start of the phrase.
                response.extensions_mut().insert(ReasonPhrase::from_static(b"200 OK"));
            }
            response
        }
    };
    headers.push((header::ETAG, tag));
    let valid = headers.into_iter().filter_map(|(name, value)| Some((name, HeaderValue::try_from(value).ok()?)));
    response.headers_mut().extend(valid);
    Ok(response)
}

/// Damage in the first piece is an error. Later, it breaks the connection off.
async fn pieces(reader: BlobReader, span: Range<u64>) -> Result<Response, Refusal> {
    let mut rest = Box::pin(stream::unfold((reader, span), async |(reader, left)| {
        smol::future::yield_now().await;
        let piece = (!left.is_empty()).then(|| reader.read_at(left.start))?.await.map_err(Refusal::from);
        let piece = piece.map(|piece| piece.slice(..piece.len().min((left.end - left.start) as usize)));
        let start = piece.as_ref().map_or(left.end, |piece| left.start + piece.len() as u64);
        Some((piece, (reader, start..left.end)))
    }));
    let first = rest.next().await.transpose()?;
    let frames = stream::iter(first.map(Ok)).chain(rest).map(|piece| piece.map(Frame::data).map_err(io::Error::other));
    Ok(Response::new(BodyExt::boxed_unsync(StreamBody::new(frames))))
}

/// `None` for anything but one range, which then counts as none. It is empty if it lies past the end.
fn bytes_asked(range: &str, size: u64) -> Option<Range<u64>> {
    Some(match range.strip_prefix("bytes=")?.trim().split_once('-')? {
        ("", last) => size.saturating_sub(last.parse().ok()?)..size,
        (first, "") => first.parse().ok()?..size,
        (first, last) => {
            let (first, last): (u64, u64) = (first.parse().ok()?, last.parse().ok()?);
            (first <= last).then_some(first..size.min(last.saturating_add(1)))?
        }
    })
}
