//! A download's headers: a range has the bytes that the answer says.

#![no_main]

use turms_fuzz::seed;
use turms_fuzz::server::{FORM, download, upload};

const FILE: &[u8] = b"0123456789";

fn init() {
    assert_eq!(upload(FORM.as_bytes()), 204);
    let ranges = ["2-5", "-3", "9-", "0-18446744073709551615", "1-2\r\nIf-Range: a\r\nIf-None-Match: b\r\nReferer: c"];
    seed("download", ranges.map(|range| format!("Range: bytes={range}\r\n")));
}

fn check(headers: &[u8]) {
    let answer = download(headers);
    match answer.status {
        200 => assert_eq!(answer.body, FILE),
        206 => {
            let first = usize::from(answer.body[0] - b'0');
            assert_eq!(answer.range, format!("bytes {first}-{}/10", first + answer.body.len() - 1));
            assert!(FILE[first..].starts_with(&answer.body));
        }
        _ => {}
    }
}

libfuzzer_sys::fuzz_target!(init: init(), |headers: &[u8]| check(headers));
