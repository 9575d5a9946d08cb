//! A worker's loop. Each turn takes in what is ready, and then writes to each connection at most once.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Instant;

use turms_proto::CloseStatus;

use super::connection::Connection;
use super::dispatch::Finished;
use super::intake::Waiting;
use super::pace::{Pace, Step};
use super::sends::Sends;
use super::{Mail, RETRY_WHEN_FULL, Shared};
use crate::config;
use crate::model::{Millis, now};
use crate::runtime::{self, Alarm, Key, Mailbox, Parcel, Pool, Reactor, Tasks, Wheel};
use crate::service::Service;

/// With this much to write, the worker writes before it takes in more.
const MAX_UNFLUSHED_BYTES: usize = 4 << 20;

pub(super) struct Worker<'a> {
    pub index: u16,
    pub service: &'a Service,
    pub settings: &'a config::Gateway,
    pub mailboxes: &'a [Mailbox<Mail>],
    pub reactor: Reactor<Connection>,
    pub pool: Pool,
    pub wheel: Wheel<Key>,
    pub tasks: Tasks<'a, Finished>,
    pub sends: Sends<'a>,
    /// This turn's pushes for each of the other workers.
    pub parcels: Vec<Parcel>,
    /// Connections with input. If there is no room for all of them, the poller is not asked for more.
    pub line: VecDeque<Waiting>,
    /// The time of this turn.
    pub now: Millis,
    pace: Pace,
    committing: &'a AtomicUsize,
    /// Whether this worker counts in `committing`.
    is_committing: bool,
    is_stopping: bool,
}

impl<'a> Worker<'a> {
    pub(super) fn new(index: u16, shared: &'a Shared, alarm: Arc<Alarm>) -> Self {
        let (service, settings) = (&*shared.service, &shared.service.settings.gateway);
        Self {
            index,
            service,
            settings,
            mailboxes: &shared.mailboxes,
            reactor: Reactor::new(alarm.clone(), settings.client_api.max_unsent_bytes.0),
            pool: Pool::default(),
            wheel: Wheel::new(Instant::now()),
            tasks: Tasks::new(alarm.clone()),
            sends: Sends::new(service, alarm.into()),
            parcels: shared.mailboxes.iter().map(|_| Parcel::default()).collect(),
            line: VecDeque::new(),
            now: now(),
            pace: Pace::default(),
            committing: &shared.committing,
            is_committing: false,
            is_stopping: false,
        }
    }

    pub(super) fn run(mut self) {
        runtime::schedule_in_batches();
        let (mut ready, mut held_until) = (Vec::new(), None);
        while !(self.is_stopping && self.sends.is_idle()) {
            if self.line.is_empty() {
                let deadline = held_until.into_iter().fold(self.wheel.next_tick(), Instant::min);
                self.reactor.wait(deadline, &mut ready).expect("the poller is valid, and retries interruptions");
            } else if !self.has_room() {
                self.reactor.wait_for_alarm(RETRY_WHEN_FULL);
            }
            self.now = now();
            let has_ticked = self.wheel.advance(Instant::now());

            self.read_mail();
            self.finish_sends();
            for finished in self.tasks.run() {
                self.finish(finished);
            }
            ready.drain(..).for_each(|readiness| self.on_ready(readiness));
            self.serve_line();
            self.expire_timers();
            self.sends.submit();
            self.hand_over();
            held_until = self.flush_at_pace();
            if has_ticked {
                self.pool.trim();
                self.reactor.trim();
                self.sends.trim();
            }
        }
        for key in self.reactor.keys() {
            self.close(key, CloseStatus::SERVER_CLOSED, None);
        }
        self.flush();
    }

    /// Whether every stage after reading can take more.
    pub(super) fn has_room(&mut self) -> bool {
        !self.is_stopping
            && !self.sends.is_full()
            && self.reactor.unflushed().1 < MAX_UNFLUSHED_BYTES
            && !self.mailboxes.iter().any(Mailbox::is_full)
            && self.pool.make_room()
    }

    fn read_mail(&mut self) {
        for mail in self.mailboxes[usize::from(self.index)].take() {
            match mail {
                Mail::Connection(stream, address, transport) => {
                    self.welcome(stream, Connection::new(transport, address))
                }
                Mail::Pushes(parcel) => {
                    for (bytes, keys) in parcel.items() {
                        let payload = self.reactor.payload(|out| out.extend_from_slice(bytes));
                        keys.iter().for_each(|key| self.reactor.send_if(*key, payload, Connection::is_open));
                    }
                }
                Mail::Close(key, status) => self.close(key, status, None),
                Mail::Stop => self.is_stopping = true,
            }
        }
    }

    /// Posts this turn's parcels, and tells the other workers whether more are coming.
    fn hand_over(&mut self) {
        for (parcel, mailbox) in self.parcels.iter_mut().zip(self.mailboxes) {
            if let size @ 1.. = parcel.size() {
                mailbox.post(Mail::Pushes(parcel.take()), size);
            }
        }
        match (std::mem::replace(&mut self.is_committing, !self.sends.is_idle()), self.is_committing) {
            (false, true) => _ = self.committing.fetch_add(1, SeqCst),
            (true, false) => _ = self.committing.fetch_sub(1, SeqCst),
            _ => {}
        }
    }

    /// Returns when to try again, if the writes are held.
    fn flush_at_pace(&mut self) -> Option<Instant> {
        let (connections, bytes) = self.reactor.unflushed();
        let is_more_coming = bytes < MAX_UNFLUSHED_BYTES && self.committing.load(SeqCst) > 0;
        match self.pace.step(Instant::now(), connections, is_more_coming) {
            Step::HoldUntil(until) => return Some(until),
            Step::Flush(rest) => {
                self.read_mail();
                self.flush();
                // A worker with connections in line is the bottleneck, and its turns are large already.
                if self.line.is_empty() {
                    std::thread::sleep(rest);
                }
            }
        }
        None
    }

    pub(super) fn flush_if_large(&mut self) {
        if self.reactor.unflushed().1 >= MAX_UNFLUSHED_BYTES {
            self.flush();
        }
    }

    fn flush(&mut self) {
        for key in self.reactor.flush() {
            self.disconnect(key);
        }
    }
}
