//! Transfers against a file store on loopback that misbehaves, to which the real server's URLs point.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;
use std::{fs, io, thread};

use tempfile::TempDir;
use turms_client::{Call, Download, Error, Target, Upload};

use super::files::random_file;
use super::*;

const PATIENCE: Duration = Duration::from_secs(2);
const CHUNKED: &str = "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n";
const HALF: &[u8] = b"HTTP/1.1 200 OK\r\nContent-Length: 6\r\n\r\nabc";

struct Scene {
    client: Client,
    store: TcpListener,
    folder: TempDir,
    copy: PathBuf,
    _server: TestServer,
}

impl Scene {
    fn new() -> Self {
        let (store, folder) = (TcpListener::bind("127.0.0.1:0").unwrap(), TempDir::new().unwrap());
        let server = start(&[&format!("turms.service.storage.public-url=http://{}", store.local_addr().unwrap())]);
        let client = log_in(&url(&server), 1, Config { request_timeout: PATIENCE, ..Config::default() });
        let copy = folder.path().join("copy");
        fs::write(&copy, "older").unwrap();
        Self { client, store, folder, copy, _server: server }
    }

    /// Reads the request's head, and returns the body's length.
    fn accept(&self) -> (TcpStream, u64) {
        let socket = self.store.accept().unwrap().0;
        socket.set_nodelay(true).unwrap();
        let lines = BufReader::with_capacity(1, &socket).lines().map(Result::unwrap).take_while(|it| !it.is_empty());
        let length = lines.filter_map(|line| line.strip_prefix("Content-Length: ")?.parse::<u64>().ok()).sum();
        (socket, length)
    }

    fn download(&self, answer: &[u8]) -> (Call, TcpStream) {
        let (call, (mut socket, _)) = (self.client.download(Download::UserPicture(1), &self.copy), self.accept());
        socket.write_all(answer).unwrap();
        (call, socket)
    }

    /// The file is more than the sockets' buffers hold.
    fn upload(&self) -> (Call, (TcpStream, u64)) {
        (self.client.upload(Upload::UserPicture, random_file(&self.folder, 40 << 20), None, None), self.accept())
    }

    fn await_files(&self, count: usize) {
        wait(async {
            while fs::read_dir(&self.folder).unwrap().count() != count {
                Timer::after(Duration::from_millis(5)).await;
            }
        });
    }

    fn expect_only(&self, content: &str) {
        assert_eq!(fs::read_dir(&self.folder).unwrap().count(), 1);
        assert_eq!(fs::read_to_string(&self.copy).unwrap(), content);
    }
}

#[test]
fn a_download_that_is_cut_anywhere_leaves_the_old_file() {
    let scene = Scene::new();
    let sized = "HTTP/1.1 103 Early Hints\r\n\r\nHTTP/1.1 200 OK\r\ncontent-length: 12\r\n\r\nhello, world";
    for answer in [sized.into(), format!("{CHUNKED}2;x=y\r\nhe\r\nA\r\nllo, world\r\n0\r\n")] {
        fs::write(&scene.copy, "older").unwrap();
        for cut in 0..answer.len() {
            let (call, socket) = scene.download(&answer.as_bytes()[..cut]);
            drop(socket);
            assert!(matches!(wait(call), Err(Error::ConnectionLost(_))), "{}", &answer[..cut]);
            scene.expect_only("older");
        }
        wait(scene.download(answer.as_bytes()).0).unwrap();
        scene.expect_only("hello, world");
    }
}

