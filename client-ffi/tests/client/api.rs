//! The Rust API.

use std::fs;

use turms_client::proto::{CloseStatus, Code, DataKind, RequestKind, UserStatus, WatchPresenceRequest};
use turms_client::{Error, Fault, State, Target};

use super::*;

fn send_numbers(from: &Client, to: i64, count: usize) {
    let sends = Vec::from_iter((0..count).map(|number| from.request(Target::User(to).message(number.to_string()))));
    sends.into_iter().rev().for_each(|send| assert!(wait(send).unwrap().id().is_some()));
}

fn expect_numbers(client: &Client, count: usize) {
    (0..count).for_each(|number| assert_eq!(next_message(client).text.unwrap(), number.to_string()));
}

fn why_logged_out(client: &Client) -> Error {
    next(client, |event| if let Event::State(State::LoggedOut, cause) = event { cause } else { None })
}

#[test]
fn every_transport_carries_messages_and_tls_verifies() {
    let (folder, issued) =
        (tempfile::tempdir().unwrap(), rcgen::generate_simple_self_signed(["localhost".into()]).unwrap());
    let pem = folder.path().join("pair.pem");
    fs::write(&pem, issued.cert.pem() + &issued.signing_key.serialize_pem()).unwrap();
    let pair = [
        "enabled=true".into(),
        format!("certificate={}", pem.display()),
        format!("certificate-private-key={}", pem.display()),
    ];
    let settings = ["tcp", "websocket"].map(|name| pair.clone().map(|it| format!("turms.gateway.{name}.ssl.{it}")));
    let (plain, secure) = (start(&[]), start(&Vec::from_iter(settings.iter().flatten().map(String::as_str))));
    let config = Config {
        trusted_roots: Some(format!("\u{feff}{}", issued.cert.pem().replace('\n', "\r\n"))),
        ..Config::default()
    };
    let [tls, wss] =
        [("tls", secure.tcp()), ("wss", secure.websocket())].map(|(it, at)| format!("{it}://localhost:{}", at.port()));
    for url in [url(&plain), format!("ws://{}", plain.websocket()), tls.clone(), wss.clone()] {
        let [alice, bob] = [1, 2].map(|user| log_in(&url, user, config.clone()));
        send_numbers(&alice, 2, 3000);
        expect_numbers(&bob, 3000);
    }
    for (url, config) in
        [(tls, Config::default()), (wss, Config::default()), (format!("tls://{}", secure.tcp()), config)]
    {
        let client = Client::new(&url, config).unwrap();
        let error = wait(client.login(1, Some(PASSWORD), DeviceType::IOS)).unwrap_err();
        assert!(matches!(&error, Error::Connect(cause) if cause.to_string().contains("certificate")), "{error}");
    }
}

#[test]
fn a_wrong_password_is_refused_and_the_right_one_still_works() {
    let server = start(&[]);
    let client = Client::new(&url(&server), Config::default()).unwrap();
    let refusal = wait(client.login(1, Some("wrong"), DeviceType::DESKTOP));
    assert!(matches!(refusal, Err(Error::Refused { code: Code::LOGIN_AUTHENTICATION_FAILED, .. })), "{refusal:?}");
    wait(client.login(1, Some(PASSWORD), DeviceType::DESKTOP)).unwrap();
}

#[test]
fn rubbish_is_the_servers_fault_and_a_hang_up_the_networks() {
    let broken: [&[u8]; 3] = [b"\xff\xff\xff\xff\xff", b"\xff\xff\xff\x7f", b"\x02\x08\xff"];
    let cut: [&[u8]; 3] = [b"", b"\x80", b"\x05\x08"];
    for (answer, fault) in broken.map(|it| (it, Fault::Server)).into_iter().chain(cut.map(|it| (it, Fault::Network))) {
        let address = rubbish::serve(answer);
        for (scheme, fault) in [("tcp", fault), ("ws", Fault::Network), ("tls", Fault::Network)] {
            let client = Client::new(&format!("{scheme}://{address}"), Config::default()).unwrap();
            assert_eq!(wait(client.login(1, None, DeviceType::IOS)).unwrap_err().fault(), fault, "{scheme} {answer:?}");
        }
    }
}

#[test]
fn it_does_not_fight_another_login_whether_it_was_online_or_not() {
    let server = start(&[]);
    let first = log_in(&url(&server), 1, Config::default());
    let saved = first.save().unwrap();
    let second = log_in(&url(&server), 1, Config::default());
    let cause = why_logged_out(&first);
    assert!(matches!(cause, Error::SessionClosed { status: CloseStatus::DISCONNECTED_BY_OTHER_DEVICE, .. }));
    first.resume(&saved, Some(PASSWORD)).unwrap();
    assert!(matches!(why_logged_out(&first), Error::Refused { code: Code::LOGIN_AUTHENTICATION_FAILED, .. }));
    send_numbers(&second, 2, 1);
}

