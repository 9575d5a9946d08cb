//! Logins, devices and timeouts.

use std::io::Write;

use serde_json::json;
use turms_proto::*;
use turms_server::testing::TestServer;

use crate::client::*;

fn status(client: &mut Client, user: i64) -> (UserStatus, Vec<DeviceType>) {
    let request = QueryUserOnlineStatusesRequest { user_ids: vec![user], ..Default::default() };
    match client.call(RequestKind::QueryUserOnlineStatuses(request)).data.unwrap().kind {
        Some(DataKind::UserOnlineStatuses(mut it)) => {
            it.statuses.pop().map(|it| (it.user_status, it.device_types)).unwrap()
        }
        other => panic!("{other:?}"),
    }
}

fn login_with(change: impl FnOnce(&mut CreateSessionRequest)) -> RequestKind {
    let RequestKind::CreateSession(mut request) = login(1, DeviceType::DESKTOP) else { unreachable!() };
    change(&mut request);
    RequestKind::CreateSession(request)
}

#[test]
fn argon2id_logins_are_checked_in_order() {
    let server = TestServer::start(&["turms.security.password.user-password-encoding-algorithm=ARGON2ID"]);
    server.add_user(1);
    let mut client = Client::tcp(server.tcp());
    for (request, expected) in [
        (RequestKind::CreateMessage(to_user(2, "early")), Code::SEND_REQUEST_FROM_NONEXISTENT_SESSION),
        (login_with(|it| it.version = 2), Code::UNSUPPORTED_CLIENT_VERSION),
        (login_with(|it| it.user_id = 2), Code::LOGGING_IN_USER_NOT_ACTIVE),
        (login_with(|it| it.password = Some("Secret".into())), Code::LOGIN_AUTHENTICATION_FAILED),
        (login_with(|it| it.password = None), Code::LOGIN_AUTHENTICATION_FAILED),
        (login_with(|it| it.user_status = Some(UserStatus::OFFLINE)), Code::ILLEGAL_ARGUMENT),
        (login_with(|_| ()), Code::OK),
        (login_with(|_| ()), Code::CREATE_EXISTING_SESSION),
    ] {
        assert_eq!(code(&client.call(request)), expected);
    }
}

#[test]
fn a_login_displaces_its_rivals_alone() {
    let strategy = "turms.gateway.simultaneous-login.strategy=ALLOW_ONE_DEVICE_OF_DESKTOP_OR_MOBILE_ONLINE";
    let server = TestServer::start(&[strategy]);
    server.add_user(1);
    let on = |device| Client::tcp(server.tcp()).on(1, device);
    let (mut desktop, mut other, _phone) = (on(DeviceType::DESKTOP), on(DeviceType::OTHERS), on(DeviceType::IOS));
    assert_eq!(desktop.next().unwrap().close_status, Some(CloseStatus::DISCONNECTED_BY_OTHER_DEVICE.0));
    drop(desktop);
    assert_eq!(status(&mut other, 1), (UserStatus::AVAILABLE, vec![DeviceType::OTHERS, DeviceType::IOS]));
    let browser = Client::tcp(server.tcp()).call(login(1, DeviceType::BROWSER));
    assert_eq!(code(&browser), Code::LOGIN_FROM_FORBIDDEN_DEVICE_TYPE);
}

#[test]
fn invisible_users_and_those_who_blocked_me_look_offline() {
    let server = TestServer::start(&[]);
    (1..=3).for_each(|user| server.add_user(user));
    server.post("/users/relationships", json!({"ownerId": 2, "relatedUserId": 3, "blockDate": 1}));
    let mut invisible = Client::tcp(server.tcp());
    invisible.call(login_with(|it| it.user_status = Some(UserStatus::INVISIBLE)));
    let (mut blocker, mut blocked) = (Client::logged_in(server.tcp(), 2), Client::logged_in(server.tcp(), 3));
    assert_eq!([1, 2].map(|user| status(&mut blocked, user)), [(); 2].map(|()| (UserStatus::OFFLINE, vec![])));
    assert_eq!(status(&mut blocker, 3).0, UserStatus::AVAILABLE);
    assert_eq!(status(&mut invisible, 1).0, UserStatus::INVISIBLE);
}

#[test]
fn each_way_to_end_has_its_status_and_then_the_server_hangs_up() {
    let server = TestServer::start(&[
        "turms.gateway.session.close-idle-session-after-seconds=2",
        "turms.gateway.tcp.session.establish-timeout-millis=2000",
        "turms.gateway.tcp.session.close-timeout-millis=0",
    ]);
    (1..=3).for_each(|user| server.add_user(user));
    let [idle, mut leaver, corrupt] = [1, 2, 3].map(|user| Client::logged_in(server.tcp(), user));
    leaver.pipeline([RequestKind::DeleteSession(Default::default()), RequestKind::CreateMessage(to_user(1, "late"))]);
    corrupt.socket().write_all(&[0xff; 6]).unwrap();
    for (mut client, expected) in [
        (idle, CloseStatus::HEARTBEAT_TIMEOUT),
        (leaver, CloseStatus::DISCONNECTED_BY_CLIENT),
        (corrupt, CloseStatus::ILLEGAL_REQUEST),
        (Client::tcp(server.tcp()), CloseStatus::LOGIN_TIMEOUT),
    ] {
        assert_eq!((client.next().unwrap().close_status, client.next()), (Some(expected.0), None));
    }
}
