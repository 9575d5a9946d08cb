//! A mixed load that notes all that was answered, and the search for all of it in a store.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::net::SocketAddr;
use std::path::Path;
use std::process::Command;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use bytes::Bytes;
use fastrand::Rng;
use serde_json::{Value, json};
use turms_proto::*;

use crate::client::*;
use crate::http;
use crate::process::{BINARY, Process};

/// A log of many files, and a quick start.
pub const SETTINGS: &[&str] = &[
    "turms.store.log-file-bytes=60000",
    "turms.collector.enabled=true",
    "turms.security.password.admin-password-encoding-algorithm=SALTED_SHA256",
];
const READER: i64 = 1;
const WRITERS: i64 = 2;
const FORM: &str = "Content-Type: multipart/form-data; boundary=B\r\n";

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub enum Fact {
    /// Its text starts with this, whatever edit has followed.
    Message(i64, String),
    User(i64),
    Member(i64),
    /// The picture of a writer is this one, or a later one.
    Picture(i64, u64),
    Event(u64),
}

#[derive(Default)]
pub struct Load {
    pub facts: Mutex<Vec<Fact>>,
    pub is_over: AtomicBool,
}

fn picture(number: u64) -> Vec<u8> {
    number.to_be_bytes().repeat(1 + number as usize * 1237 % 12_000)
}

/// Only a failing disk may refuse the load.
fn succeeds(status: u16) -> bool {
    assert!(matches!(status, 200 | 204 | 503), "{status}");
    status != 503
}

pub fn upload(client: &mut Client, server: SocketAddr, bytes: &[u8]) -> bool {
    let Some(DataKind::StringsWithVersion(ticket)) = client.ok(request!(QueryResourceUploadInfo {})) else { panic!() };
    let form = [b"--B\r\nContent-Disposition: form-data; name=\"file\"\r\n\r\n", bytes, b"\r\n--B--\r\n"].concat();
    succeeds(
        http::call(server, &format!("POST /{}", ticket.strings[1].splitn(4, '/').last().unwrap()), FORM, &form)
            .status(),
    )
}

