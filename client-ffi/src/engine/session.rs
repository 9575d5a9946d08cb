//! Logging in, staying logged in, and stopping.

use std::time::{Duration, Instant};

use bytes::Bytes;
use serde::{Deserialize, Serialize};
use turms_proto::{CloseStatus, Code, CreateSessionRequest, RequestKind, UserSession};

use super::inbox::Inbox;
use super::requests::Purpose;
use super::{CallId, Engine, Now};
use crate::{Error, Event, Response, Result, State};

const PROTOCOL_VERSION: i32 = 1;
/// A connection that ends sooner than so many shortest waits counts as a failure, and lengthens the next wait.
const STEADY_BACKOFFS: u32 = 20;
const BACKGROUND_FACTOR: u32 = 10;

pub(super) enum Phase {
    LoggedOut,
    Waiting {
        until: Instant,
    },
    /// `login` is taken when it is written.
    Connecting {
        deadline: Instant,
        call: CallId,
        login: Option<Bytes>,
    },
    Open {
        since: Instant,
    },
    Closed,
}

#[derive(Default)]
pub(super) struct Account {
    pub login: CreateSessionRequest,
    pub token: Option<Token>,
    /// Each has left and was never answered, so it may yet arrive and displace our own session.
    pub stray_logins: u32,
    /// How the session was displaced, while the token is tried to learn by whom.
    pub displacement: Option<Error>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Token {
    bytes: Bytes,
    expiry_date: i64,
}

impl Account {
    /// A token that died early was revoked, perhaps by a login elsewhere. The password must not take that back.
    fn request(&mut self, now: Now) -> RequestKind {
        let login = self.login.clone();
        self.token
            .take_if(|token| token.expiry_date <= now.date && login.password.is_some() && self.displacement.is_none());
        RequestKind::CreateSession(CreateSessionRequest {
            version: PROTOCOL_VERSION,
            password: login.password.clone().filter(|_| self.token.is_none()),
            resume_token: self.token.as_ref().map(|token| token.bytes.clone()),
            wants_resume_token: true,
            asks_for_sync: true,
            ..login
        })
    }

    /// Whether one of our own logins may have displaced us. Another device's would have revoked the token.
    fn doubts(&mut self, cause: &Error) -> bool {
        let is_displaced =
            matches!(cause, Error::SessionClosed { status: CloseStatus::DISCONNECTED_BY_OTHER_DEVICE, .. });
        let is_doubtful = is_displaced && self.token.is_some() && self.stray_logins > 0;
        if is_doubtful {
            (self.stray_logins, self.displacement) = (self.stray_logins - 1, Some(cause.clone()));
        }
        is_doubtful
    }
}

/// Whether to connect again after it.
fn may_pass(cause: &Error) -> bool {
    match *cause {
        Error::SessionClosed { status, .. } => status != CloseStatus::ILLEGAL_REQUEST && status.0 < 500,
        Error::Refused { code, .. } => {
            // The rival may be our own last connection.
            let conflicts = [Code::SESSION_SIMULTANEOUS_CONFLICTS_DECLINE, Code::CREATE_EXISTING_SESSION];
            let delays = [Code::CLIENT_REQUESTS_TOO_FREQUENT, Code::LOGIN_TIMEOUT];
            code.is_server_error() || conflicts.contains(&code) || delays.contains(&code)
        }
        _ => true,
    }
}

impl Engine {
    pub(super) fn log_in(&mut self, now: Now, login: CreateSessionRequest) -> Result<CallId> {
        self.ensure_logged_out()?;
        let (call, _) = self.encode_within_limit(RequestKind::CreateSession(login.clone()))?;
        if self.account.as_ref().is_none_or(|account| account.login.user_id != login.user_id) {
            self.inbox = Inbox::default();
            self.output.forget_messages();
        }
        self.login = Some(call);
        self.start(now, Account { login, ..Account::default() });
        Ok(call)
    }

    pub(super) fn ensure_logged_out(&self) -> Result {
        match self.phase {
            Phase::LoggedOut => Ok(()),
            Phase::Closed => Err(Error::Closed),
            _ => Err(Error::AlreadyLoggedIn),
        }
    }

    pub(super) fn ensure_logged_in(&self) -> Result {
        match self.phase {
            Phase::Closed => Err(Error::Closed),
            _ if matches!(self.phase, Phase::LoggedOut) || self.logout.is_some() => Err(Error::NotLoggedIn),
            _ => Ok(()),
        }
    }

    pub(super) fn start(&mut self, now: Now, account: Account) {
        (self.account, self.failures) = (Some(account), 0);
        self.connect(now);
    }

    fn abandon_login(&mut self) {
        if let (Some(account), Phase::Connecting { login: None, .. }) = (&mut self.account, &self.phase) {
            account.stray_logins = account.stray_logins.saturating_add(1);
        }
    }

    pub(super) fn connect(&mut self, now: Now) {
        self.abandon_login();
        let Some(request) = self.account.as_mut().map(|account| account.request(now)) else { return };
        let ((call, login), deadline) = (self.encode(request), now.instant + self.config.connect_timeout);
        (self.attempts, self.has_sync) = (self.attempts + 1, false);
        self.phase = Phase::Connecting { deadline, call, login: Some(login) };
        self.announce(None);
    }

