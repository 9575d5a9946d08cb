//! An outbox drains in order, whatever is in its way.

use std::process::Command;

use turms_proto::*;
use turms_server::testing::TestServer;

use crate::client::*;
use crate::process::{BINARY, Process};

fn keyed(key: u8, record_bytes: usize) -> RequestKind {
    let (client_key, records) = (Some(vec![key].into()), vec![vec![0; record_bytes].into()]);
    RequestKind::CreateMessage(CreateMessageRequest { client_key, records, ..to_user(2, &key.to_string()) })
}

fn codes(client: &mut Client, kinds: Vec<RequestKind>) -> Vec<i32> {
    let count = kinds.len();
    assert!(client.pipeline(kinds));
    Vec::from_iter((0..count).map(|_| client.response().unwrap().code.unwrap()))
}

fn texts(client: &mut Client) -> String {
    client.query(private()).iter().map(|it| it.text.as_deref().unwrap()).collect()
}

#[test]
fn a_keyed_send_waits_for_its_token_where_a_plain_one_is_refused() {
    let limit = ["capacity=2", "initial-tokens=2", "tokens-per-period=2", "refill-interval-millis=50"];
    let settings = limit.map(|it| format!("turms.gateway.client-api.rate-limiting.{it}"));
    let server = TestServer::start(&settings.each_ref().map(String::as_str));
    [1, 2].into_iter().for_each(|user| server.add_user(user));
    let mut alice = Client::logged_in(server.tcp(), 1);
    assert_eq!(codes(&mut alice, (0..10).map(|key| keyed(key, 0)).collect()), [1000; 10]);
    assert!(codes(&mut alice, vec![RequestKind::CreateMessage(to_user(3, "x")); 10]).contains(&1101));
    assert_eq!(texts(&mut Client::logged_in(server.tcp(), 2)), "0123456789");
}

#[test]
fn after_a_1201_only_that_key_goes_on() {
    let server = TestServer::start(&[]);
    [1, 2].into_iter().for_each(|user| server.add_user(user));
    let mut alice = Client::logged_in(server.tcp(), 1);
    let set_active = |it| server.call("PUT /cluster/members?id=main", &format!(r#"{{"isActive": {it}}}"#));
    set_active(false);
    assert_eq!(codes(&mut alice, vec![keyed(1, 0), keyed(2, 0)]), [1201; 2]);
    set_active(true);
    assert_eq!(codes(&mut alice, vec![keyed(2, 0), keyed(3, 0), keyed(1, 0), keyed(2, 0)]), [1201, 1201, 1000, 1000]);
    assert_eq!(texts(&mut Client::logged_in(server.tcp(), 2)), "12");
}

/// The file size limit refuses the large send, and would take the small ones behind it.
#[test]
fn a_send_that_the_disk_refuses_holds_back_those_behind_it() {
    let folder = tempfile::TempDir::new().unwrap();
    let server = Process::start(folder.path(), &[]);
    [1, 2].into_iter().for_each(|user| server.admin.add_user(user));
    drop(server);
    let mut limited = Command::new("bash");
    limited.args(["-c", r#"trap "" XFSZ; ulimit -f 12; exec "$0" "$@""#, BINARY]);
    let server = Process::start_as(&mut limited, folder.path(), &[]);
    let mut alice = Client::logged_in(server.tcp, 1);
    assert_eq!(codes(&mut alice, vec![keyed(1, 15_000), keyed(2, 0)]), [1201; 2]);
    assert_eq!(codes(&mut alice, vec![keyed(3, 0), keyed(1, 0), keyed(2, 0), keyed(3, 0)]), [1201, 1000, 1000, 1000]);
    assert_eq!(texts(&mut Client::logged_in(server.tcp, 2)), "123");
}
