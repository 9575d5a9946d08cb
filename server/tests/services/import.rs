//! Moving in from Turms, and from the embedded store into a cluster.

use std::path::Path;
use std::process::Command;

use base64::prelude::*;
use bytes::Bytes;
use mongodb::bson::spec::BinarySubtype;
use mongodb::bson::{Binary, Bson, DateTime, Document, doc};
use serde_json::json;
use tempfile::TempDir;
use turms_proto::*;

use crate::back_ends::*;
use crate::client::*;
use crate::http;
use crate::process::{BINARY, Process, configure, refusal, strs};

/// Of 2024.
const THEN: i64 = 1_710_000_000_000;
const MESSAGES: i64 = 3000;
const GROUP: i64 = 1 << 60;
const NUMBERED: &str = "turms.service.message.sequence-id.use-sequence-id-for-private-conversation=true";

fn binary(bytes: &[u8]) -> Binary {
    Binary { subtype: BinarySubtype::Generic, bytes: bytes.into() }
}

/// As Turms' ids, they do not sort by time.
fn message_id(number: i64) -> i64 {
    (number % 1000) << 53 | number << 12
}

/// Users have the password `sécret`, and admins `secret`.
fn turms_rows() -> Vec<(&'static str, Vec<Document>)> {
    let (at, decoded) = (|offset| DateTime::from_millis(THEN + offset), |text| BASE64_STANDARD.decode(text).unwrap());
    let salted = binary(&decoded("MDEyMzQ1NjfQp1652S+1Q3usstPdINHCYJHiENp+Hei1iBws7gUh0w=="));
    let bcrypt = binary(&[&[7; 16][..], &bcrypt::bcrypt(4, [7; 16], b"secret\0"), &[4]].concat());
    let user = |id: i64| doc! {"_id": id, "pw": &salted, "n": format!("name {id}"), "intro": null, "pas": 0, "pgid": 0_i64, "rd": at(0), "lud": at(0), "act": true, "#k": [1, {"v": 5}]};
    let related = |id: i64| doc! {"_id": {"oid": 1_i64, "rid": id}, "ed": at(0), "bd": (id == 3).then(|| at(1))};
    let member = |group: i64, id: i64, role| doc! {"_id": {"gid": group, "uid": id}, "role": role, "jd": at(id)};
    let private = |number: i64| doc! {"_id": message_id(number), "gm": false, "sm": false, "dyd": at(number / 700), "txt": number.to_string(), "sid": 1_i64, "tid": 2_i64, "sqid": number as i32};
    let notice = [binary(&[1]), binary(&7_i64.to_le_bytes())];
    let others = [
        doc! {"_id": 7_i64, "gm": true, "sm": false, "dyd": at(10), "rd": at(11), "txt": "oops", "sid": 2_i64, "tid": GROUP},
        doc! {"_id": 8_i64, "gm": true, "sm": true, "dyd": at(11), "rec": &notice[..], "sid": 2_i64, "tid": GROUP},
        doc! {"_id": 9_i64, "gm": true, "sm": false, "dyd": at(12), "md": at(13), "txt": "kept", "sid": 2_i64, "tid": GROUP, "sip": 0x7f00_0001 ^ i32::MIN},
    ];
    let petition = |more: Document| {
        Document::from_iter(doc! {"_id": 5_i64, "cnt": "please", "stat": 3, "cd": at(0)}.into_iter().chain(more))
    };
    vec![
        (
            "admin",
            vec![
                doc! {"_id": 0_i64, "ln": "turms", "pw": &bcrypt, "n": "root", "rid": [0_i64], "rd": at(0)},
                doc! {"_id": "old", "pw": &bcrypt, "n": "old", "rid": 1_i64, "rd": at(0)},
            ],
        ),
        ("adminRole", vec![doc! {"_id": 1_i64, "n": "GUEST", "perm": ["USER_QUERY"], "rank": 0, "cd": at(0)}]),
        ("userPermissionGroup", vec![doc! {"_id": 1_i64, "cgtid": [1_i64], "ogl": 10, "oglegt": 9, "gtl": {"1": 1}}]),
        ("user", (1..=600).map(user).collect()),
        ("userSettings", vec![doc! {"_id": 1_i64, "s": {"theme": "dark"}, "lud": at(0)}]),
        ("userRelationshipGroup", vec![doc! {"_id": {"oid": 1_i64, "gidx": 4}, "n": "work", "cd": at(0)}]),
        ("userRelationship", (1..=3).map(related).collect()),
        ("userRelationshipGroupMember", vec![doc! {"_id": {"oid": 1_i64, "gidx": 4, "ruid": 2_i64}, "jd": at(0)}]),
        ("userFriendRequest", vec![petition(doc! {"rrid": 1_i64, "rtid": 4_i64, "adr": at(1)})]),
        (
            "groupType",
            vec![
                doc! {"_id": 1_i64, "n": "test", "gsl": 9, "is": 1, "js": 2, "gius": 2, "mius": 1, "gs": true, "siu": true, "err": true, "me": true},
            ],
        ),
        (
            "group",
            vec![
                doc! {"_id": GROUP, "tid": 1_i64, "cid": 3_i64, "oid": 3_i64, "n": "Club", "ms": 0, "cd": at(0), "lud": at(0), "ac": true},
            ],
        ),
        ("groupMember", vec![member(GROUP, 1, 2), member(GROUP, 2, 0), member(404, 1, 2)]),
        ("groupBlockedUser", vec![doc! {"_id": {"gid": GROUP, "uid": 4_i64}, "bd": at(0), "rid": 2_i64}]),
        ("groupInvitation", vec![petition(doc! {"gid": GROUP, "irid": 2_i64, "ieid": 5_i64})]),
        ("groupJoinRequest", vec![petition(doc! {"gid": GROUP, "rqid": 6_i64})]),
        ("groupJoinQuestion", vec![doc! {"_id": 6_i64, "gid": GROUP, "q": "why", "ans": ["so"], "score": 20}]),
        ("meeting", vec![doc! {"_id": 123_i64, "cid": 1_i64, "gid": GROUP, "cd": at(0)}]),
        ("conversationSettings", vec![doc! {"_id": {"oid": 1_i64, "tid": -GROUP}, "s": {"muted": true}}]),
        ("privateConversation", vec![doc! {"_id": {"oid": 2_i64, "tid": 1_i64}, "rd": at(3)}]),
        ("groupConversation", vec![doc! {"_id": GROUP, "mr": {"2": at(12)}}]),
        ("message", (1..=MESSAGES).map(private).chain(others).collect()),
    ]
}

