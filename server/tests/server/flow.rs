//! Order and back-pressure.

use std::io::Write;
use std::net::Shutdown;
use std::thread;

use turms_proto::*;
use turms_server::testing::TestServer;

use crate::client::*;

fn with_users(count: i64, settings: &[&str]) -> TestServer {
    let server = TestServer::start(settings);
    (1..=count).for_each(|user| server.add_user(user));
    server
}

fn large(user: i64) -> CreateMessageRequest {
    CreateMessageRequest { records: vec![vec![7; 16_000].into()], ..to_user(user, "large") }
}

#[test]
fn pipelined_sends_keep_their_order_though_some_must_wait_for_the_disk() {
    let server = with_users(40, &[]);
    let group = server.add_group(1, &[2, 3]);
    let mut readers =
        [Client::logged_in(server.tcp(), 2), Client::websocket(server.websocket()).on(3, DeviceType::IOS)];
    let mut sender = Client::tcp(server.tcp());
    // Each new recipient is a miss in the cache, and the login is in the same write.
    let sends =
        (0..2000).map(|n| if n % 50 == 0 { to_user(4 + n / 60, "cold") } else { to_group(group, &n.to_string()) });
    sender.pipeline([login(1, DeviceType::DESKTOP)].into_iter().chain(sends.map(RequestKind::CreateMessage)));
    assert_eq!(code(&sender.response().unwrap()), Code::OK);

    let answers: Vec<_> = (0..2000).map(|_| sender.response().unwrap()).collect();
    assert!(answers.iter().map(|answer| answer.request_id.unwrap()).eq(2..2002));
    assert!(answers.iter().map(new_id).is_sorted_by(|a, b| a < b));
    for reader in &mut readers {
        assert!((0..2000).filter(|n| n % 50 != 0).all(|n| reader.pushed().text.unwrap() == n.to_string()));
    }
}

#[test]
fn a_flood_larger_than_every_queue_is_slowed_and_wholly_answered() {
    let server = with_users(9, &[]);
    thread::scope(|scope| {
        for user in 1..=8 {
            let mut sender = Client::logged_in(server.tcp(), user);
            scope.spawn(move || {
                assert!(sender.pipeline((0..600).map(|_| RequestKind::CreateMessage(large(9)))));
                assert!((0..600).map(|_| new_id(&sender.response().unwrap())).is_sorted());
            });
        }
    });
}

#[test]
fn a_reader_that_falls_behind_is_cut_off_with_no_gap_and_harms_nobody() {
    let server = with_users(2, &["turms.gateway.client-api.max-unsent-bytes=100000"]);
    let (mut sender, mut sleeper) = (Client::logged_in(server.tcp(), 1), Client::logged_in(server.tcp(), 2));
    let ids: Vec<_> = (0..1500).map(|_| sender.send(large(2))).collect();
    let pushes: Vec<_> = std::iter::from_fn(|| sleeper.next()).collect();
    assert!((1..ids.len()).contains(&pushes.len()), "{} pushes", pushes.len());
    for (push, id) in pushes.into_iter().zip(&ids) {
        assert!(
            matches!(push.relayed_request.unwrap().kind, Some(RequestKind::CreateMessage(it)) if it.message_id == Some(*id))
        );
    }

    // Answers far above the allowance do not count as falling behind, and are not piled up either.
    let mut reader = Client::logged_in(server.tcp(), 2);
    reader.pipeline((0..3).map(|_| RequestKind::QueryMessages(private())));
    for _ in 0..3 {
        assert!(
            matches!(reader.response().unwrap().data.unwrap().kind, Some(DataKind::Messages(it)) if it.messages.len() == 1000)
        );
    }
}

#[test]
fn what_was_sent_before_a_hang_up_is_stored() {
    let server = with_users(2, &[]);
    let (mut reader, mut sender) = (Client::logged_in(server.tcp(), 2), Client::tcp(server.tcp()));
    sender.pipeline([login(1, DeviceType::DESKTOP), RequestKind::CreateMessage(to_user(2, "bye"))]);
    sender.socket().shutdown(Shutdown::Write).unwrap();
    assert_eq!(reader.pushed().text.unwrap(), "bye");
}

#[test]
fn rubbish_ends_at_most_its_own_connection() {
    let server = with_users(3, &[]);
    let (mut random, mut bystander) = (fastrand::Rng::with_seed(1), Client::logged_in(server.tcp(), 1));
    let valid = TurmsRequest::new(5, RequestKind::CreateMessage(to_user(3, "hello"))).to_bytes();
    for round in 0..60 {
        let client = if round % 2 == 0 { Client::tcp(server.tcp()) } else { Client::websocket(server.websocket()) };
        let mut client = client.on(2, DeviceType::DESKTOP);
        for _ in 0..20 {
            let mut damaged = valid[..random.usize(1..=valid.len())].to_vec();
            *damaged.get_mut(random.usize(..valid.len())).unwrap_or(&mut 0) = random.u8(9..);
            client.write([damaged.into()]);
            assert!(client.response().unwrap().code.is_some());
        }
        let noise: Vec<_> = (0..random.usize(1..300)).map(|_| random.u8(..)).collect();
        client.socket().write_all(&noise).and_then(|()| client.socket().shutdown(Shutdown::Write)).unwrap();
        while client.next().is_some() {}
        bystander.send(to_user(3, "still here"));
    }
}
