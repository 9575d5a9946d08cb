//! The settings of the collector, of chat events, of their sinks, and of the hook.

use std::net::{IpAddr, Ipv4Addr};
use std::path::PathBuf;

use super::declare::{Entry, Node, Value, join};
use super::settings::Count;
use super::{Rule, Secret, Ssl, Topic, Url, Within};

const MIB: usize = 1 << 20;

sections! {
    pub struct Collector {
        /// Whether to take apps' events over HTTP.
        enabled: bool = false,
        /// The address to listen on. Any but loopback needs a write key.
        host: IpAddr = Ipv4Addr::LOCALHOST.into(),
        /// The port. 0 takes a free one.
        port: u16 = 8520,
        /// Connections that the kernel holds until they are accepted.
        backlog: Count = Within(4096),
        ssl: Ssl,
        /// If there are any, a request needs one.
        write_keys: Secret<Vec<String>>,
        /// Where events go. AUTO is Kafka if it has brokers, and else files.
        sink: SinkKind = SinkKind::Auto,
        /// The topic, or the folder, of an event that no rule sends elsewhere.
        topic: Topic = Topic("events".into()),
        /// [What is done](collector.md#rules) to each event, in order.
        rules: Vec<Rule>,
        /// The largest body as it is sent.
        max_body_size_bytes: Within<1024, { 16 * MIB }> = Within(MIB),
        /// The largest body once gzip is undone.
        max_inflated_size_bytes: Within<1024, { 16 * MIB }> = Within(4 * MIB),
        /// The largest event, after the rules. Kafka refuses more than 1 MiB unless it is told otherwise.
        max_event_size_bytes: Within<64, { 16 * MIB }> = Within(MIB / 2),
        /// Time for a request to arrive, from its first byte.
        request_read_timeout_millis: Count = Within(30_000),
        /// Time for a connection to begin its next request.
        idle_timeout_millis: Count = Within(180_000),
        /// How long the sink may take over a write before requests get 503.
        sink_timeout_millis: Count = Within(5000),
    }

    pub struct ChatEvents {
        /// Whether what happens in chat goes to a sink.
        enabled: bool = false,
        /// Which one. AUTO is the webhook if it has a URL, else Kafka if it has brokers, and else files.
        sink: SinkKind = SinkKind::Auto,
        /// The topic, or the folder.
        topic: Topic = Topic("chat".into()),
        /// Whether messages are reported.
        [in "types"] message: bool = true,
        /// Whether users' statuses are.
        [in "types"] presence: bool = true,
        /// Whether groups' members are.
        [in "types"] membership: bool = true,
        /// Whether relationships and friend requests are.
        [in "types"] friendship: bool = true,
    }

    pub struct Sinks {
        file: FileSink,
        kafka: KafkaSink,
        webhook: Webhook = Webhook { timeout_millis: Within(15_000), ..Webhook::default() },
        /// The size at which a webhook's batch takes no further event.
        [in "webhook"] batch_size_bytes: Within<1, { 16 * MIB }> = Within(64 << 10),
    }

    pub struct FileSink {
        /// The folder. Empty means `events` in the data folder.
        dir: Option<PathBuf>,
        /// The size at which the next file is begun.
        max_file_size_mb: Count = Within(128),
        /// The age at which it is.
        max_file_age_seconds: Count = Within(3600),
        /// How many files of a topic are kept. 0 keeps all.
        max_files: u32 = 0,
    }

    pub struct KafkaSink {
        /// Some of the brokers, each as `host:port`.
        bootstrap_servers: Vec<String>,
        /// How batches are compressed.
        compression: Compression = Compression::Lz4,
        /// Whether to speak TLS.
        [as "ssl.enabled"] is_secure: bool = false,
        /// How to log in.
        [in "sasl"] mechanism: Sasl = Sasl::None,
        /// As whom.
        [in "sasl"] username: String,
        /// With which password.
        [in "sasl"] password: Secret,
    }

    pub struct Webhook {
        /// Where to POST.
        url: Option<Url>,
        /// What signs the requests: `whsec_` and base64, or any other text as it is.
        secret: Secret,
        /// Time for an answer.
        timeout_millis: Count = Within(2000),
    }

    pub struct Hooks {
        before_send: Webhook,
        /// What happens to a message when the hook fails or is late.
        [in "before-send"] on_failure: HookFailure = HookFailure::Refuse,
    }
}

choices! {
    pub enum SinkKind {
        Auto = "AUTO",
        File = "FILE",
        Kafka = "KAFKA",
        Webhook = "WEBHOOK",
    }

    pub enum Compression {
        None = "NONE",
        Gzip = "GZIP",
        Lz4 = "LZ4",
        Snappy = "SNAPPY",
        Zstd = "ZSTD",
    }

    pub enum Sasl {
        None = "NONE",
        Plain = "PLAIN",
        ScramSha256 = "SCRAM_SHA_256",
        ScramSha512 = "SCRAM_SHA_512",
    }

    pub enum HookFailure {
        Refuse = "REFUSE",
        Allow = "ALLOW",
    }
}
