//! The HTTP request that opens a WebSocket. Any path and origin will do, and nothing is negotiated.

use std::net::{IpAddr, SocketAddr};

use bytes::{Buf, BytesMut};
use httparse::{EMPTY_HEADER, Request, Status};
use tungstenite::handshake::derive_accept_key;

use super::Event;
use crate::model::Bucket;

const MAX_HEAD_BYTES: usize = 8 << 10;
const MAX_HEADERS: usize = 100;

const PREFLIGHT: &str = "Access-Control-Allow-Origin: *\r\nAccess-Control-Allow-Methods: *\r\n\
                         Access-Control-Allow-Headers: *\r\nAccess-Control-Max-Age: 7200\r\n";

pub(super) fn answer(input: &mut BytesMut) -> Option<Event> {
    let mut headers = [EMPTY_HEADER; MAX_HEADERS];
    let mut request = Request::new(&mut headers);
    match request.parse(&input[..input.len().min(MAX_HEAD_BYTES)]) {
        Ok(Status::Complete(length)) => {
            let Some(event) = judge(&request) else { return Some(Event::File(input.split()[..].into())) };
            input.advance(length);
            Some(event)
        }
        Ok(Status::Partial) if input.len() < MAX_HEAD_BYTES => None,
        Ok(Status::Partial) | Err(httparse::Error::TooManyHeaders) => close("431 Request Header Fields Too Large", ""),
        Err(_) => close("400 Bad Request", ""),
    }
}

/// `None` if it is for a file.
fn judge(request: &Request<'_, '_>) -> Option<Event> {
    let values = |name: &'static str| {
        request.headers.iter().filter(move |header| header.name.eq_ignore_ascii_case(name)).map(|header| header.value)
    };
    let has = |name| values(name).next().is_some();
    let lists = |name, token: &[u8]| {
        values(name)
            .flat_map(|list| list.split(|byte| *byte == b','))
            .any(|it| it.trim_ascii().eq_ignore_ascii_case(token))
    };

    let is_upgrade = lists("upgrade", b"websocket") && lists("connection", b"upgrade");
    if !is_upgrade && request.path.and_then(Bucket::in_path).is_some() {
        return None;
    }
    if request.method == Some("OPTIONS") && has("origin") && has("access-control-request-method") {
        return close("200 OK", PREFLIGHT);
    }
    if request.method != Some("GET") {
        return close("405 Method Not Allowed", "Allow: GET\r\n");
    }
    let Some(key) = values("sec-websocket-key").next().filter(|_| is_upgrade) else {
        return close("400 Bad Request", "");
    };
    if !lists("sec-websocket-version", b"13") {
        return close("426 Upgrade Required", "Sec-WebSocket-Version: 13\r\n");
    }
    let head = "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade";
    let accept = format!("{head}\r\nSec-WebSocket-Accept: {}\r\n\r\n", derive_accept_key(key)).into();
    let entries =
        |name| values(name).flat_map(|list| list.split(|byte| *byte == b',')).map(|it| str::from_utf8(it).ok());
    let forwarded = entries("forwarded").map(|entry| {
        let mut pairs = entry?.split(';').filter_map(|pair| pair.split_once('='));
        hop(pairs.find(|(name, _)| name.trim().eq_ignore_ascii_case("for"))?.1)
    });
    let (forwarded, legacy): (Vec<_>, Vec<_>) =
        (forwarded.collect(), entries("x-forwarded-for").map(|it| hop(it?)).collect());
    // A proxy that adds to one header passes the other on as the client wrote it, so only agreement counts.
    let hops = match (forwarded.last(), legacy.last()) {
        (Some(one), Some(other)) if one != other => return close("400 Bad Request", ""),
        (Some(_), None) => forwarded,
        (Some(_), Some(_)) => {
            let agreed =
                forwarded.iter().rev().zip(legacy.iter().rev()).take_while(|(one, other)| one == other).count();
            legacy[legacy.len() - agreed..].to_vec()
        }
        (None, _) => legacy,
    };
    Some(Event::Upgrade { accept, hops })
}

/// An address, perhaps with quotes, brackets or a port.
fn hop(text: &str) -> Option<IpAddr> {
    let text = text.trim().trim_matches('"');
    let bare = text.trim_matches(['[', ']']).parse();
    bare.or_else(|_| text.parse().map(|it: SocketAddr| it.ip())).ok().map(|address| address.to_canonical())
}

fn close(status: &str, headers: &str) -> Option<Event> {
    Some(Event::Close(refusal(status, headers)))
}

/// An answer to the handshake that is not an upgrade.
pub fn refusal(status: &str, headers: &str) -> Vec<u8> {
    format!("HTTP/1.1 {status}\r\n{headers}Content-Length: 0\r\nConnection: close\r\n\r\n").into()
}

#[cfg(test)]
mod tests {
    use super::*;

    const UPGRADE: &str = "GET /a?b HTTP/1.1\r\nupgrade: WebSocket\r\nConnection: keep-alive, Upgrade\r\n\
                           Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\nSec-WebSocket-Version: 13\r\n\r\n";

    fn response(request: &str) -> Option<String> {
        match answer(&mut request.into())? {
            Event::Upgrade { accept: bytes, .. } | Event::Close(bytes) => String::from_utf8(bytes).ok(),
            other => panic!("{other:?}"),
        }
    }

    #[test]
    fn an_upgrade_is_answered_once_whole_and_leaves_what_follows() {
        assert!((0..UPGRADE.len()).all(|cut| response(&UPGRADE[..cut]).is_none()));
        assert!(response(UPGRADE).unwrap().contains("Accept: s3pPLMBiTxaQ9kYGzzhZRbK+xOo=\r\n"));
        let mut input = BytesMut::from(format!("{UPGRADE}frame").as_str());
        assert!(matches!(answer(&mut input), Some(Event::Upgrade { .. })));
        assert_eq!(input, "frame");
    }

    #[test]
    fn forwarding_headers_give_their_hops_unless_they_disagree() {
        let hops = |headers: &str| match answer(
            &mut UPGRADE.replace("\r\n\r\n", &format!("\r\n{headers}\r\n\r\n")).as_str().into(),
        ) {
            Some(Event::Upgrade { hops, .. }) => Some(hops),
            _ => None,
        };
        let [four, six] = ["192.0.2.1", "2001:db8::1"].map(|text| text.parse().ok());
        assert_eq!(
            hops("X-Forwarded-For: junk, 192.0.2.1:80\r\nX-Forwarded-For: 2001:db8::1"),
            Some(vec![None, four, six])
        );
        assert_eq!(hops("Forwarded: proto=ws;For=\"[2001:db8::1]:80\", for=_hidden"), Some(vec![six, None]));
        assert_eq!(hops("Forwarded: for=192.0.2.9, for=192.0.2.1\r\nX-Forwarded-For: 192.0.2.1"), Some(vec![four]));
        assert_eq!(hops("Forwarded: for=192.0.2.9\r\nX-Forwarded-For: 192.0.2.1"), None);
    }

    #[test]
    fn each_fault_has_its_status() {
        for (request, status) in [
            (UPGRADE.replace("GET", "POST"), "405"),
            (UPGRADE.replace("WebSocket\r", "h2c\r"), "400"),
            (UPGRADE.replace(": 13", ": 8"), "426"),
            ("\x16\x03\x01".into(), "400"),
            (format!("GET /{}", "a".repeat(MAX_HEAD_BYTES)), "431"),
        ] {
            assert_eq!(&response(&request).unwrap()[9..12], status);
        }
    }
}
