//! A worker's loop. Each turn takes in what is ready, and then writes to each connection at most once.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};

use turms_proto::CloseStatus;

use super::clock::Clock;
use super::connection::Connection;
use super::dispatch::Finished;
use super::intake::Waiting;
use super::pace::{Pace, Step};
use super::posts::Posts;
use super::sends::Sends;
use super::{RETRY_WHEN_FULL, Shared};
use crate::cluster::{LoginDetails, Mail, Seat, WorkerMeters};
use crate::config::Settings;
use crate::health::Fault;
use crate::model::{Map, Policy};
use crate::runtime::{self, Key, Mailbox, Parcel, Pool, Reactor, Readiness, Tasks, Wheel};
use crate::service::Service;

// Each worker's bounds when memory is ample.
const MAX_POOL_BYTES: usize = 16 << 20;
const MAX_GATHERED_BYTES: usize = 4 << 20;
const MAX_UNFLUSHED_BYTES: usize = 8 << 20;
const MAX_HELD_FOR_STRANGERS: usize = 8 << 20;
const MAX_UNSENT_BYTES: usize = 64 << 20;

/// How long a stopping worker waits for its handlers, and then for clients to take its last words.
const STOP_PATIENCE: Duration = Duration::from_secs(5);

pub(super) struct Worker<'a> {
    pub index: u16,
    pub service: &'a Arc<Service>,
    /// As of this turn.
    pub settings: Arc<Settings>,
    pub meters: &'a WorkerMeters,
    pub reactor: Reactor<Connection>,
    pub pool: Pool,
    pub wheel: Wheel<Key>,
    pub tasks: Tasks<'a, Finished<'a>>,
    pub sends: Sends<'a>,
    /// If the collector is on.
    pub posts: Option<Posts<'a>>,
    /// This turn's pushes for each of the other workers.
    pub parcels: Vec<Parcel>,
    /// The other nodes' seats that the push in hand is for.
    pub far_seats: Vec<Seat>,
    /// Connections with input. If there is no room for all of them, the poller is not asked for more.
    pub line: VecDeque<Waiting>,
    /// Of the few sessions that gave any.
    pub login_details: Map<Key, LoginDetails>,
    /// Of the sessions that may not send every request.
    pub policies: Map<Key, Policy>,
    pub clock: Clock,
    /// What is left of `MAX_HELD_FOR_STRANGERS` in this tick.
    pub strangers_allowance: usize,
    mailboxes: &'a [Mailbox<Mail>],
    ready: Vec<Readiness>,
    pace: Pace,
    held_until: Option<Instant>,
    /// With this much to write, the worker writes before it takes in more.
    max_unflushed_bytes: usize,
    /// In this tick.
    largest_flush: usize,
    pub shared: &'a Shared,
    /// Whether this worker counts in `shared.committing`.
    is_committing: bool,
    must_check_addresses: bool,
    is_stopping: bool,
}

impl<'a> Worker<'a> {
    pub(super) fn new(index: u16, shared: &'a Shared) -> Self {
        let Shared { service, budget, .. } = shared;
        let (settings, mailboxes) = (service.settings(), &service.workers.mailboxes);
        let alarm = mailboxes[usize::from(index)].alarm();
        Self {
            index,
            service,
            settings: settings.clone(),
            meters: &service.workers.meters[usize::from(index)],
            reactor: Reactor::new(
                alarm.clone(),
                settings.gateway.client_api.max_unsent_bytes.0,
                budget.scale(MAX_UNSENT_BYTES),
            ),
            pool: Pool::new(budget.scale(MAX_POOL_BYTES)),
            wheel: Wheel::new(Instant::now()),
            tasks: Tasks::new(alarm.clone()),
            posts: shared
                .collector
                .as_ref()
                .map(|it| Posts::new(it, alarm.clone().into(), budget.scale(MAX_GATHERED_BYTES))),
            sends: Sends::new(service, alarm.into(), budget.scale(MAX_GATHERED_BYTES)),
            parcels: mailboxes.iter().map(|_| Parcel::default()).collect(),
            far_seats: Vec::new(),
            line: VecDeque::new(),
            login_details: Map::default(),
            policies: Map::default(),
            clock: Clock::new(),
            strangers_allowance: budget.scale(MAX_HELD_FOR_STRANGERS),
            mailboxes,
            ready: Vec::new(),
            pace: Pace::default(),
            held_until: None,
            max_unflushed_bytes: budget.scale(MAX_UNFLUSHED_BYTES),
            largest_flush: 0,
            shared,
            is_committing: false,
            must_check_addresses: false,
            is_stopping: false,
        }
    }

    /// Serves until told to stop. By then new requests are refused, and those in hand are finished.
    pub(super) fn run(&mut self) {
        runtime::schedule_in_batches();
        while !self.is_stopping {
            self.turn();
        }
        self.turn_until(|worker| {
            worker.sends.is_idle()
                && worker.posts.as_ref().is_none_or(Posts::is_idle)
                && worker.reactor.keys_where(|it| it.is_open() && it.handler.is_some()).is_empty()
        });
        self.shared.producing.fetch_sub(1, SeqCst);
        self.service.workers.post_to_all(|| Mail::Stop);
        self.turn_until(|worker| worker.shared.producing.load(SeqCst) == 0);
        self.read_mail();
        for key in self.reactor.keys_where(|_| true) {
            self.close(key, CloseStatus::SERVER_CLOSED, None);
        }
        self.flush();
        self.turn_until(|worker| worker.reactor.unsent_bytes() == 0);
    }