impl Load {
    /// For a new store.
    pub fn prepare(server: &Process) {
        (READER..=READER + WRITERS).for_each(|user| server.admin.add_user(user));
        server.admin.call("PUT /groups/types?ids=0", r#"{"groupSizeLimit": 100000}"#);
        server.admin.add_group(READER, &Vec::from_iter(READER + 1..=READER + WRITERS));
    }

    /// Until it is over. What is refused is no fact. Each run on one store needs a higher number.
    pub fn run(&self, server: &Process, number: u64) {
        let group =
            server.admin.call(&format!("GET /groups?ownerIds={READER}"), "").1["data"][0]["id"].as_i64().unwrap();
        std::thread::scope(|threads| {
            (READER + 1..=READER + WRITERS)
                .for_each(|user| drop(threads.spawn(move || self.write(server, user, group, number))));
        });
    }

    fn note(&self, is_answered: bool, fact: Fact) {
        self.facts.lock().unwrap().extend(is_answered.then_some(fact));
    }

    fn write(&self, server: &Process, user: i64, group: i64, run: u64) {
        let (mut client, mut random) = (Client::logged_in(server.tcp, user), Rng::with_seed(run * 10 + user as u64));
        let post = |path: &str, body: Value| succeeds(server.admin.call(&format!("POST {path}"), &body.to_string()).0);
        for number in (run * 1_000_000 + user as u64..).step_by(10).take_while(|_| !self.is_over.load(Relaxed)) {
            client.forget_pushes();
            match random.u8(..10) {
                0..4 => {
                    let texts = Vec::from_iter(
                        (0..random.usize(1..8))
                            .map(|part| format!("{number} {part} {}", "x".repeat(random.usize(..400)))),
                    );
                    let send = |text: &String| {
                        if text.len().is_multiple_of(3) { to_group(group, text) } else { to_user(READER, text) }
                    };
                    client.pipeline(texts.iter().map(send).map(RequestKind::CreateMessage));
                    let answers = texts.into_iter().map(|text| (client.response().unwrap(), text));
                    let stored = Vec::from_iter(
                        answers.filter(|(it, _)| code(it) == Code::OK).map(|(it, text)| (new_id(&it), text)),
                    );
                    stored.iter().for_each(|(id, text)| self.note(true, Fact::Message(*id, text.clone())));
                    if let Some((message_id, text)) = stored.first().filter(|_| random.bool()) {
                        let edit = request!(UpdateMessage {
                            message_id: *message_id,
                            text: ByteString::from(format!("{text}!"))
                        });
                        self.note(code(&client.call(edit)) == Code::OK, Fact::Message(*message_id, format!("{text}!")));
                    }
                }
                4..8 => {
                    // A long name has many index entries, and so brings checkpoints about.
                    let (id, name) = (number as i64 + 100, String::from_iter((0..20).map(|_| random.alphanumeric())));
                    self.note(post("/users", json!({"id": id, "name": name, "password": "x"})), Fact::User(id));
                    if random.bool() {
                        self.note(
                            post("/groups/members", json!({"groupId": group, "userId": id, "role": "MEMBER"})),
                            Fact::Member(id),
                        );
                    }
                }
                8 => self.note(
                    upload(&mut client, server.address("WebSocket"), &picture(number)),
                    Fact::Picture(user, number),
                ),
                _ => {
                    let events = json!([{"n": number}, {"padding": "x".repeat(random.usize(..2000))}, {"n": number}])
                        .to_string();
                    let status =
                        http::call(server.address("Collector"), "POST /events", "", events.as_bytes()).status();
                    self.note(succeeds(status), Fact::Event(number));
                }
            }
        }
    }
}

/// Whether it succeeds, and all that it prints.
pub fn command(folder: &Path, words: &[&str]) -> (bool, String) {
    let output = Command::new(BINARY).args(words).current_dir(folder).output().unwrap();
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

/// The first thing that is wrong with the store in `folder/data`.
pub fn verify(folder: &Path, facts: &[Fact]) -> Result<(), String> {
    let (is_sound, output) = command(folder, &["check"]);
    // After retention a rebuild would not be possible.
    if !is_sound || output.contains("rebuilding") {
        return Err(output);
    }
    let server = Process::start(folder, SETTINGS);
    let mut reader = Client::tcp(server.tcp);
    (code(&reader.call(login(READER, DeviceType::DESKTOP))) == Code::OK).then_some(()).ok_or("the reader is gone")?;
    let (mut texts, mut cursor) = (BTreeMap::new(), Some(Bytes::new()));
    while cursor.is_some() {
        let Some(DataKind::MessagePage(page)) = reader.ok(request!(SyncMessages { cursor, max_count: 1000 })) else {
            panic!()
        };
        texts.extend(page.messages.into_iter().map(|it| (it.id.unwrap(), it.text.unwrap())));
        cursor = page.has_more.then_some(page.cursor);
    }
    let (mut users, mut members) = (BTreeSet::new(), BTreeSet::new());
    for ids in Vec::from_iter(facts.iter().filter_map(|it| if let Fact::User(id) = it { Some(*id) } else { None }))
        .chunks(1000)
    {
        if let Some(DataKind::UserInfosWithVersion(found)) = reader.ok(request!(QueryUserProfiles { user_ids: ids })) {
            users.extend(found.user_infos.iter().filter_map(|it| it.id));
        }
    }
    if let Some(DataKind::LongsWithVersion(groups)) = reader.ok(request!(QueryJoinedGroupIds {}))
        && let Some(DataKind::GroupMembersWithVersion(found)) =
            reader.ok(request!(QueryGroupMembers { group_id: groups.longs[0] }))
    {
        members.extend(found.group_members.iter().filter_map(|it| it.user_id));
    }
    let download = |user| (user, http::call(server.address("WebSocket"), &format!("GET /0/{user}"), "", b"").body);
    let pictures = BTreeMap::from_iter((READER + 1..=READER + WRITERS).map(download));
    let mut events = BTreeMap::<u64, usize>::new();
    for file in fs::read_dir(folder.join("data/events/events")).into_iter().flatten().map(|it| it.unwrap().path()) {
        for line in
            fs::read_to_string(&file).unwrap().lines().filter(|_| file.extension().is_some_and(|it| it == "jsonl"))
        {
            let event: Value = serde_json::from_str(line).map_err(|_| format!("{file:?} has the line {line:?}"))?;
            event["n"].as_u64().inspect(|number| *events.entry(*number).or_default() += 1);
        }
    }
    let holds = |fact: &&Fact| match fact {
        Fact::Message(id, text) => texts.get(id).is_some_and(|it| it.starts_with(text)),
        Fact::User(id) => users.contains(id),
        Fact::Member(id) => members.contains(id),
        Fact::Picture(user, least) => {
            let number = pictures[user].first_chunk().map_or(0, |it| u64::from_be_bytes(*it));
            (*least..1 << 40).contains(&number) && pictures[user] == picture(number)
        }
        Fact::Event(number) => events.get(number) == Some(&2),
    };
    facts.iter().find(|fact| !holds(fact)).map_or(Ok(()), |fact| Err(format!("{fact:?} is lost")))
}
