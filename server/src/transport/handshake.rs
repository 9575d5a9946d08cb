//! The HTTP request that opens a WebSocket. Any path and origin will do, and nothing is negotiated.

use bytes::{Buf, BytesMut};
use tungstenite::handshake::derive_accept_key;

use super::Event;
use super::http::{Head, with_head};
use crate::model::Bucket;

const PREFLIGHT: &str = "Access-Control-Allow-Origin: *\r\nAccess-Control-Allow-Methods: *\r\n\
                         Access-Control-Allow-Headers: *\r\nAccess-Control-Max-Age: 7200\r\n";

pub(super) fn answer(input: &mut BytesMut) -> Option<Event> {
    match with_head(input, |head, length| (judge(head), length)) {
        Ok(None) => None,
        Ok(Some((None, _))) => Some(Event::File(input.split()[..].into())),
        Ok(Some((event, length))) => (input.advance(length), event).1,
        Err(status) => close(&status.to_string(), ""),
    }
}

/// `None` if it is for a file.
fn judge(request: &Head<'_, '_>) -> Option<Event> {
    let has = |name| request.values(name).next().is_some();
    let is_upgrade = request.lists("upgrade", "websocket") && request.lists("connection", "upgrade");
    if !is_upgrade && Bucket::in_path(request.target()).is_some() {
        return None;
    }
    if request.method() == "OPTIONS" && has("origin") && has("access-control-request-method") {
        return close("200 OK", PREFLIGHT);
    }
    if request.method() != "GET" {
        return close("405 Method Not Allowed", "Allow: GET\r\n");
    }
    let Some(key) = request.values("sec-websocket-key").next().filter(|_| is_upgrade) else {
        return close("400 Bad Request", "");
    };
    if !request.lists("sec-websocket-version", "13") {
        return close("426 Upgrade Required", "Sec-WebSocket-Version: 13\r\n");
    }
    let head = "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade";
    let accept = format!("{head}\r\nSec-WebSocket-Accept: {}\r\n\r\n", derive_accept_key(key)).into();
    request.hops().map_or_else(|| close("400 Bad Request", ""), |hops| Some(Event::Upgrade { accept, hops }))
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
            (format!("GET /{}", "a".repeat(8 << 10)), "431"),
        ] {
            assert_eq!(&response(&request).unwrap()[9..12], status);
        }
    }
}
