//! Syncs that fail, and a disk that is full.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::thread::scope;

use fastrand::Rng;
use tempfile::TempDir;
use turms_proto::*;

use crate::client::*;
use crate::disk::{Call, Fate, Rig, is_in_tables};
use crate::facts::{Fact, Load, SETTINGS, upload, verify};
use crate::http;
use crate::process::{BINARY, Process};

const EIO: i32 = 5;
const ENOSPC: i32 = 28;

fn count(load: &Load) -> usize {
    load.facts.lock().unwrap().len()
}

/// Runs the load while `trouble` does, and then until checkpoints and compactions have had to work again.
fn recover(server: &Process, load: &Load, trouble: impl FnOnce()) {
    scope(|threads| {
        threads.spawn(|| load.run(server, 1));
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
            trouble();
            let users = || load.facts.lock().unwrap().iter().filter(|it| matches!(it, Fact::User(_))).count();
            let before = users();
            eventually(|| users() > before + 500);
        }));
        load.is_over.store(true, Relaxed);
        outcome.unwrap_or_else(|_| panic!("{}", server.log()));
    });
}

#[test]
fn a_failed_sync_is_never_answered_with_success_and_reads_go_on() {
    let (folder, remains, load) = (TempDir::new().unwrap(), TempDir::new().unwrap(), Load::default());
    Load::prepare(&Process::start(folder.path(), SETTINGS));
    // Of 256 syncs, how many fail.
    let (share, is_last) = (Arc::new(AtomicUsize::new(0)), Arc::new(AtomicBool::new(false)));
    let (mut random, knobs, target) =
        (Rng::with_seed(1), (share.clone(), is_last.clone()), remains.path().join("data"));
    let fails_compaction = Arc::new(AtomicBool::new(false));
    let is_aimed = fails_compaction.clone();
    let rig = Rig::new(folder, move |sync, platter| {
        if is_aimed.load(Relaxed) && sync.thread.starts_with("fjall") {
            return Fate::Failed(ENOSPC);
        }
        if knobs.1.swap(false, Relaxed) {
            platter.lose_power(&target, &mut random);
        }
        if random.usize(..256) < knobs.0.load(Relaxed) {
            Fate::Failed([EIO, ENOSPC][random.usize(..2)])
        } else {
            Fate::Done
        }
    });
    let server = rig.start(SETTINGS);
    let mut reader = Client::tcp(server.tcp).on(1, DeviceType::IOS);
    recover(&server, &load, || {
        share.store(16, Relaxed);
        eventually(|| count(&load) > 2000);
        fails_compaction.store(true, Relaxed);
        eventually(|| server.log().contains("opened anew"));
        fails_compaction.store(false, Relaxed);
        share.store(256, Relaxed);
        assert_eq!(reader.try_send(to_user(2, "never")), Code::SERVER_UNAVAILABLE);
        assert!(!reader.query(private()).is_empty());
        share.store(0, Relaxed);
    });
    is_last.store(true, Relaxed);
    reader.send(to_user(2, "last"));
    verify(remains.path(), &load.facts.lock().unwrap()).unwrap();
}