#[test]
fn an_answer_that_is_not_the_whole_file_is_an_error() {
    let scene = Scene::new();
    let heads = [
        "200 OK",
        "206 Partial Content\r\nContent-Length: 1",
        "999 What\r\nContent-Length: 1",
        "200 OK\r\nContent-Length: -1",
        "200 OK\r\nContent-Length: 1\r\nContent-Length: 2",
        "200 OK\r\nTransfer-Encoding: gzip",
    ];
    let chunks = ["\r\n", "1\r\nabc\r\n", "fffffffffffffffff\r\n"].map(|it| format!("{CHUNKED}{it}"));
    let endless = format!("HTTP/1.1 200 OK\r\nX: {}", "y".repeat(66_000));
    for answer in heads.map(|it| format!("HTTP/1.1 {it}\r\n\r\nab")).into_iter().chain(chunks).chain([endless]) {
        let (call, _socket) = scene.download(answer.as_bytes());
        assert!(matches!(wait(call), Err(Error::Protocol(_))), "{answer:.80}");
        scene.expect_only("older");
    }
    let moved = wait(scene.download(b"HTTP/1.1 302 Found\r\nLocation: /other\r\nContent-Length: 0\r\n\r\n").0);
    assert_eq!(moved.unwrap_err().to_string(), "the file store answered 302: Found");
}

#[test]
fn a_download_times_out_only_when_it_stands_still() {
    let scene = Scene::new();
    let (stalled, _socket) = scene.download(HALF);
    wait(scene.client.request(Target::User(2).message("chat goes on"))).unwrap();
    assert!(matches!(wait(stalled), Err(Error::Timeout)));
    scene.expect_only("older");

    let (slow, mut socket) = scene.download(CHUNKED.as_bytes());
    for byte in b"3\r\nabc\r\n0\r\n" {
        thread::sleep(PATIENCE / 8);
        socket.write_all(&[*byte]).unwrap();
    }
    wait(slow).unwrap();
    scene.expect_only("abc");
}

#[test]
fn so_does_an_upload() {
    let scene = Scene::new();
    let (stalled, _socket) = scene.upload();
    assert!(matches!(wait(stalled), Err(Error::Timeout)));

    let (slow, (mut socket, length)) = scene.upload();
    let mut body = (&socket).take(length);
    while io::copy(&mut (&mut body).take(4 << 20), &mut io::sink()).unwrap() > 0 {
        thread::sleep(PATIENCE / 8);
    }
    socket.write_all(b"HTTP/1.1 204 No Content\r\n\r\n").unwrap();
    assert_eq!(wait(slow).unwrap().id(), Some(1));
}

#[test]
fn an_early_refusal_is_heard_whether_the_store_hangs_up_or_not() {
    let scene = Scene::new();
    for hangs_up in [true, false] {
        let (call, (mut socket, _)) = scene.upload();
        socket.write_all(b"HTTP/1.1 403 Forbidden\r\nContent-Length: 9\r\n\r\ntoo\nlate\n").unwrap();
        let _kept = (!hangs_up).then_some(socket);
        assert_eq!(wait(call).unwrap_err().to_string(), "the file store answered 403: too late");
    }
}

#[test]
fn a_source_that_shrinks_is_an_error() {
    let scene = Scene::new();
    let (call, (mut socket, length)) = scene.upload();
    random_file(&scene.folder, 0);
    assert!(io::copy(&mut socket, &mut io::sink()).unwrap() < length);
    assert!(matches!(wait(call), Err(Error::File(_))));
}

#[test]
fn cancelling_or_closing_ends_a_transfer_and_clears_up() {
    let scene = Scene::new();
    for closes in [false, true] {
        let (upload, (mut sending, length)) = scene.upload();
        let (download, mut fetching) = scene.download(HALF);
        scene.await_files(3);
        for call in [upload, download] {
            if closes {
                scene.client.close()
            } else {
                call.cancel()
            };
            assert!(matches!((wait(call), closes), (Err(Error::Closed), true) | (Err(Error::Cancelled), false)));
        }
        assert!(io::copy(&mut sending, &mut io::sink()).unwrap() < length);
        assert_eq!(fetching.read(&mut [0]).unwrap(), 0);
        scene.await_files(2);
        assert_eq!(fs::read_to_string(&scene.copy).unwrap(), "older");
    }
}
