//! Events on their way out: batches of JSON lines, and the sinks that take them.

mod batch;
mod file;
#[cfg(feature = "kafka")]
mod kafka;
mod webhook;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Context, Result};

pub use self::batch::Batch;
pub use self::webhook::Webhook;
use crate::config::{Settings, SinkKind};
use crate::outbound::Outbound;

/// What a batch should hold for a sink that is not a webhook.
const BATCH_BYTES: usize = 1 << 20;

pub struct Sink {
    kind: SinkKind,
    outlet: Outlet,
    /// The size at which a batch is large enough.
    pub batch_bytes: usize,
    is_failing: AtomicBool,
}

enum Outlet {
    File(file::Files),
    #[cfg(feature = "kafka")]
    Kafka(kafka::Kafka),
    Webhook(Box<Webhook>),
}

/// Those that are in use. If both are of one kind, they are one.
pub struct Sinks {
    pub collector: Option<Arc<Sink>>,
    pub chat: Option<Arc<Sink>>,
}

impl Sinks {
    /// It touches neither the disk nor the network.
    pub fn new(settings: &Settings, outbound: &Outbound) -> Result<Self> {
        let choose = |kind, takes_webhook| match kind {
            SinkKind::Auto if takes_webhook && settings.sink.webhook.url.is_some() => SinkKind::Webhook,
            SinkKind::Auto if !settings.sink.kafka.bootstrap_servers.is_empty() => SinkKind::Kafka,
            SinkKind::Auto => SinkKind::File,
            kind => kind,
        };
        let open = |kind| Sink::new(kind, settings, outbound).map(Arc::new);
        let collector = settings.collector.enabled.then(|| open(choose(settings.collector.sink, false))).transpose()?;
        let chat = settings.events.enabled.then(|| choose(settings.events.sink, true));
        let chat = chat.map(|kind| collector.clone().filter(|sink| sink.kind == kind).map_or_else(|| open(kind), Ok));
        Ok(Self { chat: chat.transpose()?, collector })
    }

    /// Mends what a crash has left. The data folder must be locked.
    pub fn recover(&self) -> Result<()> {
        let mut files = self.collector.iter().chain(&self.chat).filter_map(|sink| match &sink.outlet {
            Outlet::File(files) => Some(files),
            _ => None,
        });
        files.next().map_or(Ok(()), file::Files::recover).context("turms.sink.file")
    }
}

impl Sink {
    fn new(kind: SinkKind, settings: &Settings, outbound: &Outbound) -> Result<Self> {
        let sinks = &settings.sink;
        let (outlet, batch_bytes) = match kind {
            #[cfg(not(feature = "kafka"))]
            SinkKind::Kafka => return Err(crate::config::left_out("kafka")),
            #[cfg(feature = "kafka")]
            SinkKind::Kafka => {
                (Outlet::Kafka(kafka::Kafka::new(&sinks.kafka, outbound).context("turms.sink.kafka")?), BATCH_BYTES)
            }
            SinkKind::Webhook => {
                let webhook = Webhook::new(&sinks.webhook, outbound).context("turms.sink.webhook")?;
                (Outlet::Webhook(webhook.into()), sinks.batch_size_bytes.0)
            }
            SinkKind::File | SinkKind::Auto => {
                (Outlet::File(file::Files::new(&sinks.file, &settings.data_dir)?), BATCH_BYTES)
            }
        };
        Ok(Self { kind, outlet, batch_bytes, is_failing: AtomicBool::new(false) })
    }

    /// True means that the sink has every event durably. After false it may have some.
    pub async fn write(&self, batch: Arc<Batch>) -> bool {
        let written = match &self.outlet {
            Outlet::File(files) => files.write(batch).await,
            #[cfg(feature = "kafka")]
            Outlet::Kafka(kafka) => kafka.write(batch).await,
            Outlet::Webhook(webhook) => webhook.write(&batch, self.batch_bytes).await,
        };
        // One line when writes start to fail, and one when they stop.
        match (self.is_failing.swap(written.is_err(), Relaxed), &written) {
            (false, Err(error)) => {
                tracing::error!("the {:?} sink fails: {}", self.kind, format!("{error:#}").escape_debug())
            }
            (true, Ok(())) => tracing::info!("the {:?} sink works again", self.kind),
            _ => {}
        }
        written.is_ok()
    }
}
