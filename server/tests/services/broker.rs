//! A Kafka broker, with Kafka's own console tools to read and write beside us.

use std::fs::{self, File};
use std::process::Command;

use tempfile::TempDir;

use crate::programs::{Daemon, command, free_port, output};

const JARS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../target/kafka/*");

pub struct Broker {
    daemon: Option<Daemon>,
    pub folder: TempDir,
    pub plain: u16,
    /// With TLS and SASL, for `user` and `secret`.
    pub secure: u16,
}

impl Broker {
    pub fn start() -> Self {
        let (folder, [plain, secure, controller]) = (TempDir::new().unwrap(), [(); 3].map(|()| free_port()));
        let keys = rcgen::generate_simple_self_signed(["127.0.0.1".into()]).unwrap();
        let listeners = format!("PLAINTEXT://127.0.0.1:{plain},SASL_SSL://127.0.0.1:{secure}");
        let (jaas, scram) =
            ("listener.name.sasl_ssl", "org.apache.kafka.common.security.scram.ScramLoginModule required;");
        let settings = format!(
            "process.roles=broker,controller\nnode.id=1\ncontroller.quorum.voters=1@127.0.0.1:{controller}
             listeners={listeners},CONTROLLER://127.0.0.1:{controller}\nadvertised.listeners={listeners}
             listener.security.protocol.map=PLAINTEXT:PLAINTEXT,SASL_SSL:SASL_SSL,CONTROLLER:PLAINTEXT
             controller.listener.names=CONTROLLER\nlog.dirs=logs\nnum.partitions=6\nlog.cleaner.dedupe.buffer.size=2000000
             offsets.topic.replication.factor=1\noffsets.topic.num.partitions=1\ngroup.initial.rebalance.delay.ms=0
             ssl.keystore.type=PEM\nssl.keystore.location=keys.pem\nsasl.enabled.mechanisms=PLAIN,SCRAM-SHA-256,SCRAM-SHA-512
             {jaas}.plain.sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required user_user=secret;
             {jaas}.scram-sha-256.sasl.jaas.config={scram}\n{jaas}.scram-sha-512.sasl.jaas.config={scram}"
        );
        let (certificate, key) = (keys.cert.pem(), keys.signing_key.serialize_pem());
        for (name, text) in
            [("broker.properties", &settings), ("keys.pem", &(key + &certificate)), ("certificate.pem", &certificate)]
        {
            fs::write(folder.path().join(name), text).unwrap();
        }
        let mut broker = Self { daemon: None, folder, plain, secure };
        let users =
            [256, 512].map(|bits| format!("--add-scram SCRAM-SHA-{bits}=[name=user,password=secret]")).join(" ");
        output(
            &mut broker.java(&format!(
                "kafka.tools.StorageTool format -t AAAAAAAAAAAAAAAAAAAABQ -c broker.properties {users}"
            )),
        );
        broker.restart();
        broker
    }

    fn java(&self, line: &str) -> Command {
        let mut java = command(
            self.folder.path(),
            "java -Xmx512m -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Dlog4j2.level=OFF -cp",
        );
        java.arg(JARS).args(line.split_whitespace());
        java
    }

    /// After `kill -9`.
    pub fn restart(&mut self) {
        self.daemon = None;
        let log = File::create(self.folder.path().join("log.txt")).unwrap();
        let mut java = self.java("-Dlog4j2.level=INFO kafka.Kafka broker.properties");
        self.daemon = Some(Daemon::start(java.stdout(log.try_clone().unwrap()).stderr(log), self.plain));
    }

    pub fn add_topic(&self, name: &str, config: &str) {
        let server = format!("--bootstrap-server 127.0.0.1:{}", self.plain);
        output(
            &mut self.java(&format!(
                "org.apache.kafka.tools.TopicCommand {server} --create --topic {name} --config {config}"
            )),
        );
    }

    pub fn signal(&self, name: &str) {
        crate::process::signal(&self.daemon.as_ref().unwrap().0, name);
    }

    /// Each line is a key, a tab and a value.
    pub fn produce(&self, topic: &str, lines: &str) {
        let (path, port) = (self.folder.path().join("lines"), self.plain);
        fs::write(&path, lines).unwrap();
        let line = format!(
            "org.apache.kafka.tools.ConsoleProducer --bootstrap-server 127.0.0.1:{port} --topic {topic} --property parse.key=true"
        );
        output(self.java(&line).stdin(File::open(path).unwrap()));
    }

    /// Each record's partition, key and value.
    pub fn consume(&self, topic: &str) -> Vec<[String; 3]> {
        let line = format!(
            "org.apache.kafka.tools.consumer.ConsoleConsumer --bootstrap-server 127.0.0.1:{} --topic {topic} --from-beginning
             --timeout-ms 10000 --property print.key=true --property print.partition=true",
            self.plain
        );
        let printed = String::from_utf8(output(&mut self.java(&line))).unwrap();
        printed
            .lines()
            .filter_map(|line| Vec::from_iter(line.splitn(3, '\t').map(String::from)).try_into().ok())
            .collect()
    }
}

impl Drop for Broker {
    fn drop(&mut self) {
        crate::process::show_if_failing(&self.folder.path().join("log.txt"));
    }
}
