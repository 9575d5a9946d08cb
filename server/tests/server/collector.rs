//! The collector over its socket, with sinks that work and sinks that do not.

use std::fs;
use std::io::{BufReader, Write};
use std::net::{Shutdown, SocketAddr};
use std::path::Path;
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use tempfile::TempDir;
use turms_proto::Code;
use turms_server::testing::TestServer;

use crate::client::{Client, connect, eventually, to_user};
use crate::http::{self, Exchange, Mock};
use crate::process::{BINARY, Process};

fn start(settings: &[&str]) -> (TestServer, SocketAddr) {
    let server = TestServer::start(&[&["turms.collector.enabled=true"], settings].concat());
    let address = server.addresses().collector.unwrap();
    (server, address)
}

/// Each file's text, oldest first.
pub fn files(data_dir: &Path, topic: &str) -> Vec<String> {
    let folder = fs::read_dir(data_dir.join("events").join(topic)).into_iter().flatten();
    let paths = std::collections::BTreeSet::from_iter(folder.map(|file| file.unwrap().path()));
    paths.into_iter().map(|path| fs::read_to_string(path).unwrap()).collect()
}

fn statuses(stream: &std::net::TcpStream) -> Vec<u16> {
    let mut stream = BufReader::new(stream);
    std::iter::from_fn(|| Exchange::read(&mut stream)).map(|answer| answer.status()).collect()
}

#[test]
fn pipelined_requests_are_answered_in_order_and_only_once_stored() {
    let (server, address) =
        start(&["turms.gateway.trusted-proxies=127.0.0.1", "turms.collector.rules=[{client-address: ip}]"]);
    let requests = [
        http::request("POST /events", "X-Forwarded-For: 192.0.2.7\r\nContent-Type: text/plain\r\n", b"{}"),
        http::request("POST /events", "", b"{"),
        http::request("OPTIONS /v1/batch", "Origin: https://app.example\r\n", b""),
        b"POST /v1/track HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n1\r\n{\r\n1\r\n}\r\n0\r\n\r\n".into(),
        http::request("GET /health", "", b""),
        http::request("GET /events", "", b""),
    ];
    let mut stream = connect(address);
    stream.write_all(&requests.concat()).and_then(|()| stream.shutdown(Shutdown::Write)).unwrap();
    assert_eq!(statuses(&stream), [200, 400, 200, 200, 200, 405]);
    assert_eq!(
        files(server.data_dir(), "events"),
        ["{\"ip\":\"192.0.2.7\"}\n{\"type\":\"track\",\"ip\":\"127.0.0.1\"}\n"]
    );

    let mut stream = connect(address);
    assert_eq!(
        http::exchange(&mut stream, b"POST /events HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 2\r\n\r\n")
            .status(),
        100
    );
    assert_eq!(http::exchange(&mut stream, b"{}").header("access-control-allow-origin"), Some("*"));
    stream
        .write_all(&[http::request("POST /events", "Connection: close\r\n", b"{}"), requests[0].clone()].concat())
        .unwrap();
    assert_eq!(statuses(&stream), [200]);
}

#[test]
fn what_is_too_large_or_too_slow_is_refused_and_an_idle_connection_is_closed() {
    let (_server, address) =
        start(&["turms.collector.request-read-timeout-millis=300", "turms.collector.idle-timeout-millis=600"]);
    let fits = format!("{{\"a\":\"{}\"}}\n", "x".repeat(1015)).repeat(1024);
    assert_eq!(http::call(address, "POST /events", "", fits.as_bytes()).status(), 200);
    assert_eq!(http::call(address, "POST /events", "", &vec![b' '; 8 << 20]).status(), 413);
    for (sent, answers) in
        [("", &[][..]), ("POST /ev", &[408]), ("POST /events HTTP/1.1\r\nContent-Length: 9\r\n\r\n{", &[408])]
    {
        let mut stream = connect(address);
        stream.write_all(sent.as_bytes()).unwrap();
        assert_eq!(statuses(&stream), answers);
    }
}

#[test]
fn a_sink_that_hangs_gets_requests_503_and_holds_up_no_chat() {
    static HANGS: AtomicBool = AtomicBool::new(true);
    let sink = Mock::start(|_| (eventually(|| !HANGS.load(SeqCst)), Some((200, String::new()))).1);
    let url = format!("turms.sink.webhook.url={}", sink.address);
    let (server, address) = start(&[
        "turms.collector.sink=WEBHOOK",
        &url,
        "turms.sink.webhook.secret=s",
        "turms.collector.sink-timeout-millis=2000",
    ]);
    (1..=2).for_each(|user| server.add_user(user));
    let body = format!("{{\"a\":\"{}\"}}", "x".repeat(400_000));
    std::thread::scope(|scope| {
        let posts =
            Vec::from_iter((0..60).map(|_| scope.spawn(|| http::call(address, "POST /events", "", body.as_bytes()))));
        assert_eq!(Client::logged_in(server.tcp(), 1).try_send(to_user(2, "hi")), Code::OK);
        for answer in posts.into_iter().map(|post| post.join().unwrap()) {
            assert_eq!((answer.status(), answer.header("retry-after")), (503, Some("1")));
        }
    });
    HANGS.store(false, SeqCst);
    eventually(|| http::call(address, "POST /events", "", b"{}").status() == 200);
    assert!(sink.calls().iter().any(|call| call.body == br#"{"events":[{}]}"#));
}

#[test]
fn a_slow_sink_slows_everyone_and_loses_nothing() {
    let sink = Mock::start(|_| (std::thread::sleep(std::time::Duration::from_millis(5)), Some((200, String::new()))).1);
    let url = format!("turms.sink.webhook.url={}", sink.address);
    let (_server, address) = start(&[
        "turms.collector.sink=WEBHOOK",
        &url,
        "turms.sink.webhook.secret=s",
        "turms.collector.sink-timeout-millis=30000",
    ]);
    let request = http::request("POST /events", "", format!("{{\"a\":\"{}\"}}", "x".repeat(100_000)).as_bytes());
    std::thread::scope(|scope| {
        for _ in 0..10 {
            scope.spawn(|| {
                let mut stream = connect(address);
                stream.write_all(&request.repeat(30)).and_then(|()| stream.shutdown(Shutdown::Write)).unwrap();
                assert_eq!(statuses(&stream), [200; 30]);
            });
        }
    });
    assert_eq!(sink.calls().len(), 300);
}

#[test]
fn it_runs_alone_and_its_files_rotate_and_end_in_whole_lines() {
    let folder = TempDir::new().unwrap();
    let settings = ["turms.sink.file.max-file-size-mb=1", "turms.sink.file.max-files=3"];
    let start = || Process::start_as(Command::new(BINARY).arg("collect"), folder.path(), &settings);
    let (server, data_dir, line) =
        (start(), folder.path().join("data"), format!("{{\"a\":\"{}\"}}\n", "x".repeat(400_000)));
    assert!(!server.greeting.contains("TCP") && !server.greeting.contains("WebSocket"));
    (0..10).for_each(|_| {
        assert_eq!(http::call(server.address("Collector"), "POST /events", "", line.as_bytes()).status(), 200)
    });
    drop(server);
    let last = fs::read_dir(data_dir.join("events/events")).unwrap().map(|file| file.unwrap().path()).max().unwrap();
    fs::write(last, format!("{line}{}", &line[..200_000])).unwrap();
    let _server = start();
    assert!(files(&data_dir, "events") == [line.repeat(3), line.repeat(3), line]);
}
