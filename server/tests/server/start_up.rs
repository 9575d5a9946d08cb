//! Starting and stopping.

use std::fs;

use tempfile::TempDir;
use turms_proto::CloseStatus;

use crate::client::Client;
use crate::process::{Process, refusal};

#[test]
fn a_generated_root_password_is_shown_once_and_keeps_working() {
    let (folder, settings) = (TempDir::new().unwrap(), ["turms.security.password.initial-root-password="]);
    let greeting = Process::start(folder.path(), &settings).greeting.clone();
    let password = greeting.split("password ").nth(1).unwrap().split(' ').next().unwrap();
    let server = Process::start(folder.path(), &settings);
    assert!(!server.greeting.contains("password"));
    assert_eq!(server.admin.call_as(&format!("turms:{password}"), "HEAD /admins", "").0, 200);
    assert_eq!(server.admin.call_as("turms:turms", "HEAD /admins", "").0, 401);
}

#[test]
fn what_prevents_a_start_is_named() {
    let (folder, other) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    let server = Process::start(folder.path(), &[]);
    assert!(refusal(folder.path(), &[]).contains("data: in use by another server"));

    let taken = format!("turms.gateway.tcp.port={}", server.tcp.port());
    assert!(refusal(other.path(), &[&taken]).contains(&format!("cannot listen on {}", server.tcp)));
    assert!(refusal(other.path(), &["turms.gateway.tcp.prot=1"]).contains("nearest is turms.gateway.tcp.port"));
    assert!(!other.path().join("data").exists());

    fs::write(other.path().join("data"), "a file").unwrap();
    assert!(refusal(other.path(), &[]).contains("cannot open the store: data/store: "));
    server.admin.add_user(1);
}

#[test]
fn threads_are_named_and_sigterm_closes_sessions_in_order() {
    let folder = TempDir::new().unwrap();
    let mut server = Process::start(folder.path(), &[]);
    server.admin.add_user(1);
    let mut client = Client::logged_in(server.tcp, 1);

    let tasks = fs::read_dir(format!("/proc/{}/task", server.child.id())).unwrap();
    let mut names: Vec<_> = tasks.map(|task| fs::read_to_string(task.unwrap().path().join("comm")).unwrap()).collect();
    names.sort();
    let expected = "async-io fjall:worker turms-acceptor turms-admin turms-compute-0 turms-compute-1 turms-health \
                    turms-log turms-server turms-store turms-worker-0 turms-worker-1 ";
    assert_eq!(names.concat().replace('\n', " "), expected);

    server.terminate();
    assert_eq!(client.next().unwrap().close_status, Some(CloseStatus::SERVER_CLOSED.0));
}
