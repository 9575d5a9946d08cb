//! Segment's and Standard Webhooks' own Python libraries.

use std::fs;

use serde_json::{Value, json};
use turms_server::testing::TestServer;

use crate::client::{Client, eventually, to_user};
use crate::http::Mock;
use crate::programs::output;

fn python(script: &str, arguments: &[&str]) {
    let root = env!("CARGO_MANIFEST_DIR");
    let mut python = std::process::Command::new(format!("{root}/../target/venv/bin/python"));
    output(python.arg(format!("{root}/tests/services/{script}")).args(arguments).env("NO_PROXY", "127.0.0.1"));
}

#[test]
fn segments_library_sends_every_kind_of_event() {
    let server = TestServer::start(&["turms.collector.enabled=true", "turms.collector.write-keys=key"]);
    python("send_with_segment.py", &[&format!("http://{}", server.addresses().collector.unwrap()), "key"]);
    let file = fs::read_dir(server.data_dir().join("events/events")).unwrap().next().unwrap().unwrap();
    let events =
        Vec::from_iter(fs::read_to_string(file.path()).unwrap().lines().map(|it| it.parse::<Value>().unwrap()));
    let types = Vec::from_iter(events.iter().map(|event| event["type"].as_str().unwrap()));
    assert_eq!(types, ["track", "identify", "page", "screen", "group", "alias"].repeat(2));
    assert_eq!(events[0]["properties"], json!({"id": u64::MAX, "name": "密"}));
}

#[test]
fn the_standard_webhooks_library_takes_our_signature() {
    let (receiver, secret) = (Mock::start(|_| Some((204, String::new()))), "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw");
    let sink = [format!("turms.sink.webhook.url={}", receiver.address), format!("turms.sink.webhook.secret={secret}")];
    let server =
        TestServer::start(&["turms.events.enabled=true", "turms.events.types.presence=false", &sink[0], &sink[1]]);
    (1..=2).for_each(|user| server.add_user(user));
    Client::logged_in(server.tcp(), 1).send(to_user(2, "密"));
    eventually(|| !receiver.calls().is_empty());
    let call = receiver.calls().remove(0);
    let headers = Value::from_iter(
        ["webhook-id", "webhook-timestamp", "webhook-signature"].map(|name| (name, call.header(name))),
    );
    python("verify_webhook.py", &[secret, &headers.to_string(), str::from_utf8(&call.body).unwrap()]);
}
