//! One fake user, who writes to the next four.

use std::cell::RefCell;
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use anyhow::Result;
use hyper::Uri;
use smol::Timer;
use smol::future::{FutureExt, poll_fn};
use turms_proto::*;

use super::link::{Dialer, Link};
use super::tally::Tally;
use super::{Keys, Options};

const CONTACTS: i64 = 4;
const HEARTBEAT_INTERVAL: Duration = Duration::from_secs(60);
const MAX_UNSENT_BYTES: usize = 16 << 10;

#[derive(Clone, Copy)]
pub(super) struct Run<'a> {
    options: &'a Options,
    pub start: Instant,
    pub end: Instant,
    /// Starts each text, to tell this run's messages from any others.
    tag: u32,
    /// Unix milliseconds at the start.
    date: u64,
}

impl<'a> Run<'a> {
    pub(super) fn new(options: &'a Options) -> Self {
        let start = Instant::now();
        Self {
            options,
            start,
            end: start + Duration::from_secs(options.seconds.into()),
            tag: fastrand::u32(..),
            date: crate::model::now() as u64,
        }
    }

    fn text(&self) -> String {
        let stamp = format!("{:08x}{:016}", self.tag, self.start.elapsed().as_micros());
        format!("{stamp:x<width$}", width = usize::from(self.options.size))
    }

    fn age_of(&self, text: &str) -> Option<u64> {
        let sent: u64 =
            text.get(8..24).filter(|_| u32::from_str_radix(&text[..8], 16) == Ok(self.tag))?.parse().ok()?;
        (self.start.elapsed().as_micros() as u64).checked_sub(sent)
    }
}

pub(super) struct User {
    id: i64,
    link: Link,
    /// Sent or held back.
    due: u64,
    unanswered: u64,
}

impl User {
    pub(super) async fn log_in(dialer: &Dialer, server: &Uri, id: i64, password: &str) -> Result<Self> {
        Ok(Self { id, link: Link::log_in(dialer, server, id, password).await?, due: 0, unanswered: 0 })
    }

    /// Ends only with its connection.
    pub(super) async fn chat(mut self, run: Run<'_>, tally: &RefCell<Tally>) {
        let (mut next_send, mut heartbeat) = (Timer::never(), Timer::interval(HEARTBEAT_INTERVAL));
        poll_fn(|context| {
            if heartbeat.poll(context).is_ready() {
                self.link.send(&[]);
                context.waker().wake_by_ref();
            }
            self.poll(context, &run, &mut next_send, &mut tally.borrow_mut())
        })
        .await;
        tally.borrow_mut().disconnected += 1;
    }

    fn poll(&mut self, context: &mut Context<'_>, run: &Run<'_>, next_send: &mut Timer, tally: &mut Tally) -> Poll<()> {
        while let Poll::Ready(next) = self.link.poll_next(context) {
            match next {
                Ok(notification) if notification.close_status.is_none() => self.note(notification, run, tally),
                _ => return Poll::Ready(()),
            }
        }
        for _ in 0..self.count_due(context, run, next_send) {
            self.send(run, tally);
        }
        if self.link.poll_write(context).is_err() { Poll::Ready(()) } else { Poll::Pending }
    }

    fn count_due(&self, context: &mut Context<'_>, run: &Run<'_>, next_send: &mut Timer) -> u64 {
        let (now, options) = (Instant::now(), run.options);
        if now >= run.end {
            return 0;
        }
        if let Some(window) = options.window {
            return window - self.unanswered;
        }
        // Users take turns within a period.
        let phase = (self.id - options.first_user) as f64 / f64::from(options.users);
        let due = ((now - run.start).as_secs_f64() * options.rate + phase) as u64;
        let next = Duration::try_from_secs_f64((due as f64 + 1.0 - phase) / options.rate).unwrap_or(Duration::MAX);
        // At a high rate, waking for each message would make this tool the bottleneck.
        let earliest = if options.rate > 50.0 { now + Duration::from_millis(20) } else { now };
        next_send.set_at((run.start + next.min(run.end - run.start)).max(earliest));
        if next_send.poll(context).is_ready() {
            context.waker().wake_by_ref();
        }
        due.saturating_sub(self.due)
    }

    fn send(&mut self, run: &Run<'_>, tally: &mut Tally) {
        self.due += 1;
        if run.options.window.is_none() && self.link.unsent() > MAX_UNSENT_BYTES {
            tally.held_back += 1;
            return;
        }
        let (first, users) = (run.options.first_user, i64::from(run.options.users));
        let recipient = first + (self.id - first + 1 + fastrand::i64(0..CONTACTS.min(users - 1))) % users;
        let client_key = run.options.keys.map(|keys| match keys {
            Keys::Rising => u128::from(run.date) << 80 | 0x7000_8000 << 48 | u128::from(self.due),
            Keys::Random => fastrand::u128(..),
        });
        let (client_key, text) = (client_key.map(|key| key.to_be_bytes().to_vec().into()), Some(run.text().into()));
        let message = CreateMessageRequest { recipient_id: Some(recipient), text, client_key, ..Default::default() };
        self.link.send(&TurmsRequest::new(self.due as i64 + 1, RequestKind::CreateMessage(message)).to_bytes());
        self.unanswered += 1;
        tally.sent += 1;
    }

    fn note(&mut self, notification: TurmsNotification, run: &Run<'_>, tally: &mut Tally) {
        match (notification.relayed_request.and_then(|request| request.kind), notification.code.map(Code)) {
            (Some(RequestKind::CreateMessage(message)), _) => {
                let Some(age) = message.text.and_then(|text| run.age_of(&text)) else { return };
                let _ = tally.latency_micros.record(age);
                tally.delivered += 1;
            }
            (None, Some(code)) if notification.request_id != Some(HEARTBEAT_FAILURE_ID) => {
                self.unanswered = self.unanswered.saturating_sub(1);
                *if code.is_success() { &mut tally.accepted } else { tally.refused.entry(code).or_default() } += 1;
            }
            _ => return,
        }
        tally.last_news = Instant::now();
    }
}