    /// It comes just before the answer to the login.
    pub(super) fn handle_session_info(&mut self, now: Now, info: UserSession) {
        let (Some(account), Phase::Connecting { .. }) = (&mut self.account, &self.phase) else { return };
        self.has_sync = info.has_sync;
        if let Some(bytes) = info.resume_token.filter(|new| account.token.as_ref().is_none_or(|old| old.bytes != new)) {
            // A tenth early, since the clocks may drift apart.
            let expiry_date = now.date + 900 * i64::from(info.resume_token_seconds);
            account.token = Some(Token { bytes: Bytes::copy_from_slice(&bytes), expiry_date });
        }
    }

    pub(super) fn open(&mut self, now: Now) {
        self.phase = Phase::Open { since: now.instant };
        self.account.iter_mut().for_each(|account| account.displacement = None);
        self.next_heartbeat = now.instant + self.config.heartbeat_interval;
        for send in self.outbox.restart(now, self.has_sync) {
            self.finish_send(send, Err(Error::Unconfirmed));
        }
        if self.has_sync {
            self.inbox.catch_up(now.instant);
            self.watch.clone().into_iter().for_each(|watch| _ = self.ask(now, watch, Purpose::Rewatch));
        }
        self.announce(None);
    }

    pub(super) fn log_out(&mut self, now: Now) -> CallId {
        let call = self.ask(now, RequestKind::DeleteSession(Default::default()), Purpose::Logout);
        self.logout = Some(call);
        if !matches!(self.phase, Phase::Open { .. }) {
            self.stop(Error::NotLoggedIn);
        }
        call
    }

    /// The connection, or the attempt at one, is over.
    pub(super) fn lose(&mut self, now: Now, cause: Error) {
        let is_awaited = self.login.is_some() || self.logout.is_some();
        let Some(account) = self.account.as_mut().filter(|_| !is_awaited) else { return self.stop(cause) };
        if !may_pass(&cause) && !account.doubts(&cause) {
            let cause = account.displacement.take().unwrap_or(cause);
            return self.stop(cause);
        }
        if !matches!(cause, Error::Refused { .. } | Error::SessionClosed { .. }) {
            self.abandon_login();
        }
        let steady = STEADY_BACKOFFS * self.config.min_backoff;
        if matches!(self.phase, Phase::Open { since } if now.instant - since >= steady) {
            self.failures = 0;
        }
        for call in self.requests.restart() {
            self.output.finish(call, Err(cause.clone()));
        }
        self.phase = Phase::Waiting { until: now.instant + self.backoff() };
        self.hang_up(cause);
    }

    fn backoff(&mut self) -> Duration {
        let longest = self.config.max_backoff * if self.is_background { BACKGROUND_FACTOR } else { 1 };
        let wait = self.config.min_backoff.saturating_mul(2_u32.saturating_pow(self.failures)).min(longest);
        self.failures = self.failures.saturating_add(1);
        wait.mul_f64(1.0 - self.random.f64() / 2.0)
    }

    pub(super) fn stop(&mut self, cause: Error) {
        self.end(Phase::LoggedOut, cause);
    }

    pub fn close(&mut self) {
        self.end(Phase::Closed, Error::Closed);
    }

    fn end(&mut self, phase: Phase, cause: Error) {
        if matches!(self.phase, Phase::Closed) {
            return;
        }
        for call in
            self.login.take().into_iter().chain(self.requests.clear()).chain(std::mem::take(&mut self.transfers))
        {
            self.output.finish(call, Err(cause.clone()));
        }
        for send in std::mem::take(&mut self.outbox).into_sends() {
            self.finish_send(send, Err(cause.clone()));
        }
        if let Some(call) = self.logout.take() {
            self.account = None;
            self.output.finish(call, Ok(Response::OK));
        }
        self.account.iter_mut().for_each(|account| account.login.password = None);
        (self.phase, self.watch) = (phase, None);
        self.hang_up(cause);
    }

    fn hang_up(&mut self, cause: Error) {
        self.silence_deadline = None;
        self.inbox.interrupt();
        self.announce(Some(cause));
    }

    /// Tells the app of a new state. A login is done once nothing can be missed.
    pub(super) fn announce(&mut self, cause: Option<Error>) {
        let state = match self.phase {
            Phase::LoggedOut => State::LoggedOut,
            Phase::Waiting { .. } => State::Offline,
            Phase::Connecting { .. } => State::Connecting,
            Phase::Open { .. } if self.inbox.is_behind() => State::CatchingUp,
            Phase::Open { .. } => State::Online,
            Phase::Closed => State::Closed,
        };
        if std::mem::replace(&mut self.state, state) != state {
            self.output.push(Event::State(state, cause));
        }
        let is_safe = state == State::Online || state == State::CatchingUp && self.inbox.has_cursor();
        self.login.take_if(|_| is_safe).into_iter().for_each(|call| self.output.finish(call, Ok(Response::OK)));
    }
}
