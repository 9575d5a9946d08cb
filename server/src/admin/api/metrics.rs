//! The meters: as Turms' JSON, as CSV, and in Prometheus' text format. No name or tag comes from a user.

use std::fmt::Write;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use hyper::StatusCode;

use super::prelude::*;
use crate::cluster::WorkerMeters;
use crate::health::{self, Fault};
use crate::runtime::{self, Histogram, Meter};
use crate::service::Service;

use self::Statistic::{Counter, Gauge};

pub(super) fn endpoints() -> Vec<Endpoint> {
    let names = async |call: Call| Ok(Reply::list(collect(&call.service).iter().map(|it| it.name.into()).collect()));
    vec![
        endpoint("GET", "/metrics", Access::AnyAdmin, "Shows metrics", as_json).query([
            param("names", TEXTS),
            param("tags", TEXTS),
            param("returnDescription", Bool),
            param("returnAvailableTags", Bool),
        ]),
        endpoint("GET", "/metrics/names", Access::AnyAdmin, "Lists the metrics", names),
        endpoint("GET", "/metrics/csv", Access::AnyAdmin, "Shows metrics as CSV", as_csv)
            .query([required("names", TEXTS)]),
        endpoint("GET", "/metrics/prometheus", Access::AnyAdmin, "Shows metrics for Prometheus", as_text)
            .query([param("names", TEXTS)]),
    ]
}

