//! Files over HTTP.

use std::fs;
use std::io::Write;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use turms_proto::*;
use turms_server::testing::TestServer;

use crate::client::{Client, connect, eventually};
use crate::http::{self, Exchange};
use crate::process::Process;

const LARGE: &str = "turms.service.storage.user-profile-picture.max-size-bytes=1000000000";
const FORM: &str = "Content-Type: multipart/form-data; boundary=B\r\n";
const BEFORE: &[u8] = b"--B\r\nContent-Disposition: form-data; name=\"file\"\r\n\r\n";
const AFTER: &[u8] = b"\r\n--B--\r\n";

/// The server, and the request line for uploading my picture.
fn ticket(client: &mut Client) -> (SocketAddr, String) {
    let Some(DataKind::StringsWithVersion(pairs)) = client.ok(request!(QueryResourceUploadInfo {})) else { panic!() };
    let (address, path) = pairs.strings[1].split_once("//").unwrap().1.split_once('/').unwrap();
    (address.parse().unwrap(), format!("POST /{path}"))
}

pub fn upload_request(client: &mut Client, bytes: &[u8]) -> Vec<u8> {
    http::request(&ticket(client).1, FORM, &[BEFORE, bytes, AFTER].concat())
}

fn upload(client: &mut Client, bytes: &[u8]) -> u16 {
    http::exchange(&mut connect(ticket(client).0), &upload_request(client, bytes)).status()
}

fn blobs(data_dir: &Path) -> Vec<PathBuf> {
    let list = |folder| fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    list(data_dir.join("files")).flat_map(list).collect()
}

pub fn noise(length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    fastrand::Rng::with_seed(length as u64).fill(&mut bytes);
    bytes
}

fn with_user(settings: &[&str]) -> (TestServer, Client) {
    let server = TestServer::start(settings);
    server.add_user(1);
    let client = Client::logged_in(server.tcp(), 1);
    (server, client)
}

#[test]
fn files_of_any_size_come_back_whole_and_in_ranges_and_leave_no_old_bytes() {
    let (server, mut client) = with_user(&[]);
    let mut kept = connect(server.websocket());
    let mut get = |headers: &str| http::exchange(&mut kept, &http::request("GET /0/1%20", headers, b""));
    for bytes in [0, 1, 65_535, 65_536, 65_537, 1 << 20].map(noise) {
        assert_eq!(upload(&mut client, &bytes), 204);
        assert!(get("").body == bytes && blobs(server.data_dir()).len() == 1);
    }
    let bytes = noise(1 << 20);
    for (range, expected) in
        [("65530-131080", &bytes[65_530..=131_080]), ("-5", &bytes[bytes.len() - 5..]), ("9-", &bytes[9..])]
    {
        let answer = get(&format!("Range: bytes={range}\r\n"));
        assert!(answer.status() == 206 && answer.body == expected, "{range}");
    }
    assert_eq!(get("Range: bytes=1048576-\r\n").status(), 416);
    let tag = get("").header("etag").unwrap().to_owned();
    assert_eq!(get(&format!("If-None-Match: {tag}\r\n")).status(), 304);

    let server = server.restart();
    assert!(http::call(server.websocket(), "GET /0/1", "", b"").body == bytes);
    assert_eq!(server.call("DELETE /users?ids=1&deleteLogically=false", "").0, 200);
    assert_eq!((http::call(server.websocket(), "GET /0/1", "", b"").status(), blobs(server.data_dir())), (404, vec![]));
}

#[test]
fn an_upload_that_is_refused_or_cut_short_leaves_nothing() {
    let (server, mut client) = with_user(&["turms.service.storage.user-profile-picture.min-size-bytes=2"]);
    let (address, endpoint) = ticket(&mut client);
    for (body, status) in [
        ([BEFORE, b"x", AFTER].concat(), 400),
        ([BEFORE, b"no end"].concat(), 400),
        ([BEFORE, b"one\r\n", BEFORE, b"two", AFTER].concat(), 400),
        (vec![b'x'; 1 << 20], 400),
        ([BEFORE, &noise(8 << 20), AFTER].concat(), 413),
    ] {
        assert_eq!(http::call(address, &endpoint, FORM, &body).status(), status);
    }
    let (request, mut stream) = (upload_request(&mut client, &noise(500_000)), connect(address));
    stream.write_all(&request[..400_000]).unwrap();
    eventually(|| blobs(server.data_dir()).len() == 1);
    drop(stream);
    eventually(|| blobs(server.data_dir()).is_empty());
    assert_eq!(http::call(address, "GET /0/1", "", b"").status(), 404);
}

#[test]
fn a_large_file_passes_in_bounded_memory_and_a_crash_leaves_nothing_of_one() {
    const PIECES: usize = 64;
    let (folder, piece) = (TempDir::new().unwrap(), noise(1 << 20));
    let server =
        Process::start(folder.path(), &[LARGE, "turms.security.password.admin-password-encoding-algorithm=NOOP"]);
    server.admin.add_user(1);
    let (address, endpoint) = ticket(&mut Client::logged_in(server.tcp, 1));
    let peak_kib = || server.memory_kib("VmHWM");
    let (before, request) =
        (peak_kib(), http::request(&endpoint, FORM, &[BEFORE, &piece.repeat(PIECES), AFTER].concat()));
    assert_eq!(http::exchange(&mut connect(address), &request).status(), 204);
    let Exchange { body, .. } = http::call(address, "GET /0/1", "", b"");
    assert!(body.len() == PIECES << 20 && body.chunks(1 << 20).all(|it| it == piece));
    assert!(peak_kib() - before < 16 << 10, "{before} KiB became {}", peak_kib());

    let (mut stream, data_dir) = (connect(address), folder.path().join("data"));
    stream.write_all(&request[..1 << 20]).unwrap();
    eventually(|| blobs(&data_dir).len() == 2);
    drop(server);
    let _server = Process::start(folder.path(), &[]);
    assert_eq!(blobs(&data_dir).len(), 1);
}

#[test]
fn damage_is_never_served() {
    let (server, mut client) = with_user(&[]);
    upload(&mut client, &noise(200_000));
    let (path, get) = (blobs(server.data_dir()).remove(0), || http::call(server.websocket(), "GET /0/1", "", b""));
    let mut stored = fs::read(&path).unwrap();
    stored[150_000] ^= 1;
    fs::write(&path, &stored).unwrap();
    assert!(noise(200_000)[..131_072].starts_with(&get().body));
    stored[0] ^= 1;
    fs::write(&path, &stored).unwrap();
    assert_eq!(get().status(), 500);
    fs::remove_file(&path).unwrap();
    assert_eq!(get().status(), 500);
}

#[test]
fn the_settings_choose_the_urls_the_ports_and_the_referrers() {
    let (server, mut client) = with_user(&[
        "turms.service.storage.http.port=0",
        "turms.service.storage.public-url=https://files.example/chat/",
        "turms.service.storage.user-profile-picture.allowed-referrers=https://app.example/*",
    ]);
    let Some(DataKind::StringsWithVersion(pairs)) = client.ok(request!(QueryResourceDownloadInfo { id_num: 1 })) else {
        panic!()
    };
    assert_eq!(pairs.strings, ["url", "https://files.example/chat/user-profile-picture/1"]);
    let get = |headers| http::call(server.addresses().files.unwrap(), "GET /0/1", headers, b"").status();
    assert_eq!([get(""), get("Referer: https://app.example/inbox\r\n")], [403, 404]);
}
