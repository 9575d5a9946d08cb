//! Apps' analytics events: from an HTTP request to lines for a sink, and the answer. It touches no socket.
//!
//! `split` finds the events in a body, `event` edits one in place, and `rules` says how.

mod answer;
mod event;
mod rules;
mod split;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::io::Read;
use std::net::IpAddr;
use std::sync::Arc;

use anyhow::{Context, ensure};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use hyper::StatusCode;
use subtle::ConstantTimeEq;

pub use self::answer::{Answer, Verdict};
use self::event::Event;
use self::rules::{Receipt, Rules};
use self::split::Item;
use crate::config;
use crate::events::{Batch, Sink};
use crate::model::Millis;
use crate::transport::http::Head;

const MAX_EVENTS: usize = 10_000;
/// By how much the rules, and the context that a batch gives to each event, may outgrow the largest body.
const MAX_GROWTH: usize = 2;

pub struct Collector {
    pub settings: config::Collector,
    pub sink: Arc<Sink>,
    rules: Rules,
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Plain,
    SegmentBatch,
    /// One event of that type, as JSON.
    Segment(&'static str),
}

fn format(path: &str) -> Option<Format> {
    Some(match path.trim_end_matches('/') {
        "/events" => Format::Plain,
        "/v1/batch" | "/v1/b" | "/v1/import" => Format::SegmentBatch,
        "/v1/track" | "/v1/t" => Format::Segment("\"track\""),
        "/v1/identify" | "/v1/i" => Format::Segment("\"identify\""),
        "/v1/page" | "/v1/p" => Format::Segment("\"page\""),
        "/v1/screen" | "/v1/s" => Format::Segment("\"screen\""),
        "/v1/group" | "/v1/g" => Format::Segment("\"group\""),
        "/v1/alias" | "/v1/a" => Format::Segment("\"alias\""),
        _ => return None,
    })
}

/// Who has sent a request, and when.
#[derive(Clone, Copy)]
pub struct Origin {
    pub address: IpAddr,
    pub date: Millis,
}

impl Collector {
    pub fn new(settings: &config::Collector, sink: Arc<Sink>) -> anyhow::Result<Self> {
        let keys = &settings.write_keys.0;
        ensure!(settings.host.is_loopback() || !keys.is_empty(), "on {} it needs write-keys", settings.host);
        ensure!(keys.iter().all(|key| !key.trim().is_empty()), "a write key is blank");
        Ok(Self {
            rules: Rules::new(&settings.rules, &settings.topic).context("rules")?,
            settings: settings.clone(),
            sink,
        })
    }

    pub fn batch(&self) -> Batch {
        Batch::new(&self.rules.topics)
    }

    /// Adds the request's events to the batch. `room` is the batch, or else why none is taken just now.
    pub fn serve(
        &self,
        head: &Head<'_, '_>,
        body: &[u8],
        origin: Origin,
        room: Result<&mut Batch, &'static str>,
    ) -> Answer {
        let (path, query) = head.target().split_once('?').unwrap_or((head.target(), ""));
        let busy = |reason: &str| Verdict::refusal(StatusCode::SERVICE_UNAVAILABLE, reason);
        let verdict = match (head.method(), format(path), room) {
            ("OPTIONS", ..) => Verdict::Preflight,
            ("GET" | "HEAD", None, room) if path == "/health" => room.map_or_else(busy, |_| Verdict::Healthy),
            (_, None, _) => {
                Verdict::refusal(StatusCode::NOT_FOUND, "events go to /events, /v1/batch, /v1/track and its kin")
            }
            ("POST", _, Err(reason)) => busy(reason),
            ("POST", Some(format), Ok(batch)) => {
                let mark = batch.mark();
                let taken = self.take((head, query), body, format, Receipt::new(origin), batch);
                taken.unwrap_or_else(|refusal| (batch.undo(mark), refusal).1)
            }
            _ => Verdict::refusal(StatusCode::METHOD_NOT_ALLOWED, "events are POSTed"),
        };
        Answer { verdict, is_last: head.is_last(), has_body: head.method() != "HEAD" }
    }

    fn take(
        &self,
        (head, query): (&Head<'_, '_>, &str),
        body: &[u8],
        format: Format,
        receipt: Receipt,
        batch: &mut Batch,
    ) -> Result<Verdict, Verdict> {
        let key = (!self.settings.write_keys.0.is_empty()).then(|| write_key(head, query)).flatten();
        let may_come_in_body = key.is_none() && format != Format::Plain;
        if !may_come_in_body {
            self.check_key(key.as_deref())?;
        }
        let body = self.inflate(head, body)?;
        let (text, malformed) = (split::text(&body), |problem| Verdict::refusal(StatusCode::BAD_REQUEST, problem));
        let (mut intake, text) = (Intake::new(self, receipt, batch), text.map_err(malformed)?);
        if format == Format::Plain {
            split::events(text, |item| intake.take(item))?;
            return intake.finish();
        }
        let mut envelope = split::object(text).map_err(malformed)?;
        if may_come_in_body {
            self.check_key(envelope.text(&["writeKey"]).as_deref().map(str::as_bytes))?;
        }
        match format {
            Format::Segment(kind) => {
                envelope.set(&["type"], kind.into()).map_err(malformed)?;
                intake.take(Ok(envelope.without_write_key()))?;
            }
            _ => split::segment_batch(&mut envelope, |item| intake.take(item))?,
        }
        intake.finish()
    }

