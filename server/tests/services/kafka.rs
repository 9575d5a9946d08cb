//! The Kafka sink against a real broker.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{BufReader, Write};
use std::net::{SocketAddr, TcpStream};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::thread::{scope, sleep};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;
use turms_server::testing::TestServer;

use crate::broker::Broker;
use crate::client::{Client, Stop, eventually, to_user};
use crate::http::{self, Exchange};
use crate::process::Process;
use crate::programs::free_port;

fn sink(settings: &[&str]) -> Vec<String> {
    let usual = ["turms.collector.enabled=true", "turms.collector.rules=[{key: key}]"].map(String::from);
    usual.into_iter().chain(settings.iter().map(|it| format!("turms.sink.kafka.{it}"))).collect()
}

fn start(settings: &[String]) -> TestServer {
    TestServer::start(&Vec::from_iter(settings.iter().map(String::as_str)))
}

fn post(server: &TestServer, body: &str) -> u16 {
    http::call(server.addresses().collector.unwrap(), "POST /events", "", body.as_bytes()).status()
}

#[test]
fn keys_go_where_java_puts_them_with_any_compression_and_any_login() {
    let broker = Broker::start();
    let keys = Vec::from_iter((0..100).map(|number| format!("{}é{number}", "k".repeat(number % 7))));
    let (events, trust) =
        (keys.iter().map(|key| json!({"key": key}).to_string()), broker.folder.path().join("certificate.pem"));
    let (events, mut expected) = (Vec::from_iter(events).join("\n"), 0);
    for (compression, mechanism, password, status) in [
        ("NONE", "PLAIN", "secret", 200),
        ("GZIP", "SCRAM-SHA-256", "secret", 200),
        ("LZ4", "SCRAM-SHA-512", "secret", 200),
        ("SNAPPY", "PLAIN", "secret", 200),
        ("ZSTD", "PLAIN", "secret", 200),
        ("NONE", "PLAIN", "wrong", 503),
        ("NONE", "SCRAM-SHA-256", "wrong", 503),
    ] {
        let mut settings = sink(&[
            &format!("bootstrap-servers=127.0.0.1:{}", broker.secure),
            &format!("compression={compression}"),
            "ssl.enabled=true",
            &format!("sasl.mechanism={mechanism}"),
            "sasl.username=user",
            &format!("sasl.password={password}"),
        ]);
        settings.extend([
            format!("turms.security.trusted-certificates={}", trust.display()),
            "turms.collector.sink-timeout-millis=20000".into(),
        ]);
        let server = start(&settings);
        eventually(|| post(&server, "{}") == status);
        assert_eq!(post(&server, &events), status, "{compression} {mechanism}");
        expected += usize::from(status == 200);
    }
    broker.produce("events", &String::from_iter(keys.iter().map(|key| format!("{key}\tjava\n"))));
    let mut partitions = BTreeMap::<_, Vec<_>>::new();
    for [partition, key, value] in broker.consume("events").into_iter().filter(|[_, key, _]| key != "null") {
        assert!(["java".into(), json!({"key": key}).to_string()].contains(&value));
        partitions.entry(key).or_default().push(partition);
    }
    assert!(
        partitions.len() == keys.len() && partitions.values().all(|all| *all == vec![all[0].clone(); expected + 1])
    );
    assert_eq!(BTreeSet::from_iter(partitions.values().flatten()).len(), 6);

    broker.add_topic("small", "max.message.bytes=20000");
    let server = start(
        &[
            sink(&[&format!("bootstrap-servers=127.0.0.1:{}", broker.plain), "compression=NONE"]),
            vec!["turms.collector.topic=small".into()],
        ]
        .concat(),
    );
    let events =
        String::from_iter((0..1000).map(|number| format!("{}\n", json!({"n": number, "padding": "x".repeat(100)}))));
    eventually(|| post(&server, &events) == 200);
    assert_eq!(BTreeSet::from_iter(broker.consume("small").into_iter().map(|[.., value]| value)).len(), 1000);
}

