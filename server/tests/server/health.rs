//! Refusing work, and saying so in probes, metrics and logs.

use std::fs;
use std::process::Command;

use tempfile::TempDir;
use turms_proto::*;
use turms_server::testing::{PASSWORD, TestServer};

use crate::client::*;
use crate::process::{BINARY, Process};

#[test]
fn short_of_memory_it_sheds_refuses_and_recovers_by_itself() {
    let folder = TempDir::new().unwrap();
    let settings = [
        "turms.health-check.memory.limit-bytes=64000000",
        // With a debug build's code, the memory of one Argon2 hash would pass that limit.
        "turms.security.password.admin-password-encoding-algorithm=SALTED_SHA256",
        "turms.health-check.check-interval-seconds=2",
        "turms.gateway.client-api.max-request-size-bytes=60000000",
    ];
    let server = Process::start(folder.path(), &settings);
    (1..=2).for_each(|user| server.admin.add_user(user));
    let (mut client, hog) = (Client::logged_in(server.tcp, 1), Client::logged_in(server.tcp, 2));
    let mut most_of_a_frame = Vec::new();
    framing::put_frame(&mut most_of_a_frame, &vec![1; 59_000_000]);
    // The server may cut it off before the end.
    let _ = std::io::Write::write_all(&mut hog.socket(), &most_of_a_frame[..58_000_000]);

    eventually(|| server.admin.call("GET /ready", "") == (503, "the server is short of memory\n".into()));
    assert_eq!(client.try_send(to_user(2, "hi")), Code::SERVER_UNAVAILABLE);
    assert!(client.is_served() && !Client::tcp(server.tcp).is_served());
    assert_eq!(server.admin.call("GET /health", "").0, 503);
    server.admin.add_user(3);

    eventually(|| server.admin.call("GET /ready", "").0 == 200);
    assert_eq!(client.try_send(to_user(2, "hi")), Code::OK);
}

#[test]
fn strangers_with_unfinished_frames_are_cut_off_before_they_fill_the_memory() {
    let limits = [
        "turms.gateway.client-api.max-request-size-bytes=60000000",
        "turms.health-check.memory.limit-bytes=9000000000",
    ];
    let server = TestServer::start(&limits);
    let mut frame = Vec::new();
    framing::put_frame(&mut frame, &vec![1; 59_000_000]);
    assert!(std::io::Write::write_all(&mut connect(server.tcp()), &frame).is_err());
    assert!(Client::tcp(server.tcp()).is_served());
}

#[test]
fn short_of_disk_it_is_not_ready() {
    let server = TestServer::start(&[&format!("turms.health-check.disk.min-free-bytes={}", u64::MAX)]);
    eventually(|| server.call("GET /ready", "") == (503, "the server is short of disk space\n".into()));
}

#[test]
fn out_of_descriptors_it_drops_newcomers_and_serves_the_rest() {
    let folder = TempDir::new().unwrap();
    let mut limited = Command::new("bash");
    limited.args(["-c", r#"ulimit -n 600; exec "$0" "$@""#, BINARY]);
    let server = Process::start_as(&mut limited, folder.path(), &[]);
    (1..=2).for_each(|user| server.admin.add_user(user));
    let mut client = Client::logged_in(server.tcp, 1);
    let mut crowd: Vec<_> = (0..400).map(|_| Client::tcp(server.tcp)).collect();
    crowd.retain_mut(Client::is_served);
    assert!((200..300).contains(&crowd.len()), "{}", crowd.len());
    client.send(to_user(2, "hi"));
    server.admin.add_user(3);
    drop(crowd);
    eventually(|| Client::tcp(server.tcp).is_served());
}

#[test]
fn metrics_count_what_happened_and_need_credentials() {
    let server = TestServer::start(&[]);
    (1..=2).for_each(|user| server.add_user(user));
    let mut client = Client::logged_in(server.tcp(), 1);
    [2, 2, 3].into_iter().for_each(|user| _ = client.try_send(to_user(user, "hi")));
    assert_eq!(server.call_as("", "GET /metrics/prometheus", "").0, 401);
    let page = server.call("GET /metrics/prometheus", "").1;
    for line in [
        "turms_business_user_online 1",
        "turms_business_message_sent_total 2",
        r#"turms_client_request_total{outcome="success"} 3"#,
        r#"turms_client_request_total{outcome="refusal"} 1"#,
        r#"turms_client_request_seconds_bucket{le="+Inf"} 4"#,
        "turms_commit_seconds_count 7",
        r#"turms_health_fault{fault="memory"} 0"#,
    ] {
        assert!(page.as_str().unwrap().lines().any(|it| it == line), "{line}");
    }
}

#[test]
fn a_json_log_at_its_most_talkative_holds_no_secret_and_is_rotated() {
    let folder = TempDir::new().unwrap();
    let log = folder.path().join("data/log/turms.log");
    fs::create_dir_all(log.parent().unwrap()).and_then(|()| fs::write(&log, "{}\n".repeat(400_000))).unwrap();
    let settings = ["format=JSON", "file.enabled=true", "file.level=TRACE", "file.max-file-size-mb=1"]
        .map(|it| format!("turms.logging.{it}"));
    let mut server = Process::start(folder.path(), &settings.each_ref().map(String::as_str));
    (1..=2).for_each(|user| server.admin.add_user(user));
    Client::logged_in(server.tcp, 1).send(to_user(2, "private words"));
    server.terminate();

    let text = fs::read_to_string(&log).unwrap();
    let lines: Vec<serde_json::Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(
        lines
            .iter()
            .any(|line| line["level"] == "WARN" && line["message"] == "refusing work: the server is shutting down")
    );
    assert!(!text.contains(PASSWORD) && !text.contains("private words"));
    assert!(log.with_extension("log.1.gz").exists());
}

#[test]
fn a_shutdown_under_load_answers_and_pushes_all_that_it_stores() {
    let folder = TempDir::new().unwrap();
    let no_limit = ["turms.service.message.max-available-messages-number-without-total=100000"];
    let mut server = Process::start(folder.path(), &no_limit);
    (1..=2).for_each(|user| server.admin.add_user(user));
    let (mut sender, mut reader) = (Client::logged_in(server.tcp, 1), Client::logged_in(server.tcp, 2));
    sender.send(to_user(2, "first"));
    sender.pipeline((0..3000).map(|_| RequestKind::CreateMessage(to_user(2, "hi"))));
    let count = |client: &mut Client, is_message: fn(&TurmsNotification) -> bool| {
        std::iter::from_fn(|| client.next()).take_while(|it| it.close_status.is_none()).filter(is_message).count()
    };
    let (answered, pushed) = std::thread::scope(|scope| {
        scope.spawn(|| server.terminate());
        let pushed = scope.spawn(|| count(&mut reader, |it| it.relayed_request.is_some()));
        (1 + count(&mut sender, |it| it.code == Some(Code::OK.0)), pushed.join().unwrap())
    });
    let server = Process::start(folder.path(), &no_limit);
    let stored = Client::logged_in(server.tcp, 2).query(QueryMessagesRequest { max_count: Some(100_000), ..private() });
    assert_eq!((answered, pushed), (stored.len(), stored.len()));
}
