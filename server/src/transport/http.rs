//! HTTP/1.1 requests, on httparse. Between requests a connection holds nothing.

use std::mem::MaybeUninit;
use std::net::{IpAddr, SocketAddr};

use bytes::{Buf, Bytes, BytesMut};
use httparse::{InvalidChunkSize, Status};
use hyper::StatusCode;

use super::Event;

const MAX_HEAD_BYTES: usize = 8 << 10;
const MAX_HEADERS: usize = 100;

pub struct Head<'h, 'b>(httparse::Request<'h, 'b>);

/// A parser sees no more than this, so that a limit holds for what comes in one read too.
fn bounded(input: &[u8]) -> &[u8] {
    &input[..input.len().min(MAX_HEAD_BYTES)]
}

/// `None` asks for more bytes. `read` also gets the head's length.
#[inline]
pub fn with_head<T>(input: &[u8], read: impl FnOnce(&Head<'_, '_>, usize) -> T) -> Result<Option<T>, StatusCode> {
    let (mut headers, mut request) = ([MaybeUninit::uninit(); MAX_HEADERS], httparse::Request::new(&mut []));
    match request.parse_with_uninit_headers(bounded(input), &mut headers) {
        Ok(Status::Complete(length)) => Ok(Some(read(&Head(request), length))),
        Ok(Status::Partial) if input.len() < MAX_HEAD_BYTES => Ok(None),
        Ok(Status::Partial) | Err(httparse::Error::TooManyHeaders) => Err(StatusCode::REQUEST_HEADER_FIELDS_TOO_LARGE),
        Err(_) => Err(StatusCode::BAD_REQUEST),
    }
}

impl Head<'_, '_> {
    pub fn method(&self) -> &str {
        self.0.method.unwrap_or_default()
    }

    /// With the query.
    pub fn target(&self) -> &str {
        self.0.path.unwrap_or_default()
    }

    #[inline]
    pub fn values(&self, name: &'static str) -> impl Iterator<Item = &[u8]> {
        self.0.headers.iter().filter(move |header| header.name.eq_ignore_ascii_case(name)).map(|header| header.value)
    }

    /// Of a header that is a list.
    #[inline]
    pub fn items(&self, name: &'static str) -> impl Iterator<Item = &[u8]> {
        self.values(name).flat_map(|list| list.split(|byte| *byte == b',')).map(<[u8]>::trim_ascii)
    }

    #[inline]
    pub fn lists(&self, name: &'static str, token: &str) -> bool {
        self.items(name).any(|item| item.eq_ignore_ascii_case(token.as_bytes()))
    }

    /// Whom proxies say that it came through, the client first, with `None` for an entry that is no address. It is
    /// `None` as a whole if the two kinds of header disagree on the last hop.
    pub fn hops(&self) -> Option<Vec<Option<IpAddr>>> {
        let entries = |name| self.items(name).map(|entry| str::from_utf8(entry).ok());
        let forwarded = Vec::from_iter(entries("forwarded").map(|entry| {
            let mut pairs = entry?.split(';').filter_map(|pair| pair.split_once('='));
            hop(pairs.find(|(name, _)| name.trim().eq_ignore_ascii_case("for"))?.1)
        }));
        let mut legacy = Vec::from_iter(entries("x-forwarded-for").map(|entry| hop(entry?)));
        if forwarded.is_empty() || legacy.is_empty() {
            return Some(if legacy.is_empty() { forwarded } else { legacy });
        }
        // A proxy that adds to one header passes the other on as the client wrote it, so only agreement counts.
        let agreed = forwarded.iter().rev().zip(legacy.iter().rev()).take_while(|(one, other)| one == other).count();
        (agreed > 0).then(|| legacy.split_off(legacy.len() - agreed))
    }

    /// Whatever a proxy in front might read in another way is refused.
    fn framing(&self, limit: usize) -> Result<Rest, StatusCode> {
        let (mut lengths, mut codings) = (self.values("content-length"), self.items("transfer-encoding"));
        match (lengths.next(), codings.next(), lengths.next().or(codings.next())) {
            (None, None, None) => Ok(Rest::Bytes(0)),
            (Some(digits @ [_, ..]), None, None) if digits.iter().all(u8::is_ascii_digit) => {
                let length = str::from_utf8(digits).ok().and_then(|digits| digits.parse().ok());
                length.filter(|length| *length <= limit).map(Rest::Bytes).ok_or(StatusCode::PAYLOAD_TOO_LARGE)
            }
            (None, Some(coding), None) if coding.eq_ignore_ascii_case(b"chunked") => Ok(Rest::ChunkSize),
            _ => Err(StatusCode::BAD_REQUEST),
        }
    }

