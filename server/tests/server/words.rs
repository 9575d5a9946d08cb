//! Sensitive words, as clients and admins meet them.

use serde_json::json;
use tempfile::NamedTempFile;
use turms_proto::*;
use turms_server::testing::TestServer;

use crate::client::{Client, code, private, to_user};

fn start(setting: &str) -> (TestServer, [Client; 2]) {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, "bad\nworse\n").unwrap();
    let path = format!("turms.plugin.antispam.dict-parsing.text-file-path={}", file.path().display());
    let server = TestServer::start(&[&path, &format!("turms.plugin.antispam.{setting}")]);
    let clients = [1, 2].map(|user| (server.add_user(user), Client::logged_in(server.tcp(), user)).1);
    (server, clients)
}

#[test]
fn a_listed_word_refuses_the_request_and_is_named() {
    let (_server, [mut me, mut you]) = start("max-number-of-unwanted-words-to-return=2");
    let refusal = me.call(RequestKind::CreateMessage(to_user(2, "B-A-D, worse, bad")));
    assert_eq!((code(&refusal), refusal.reason.unwrap()), (Code::MESSAGE_IS_ILLEGAL, "B-A-D\u{1e}worse".into()));
    for request in [request!(CreateGroup { name: "bad" }), request!(CreateMeeting { intro: Some("ⓑad".into()) })] {
        assert_eq!(code(&me.call(request)), Code::MESSAGE_IS_ILLEGAL);
    }
    me.send(to_user(2, "good"));
    assert_eq!((you.pushed().text.unwrap(), you.query(private()).len()), ("good".into(), 1));
}

#[test]
fn a_masked_text_is_what_is_stored_and_relayed() {
    let (_server, [mut me, mut you]) = start("unwanted-word-handle-strategy=MASK_TEXT");
    me.send(to_user(2, "not b a d"));
    assert_eq!([you.pushed().text.unwrap(), you.query(private()).remove(0).text.unwrap()], ["not *****"; 2]);
}

#[test]
fn a_silent_refusal_gives_an_id_and_does_nothing() {
    let (_server, [mut me, mut you]) = start("silent-illegal-text-types=CREATE_MESSAGE_REQUEST_TEXT");
    assert!(me.send(to_user(2, "bad")) > 0);
    assert_eq!(you.query(private()), []);
    assert_eq!(code(&me.call(request!(UpdateUser { name: Some("bad".into()) }))), Code::MESSAGE_IS_ILLEGAL);
}

#[test]
fn admins_try_texts_and_replace_the_dictionary() {
    let (server, [mut me, _]) = start("text-types=[CREATE_MESSAGE_REQUEST_TEXT]");
    me.ok(request!(UpdateUser { name: Some("bad".into()) }));
    let tried = |query| server.call(&format!("GET /content-moderation/text?{query}"), "").1["data"].take();
    assert_eq!(
        tried("text=bad+worse&mask=35&maxUnwantedWordCount=1"),
        json!({"maskedText": "### #####", "unwantedWords": ["bad"]})
    );
    assert_eq!([tried("text=fine"), tried("text=fine&mask=*")], [json!({"maskedText": "fine"}), json!({})]);

    let replace = "POST /content-moderation/text/tries";
    assert_eq!([server.call_as("turms:wrong", replace, "fine").0, server.call(replace, "\0\0").0], [401, 400]);
    assert_eq!(me.try_send(to_user(2, "bad")), Code::MESSAGE_IS_ILLEGAL);
    assert_eq!(server.call(replace, "fine").0, 200);
    assert_eq!([me.try_send(to_user(2, "bad")), me.try_send(to_user(2, "fine"))], [Code::OK, Code::MESSAGE_IS_ILLEGAL]);
}
