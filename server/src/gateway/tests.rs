//! One worker, turned by hand, with connections in memory.

use std::net::Ipv4Addr;

use bytes::BytesMut;
use parking_lot::Mutex;
use turms_proto::*;

use super::*;
use crate::cluster::Protocol;
use crate::config::Sources;
use crate::health::resident_bytes;
use crate::runtime::Key;

/// How many writes there were, and the last.
type Sink = Arc<Mutex<(usize, Vec<u8>)>>;

fn with_worker(settings: &[&str], test: impl FnOnce(&mut Worker<'_>, &Sink)) {
    let data_dir = tempfile::TempDir::new().unwrap();
    let usual = ["turms.gateway.session.identity-access-management.type=NOOP", "turms.runtime.worker-threads=1"];
    let assignments = usual.iter().chain(settings).map(ToString::to_string).collect();
    let mut settings = Sources { assignments, ..Sources::default() }.load().unwrap().settings;
    settings.data_dir = data_dir.path().into();
    let budget = Budget { limit_bytes: 1 << 40, workers: 1 };
    let (service, _, _compute) = crate::app::open_service(settings, budget).unwrap();
    let shared = Shared::new(service, budget).unwrap();
    test(&mut Worker::new(0, &shared), &Sink::default());
}

fn send(worker: &mut Worker<'_>, key: Key, kind: RequestKind) {
    let mut wire = Vec::new();
    framing::put_frame(&mut wire, &TurmsRequest::new(1, kind).to_bytes());
    worker.handle_bytes(key, wire[..].into());
}

fn log_in(worker: &mut Worker<'_>, sink: &Sink, user_id: i64) -> Key {
    let entrance = Entrance { protocol: Protocol::Tcp, tls: None };
    let key = worker.welcome(Stream::Memory(sink.clone()), Ipv4Addr::LOCALHOST.into(), entrance).unwrap();
    send(worker, key, RequestKind::CreateSession(CreateSessionRequest { version: 1, user_id, ..Default::default() }));
    key
}

fn last_frame(sink: &Sink) -> TurmsNotification {
    let mut wire = BytesMut::from(&sink.lock().1[..]);
    TurmsNotification::decode(&std::iter::from_fn(|| framing::take_frame(&mut wire, 1 << 20).unwrap()).last().unwrap())
        .unwrap()
}

fn message_to(user: i64) -> RequestKind {
    RequestKind::CreateMessage(CreateMessageRequest {
        recipient_id: Some(user),
        text: Some("hi".into()),
        ..Default::default()
    })
}

#[test]
fn a_panic_costs_one_connection_on_the_worker_and_on_the_pool() {
    for shape in ["SINGLE_THREAD", "THREAD_POOL"] {
        with_worker(&[&format!("turms.runtime.shape={shape}")], |worker, sink| {
            let (doomed, bystander) = (log_in(worker, &Sink::default(), 1), log_in(worker, sink, 2));
            send(worker, doomed, RequestKind::DeleteMeeting(Default::default()));
            send(worker, bystander, message_to(1));
            while worker.reactor.len() > 1 || sink.lock().0 == 0 || last_frame(sink).data.is_none() {
                worker.turn();
            }
            assert_eq!((worker.meters.panics.get(), worker.service.presence.crowd().len()), (1, 1));
            assert_eq!(last_frame(sink).code, Some(Code::OK.0));
        });
    }
}

#[test]
#[ignore = "slow, and measures the whole process"]
fn a_million_idle_collector_connections_fit_and_post_and_time_out() {
    const CONNECTIONS: usize = 1_000_000;
    with_worker(&["turms.collector.enabled=true", "turms.collector.idle-timeout-millis=90000"], |worker, sink| {
        let (entrance, before) = (Entrance { protocol: Protocol::Collector, tls: None }, resident_bytes());
        for _ in 0..CONNECTIONS / 100 {
            let mut welcome =
                || worker.welcome(Stream::Memory(sink.clone()), Ipv4Addr::LOCALHOST.into(), entrance.clone());
            let keys = [(); 100].map(|()| welcome().unwrap());
            worker.handle_bytes(keys[0], "POST /events HTTP/1.1\r\nContent-Length: 2\r\n\r\n{}".into());
        }
        while sink.lock().0 < CONNECTIONS / 100 {
            worker.turn();
        }
        assert_eq!((worker.reactor.len(), worker.meters.stored_events.get()), (CONNECTIONS, CONNECTIONS as u64 / 100));
        let each = resident_bytes().saturating_sub(before) / CONNECTIONS as u64;
        println!("{CONNECTIONS} collector connections: {each} bytes each");
        assert!(each <= 400);
        while !worker.reactor.is_empty() {
            worker.turn();
        }
    });
}

/// It measures the process, so it must run alone: `.ci/full` does that.
#[test]
#[ignore = "slow, and measures the whole process"]
fn a_million_sessions_fit_and_are_routed_to_and_timed_out() {
    const SESSIONS: usize = 1_000_000;
    with_worker(&["turms.gateway.session.close-idle-session-after-seconds=90"], |worker, sink| {
        let mut keys = Vec::new();
        for user in 1..=SESSIONS {
            keys.push(log_in(worker, sink, user as i64));
            if user % 5000 == 0 {
                worker.service.workers.post_to_all(|| Mail::KeepAlive(keys[0]));
                worker.turn();
            }
        }
        assert_eq!(worker.service.presence.crowd().len(), SESSIONS);

        let (senders, writes) = (SESSIONS / 100, sink.lock().0);
        keys.iter().zip(0..senders).for_each(|(key, n)| send(worker, *key, message_to((SESSIONS - n) as i64)));
        while sink.lock().0 < writes + 2 * senders {
            worker.turn();
        }
        assert_eq!(worker.meters.messages.get(), senders as u64);
        let mebibytes = resident_bytes() >> 20;
        println!("{SESSIONS} sessions: {mebibytes} MiB resident");
        assert!(mebibytes <= 600);

        while worker.service.presence.crowd().len() > 0 || worker.reactor.unflushed().0 > 0 {
            worker.turn();
        }
        assert_eq!(sink.lock().0, writes + 2 * senders + SESSIONS);
        assert_eq!(last_frame(sink).close_status, Some(CloseStatus::HEARTBEAT_TIMEOUT.0));
    });
}