    fn turn_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        let deadline = Instant::now() + STOP_PATIENCE;
        while !is_done(self) && Instant::now() < deadline {
            self.turn();
        }
    }

    pub(super) fn turn(&mut self) {
        let is_polling = self.line.is_empty();
        if is_polling {
            let deadline = self.held_until.into_iter().fold(self.wheel.next_tick(), Instant::min);
            self.reactor.wait(deadline, &mut self.ready).expect("the poller is valid, and retries interruptions");
        } else if !self.has_room() {
            self.reactor.wait_for_alarm(RETRY_WHEN_FULL);
        }
        let has_ticked = self.wheel.advance(self.clock.start_turn(is_polling));
        if let Some(newer) = Some(self.service.settings()).filter(|it| !Arc::ptr_eq(it, &self.settings)) {
            self.settings = newer.clone();
        }

        self.read_mail();
        self.finish_sends();
        self.finish_posts();
        for finished in self.tasks.run() {
            self.finish(finished);
        }
        let mut ready = std::mem::take(&mut self.ready);
        ready.drain(..).for_each(|readiness| self.on_ready(readiness));
        self.ready = ready;
        self.serve_line();
        self.expire_timers();
        self.sends.submit();
        self.posts.iter_mut().for_each(Posts::submit);
        self.hand_over();
        self.held_until = self.flush_at_pace();
        if has_ticked {
            self.on_tick();
        }
    }

    fn on_tick(&mut self) {
        self.strangers_allowance = self.shared.budget.scale(MAX_HELD_FOR_STRANGERS);
        if std::mem::take(&mut self.must_check_addresses) {
            self.close_blocked_addresses();
        }
        if self.service.health.has(Fault::Memory) {
            self.shed_memory();
        }
        self.pool.trim();
        // Under load the buffers would only have to be faulted in again.
        if std::mem::take(&mut self.largest_flush) < self.max_unflushed_bytes / 16 {
            self.reactor.trim();
            self.sends.trim();
            self.posts.iter_mut().for_each(Posts::trim);
            self.parcels.iter_mut().filter(|parcel| parcel.size() == 0).for_each(|parcel| *parcel = Parcel::default());
        }

        let ([lent, idle, ceiling], meters) = (self.pool.usage(), self.meters);
        meters.pool_lent_bytes.set(lent);
        meters.pool_idle_bytes.set(idle);
        meters.pool_ceiling_bytes.set(ceiling);
        meters.connections.set(self.reactor.len());
        meters.waiting_connections.set(self.line.len());
        meters.wait_millis.set(self.clock.longest_wait().as_millis() as usize);
        meters.uncommitted_sends.set(self.sends.count());
        meters
            .gathered_event_bytes
            .set(self.posts.as_ref().map_or(0, |posts| posts.gathered_bytes() + posts.held_bytes));
        meters.unsent_bytes.set(self.reactor.unsent_bytes());
    }

    /// Whether every stage after reading can take more.
    pub(super) fn has_room(&mut self) -> bool {
        !self.sends.is_full()
            && self.reactor.unflushed().1 < self.max_unflushed_bytes
            // When stopping, the owner of a full mailbox may be gone.
            && (self.is_stopping || !self.mailboxes.iter().any(Mailbox::is_full))
            && self.pool.make_room()
    }

    pub(super) fn read_mail(&mut self) {
        for mail in self.mailboxes[usize::from(self.index)].take() {
            match mail {
                Mail::Connection(stream, address, entrance) => _ = self.welcome(stream, address, entrance),
                Mail::Pushes(parcel) => {
                    for (bytes, keys) in parcel.items() {
                        let payload = self.reactor.payload(|out| out.extend_from_slice(bytes));
                        keys.iter().for_each(|key| self.reactor.send_if(*key, payload, Connection::is_open));
                    }
                }
                Mail::Close(key, status) => self.close(key, status, None),
                Mail::KeepAlive(key) => self.hear(key, true),
                // The asker may have gone.
                Mail::Describe(key, reply) => _ = self.describe(key).is_some_and(|info| reply.try_send(info).is_ok()),
                Mail::Find(addresses, reply) => drop(reply.try_send(self.sessions_at(&addresses))),
                Mail::CheckAddresses => self.must_check_addresses = true,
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
            (false, true) => _ = self.shared.committing.fetch_add(1, SeqCst),
            (true, false) => _ = self.shared.committing.fetch_sub(1, SeqCst),
            _ => {}
        }
    }

    /// Returns when to try again, if the writes are held.
    fn flush_at_pace(&mut self) -> Option<Instant> {
        let (connections, bytes) = self.reactor.unflushed();
        let is_more_coming = bytes < self.max_unflushed_bytes && self.shared.committing.load(SeqCst) > 0;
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
        if self.reactor.unflushed().1 >= self.max_unflushed_bytes {
            self.flush();
        }
    }

    fn flush(&mut self) {
        self.largest_flush = self.largest_flush.max(self.reactor.unflushed().1);
        for key in self.reactor.flush() {
            self.meters.cut_off.add(self.reactor.is_behind(key).into());
            self.disconnect(key);
        }
    }
}
