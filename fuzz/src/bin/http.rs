//! HTTP/1.1 requests, with chunked bodies.

#![no_main]

use turms_fuzz::seed;
use turms_fuzz::server::events;
use turms_server::fuzzing::{Event, Http, HttpEvent, Transport, with_head};

/// The long ones are over the limit.
fn seeds() -> [String; 5] {
    let (chunked, long) = ("POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n", "x".repeat(9000));
    [
        "POST / HTTP/1.1\r\nContent-Length: 3\r\nExpect: 100-continue\r\n\r\noneGET / HTTP/1.0\r\n\r\n".into(),
        format!("{chunked}2;a=b\r\ntw\r\nE\r\no and the rest\r\n0\r\nX: y\r\n\r\n"),
        format!("{chunked}1;{long}\r\nx\r\n0\r\n\r\n"),
        format!("{chunked}0\r\nX: {long}\r\n\r\n"),
        format!("GET /{long} HTTP/1.1\r\nConnection: close\r\nForwarded: for=::1\r\n\r\n"),
    ]
}

fn check(wire: &[u8]) {
    for event in events(|| Transport::Http(Http::default()), wire) {
        if let Event::Http(HttpEvent::Request { head, .. }) = event {
            let length = with_head(&head, |head, length| (head.hops(), head.is_last(), length).2);
            assert_eq!(length, Ok(Some(head.len())));
        }
    }
}

libfuzzer_sys::fuzz_target!(init: seed("http", seeds()), |wire: &[u8]| check(wire));
