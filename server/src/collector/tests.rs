use serde_json::{Value, json};

use super::*;
use crate::config::Sources;
use crate::events::Sinks;
use crate::outbound::Outbound;
use crate::runtime::Compute;
use crate::transport::http::with_head;

fn collector(settings: &[&str]) -> anyhow::Result<Collector> {
    let assignments = ["enabled=true"].iter().chain(settings).map(|it| format!("turms.collector.{it}")).collect();
    let settings = Sources { assignments, ..Sources::default() }.load()?.settings;
    let sinks = Sinks::new(&settings, &Outbound::new(Compute::start(2, 1)?.0, None))?;
    Collector::new(&settings.collector, sinks.collector.unwrap())
}

/// The status, the answer, and each event kept as its topic, key and JSON.
fn post(collector: &Collector, target_and_headers: &str, body: impl AsRef<[u8]>) -> (u16, Value, Vec<String>) {
    let (target, headers) = target_and_headers.split_once(' ').unwrap_or((target_and_headers, "Host: test"));
    let (origin, mut batch, mut wire) =
        (Origin { address: [192, 0, 2, 1].into(), date: 1000 }, collector.batch(), Vec::new());
    let serve = |head: &Head<'_, '_>, _| collector.serve(head, body.as_ref(), origin, Ok(&mut batch)).write(&mut wire);
    with_head(format!("POST {target} HTTP/1.1\r\n{headers}\r\n\r\n").as_bytes(), serve).unwrap().unwrap();
    let wire = String::from_utf8(wire).unwrap();
    (
        wire[9..12].parse().unwrap(),
        serde_json::from_str(wire.split_once("\r\n\r\n").unwrap().1).unwrap(),
        batch.describe(),
    )
}

/// What the rules make of one event, or why they refuse it.
fn after(rules: &str, event: &str) -> String {
    let (_, answer, mut kept) = post(&collector(&[&format!("rules={rules}")]).unwrap(), "/events", event);
    kept.pop().map_or_else(|| answer["refused"][0]["error"].as_str().unwrap().into(), |it| it.replace("events  ", ""))
}

#[test]
fn events_pass_unchanged_however_they_are_laid_out() {
    let one = r#"{"id":18446744073709551615,"n":[1.10,-0,1E400,{}],"s":"a \" \\\u00e9\ud83d 密 {[","":null}"#;
    let pretty = one.replace(",\"", " ,\r\n\t\"").replace("\":", "\" : ").replace("[1", "[\n  1");
    let (collector, kept) = (collector(&[]).unwrap(), format!("events  {one}"));
    for body in [
        format!("{one}\n{one}"),
        format!("\u{feff}\r\n{one}\r\n\r\n{one}\r\n"),
        format!("{pretty}\n{pretty}"),
        format!(" [{one},\n{pretty}]\n"),
    ] {
        assert_eq!(
            post(&collector, "/events", &body),
            (200, json!({"success": true, "accepted": 2}), vec![kept.clone(); 2])
        );
    }
}

