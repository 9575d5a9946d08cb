//! A Kafka producer with `acks=all`, on the codec of `kafka-protocol`. It runs on the compute pool.
//!
//! rskafka leaves Nagle's algorithm on, which makes each write wait up to 90 ms, and librdkafka has a thread for each
//! broker.

mod connection;
mod records;

use std::collections::BTreeMap;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use futures_util::future::join_all;
use kafka_protocol::ResponseError;
use kafka_protocol::messages::metadata_request::MetadataRequestTopic;
use kafka_protocol::messages::produce_request::{PartitionProduceData, TopicProduceData};
use kafka_protocol::messages::{BrokerId, MetadataRequest, ProduceRequest, TopicName};
use kafka_protocol::protocol::StrBytes;
use parking_lot::Mutex;
use smol::Timer;
use smol::future::FutureExt;

use self::connection::Broker;
use self::records::Unsent;
use super::Batch;
use crate::config::{KafkaSink, Sasl};
use crate::outbound::Outbound;
use crate::runtime::Compute;
use crate::runtime::within;

/// For a whole write, with its retries.
const TIMEOUT: Duration = Duration::from_secs(10);
const BACKOFF: Duration = Duration::from_millis(200);
/// After this long, the topics' partitions are counted again.
const METADATA_AGE: Duration = Duration::from_secs(300);
/// One that is silent must leave time to ask another.
const METADATA_TIMEOUT: Duration = Duration::from_secs(3);
/// The most is below a broker's default limit on one batch. It is halved whenever a topic's own is lower.
const BATCH_BYTES: std::ops::Range<usize> = 4 << 10..900 << 10;
/// Every broker from 2.1 to 4 speaks these.
const METADATA_VERSION: i16 = 7;
const PRODUCE_VERSION: i16 = 7;

pub(super) struct Kafka {
    compute: Compute,
    shared: Arc<Producer>,
}

struct Producer {
    settings: Arc<KafkaSink>,
    bootstrap: Vec<Broker>,
    batch_bytes: AtomicUsize,
    topics: Mutex<BTreeMap<Arc<str>, (Instant, Leaders)>>,
    brokers: Mutex<BTreeMap<(String, i32), Arc<Broker>>>,
}

/// By partition. One may have none just now.
type Leaders = Arc<[Option<Arc<Broker>>]>;

/// What a broker has said that no retry will change.
#[derive(Debug, thiserror::Error)]
#[error("the broker has answered {0:?}")]
struct Fatal(ResponseError);

fn check(code: i16) -> Result<()> {
    match ResponseError::try_from_code(code) {
        None => Ok(()),
        Some(error) if error.is_retriable() => Err(anyhow!("the broker has answered {error:?}")),
        Some(error) => Err(Fatal(error).into()),
    }
}

fn name(topic: &str) -> TopicName {
    StrBytes::from(topic.to_owned()).into()
}

impl Kafka {
    pub(super) fn new(settings: &KafkaSink, outbound: &Outbound) -> Result<Self> {
        let is_coherent = (settings.mechanism == Sasl::None) == settings.username.is_empty();
        ensure!(is_coherent, "sasl needs a mechanism and a username");
        let (scheme, settings) = (if settings.is_secure { "tls" } else { "tcp" }, Arc::new(settings.clone()));
        let url = |server| format!("{scheme}://{server}").parse().ok().filter(|url: &hyper::Uri| url.port().is_some());
        let urls =
            settings.bootstrap_servers.iter().map(url).collect::<Option<Vec<_>>>().filter(|urls| !urls.is_empty());
        let urls = urls.context("it needs bootstrap-servers, each as host:port")?;
        let bootstrap = urls.iter().map(|url| Ok(Broker::new(outbound.destination(url)?, settings.clone())));
        let (bootstrap, (topics, brokers)) = (bootstrap.collect::<Result<_>>()?, Default::default());
        Ok(Self {
            compute: outbound.compute.clone(),
            shared: Arc::new(Producer { settings, bootstrap, batch_bytes: BATCH_BYTES.end.into(), topics, brokers }),
        })
    }

    pub(super) async fn write(&self, batch: Arc<Batch>) -> Result<()> {
        let producer = self.shared.clone();
        // The codec trusts what it reads.
        let write = AssertUnwindSafe(async move { producer.write(batch).await }).catch_unwind();
        self.compute.run_async(write).await?.unwrap_or_else(|_| Err(anyhow!("an answer is not Kafka's")))
    }
}

impl Producer {
    async fn write(&self, batch: Arc<Batch>) -> Result<()> {
        let (mut last_error, mut unsent) = (None, None);
        let attempts = async {
            loop {
                match self.attempt(&batch, &mut unsent).await {
                    Err(error) if !error.is::<Fatal>() => last_error = Some(error),
                    // Some partitions may then get their share twice.
                    Err(error)
                        if matches!(error.downcast_ref(), Some(Fatal(ResponseError::MessageTooLarge)))
                            && self.shrink() =>
                    {
                        (last_error, unsent) = (Some(error), None);
                    }
                    done => return done,
                }
                self.topics.lock().clear();
                Timer::after(BACKOFF).await;
            }
        };
        let done = within(TIMEOUT, attempts).await;
        done.unwrap_or_else(|| Err(last_error.unwrap_or(anyhow!("no answer in {TIMEOUT:?}"))))
            .inspect_err(|_| self.topics.lock().clear())
    }

