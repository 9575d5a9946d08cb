//! What back ends hear of chat, and the hook that may stop a message.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use serde_json::{Value, json};
use tempfile::TempDir;
use turms_proto::*;
use turms_server::testing::TestServer;

use crate::client::*;
use crate::collector::files;
use crate::http::Mock;
use crate::process::Process;

#[test]
fn each_kind_is_reported_in_order_with_those_who_were_offline() {
    let server = TestServer::start(&["turms.events.enabled=true"]);
    (1..=3).for_each(|user| server.add_user(user));
    let group = server.add_group(1, &[2, 3]);
    let (mut me, _you) = (Client::logged_in(server.tcp(), 1), Client::logged_in(server.tcp(), 2));
    let message_id = me.send(to_group(group, "hi \"all\"\n"));
    me.ok(request!(UpdateMessage { message_id, text: Some("edited".into()) }));
    me.ok(request!(UpdateMessage { message_id, recall_date: 1 }));
    server.call(&format!("DELETE /messages?ids={message_id}"), "");
    me.send(to_user(2, "private"));
    me.ok(request!(CreateFriendRequest { recipient_id: 2, content: "please" }));
    me.ok(request!(CreateRelationship { user_id: 3, blocked: true }));
    let events =
        || Vec::from_iter(files(server.data_dir(), "chat").concat().lines().filter_map(|it| it.parse::<Value>().ok()));
    eventually(|| events().iter().any(|event| event["type"] == "relationship.added"));
    me.ok(request!(DeleteGroupMembers { group_id: group, member_ids: vec![3] }));
    drop(me);

    eventually(|| events().last().is_some_and(|event| event["status"] == "OFFLINE"));
    let (presence, others): (Vec<_>, Vec<_>) = events().into_iter().partition(|it| it["type"] == "presence.changed");
    let pick = |events: &[Value], names: &[&str]| {
        Value::from_iter(
            events.iter().map(|it| Value::from_iter(names.iter().filter_map(|name| it.get(name).cloned()))),
        )
    };
    assert_eq!(
        pick(&presence, &["userId", "status"]),
        json!([["1", "AVAILABLE"], ["2", "AVAILABLE"], ["1", "OFFLINE"]])
    );
    let expected = json!([
        ["member.added", "1", "OWNER"],
        ["member.added", "2", "MEMBER"],
        ["member.added", "3", "MEMBER"],
        ["message.sent", "hi \"all\"\n", ["3"]],
        ["message.changed", "edited", ["3"]],
        ["message.recalled", ["3"]],
        ["message.deleted"],
        ["message.sent", "private", []],
        ["friend_request.added", "PENDING"],
        ["relationship.added", "1", true],
        ["member.removed", "3", "MEMBER"],
    ]);
    assert_eq!(
        pick(&others, &["type", "userId", "role", "status", "isBlocked", "text", "offlineRecipientIds"]),
        expected
    );
    assert_eq!([&others[3]["messageId"], &others[3]["groupId"]], [&message_id.to_string(), &group.to_string()]);
}

#[test]
fn a_receiver_that_is_away_loses_nothing_even_across_a_crash() {
    static IS_AWAY: AtomicBool = AtomicBool::new(false);
    let receiver = Mock::start(|_| (!IS_AWAY.load(SeqCst)).then(|| (200, String::new())));
    let url = format!("turms.sink.webhook.url={}", receiver.address);
    let settings =
        ["turms.events.enabled=true", "turms.events.types.presence=false", &url, "turms.sink.webhook.secret=s"];
    let folder = TempDir::new().unwrap();
    let server = Process::start(folder.path(), &settings);
    (1..=2).for_each(|user| server.admin.add_user(user));
    let mut me = Client::logged_in(server.tcp, 1);
    me.send(to_user(2, "0"));
    eventually(|| !receiver.calls().is_empty());
    IS_AWAY.store(true, SeqCst);
    me.pipeline((1..2000).map(|number| RequestKind::CreateMessage(to_user(2, &number.to_string()))));
    (1..2000).for_each(|_| assert_eq!(code(&me.response().unwrap()), Code::OK));
    drop(server);

    let server = Process::start(folder.path(), &settings);
    let _back = Client::logged_in(server.tcp, 2);
    IS_AWAY.store(false, SeqCst);
    let events = || {
        let bodies = receiver.calls().into_iter().map(|call| serde_json::from_slice::<Value>(&call.body).unwrap());
        let mut seen = std::collections::HashSet::new();
        let all = bodies.flat_map(|body| body["events"].as_array().unwrap().clone());
        Vec::from_iter(all.filter(|event| seen.insert(event["id"].to_string())))
    };
    eventually(|| events().len() >= 2000);
    for (number, event) in events().iter().enumerate() {
        assert_eq!((&event["text"], &event["offlineRecipientIds"]), (&json!(number.to_string()), &json!(["2"])));
    }
    assert!(receiver.calls().iter().all(|call| call.body.len() < 66 << 10));
}

