//! The WebSocket handshake, and frames.

#![no_main]

use turms_fuzz::seed;
use turms_fuzz::server::events;
use turms_server::fuzzing::Transport;

const UPGRADE: &[u8] = b"GET / HTTP/1.1\r\nUpgrade: websocket\r\nConnection: keep-alive, Upgrade\r\n\
    Sec-WebSocket-Key: a\r\nSec-WebSocket-Version: 13\r\nForwarded: a=b;for=\"[::1]:80\"\r\n\
    X-Forwarded-For: 192.0.2.1, ::1\r\n\r\n";
const FRAMES: &[u8] = b"\x02\x83maskone\x89\x81maskp\x80\xfe\0\x03masktwo\x81\x80mask\x88\x82\0\0\0\0\x03\xe8";
const PREFLIGHT: &[u8] = b"OPTIONS / HTTP/1.1\r\nOrigin: a\r\nAccess-Control-Request-Method: GET\r\n\r\n";
const FILE: &[u8] = b"GET /message-attachment/1 HTTP/1.1\r\n\r\n";

fn check(wire: &[u8]) {
    events(|| Transport::Handshake, wire);
    events(|| Transport::WebSocket(Default::default()), wire);
}

libfuzzer_sys::fuzz_target!(init: seed("websocket", [&[UPGRADE, FRAMES].concat(), FRAMES, PREFLIGHT, FILE]), |wire: &[u8]| check(wire));
