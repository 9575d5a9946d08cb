//! The protocol, with no I/O and no clock: `handle_*` takes input and `poll_*` yields output.

mod inbox;
mod incoming;
mod keys;
mod outbox;
mod output;
mod requests;
mod saved;
mod session;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::time::{Duration, Instant, SystemTime};

use bytes::Bytes;
use turms_proto::{Proto, RequestKind, SyncMessagesRequest, TurmsRequest};

use self::inbox::Inbox;
use self::keys::Keys;
use self::outbox::Outbox;
use self::output::Output;
use self::requests::{Purpose, Requests};
use self::session::{Account, Phase};
use crate::{Config, Error, Event, Hint, Response, Result, State};

/// What is kept for an unfinished call besides its payload.
const CALL_BYTES: usize = 96;
/// The same for a transfer that waits for its turn.
const TRANSFER_BYTES: usize = 4 << 10;
/// A connection gets at most this long to answer after a hint.
const PROBE_TIMEOUT: Duration = Duration::from_secs(5);
/// After the server has asked us to slow down.
const RETRY_DELAY: Duration = Duration::from_secs(1);

/// It is also the request's id on the wire.
pub(crate) type CallId = i64;

#[derive(Clone, Copy)]
pub struct Now {
    pub instant: Instant,
    /// Unix milliseconds, for what must outlast the process or the device's sleep.
    pub date: i64,
}

impl Now {
    pub fn read() -> Self {
        let date = SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_millis() as i64);
        Self { instant: Instant::now(), date }
    }
}

pub struct Engine {
    pub config: Config,
    pub output: Output,
    phase: Phase,
    /// The last one that the app was told.
    state: State,
    /// It outlasts a session that the server ends, so that the same user can log in and catch up.
    account: Option<Account>,
    /// The app's login or logout, while it waits.
    login: Option<CallId>,
    logout: Option<CallId>,
    /// Counts connections, so that input from an abandoned one is ignored.
    attempts: u64,
    failures: u32,
    has_sync: bool,
    is_background: bool,
    last_call: CallId,
    requests: Requests,
    outbox: Outbox,
    /// Uploads and downloads. They run elsewhere, but end as every call does.
    transfers: BTreeSet<CallId>,
    inbox: Inbox,
    keys: Keys,
    /// The last watch list, which each new session needs again.
    watch: Option<RequestKind>,
    next_heartbeat: Instant,
    /// When the server, if it is silent until then, counts as gone.
    silence_deadline: Option<Instant>,
    random: fastrand::Rng,
}

