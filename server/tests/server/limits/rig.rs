//! The real binary under a memory cap, and the trial that each limit is put to.

use std::io::{BufReader, Write};
use std::net::SocketAddr;
use std::process::Command;
use std::time::{Duration, Instant};

use tempfile::TempDir;
use turms_proto::*;

use crate::client::*;
use crate::http::{self, Exchange};
use crate::process::{BINARY, Process};

/// An allocation beyond it fails, and so ends the server.
const DATA_CAP_KIB: usize = 512 << 10;
const MAX_RESIDENT_KIB: usize = 192 << 10;
/// For a debug build on a busy machine.
const QUICK: Duration = Duration::from_secs(10);

/// In place of a refusal: the request succeeds, with less than it asked for.
pub const CUT: i32 = -1;
const OK: i32 = 1000;

/// Makes something of the given size, and returns its code, close status or HTTP status.
pub type Attempt = fn(&mut Rig, usize) -> i32;

pub struct Limit {
    what: &'static str,
    /// The most that is accepted, the least that must be refused, and far more.
    sizes: [usize; 3],
    refusal: i32,
    attempt: Attempt,
}

pub fn limit(what: &'static str, [most, far]: [usize; 2], refusal: i32, attempt: Attempt) -> Limit {
    Limit { what, sizes: [most, most + 1, far], refusal, attempt }
}

impl Limit {
    /// For one that depends on how the bytes arrive.
    pub fn refused_from(mut self, least: usize) -> Self {
        self.sizes[1] = least;
        self
    }
}

pub fn capped() -> Command {
    let mut command = Command::new("bash");
    command.args(["-c", &format!("ulimit -d {DATA_CAP_KIB} && exec \"$0\" \"$@\""), BINARY]);
    command
}

pub struct Rig {
    pub server: Process,
    client: Client,
    /// Each limit has its own, who needs no record.
    pub user: i64,
    /// What the attempts at this limit have added so far.
    made: usize,
    /// Whatever those attempts share.
    pub shared_id: Option<i64>,
    _folder: TempDir,
}

impl Rig {
    pub fn start(settings: &[&str]) -> Self {
        let always = [
            "turms.gateway.session.identity-access-management.type=NOOP",
            "turms.security.password.admin-password-encoding-algorithm=SALTED_SHA256",
            // The cap in bytes, which the server cannot see by itself.
            "turms.health-check.memory.limit-bytes=536870912",
        ];
        let folder = TempDir::new().unwrap();
        let server = Process::start_as(&mut capped(), folder.path(), &[&always, settings].concat());
        Self { client: Client::logged_in(server.tcp, 1), server, user: 1, made: 0, shared_id: None, _folder: folder }
    }

    pub fn ask(&mut self, kind: RequestKind) -> i32 {
        code(&self.client.call(kind)).0
    }

    pub fn data(&mut self, kind: RequestKind) -> DataKind {
        self.client.ok(kind).unwrap()
    }

    pub fn make(&mut self, kind: RequestKind) -> i64 {
        new_id(&self.client.call(kind))
    }

    /// Adds things until there are `count`, or one is refused.
    pub fn fill(&mut self, count: usize, add: impl Fn(&mut Self, usize) -> i32) -> i32 {
        while self.made < count {
            match add(self, self.made) {
                outcome if is_success(outcome) => self.made += 1,
                refusal => return refusal,
            }
        }
        OK
    }

    pub fn admin(&self, endpoint: &str, body: &str) -> i32 {
        self.server.admin.call(endpoint, body).0.into()
    }

    pub fn try_all(mut self, limits: impl IntoIterator<Item = Limit>) {
        for Limit { what, sizes: [most, over, far], refusal, attempt } in limits {
            (self.user, self.made, self.shared_id) = (self.user + 1, 0, None);
            self.client = Client::logged_in(self.server.tcp, self.user);
            let outcome = attempt(&mut self, most);
            assert!(is_success(outcome), "{what}: {most} gets {outcome}");
            for size in [over, far] {
                let start = Instant::now();
                assert_eq!(attempt(&mut self, size), refusal, "{what}: {size}");
                assert!(start.elapsed() < QUICK, "{what}: {size} takes {:?}", start.elapsed());
            }
            assert_eq!(Client::logged_in(self.server.tcp, 1).try_send(to_user(-1, "hi")), Code::OK, "{what}");
            assert_eq!(status(self.server.admin.0, &http::request("GET /ready", "", b"")), 200, "{what}");
            let peak = self.server.memory_kib("VmHWM");
            assert!(peak < MAX_RESIDENT_KIB, "{what}: {peak} KiB");
        }
    }
}

fn is_success(outcome: i32) -> bool {
    matches!(outcome, 101 | 200 | 204 | 1000 | 1001)
}

pub fn cut_unless(is_whole: bool) -> i32 {
    if is_whole { OK } else { CUT }
}

/// The server may answer and hang up before all is sent. 0 if it does not answer.
pub fn status(address: SocketAddr, request: &[u8]) -> i32 {
    let mut stream = connect(address);
    let _ = stream.write_all(request);
    Exchange::read(&mut BufReader::new(stream)).map_or(0, |answer| answer.status().into())
}

/// Posts a form with a field and a file of these sizes.
pub fn upload(url: &str, field_bytes: usize, file_bytes: usize) -> i32 {
    let (address, path) = url.split_once("//").unwrap().1.split_once('/').unwrap();
    let part =
        |name, size| format!("--B\r\nContent-Disposition: form-data; name=\"{name}\"\r\n\r\n{}\r\n", "x".repeat(size));
    let form = part("other", field_bytes) + &part("file", file_bytes) + "--B--\r\n";
    let header = "Content-Type: multipart/form-data; boundary=B\r\n";
    status(address.parse().unwrap(), &http::request(&format!("POST /{path}"), header, form.as_bytes()))
}
