//! Sends that the server has not answered yet, in the order of their calls.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use bytes::Bytes;

use super::{CALL_BYTES, CallId, Now, RETRY_DELAY};

/// The server knows a key for a day.
const SAFE_RESEND_MILLIS: i64 = 23 * 3_600_000;
const MIN_WINDOW: usize = 32;
const MAX_WINDOW: usize = 4096;
/// A slower answer shrinks the window: at its rate limit the server reads nothing else until our sends have passed.
const QUICK_ANSWER: Duration = Duration::from_millis(500);

pub(super) struct Send {
    pub call: CallId,
    pub payload: Bytes,
    /// From when on the server may have it.
    pub exposure_date: Option<i64>,
    /// No call waits for one from a saved outbox.
    pub is_restored: bool,
    /// While its answer is due on this connection.
    written_at: Option<Instant>,
}

#[derive(Default)]
pub(super) struct Outbox {
    sends: VecDeque<Send>,
    pub bytes: usize,
    /// So many at the front have had their turn.
    written: usize,
    unanswered: usize,
    /// How far the window is above its minimum.
    growth: usize,
    /// After a send must be repeated: when to start again from the front, if all are answered by then.
    retry_at: Option<Instant>,
    last_progress: Option<Instant>,
}

impl Outbox {
    /// Only a restored one comes with a date.
    pub fn push(&mut self, call: CallId, payload: Bytes, exposure_date: Option<i64>) {
        self.bytes += CALL_BYTES + payload.len();
        self.sends.push_back(Send {
            call,
            payload,
            exposure_date,
            is_restored: exposure_date.is_some(),
            written_at: None,
        });
    }

    pub fn sends(&self) -> impl Iterator<Item = &Send> {
        self.sends.iter()
    }

    pub fn into_sends(self) -> impl Iterator<Item = Send> {
        self.sends.into_iter()
    }

    fn place(&self, call: CallId) -> Option<usize> {
        if self.sends.front()?.call == call {
            return Some(0);
        }
        self.sends.binary_search_by_key(&call, |send| send.call).ok()
    }

    pub fn has(&self, call: CallId) -> bool {
        self.place(call).is_some()
    }

    fn remove(&mut self, place: usize) -> Option<Send> {
        let send = self.sends.remove(place)?;
        self.bytes -= CALL_BYTES + send.payload.len();
        self.written -= usize::from(place < self.written);
        if self.sends.is_empty() {
            self.sends.shrink_to(MIN_WINDOW);
        }
        Some(send)
    }

    pub fn withdraw(&mut self, call: CallId) -> bool {
        let place = self.place(call).filter(|place| self.sends[*place].exposure_date.is_none());
        place.and_then(|place| self.remove(place)).is_some()
    }

    /// For a new connection. Returns those that might arrive twice if they were sent again.
    pub fn restart(&mut self, now: Now, has_sync: bool) -> Vec<Send> {
        let mut unsafe_to_resend = Vec::new();
        for send in std::mem::take(self).sends {
            if send.exposure_date.is_some_and(|date| !has_sync || now.date.saturating_sub(date) > SAFE_RESEND_MILLIS) {
                unsafe_to_resend.push(send);
            } else {
                self.bytes += CALL_BYTES + send.payload.len();
                self.sends.push_back(Send { written_at: None, ..send });
            }
        }
        unsafe_to_resend
    }

    /// Turms handles a connection's sends in any order, so it gets one at a time.
    pub fn next(&mut self, now: Now, has_sync: bool) -> Option<Bytes> {
        if self.retry_at().is_some_and(|time| time <= now.instant) {
            (self.retry_at, self.written) = (None, 0);
        }
        if self.retry_at.is_some() || self.unanswered >= if has_sync { MIN_WINDOW + self.growth } else { 1 } {
            return None;
        }
        let send = self.sends.get_mut(self.written)?;
        send.exposure_date.get_or_insert(now.date);
        send.written_at = Some(now.instant);
        if self.unanswered == 0 {
            self.last_progress = Some(now.instant);
        }
        (self.written, self.unanswered) = (self.written + 1, self.unanswered + 1);
        Some(send.payload.clone())
    }

    /// Returns the send if it is finished.
    pub fn answer(&mut self, now: Instant, call: CallId, must_repeat: bool, has_sync: bool) -> Option<Send> {
        let place = self.place(call)?;
        let written_at = self.sends[place].written_at.take()?;
        (self.unanswered, self.last_progress) = (self.unanswered - 1, Some(now));
        if must_repeat {
            // Without sync it was sent just this once, and is known not to have arrived.
            self.sends[place].exposure_date.take_if(|_| !has_sync);
            (self.retry_at, self.growth) = (Some(now + RETRY_DELAY), 0);
            return None;
        }
        if now - written_at > QUICK_ANSWER {
            self.growth /= 2;
        } else if self.written < self.sends.len() {
            self.growth = (self.growth + 1).min(MAX_WINDOW - MIN_WINDOW);
        }
        self.remove(place)
    }

    pub fn retry_at(&self) -> Option<Instant> {
        self.retry_at.filter(|_| self.unanswered == 0)
    }

    pub fn waiting_since(&self) -> Option<Instant> {
        self.last_progress.filter(|_| self.unanswered > 0)
    }
}
