//! MongoDB and Redis in their various shapes, and nodes on top of them.

use std::fs::{self, File};
use std::sync::LazyLock;

use mongodb::bson::{Document, doc};
use mongodb::{Client, Database};
use tempfile::TempDir;
use tokio::runtime::{Builder, Runtime};

use crate::client::eventually;
use crate::process::{Process, strs};
use crate::programs::{Daemon, command, free_port, run};

const TOOLS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../target/cluster/bin");

static TOKIO: LazyLock<Runtime> = LazyLock::new(|| Builder::new_current_thread().enable_all().build().unwrap());

/// With a client of its own.
pub fn with_database<T>(uri: &str, work: impl AsyncFnOnce(Database) -> T) -> T {
    TOKIO.block_on(async {
        let client = Client::with_uri_str(uri).await.unwrap();
        work(client.default_database().unwrap_or(client.database("admin"))).await
    })
}

fn order(port: u16, command: Document) -> mongodb::error::Result<Document> {
    with_database(&format!("mongodb://127.0.0.1:{port}/?directConnection=true"), async |it| {
        it.run_command(command).await
    })
}

fn start(folder: &TempDir, line: &str, port: u16) -> Daemon {
    let log = File::create(folder.path().join(format!("{port}.log"))).unwrap();
    Daemon::start(command(folder.path(), &format!("{TOOLS}/{line}")).stdout(log), port)
}

pub struct Mongo {
    pub daemons: Vec<Daemon>,
    /// Those that clients connect to.
    ports: Vec<u16>,
    folder: TempDir,
}

impl Mongo {
    fn empty() -> Self {
        Self { daemons: Vec::new(), ports: Vec::new(), folder: TempDir::new().unwrap() }
    }

    fn add(&mut self, options: &str) -> u16 {
        let port = free_port();
        fs::create_dir(self.folder.path().join(port.to_string())).unwrap();
        let line = format!(
            "mongod --dbpath {port} --port {port} --bind_ip 127.0.0.1 --nounixsocket --wiredTigerCacheSizeGB 0.25 {options}"
        );
        self.daemons.push(start(&self.folder, &line, port));
        port
    }

    fn add_set(&mut self, name: &str, size: usize, role: &str) -> Vec<u16> {
        let ports = Vec::from_iter((0..size).map(|_| self.add(&format!("--replSet {name} {role}"))));
        let members = ports.iter().zip(0..).map(|(port, id)| doc! {"_id": id, "host": format!("127.0.0.1:{port}")});
        let settings = doc! {"electionTimeoutMillis": if size == 1 { 1000 } else { 5000 }};
        order(
            ports[0],
            doc! {"replSetInitiate": {"_id": name, "members": Vec::from_iter(members), "settings": settings}},
        )
        .unwrap();
        eventually(|| primary(&ports).is_some());
        ports
    }

    pub fn lone() -> Self {
        let mut mongo = Self::empty();
        mongo.ports = vec![mongo.add("")];
        mongo
    }

    pub fn replica_set(size: usize) -> Self {
        let mut mongo = Self::empty();
        mongo.ports = mongo.add_set("set", size, "");
        mongo
    }

    /// Two shards behind a mongos.
    pub fn sharded() -> Self {
        let (mut mongo, port) = (Self::empty(), free_port());
        let config = mongo.add_set("config", 1, "--configsvr")[0];
        let line =
            format!("mongos --configdb config/127.0.0.1:{config} --port {port} --bind_ip 127.0.0.1 --nounixsocket");
        mongo.daemons.push(start(&mongo.folder, &line, port));
        for name in ["a", "b"] {
            let shard = mongo.add_set(name, 1, "--shardsvr")[0];
            order(port, doc! {"addShard": format!("{name}/127.0.0.1:{shard}")}).unwrap();
        }
        mongo.ports = vec![port];
        mongo
    }

    pub fn uri(&self, database: &str) -> String {
        format!(
            "mongodb://{}/{database}",
            Vec::from_iter(self.ports.iter().map(|it| format!("127.0.0.1:{it}"))).join(",")
        )
    }

    pub fn step_down(&self) {
        let old = primary(&self.ports).unwrap();
        order(old, doc! {"replSetStepDown": 20}).unwrap();
        eventually(|| primary(&self.ports).is_some_and(|new| new != old));
    }
}

fn primary(ports: &[u16]) -> Option<u16> {
    let leads = |port: &u16| order(*port, doc! {"hello": 1}).is_ok_and(|it| it.get_bool("isWritablePrimary").unwrap());
    ports.iter().copied().find(leads)
}

pub struct Redis {
    pub daemons: Vec<Daemon>,
    pub uri: String,
    pub folder: TempDir,
    port: u16,
}

