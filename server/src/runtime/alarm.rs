//! Waking a worker from any thread. It costs a system call only if the worker is asleep.

use std::io;
use std::sync::atomic::{AtomicU8, Ordering::SeqCst};
use std::sync::{Arc, OnceLock};
use std::task::Wake;
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use polling::{Events, Poller};

const AWAKE: u8 = 0;
const POLLING: u8 = 1;
const PARKED: u8 = 2;
const RUNG: u8 = 3;

/// After each sleep the worker must look at everything that the alarm may have rung for.
pub struct Alarm {
    pub(super) poller: Poller,
    sleeper: OnceLock<Thread>,
    state: AtomicU8,
}

impl Alarm {
    pub fn new() -> io::Result<Arc<Self>> {
        Ok(Arc::new(Self { poller: Poller::new()?, sleeper: OnceLock::new(), state: AtomicU8::new(AWAKE) }))
    }

    pub fn ring(&self) {
        match self.state.swap(RUNG, SeqCst) {
            // If this fails, the worker still wakes for its next tick.
            POLLING => drop(self.poller.notify()),
            PARKED => self.sleeper.wait().unpark(),
            _ => {}
        }
    }

    pub(super) fn poll(&self, events: &mut Events, deadline: Instant) -> io::Result<()> {
        let has_rung = self.state.swap(POLLING, SeqCst) == RUNG;
        let polled = self.poller.wait_deadline(events, if has_rung { Instant::now() } else { deadline });
        self.state.swap(AWAKE, SeqCst);
        polled.map(drop)
    }

    pub(super) fn park(&self, at_most: Duration) {
        self.sleeper.get_or_init(thread::current);
        if self.state.swap(PARKED, SeqCst) != RUNG {
            thread::park_timeout(at_most);
        }
        self.state.swap(AWAKE, SeqCst);
    }
}

impl Wake for Alarm {
    fn wake(self: Arc<Self>) {
        self.ring();
    }
}
