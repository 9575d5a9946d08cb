//! The protobuf codec: what it decodes comes through encoding and decoding unchanged.

#![no_main]

use std::fmt::Debug;

use bytes::Bytes;
use turms_fuzz::seed;
use turms_proto::{DataKind, MAX_DEPTH, Proto, RequestKind, TurmsNotification, TurmsRequest};

/// Each kind of request and of answer, and nesting around the limit.
fn seeds() -> impl Iterator<Item = Vec<u8>> {
    let field = |number: u32, body: &[u8]| postcard::to_vec(&(number << 3 | 2, body)).unwrap();
    let requests = RequestKind::NAMES.iter().map(move |(number, _)| field(*number, b"\x0a\0\x10\x01"));
    let answers = DataKind::NAMES.iter().map(move |(number, _)| field(7, &field(*number, b"\x0a\0\x10\x01")));
    let nested = move |depth| field(2, &(1..depth).fold(Vec::new(), |inner, _| field(8, &inner)));
    requests.chain(answers).chain([MAX_DEPTH - 1, MAX_DEPTH].map(nested))
}

fn round_trip<M: Proto + PartialEq + Debug>(frame: &Bytes) {
    let Ok(message) = M::decode(frame) else { return };
    let encoded = message.to_bytes();
    let again = M::decode(&encoded).unwrap();
    assert_eq!(again.to_bytes(), encoded);
    // NaN is not equal to itself.
    assert!(again == message || format!("{message:?}").contains("NaN"), "{message:?} became {again:?}");
}

fn check(frame: &[u8]) {
    let frame = Bytes::copy_from_slice(frame);
    round_trip::<TurmsRequest>(&frame);
    round_trip::<TurmsNotification>(&frame);
    if let Ok(request) = TurmsRequest::decode(&frame) {
        TurmsNotification::decode(&TurmsNotification::relay(1, 2, request).to_bytes()).unwrap();
    }
}

libfuzzer_sys::fuzz_target!(init: seed("protobuf", seeds()), |frame: &[u8]| check(frame));