#[test]
fn a_batch_keeps_what_is_good_and_names_the_rest() {
    let (collector, deep) =
        (collector(&["rules=[{require: a}]"]).unwrap(), format!("{}{}", "[".repeat(32), "]".repeat(32)));
    for (body, refused) in [
        (r#"[{"a":1}, 7, {"b":1}, {"a":2}]"#.into(), ["an event is a JSON object", "a is required"]),
        (
            "{\"a\":1}\n\n{\"a\":\nnull\n{\"a\":2}".into(),
            ["EOF while parsing a value at line 3 column 5", "invalid type: null"],
        ),
        (
            format!(r#"[{{"a":1}},{{"a":{deep}}},{{"a":""}},{{"a":2}}]"#),
            ["the event is nested over 32 deep", "a is required"],
        ),
    ] {
        let (status, answer, kept) = post(&collector, "/events", &body);
        assert_eq!((status, kept), (200, vec![r#"events  {"a":1}"#.to_owned(), r#"events  {"a":2}"#.into()]));
        for (place, reason) in refused.into_iter().enumerate() {
            let named = &answer["refused"][place];
            assert!(named["index"] == place + 1 && named["error"].as_str().unwrap().starts_with(reason), "{answer}");
        }
    }
}

#[test]
fn a_bad_body_keeps_nothing_and_names_its_place() {
    let collector = collector(&["max-inflated-size-bytes=2000"]).unwrap();
    let gzip = |bytes: &[u8]| {
        let mut zipped = Vec::new();
        flate2::read::GzEncoder::new(bytes, Default::default()).read_to_end(&mut zipped).map(|_| zipped).unwrap()
    };
    let zipped = "/events Content-Encoding: gzip";
    for (target, body, status, reason) in [
        ("/events", b"[{\"a\":1},\n {\"a\" 2}]".to_vec(), 400, "line 2 column 7"),
        ("/events", b"{\n\"a\": [\n{\"b\":1}\n".into(), 400, "line 4 column 0"),
        ("/events", b"{\"a\":\"caf\xe9\"}".into(), 400, "byte 9"),
        ("/events", b" \n".into(), 400, "empty"),
        ("/events", b"[".repeat(1 << 20), 400, "EOF"),
        ("/events", b"{}".repeat(10_001), 413, "10000 events"),
        (
            "/v1/batch",
            format!(r#"{{"context":"{}","batch":[{}{{}}]}}"#, "x".repeat(9000), "{},".repeat(900)).into(),
            413,
            "too much",
        ),
        ("/v1/batch", b"{}".into(), 400, "no `batch`"),
        (zipped, gzip(&[b' '; 2001]), 413, "inflates"),
        (zipped, b"{}".into(), 400, "not gzip"),
        ("/events Content-Encoding: br", b"{}".into(), 415, "gzip"),
    ] {
        let (given, answer, kept) = post(&collector, target, body);
        assert!(given == status && kept.is_empty() && answer["error"].as_str().unwrap().contains(reason), "{answer}");
    }
    assert_eq!(post(&collector, zipped, gzip(b"{}")).2, ["events  {}"]);
}

#[test]
fn each_rule_does_its_one_thing() {
    for (rules, event, result) in [
        ("[{require: [a, b.c]}]", r#"{"a":0,"b":{"c":null}}"#, "b.c is required"),
        ("[{drop: [a, b.c]}]", r#"{"a":1,"\u0061":2,"b":[{"c":1,"d":2},3],"e":4}"#, r#"{"b":[{"d":2},3],"e":4}"#),
        ("[{rename: {a: b.c, x: y}}]", r#"{"a":[1, 2],"y":1}"#, r#"{"y":1,"b":{"c":[1,2]}}"#),
        ("[{rename: {a: b.c}}]", r#"{"a":1,"b":2}"#, "b is not an object"),
        ("[{default: {a: 1, b: {c_d: x}, b.e: true}}]", r#"{"a":0,"b":null}"#, r#"{"a":0,"b":{"c_d":"x","e":true}}"#),
        ("[{trim: [a, b]}]", r#"{"a":"\t \"x\" ","b":5}"#, r#"{"a":"\"x\"","b":5}"#),
        (
            "[{mask: [a.b, c, d]}]",
            r#"{"a":{"b":1},"a":{"b":{"x":2}},"c":null}"#,
            r#"{"a":{"b":"***"},"a":{"b":"***"},"c":null}"#,
        ),
        (
            "[{received-at: at}, {clientAddress: c.ip}]",
            r#"{"at":1,"at":2}"#,
            r#"{"at":"1970-01-01T00:00:01.000Z","c":{"ip":"192.0.2.1"}}"#,
        ),
        (
            "[{topic: x, when: {t: [1, b]}}, {topic: y, when: {t: c}}, {key: k}]",
            r#"{"t":"b","k":"\u0041"}"#,
            r#"x A {"t":"b","k":"\u0041"}"#,
        ),
        ("[{timestamp: t}]", r#"{"t":"yesterday"}"#, "t is not a date"),
        ("[{timestamp: t}]", r#"{"t":20270104}"#, "t is not a date"),
    ] {
        assert_eq!(after(rules, event), result, "{rules}");
    }
    let spellings = r#""2027-01-04T20:00:00.1239+02:00" "2027-01-04T18:00:00.123" 1799085600.123 1799085600123 "1799085600123456" 1799085600123999999"#;
    for date in spellings.split(' ') {
        assert_eq!(
            after("[{timestamp: t}]", &format!(r#"{{"t":{date}}}"#)),
            r#"{"t":"2027-01-04T18:00:00.123Z"}"#,
            "{date}"
        );
    }
}

#[test]
fn segments_events_get_their_type_and_context_and_lose_the_key() {
    let collector = collector(&["write-keys=old,new"]).unwrap();
    let batch =
        r#"{"writeKey":"new","context":{"a":1,"b":1},"batch":[{"type":"page"},{"context":{"b":2},"writeKey":"x"}]}"#;
    let kept = [r#"events  {"type":"page","context":{"a":1,"b":1}}"#, r#"events  {"context":{"b":2,"a":1}}"#];
    assert_eq!(post(&collector, "/v1/batch", batch).2, kept);
    assert_eq!(
        post(&collector, "/v1/t", r#"{"writeKey":"old","event":"x"}"#).2,
        [r#"events  {"event":"x","type":"track"}"#]
    );
    let targets = [
        "/events?writeKey=old",
        "/events Authorization: Bearer new",
        "/v1/page Authorization: Basic b2xkOg==",
        "/events",
        "/v1/page",
        "/events?writeKey=ol",
    ];
    assert_eq!(targets.map(|target| post(&collector, target, "{}").0), [200, 200, 200, 401, 401, 401]);
}

#[test]
fn unsafe_or_mistaken_settings_are_refused() {
    for (setting, problem) in [
        ("host=0.0.0.0", "needs write-keys"),
        ("rules=[{topic: ../x}]", "rule 1: a name of up to 249"),
        ("rules=[{drop: a}, {masks: a}]", "rule 2: unknown variant `masks`"),
        ("rules=[{drop: a, mask: b}]", "rule 1"),
        ("rules=[{drop: a..b}]", "not a field's name"),
        ("sink=KAFKA", "needs bootstrap-servers"),
    ] {
        let error = format!("{:#}", collector(&[setting]).err().unwrap());
        assert!(error.contains(problem), "{error}");
    }
}

#[test]
fn whatever_is_kept_of_a_damaged_body_is_json() {
    let rules = "rules=[{drop: b.c}, {mask: a}, {trim: s}, {rename: {n: b.n}}, {timestamp: t}, {key: s}]";
    let (collector, mut random, mut count) = (collector(&[rules]).unwrap(), fastrand::Rng::with_seed(9), 0);
    let event = r#"{"a":[1,{"é":2}],"b":{"c":"\"","d":[ ]},"s":" \u00e9 ","n":-1.5e3,"t":1799085600}"#;
    let bodies = [
        ("/events", format!("{event}\n{event}")),
        ("/v1/batch", format!(r#"{{"context":{event},"batch":[{event},{event}]}}"#)),
    ];
    for (target, body) in bodies.iter().cycle().take(5000) {
        let mut body = body.clone().into_bytes();
        for _ in 0..random.usize(1..3) {
            let at = random.usize(..body.len());
            body[at] = *random.choice(b"{}[]\",:\\ \n0e").unwrap();
        }
        for kept in post(&collector, target, body).2 {
            let json = &kept[kept.find("{\"").unwrap()..];
            assert!(!json.contains('\n') && serde_json::from_str::<serde::de::IgnoredAny>(json).is_ok(), "{kept}");
            count += 1;
        }
    }
    assert!(count > 1000);
}
