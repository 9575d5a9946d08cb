//! A GET or a POST, each on a connection of its own.

use std::io::{self, ErrorKind};
use std::time::Duration;

use http::Uri;
use smol::io::{AsyncWriteExt, WriteHalf};
use smol::{Timer, future};

use super::disk::Source;
use super::form::Form;
use super::reply::Reply;
use crate::endpoint::{Endpoint, Stream};
use crate::error::breach;
use crate::{Config, Error, Result};

pub(super) fn lost(error: io::Error) -> Error {
    Error::ConnectionLost(error.into())
}

pub(super) async fn within<T>(limit: Duration, work: impl Future<Output = Result<T>>) -> Result<T> {
    future::or(work, async { (Timer::after(limit).await, Err(Error::Timeout)).1 }).await
}

/// The reply's body is yet to be read.
pub(super) async fn get(url: &str, config: &Config) -> Result<Reply> {
    let (_, mut reply) = begin("GET", url, "Accept-Encoding: identity\r\n", config).await?;
    let head = within(config.request_timeout, reply.read_head()).await?;
    match reply.accept(head).await? {
        200 if reply.has_length() => Ok(reply),
        200 => Err(breach("a download has no length, so a cut would go unnoticed")),
        status => Err(breach(format!("a download has the status {status}"))),
    }
}

pub(super) async fn post(url: &str, config: &Config, form: &Form, mut source: Source) -> Result {
    let length = source.unread + (form.before_file.len() + form.after_file.len()) as u64;
    let headers =
        format!("Content-Type: multipart/form-data; boundary={}\r\nContent-Length: {length}\r\n", form.boundary);
    let (mut writer, mut reply) = begin("POST", url, &headers, config).await?;
    let send = async {
        let sent = async {
            writer.write(form.before_file.as_bytes()).await?;
            while let Some(piece) = source.next_piece()? {
                writer.write(piece).await?;
                future::yield_now().await;
            }
            writer.write(form.after_file.as_bytes()).await
        };
        match sent.await {
            // A server that hangs up may have said why, and reading ends either way.
            Ok(()) | Err(Error::ConnectionLost(_)) => within(config.request_timeout, future::pending()).await,
            Err(error) => Err(error),
        }
    };
    // A refusal may come at any time, and the server may read no more after it.
    let head = future::or(reply.read_head(), send).await?;
    reply.accept(head).await?;
    if source.unread == 0 { Ok(()) } else { Err(breach("an upload was accepted before it was sent")) }
}

/// Connects, and sends the request's head.
async fn begin(method: &str, url: &str, headers: &str, config: &Config) -> Result<(Writer, Reply)> {
    // A `Uri` has no spaces or line breaks.
    let url: Uri = url.parse().map_err(|_| breach("a file's URL is malformed"))?;
    let endpoint = Endpoint::of_file(&url, config.trusted_roots.as_deref())?;
    let open = async { endpoint.open().await.map_err(|error| Error::Connect(error.into())) };
    let (reader, stream) = smol::io::split(within(config.connect_timeout, open).await?);
    let host = url.authority().and_then(|it| it.as_str().rsplit('@').next()).unwrap_or_default();
    let (path, query) = (url.path(), url.query().map(|query| format!("?{query}")).unwrap_or_default());
    let head = format!("{method} {path}{query} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n{headers}\r\n");
    let mut writer = Writer { stream, patience: config.request_timeout };
    writer.write(head.as_bytes()).await?;
    Ok((writer, Reply::new(reader, config.request_timeout)))
}

struct Writer {
    stream: WriteHalf<Box<dyn Stream>>,
    /// For each step, so that a slow transfer goes on for as long as it moves.
    patience: Duration,
}

impl Writer {
    async fn write(&mut self, mut bytes: &[u8]) -> Result {
        while !bytes.is_empty() {
            match within(self.patience, async { self.stream.write(bytes).await.map_err(lost) }).await? {
                0 => return Err(lost(ErrorKind::WriteZero.into())),
                count => bytes = &bytes[count..],
            }
        }
        within(self.patience, async { self.stream.flush().await.map_err(lost) }).await
    }
}
