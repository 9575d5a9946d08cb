//! Meetings with LiveKit, which a mock plays.

use aws_lc_rs::{digest, hmac};
use base64::prelude::*;
use serde_json::{Value, json};
use turms_proto::*;
use turms_server::testing::TestServer;

use crate::client::{Client, code, new_id};
use crate::http::{self, Mock};

const SECRET: &str = "the secret";

fn signature(signed: &str, secret: &str) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, secret.as_bytes()), signed.as_bytes()))
}

fn claims(token: &str) -> Value {
    let (signed, given) = token.trim_start_matches("Bearer ").rsplit_once('.').unwrap();
    assert_eq!(given, signature(signed, SECRET));
    serde_json::from_slice(&BASE64_URL_SAFE_NO_PAD.decode(signed.split_once('.').unwrap().1).unwrap()).unwrap()
}

fn start(livekit: &Mock) -> (TestServer, Client) {
    let server = TestServer::start(&[
        &format!("turms-plugin.livekit.url={}", livekit.address),
        &format!("turms-plugin.livekit.secret-key={SECRET}"),
        "turms-plugin.livekit.api-key=key",
        "turms-plugin.livekit.webhook.host=127.0.0.1",
        "turms-plugin.livekit.webhook.port=0",
    ]);
    (1..=2).for_each(|user| server.add_user(user));
    let client = Client::logged_in(server.tcp(), 1);
    (server, client)
}

#[test]
fn rooms_are_opened_and_closed_and_only_a_signed_webhook_ends_a_meeting() {
    let livekit = Mock::start(|_| Some((200, String::new())));
    let (server, mut client) = start(&livekit);
    let id = new_id(&client.call(request!(CreateMeeting { user_id: 2 })));
    let (name, call) = (id.to_string(), livekit.calls().remove(0));
    assert!(call.head.starts_with("POST /twirp/livekit.RoomService/CreateRoom "));
    assert_eq!(call.body, [&[0x0a, name.len() as u8], name.as_bytes(), &[0x10, 0x90, 0x1c, 0x18, 2]].concat());
    assert_eq!(claims(call.header("authorization").unwrap())["video"], json!({"roomCreate": true}));
    let Some(DataKind::String(token)) = client.ok(request!(UpdateMeetingInvitation { meeting_id: id })) else {
        panic!()
    };
    assert_eq!(["iss", "sub"].map(|name| claims(&token)[name].clone()), ["key", "1"]);

    let event = json!({"event": "room_finished", "room": {"name": name}}).to_string();
    let report = |secret, signed_body: &str| {
        let sha256 = BASE64_STANDARD.encode(digest::digest(&digest::SHA256, signed_body.as_bytes()));
        let parts = [json!({"alg": "HS256"}), json!({"iss": "key", "sha256": sha256})];
        let signed = parts.map(|part| BASE64_URL_SAFE_NO_PAD.encode(part.to_string())).join(".");
        let headers = format!("Authorization: {signed}.{}\r\n", signature(&signed, secret));
        http::call(server.addresses().webhook.unwrap(), "POST /", &headers, event.as_bytes()).status()
    };
    assert_eq!([report("another", &event), report(SECRET, "{}")], [401, 401]);
    assert_eq!(
        code(&client.call(request!(CreateMeeting { user_id: 2 }))),
        Code::CREATE_MEETING_EXCEEDING_MAX_ACTIVE_MEETING_COUNT
    );
    assert_eq!(report(SECRET, &event), 200);
    let accepted = client.call(request!(UpdateMeetingInvitation { meeting_id: id }));
    assert_eq!(code(&accepted), Code::ACCEPT_MEETING_INVITATION_OF_ENDED_MEETING);

    let id = new_id(&client.call(request!(CreateMeeting { user_id: 2 })));
    client.ok(request!(DeleteMeeting { id }));
    assert!(
        livekit
            .calls()
            .last()
            .is_some_and(|call| call.head.contains("/DeleteRoom ") && call.body.ends_with(id.to_string().as_bytes()))
    );
}

#[test]
fn without_a_room_there_is_no_meeting() {
    let (_server, mut client) = start(&Mock::start(|_| Some((500, String::new()))));
    assert_eq!(code(&client.call(request!(CreateMeeting { user_id: 2 }))), Code::SERVER_INTERNAL_ERROR);
    assert_eq!(client.ok(request!(QueryMeetings {})), Some(DataKind::Meetings(Meetings::default())));
}
