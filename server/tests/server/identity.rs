//! Logins by an HTTP service, and by passwords that were hashed in another way.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use serde_json::json;
use tempfile::TempDir;
use turms_proto::*;
use turms_server::model::{PasswordHash, User};
use turms_server::testing::{PASSWORD, TestServer, with_service};

use crate::client::{Client, code, login, to_user};
use crate::http::Mock;
use crate::process::Process;

#[test]
fn a_service_that_drops_kept_connections_still_decides_each_login() {
    static CALLS: AtomicUsize = AtomicUsize::new(0);
    let yes = json!({"authenticated": true, "statements": [{"effect": "ALLOW", "actions": "QUERY", "resources": "*"}]});
    let service = Mock::start(move |_| (CALLS.fetch_add(1, Relaxed) % 3 < 2).then(|| (200, yes.to_string())));
    let url = format!("http.request.url=http://localhost:{}/check?a=b", service.address.port());
    let settings = ["type=HTTP", &url].map(|it| format!("turms.gateway.session.identity-access-management.{it}"));
    let server = TestServer::start(&[
        &settings[0],
        &settings[1],
        "turms.service.client-api.disabled-endpoints=QUERY_MEETINGS_REQUEST",
    ]);
    for user in 1..=6 {
        let mut client = Client::logged_in(server.tcp(), user);
        assert_eq!(client.try_send(to_user(9, "hi")), Code::UNAUTHORIZED_REQUEST);
        assert_eq!(code(&client.call(request!(QueryMeetings {}))), Code::ILLEGAL_ARGUMENT);
        client.ok(request!(SyncMessages {}));
    }
    assert!(service.calls().iter().all(|call| call.head.starts_with("GET /check?a=b ")) && service.calls().len() == 6);
}

#[test]
fn a_hash_of_turms_is_upgraded_at_login_even_by_devices_that_race() {
    let folder = TempDir::new().unwrap();
    let digest = aws_lc_rs::digest::digest(&aws_lc_rs::digest::SHA256, format!("saltsalt{PASSWORD}").as_bytes());
    let password = Some(PasswordHash::TurmsSaltedSha256([b"saltsalt", digest.as_ref()].concat()));
    with_service(&folder.path().join("data"), async |service| {
        let user = User { id: 1, password, is_active: true, ..User::default() };
        service.transact(async |tx| tx.save(&user).await).await.unwrap();
    });
    let server = Process::start(folder.path(), &["turms.security.password.user-password-encoding-algorithm=ARGON2ID"]);
    let mut clients = [DeviceType::DESKTOP, DeviceType::IOS, DeviceType::ANDROID].map(|device| {
        let mut client = Client::tcp(server.tcp);
        client.pipeline([login(1, device)]);
        client
    });
    assert_eq!(clients.each_mut().map(|client| code(&client.response().unwrap())), [Code::OK; 3]);
    Client::logged_in(server.tcp, 1);
    drop(server);
    with_service(&folder.path().join("data"), async |service| {
        let stored = service.store.get::<User>(1).await.unwrap().unwrap().password;
        assert!(matches!(stored, Some(PasswordHash::Argon2id { .. })));
    });
}
