//! The meters in Prometheus' text format. Every label value is our own, so none needs escaping.

use std::fmt::{Display, Write};

use crate::cluster::WorkerMeters;
use crate::health::{self, Fault};
use crate::runtime::{Histogram, Meter};
use crate::service::Service;

type Pick = fn(&WorkerMeters) -> &Meter;

/// A name that ends in `_total` is a counter.
const OF_WORKERS: &[(&str, &str, Pick)] = &[
    ("turms_connections", "Open connections.", |it| &it.connections),
    ("turms_business_user_logged_in_total", "Logins.", |it| &it.logins),
    ("turms_business_message_sent_total", "Messages stored.", |it| &it.messages),
    ("turms_pool_lent_bytes", "Read buffers in use.", |it| &it.pool_lent_bytes),
    ("turms_pool_idle_bytes", "Read buffers kept for reuse.", |it| &it.pool_idle_bytes),
    ("turms_pool_ceiling_bytes", "The most that read buffers may take.", |it| &it.pool_ceiling_bytes),
    ("turms_queue_connections", "Connections whose input waits for room.", |it| &it.waiting_connections),
    ("turms_queue_sends", "Messages on their way to the disk.", |it| &it.uncommitted_sends),
    ("turms_queue_unsent_bytes", "What clients have yet to read.", |it| &it.unsent_bytes),
    ("turms_connections_cut_off_total", "Closed for falling behind, or to free memory.", |it| &it.cut_off),
    ("turms_panics_total", "Connections lost to a panic.", |it| &it.panics),
];

#[derive(Default)]
struct Page(String);

impl Page {
    fn head(&mut self, name: &str, help: &str, kind: &str) {
        let _ = writeln!(self.0, "# HELP {name} {help}\n# TYPE {name} {kind}");
    }

    fn labelled<L: Display, V: Display>(
        &mut self,
        name: &str,
        help: &str,
        label: &str,
        samples: impl IntoIterator<Item = (L, V)>,
    ) {
        self.head(name, help, kind_of(name));
        for (label_value, value) in samples {
            let _ = writeln!(self.0, "{name}{{{label}=\"{label_value}\"}} {value}");
        }
    }

    fn plain(&mut self, name: &str, help: &str, value: impl Display) {
        self.head(name, help, kind_of(name));
        let _ = writeln!(self.0, "{name} {value}");
    }

    fn histogram(&mut self, name: &str, help: &str, parts: &[&Histogram]) {
        self.head(name, help, "histogram");
        let mut count = 0;
        for (bucket, bound) in Histogram::upper_bounds().enumerate() {
            count += parts.iter().map(|part| part.buckets[bucket].get()).sum::<u64>();
            let bound = bound.map_or("+Inf".into(), |bound| bound.as_secs_f64().to_string());
            let _ = writeln!(self.0, "{name}_bucket{{le=\"{bound}\"}} {count}");
        }
        let seconds = parts.iter().map(|part| part.sum_micros.get()).sum::<u64>() as f64 / 1e6;
        let _ = writeln!(self.0, "{name}_sum {seconds}\n{name}_count {count}");
    }
}

fn kind_of(name: &str) -> &'static str {
    if name.ends_with("_total") { "counter" } else { "gauge" }
}

pub(super) fn render(service: &Service) -> String {
    let (mut page, workers, store) = (Page::default(), &service.workers, service.store_meters());
    page.plain("turms_business_user_online", "Users with a session.", service.presence.users().len());
    OF_WORKERS.iter().for_each(|(name, help, pick)| page.plain(name, help, workers.sum(pick)));
    let outcomes: [(_, Pick); 3] =
        [("success", |it| &it.successes), ("refusal", |it| &it.refusals), ("server_error", |it| &it.server_errors)];
    let outcomes = outcomes.map(|(outcome, pick)| (outcome, workers.sum(pick)));
    page.labelled("turms_client_request_total", "Requests answered.", "outcome", outcomes);
    let latencies: Vec<_> = workers.meters.iter().map(|meters| &meters.latency).collect();
    page.histogram(
        "turms_client_request_seconds",
        "From the turn that read a request to the one that answered.",
        &latencies,
    );
    let waits = workers.meters.iter().map(|meters| meters.wait_millis.get() as f64 / 1e3).enumerate();
    page.labelled("turms_queue_wait_seconds", "The longest that input has lately waited.", "worker", waits);
    let mail = workers.mailboxes.iter().map(|mailbox| mailbox.bytes()).enumerate();
    page.labelled("turms_queue_mail_bytes", "What other threads have handed over.", "worker", mail);
    page.histogram("turms_commit_seconds", "Time to write and sync.", &[&store.commits]);
    page.plain("turms_commit_failures_total", "Commits that the disk refused.", store.failed_commits.get());
    page.plain("turms_commit_bytes_total", "Bytes logged.", store.logged_bytes.get());
    let faults = Fault::ALL.map(|fault| (format!("{fault:?}").to_lowercase(), u8::from(service.health.has(fault))));
    page.labelled("turms_health_fault", "1 while this makes the server refuse work.", "fault", faults);
    page.plain("process_resident_memory_bytes", "Resident memory.", health::resident_bytes());
    let threads =
        health::threads().into_iter().map(|(name, time)| (name.escape_default().to_string(), time.as_secs_f64()));
    page.labelled("turms_thread_cpu_seconds_total", "CPU time.", "thread", threads);
    page.0
}