/// The first sync of the tables for which `is_first` holds fails, and then each for which `is_later` does. After a few
/// tries at a checkpoint it reads, and kills the server. Returns the syncs that have succeeded.
fn outlive_failing_tables(is_first: fn(&Call) -> bool, is_later: fn(&Call) -> bool) -> Vec<Call> {
    let (folder, load, failures) = (TempDir::new().unwrap(), Load::default(), Arc::new(AtomicUsize::new(0)));
    Load::prepare(&Process::start(folder.path(), SETTINGS));
    let (counter, (report, successes)) = (failures.clone(), mpsc::channel());
    let rig = Rig::new(folder, move |sync, _| {
        let is_chosen = if counter.load(Relaxed) == 0 { is_first } else { is_later };
        if is_in_tables(&sync.path) && is_chosen(sync) {
            counter.fetch_add(1, Relaxed);
            return Fate::Failed(EIO);
        }
        let _ = report.send(sync.clone());
        Fate::Done
    });
    let server = rig.start(SETTINGS);
    let mut reader = Client::tcp(server.tcp).on(1, DeviceType::IOS);
    scope(|threads| {
        threads.spawn(|| load.run(&server, 1));
        let _stop = Stop(&load.is_over);
        eventually(|| server.log().contains("a checkpoint failed"));
        let before = failures.load(Relaxed);
        eventually(|| failures.load(Relaxed) >= before + 3);
    });
    assert!(!reader.query(private()).is_empty());
    assert_eq!(server.admin.call("GET /users/count", "").0, 200);
    drop(server);
    verify(rig.folder.path(), &load.facts.lock().unwrap()).unwrap();
    successes.try_iter().collect()
}

#[test]
fn reads_go_on_while_the_tables_cannot_be_opened_anew() {
    outlive_failing_tables(|sync| sync.thread.starts_with("fjall"), |_| true);
}

/// `current` is synced once it names the new list, which a careless next try would overwrite.
#[test]
fn a_list_of_tables_stays_whole_though_it_was_put_in_place_by_a_checkpoint_that_failed() {
    outlive_failing_tables(
        |sync| sync.thread.starts_with("turms") && sync.path.ends_with("current"),
        |sync| sync.path.file_name().unwrap().as_encoded_bytes().starts_with(b"v"),
    );
}

#[test]
fn a_checkpoint_that_fails_at_the_index_writes_its_records_only_once() {
    let is_index = |sync: &Call| sync.path.ends_with("keyspaces/3/tables");
    let is_of_records = |it: &&Call| it.thread.starts_with("turms") && it.path.ends_with("keyspaces/1/current");
    assert_eq!(outlive_failing_tables(is_index, is_index).iter().filter(is_of_records).count(), 1);
}

/// A rig on which every sync of the chosen folders fails, while the flag is set.
fn failing_folders(folder: TempDir, is_chosen: fn(&Call) -> bool) -> (Rig, Arc<AtomicBool>) {
    let is_failing = Arc::new(AtomicBool::new(false));
    let flag = is_failing.clone();
    let judge = move |sync: &Call, _: &mut _| match flag.load(Relaxed) && is_chosen(sync) {
        true => Fate::Failed(EIO),
        false => Fate::Done,
    };
    (Rig::new(folder, judge), is_failing)
}

