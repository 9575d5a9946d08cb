//! The limits on frames, on HTTP at each port, and on the settings.

use std::io::Write;
use std::net::SocketAddr;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use bytes::Bytes;
use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::json;
use tempfile::TempDir;
use turms_proto::*;

use super::rig::{CUT, Rig, capped, cut_unless, limit, status, upload};
use crate::client::*;
use crate::http;

const KIB: usize = 1 << 10;
const MIB: usize = 1 << 20;

const UPGRADE: &str = "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n\
    Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n";

/// Whose head has exactly that many bytes.
fn with_head(endpoint: &str, headers: &str, body: &[u8], size: usize) -> Vec<u8> {
    let padded = |count| http::request(endpoint, &format!("{headers}Pad: {}\r\n", "x".repeat(count)), body);
    padded(size + body.len() - padded(0).len())
}

/// With exactly that many headers.
fn with_headers(endpoint: &str, headers: &str, body: &[u8], count: usize) -> Vec<u8> {
    http::request(endpoint, &(headers.to_owned() + &"A: b\r\n".repeat(count - 2 - headers.lines().count())), body)
}

fn nested(depth: usize) -> String {
    format!("{}1{}", r#"{"a":"#.repeat(depth), "}".repeat(depth))
}

/// A request of exactly that many bytes.
fn frame(size: usize) -> Bytes {
    let padded = |count| {
        let send = request!(CreateMessage { recipient_id: 1, records: [vec![0; count].into()] });
        TurmsRequest::new(1, send).to_bytes()
    };
    padded(2 * size - 100 - padded(size - 100).len())
}

fn answer_to(mut client: Client, payload: Bytes) -> i32 {
    client.write([payload]);
    client.next().and_then(|it| it.close_status.or(it.code)).unwrap_or(0)
}

#[test]
fn frames_and_handshakes() {
    Rig::start(&[]).try_all([
        limit("a TCP frame", [16 * KIB, 64 * MIB], 100, |rig, size| {
            answer_to(Client::logged_in(rig.server.tcp, rig.user), frame(size))
        }),
        limit("a WebSocket message", [16 * KIB, 16 * MIB], 1009, |rig, size| {
            let address = rig.server.address("WebSocket");
            let (mut socket, _) = tungstenite::client(format!("ws://{address}"), connect(address)).unwrap();
            let _ = socket.send(frame(size).into());
            match socket.read().unwrap() {
                tungstenite::Message::Close(close) => u16::from(close.unwrap().code).into(),
                // It has been read, and lacks only a session.
                answer => cut_unless(TurmsNotification::decode(&answer.into_data()).unwrap().code == Some(1105)),
            }
        }),
        limit("nesting", [99, 4000], 1100, |rig, depth| {
            // Each level is the first value in the list of the one around it, and the outermost is an attribute.
            let wrap = |inner: &[u8], tag: &[u8]| {
                let mut outer = tag.to_vec();
                framing::put_frame(&mut outer, inner);
                outer
            };
            let list = Value { kind: None, list_value: vec![Value::default()] }.to_bytes();
            let attribute = TurmsRequest { custom_attributes: vec![Value::default()], ..Default::default() }.to_bytes();
            let value = (1..depth).fold(Vec::new(), |inner, _| wrap(&inner, &list[..list.len() - 1]));
            let request = TurmsRequest::new(1, request!(QueryGroups {})).to_bytes();
            let payload = [&request[..], &wrap(&value, &attribute[..attribute.len() - 1])].concat();
            answer_to(Client::logged_in(rig.server.tcp, rig.user), payload.into())
        }),
        limit("a handshake", [8 * KIB, 16 * MIB], 431, |rig, size| {
            status(rig.server.address("WebSocket"), &with_head("GET /", UPGRADE, b"", size))
        }),
        limit("a handshake's headers", [100, 1_000_000], 431, |rig, count| {
            status(rig.server.address("WebSocket"), &with_headers("GET /", UPGRADE, b"", count))
        }),
    ]);
}

#[test]
fn rates() {
    let buckets = [("gateway.client-api", 200), ("service.admin-api", 50)].map(|(api, tokens)| {
        [("capacity", tokens), ("initial-tokens", tokens), ("refill-interval-millis", 0)]
            .map(|(name, value)| format!("turms.{api}.rate-limiting.{name}={value}"))
    });
    Rig::start(&crate::process::strs(&buckets.concat())).try_all([
        // Further over, the user is blocked.
        limit("requests", [200, 1000], 1101, |rig, count| {
            let mut client = Client::logged_in(rig.server.tcp, rig.user);
            client.pipeline(vec![request!(QueryGroups {}); count - 1]);
            (1..count).map(|_| code(&client.response().unwrap()).0).max().unwrap()
        }),
        limit("admin calls", [50, 1000], 429, |rig, count| rig.fill(count, |rig, _| rig.admin("HEAD /admins", ""))),
    ]);
}

#[test]
fn files() {
    fn url(rig: &mut Rig, r#type: StorageResourceType) -> ByteString {
        let id_num = (r#type == StorageResourceType::GROUP_PROFILE_PICTURE).then(|| rig.make(request!(CreateGroup {})));
        match rig.data(request!(QueryResourceUploadInfo { r#type, id_num })) {
            DataKind::StringsWithVersion(pairs) => pairs.strings[1].clone(),
            other => panic!("{other:?}"),
        }
    }
    Rig::start(&[]).try_all([
        limit("a user's picture", [MIB, 64 * MIB], 413, |rig, size| {
            upload(&url(rig, StorageResourceType::USER_PROFILE_PICTURE), 0, size)
        }),
        limit("a group's picture", [MIB, 64 * MIB], 413, |rig, size| {
            upload(&url(rig, StorageResourceType::GROUP_PROFILE_PICTURE), 0, size)
        }),
        limit("an attachment", [MIB, 64 * MIB], 413, |rig, size| {
            upload(&url(rig, StorageResourceType::MESSAGE_ATTACHMENT), 0, size)
        }),
        limit("the rest of a form", [255 * KIB, MIB], 400, |rig, size| {
            upload(&url(rig, StorageResourceType::MESSAGE_ATTACHMENT), size, 1)
        })
        .refused_from(384 * KIB),
        limit("the head of a later request", [63 * KIB, 16 * MIB], 431, |rig, size| {
            let mut stream = connect(rig.server.address("WebSocket"));
            assert_eq!(http::exchange(&mut stream, &http::request("GET /0/1", "", b"")).status(), 404);
            let _ = stream.write_all(&with_head("OPTIONS /0/1", "", b"", size));
            http::Exchange::read(&mut std::io::BufReader::new(stream)).unwrap().status().into()
        })
        .refused_from(256 * KIB),
        // An eighth of one for each 2 MiB of the cap.
        limit("an address's connections", [32, 200], 503, |rig, count| {
            let open = |_| {
                let mut stream = connect(rig.server.address("WebSocket"));
                (http::exchange(&mut stream, &http::request("OPTIONS /0/1", "", b"")).status(), stream)
            };
            Vec::from_iter((0..count).map(open)).iter().map(|(status, _)| *status).max().unwrap().into()
        })
        .refused_from(34),
    ]);
}

#[test]
fn the_collector() {
    fn address(rig: &Rig) -> SocketAddr {
        rig.server.address("Collector")
    }
    fn post(rig: &Rig, body: &str) -> i32 {
        status(address(rig), &http::request("POST /events", "", body.as_bytes()))
    }
    /// One small event, and blanks.
    fn padded(size: usize) -> String {
        "{}".to_owned() + &" ".repeat(size - 2)
    }
    fn gzip(text: &str) -> Vec<u8> {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
        encoder.write_all(text.as_bytes()).and_then(|()| encoder.finish()).unwrap()
    }
    Rig::start(&["turms.collector.enabled=true"]).try_all([
        limit("a body", [MIB, 64 * MIB], 413, |rig, size| post(rig, &padded(size))),
        limit("a body in chunks", [MIB, 64 * MIB], 413, |rig, size| {
            let head = "POST /events HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n2\r\n{}\r\n";
            let chunk = |size| format!("{size:x}\r\n{}\r\n", " ".repeat(size));
            let chunks = chunk(1000).repeat((size - 2) / 1000) + &chunk((size - 2) % 1000);
            status(address(rig), format!("{head}{chunks}0\r\n\r\n").as_bytes())
        }),
        limit("an inflated body", [4 * MIB, 150 * MIB], 413, |rig, size| {
            let body = [gzip(&padded(size % MIB + MIB)), gzip(&" ".repeat(MIB)).repeat(size / MIB - 1)].concat();
            assert!(body.len() < MIB);
            status(address(rig), &http::request("POST /events", "Content-Encoding: gzip\r\n", &body))
        }),
        limit("events in a request", [10_000, 300_000], 413, |rig, count| post(rig, &"{}\n".repeat(count))),
        limit("an event", [512 * KIB, MIB], 400, |rig, size| {
            post(rig, &json!({"a": "x".repeat(size - 8)}).to_string())
        }),
        limit("nesting", [32, 150_000], 400, |rig, depth| post(rig, &nested(depth))),
        limit("what events grow to", [81, 9000], 413, |rig, count| {
            // Each inherits it, and so comes to a little over 100 KiB.
            let batch =
                json!({"context": {"a": "x".repeat(101 * KIB)}, "batch": vec![json!({"type": "track"}); count]});
            status(address(rig), &http::request("POST /v1/batch", "", batch.to_string().as_bytes()))
        }),
        limit("a head", [8 * KIB, 16 * MIB], 431, |rig, size| {
            status(address(rig), &with_head("POST /events", "", b"{}", size))
        }),
        limit("headers", [100, 1_000_000], 431, |rig, count| {
            status(address(rig), &with_headers("POST /events", "", b"{}", count))
        }),
    ]);
}

#[test]
fn the_admin_api() {
    const LONG: usize = 4 * MIB;
    fn post(rig: &Rig, path: &str, body: serde_json::Value) -> i32 {
        rig.admin(&format!("POST {path}"), &body.to_string())
    }
    fn admin(rig: &Rig, field: &str, units: usize) -> i32 {
        post(rig, "/admins", json!({"roleIds": 1, field: "x".repeat(units)}))
    }
    fn node(id: &str) -> serde_json::Value {
        json!({"nodeId": id, "nodeType": "GATEWAY", "version": "1.2.3", "registrationDate": 1,
            "memberHost": "127.0.0.1", "adminApiAddress": "127.0.0.1"})
    }
    fn count_by(rig: &Rig, unit: &str, millis: usize) -> i32 {
        rig.admin(&format!("GET /users/count?divideBy={unit}&registeredStartDate=0&registeredEndDate={millis}"), "")
    }
    let rig = Rig::start(&[]);
    rig.server.admin.post("/admins/roles", json!({"id": 1, "name": "any", "permissions": "LOG_QUERY", "rank": 0}));
    rig.try_all([
        limit("a head", [63 * KIB, 16 * MIB], 431, |rig, size| {
            status(rig.server.admin.0, &with_head("GET /infos", "", b"", size))
        })
        .refused_from(256 * KIB),
        limit("headers", [100, 5000], 431, |rig, count| {
            status(rig.server.admin.0, &with_headers("GET /infos", "", b"", count))
        }),
        limit("a body", [10 * MIB, 256 * MIB], 413, |rig, size| {
            rig.admin("PUT /cluster/settings", &("{}".to_owned() + &" ".repeat(size - 2)))
        }),
        limit("nesting", [127, MIB], 400, |rig, depth| {
            let body = r#"{"isGroupMessage": false, "isSystemMessage": true, "targetId": 1, "text": "#;
            rig.admin("POST /messages", &format!("{body}{}{}}}", "[".repeat(depth), "]".repeat(depth)))
        }),
        // The object, its two fields, and the ids.
        limit("values in a body", [200_000, 5_000_000], 400, |rig, count| {
            let ids = "7,".repeat(count - 4);
            rig.admin("POST /blocked-clients/users", &format!(r#"{{"ids": [{ids}7], "blockDurationMillis": 0}}"#))
        }),
        limit("values in a body of any shape", [1, 1_300_000], 400, |rig, count| {
            let body = format!(r#"{{"a": [{}1]}}"#, r#"{"b":1},"#.repeat(count));
            rig.admin("PUT /cluster/settings?reset=true", &body)
        })
        .refused_from(100_000),
        limit("a login name", [32, LONG], 400, |rig, units| admin(rig, "loginName", units)),
        limit("an admin's password", [32, LONG], 400, |rig, units| admin(rig, "password", units)),
        limit("a display name", [32, LONG], 400, |rig, units| admin(rig, "displayName", units)),
        limit("a login name in credentials", [32, 45_000], 401, |rig, units| {
            let name = "é".repeat(units);
            rig.admin("POST /admins", &json!({"roleIds": 1, "loginName": name, "password": "p"}).to_string());
            let latin_1 = BASE64_STANDARD.encode([&vec![0xE9; units][..], b":p"].concat());
            status(
                rig.server.admin.0,
                &http::request(
                    "HEAD /admins",
                    &format!("Authorization: Basic {latin_1}\r\nConnection: close\r\n"),
                    b"",
                ),
            )
        }),
        limit("an admin role's name", [32, LONG], 400, |rig, units| {
            rig.admin("PUT /admins/roles?ids=1", &json!({"name": "x".repeat(units)}).to_string())
        }),
        limit("a user role's name", [100, LONG], 400, |rig, units| {
            rig.admin("PUT /users/roles?ids=0", &json!({"name": "x".repeat(units)}).to_string())
        }),
        limit("a group type's name", [100, LONG], 400, |rig, units| {
            rig.admin("PUT /groups/types?ids=0", &json!({"name": "x".repeat(units)}).to_string())
        }),
        limit("a node's id", [255, LONG], 400, |rig, units| post(rig, "/cluster/members", node(&"x".repeat(units)))),
        limit("a node's other texts", [255, LONG], 400, |rig, units| {
            rig.admin("PUT /cluster/members?id=main", &json!({"zone": "x".repeat(units)}).to_string())
        }),
        limit("a user's name", [20, LONG], 400, |rig, units| {
            post(rig, "/users", json!({"password": "p", "name": "x".repeat(units)}))
        }),
        limit("a message's text", [500, LONG], 400, |rig, units| {
            let text = "x".repeat(units);
            post(
                rig,
                "/messages",
                json!({"isGroupMessage": false, "isSystemMessage": true, "targetId": 1, "text": text}),
            )
        }),
        limit("hours in a count", [24, 1_000_000], 429, |rig, hours| count_by(rig, "HOUR", hours * 3_600_000)),
        limit("days in a count", [31, 1_000_000], 429, |rig, days| count_by(rig, "DAY", days * 86_400_000)),
        limit("months in a count", [12, 50_000], 429, |rig, months| count_by(rig, "MONTH", months * 2_629_746_000)),
        limit("a sorted page", [1_000_000, i32::MAX as usize], 400, |rig, place| {
            rig.admin(&format!("GET /messages/page?ascending=true&size=1&page={}", place - 1), "")
        }),
        limit("blocked clients", [100_000, 190_000], 400, |rig, count| {
            let ids = Vec::from_iter((1_000_000..).take(count));
            post(rig, "/blocked-clients/users", json!({"ids": ids, "blockDurationMillis": 600_000}))
        }),
        limit("a page", [1000, i32::MAX as usize], CUT, |rig, size| {
            let page = rig.server.admin.call(&format!("GET /blocked-clients/users/page?size={size}"), "").1;
            cut_unless(page["data"]["records"].as_array().unwrap().len() == size)
        }),
    ]);
}

#[test]
fn word_lists() {
    fn replace(rig: &Rig, list: &str) -> i32 {
        rig.admin("POST /content-moderation/text/tries", list)
    }
    Rig::start(&["turms.service.admin-api.http.max-request-body-size-bytes=1048576"]).try_all([
        limit("a list", [MIB, 64 * MIB], 413, |rig, size| {
            let words = String::from_iter((0..MIB / 8).map(|it| format!("{:07}\n", it * 7919 % 10_000_000)));
            replace(rig, &(words + &"\n".repeat(size - MIB)))
        }),
        limit("a line", [4 * KIB, MIB], 400, |rig, size| replace(rig, &"x".repeat(size))),
        limit("a line of open quotes", [4 * KIB / 3, MIB / 3], 400, |rig, count| replace(rig, &"\"a ".repeat(count))),
        limit("columns", [10, 4000], 400, |rig, count| replace(rig, &format!("bad{}x", ",".repeat(count - 1)))),
    ]);
}

#[test]
fn settings() {
    let folder = TempDir::new().unwrap();
    let check = |yaml: &str| {
        let file = folder.path().join("settings.yaml");
        std::fs::write(&file, yaml).unwrap();
        let output = capped().args(["config", "check", "--config"]).arg(file).output().unwrap();
        (output.status.code(), String::from_utf8(output.stderr).unwrap())
    };
    for (name, most) in [
        ("gateway.client-api.max-request-size-bytes", 64 * MIB),
        ("gateway.client-api.max-unsent-bytes", 1024 * MIB),
        ("service.admin-api.http.max-request-body-size-bytes", 1024 * MIB),
        ("collector.max-body-size-bytes", 16 * MIB),
        ("collector.max-inflated-size-bytes", 16 * MIB),
        ("collector.max-event-size-bytes", 16 * MIB),
        ("sink.webhook.batch-size-bytes", 16 * MIB),
        ("location.nearby-user-request.max-nearby-user-count", 32_767),
    ] {
        assert_eq!(check(&format!("turms.{name}: {most}")).0, Some(0), "{name}");
        for over in [(most + 1).to_string(), "9".repeat(1000)] {
            let (code, complaint) = check(&format!("turms.{name}: {over}"));
            assert!(
                code == Some(1) && complaint.contains(name) && complaint.contains(&format!("to {most}")),
                "{complaint}"
            );
        }
    }
    // A section of Spring's may hold anything.
    let nesting = |depth: usize| format!("spring: {}{}", "[".repeat(depth - 1), "]".repeat(depth - 1));
    let doubling = |times| {
        let lines = (1..=times).map(|it| format!("  a{it}: &a{it} [*a{0}, *a{0}]\n", it - 1));
        "spring:\n  a0: &a0 x\n".to_owned() + &String::from_iter(lines)
    };
    for (fits, too_much) in
        [(nesting(64), [nesting(65), nesting(1_000_000)]), (doubling(10), [doubling(20), doubling(60)])]
    {
        assert_eq!(check(&fits).0, Some(0), "{}", check(&fits).1);
        for (code, complaint) in too_much.map(|yaml| check(&yaml)) {
            assert!(code == Some(1) && complaint.contains("settings.yaml"), "{complaint}");
        }
    }
}
