//! PROXY headers.

#![no_main]

use bytes::BytesMut;
use turms_fuzz::{however_cut, seed};
use turms_server::fuzzing::{Preface, take_preface};

fn seeds() -> [Vec<u8>; 7] {
    let v2 = |family, length: u16| {
        [&b"\r\n\r\n\0\r\nQUIT\n\x21"[..], &[family], &length.to_be_bytes(), &vec![1; length.into()]].concat()
    };
    let v1 = |rest| format!("PROXY {rest}\r\nrest").into();
    [
        v1("TCP4 192.0.2.1 127.0.0.1 1 2"),
        v1("TCP6 2001:db8::1 ::1 1 2"),
        v1("UNKNOWN"),
        v2(0x11, 12),
        v2(0x21, 40),
        v2(0x31, 216),
        v2(0x11, 5000),
    ]
}

/// With the length that it has taken.
fn read(pieces: &[&[u8]]) -> (Preface, usize) {
    let (mut input, mut length) = (BytesMut::new(), 0);
    for piece in pieces {
        input.extend_from_slice(piece);
        length += piece.len();
        match take_preface(&mut input) {
            Preface::Incomplete => {}
            preface => return (preface, length - input.len()),
        }
    }
    (Preface::Incomplete, length - input.len())
}

fn check(wire: &[u8]) {
    let (preface, taken) = however_cut(wire, read);
    assert_eq!(matches!(preface, Preface::Header(_)), taken > 0);
}

libfuzzer_sys::fuzz_target!(init: seed("proxy", seeds()), |wire: &[u8]| check(wire));
