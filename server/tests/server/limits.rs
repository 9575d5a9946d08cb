//! Rate limits, strikes and blocklists; and, in the modules, each limit that docs/limits.md lists.

mod requests;
mod rig;
mod transports;

use serde_json::json;
use tempfile::TempDir;
use turms_proto::*;
use turms_server::testing::TestServer;

pub use self::rig::upload;
use crate::client::*;
use crate::process::Process;

const FIVE_TOKENS: [&str; 2] = [
    "turms.gateway.client-api.rate-limiting.capacity=5",
    "turms.gateway.client-api.rate-limiting.refill-interval-millis=0",
];

#[test]
fn a_flooder_is_refused_and_then_blocked_and_its_neighbour_is_not() {
    let levels =
        "turms.security.blocklist.user-id.auto-block.frequent-request.block-levels=[{trigger-times-threshold: 3}]";
    let server = TestServer::start(&[FIVE_TOKENS[0], FIVE_TOKENS[1], levels]);
    (1..=2).for_each(|user| server.add_user(user));
    let (mut flooder, mut neighbour) = (Client::logged_in(server.tcp(), 1), Client::logged_in(server.tcp(), 2));
    let codes = [(); 7].map(|()| flooder.try_send(to_user(2, "hi")));
    assert_eq!(codes[..], [[Code::OK; 4].as_slice(), &[Code::CLIENT_REQUESTS_TOO_FREQUENT; 3]].concat());
    assert_eq!(flooder.next().unwrap().close_status, Some(CloseStatus::USER_IS_BLOCKED.0));
    assert_eq!(neighbour.query(private()).len(), 4);
    assert_eq!(code(&Client::tcp(server.tcp()).call(login(1, DeviceType::IOS))), Code::LOGGING_IN_USER_NOT_ACTIVE);

    assert_eq!(server.call("DELETE /blocked-clients/users?ids=1", "").0, 204);
    Client::logged_in(server.tcp(), 1);
}

#[test]
fn honest_logins_from_one_address_are_free_and_guesses_are_not() {
    let server = TestServer::start(&FIVE_TOKENS);
    (1..=2).for_each(|user| server.add_user(user));
    (0..60).for_each(|_| drop(Client::logged_in(server.tcp(), 1)));
    let wrong = CreateSessionRequest { version: 1, user_id: 2, password: Some("guess".into()), ..Default::default() };
    let codes = [(); 6].map(|()| code(&Client::tcp(server.tcp()).call(RequestKind::CreateSession(wrong.clone()))));
    assert_eq!(codes[4..], [Code::LOGIN_AUTHENTICATION_FAILED, Code::CLIENT_REQUESTS_TOO_FREQUENT]);
    Client::logged_in(server.tcp(), 1);
}

#[test]
fn blocks_close_sessions_and_outlive_a_crash() {
    let folder = TempDir::new().unwrap();
    let server = Process::start(folder.path(), &[]);
    server.admin.add_user(1);
    let mut client = Client::logged_in(server.tcp, 1);
    for (list, ids) in [("ips", json!(["127.0.0.1", "2001:db8::1"])), ("users", json!("7"))] {
        let body = json!({"ids": ids, "blockDurationMillis": 600_000}).to_string();
        assert_eq!(server.admin.call(&format!("POST /blocked-clients/{list}"), &body).0, 204);
    }
    assert_eq!(client.next().unwrap().close_status, Some(CloseStatus::USER_IS_BLOCKED.0));
    drop(server);

    let server = Process::start(folder.path(), &[]);
    assert!(!Client::tcp(server.tcp).is_served());
    let page = server.admin.call("GET /blocked-clients/ips/page?page=1&size=1", "").1["data"].take();
    assert_eq!((&page["total"], &page["records"][0]["id"]), (&json!(2), &json!("2001:db8::1")));
    assert_eq!(server.admin.call("DELETE /blocked-clients/ips?deleteAll=true", "").0, 204);
    drop(server);

    let server = Process::start(folder.path(), &[]);
    assert!(Client::tcp(server.tcp).is_served());
    assert_eq!(server.admin.call("GET /blocked-clients/users?ids=7,8", "").1["data"][0]["id"], 7);
}

#[test]
fn admin_calls_are_limited_but_probes_are_not() {
    let limit = "turms.service.admin-api.rate-limiting";
    let server = TestServer::start(&[&format!("{limit}.capacity=2"), &format!("{limit}.refill-interval-millis=0")]);
    assert_eq!([(); 3].map(|()| server.call_as("turms:guess", "GET /health", "").0), [401, 401, 429]);
    assert_eq!(["GET /health", "GET /ready"].map(|probe| server.call_as("", probe, "").0), [200, 200]);
}