/// Whether it succeeds, and all that it prints.
fn run(folder: &Path, words: &[&str], settings: &[&str]) -> (bool, String) {
    let output = configure(Command::new(BINARY).args(words), folder, settings).output().unwrap();
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

fn history(client: &mut Client, user_id: Option<i64>, group_id: Option<i64>) -> Vec<Message> {
    let (mut messages, mut cursor) = (Vec::new(), Some(Bytes::new()));
    while cursor.is_some() {
        let Some(DataKind::MessagePage(page)) =
            client.ok(request!(QueryHistory { user_id, group_id, cursor, max_count: 1000 }))
        else {
            panic!()
        };
        messages.extend(page.messages);
        cursor = page.has_more.then_some(page.cursor);
    }
    messages
}

fn conversations(client: &mut Client) -> Vec<ConversationSummary> {
    let Some(DataKind::ConversationList(list)) = client.ok(request!(QueryConversationList {})) else { panic!() };
    list.conversations
}

fn check_import(server: &Process) {
    let log_in = |user: i64| {
        let mut client = Client::tcp(server.tcp);
        client.ok(request!(CreateSession { version: 1, user_id: user, password: ByteString::from("sécret") }));
        client.forget_pushes();
        client
    };
    let get = |path: &str| server.admin.call(&format!("GET {path}"), "").1["data"].take();
    let (mut one, mut two) = (log_in(1), log_in(2));
    let mut messages = Vec::from_iter(
        history(&mut two, Some(1), None)
            .iter()
            .map(|it| (it.sequence_id.unwrap(), it.id.unwrap(), it.delivery_date.unwrap())),
    );
    assert!(messages.is_sorted_by_key(|(.., date)| -date));
    messages.sort_unstable();
    assert!(messages.into_iter().eq((1..=MESSAGES).map(|it| (it as i32, message_id(it), THEN + it / 700))));
    assert_eq!(
        Vec::from_iter(history(&mut one, None, Some(GROUP)).iter().map(|it| (it.id, it.modification_date))),
        [(Some(9), Some(THEN + 13))]
    );
    let unread = |client| Vec::from_iter(conversations(client).iter().map(|it| it.unread_count));
    assert_eq!([unread(&mut one), unread(&mut two)], [[1, 0], [0, 201]]);
    assert_eq!(
        one.query(QueryMessagesRequest { are_group_messages: Some(true), ids: vec![8], ..Default::default() })[0]
            .records[1][..],
        7_i64.to_be_bytes()
    );

    one.send(to_user(2, "new"));
    assert_eq!(history(&mut two, Some(1), None)[0].sequence_id, Some(MESSAGES as i32 + 1));
    assert_eq!(log_in(3).try_send(to_user(1, "x")), Code::BLOCKED_USER_SEND_PRIVATE_MESSAGE);
    assert_eq!(log_in(4).try_send(to_group(GROUP, "x")), Code::BLOCKED_USER_SEND_GROUP_MESSAGE);
    let Some(DataKind::UserInfosWithVersion(found)) =
        one.ok(request!(QueryUserProfiles { name: ByteString::from("me 599") }))
    else {
        panic!()
    };
    assert_eq!(found.user_infos[0].id, Some(599));
    assert_eq!(get(&format!("/groups?ids={GROUP}"))[0]["ownerId"], 2);
    assert_eq!(get(&format!("/groups/members?groupIds={GROUP}")).as_array().unwrap().len(), 2);
    assert_eq!(get("/groups/types")[1]["invitationStrategy"], "OWNER_MANAGER_MEMBER_REQUIRING_APPROVAL");
    assert_eq!(get("/groups/invitations")[0]["status"], "DECLINED");
    assert_eq!(get("/users/relationships?ownerIds=1&withGroupIndexes=true")[0]["groupIndexes"], json!([4]));
    assert_eq!(
        ["/users", "/groups"].map(|path| server.admin.call_as("old:secret", &format!("GET {path}"), "").0),
        [200, 401]
    );
}

#[test]
fn a_turms_database_is_imported_into_either_store_and_an_import_that_stops_goes_on() {
    let (source, target, redis) = (Mongo::lone(), Mongo::replica_set(1), Redis::single());
    let from = source.uri("turms");
    let digest = || {
        with_database(&from, async |it| {
            it.run_command(doc! {"dbHash": 1}).await.unwrap().get_str("md5").unwrap().to_owned()
        })
    };
    let set_sender = |sender: Bson| {
        let change = doc! {"$set": {"sid": sender}};
        with_database(&from, async |it| {
            it.collection::<Document>("message").update_one(doc! {"_id": message_id(2000)}, change).await.unwrap()
        })
    };
    for (collection, rows) in turms_rows() {
        with_database(&from, async |it| it.collection(collection).insert_many(rows).await.unwrap());
    }
    for cluster in [Vec::new(), settings(&target, "chat", &redis)] {
        let (folder, settings) = (TempDir::new().unwrap(), [strs(&cluster), vec![NUMBERED]].concat());
        let import = |more: &[&str]| run(folder.path(), &[&["import", "--from", &from], more].concat(), &settings);
        let (is_done, output) = import(&["--admin-passwords", "salted_sha256"]);
        assert!(!is_done && output.contains("see --admin-passwords"), "{output}");

        set_sender("broken".into());
        let (is_done, output) = import(&[]);
        assert!(
            !is_done && output.contains(&format!("collection message: row {}: `sid`", message_id(2000))),
            "{output}"
        );
        assert!(refusal(folder.path(), &settings).contains("is unfinished"));
        set_sender(1.into());

        let (before, (is_done, output)) = (digest(), import(&[]));
        let table = Vec::from_iter(output.lines().map(|line| Vec::from_iter(line.split_whitespace()).join(" ")));
        assert!(
            is_done
                && ["message 3003 0", "groupMember 3 1", "userRelationship 3 1"]
                    .iter()
                    .all(|it| table.contains(&it.to_string())),
            "{output}"
        );
        assert_eq!(digest(), before);
        assert!(import(&[]).1.contains("must be new"));
        check_import(&Process::start(folder.path(), &settings));
    }
}

#[test]
fn an_embedded_store_is_migrated_with_its_files_keys_and_unread_counts() {
    let (mongo, redis, folder) = (Mongo::replica_set(1), Redis::single(), TempDir::new().unwrap());
    let large = "turms.service.storage.user-profile-picture.max-size-bytes=9000000";
    let (mut server, picture) =
        (Process::start(folder.path(), &[large]), Vec::from_iter((0..3_000_000_u32).map(|it| (it % 251) as u8)));
    (1..=2).for_each(|user| server.admin.add_user(user));
    let group = server.admin.add_group(1, &[2]);
    let (mut one, mut two) = (Client::logged_in(server.tcp, 1), Client::logged_in(server.tcp, 2));
    let keyed = CreateMessageRequest { client_key: Some("key".into()), ..to_user(2, "once") };
    let first = one.send(keyed.clone());
    for number in 0..1200 {
        let message_id = one.send(if number % 3 == 0 { to_group(group, "all") } else { to_user(2, "you") });
        if number % 100 == 0 {
            one.ok(request!(UpdateMessage { message_id, recall_date: 1 }));
        }
        if number == 1000 {
            two.ok(request!(UpdateConversation { user_id: 1 }));
            two.ok(request!(UpdateConversation { group_id: group }));
            std::thread::sleep(std::time::Duration::from_millis(2));
        }
    }
    let Some(DataKind::StringsWithVersion(ticket)) = one.ok(request!(QueryResourceUploadInfo {})) else { panic!() };
    let form =
        [&b"--B\r\nContent-Disposition: form-data; name=\"file\"\r\n\r\n"[..], &picture, b"\r\n--B--\r\n"].concat();
    let path = format!("POST /{}", ticket.strings[1].splitn(4, '/').last().unwrap());
    assert_eq!(
        http::call(server.address("WebSocket"), &path, "Content-Type: multipart/form-data; boundary=B\r\n", &form)
            .status(),
        204
    );
    let view = |client: &mut Client| {
        (history(client, Some(1), None), history(client, None, Some(group)), conversations(client))
    };
    let before = view(&mut two);
    let Some(DataKind::MessagePage(old)) = two.ok(request!(SyncMessages {})) else { panic!() };

    let cluster = settings(&mongo, "chat", &redis);
    assert!(run(folder.path(), &["migrate"], &strs(&cluster)).1.contains("in use by another server"));
    server.terminate();
    let (is_done, output) = run(folder.path(), &["migrate"], &strs(&cluster));
    assert!(is_done && output.contains("1213 messages and 1 files"), "{output}");

    let nodes = Nodes::start(2, cluster);
    let (mut one, mut two) = (Client::logged_in(nodes.all[0].tcp, 1), Client::logged_in(nodes.all[1].tcp, 2));
    assert!(view(&mut two) == before && before.2.iter().all(|it| it.unread_count > 60));
    assert_eq!(one.send(keyed), first);
    assert!(
        matches!(two.ok(request!(SyncMessages { cursor: old.cursor })), Some(DataKind::MessagePage(it)) if it.reset)
    );
    let get = |headers| http::call(nodes.all[1].address("WebSocket"), "GET /0/1", headers, b"").body;
    assert!(get("") == picture && get("Range: bytes=262000-600000\r\n") == picture[262_000..=600_000]);
}