    /// Whether the connection ends with this request.
    pub fn is_last(&self) -> bool {
        self.0.version == Some(0) || self.lists("connection", "close")
    }
}

/// An address, perhaps with quotes, brackets or a port.
fn hop(text: &str) -> Option<IpAddr> {
    let text = text.trim().trim_matches('"');
    let bare = text.trim_matches(['[', ']']).parse();
    bare.or_else(|_| text.parse().map(|it: SocketAddr| it.ip())).ok().map(|address| address.to_canonical())
}

#[derive(Debug, PartialEq)]
pub enum HttpEvent {
    Request {
        head: Bytes,
        body: Bytes,
    },
    /// The client waits to be asked for the body.
    Continue,
    /// The stream cannot be followed further.
    Fault(StatusCode),
}

#[derive(Default)]
pub struct Http {
    /// The request whose body has not all come.
    unfinished: Option<Box<Unfinished>>,
}

struct Unfinished {
    head: Bytes,
    body: Vec<u8>,
    rest: Rest,
}

/// What comes next.
#[derive(Clone, Copy)]
enum Rest {
    Bytes(usize),
    ChunkSize,
    /// After them comes a line ending.
    Chunk(usize),
    Trailers,
}

impl Http {
    pub fn held_bytes(&self) -> usize {
        self.unfinished.as_ref().map_or(0, |it| it.head.len() + it.body.capacity())
    }

    #[inline]
    pub(super) fn next(&mut self, input: &mut BytesMut, limit: usize) -> Option<Event> {
        self.step(input, limit).unwrap_or_else(|status| Some(HttpEvent::Fault(status))).map(Event::Http)
    }

    fn step(&mut self, input: &mut BytesMut, limit: usize) -> Result<Option<HttpEvent>, StatusCode> {
        let mut request = match self.unfinished.take() {
            Some(request) => request,
            None => {
                let read =
                    |head: &Head<'_, '_>, length| (length, head.framing(limit), head.lists("expect", "100-continue"));
                let Some((length, rest, is_waiting)) = with_head(input, read)? else { return Ok(None) };
                let (rest, head) = (rest?, input.split_to(length).freeze());
                if let Rest::Bytes(length) = rest
                    && length <= input.len()
                {
                    return Ok(Some(HttpEvent::Request { head, body: input.split_to(length).freeze() }));
                }
                // A copy, which keeps no pooled chunk.
                let request = Box::new(Unfinished { head: Bytes::copy_from_slice(&head), body: Vec::new(), rest });
                if is_waiting && input.is_empty() {
                    self.unfinished = Some(request);
                    return Ok(Some(HttpEvent::Continue));
                }
                request
            }
        };
        if request.take(input, limit)? {
            return Ok(Some(HttpEvent::Request { head: request.head, body: request.body.into() }));
        }
        self.unfinished = Some(request);
        Ok(None)
    }
}

