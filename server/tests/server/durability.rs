//! What was answered stays.

use std::collections::BTreeMap;
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;
use std::{fs, thread};

use tempfile::TempDir;
use turms_proto::*;

use crate::client::*;
use crate::process::{BINARY, Process, refusal};

const LOG: &str = "data/store/log/00000000000000000000.log";
const READER: i64 = 100;
const NO_LIMIT: &[&str] = &["turms.service.message.max-available-messages-number-without-total=100000000"];

/// Sends until the server dies, and returns the id and text of all that was answered.
fn send_until_cut(mut client: Client, group: i64, tag: &str, answered: &AtomicUsize) -> Vec<(i64, String)> {
    let mut sent = Vec::new();
    loop {
        let texts: Vec<_> = (sent.len()..sent.len() + 16).map(|number| format!("{tag} {number}")).collect();
        let messages = texts
            .iter()
            .zip(0..)
            .map(|(text, n)| if n % 4 == 0 { to_group(group, text) } else { to_user(READER, text) });
        client.pipeline(messages.map(RequestKind::CreateMessage));
        for text in texts {
            let Some(response) = client.response() else { return sent };
            sent.push((new_id(&response), text));
            answered.fetch_add(1, Relaxed);
        }
    }
}

#[test]
fn every_answered_message_outlives_kill_9() {
    let (folder, mut random) = (TempDir::new().unwrap(), fastrand::Rng::with_seed(1));
    let mut server = Process::start(folder.path(), NO_LIMIT);
    [1, 2, 3, 4, READER].into_iter().for_each(|user| server.admin.add_user(user));
    let group = server.admin.add_group(READER, &[1, 2, 3, 4]);
    let mut expected = Vec::new();
    for round in 0..6 {
        let (answered, kill_at) = (&AtomicUsize::new(0), random.usize(500..4000));
        thread::scope(|scope| {
            let start = |user| {
                let client = Client::logged_in(server.tcp, user);
                scope.spawn(move || send_until_cut(client, group, &format!("{round} {user}"), answered))
            };
            let senders: Vec<_> = (1..=4).map(start).collect();
            while answered.load(Relaxed) < kill_at && !senders.iter().any(|sender| sender.is_finished()) {
                thread::sleep(Duration::from_micros(200));
            }
            server.child.kill().and_then(|()| server.child.wait()).unwrap();
            expected.extend(senders.into_iter().flat_map(|sender| sender.join().unwrap()));
        });
        assert!(answered.load(Relaxed) >= kill_at);

        server = Process::start(folder.path(), NO_LIMIT);
        let mut reader = Client::logged_in(server.tcp, READER);
        let all =
            |group| QueryMessagesRequest { are_group_messages: Some(group), max_count: Some(i32::MAX), ..private() };
        let found = [reader.query(all(false)), reader.query(all(true))].concat();
        let texts: BTreeMap<_, _> = found.iter().map(|it| (it.id.unwrap(), &it.text.as_ref().unwrap()[..])).collect();
        assert_eq!(texts.len(), found.len());
        assert!(expected.iter().all(|(id, text)| texts.get(id) == Some(&text.as_str())));
    }
}

#[test]
fn a_flipped_bit_in_the_last_answered_message_stops_the_start_and_names_the_file() {
    let folder = TempDir::new().unwrap();
    let server = Process::start(folder.path(), &[]);
    [1, 2].into_iter().for_each(|user| server.admin.add_user(user));
    Client::logged_in(server.tcp, 1).send(to_user(2, "precious"));
    drop(server);
    let mut bytes = fs::read(folder.path().join(LOG)).unwrap();
    let place = bytes.windows(8).position(|window| window == b"precious").unwrap();
    bytes[place] ^= 4;
    fs::write(folder.path().join(LOG), &bytes).unwrap();
    assert!(refusal(folder.path(), &[]).contains(&format!("{LOG} is damaged")));
    assert_eq!(fs::read(folder.path().join(LOG)).unwrap(), bytes);
}

/// A limit on file size fails writes as a full disk does, the short write before the error included.
#[test]
fn a_write_that_does_not_fit_is_refused_and_harms_nothing() {
    let folder = TempDir::new().unwrap();
    let server = Process::start(folder.path(), &[]);
    [1, 2].into_iter().for_each(|user| server.admin.add_user(user));
    drop(server);

    let mut limited = Command::new("bash");
    limited.args(["-c", r#"trap "" XFSZ; ulimit -f 64; exec "$0" "$@""#, BINARY]);
    let server = Process::start_as(&mut limited, folder.path(), &[]);
    let (mut alice, mut bob) = (Client::logged_in(server.tcp, 1), Client::logged_in(server.tcp, 2));
    let large = CreateMessageRequest { records: vec![vec![7; 10_000].into()], ..to_user(2, "large") };
    let mut ids: Vec<_> = (0..6).map(|_| alice.send(large.clone())).collect();
    let refused = alice.call(RequestKind::CreateMessage(large));
    assert_eq!((code(&refused), refused.reason), (Code::SERVER_UNAVAILABLE, None));
    ids.push(alice.send(to_user(2, "this one fits")));
    assert!(ids.iter().all(|id| bob.pushed().message_id == Some(*id)));
    assert!(bob.query(private()).iter().map(|it| it.id.unwrap()).eq(ids.iter().copied()));
    eventually(|| server.log().contains("writes are refused"));
    drop(server);

    let server = Process::start(folder.path(), &[]);
    assert!(Client::logged_in(server.tcp, 2).query(private()).iter().map(|it| it.id.unwrap()).eq(ids));
}
