//! A server's TCP and WebSocket frames, as the client reads them.

#![no_main]

use std::pin::pin;

use bytes::Bytes;
use smol::future::{block_on, poll_fn, poll_once};
use tungstenite::handshake::derive_accept_key;
use turms_client::fuzzing::Link;
use turms_fuzz::{Peer, however_cut, seed};

const SEEDS: [&[u8]; 2] = [b"\x03one\0\x81\0x", b"\x02\x03one\x89\x01p\x80\x7e\0\x03two\x82\0\x88\x02\x03\xf1"];

fn read(pieces: &[&[u8]], is_websocket: bool) -> (Vec<Bytes>, String) {
    let (peer, url) = (Peer::new(pieces), "ws://localhost/".parse().unwrap());
    let mut opening = pin!(Link::over(Box::new(peer.clone()), is_websocket.then_some(&url), 300));
    let opened = block_on(poll_once(&mut opening)).unwrap_or_else(|| {
        let mut talk = peer.0.lock().unwrap();
        let key =
            str::from_utf8(&talk.written).unwrap().lines().find_map(|line| line.strip_prefix("Sec-WebSocket-Key: "));
        let accept = derive_accept_key(key.unwrap().as_bytes());
        let head = format!(
            "HTTP/1.1 101 \r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: {accept}\r\n\r\n"
        );
        talk.unread.push_front(head.into());
        drop(talk);
        block_on(opening)
    });
    let (mut link, mut payloads) = (opened.unwrap(), Vec::new());
    loop {
        if let Err(error) = block_on(poll_fn(|context| link.poll_receive(context, &mut payloads))) {
            return (payloads, error.to_string());
        }
    }
}

fn check(wire: &[u8]) {
    for is_websocket in [false, true] {
        however_cut(wire, |pieces| read(pieces, is_websocket));
    }
}

libfuzzer_sys::fuzz_target!(init: seed("client_link", SEEDS), |wire: &[u8]| check(wire));
