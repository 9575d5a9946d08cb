//! The Rust API over real sockets, against servers that flood, stall, hang up or send rubbish.

#![allow(clippy::unwrap_used)]

mod scripted;

use std::io::Write;
use std::net::SocketAddr;
use std::time::Duration;

use scripted::{Peer, serve};
use smol::block_on;
use turms_client::proto::{CreateMessageRequest, DeviceType};
use turms_client::{Client, Config, Content, Error, Event, Fault, Target};

const SHORT: Duration = Duration::from_millis(50);

fn log_in(address: SocketAddr, config: Config) -> Client {
    let client = block_on(Client::connect(address, config)).unwrap();
    block_on(client.login(1, Some("secret"), DeviceType::DESKTOP)).unwrap();
    client
}

fn numbered(number: i64) -> Content {
    Content::text(format!("{number:1000}"))
}

/// The error of a send that the server answers with `bytes` before it hangs up.
fn failure_after(bytes: &'static [u8]) -> Error {
    let (address, server) = serve(move |listener| {
        let mut peer = Peer::logged_in(listener);
        peer.request();
        peer.socket.write_all(bytes).unwrap();
    });
    let client = log_in(address, Config::default());
    let error = block_on(client.send_message(Target::User(2), Content::text("hi"))).unwrap_err();
    let last = block_on(client.next_event());
    assert!(matches!(last, Some(Event::Closed(cause)) if cause.to_string() == error.to_string()));
    assert!(block_on(client.next_event()).is_none());
    server.join().unwrap();
    error
}

#[test]
fn rubbish_is_the_servers_fault() {
    let (endless_prefix, huge_frame, not_protobuf) = (b"\xff\xff\xff\xff\xff", b"\xff\xff\xff\x7f", b"\x02\x08\xff");
    for rubbish in [&endless_prefix[..], huge_frame, not_protobuf] {
        let error = failure_after(rubbish);
        assert!(matches!(error, Error::Protocol(_)) && error.fault() == Fault::Server, "{error}");
    }
}

#[test]
fn a_hang_up_is_the_networks_fault_wherever_it_cuts() {
    for start in [&b""[..], b"\x80", b"\x05\x08"] {
        let error = failure_after(start);
        assert!(matches!(error, Error::ConnectionLost(_)) && error.fault() == Fault::Network, "{error}");
    }
}

#[test]
fn a_closed_port_is_a_connect_error() {
    // The local end of a live connection: a port that is ours, on which nothing listens.
    let (address, server) = serve(|listener| assert_eq!(Peer::accept(listener).frame(), None));
    let holder = std::net::TcpStream::connect(address).unwrap();
    let outcome = block_on(Client::connect(holder.local_addr().unwrap(), Config::default()));
    assert!(matches!(outcome, Err(Error::Connect(_))));
    drop(holder);
    server.join().unwrap();
}

#[test]
#[cfg(target_os = "linux")]
fn a_server_that_never_accepts_is_a_connect_timeout() {
    // Linux ignores connection attempts once the listener's backlog is full.
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let config = Config { connect_timeout: SHORT, ..Config::default() };
    let mut attempts = (0..10_000).map(|_| block_on(Client::connect(listener.local_addr().unwrap(), config.clone())));
    let error = attempts.find_map(Result::err);
    assert!(matches!(error, Some(Error::Connect(error)) if error.kind() == std::io::ErrorKind::TimedOut));
}

#[test]
fn a_silent_server_times_a_login_out_and_is_hung_up_on() {
    let (address, server) = serve(|listener| {
        let mut peer = Peer::accept(listener);
        peer.request();
        assert_eq!(peer.frame(), None);
    });
    let client = block_on(Client::connect(address, Config { request_timeout: SHORT, ..Config::default() })).unwrap();
    assert!(matches!(block_on(client.login(1, None, DeviceType::IOS)), Err(Error::Timeout)));
    server.join().unwrap();
}

#[test]
fn an_idle_client_sends_heartbeats() {
    let (address, server) = serve(|listener| {
        let mut peer = Peer::accept(listener);
        for _ in 0..3 {
            assert_eq!(peer.frame().unwrap(), "");
            peer.socket.write_all(&[0]).unwrap();
        }
    });
    let _client = block_on(Client::connect(address, Config { heartbeat_interval: SHORT, ..Config::default() }));
    server.join().unwrap();
}

#[test]
fn sends_leave_in_the_order_of_the_calls_however_they_are_awaited() {
    let (address, server) = serve(|listener| {
        let mut peer = Peer::logged_in(listener);
        (0..500).for_each(|number| assert_eq!(peer.answer_send(number).text, numbered(number).text));
    });
    let client = log_in(address, Config::default());
    let sends: Vec<_> = (0..500).map(|n| (n, client.send_message(Target::User(2), numbered(n)))).collect();
    sends.into_iter().rev().for_each(|(number, send)| assert_eq!(block_on(send).unwrap(), Some(number)));
    server.join().unwrap();
}

#[test]
fn a_flood_through_a_tiny_event_queue_loses_nothing() {
    let (address, server) = serve(|listener| {
        let mut peer = Peer::logged_in(listener);
        for text in (0..5000).map(|number| numbered(number).text) {
            peer.relay(2, CreateMessageRequest { recipient_id: Some(1), text, ..Default::default() });
        }
    });
    let client = log_in(address, Config { max_event_bytes: 1, ..Config::default() });
    for number in 0..5000 {
        assert!(matches!(block_on(client.next_event()), Some(Event::Message(got)) if got.content == numbered(number)));
    }
    assert!(matches!(block_on(client.next_event()), Some(Event::Closed(Error::ConnectionLost(_)))));
    server.join().unwrap();
}

#[test]
fn closing_releases_everyone_who_waits() {
    let (address, server) = serve(|listener| {
        let mut peer = Peer::logged_in(listener);
        while peer.frame().is_some() {}
    });
    let client = log_in(address, Config::default());
    let send = client.send_message(Target::User(2), Content::text("hi"));
    std::thread::scope(|scope| {
        let waiters = [(); 3].map(|()| scope.spawn(|| block_on(client.next_event())));
        client.close();
        let events: Vec<_> = waiters.into_iter().filter_map(|waiter| waiter.join().unwrap()).collect();
        assert!(matches!(events[..], [Event::Closed(Error::Closed)]));
    });
    assert!(matches!(block_on(send), Err(Error::Closed)));
    server.join().unwrap();
}

#[test]
#[cfg(target_os = "linux")]
fn all_clients_share_one_thread() {
    let (address, server) = serve(|listener| drop([(); 8].map(|()| Peer::logged_in(listener))));
    let _clients = [(); 8].map(|()| log_in(address, Config::default()));
    let threads = std::fs::read_dir("/proc/self/task").unwrap();
    let names = threads.filter_map(|thread| std::fs::read_to_string(thread.ok()?.path().join("comm")).ok());
    assert_eq!(names.filter(|name| name == "turms-client\n").count(), 1);
    server.join().unwrap();
}