    fn shrink(&self) -> bool {
        self.batch_bytes
            .try_update(Relaxed, Relaxed, |bytes| Some(bytes / 2).filter(|it| BATCH_BYTES.contains(it)))
            .is_ok()
    }

    /// Goes on from where the last attempt has stopped. A partition has one request out at a time, which keeps its order.
    async fn attempt(&self, batch: &Batch, unsent: &mut Option<Vec<Unsent>>) -> Result<()> {
        let mut leaders = BTreeMap::new();
        for lines in batch.topics() {
            leaders.insert(
                &lines.topic,
                self.leaders(&lines.topic).await.with_context(|| format!("topic {}", lines.topic))?,
            );
        }
        let unsent = match unsent {
            Some(unsent) => unsent,
            None => unsent.insert(
                records::encode(batch, &leaders, (self.settings.compression, self.batch_bytes.load(Relaxed))).await?,
            ),
        };
        loop {
            let mut requests: Vec<(&Arc<Broker>, Vec<&mut Unsent>)> = Vec::new();
            for part in unsent.iter_mut().filter(|part| !part.batches.is_empty()) {
                let leader = leaders[&part.topic]
                    .get(part.partition)
                    .and_then(Option::as_ref)
                    .context("a partition has no leader")?;
                match requests.iter_mut().find(|(broker, _)| Arc::ptr_eq(broker, leader)) {
                    Some((_, parts)) => parts.push(part),
                    None => requests.push((leader, vec![part])),
                }
            }
            if requests.is_empty() {
                return Ok(());
            }
            join_all(requests.into_iter().map(|(broker, parts)| produce(broker, parts)))
                .await
                .into_iter()
                .collect::<Result<()>>()?;
        }
    }

    /// Asking makes a broker create the topic, if that is allowed.
    async fn leaders(&self, topic: &Arc<str>) -> Result<Leaders> {
        if let Some((_, leaders)) = self.topics.lock().get(topic).filter(|(since, _)| since.elapsed() < METADATA_AGE) {
            return Ok(leaders.clone());
        }
        let request = MetadataRequest::default()
            .with_topics(Some(vec![MetadataRequestTopic::default().with_name(Some(name(topic)))]));
        let known = Vec::from_iter(self.brokers.lock().values().cloned());
        let askable = Vec::from_iter(self.bootstrap.iter().chain(known.iter().map(Arc::as_ref)));
        let answer = askable[fastrand::usize(..askable.len())].call(&request, METADATA_VERSION);
        let answer = within(METADATA_TIMEOUT, answer).await.context("no answer in time")??;
        let found = answer.topics.first().context("the broker does not describe it")?;
        check(found.error_code)?;
        ensure!(!found.partitions.is_empty(), "it has no partition");

        let mut brokers = self.brokers.lock();
        let (mut before, mut by_id) = (std::mem::take(&mut *brokers), BTreeMap::<BrokerId, _>::new());
        for listed in &answer.brokers {
            let address = (listed.host.to_string(), listed.port);
            let broker =
                before.remove(&address).unwrap_or_else(|| self.bootstrap[0].at(&address.0, address.1 as u16).into());
            by_id.insert(listed.node_id, brokers.entry(address).or_insert(broker).clone());
        }
        let ids = BTreeMap::from_iter(found.partitions.iter().map(|it| (it.partition_index, it.leader_id)));
        let leaders = Leaders::from_iter((0..ids.len() as i32).map(|number| by_id.get(ids.get(&number)?).cloned()));
        self.topics.lock().insert(topic.clone(), (Instant::now(), leaders.clone()));
        Ok(leaders)
    }
}

/// Sends the first batch of each part, and takes those off that the broker has.
async fn produce(broker: &Broker, parts: Vec<&mut Unsent>) -> Result<()> {
    let partition = |part: &&mut Unsent| {
        PartitionProduceData::default().with_index(part.partition as i32).with_records(part.batches.front().cloned())
    };
    let topics = parts.chunk_by(|one, other| one.topic == other.topic).map(|parts| {
        TopicProduceData::default()
            .with_name(name(&parts[0].topic))
            .with_partition_data(parts.iter().map(partition).collect())
    });
    let request = ProduceRequest::default().with_acks(-1).with_timeout_ms(TIMEOUT.as_millis() as i32);
    let answer = broker.call(&request.with_topic_data(topics.collect()), PRODUCE_VERSION).await?;
    let outcomes = parts.into_iter().map(|part| {
        let topic = answer.responses.iter().find(|it| it.name.as_str() == &*part.topic);
        let outcome = topic.and_then(|it| it.partition_responses.iter().find(|it| it.index == part.partition as i32));
        check(outcome.context("the broker has left a partition out")?.error_code).map(|()| _ = part.batches.pop_front())
    });
    outcomes.fold(Ok(()), Result::and)
}
