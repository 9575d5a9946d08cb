//! Starting each server on loopback, and reading what it uses.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::time::Duration;

use tempfile::TempDir;

use crate::dialect::Dialect;
use crate::loads::{Load, MOST_USERS, Transport};
use crate::process::{Process, strs};

const FIRST_GROUP: i64 = 1_000_000;
const ADMINS: usize = 16;

pub enum Contender {
    Floor,
    /// With its settings, and the folder that has its users.
    Ours(PathBuf, Vec<String>, TempDir),
    Nats(PathBuf),
    /// It syncs each message, as ours does.
    JetStream(PathBuf),
    Mosquitto(PathBuf),
}

pub struct Server {
    pub address: SocketAddr,
    pub dialect: Dialect,
    pub tls: Option<Arc<rustls::ClientConfig>>,
    pub groups: Vec<i64>,
    pid: u32,
    _owner: Box<dyn std::any::Any>,
}

struct Peer(Child, #[expect(dead_code, reason = "it is kept to be dropped")] TempDir);

impl Drop for Peer {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

/// On the disk, where the system's own may be in memory.
fn new_folder() -> TempDir {
    TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap()
}

fn in_parallel(count: usize, work: impl Fn(usize) + Sync) {
    std::thread::scope(|threads| {
        let work = &work;
        (0..ADMINS).for_each(|first| drop(threads.spawn(move || (first..count).step_by(ADMINS).for_each(work))));
    });
}

impl Contender {
    pub fn ours(program: PathBuf, settings: Vec<String>) -> Self {
        let (program, folder) = (program.canonicalize().unwrap(), new_folder());
        let mut server = Process::start_as(&mut Command::new(&program), folder.path(), &strs(&settings));
        in_parallel(MOST_USERS, |index| server.admin.add_user(index as i64 + 1));
        server.admin.call("PUT /groups/types?ids=0", r#"{"groupSizeLimit": 100000}"#);
        server.terminate();
        Self::Ours(program, settings, folder)
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Floor => "floor",
            Self::Ours(..) => "ours",
            Self::Nats(_) => "NATS",
            Self::JetStream(_) => "JetStream, synced",
            Self::Mosquitto(_) => "Mosquitto",
        }
    }

    pub fn start(&self, load: &Load) -> Server {
        let (folder, address) = (new_folder(), TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap());
        let configured = |program: &Path, text: String| {
            fs::write(folder.path().join("settings"), text).unwrap();
            (program.into(), ["-c".into(), folder.path().join("settings").display().to_string()])
        };
        let (dialect, (program, arguments)) = match self {
            Self::Ours(program, settings, users) => {
                return start_ours(program, settings.clone(), users.path(), folder, load);
            }
            Self::Floor => {
                (Dialect::Floor, (std::env::current_exe().unwrap(), ["--be-floor".into(), address.to_string()]))
            }
            Self::Nats(program) => (Dialect::Nats, configured(program, format!("listen: {address}"))),
            Self::JetStream(program) => {
                let store = format!("jetstream {{ store_dir: {:?}, sync_interval: always }}", folder.path());
                (Dialect::JetStream, configured(program, format!("listen: {address}\n{store}")))
            }
            Self::Mosquitto(program) => {
                let rules = "allow_anonymous true\nset_tcp_nodelay true\nmax_queued_messages 0\n";
                (Dialect::Mqtt, configured(program, format!("listener {} 127.0.0.1\n{rules}", address.port())))
            }
        };
        let peer = Peer(Command::new(program).args(arguments).stderr(Stdio::null()).spawn().unwrap(), folder);
        let mut attempts = (0..200).inspect(|_| std::thread::sleep(Duration::from_millis(50)));
        let socket = attempts.find_map(|_| TcpStream::connect(address).ok()).expect("the server does not listen");
        if dialect == Dialect::JetStream {
            add_stream(socket);
        }
        let groups = (FIRST_GROUP..).take(load.users).collect();
        Server { address, dialect, tls: None, groups, pid: peer.0.id(), _owner: Box::new(peer) }
    }
}

fn add_stream(mut socket: TcpStream) {
    let stream = r#"{"name":"all","subjects":["m.*"],"storage":"file"}"#;
    let create = format!("PUB $JS.API.STREAM.CREATE.all a.0 {}\r\n{stream}\r\n", stream.len());
    write!(socket, "CONNECT {{\"verbose\":false}}\r\nSUB a.0 0\r\n{create}").unwrap();
    let answer = BufReader::new(socket).lines().map(Result::unwrap).find(|line| line.starts_with('{')).unwrap();
    assert!(!answer.contains("\"error\""), "{answer}");
}

/// Returns what trusts its certificate.
fn turn_tls_on(folder: &Path, settings: &mut Vec<String>) -> Arc<rustls::ClientConfig> {
    let issued = rcgen::generate_simple_self_signed(["127.0.0.1".into()]).unwrap();
    fs::write(folder.join("cert.pem"), issued.cert.pem()).unwrap();
    fs::write(folder.join("key.pem"), issued.signing_key.serialize_pem()).unwrap();
    let names = ["enabled=true", "certificate=cert.pem", "certificate-private-key=key.pem"];
    settings.extend(names.map(|it| format!("turms.gateway.tcp.ssl.{it}")));
    let mut roots = rustls::RootCertStore::empty();
    roots.add(issued.cert.der().clone()).unwrap();
    let config = rustls::ClientConfig::builder_with_provider(rustls::crypto::aws_lc_rs::default_provider().into());
    config.with_safe_default_protocol_versions().unwrap().with_root_certificates(roots).with_no_client_auth().into()
}

fn start_ours(program: &Path, mut settings: Vec<String>, users: &Path, folder: TempDir, load: &Load) -> Server {
    crate::process::copy_data(users, folder.path());
    settings.extend([
        format!("turms.runtime.worker-threads={}", load.workers),
        // The users take what is left of the cores.
        "turms.health-check.cpu.unhealthy-load-threshold-percentage=100".into(),
    ]);
    let tls = (load.transport == Transport::Tls).then(|| turn_tls_on(folder.path(), &mut settings));
    let server = Process::start_as(&mut Command::new(program), folder.path(), &strs(&settings));
    let size = load.group_size.unwrap_or(usize::MAX);
    let groups =
        Vec::from_iter((0..load.users / size).map(|group| server.admin.add_group((group * size) as i64 + 1, &[])));
    in_parallel(groups.len() * size, |index| {
        if index % size > 0 {
            let member = serde_json::json!({"groupId": groups[index / size], "userId": index + 1, "role": "MEMBER"});
            server.admin.post("/groups/members", member);
        }
    });
    let (address, dialect) = match load.transport {
        Transport::WebSocket => (server.address("WebSocket"), Dialect::TurmsOnWebSocket),
        _ => (server.tcp, Dialect::Turms),
    };
    Server { address, dialect, tls, groups, pid: server.child.id(), _owner: Box::new((server, folder)) }
}

impl Server {
    /// Of all its threads, in the kernel too.
    pub fn cpu(&self) -> Duration {
        let threads = fs::read_dir(format!("/proc/{}/task", self.pid)).unwrap();
        let figures = threads.filter_map(|thread| fs::read_to_string(thread.ok()?.path().join("schedstat")).ok());
        Duration::from_nanos(figures.map(|line| line.split(' ').next().unwrap().parse::<u64>().unwrap()).sum())
    }

    pub fn resident_mib(&self) -> usize {
        crate::process::memory_kib(self.pid, "VmRSS") >> 10
    }
}
