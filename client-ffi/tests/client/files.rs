//! Uploads and downloads against the server's own file store.

use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;
use turms_client::proto::Code;
use turms_client::{Download, Error, Fault, Target, Upload};

use super::*;

const LARGE_FILES: &str = "turms.service.storage.message-attachment.max-size-bytes=100000000";

pub fn random_file(folder: &TempDir, size: usize) -> PathBuf {
    let (path, mut bytes) = (folder.path().join("original"), vec![0; size]);
    fastrand::fill(&mut bytes);
    fs::write(&path, bytes).unwrap();
    path
}

fn round_trip(from: &Client, what: Upload, to: &Client, stored: fn(i64) -> Download, size: usize) -> i64 {
    let folder = TempDir::new().unwrap();
    let (original, copy) = (random_file(&folder, size), folder.path().join("海 copy"));
    let id = wait(from.upload(what, &original, Some("海\"\r\n\r\n\\"), Some("image/png"))).unwrap().id().unwrap();
    fs::write(&copy, "older").unwrap();
    wait(to.download(stored(id), &copy)).unwrap();
    assert!(fs::read(original).unwrap() == fs::read(copy).unwrap(), "{size}");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
    id
}

#[test]
fn every_size_comes_back_the_same() {
    let server = start(&[LARGE_FILES]);
    let alice = log_in(&url(&server), 1, Config::default());
    for size in [0, 1, 65_535, 65_536, 65_537, 40_000_000] {
        round_trip(&alice, Upload::Attachment(None), &alice, Download::Attachment, size);
    }
}

#[test]
fn pictures_are_for_all_and_an_attachment_is_not_for_strangers() {
    let (server, folder) = (start(&[]), TempDir::new().unwrap());
    let group = server.add_group(1, &[2]);
    let [alice, bob, stranger] = [1, 2, 3].map(|user| log_in(&url(&server), user, Config::default()));
    assert_eq!(round_trip(&alice, Upload::UserPicture, &stranger, Download::UserPicture, 100), 1);
    assert_eq!(round_trip(&alice, Upload::GroupPicture(group), &stranger, Download::GroupPicture, 100), group);
    let id = round_trip(&alice, Upload::Attachment(Some(Target::Group(group))), &bob, Download::Attachment, 100);

    let refusal = wait(stranger.download(Download::Attachment(id), folder.path().join("copy")));
    assert!(matches!(refusal, Err(Error::Refused { code: Code(6107), .. })), "{refusal:?}");
    let missing = wait(alice.download(Download::UserPicture(3), folder.path().join("copy")));
    assert!(matches!(missing, Err(Error::Http { status: 404, .. })), "{missing:?}");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

#[test]
fn https_uses_the_clients_roots() {
    let (folder, issued) = (TempDir::new().unwrap(), rcgen::generate_simple_self_signed(["127.0.0.1".into()]).unwrap());
    let pem = folder.path().join("pair.pem");
    fs::write(&pem, issued.cert.pem() + &issued.signing_key.serialize_pem()).unwrap();
    let [chain, key] = ["certificate", "certificate-private-key"]
        .map(|it| format!("turms.gateway.websocket.ssl.{it}={}", pem.display()));
    let server = start(&["turms.gateway.websocket.ssl.enabled=true", &chain, &key]);
    let alice = log_in(&url(&server), 1, Config { trusted_roots: Some(issued.cert.pem()), ..Config::default() });
    round_trip(&alice, Upload::UserPicture, &alice, Download::UserPicture, 1 << 20);
    let refusal = wait(alice.upload(Upload::UserPicture, random_file(&folder, 40_000_000), None, None));
    assert!(matches!(refusal, Err(Error::Http { status: 413, .. })), "{refusal:?}");

    let bob = log_in(&url(&server), 2, Config::default());
    let error = wait(bob.download(Download::UserPicture(1), folder.path().join("copy"))).unwrap_err();
    assert!(matches!(&error, Error::Connect(cause) if cause.to_string().contains("certificate")), "{error}");
}

#[test]
fn a_file_that_is_too_large_is_told_so_even_if_the_server_stops_reading() {
    let (server, folder) = (start(&[]), TempDir::new().unwrap());
    let alice = log_in(&url(&server), 1, Config::default());
    for size in [(1 << 20) + 1, 60_000_000] {
        let error = wait(alice.upload(Upload::Attachment(None), random_file(&folder, size), None, None)).unwrap_err();
        assert_eq!(error.to_string(), "the file store answered 413: the file is over 1048576 bytes");
        assert_eq!(error.fault(), Fault::Caller);
    }
}

#[test]
fn bad_paths_and_arguments_are_errors() {
    let (server, folder) = (start(&[]), TempDir::new().unwrap());
    let (alice, original) = (log_in(&url(&server), 1, Config::default()), random_file(&folder, 1));
    wait(alice.upload(Upload::UserPicture, &original, None, None)).unwrap();
    for path in [folder.path().join("no/such"), folder.path().into(), folder.path().join("a\0b")] {
        assert!(matches!(wait(alice.upload(Upload::UserPicture, &path, None, None)), Err(Error::File(_))));
        assert!(matches!(wait(alice.download(Download::UserPicture(1), &path)), Err(Error::File(_))));
    }
    let targets = [Target::User(-1), Target::Group(i64::MIN)].map(|it| (Upload::Attachment(Some(it)), None));
    for (what, media_type) in targets.into_iter().chain([(Upload::UserPicture, Some("image/png\r\nX: y"))]) {
        assert!(matches!(wait(alice.upload(what, &original, None, media_type)), Err(Error::InvalidArgument(_))));
    }
    wait(alice.logout()).unwrap();
    assert!(matches!(wait(alice.upload(Upload::UserPicture, &original, None, None)), Err(Error::NotLoggedIn)));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn many_transfers_take_turns_up_to_a_limit() {
    let (server, folder) = (start(&[]), TempDir::new().unwrap());
    let alice = log_in(&url(&server), 1, Config { max_queued_bytes: 50 * 4096, ..Config::default() });
    let original = random_file(&folder, 100_000);
    let upload = |_| alice.upload(Upload::Attachment(None), &original, None, None);
    Vec::from_iter((0..50).map(upload)).into_iter().for_each(|call| drop(wait(call).unwrap()));
    drop(server);
    let _waiting = Vec::from_iter((0..50).map(upload));
    assert!(matches!(wait(upload(50)), Err(Error::Busy)));
}
