//! Half an hour of chat, with sessions, users and groups coming and going. An hour passes in every five seconds.

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use bytes::Bytes;
use fastrand::Rng;
use serde_json::json;
use tempfile::TempDir;
use turms_proto::*;

use crate::client::*;
use crate::disk::Rig;

const MINUTES: usize = 30;
const USERS: i64 = 200;
const STEP: Duration = Duration::from_millis(20);
const SETTINGS: &[&str] = &[
    "turms.store.log-file-bytes=1000000",
    "turms.store.cache-size-bytes=4000000",
    "turms.service.message.message-retention-period-hours=6",
    "turms.service.message.expired-messages-cleanup-cron=*/5 * * * * *",
];

fn kib_in(folder: &Path) -> u64 {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let size = |it: fs::DirEntry| {
        it.metadata().map_or(0, |data| {
            if data.is_dir() { kib_in(&it.path()) } else { std::os::unix::fs::MetadataExt::blocks(&data) / 2 }
        })
    };
    entries.map(size).sum()
}

#[test]
#[ignore = "slow"]
fn memory_descriptors_latency_and_disk_stay_flat() {
    let (rig, mut random, start) = (Rig::with_real_disk(TempDir::new().unwrap()), Rng::with_seed(1), Instant::now());
    let server = rig.start(SETTINGS);
    (1..=USERS).for_each(|user| server.admin.add_user(user));
    let mut clients = Vec::from_iter((1..=USERS).map(|user| Client::logged_in(server.tcp, user)));
    let (mut rows, mut text_kib, mut step) = (Vec::new(), 0, 0_i64);
    println!("KiB resident, descriptors, p50 µs, p99 µs, KiB on disk");
    while rows.len() < MINUTES {
        let mut latencies = Vec::new();
        while start.elapsed().as_secs() < 60 * (rows.len() as u64 + 1) {
            step += 1;
            rig.set_clock(start.elapsed().as_secs() as i64 * 720);
            let (user, began) = (step % USERS + 1, Instant::now());
            let client = &mut clients[user as usize - 1];
            let send = |_| {
                let client_key = Some(Bytes::from(random.u128(..).to_le_bytes().to_vec()));
                RequestKind::CreateMessage(CreateMessageRequest {
                    client_key,
                    ..to_user((user + random.i64(0..9)) % USERS + 1, &"x".repeat(256))
                })
            };
            client.pipeline((0..8).map(send));
            (0..8).for_each(|_| assert_eq!(code(&client.response().unwrap()), Code::OK));
            latencies.push(began.elapsed().as_micros() as u64);
            client.forget_pushes();
            text_kib += 2;
            match random.u8(..50) {
                0..10 => *client = Client::logged_in(server.tcp, user),
                10..15 => drop(client.ok(request!(QueryConversationList {}))),
                15 => {
                    let passer_by = USERS + step;
                    server
                        .admin
                        .post("/users", json!({"id": passer_by, "password": "x", "name": format!("user {step}")}));
                    let group = server.admin.add_group(user, &[passer_by]);
                    client.send(to_group(group, "hello"));
                    for path in [format!("groups?ids={group}"), format!("users?ids={passer_by}")] {
                        assert_eq!(server.admin.call(&format!("DELETE /{path}&deleteLogically=false"), "").0, 200);
                    }
                }
                _ => {}
            }
            std::thread::sleep(STEP.saturating_sub(began.elapsed()));
        }
        latencies.sort_unstable();
        let descriptors = fs::read_dir(format!("/proc/{}/fd", server.child.id())).unwrap().count() as u64;
        let [p50, p99] = [50, 99].map(|it| latencies[latencies.len() * it / 100]);
        rows.push([
            server.memory_kib("RssAnon") as u64,
            descriptors,
            p50,
            p99,
            kib_in(&rig.folder.path().join("data")),
        ]);
        println!("{:?}", rows[rows.len() - 1]);
    }
    // The best minute of the last third against the worst of the first, so that noise decides nothing.
    for (column, slack) in [(0, 1.2), (1, 1.2), (2, 2.0), (3, 2.0), (4, 2.0)] {
        let (early, late) =
            (rows[..MINUTES / 3].iter().map(|it| it[column]), rows[2 * MINUTES / 3..].iter().map(|it| it[column]));
        assert!(late.min().unwrap() as f64 <= slack * early.max().unwrap() as f64, "column {column}");
    }
    assert!(rows[MINUTES - 1][4] < text_kib / 4, "{text_kib} KiB of text were sent");
}
