//! The rules of requests 8 and 9.

use serde_json::{Value, json};
use turms_proto::*;
use turms_server::testing::TestServer;

use crate::client::*;

const FAR_AHEAD: i64 = 9_999_999_999_999;

fn three_online(settings: &[&str]) -> (TestServer, [Client; 3]) {
    let settings: Vec<_> = settings.iter().map(|setting| format!("turms.service.{setting}")).collect();
    let server = TestServer::start(&settings.iter().map(String::as_str).collect::<Vec<_>>());
    let clients = [1, 2, 3].map(|user| {
        server.add_user(user);
        Client::logged_in(server.tcp(), user)
    });
    (server, clients)
}

fn forward(id: i64, message: CreateMessageRequest) -> CreateMessageRequest {
    CreateMessageRequest { message_id: Some(id), ..message }
}

#[test]
fn a_block_holds_from_the_moment_that_it_is_answered() {
    let (server, [mut alice, mut bob, _]) = three_online(&[]);
    alice.send(to_user(2, "before"));
    server.post("/users/relationships", json!({"ownerId": 2, "relatedUserId": 1, "blockDate": 1}));
    assert_eq!(alice.try_send(to_user(2, "after")), Code::BLOCKED_USER_SEND_PRIVATE_MESSAGE);
    assert_eq!(bob.try_send(to_user(1, "mine does not stop me")), Code::OK);
    assert_eq!(bob.query(private()).len(), 1);

    assert_eq!(alice.try_send(to_user(4, "unknown")), Code::MESSAGE_RECIPIENT_NOT_ACTIVE);
    server.add_user(4);
    assert_eq!(alice.try_send(to_user(4, "known")), Code::OK);
}

#[test]
fn a_group_refuses_members_and_outsiders_in_its_own_order() {
    let (server, [_, mut member, mut outsider]) = three_online(&[]);
    let [ok, muted, inactive] = [Code::OK, Code::SEND_MESSAGE_TO_MUTED_GROUP, Code::SEND_MESSAGE_TO_INACTIVE_GROUP];
    let no_guests = Code::NOT_SPEAKABLE_GROUP_GUEST_TO_SEND_MESSAGE;
    for (mut group, my_mute, expected) in [
        (json!({"muteEndDate": 1}), json!(1), [ok, no_guests]),
        (json!({}), json!(FAR_AHEAD), [Code::MUTED_GROUP_MEMBER_SEND_MESSAGE, no_guests]),
        (json!({"muteEndDate": FAR_AHEAD, "isActive": false}), Value::Null, [muted, inactive]),
        (json!({"deletionDate": 1}), json!(FAR_AHEAD), [inactive, inactive]),
    ] {
        group["creatorId"] = json!(1);
        let id = server.post("/groups", group)["id"].as_i64().unwrap();
        server.post("/groups/members", json!({"groupId": id, "userId": 2, "role": "GUEST", "muteEndDate": my_mute}));
        assert_eq!([&mut member, &mut outsider].map(|client| client.try_send(to_group(id, "hi"))), expected);
    }
}

#[test]
fn a_forward_carries_the_stored_content_and_only_for_a_party() {
    let (server, [mut alice, mut bob, mut carol]) = three_online(&[]);
    let content =
        CreateMessageRequest { records: vec!["picture".into()], burn_after: Some(5), ..to_user(2, "original") };
    let (private_id, group_id) = (alice.send(content.clone()), alice.send(to_group(server.add_group(1, &[2]), "ours")));
    for id in [private_id, group_id, 7] {
        assert_eq!(
            carol.try_send(forward(id, to_user(1, ""))),
            Code::NOT_MESSAGE_RECIPIENT_OR_SENDER_TO_FORWARD_MESSAGE
        );
    }

    let id = bob
        .send(CreateMessageRequest { records: vec!["smuggled".into()], ..forward(private_id, to_user(3, "forged")) });
    let (pushed, stored) = (carol.pushed(), carol.query(private()).remove(0));
    let (delivery_date, is_system_message) = (stored.delivery_date, Some(false));
    assert_eq!(
        pushed,
        CreateMessageRequest { recipient_id: Some(3), delivery_date, is_system_message, ..forward(id, content) }
    );
    assert_eq!((stored.sender_id, stored.text, stored.records), (Some(2), pushed.text, pushed.records));
    assert_eq!(bob.try_send(forward(group_id, to_user(3, ""))), Code::OK);
}

#[test]
fn a_relay_keeps_custom_attributes_and_never_the_senders_key() {
    let (_server, [mut alice, mut bob, _]) = three_online(&[]);
    let custom_attributes = vec![turms_proto::Value { kind: Some(ValueKind::Int32Value(0)), list_value: Vec::new() }];
    let client_key = Some("mine".into());
    alice.send(CreateMessageRequest { custom_attributes: custom_attributes.clone(), client_key, ..to_user(2, "hi") });
    let pushed = bob.pushed();
    assert_eq!((pushed.custom_attributes, pushed.client_key), (custom_attributes, None));
}

#[test]
fn client_time_sequence_ids_and_two_way_queries_follow_their_settings() {
    let (server, [mut alice, mut bob, mut carol]) = three_online(&[
        "message.time-type=CLIENT_TIME",
        "message.use-conversation-id=true",
        "message.sequence-id.use-sequence-id-for-private-conversation=true",
        "message.allow-send-messages-to-stranger=false",
        "message.allow-send-messages-to-oneself=true",
        "message.persist-record=false",
        "conversation.read-receipt.update-read-date-when-user-querying-message=true",
    ]);
    for (owner, other) in [(1, 2), (2, 1), (3, 1)] {
        server.post("/users/relationships", json!({"ownerId": owner, "relatedUserId": other}));
    }
    assert_eq!(carol.try_send(to_user(1, "hi")), Code::NOT_FRIEND_TO_SEND_PRIVATE_MESSAGE);
    let dated = |user, date| CreateMessageRequest {
        delivery_date: Some(date),
        records: vec!["r".into()],
        ..to_user(user, "hi")
    };
    let ids = [alice.send(dated(2, i64::MAX)), bob.send(dated(1, 2000)), alice.send(dated(2, i64::MIN))];
    alice.send(dated(3, 1000));

    let found = alice.query(QueryMessagesRequest { from_ids: vec![2], ..private() });
    let found_as = |message: &Message| (message.id.unwrap(), message.sequence_id.unwrap(), message.records.len());
    assert_eq!(found.iter().map(found_as).collect::<Vec<_>>(), [(ids[2], 3, 0), (ids[1], 2, 0), (ids[0], 1, 0)]);
    assert!(found[2].delivery_date.unwrap() < FAR_AHEAD);
    assert_eq!(bob.pushed().records, ["r"]);

    let mut phone = Client::tcp(server.tcp()).on(3, DeviceType::IOS);
    assert_eq!(Some(carol.send(to_user(3, "note"))), phone.pushed().message_id);
}

#[test]
fn without_persistence_a_message_is_only_relayed() {
    let (server, [mut alice, mut bob, _]) = three_online(&["message.persist-message=false"]);
    let answer = alice.call(RequestKind::CreateMessage(to_user(2, "gone")));
    assert_eq!((code(&answer), answer.data), (Code::OK, None));
    let pushed = bob.pushed();
    assert_eq!((pushed.message_id, pushed.delivery_date.is_some()), (None, true));
    assert_eq!(bob.query(private()), []);
    assert_eq!(alice.try_send(to_group(server.add_group(1, &[]), "alone")), Code::NO_CONTENT);
}