fn post_event(server: &Process) -> u16 {
    http::call(server.address("Collector"), "POST /events", "", br#"{"n": 1}"#).status()
}

#[test]
fn a_folder_whose_name_could_not_be_synced_takes_nothing_though_it_is_there() {
    let folders: [fn(&Call) -> bool; 2] =
        [|it| it.path.ends_with("data/files") || it.path.ends_with("data/events"), |it| it.path.ends_with("data")];
    for (is_chosen, status) in folders.into_iter().zip([503, 200]) {
        let (rig, is_failing) = failing_folders(TempDir::new().unwrap(), is_chosen);
        let server = rig.start(SETTINGS);
        server.admin.add_user(1);
        let mut client = Client::logged_in(server.tcp, 1);
        let mut is_kept = || upload(&mut client, server.address("WebSocket"), b"picture");
        is_failing.store(true, Relaxed);
        assert_eq!([(); 3].map(|()| post_event(&server)), [status; 3]);
        // Uploads are spread over 256 folders, so some of these meet in one.
        assert!(!(0..100).any(|_| is_kept()));
        is_failing.store(false, Relaxed);
        assert!(post_event(&server) == 200 && is_kept());
    }
}

#[test]
fn files_of_events_that_could_not_be_begun_push_no_older_one_out() {
    let (rig, is_failing) = failing_folders(TempDir::new().unwrap(), |it| it.path.ends_with("events/events"));
    let settings = [SETTINGS, &["turms.sink.file.max-files=2"]].concat();
    assert_eq!(post_event(&rig.start(&settings)), 200);
    let server = rig.start(&settings);
    is_failing.store(true, Relaxed);
    assert_eq!([(); 3].map(|()| post_event(&server)), [503; 3]);
    is_failing.store(false, Relaxed);
    assert_eq!(post_event(&server), 200);
    let files = fs::read_dir(rig.folder.path().join("data/events/events")).unwrap();
    assert_eq!(Vec::from_iter(files.map(|it| fs::read_to_string(it.unwrap().path()).unwrap().lines().count())), [1, 1]);
}

#[test]
fn retention_goes_on_after_the_removal_of_a_file_could_not_be_synced() {
    let is_removal = |it: &Call| it.path.ends_with("store/log") && it.thread.starts_with("turms-compute");
    let ((rig, is_failing), load) = (failing_folders(TempDir::new().unwrap(), is_removal), Load::default());
    let retention = [
        "turms.service.message.message-retention-period-hours=1",
        "turms.service.message.expired-messages-cleanup-cron=* * * * * *",
    ];
    let (server, log) = (rig.start(&[SETTINGS, &retention].concat()), rig.folder.path().join("data/store/log"));
    let files = || BTreeSet::from_iter(fs::read_dir(&log).unwrap().map(|it| it.unwrap().path()));
    Load::prepare(&server);
    recover(&server, &load, || eventually(|| files().len() > 3));
    let oldest = Vec::from_iter(files());
    is_failing.store(true, Relaxed);
    rig.set_clock(2 * 3600);
    eventually(|| !oldest[0].exists());
    eventually(|| server.log().contains("Input/output error"));
    assert!(oldest[1].exists());
    is_failing.store(false, Relaxed);
    eventually(|| !oldest[1].exists());
}

#[test]
fn on_a_full_disk_writes_are_refused_and_reads_go_on_until_there_is_room() {
    for reserve in ["turms.health-check.disk.min-free-bytes=0", "turms.health-check.disk.min-free-bytes=8000000"] {
        let (folder, load, mut command) = (TempDir::new().unwrap(), Load::default(), Command::new("unshare"));
        let script = r#"mkdir data && mount -t tmpfs -o size=96m disk data && exec "$0" "$@""#;
        let settings = [SETTINGS, &[reserve, "turms.health-check.check-interval-seconds=1"]].concat();
        let server = Process::start_as(command.args(["-rm", "sh", "-c", script, BINARY]), folder.path(), &settings);
        let data = Path::new("/proc").join(server.child.id().to_string()).join("cwd/data");
        Load::prepare(&server);
        recover(&server, &load, || {
            eventually(|| count(&load) > 1000);
            let mut ballast = fs::File::create(data.join("ballast")).unwrap();
            let mut reader = Client::tcp(server.tcp).on(1, DeviceType::IOS);
            let large = CreateMessageRequest { records: vec![vec![7; 10_000].into()], ..to_user(2, "large") };
            eventually(|| {
                let _ = std::io::copy(&mut std::io::repeat(0), &mut ballast);
                reader.try_send(large.clone()) == Code::SERVER_UNAVAILABLE
            });
            if !reserve.ends_with("=0") {
                eventually(|| server.admin.call("GET /ready", "").0 == 503);
                ballast.set_len(ballast.metadata().unwrap().len() - (4 << 20)).unwrap();
                assert_eq!(
                    code(&reader.call(request!(UpdateUser { name: ByteString::from("x") }))),
                    Code::SERVER_UNAVAILABLE
                );
            }
            assert!(!Client::logged_in(server.tcp, 1).query(private()).is_empty());
            ballast.set_len(0).unwrap();
        });
        crate::process::signal(&server.child, "STOP");
        let copy = TempDir::new().unwrap();
        crate::programs::run(copy.path(), &format!("cp -a {} data", data.display()));
        verify(copy.path(), &load.facts.lock().unwrap()).unwrap();
    }
}