#[test]
fn nor_after_a_resume_nor_one_on_a_type_of_device_that_excludes_its_own() {
    let server = start(&["turms.gateway.simultaneous-login.strategy=ALLOW_ONE_DEVICE_FOR_ALL_DEVICE_TYPES_ONLINE"]);
    for device in [DeviceType::DESKTOP, DeviceType::IOS] {
        let saved = log_in(&url(&server), 1, Config::default()).save().unwrap();
        let [first, second] = [(); 2].map(|()| Client::new(&url(&server), Config::default()).unwrap());
        first.resume(&saved, Some(PASSWORD)).unwrap();
        send_numbers(&first, 2, 1);
        wait(second.login(1, Some(PASSWORD), device)).unwrap();
        let cause = why_logged_out(&first);
        assert!(matches!(cause, Error::SessionClosed { status: CloseStatus::DISCONNECTED_BY_OTHER_DEVICE, .. }));
        first.resume(&saved, None).unwrap();
        assert!(matches!(why_logged_out(&first), Error::Refused { code: Code::LOGIN_AUTHENTICATION_FAILED, .. }));
        send_numbers(&second, 2, 1);
    }
}

#[test]
fn of_two_copies_of_one_saved_state_one_gives_up() {
    let server = start(&[]);
    let saved = log_in(&url(&server), 1, Config::default()).save().unwrap();
    let [first, second] = [(); 2].map(|()| Client::new(&url(&server), Config::default()).unwrap());
    first.resume(&saved, None).unwrap();
    send_numbers(&first, 2, 1);
    second.resume(&saved, None).unwrap();
    assert!(matches!(why_logged_out(&first), Error::SessionClosed { .. }));
    send_numbers(&second, 2, 1);
}

#[test]
fn an_app_that_is_behind_loses_nothing_and_its_calls_go_on() {
    let server = start(&[]);
    let alice = log_in(&url(&server), 1, Config::default());
    let bob = log_in(&url(&server), 2, Config { max_event_bytes: 4096, ..Config::default() });
    send_numbers(&alice, 2, 5000);
    send_numbers(&bob, 1, 10);
    expect_numbers(&bob, 5000);
    expect_numbers(&alice, 10);
}

#[test]
fn without_sync_messages_still_flow() {
    let server = start(&["turms.service.message.persist-message=false"]);
    let [alice, bob] =
        [1, 2].map(|user| log_in(&url(&server), user, Config { max_event_bytes: 1, ..Config::default() }));
    for number in 0..100 {
        assert_eq!(wait(alice.request(Target::User(2).message(number.to_string()))).unwrap().id(), None);
    }
    expect_numbers(&bob, 100);
}

fn drain_under_the_default_rate_limit(count: usize) {
    let limits = ["capacity", "initial-tokens"].map(|it| format!("turms.gateway.client-api.rate-limiting.{it}=200"));
    let server = start(&[&limits[0], &limits[1]]);
    let [alice, bob] = [1, 2].map(|user| log_in(&url(&server), user, Config::default()));
    std::thread::scope(|scope| {
        scope.spawn(|| send_numbers(&alice, 2, count));
        for number in 0..count {
            assert_eq!(next_message(&bob).text.unwrap(), number.to_string());
            if number == 210 {
                let page = wait(alice.request(Target::User(2).history(Default::default(), 1))).unwrap().data;
                assert!(matches!(page, Some(DataKind::MessagePage(page)) if page.has_more));
            }
        }
    });
}

#[test]
fn an_outbox_drains_under_the_default_rate_limit_and_a_query_gets_through() {
    drain_under_the_default_rate_limit(260);
}

#[test]
#[ignore = "it takes 40 s"]
fn so_does_one_of_a_thousand() {
    drain_under_the_default_rate_limit(1000);
}

#[test]
fn a_watch_list_outlasts_the_connection() {
    let server = start(&[]);
    let alice = log_in(&url(&server), 1, Config::default());
    wait(alice.request(RequestKind::WatchPresence(WatchPresenceRequest { user_ids: vec![2] }))).unwrap();
    let status = || {
        next(&alice, |event| match event {
            Event::Notification(relay) => match relay.relayed_request?.kind? {
                RequestKind::UpdateUserOnlineStatus(it) => Some((relay.requester_id?, it.user_status)),
                _ => None,
            },
            _ => None,
        })
    };
    let server = server.restart();
    assert_eq!(status(), (2, UserStatus::OFFLINE));
    let _bob = log_in(&url(&server), 2, Config::default());
    assert_eq!(status(), (2, UserStatus::AVAILABLE));
}

#[test]
fn closing_releases_everyone_who_waits() {
    let server = start(&[]);
    let client = log_in(&url(&server), 1, Config::default());
    drop(server);
    let send = client.request(Target::User(2).message("hi"));
    std::thread::scope(|scope| {
        let waiters =
            [(); 3].map(|()| scope.spawn(|| Vec::from_iter(std::iter::from_fn(|| wait(client.next_event())))));
        client.close();
        let events = waiters.into_iter().flat_map(|waiter| waiter.join().unwrap());
        assert_eq!(events.filter(|event| matches!(event, Event::State(State::Closed, _))).count(), 1);
    });
    assert!(matches!(wait(send), Err(Error::Closed)));
}

#[test]
#[cfg(target_os = "linux")]
fn all_clients_share_one_thread() {
    let server = start(&[]);
    let _clients = [1, 2, 3].map(|user| log_in(&url(&server), user, Config::default()));
    let threads = fs::read_dir("/proc/self/task").unwrap();
    let names = threads.filter_map(|thread| fs::read_to_string(thread.ok()?.path().join("comm")).ok());
    assert_eq!(names.filter(|name| name == "turms-client\n").count(), 1);
}