    fn check_key(&self, given: Option<&[u8]>) -> Result<(), Verdict> {
        let keys = &self.settings.write_keys.0;
        let is_known =
            keys.is_empty() || given.is_some_and(|given| keys.iter().any(|key| key.as_bytes().ct_eq(given).into()));
        is_known
            .then_some(())
            .ok_or_else(|| Verdict::refusal(StatusCode::UNAUTHORIZED, "the write key is missing or wrong"))
    }

    fn inflate<'a>(&self, head: &Head<'_, '_>, body: &'a [u8]) -> Result<Cow<'a, [u8]>, Verdict> {
        let mut codings =
            head.items("content-encoding").filter(|it| !it.is_empty() && !it.eq_ignore_ascii_case(b"identity"));
        match (codings.next(), codings.next()) {
            (None, _) => return Ok(body.into()),
            (Some(coding), None) if coding.eq_ignore_ascii_case(b"gzip") || coding.eq_ignore_ascii_case(b"x-gzip") => {}
            _ => return Err(Verdict::refusal(StatusCode::UNSUPPORTED_MEDIA_TYPE, "the only Content-Encoding is gzip")),
        }
        let (limit, mut inflated) = (self.settings.max_inflated_size_bytes.0, Vec::new());
        match flate2::bufread::MultiGzDecoder::new(body).take(limit as u64 + 1).read_to_end(&mut inflated) {
            Ok(size) if size <= limit => Ok(inflated.into()),
            Ok(_) => {
                Err(Verdict::refusal(StatusCode::PAYLOAD_TOO_LARGE, format!("the body inflates to over {limit} bytes")))
            }
            Err(error) => Err(Verdict::refusal(StatusCode::BAD_REQUEST, format!("the body is not gzip: {error}"))),
        }
    }
}

/// As a Basic user name, a Bearer token, or in the query, which is all that a beacon can do.
fn write_key(head: &Head<'_, '_>, query: &str) -> Option<Vec<u8>> {
    let Some(header) = head.values("authorization").next() else {
        let mut pairs = form_urlencoded::parse(query.as_bytes());
        return pairs.find(|(name, _)| name == "writeKey").map(|(_, key)| key.as_bytes().into());
    };
    match str::from_utf8(header).ok()?.split_once(' ')? {
        (scheme, key) if scheme.eq_ignore_ascii_case("bearer") => Some(key.trim().into()),
        (_, pair) => BASE64_STANDARD.decode(pair.trim()).ok()?.split(|byte| *byte == b':').next().map(Into::into),
    }
}

/// One request's events on their way into the batch.
struct Intake<'a> {
    collector: &'a Collector,
    receipt: Receipt,
    batch: &'a mut Batch,
    bytes_left: usize,
    accepted: u32,
    /// Each with its place in the request.
    refused: Vec<(usize, String)>,
}

impl<'a> Intake<'a> {
    fn new(collector: &'a Collector, receipt: Receipt, batch: &'a mut Batch) -> Self {
        let config::Collector { max_body_size_bytes, max_inflated_size_bytes, .. } = &collector.settings;
        let bytes_left = MAX_GROWTH * max_body_size_bytes.0.max(max_inflated_size_bytes.0);
        Self { collector, receipt, batch, bytes_left, accepted: 0, refused: Vec::new() }
    }

    /// An error is the whole request's.
    #[inline]
    fn take(&mut self, item: Item<'_>) -> Result<(), Verdict> {
        let too_large = |reason| Verdict::refusal(StatusCode::PAYLOAD_TOO_LARGE, reason);
        let index = self.accepted as usize + self.refused.len();
        if index == MAX_EVENTS {
            return Err(too_large(format!("the request has over {MAX_EVENTS} events")));
        }
        let mut written = 0;
        match item.and_then(|event| self.write(event, &mut written)) {
            Ok(()) => self.accepted += 1,
            Err(reason) => self.refused.push((index, reason)),
        }
        let left = self.bytes_left.checked_sub(written);
        left.map(|left| self.bytes_left = left).ok_or_else(|| too_large("the events come to too much in all".into()))
    }

    fn write(&mut self, event: Event<'_>, written: &mut usize) -> Result<(), String> {
        let (mut event, limit) = (event, self.collector.settings.max_event_size_bytes.0);
        let (topic, key) = self.collector.rules.apply(&mut event, &self.receipt)?;
        self.batch.push(topic, key.as_deref(), |out| {
            let start = out.len();
            let done = event.write(out);
            *written = out.len() - start;
            done.and_then(|()| if *written <= limit { Ok(()) } else { Err(format!("the event is over {limit} bytes")) })
        })
    }

    fn finish(self) -> Result<Verdict, Verdict> {
        Ok(Verdict::Taken { accepted: self.accepted, refused: self.refused })
    }
}
