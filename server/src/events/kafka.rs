//! Kafka, through rskafka, which always asks for `acks=all`.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use rskafka::BackoffConfig;
use rskafka::chrono::DateTime;
use rskafka::client::partition::{Compression, PartitionClient, UnknownTopicHandling};
use rskafka::client::{Client, ClientBuilder, Credentials, SaslConfig};
use rskafka::record::Record;
use smol::lock::Mutex;
use tokio::task::JoinSet;

use super::Batch;
use super::batch::Lines;
use crate::config::{self, KafkaSink, Sasl};
use crate::model::{Map, now};
use crate::outbound::Outbound;
use crate::runtime::Backend;

/// For a whole write. rskafka itself would wait for ever for a broker that has gone silent.
const TIMEOUT: Duration = Duration::from_secs(10);
/// For its own retries, which follow a partition's leader.
const RETRY_TIME: Duration = Duration::from_secs(2);
/// After this long, the topics' partitions are counted again.
const METADATA_AGE: Duration = Duration::from_secs(300);
/// Below a broker's default limit on one batch.
const MAX_REQUEST_BYTES: usize = 900 << 10;
/// The most that a record takes beside its key and value.
const RECORD_BYTES: usize = 32;

pub(super) struct Kafka {
    backend: Arc<Backend>,
    shared: Arc<Shared>,
}

struct Shared {
    settings: KafkaSink,
    tls: Option<Arc<rustls::ClientConfig>>,
    session: Mutex<Option<Session>>,
}

type Partitions = Arc<[Arc<PartitionClient>]>;

struct Session {
    client: Client,
    since: Instant,
    topics: Map<Arc<str>, Partitions>,
}

/// As the Java producer chooses it.
fn partition(key: &[u8], count: usize) -> usize {
    (murmur2::murmur2(key, murmur2::KAFKA_SEED) & i32::MAX as u32) as usize % count
}

impl Kafka {
    pub(super) fn new(settings: &KafkaSink, outbound: &Outbound) -> Result<Self> {
        let has_port = |server: &String| server.rsplit_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_ok());
        let servers = &settings.bootstrap_servers;
        ensure!(!servers.is_empty() && servers.iter().all(has_port), "it needs bootstrap-servers, each as host:port");
        ensure!(
            (settings.mechanism == Sasl::None) == settings.username.is_empty(),
            "sasl needs a mechanism and a username"
        );
        let tls = settings.is_secure.then(|| outbound.tls()).transpose()?;
        Ok(Self {
            backend: outbound.backend()?,
            shared: Arc::new(Shared { settings: settings.clone(), tls, session: Mutex::default() }),
        })
    }

    pub(super) async fn write(&self, batch: Arc<Batch>) -> Result<()> {
        let shared = self.shared.clone();
        let written = self.backend.run(async move {
            let written =
                tokio::time::timeout(TIMEOUT, shared.write(batch)).await.context("no answer in time").flatten();
            // Its connections may be dead without a word.
            written.inspect_err(|_| drop(shared.session.try_lock().map(|mut session| session.take())))
        });
        written.await.context("the Kafka client has failed")?
    }
}

impl Shared {
    async fn write(&self, batch: Arc<Batch>) -> Result<()> {
        let compression = match self.settings.compression {
            config::Compression::None => Compression::NoCompression,
            config::Compression::Gzip => Compression::Gzip,
            config::Compression::Lz4 => Compression::Lz4,
            config::Compression::Snappy => Compression::Snappy,
            config::Compression::Zstd => Compression::Zstd,
        };
        let mut writes = JoinSet::new();
        for lines in batch.topics() {
            let partitions = self.partitions(&lines.topic).await.with_context(|| format!("topic {}", lines.topic))?;
            for (client, requests) in partitions.iter().cloned().zip(requests(lines, partitions.len())) {
                // One after the other, which keeps each key's order.
                writes.spawn(async move {
                    for records in requests {
                        client.produce(records, compression).await?;
                    }
                    anyhow::Ok(())
                });
            }
        }
        while let Some(written) = writes.join_next().await {
            written??;
        }
        Ok(())
    }

    async fn partitions(&self, topic: &Arc<str>) -> Result<Partitions> {
        let mut kept = self.session.lock().await;
        let Session { client, topics, .. } = match kept.take().filter(|session| session.since.elapsed() < METADATA_AGE)
        {
            Some(session) => kept.insert(session),
            None => {
                kept.insert(Session { client: self.connect().await?, since: Instant::now(), topics: Map::default() })
            }
        };
        if let Some(partitions) = topics.get(topic) {
            return Ok(partitions.clone());
        }
        // Asking about it makes a broker create it, if that is allowed.
        let mut partitions = vec![Arc::new(client.partition_client(&**topic, 0, UnknownTopicHandling::Retry).await?)];
        let known =
            client.list_topics().await?.into_iter().find(|it| it.name == **topic).context("it does not exist")?;
        for number in 1..known.partitions.len() as i32 {
            partitions.push(client.partition_client(&**topic, number, UnknownTopicHandling::Retry).await?.into());
        }
        Ok(topics.entry(topic.clone()).or_insert(partitions.into()).clone())
    }

    async fn connect(&self) -> Result<Client> {
        let KafkaSink { bootstrap_servers, mechanism, username, password, .. } = &self.settings;
        let backoff =
            BackoffConfig { max_backoff: RETRY_TIME / 4, deadline: Some(RETRY_TIME), ..BackoffConfig::default() };
        let mut builder = ClientBuilder::new(bootstrap_servers.clone()).client_id("turms").backoff_config(backoff);
        if let Some(tls) = &self.tls {
            builder = builder.tls_config(tls.clone());
        }
        let credentials = Credentials::new(username.clone(), password.0.clone());
        let builder = match mechanism {
            Sasl::None => builder,
            Sasl::Plain => builder.sasl_config(SaslConfig::Plain(credentials)),
            Sasl::ScramSha256 => builder.sasl_config(SaslConfig::ScramSha256(credentials)),
            Sasl::ScramSha512 => builder.sasl_config(SaslConfig::ScramSha512(credentials)),
        };
        Ok(builder.build().await?)
    }
}

/// For each partition, its records in requests that are small enough. Those without a key all go to one.
fn requests(lines: &Lines, count: usize) -> impl Iterator<Item = Vec<Vec<Record>>> + use<> {
    let (timestamp, anywhere) = (DateTime::from_timestamp_millis(now()).unwrap_or_default(), fastrand::usize(..count));
    let mut partitions = vec![(Vec::<Vec<_>>::new(), 0); count];
    for (key, json) in lines.events() {
        let (requests, room) = &mut partitions[if key.is_empty() { anywhere } else { partition(key, count) }];
        let size = RECORD_BYTES + key.len() + json.len();
        let record = Record {
            key: (!key.is_empty()).then(|| key.into()),
            value: Some(json.into()),
            headers: Default::default(),
            timestamp,
        };
        match requests.last_mut().filter(|_| size <= *room) {
            Some(records) => records.push(record),
            None => (requests.push(vec![record]), *room = MAX_REQUEST_BYTES).0,
        }
        *room = room.saturating_sub(size);
    }
    partitions.into_iter().map(|(requests, _)| requests)
}