#[test]
fn who_joins_or_leaves_while_the_receiver_is_away_is_not_among_the_offline() {
    static IS_AWAY: AtomicBool = AtomicBool::new(true);
    let receiver = Mock::start(|_| (!IS_AWAY.load(SeqCst)).then(|| (200, String::new())));
    let url = format!("turms.sink.webhook.url={}", receiver.address);
    let sink = [&url, "turms.sink.webhook.secret=s", "turms.sink.webhook.batch-size-bytes=1"];
    let server = TestServer::start(&[&["turms.events.enabled=true"], &sink[..]].concat());
    (1..=5).for_each(|user| server.add_user(user));
    let (group, visitor) = (server.add_group(1, &[2, 3, 4]), Client::logged_in(server.tcp(), 4));
    let mut me = Client::logged_in(server.tcp(), 1);
    me.send(to_group(group, "hi"));
    me.ok(request!(DeleteGroupMembers { group_id: group, member_ids: vec![3] }));
    drop(visitor);
    std::thread::sleep(std::time::Duration::from_millis(5));
    server.post("/groups/members", json!({"groupId": group, "userId": 5, "role": "MEMBER"}));
    IS_AWAY.store(false, SeqCst);
    let offline = || {
        let mut bodies = receiver.calls().into_iter().map(|call| serde_json::from_slice::<Value>(&call.body).unwrap());
        bodies.find_map(|body| body["events"][0].get("offlineRecipientIds").cloned())
    };
    eventually(|| offline().is_some());
    assert_eq!(offline(), Some(json!(["2"])));
}

fn with_hook(on_failure: &str) -> (TestServer, Mock, [Client; 2]) {
    let hook = Mock::start(|call| {
        let (status, ruling) = match serde_json::from_slice::<Value>(&call.body).unwrap()["text"].as_str().unwrap() {
            "rude" => (200, json!({"action": "rewrite", "text": "polite"})),
            "spam" => (200, json!({"action": "refuse", "reason": "no spam"})),
            "slow" => return (std::thread::sleep(std::time::Duration::from_secs(3)), None).1,
            "broken" => (500, json!({"action": "allow"})),
            "unfit" => (200, json!({"action": "rewrite", "text": ""})),
            _ => (200, json!({"action": "allow"})),
        };
        Some((status, ruling.to_string()))
    });
    let settings = [&format!("url={}", hook.address), "secret=s", "timeout-millis=1000", on_failure];
    let settings = settings.map(|it| format!("turms.hooks.before-send.{it}"));
    let server = TestServer::start(&settings.each_ref().map(String::as_str));
    let clients = [1, 2].map(|user| (server.add_user(user), Client::logged_in(server.tcp(), user)).1);
    (server, hook, clients)
}

#[test]
fn the_hook_allows_rewrites_or_refuses_sends_and_edits() {
    let (_server, hook, [mut me, mut you]) = with_hook("on-failure=REFUSE");
    me.pipeline(
        ["fine", "spam", "slow", "broken", "unfit", "rude"].map(|text| RequestKind::CreateMessage(to_user(2, text))),
    );
    let mut answers = [(); 6].map(|()| me.response().unwrap());
    answers.sort_by_key(|answer| answer.request_id);
    assert_eq!(answers.each_ref().map(|answer| code(answer).0), [1000, 5010, 1201, 1201, 1201, 1000]);
    assert_eq!(answers[1].reason.as_deref(), Some("no spam"));
    assert_eq!([you.pushed(), you.pushed()].map(|it| it.text.unwrap()), ["fine", "polite"]);

    let edit = |text: &str| request!(UpdateMessage { message_id: new_id(&answers[0]), text: Some(text.into()) });
    assert_eq!([code(&me.call(edit("spam"))), code(&me.call(edit("rude")))], [Code::MESSAGE_IS_ILLEGAL, Code::OK]);
    let relayed = you.next().unwrap().relayed_request.unwrap().kind;
    assert!(matches!(relayed, Some(RequestKind::UpdateMessage(it)) if it.text.as_deref() == Some("polite")));
    assert_eq!(Vec::from_iter(you.query(private()).into_iter().map(|it| it.text.unwrap())), ["polite"; 2]);

    let calls = hook.calls().len();
    assert_eq!((me.try_send(to_user(9, "fine")), hook.calls().len()), (Code::MESSAGE_RECIPIENT_NOT_ACTIVE, calls));
}

#[test]
fn a_failing_hook_may_let_messages_through() {
    let (_server, _hook, [mut me, mut you]) = with_hook("on-failure=ALLOW");
    assert_eq!(["slow", "spam"].map(|text| me.try_send(to_user(2, text))), [Code::OK, Code::MESSAGE_IS_ILLEGAL]);
    assert_eq!(you.pushed().text.unwrap(), "slow");
}
