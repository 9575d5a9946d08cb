//! The C ABI, from C, against scripted servers.

#![allow(clippy::unwrap_used)]

mod c_program;
mod scripted;

use scripted::{Peer, serve};
use turms_client::proto::{CloseStatus, Code, CreateMessageRequest, RequestKind, TurmsNotification};

#[test]
fn every_wrong_call_gives_a_result() {
    let (address, server) = serve(|listener| {
        let mut peer = Peer::accept(listener);
        peer.answer_login(Code::LOGIN_AUTHENTICATION_FAILED);
        peer.answer_login(Code::OK);
        assert_eq!(peer.frame(), None, "a wrong call reached the server");
    });
    c_program::run("client-ffi/tests/c/misuse.c", address).unwrap();
    server.join().unwrap();
}

/// Runs the chat example against a server that applies `tamper` to the sender and the content of its last message.
fn chat(tamper: fn(&mut i64, &mut CreateMessageRequest)) -> Result<String, String> {
    let (address, _) = serve(move |listener| {
        let [mut alice, mut bob] = [Peer::logged_in(listener), Peer::logged_in(listener)];
        bob.relay(1, alice.answer_send(10));
        let (mut sender, mut reply) = (2, bob.answer_send(11));
        tamper(&mut sender, &mut reply);
        alice.relay(sender, reply);
        for mut peer in [alice, bob] {
            assert!(matches!(peer.request(), (_, RequestKind::DeleteSession(_))));
            let close_status = Some(CloseStatus::DISCONNECTED_BY_CLIENT.0);
            peer.notify(TurmsNotification { close_status, ..Default::default() });
        }
    });
    c_program::run("examples/chat.c", address)
}

#[test]
fn the_chat_example_notices_each_mismatch() {
    assert_eq!(chat(|_, _| {}).unwrap(), "1 -> 2: Hello, Bob\n2 -> 1: 你好, Alice\n");
    assert!(chat(|sender, _| *sender = 3).unwrap_err().contains("another sender"));
    assert!(chat(|_, message| message.message_id = Some(12)).unwrap_err().contains("another id"));
    assert!(chat(|_, message| message.group_id = Some(1)).unwrap_err().contains("another target"));
    assert!(chat(|_, message| message.text = None).unwrap_err().contains("another text"));
    assert!(chat(|_, message| message.records[0] = "other!".into()).unwrap_err().contains("another record"));
}

#[test]
#[cfg(target_os = "linux")]
fn only_turms_names_are_exported() {
    let mut nm = std::process::Command::new("nm");
    let output = nm.args(["--dynamic", "--defined-only", "-j"]).arg(c_program::shared_library()).output().unwrap();
    let names = String::from_utf8(output.stdout).unwrap();
    assert!(names.contains("turms_client_new") && names.lines().all(|name| name.starts_with("turms_")), "{names}");
}
