//! A worker's time, read once a turn.

use std::time::{Duration, Instant};

use crate::model::{Millis, now};

/// The longest wait is that of the last one or two of these.
const WAIT_WINDOW: Duration = Duration::from_secs(2);

pub(super) struct Clock {
    pub date: Millis,
    start: Instant,
    /// Since `start`, as are the other times.
    turn: Duration,
    micros: u32,
    millis: u32,
    last_poll: Duration,
    window_start: Duration,
    /// In the last window, and in this one.
    longest_waits: [Duration; 2],
}

impl Clock {
    pub(super) fn new() -> Self {
        let (turn, micros, millis, last_poll, window_start, longest_waits) = Default::default();
        Self { date: now(), start: Instant::now(), turn, micros, millis, last_poll, window_start, longest_waits }
    }

    /// A turn that has not polled is still serving what an earlier poll found.
    pub(super) fn start_turn(&mut self, has_polled: bool) -> Instant {
        let instant = Instant::now();
        (self.date, self.turn) = (now(), instant - self.start);
        (self.micros, self.millis) = (self.turn.as_micros() as u32, self.turn.as_millis() as u32);
        if has_polled {
            self.last_poll = self.turn;
        }
        if self.turn >= self.window_start + WAIT_WINDOW {
            (self.window_start, self.longest_waits) = (self.turn, [self.longest_waits[1], Duration::ZERO]);
        }
        self.longest_waits[1] = self.longest_waits[1].max(self.turn - self.last_poll);
        instant
    }

    pub(super) fn longest_wait(&self) -> Duration {
        self.longest_waits[0].max(self.longest_waits[1])
    }

    /// It wraps, so it is only for differences. So does `millis`.
    pub(super) fn micros(&self) -> u32 {
        self.micros
    }

    pub(super) fn millis(&self) -> u32 {
        self.millis
    }
}