struct Metric {
    name: &'static str,
    help: &'static str,
    statistic: Statistic,
    /// Empty if its one sample has no tag.
    tag: &'static str,
    samples: Vec<(String, f64)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Statistic {
    Counter,
    Gauge,
    /// Its samples are the counts up to each bound, and it has their sum.
    Histogram(f64),
}

type Pick = fn(&WorkerMeters) -> &Meter;

const OF_WORKERS: &[(&str, Statistic, &str, Pick)] = &[
    ("turms.connections", Gauge, "Open connections.", |it| &it.connections),
    ("turms.business.user.logged_in", Counter, "Logins.", |it| &it.logins),
    ("turms.pool.lent.bytes", Gauge, "Read buffers in use, of which each worker keeps one.", |it| &it.pool_lent_bytes),
    ("turms.pool.idle.bytes", Gauge, "Read buffers kept for reuse.", |it| &it.pool_idle_bytes),
    ("turms.pool.ceiling.bytes", Gauge, "The most that read buffers may take.", |it| &it.pool_ceiling_bytes),
    ("turms.queue.connections", Gauge, "Connections whose input waits for room.", |it| &it.waiting_connections),
    ("turms.queue.sends", Gauge, "Messages on their way to the disk.", |it| &it.uncommitted_sends),
    ("turms.queue.unsent.bytes", Gauge, "What clients have yet to read.", |it| &it.unsent_bytes),
    ("turms.connections.cut_off", Counter, "Closed for falling behind, or to free memory.", |it| &it.cut_off),
    ("turms.collector.events.stored", Counter, "Events that the sink has.", |it| &it.stored_events),
    ("turms.collector.events.refused", Counter, "Events refused one by one.", |it| &it.refused_events),
    ("turms.collector.requests.refused", Counter, "Requests refused as a whole.", |it| &it.refused_posts),
    ("turms.collector.requests.deferred", Counter, "Requests that got 503.", |it| &it.deferred_posts),
    ("turms.queue.events.bytes", Gauge, "Events arriving, or waiting for the sink.", |it| &it.gathered_event_bytes),
    ("turms.panics", Counter, "Connections lost to a panic.", |it| &it.panics),
];

fn plain(name: &'static str, statistic: Statistic, help: &'static str, value: u64) -> Metric {
    tagged(name, statistic, help, "", [("", value as f64)])
}

fn tagged(
    name: &'static str,
    statistic: Statistic,
    help: &'static str,
    tag: &'static str,
    samples: impl IntoIterator<Item = (impl ToString, f64)>,
) -> Metric {
    Metric {
        name,
        help,
        statistic,
        tag,
        samples: samples.into_iter().map(|(tag, value)| (tag.to_string(), value)).collect(),
    }
}

fn histogram(name: &'static str, help: &'static str, parts: &[&Histogram]) -> Metric {
    let counts = Histogram::upper_bounds().enumerate().scan(0, |count, (bucket, bound)| {
        *count += parts.iter().map(|part| part.buckets[bucket].get()).sum::<u64>();
        Some((bound.map_or("+Inf".into(), |bound| bound.as_secs_f64().to_string()), *count as f64))
    });
    let seconds = parts.iter().map(|part| part.sum_micros.get()).sum::<u64>() as f64 / 1e6;
    tagged(name, Statistic::Histogram(seconds), help, "le", counts)
}

fn collect(service: &Service) -> Vec<Metric> {
    let (workers, store, counters) = (&service.workers, &service.store.meters, &service.counters);
    let counted = |name, help, counter: &AtomicU64| plain(name, Counter, help, counter.load(Relaxed));
    let outcomes: [(_, Pick); 3] =
        [("success", |it| &it.successes), ("refusal", |it| &it.refusals), ("server_error", |it| &it.server_errors)];
    let outcomes = outcomes.map(|(outcome, pick)| (outcome, workers.sum(pick) as f64));
    let latencies = Vec::from_iter(workers.meters.iter().map(|meters| &meters.latency));
    let waits = workers.meters.iter().map(|meters| meters.wait_millis.get() as f64 / 1e3).enumerate();
    let mail = workers.mailboxes.iter().map(|mailbox| mailbox.bytes() as f64).enumerate();
    let faults = Fault::ALL.map(|fault| (format!("{fault:?}").to_lowercase(), f64::from(service.health.has(fault))));
    let threads =
        health::threads().into_iter().map(|(name, time)| (name.escape_default().to_string(), time.as_secs_f64()));
    let (machine, disk) = (health::machine(), runtime::disk_bytes(&service.settings().data_dir).unwrap_or_default());
    let messages = workers.sum(|it| &it.messages) + counters.messages.load(Relaxed);
    let mut metrics = vec![
        plain(
            "turms.business.user.online",
            Gauge,
            "Users with a session on this node.",
            service.presence.crowd().len_here() as u64,
        ),
        counted("turms.business.user.registered", "Users added.", &counters.registered_users),
        counted("turms.business.user.deleted", "Users deleted.", &counters.deleted_users),
        counted("turms.business.group.created", "Groups created.", &counters.created_groups),
        counted("turms.business.group.deleted", "Groups deleted.", &counters.deleted_groups),
        plain("turms.business.message.sent", Counter, "Messages stored.", messages),
        counted("turms.hook.failures", "Calls of the before-send hook that failed.", &counters.hook_failures),
        plain(
            "turms.events.backlog.bytes",
            Gauge,
            "How far chat events are behind.",
            counters.unreported_bytes.load(Relaxed),
        ),
        tagged("turms.client.request", Counter, "Requests answered.", "outcome", outcomes),
        histogram(
            "turms.client.request.seconds",
            "From the turn that read a request to the one that answered.",
            &latencies,
        ),
        tagged("turms.queue.wait.seconds", Gauge, "The longest that input has lately waited.", "worker", waits),
        tagged("turms.queue.mail.bytes", Gauge, "What other threads have handed over.", "worker", mail),
        histogram("turms.commit.seconds", "Time to write and sync.", &[&store.commits]),
        plain("turms.commit.failures", Counter, "Commits that the disk refused.", store.failed_commits.get()),
        plain("turms.commit.bytes", Counter, "Bytes logged.", store.logged_bytes.get()),
        tagged("turms.health.fault", Gauge, "1 while this makes the server refuse work.", "fault", faults),
        tagged("turms.thread.cpu.seconds", Counter, "CPU time.", "thread", threads),
        plain("process.resident.memory.bytes", Gauge, "Resident memory.", health::resident_bytes()),
        tagged(
            "system.cpu.usage",
            Gauge,
            "The machine's, from 0 to 1, since it was last asked for.",
            "",
            [("", machine.cpu_usage)],
        ),
        plain("system.memory.total", Gauge, "The machine's memory, in bytes.", machine.total_bytes),
        plain("system.memory.free", Gauge, "What is available of it.", machine.available_bytes),
        plain("disk.total", Gauge, "The size of the data folder's disk, in bytes.", disk.total),
        plain("disk.free", Gauge, "What is free of it.", disk.free),
    ];
    metrics.extend(
        OF_WORKERS.iter().map(|(name, statistic, help, pick)| plain(name, *statistic, help, workers.sum(pick))),
    );
    metrics
}

/// A name matches with dots or with underscores.
fn named(call: &Call) -> Vec<Metric> {
    let (names, mut metrics) = (call.query.get::<Vec<String>>("names"), collect(&call.service));
    let is_among = |metric: &Metric, names: &[String]| {
        names.iter().any(|it| it.replace('.', "_") == metric.name.replace('.', "_"))
    };
    metrics.retain(|metric| names.as_deref().is_none_or(|names| is_among(metric, names)));
    metrics
}

/// A tag as `name:value`, if there is one, and its statistics.
type Measurement = (Option<String>, Vec<(&'static str, f64)>);

impl Metric {
    /// As Turms' console knows them.
    fn unit(&self) -> Option<&'static str> {
        match self.name.rsplit('.').next()? {
            "bytes" | "total" | "free" => Some("bytes"),
            "seconds" => Some("seconds"),
            "usage" => Some("‱"),
            _ => None,
        }
    }

    fn measurements(&self) -> Vec<Measurement> {
        let statistic = match (self.statistic, self.samples.last()) {
            (Statistic::Histogram(sum), Some((_, count))) => {
                return vec![(None, vec![("count", *count), ("total", sum)])];
            }
            (Counter, _) => "count",
            _ => "value",
        };
        let tag = |value: &str| (!self.tag.is_empty()).then(|| format!("{}:{value}", self.tag));
        self.samples.iter().map(|(tagged, value)| (tag(tagged), vec![(statistic, *value)])).collect()
    }
}

async fn as_json(call: Call) -> Result<Reply> {
    let tags = call.query.take::<Vec<String>>("tags");
    legal(tags.is_empty() || call.query.value("names").is_some(), "tags needs names")?;
    let shown = named(&call).into_iter().filter_map(|metric| {
        let mut measurements = metric.measurements();
        let values = Vec::from_iter(measurements.iter().filter_map(|(tag, _)| Some(json!(tag.as_ref()?.split_once(':')?.1))));
        let available = if values.is_empty() { json!({}) } else { json!({metric.tag: values}) };
        measurements.retain(|(tag, _)| tags.iter().all(|wanted| Some(wanted) == tag.as_ref()));
        let show = |(tag, values): &(Option<String>, Vec<_>)| json!({"tags": tag.as_slice(), "measurements": Value::from_iter(values.clone())});
        (!measurements.is_empty()).then(|| {
            json!({
                "name": metric.name,
                "description": call.query.take::<bool>("returnDescription").then_some(metric.help),
                "baseUnit": metric.unit(),
                "measurements": Value::from_iter(measurements.iter().map(show)),
                "availableTags": call.query.take::<bool>("returnAvailableTags").then_some(available),
            })
        })
    });
    Ok(Reply::list(shown.collect()))
}

async fn as_csv(call: Call) -> Result<Reply> {
    let mut table = String::from("Name,Tags,Type,Value,Unit\n");
    for metric in named(&call) {
        let unit = metric.unit().unwrap_or_default();
        for (tag, values) in metric.measurements() {
            for (statistic, value) in values {
                let _ = writeln!(
                    table,
                    "{},{},{statistic},{value},{unit}",
                    metric.name,
                    tag.as_deref().unwrap_or_default()
                );
            }
        }
    }
    Ok(Reply::Attachment("turms-metrics.csv".into(), Box::new(std::io::Cursor::new(table))))
}

async fn as_text(call: Call) -> Result<Reply> {
    let mut page = String::new();
    for Metric { name, help, statistic, tag, samples } in named(&call) {
        let (kind, name, suffix) = match (statistic, name.replace('.', "_")) {
            (Counter, name) => ("counter", name + "_total", ""),
            (Gauge, name) => ("gauge", name, ""),
            (Statistic::Histogram(_), name) => ("histogram", name, "_bucket"),
        };
        let _ = writeln!(page, "# HELP {name} {help}\n# TYPE {name} {kind}");
        for (tagged, value) in &samples {
            let label = if tag.is_empty() { String::new() } else { format!("{{{tag}=\"{tagged}\"}}") };
            let _ = writeln!(page, "{name}{suffix}{label} {value}");
        }
        if let (Statistic::Histogram(sum), Some((_, count))) = (statistic, samples.last()) {
            let _ = writeln!(page, "{name}_sum {sum}\n{name}_count {count}");
        }
    }
    Ok(Reply::Text(StatusCode::OK, page))
}
