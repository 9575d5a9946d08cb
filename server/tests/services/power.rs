//! Losses of power, and a clock that jumps.

use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, mpsc};
use std::thread::scope;

use bytes::Bytes;
use fastrand::Rng;
use tempfile::TempDir;
use turms_proto::*;

use crate::client::*;
use crate::disk::{Call, Fate, Rig, is_in_tables};
use crate::facts::{Load, SETTINGS, verify};
use crate::process::Process;

/// Each later life of a store starts from what a loss of power has left of the one before.
const LIVES: u64 = 3;

/// Returns how many of the losses came during a sync of the tables, which is in a checkpoint or a compaction.
fn lose_power(seed: u64, losses_in_a_life: usize, is_skipped: fn(&Path) -> bool) -> Result<usize, String> {
    let (mut folder, mut facts, mut in_tables) = (TempDir::new().unwrap(), Vec::new(), 0);
    Load::prepare(&Process::start(folder.path(), SETTINGS));
    for life in 1..=LIVES {
        let (load, mut random) =
            (Arc::new(Load { facts: facts.into(), ..Load::default() }), Rng::with_seed(seed * LIVES + life));
        let ((report, losses), seen) = (mpsc::sync_channel(0), load.clone());
        let rig = Rig::new(folder, move |Call { path, .. }, platter| {
            let odds = if is_in_tables(path) { 8 } else { 48 };
            if !seen.is_over.load(Relaxed) && random.u8(..odds) == 0 {
                let (facts, remains) = (seen.facts.lock().unwrap().clone(), TempDir::new().unwrap());
                platter.lose_power(&remains.path().join("data"), &mut random);
                let _ = report.send((remains, facts, is_in_tables(path)));
            }
            if is_skipped(path) { Fate::Skipped } else { Fate::Done }
        });
        (folder, facts) = scope(|threads| {
            threads.spawn(|| load.run(&rig.start(SETTINGS), life));
            let mut losses = losses.into_iter().inspect(|(.., is_in_tables)| in_tables += usize::from(*is_in_tables));
            let verified = losses
                .by_ref()
                .take(losses_in_a_life)
                .try_for_each(|(remains, facts, _)| verify(remains.path(), &facts));
            let last = verified.map(|()| losses.next().map(|(remains, facts, _)| (remains, facts)).unwrap());
            load.is_over.store(true, Relaxed);
            last
        })?;
    }
    verify(folder.path(), &facts).map(|()| in_tables)
}

#[test]
fn every_answered_write_outlives_a_loss_of_power() {
    assert!(lose_power(0, 25, |_| false).unwrap() > 10);
}

#[test]
#[ignore = "slow"]
fn and_so_at_a_thousand_points() {
    let in_tables: usize = (1..=7).map(|seed| lose_power(seed, 50, |_| false).unwrap()).sum();
    println!("{} losses of power, {in_tables} of them in a checkpoint or a compaction", 7 * LIVES * 50);
    assert!(in_tables > 200);
}

#[test]
fn but_not_with_any_one_kind_of_sync_left_out() {
    let kinds: [fn(&Path) -> bool; 5] = [
        |it| it.extension().is_some_and(|it| it == "log"),
        |it| it.ends_with("store/log"),
        |it| it.parent().is_some_and(|it| it.ends_with("files/incoming")),
        |it| it.parent().is_some_and(|it| it.ends_with("files")),
        |it| it.extension().is_some_and(|it| it == "jsonl"),
    ];
    for (number, is_skipped) in kinds.into_iter().enumerate() {
        assert!(lose_power(0, 25, is_skipped).is_err(), "kind {number}");
    }
}

#[test]
fn a_clock_that_jumps_breaks_no_id_order_or_cursor() {
    let (mongo, redis) = (crate::back_ends::Mongo::replica_set(1), crate::back_ends::Redis::single());
    for settings in [Vec::new(), crate::back_ends::settings(&mongo, "chat", &redis)] {
        let (rig, settings) = (Rig::new(TempDir::new().unwrap(), |_, _| Fate::Done), crate::process::strs(&settings));
        let (mut server, mut ids, mut cursor) = (rig.start(&settings), Vec::<i64>::new(), Bytes::new());
        (1..=2).for_each(|user| server.admin.add_user(user));
        for (number, days) in [0, -1, 400, -400, -30_000, 0, 1].into_iter().enumerate() {
            if number % 2 == 1 {
                // A node does not start with a clock that is far off MongoDB's.
                rig.set_clock(0);
                server.kill();
                server = rig.start(&settings);
            }
            let (mut sender, mut reader) = (Client::logged_in(server.tcp, 1), Client::logged_in(server.tcp, 2));
            reader.ok(request!(UpdateConversation { user_id: 1 }));
            rig.set_clock(days * 86_400);
            let sent = Vec::from_iter((0..3).map(|_| sender.send(to_user(2, "tick"))));
            ids.extend(&sent);
            let Some(DataKind::MessagePage(page)) = reader.ok(request!(SyncMessages { cursor })) else { panic!() };
            assert!(ids.is_sorted_by(|a, b| a < b) && page.messages.iter().map(|it| it.id.unwrap()).eq(sent), "{days}");
            cursor = page.cursor;
            let Some(DataKind::MessagePage(page)) = reader.ok(request!(QueryHistory { user_id: 1 })) else { panic!() };
            assert!(page.messages.iter().rev().map(|it| it.id.unwrap()).eq(ids.iter().copied()));
            let Some(DataKind::ConversationList(list)) = reader.ok(request!(QueryConversationList {})) else {
                panic!()
            };
            assert_eq!(list.conversations[0].unread_count, 3, "{days}");
        }
    }
}