#[derive(Default)]
struct Load {
    next: AtomicU64,
    answered: Mutex<Vec<u64>>,
    deferred: AtomicU64,
    is_over: AtomicBool,
}

impl Load {
    const BATCH: u64 = 20;

    /// As fast as it is answered, until the connection breaks.
    fn post(&self, address: SocketAddr) -> Option<()> {
        let mut stream = BufReader::new(TcpStream::connect(address).ok()?);
        while !self.is_over.load(SeqCst) {
            let (first, padding) = (self.next.fetch_add(Self::BATCH, SeqCst), "x".repeat(270));
            let body = String::from_iter(
                (first..first + Self::BATCH).map(|id| format!("{{\"key\":{id},\"pad\":\"{padding}\"}}\n")),
            );
            stream.get_mut().write_all(&http::request("POST /events", "", body.as_bytes())).ok()?;
            match Exchange::read(&mut stream)?.status() {
                200 => self.answered.lock().unwrap().extend(first..first + Self::BATCH),
                status => (self.deferred.fetch_add(1, SeqCst), assert_eq!(status, 503)).1,
            }
        }
        Some(())
    }

    fn await_progress(&self) {
        let count = || self.answered.lock().unwrap().len();
        let before = count();
        eventually(|| count() > before + 50_000);
    }
}

#[test]
fn nothing_answered_is_lost_when_the_broker_is_paused_or_killed_or_we_are() {
    let (mut broker, folder, port, load) = (Broker::start(), TempDir::new().unwrap(), free_port(), Load::default());
    let mut settings = sink(&[&format!("bootstrap-servers=127.0.0.1:{}", broker.plain)]);
    settings.extend([
        format!("turms.collector.port={port}"),
        "turms.events.enabled=true".into(),
        "turms.events.types.presence=false".into(),
    ]);
    let start = || Process::start(folder.path(), &Vec::from_iter(settings.iter().map(String::as_str)));
    let server = start();
    (1..=2).for_each(|user| server.admin.add_user(user));
    let mut texts = (0..).map(|number: u32| number.to_string());
    scope(|scope| {
        for _ in 0..32 {
            scope.spawn(|| {
                while load.post(([127, 0, 0, 1], port).into()).is_none() && !load.is_over.load(SeqCst) {
                    sleep(Duration::from_millis(50));
                }
            });
        }
        let _stop = Stop(&load.is_over);
        let mut me = Client::logged_in(server.tcp, 1);
        let mut chat = || me.send(to_user(2, &texts.next().unwrap()));
        load.await_progress();
        let (before, mut most) = (server.memory_kib("VmRSS"), 0);
        broker.signal("STOP");
        for _ in 0..30 {
            chat();
            sleep(Duration::from_secs(1));
            most = most.max(server.memory_kib("VmRSS"));
        }
        println!(
            "{before} KiB became {most} while the broker was paused, and {} requests got 503",
            load.deferred.load(SeqCst)
        );
        assert!(most < before + (16 << 10) && load.deferred.load(SeqCst) > 0);
        broker.signal("CONT");
        load.await_progress();
        chat();
        broker.restart();
        chat();
        load.await_progress();
        chat();
        assert!(server.memory_kib("VmRSS") < before + (16 << 10));
        drop(server);
        let _server = start();
        load.await_progress();
        sleep(Duration::from_secs(1));
    });

    let stored =
        BTreeSet::from_iter(broker.consume("events").into_iter().map(|[_, key, _]| key.parse::<u64>().unwrap()));
    let answered = load.answered.into_inner().unwrap();
    println!("{} events were answered, and {} are in the topic", answered.len(), stored.len());
    assert!(answered.iter().all(|id| stored.contains(id)));
    let (mut seen, chat) = (BTreeSet::new(), broker.consume("chat").into_iter());
    let first_times = chat
        .map(|[_, _, json]| json.parse::<Value>().unwrap()["text"].to_string())
        .filter(|it| seen.insert(it.clone()));
    assert_eq!(Vec::from_iter(first_times), Vec::from_iter((0..33).map(|number| format!("\"{number}\""))));
}
