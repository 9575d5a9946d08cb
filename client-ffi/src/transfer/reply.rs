//! An HTTP response: its head, and then its body in pieces.

use std::io::{self, ErrorKind};
use std::time::Duration;

use bytes::{Buf, BytesMut};
use httparse::Status;
use smol::future;
use smol::io::{AsyncReadExt, ReadHalf};

use super::PIECE_BYTES;
use super::http::{lost, within};
use crate::endpoint::Stream;
use crate::error::breach;
use crate::{Error, Result};

const MAX_HEADERS: usize = 100;
/// Also for the line before a chunk.
const MAX_HEAD_BYTES: usize = 64 << 10;
const MAX_REASON_BYTES: usize = 512;
/// A refusal is clear enough without its body.
const REASON_TIMEOUT: Duration = Duration::from_secs(2);

pub struct Head {
    status: u16,
    phrase: String,
}

/// What comes next.
#[derive(Clone, Copy, PartialEq)]
enum Body {
    /// So many bytes, and then the end.
    Rest(u64),
    ChunkSize,
    /// So many bytes, and then a line break.
    Chunk(u64),
    UntilClosed,
}

pub struct Reply {
    stream: ReadHalf<Box<dyn Stream>>,
    /// For each read of the body.
    patience: Duration,
    input: BytesMut,
    room: Vec<u8>,
    body: Body,
}

impl Reply {
    pub fn new(stream: ReadHalf<Box<dyn Stream>>, patience: Duration) -> Self {
        Self { stream, patience, input: BytesMut::new(), room: vec![0; PIECE_BYTES], body: Body::UntilClosed }
    }

    async fn read(&mut self) -> Result {
        if self.input.len() >= MAX_HEAD_BYTES {
            return Err(breach("an HTTP head is too long"));
        }
        future::yield_now().await;
        match self.stream.read(&mut self.room).await.map_err(lost)? {
            0 => return Err(lost(io::Error::new(ErrorKind::UnexpectedEof, "the file store hung up too early"))),
            count => self.input.extend_from_slice(&self.room[..count]),
        }
        Ok(())
    }

    /// Skips interim responses. It has no timeout, since an upload may be under way.
    pub async fn read_head(&mut self) -> Result<Head> {
        loop {
            match self.take_head()? {
                Some(Head { status: 100..200, .. }) => {}
                Some(head) => return Ok(head),
                None => self.read().await?,
            }
        }
    }

    fn take_head(&mut self) -> Result<Option<Head>> {
        let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
        let mut parsed = httparse::Response::new(&mut headers);
        let Status::Complete(length) = parsed.parse(bounded(&self.input)).map_err(breach)? else { return Ok(None) };
        let head = Head { status: parsed.code.unwrap_or(0), phrase: parsed.reason.unwrap_or_default().into() };
        self.body = framing(parsed.headers).ok_or_else(|| breach("an HTTP body's length is unclear"))?;
        self.input.advance(length);
        Ok(Some(head))
    }

    /// The status of a success. Any other is an error, with the start of the body as its reason.
    pub async fn accept(&mut self, Head { status, phrase }: Head) -> Result<u16> {
        match status {
            200..300 => return Ok(status),
            300..600 => {}
            _ => return Err(breach(format!("{status} is no HTTP status"))),
        }
        let mut text = Vec::new();
        let read = async {
            while text.len() < MAX_REASON_BYTES
                && let Some(piece) = self.next_piece().await?
            {
                text.extend_from_slice(&piece);
            }
            Ok(())
        };
        let _ = within(REASON_TIMEOUT, read).await;
        let text = if text.is_empty() { phrase.as_bytes() } else { &text };
        let reason = String::from_utf8_lossy(&text[..text.len().min(MAX_REASON_BYTES)]);
        Err(Error::Http { status, reason: reason.trim().replace(char::is_control, " ") })
    }

    pub fn has_length(&self) -> bool {
        self.body != Body::UntilClosed
    }

    /// `None` only after a whole body.
    pub async fn next_piece(&mut self) -> Result<Option<BytesMut>> {
        while self.body != Body::Rest(0) {
            match self.take_piece()? {
                Some(piece) => return Ok(Some(piece)),
                None if self.body == Body::Rest(0) => {}
                None => within(self.patience, self.read()).await?,
            }
        }
        Ok(None)
    }

    /// `None` at the end, or when more input is needed.
    fn take_piece(&mut self) -> Result<Option<BytesMut>> {
        let malformed = || breach("an HTTP chunk is malformed");
        while !self.input.is_empty() {
            match &mut self.body {
                Body::Rest(0) => break,
                Body::Chunk(0) if self.input.len() < 2 => break,
                Body::Chunk(0) if self.input.split_to(2) == b"\r\n"[..] => self.body = Body::ChunkSize,
                Body::Chunk(0) => return Err(malformed()),
                // The parser would take a line without digits for the last chunk.
                Body::ChunkSize if !self.input[0].is_ascii_hexdigit() => return Err(malformed()),
                Body::ChunkSize => {
                    let parsed = httparse::parse_chunk_size(bounded(&self.input)).map_err(|_| malformed())?;
                    let Status::Complete((length, size)) = parsed else { break };
                    self.input.advance(length);
                    self.body = if size == 0 { Body::Rest(0) } else { Body::Chunk(size) };
                }
                Body::Rest(left) | Body::Chunk(left) => {
                    let count = (*left).min(self.input.len() as u64);
                    *left -= count;
                    return Ok(Some(self.input.split_to(count as usize)));
                }
                Body::UntilClosed => return Ok(Some(self.input.split())),
            }
        }
        Ok(None)
    }
}

/// A parser sees no more than this, so that the limit does not depend on where a read ends.
fn bounded(input: &[u8]) -> &[u8] {
    &input[..input.len().min(MAX_HEAD_BYTES)]
}

/// `None` if the headers disagree, or name a coding that was not asked for.
fn framing(headers: &[httparse::Header<'_>]) -> Option<Body> {
    let mut body = None;
    for httparse::Header { name, value } in headers {
        let stated = if name.eq_ignore_ascii_case("transfer-encoding") {
            value.eq_ignore_ascii_case(b"chunked").then_some(Body::ChunkSize)?
        } else if name.eq_ignore_ascii_case("content-length") {
            Body::Rest(str::from_utf8(value).ok()?.parse().ok()?)
        } else {
            continue;
        };
        if *body.get_or_insert(stated) != stated {
            return None;
        }
    }
    Some(body.unwrap_or(Body::UntilClosed))
}

#[test]
fn a_head_or_a_chunk_line_over_the_limit_is_refused() {
    let read = |wire: String| {
        future::block_on(async {
            let stream = smol::io::split(Box::new(smol::io::Cursor::new(wire.into_bytes())) as _).0;
            let mut reply = Reply::new(stream, Duration::from_secs(60));
            reply.read_head().await?;
            reply.next_piece().await
        })
    };
    for (length, is_taken) in [(MAX_HEAD_BYTES - 100, true), (MAX_HEAD_BYTES, false)] {
        let (chunked, long) = ("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n", "x".repeat(length));
        assert_eq!(read(format!("{chunked}A: {long}\r\n\r\n0\r\n")).is_ok(), is_taken);
        assert_eq!(read(format!("{chunked}\r\n0;{long}\r\n")).is_ok(), is_taken);
    }
}
