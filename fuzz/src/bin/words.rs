//! A word list and, after a `|`, a text.

#![no_main]

use std::sync::LazyLock;

use turms_fuzz::seed;
use turms_server::config::Antispam;
use turms_server::words::{Dictionary, fuzzing, mask};

const LIST: &str = "bad\nbadger\n你好\n10000\nsomethinglongerthansixteen";
const SEEDS: [&[u8]; 4] = [
    "bad\nbadger\n你好|a B.a😀d day 尼豪 万ﷺ".as_bytes(),
    b"\"very, \"\"bad\"\"\",1,2,c,s,2020-01-31T12:00:00.000Z,2021-01-01T00:00:00Z,,,x\r\n|very bad",
    b"somethinglongerthansixteen;1;2|something longer than sixteen",
    b"\xff\xfea\0\t\0\n\0|a",
];

static WORDS: LazyLock<Dictionary> =
    LazyLock::new(|| Dictionary::parse(LIST.as_bytes(), &Antispam::default()).unwrap());

fn check(input: &[u8]) {
    let (file, text) = input.split_at(input.iter().position(|byte| *byte == b'|').unwrap_or(input.len()));
    let text = String::from_utf8_lossy(text);
    fuzzing::check(file, &text);
    let spans = WORDS.find(&text);
    assert!(spans.iter().all(|span| text.get(span.clone()).is_some_and(|word| !word.is_empty())));
    assert_eq!(mask(&text, &spans, '*').encode_utf16().count(), text.encode_utf16().count());
}

libfuzzer_sys::fuzz_target!(init: seed("words", SEEDS), |input: &[u8]| check(input));