impl Redis {
    fn new(uri: impl FnOnce(u16) -> String) -> Self {
        let port = free_port();
        Self { daemons: Vec::new(), uri: uri(port), folder: TempDir::new().unwrap(), port }
    }

    fn add(&mut self, port: u16, options: &str) {
        let line = format!("redis-server --bind 127.0.0.1 --port {port} --dbfilename {port}.rdb {options}");
        self.daemons.push(start(&self.folder, &line, port));
    }

    fn ask(&self, line: &str) -> String {
        String::from_utf8(run(self.folder.path(), &format!("{TOOLS}/redis-cli {line}"))).unwrap()
    }

    pub fn single() -> Self {
        let mut redis = Self::new(|port| format!("redis://127.0.0.1:{port}"));
        redis.restart();
        redis
    }

    /// Empty.
    pub fn restart(&mut self) {
        self.daemons.clear();
        self.add(self.port, "");
    }

    /// With a password too. Its certificate is `certificate.pem`.
    pub fn with_tls() -> Self {
        let mut redis = Self::new(|port| format!("rediss://:s%40cret@localhost:{port}"));
        let keys = rcgen::generate_simple_self_signed(["localhost".into()]).unwrap();
        fs::write(redis.folder.path().join("certificate.pem"), keys.cert.pem()).unwrap();
        fs::write(redis.folder.path().join("key.pem"), keys.signing_key.serialize_pem()).unwrap();
        let files = "--tls-cert-file certificate.pem --tls-key-file key.pem --tls-auth-clients no";
        redis.add(redis.port, &format!("--port 0 --tls-port {} {files} --requirepass s@cret", redis.port));
        redis
    }

    /// The master comes first, then its replica.
    pub fn sentinel() -> Self {
        let mut redis = Self::new(|port| format!("redis-sentinel://127.0.0.1:{port}?sentinelServiceName=chat"));
        let (master, port) = (free_port(), redis.port);
        redis.add(master, "--repl-diskless-sync-delay 0");
        redis.add(free_port(), &format!("--replicaof 127.0.0.1 {master}"));
        eventually(|| redis.ask(&format!("-p {master} info replication")).contains("state=online"));
        let rules = format!("sentinel monitor chat 127.0.0.1 {master} 1\nsentinel down-after-milliseconds chat 500");
        fs::write(redis.folder.path().join("sentinel.conf"), format!("bind 127.0.0.1\nport {port}\n{rules}")).unwrap();
        redis.daemons.push(start(&redis.folder, "redis-sentinel sentinel.conf", port));
        eventually(|| redis.ask(&format!("-p {port} sentinel replicas chat")).contains("master-link-status\nok"));
        redis
    }

    pub fn cluster() -> Self {
        let mut redis = Self::new(|port| format!("redis-cluster://127.0.0.1:{port}"));
        let ports = [redis.port, free_port(), free_port()];
        for port in ports {
            redis.add(
                port,
                &format!("--cluster-enabled yes --cluster-config-file {port}.conf --cluster-port {}", free_port()),
            );
        }
        redis.ask(&format!("--cluster create {} --cluster-yes", ports.map(|it| format!("127.0.0.1:{it}")).join(" ")));
        eventually(|| ports.iter().all(|it| redis.ask(&format!("-p {it} cluster info")).contains("cluster_state:ok")));
        redis
    }
}

pub fn settings(mongo: &Mongo, database: &str, redis: &Redis) -> Vec<String> {
    vec![format!("turms.mongo.uri={}", mongo.uri(database)), format!("turms.redis.uri={}", redis.uri)]
}

/// Named `n0`, `n1` and so on.
pub struct Nodes {
    pub all: Vec<Process>,
    pub folders: Vec<TempDir>,
    settings: Vec<String>,
}

impl Nodes {
    pub fn start(count: usize, settings: Vec<String>) -> Self {
        let folders = (0..count).map(|_| TempDir::new().unwrap()).collect();
        let mut nodes = Self { all: Vec::new(), folders, settings };
        nodes.all = (0..count).map(|node| nodes.start_one(node, &[])).collect();
        nodes
    }

    fn start_one(&self, node: usize, more: &[String]) -> Process {
        let own = [&self.settings, more, &[format!("turms.cluster.node.id=n{node}")]].concat();
        Process::start(self.folders[node].path(), &strs(&own))
    }

    /// On the same port for clients.
    pub fn restart(&mut self, node: usize) {
        self.all[node].kill();
        self.all[node] = self.start_one(node, &[format!("turms.gateway.tcp.port={}", self.all[node].tcp.port())]);
    }
}