impl Engine {
    pub fn new(config: Config, seed: u64, now: Now) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        Self {
            output: Output::new(config.max_event_bytes),
            phase: Phase::LoggedOut,
            state: State::LoggedOut,
            account: None,
            login: None,
            logout: None,
            attempts: 0,
            failures: 0,
            has_sync: false,
            is_background: false,
            last_call: 0,
            requests: Requests::default(),
            outbox: Outbox::default(),
            transfers: BTreeSet::new(),
            inbox: Inbox::default(),
            keys: Keys::new(random.u64(..)),
            watch: None,
            next_heartbeat: now.instant,
            silence_deadline: None,
            random,
            config,
        }
    }

    pub fn state(&self) -> State {
        self.state
    }

    /// After a success, the call gets exactly one outcome.
    pub fn submit(&mut self, now: Now, mut kind: RequestKind) -> Result<CallId> {
        if let RequestKind::CreateSession(login) = kind {
            return self.log_in(now, login);
        }
        self.ensure_logged_in()?;
        if let RequestKind::DeleteSession(_) = kind {
            return Ok(self.log_out(now));
        }
        if self.outbox.bytes + self.requests.bytes >= self.config.max_queued_bytes {
            return Err(Error::Busy);
        }
        if let RequestKind::CreateMessage(send) = &mut kind {
            send.client_key = Some(self.keys.next(now.date));
            let (call, payload) = self.encode_within_limit(kind)?;
            self.outbox.push(call, payload, None);
            return Ok(call);
        }
        let purpose = Purpose::of(&kind);
        let watch = matches!(kind, RequestKind::WatchPresence(_)).then(|| kind.clone());
        let (call, payload) = self.encode_within_limit(kind)?;
        self.watch = watch.or(self.watch.take());
        self.requests.push(call, payload, purpose, now.instant + self.config.request_timeout);
        Ok(call)
    }

    pub fn begin_transfer(&mut self) -> Result<CallId> {
        self.ensure_logged_in()?;
        if self.transfers.len() * TRANSFER_BYTES >= self.config.max_queued_bytes {
            return Err(Error::Busy);
        }
        self.last_call += 1;
        self.transfers.insert(self.last_call);
        Ok(self.last_call)
    }

    /// Only the first outcome counts.
    pub fn finish_transfer(&mut self, call: CallId, outcome: Result<Response>) {
        if self.transfers.remove(&call) {
            self.output.finish(call, outcome);
        }
    }

    fn encode(&mut self, kind: RequestKind) -> (CallId, Bytes) {
        self.last_call += 1;
        let mut payload = Vec::with_capacity(128);
        TurmsRequest::new(self.last_call, kind).encode(&mut payload);
        (self.last_call, payload.into())
    }

    fn encode_within_limit(&mut self, kind: RequestKind) -> Result<(CallId, Bytes)> {
        let ((call, payload), limit) = (self.encode(kind), self.config.max_request_bytes);
        if payload.len() > limit {
            return Err(Error::RequestTooLarge { length: payload.len(), limit });
        }
        Ok((call, payload))
    }

    /// Queues a request of the engine's own.
    fn ask(&mut self, now: Now, kind: RequestKind, purpose: Purpose) -> CallId {
        let (call, payload) = self.encode(kind);
        self.requests.push(call, payload, purpose, now.instant + self.config.request_timeout);
        call
    }

    pub fn is_pending(&self, call: CallId) -> bool {
        [self.login, self.logout].contains(&Some(call))
            || self.outbox.has(call)
            || self.requests.has_for_app(call)
            || self.transfers.contains(&call)
    }

    pub fn cancel(&mut self, call: CallId) {
        if self.login == Some(call) {
            self.stop(Error::Cancelled);
        } else if self.outbox.withdraw(call) || self.requests.has_for_app(call) && self.requests.remove(call).is_some()
        {
            self.output.finish(call, Err(Error::Cancelled));
        } else {
            self.finish_transfer(call, Err(Error::Cancelled));
        }
    }

    pub fn handle_hint(&mut self, now: Now, hint: Hint) {
        self.is_background = hint == Hint::Background || hint == Hint::NetworkChanged && self.is_background;
        match (hint, &self.phase) {
            (Hint::Background, _) => {}
            (_, Phase::Open { .. }) => {
                let deadline = now.instant + PROBE_TIMEOUT.min(self.config.silence_timeout);
                self.silence_deadline = Some(self.silence_deadline.map_or(deadline, |earlier| earlier.min(deadline)));
                self.next_heartbeat = now.instant;
            }
            (_, Phase::Waiting { .. }) | (Hint::NetworkChanged, Phase::Connecting { .. }) => {
                self.failures = 0;
                self.connect(now);
            }
            _ => {}
        }
    }

    /// The number of the connection that there should be.
    pub fn attempt(&self) -> Option<u64> {
        matches!(self.phase, Phase::Connecting { .. } | Phase::Open { .. }).then_some(self.attempts)
    }

    /// False when the app is so far behind that TCP must slow the server. With sync, messages never cause that.
    pub fn wants_input(&self) -> bool {
        !matches!(self.phase, Phase::Open { .. }) || !self.output.is_overflowing(self.has_sync)
    }

    /// The next payload for a connection that is up.
    pub fn poll_transmit(&mut self, now: Now) -> Option<Bytes> {
        let payload = match &mut self.phase {
            Phase::Connecting { login, .. } => return login.take(),
            Phase::Open { .. } => self.next_request(now),
            _ => return None,
        };
        let payload = payload.or_else(|| (self.next_heartbeat <= now.instant).then(Bytes::new))?;
        self.next_heartbeat = now.instant + self.config.heartbeat_interval;
        self.silence_deadline.get_or_insert(now.instant + self.config.silence_timeout);
        Some(payload)
    }

    fn next_request(&mut self, now: Now) -> Option<Bytes> {
        if self.next_page_due().is_some_and(|due| due <= now.instant) {
            let page = SyncMessagesRequest { cursor: self.inbox.ask_for_page(), max_count: Some(1000) };
            self.ask(now, RequestKind::SyncMessages(page), Purpose::CatchUp);
        }
        self.requests.next(now.instant).or_else(|| self.may_send().then(|| self.outbox.next(now, self.has_sync))?)
    }

    fn may_send(&self) -> bool {
        !self.requests.is_throttled() && self.logout.is_none()
    }

    fn next_page_due(&self) -> Option<Instant> {
        self.inbox.due().filter(|_| !self.output.is_full() || self.login.is_some())
    }

    pub fn poll_event(&mut self) -> Option<Event> {
        self.output.take_event()
    }

    /// When to call [`Self::handle_timeout`] and [`Self::poll_transmit`] next. `can_transmit` is false while the
    /// socket takes no more.
    pub fn poll_timeout(&self, can_transmit: bool) -> Option<Instant> {
        let of_phase = match self.phase {
            Phase::Waiting { until: deadline } | Phase::Connecting { deadline, .. } => Some(deadline),
            Phase::Open { .. } => {
                let retries = [self.requests.retry_at(), self.outbox.retry_at().filter(|_| self.may_send())];
                let to_send = [Some(self.next_heartbeat), self.next_page_due()].into_iter().chain(retries);
                to_send.filter(|_| can_transmit).chain([self.answer_deadline()]).flatten().min()
            }
            Phase::LoggedOut | Phase::Closed => None,
        };
        of_phase.into_iter().chain(self.requests.deadline()).min()
    }

    /// Pushes can go on arriving over a connection that carries nothing the other way.
    fn answer_deadline(&self) -> Option<Instant> {
        let stuck = self.outbox.waiting_since().map(|since| since + self.config.request_timeout);
        self.silence_deadline.into_iter().chain(stuck).min().filter(|_| self.wants_input())
    }

    /// Does whatever is due. Calling it early is harmless.
    pub fn handle_timeout(&mut self, now: Now) {
        while let Some((call, purpose)) = self.requests.remove_expired(now.instant) {
            let error = if self.wants_input() { Error::Timeout } else { Error::EventsNotTaken };
            self.finish_request(now, call, purpose, Err(error));
        }
        match self.phase {
            Phase::Waiting { until } if until <= now.instant => self.connect(now),
            Phase::Connecting { deadline, .. } if deadline <= now.instant => self.lose(now, Error::Timeout),
            // Silence says nothing about the server while we are not listening.
            Phase::Open { .. } if !self.wants_input() => self.silence_deadline = None,
            Phase::Open { .. } if self.answer_deadline().is_some_and(|deadline| deadline <= now.instant) => {
                self.lose(now, Error::Timeout);
            }
            _ => {}
        }
    }
}