impl Unfinished {
    /// Returns whether the body is whole.
    fn take(&mut self, input: &mut BytesMut, limit: usize) -> Result<bool, StatusCode> {
        let malformed = StatusCode::BAD_REQUEST;
        let wait = |input: &BytesMut| if input.len() < MAX_HEAD_BYTES { Ok(false) } else { Err(malformed) };
        loop {
            let used = match &mut self.rest {
                Rest::Bytes(0) => return Ok(true),
                _ if input.is_empty() => return Ok(false),
                Rest::Chunk(0) if input[..] == *b"\r" => return Ok(false),
                Rest::Chunk(0) => {
                    self.rest = Rest::ChunkSize;
                    input.starts_with(b"\r\n").then_some(2).ok_or(malformed)?
                }
                Rest::Bytes(left) | Rest::Chunk(left) => {
                    let count = input.len().min(*left);
                    self.body.extend_from_slice(&input[..count]);
                    *left -= count;
                    count
                }
                Rest::ChunkSize => match httparse::parse_chunk_size(bounded(input)) {
                    Ok(Status::Partial) => return wait(input),
                    Ok(Status::Complete((_, size))) if size > (limit - self.body.len()) as u64 => {
                        return Err(StatusCode::PAYLOAD_TOO_LARGE);
                    }
                    // httparse takes an empty size, and a bare line feed in an extension.
                    Ok(Status::Complete((used, size)))
                        if input[0].is_ascii_hexdigit() && !input[..used - 1].contains(&b'\n') =>
                    {
                        self.rest = if size == 0 { Rest::Trailers } else { Rest::Chunk(size as usize) };
                        used
                    }
                    Ok(_) | Err(InvalidChunkSize) => return Err(malformed),
                },
                Rest::Trailers => {
                    match httparse::parse_headers(bounded(input), &mut [httparse::EMPTY_HEADER; MAX_HEADERS]) {
                        Ok(Status::Partial) => return wait(input),
                        Ok(Status::Complete((used, _))) => (self.rest = Rest::Bytes(0), used).1,
                        Err(_) => return Err(malformed),
                    }
                }
            };
            input.advance(used);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Bodies, and at last a fault's status.
    fn read(wire: &str, piece: usize) -> Vec<String> {
        let (mut http, mut input, mut seen) = (Http::default(), BytesMut::new(), Vec::new());
        for bytes in wire.as_bytes().chunks(piece) {
            input.extend_from_slice(bytes);
            while let Some(Event::Http(event)) = http.next(&mut input, 16) {
                match event {
                    HttpEvent::Request { body, .. } => seen.push(body.escape_ascii().to_string()),
                    HttpEvent::Continue => {}
                    HttpEvent::Fault(status) => return [seen, vec![status.as_str().into()]].concat(),
                }
            }
        }
        assert_eq!(http.held_bytes() + input.len(), 0);
        seen
    }

    const CHUNKED: &str = "POST / HTTP/1.1\r\nTransfer-Encoding: Chunked\r\n\r\n";

    #[test]
    fn pipelined_bodies_are_the_same_however_the_bytes_are_cut() {
        let wire = format!(
            "POST / HTTP/1.1\r\ncontent-length: 3\r\nExpect: 100-continue\r\n\r\none\r\nGET / HTTP/1.1\r\n\r\n\
             {CHUNKED}2;a=b\r\ntw\r\nE\r\no and the rest\r\n0\r\nX: y\r\n\r\n{CHUNKED}0\r\n\r\n"
        );
        (1..=wire.len()).for_each(|piece| assert_eq!(read(&wire, piece), ["one", "", "two and the rest", ""]));
    }

    #[test]
    fn what_is_too_large_or_could_be_read_in_two_ways_is_refused() {
        let with = |headers: &str| format!("POST / HTTP/1.1\r\n{headers}\r\n\r\n");
        for (wire, status) in [
            (with("Content-Length: 17"), "413"),
            (with("Content-Length: 99999999999999999999999"), "413"),
            (format!("{CHUNKED}10\r\n0123456789abcdef\r\n1\r\n"), "413"),
            (with(&"A: b\r\n".repeat(101)), "431"),
            (with("Content-Length: +1"), "400"),
            (with("Content-Length: 1\r\nContent-Length: 2"), "400"),
            (with("Content-Length: 1\r\nTransfer-Encoding: chunked"), "400"),
            (with("Transfer-Encoding: gzip, chunked"), "400"),
            (format!("{CHUNKED}\r\n\r\n"), "400"),
            (format!("{CHUNKED}1;\nx\r\n"), "400"),
            (format!("{CHUNKED}1\r\nxyz"), "400"),
            (format!("{CHUNKED}1;{}", "x".repeat(MAX_HEAD_BYTES)), "400"),
            (format!("{CHUNKED}0;{}\r\n\r\n", "x".repeat(MAX_HEAD_BYTES)), "400"),
            (format!("{CHUNKED}0\r\nA: {}\r\n\r\n", "x".repeat(MAX_HEAD_BYTES)), "400"),
        ] {
            assert_eq!([read(&wire, 7), read(&wire, wire.len())], [[status]; 2], "{wire}");
        }
    }
}
