//! The Rust API against the real server.

#![allow(clippy::unwrap_used)]

use std::time::Duration;

use smol::{Timer, block_on, future};
use turms_client::proto::{CloseStatus, Code, DeviceType};
use turms_client::{Client, Config, Content, Error, Event, Message, Target};
use turms_server::testing::TestServer;

/// A server with users 1 to 3.
fn start() -> TestServer {
    let server = TestServer::start(&[]);
    for id in 1..=3 {
        server.add_user(id);
    }
    server
}

fn log_in(server: &TestServer, user_id: i64) -> Client {
    let client = block_on(Client::connect(server.tcp(), Config::default())).unwrap();
    block_on(client.login(user_id, Some("secret"), DeviceType::DESKTOP)).unwrap();
    client
}

fn next_event(client: &Client) -> Event {
    let give_up = async {
        Timer::after(Duration::from_secs(30)).await;
        None
    };
    block_on(future::or(client.next_event(), give_up)).expect("no event came")
}

fn next_message(client: &Client) -> Message {
    match next_event(client) {
        Event::Message(message) => message,
        other => panic!("not a message: {other:?}"),
    }
}

fn close_status(client: &Client) -> CloseStatus {
    match next_event(client) {
        Event::Closed(Error::SessionClosed { status, .. }) => status,
        other => panic!("not a close status: {other:?}"),
    }
}

#[test]
fn a_wrong_password_is_refused_and_the_right_one_still_works() {
    let server = start();
    let client = block_on(Client::connect(server.tcp(), Config::default())).unwrap();
    let refusal = block_on(client.login(1, Some("wrong"), DeviceType::DESKTOP));
    assert!(matches!(refusal, Err(Error::Refused { code: Code::LOGIN_AUTHENTICATION_FAILED, .. })), "{refusal:?}");
    block_on(client.login(1, Some("secret"), DeviceType::DESKTOP)).unwrap();
}

#[test]
fn a_private_message_arrives_with_its_text_and_records() {
    let server = start();
    let [alice, bob] = [1, 2].map(|id| log_in(&server, id));
    let content = Content { records: vec![vec![0, 255].into(), "second".into()], ..Content::text("hi") };
    let id = block_on(alice.send_message(Target::User(2), content.clone())).unwrap();
    assert!(id.is_some());
    let message = next_message(&bob);
    assert_eq!((message.id, message.sender_id, message.target, message.content), (id, 1, Target::User(2), content));
}

#[test]
fn a_group_message_reaches_the_other_members() {
    let server = start();
    let group = Target::Group(server.add_group(1, &[2, 3]));
    let [owner, members @ ..] = [1, 2, 3].map(|id| log_in(&server, id));
    let id = block_on(owner.send_message(group, Content::text("all"))).unwrap();
    for message in members.iter().map(next_message) {
        assert_eq!((message.id, message.sender_id, message.target), (id, 1, group));
        assert_eq!(message.content, Content::text("all"));
    }
}

#[test]
fn pipelined_sends_arrive_in_order() {
    let server = start();
    let [alice, bob] = [1, 2].map(|id| log_in(&server, id));
    // Within a session's default burst of 200 requests.
    let contents = (0..150).map(|number| Content::text(number.to_string()));
    let sends: Vec<_> = contents.clone().map(|content| alice.send_message(Target::User(2), content)).collect();
    for (send, content) in sends.into_iter().zip(contents) {
        let (id, message) = (block_on(send).unwrap(), next_message(&bob));
        assert_eq!((message.id, message.content), (id, content));
    }
}

#[test]
fn a_displaced_session_learns_why() {
    let server = start();
    let [first, second] = [1, 1].map(|id| log_in(&server, id));
    assert_eq!(close_status(&first), CloseStatus::DISCONNECTED_BY_OTHER_DEVICE);
    block_on(second.logout()).unwrap();
    assert_eq!(close_status(&second), CloseStatus::DISCONNECTED_BY_CLIENT);
}
