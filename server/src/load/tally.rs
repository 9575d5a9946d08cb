//! What the fake users have seen.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use hdrhistogram::Histogram;
use turms_proto::Code;

/// After the last send, this long without news means that the rest is lost.
const PATIENCE: Duration = Duration::from_secs(10);

pub(super) struct Tally {
    pub sent: u64,
    /// Due, but not sent because the server had stopped reading.
    pub held_back: u64,
    pub accepted: u64,
    pub refused: BTreeMap<Code, u64>,
    pub delivered: u64,
    pub disconnected: u64,
    pub latency_micros: Histogram<u64>,
    pub last_news: Instant,
    /// The second of the last progress line, and `delivered` then.
    reported: (u64, u64),
}

impl Tally {
    pub(super) fn new() -> Self {
        let (sent, held_back, accepted, refused, delivered, disconnected, reported) = Default::default();
        let latency_micros = Histogram::new(2).expect("2 digits are within its range");
        Self {
            sent,
            held_back,
            accepted,
            refused,
            delivered,
            disconnected,
            latency_micros,
            last_news: Instant::now(),
            reported,
        }
    }

    fn unanswered(&self) -> u64 {
        self.sent.saturating_sub(self.accepted + self.refused.values().sum::<u64>())
    }

    fn is_settled(&self) -> bool {
        self.unanswered() == 0 && self.delivered == self.accepted
    }

    pub(super) fn is_over(&self, end: Instant) -> bool {
        Instant::now() > end && (self.is_settled() || self.last_news.max(end).elapsed() > PATIENCE)
    }

    pub(super) fn is_lossless(&self) -> bool {
        self.is_settled() && self.disconnected == 0
    }

    /// A line for each new second.
    pub(super) fn progress(&mut self, start: Instant) -> Option<String> {
        let second = Some(start.elapsed().as_secs()).filter(|second| *second > self.reported.0)?;
        let (last_second, before) = std::mem::replace(&mut self.reported, (second, self.delivered));
        let (rate, refused) = ((self.delivered - before) / (second - last_second), self.refused.values().sum::<u64>());
        Some(format!("{second} s: {rate} delivered a second, {} unanswered, {refused} refused", self.unanswered()))
    }

    pub(super) fn report(&self, start: Instant, end: Instant) -> String {
        let rate = self.delivered as f64 / (self.last_news.max(end) - start).as_secs_f64().max(1e-3);
        let [p50, p90, p99, most] =
            [0.5, 0.9, 0.99, 1.0].map(|it| self.latency_micros.value_at_quantile(it) as f64 / 1e3);
        let Self { sent, held_back, accepted, refused, delivered, disconnected, .. } = self;
        let (unanswered, undelivered) = (self.unanswered(), *accepted as i64 - *delivered as i64);
        format!(
            "sent        {sent}, and {held_back} held back because the server was not reading\n\
             delivered   {delivered}, {rate:.0} a second\n\
             latency     p50 {p50:.2} ms, p90 {p90:.2} ms, p99 {p99:.2} ms, max {most:.2} ms\n\
             refused     {refused:?}\n\
             lost        {unanswered} unanswered, {undelivered} undelivered, {disconnected} connections\n"
        )
    }
}
