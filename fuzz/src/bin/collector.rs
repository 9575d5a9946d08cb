//! The collector's requests: whatever it keeps is one line of JSON.

#![no_main]

use std::sync::LazyLock;

use serde_json::value::RawValue;
use turms_fuzz::seed;
use turms_server::fuzzing::{Bench, Collector, Origin, with_head};

const RULES: &str = "turms.collector.rules=[{require: r, when: {w: 1}}, {drop: b.c}, {mask: [a, b.m]}, {trim: s}, \
    {rename: {n: b.n}}, {default: {d: {e: [1]}}}, {timestamp: [t, b.t]}, {received-at: at}, {client-address: context.ip}, \
    {topic: keyed, when: {w: k}}, {key: s, when: {w: k}}]";

static COLLECTOR: LazyLock<(Collector, Bench)> = LazyLock::new(|| {
    let bench = Bench::new(&["turms.collector.enabled=true", "turms.collector.write-keys=k", RULES]).unwrap();
    (bench.collector().unwrap(), bench)
});

fn seeds() -> [Vec<u8>; 6] {
    let event =
        r#"{"a":[1,{"é":2}],"b":{"c":"\"","t":"2027-01-04T18:00:00+01:00"},"s":" \u00e9 ","n":-1.5e3,"t":1799085600}"#;
    let keyed = r#"{"w":"k","s":"x","writeKey":"k","t":"Mon, 4 Jan 2027 18:00:00 GMT"}"#;
    let post =
        |target, header, body: &[u8]| [format!("POST {target} HTTP/1.1\r\n{header}\r\n\r\n").as_bytes(), body].concat();
    let batch = format!(r#"{{"writeKey":"k","sentAt":1,"context":{{"x":1}},"batch":[{event},{{"context":{{}}}}]}}"#);
    let zipped = b"\x1f\x8b\x08\0\0\0\0\0\0\x03\xab\xae\x05\0\x43\xbf\xa6\xa3\x02\0\0\0";
    [
        post("/events", "Authorization: Bearer k", format!("{event}\n{keyed}\n{{\"w\":1}}").as_bytes()),
        post("/events", "Authorization: Basic azo=", format!("[{event}, 7]").as_bytes()),
        post("/events?writeKey=k", "Content-Encoding: gzip", zipped),
        post("/v1/batch", "A: b", batch.as_bytes()),
        post("/v1/track", "A: b", keyed.as_bytes()),
        b"GET /health HTTP/1.1\r\n\r\n".into(),
    ]
}

fn check(request: &[u8]) {
    let (collector, origin) = (&COLLECTOR.0, Origin { address: [192, 0, 2, 1].into(), date: 1000 });
    let mut batch = collector.batch();
    let _ = with_head(request, |head, length| {
        collector.serve(head, &request[length..], origin, Ok(&mut batch)).write(&mut Vec::new());
    });
    for json in batch.describe().iter().filter_map(|line| line.strip_prefix("events  ")) {
        let is_object = json.starts_with('{') && serde_json::from_str::<&RawValue>(json).is_ok();
        assert!(is_object && !json.contains(['\n', '\r']), "{json}");
    }
}

libfuzzer_sys::fuzz_target!(init: seed("collector", seeds()), |request: &[u8]| check(request));
