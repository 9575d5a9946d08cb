//! The phases of a connection, and what moves it from one to the next.

use std::collections::BTreeSet;
use std::net::IpAddr;
use std::time::Duration;

use turms_proto::{CloseStatus, Code, Data, DataKind, DeviceType, RequestKind, TurmsNotification, UserSession};

use super::connection::{Connection, Phase};
use super::dispatch::{Asker, Finished};
use super::worker::Worker;
use crate::cluster::{Entrance, HERE, LoginDetails, Protocol, Seat, SessionInfo};
use crate::model::{Millis, Policy, UserId};
use crate::runtime::{Key, Stream};
use crate::service::{Admission, Bucket, Claim, Refusal, Result, Service, network};
use crate::transport::Transport;
use crate::transport::tls::Tls;

/// How long a peer has to read our last bytes and close its side.
const HANG_UP_GRACE: Duration = Duration::from_secs(2);

impl<'a> Worker<'a> {
    pub(super) fn welcome(&mut self, stream: Stream, address: IpAddr, entrance: Entrance) -> Option<Key> {
        let transport = match entrance.protocol {
            Protocol::Tcp => Transport::Tcp,
            Protocol::WebSocket => Transport::Handshake,
            Protocol::Collector => Transport::Http(Default::default()),
        };
        let tokens = Bucket::new(&self.settings.gateway.client_api.rate_limiting, self.clock.millis());
        let tls = entrance.tls.map(|config| Tls::new(config).map(Box::new)).transpose();
        let added = tls.and_then(|tls| self.reactor.add(stream, Connection::new(transport, address, tls, tokens)));
        added
            .inspect_err(|error| tracing::warn!("cannot take a connection: {error}"))
            .ok()
            .inspect(|key| self.restart_timer(*key))
    }

    /// The other nodes must know of a session before it is answered, or it could miss their pushes.
    pub(super) fn take_seat(&mut self, asker: Asker, admission: Result<Admission>) {
        let (key, service): (_, &'a Service) = (asker.key, self.service);
        match self.reactor.state(key).map(|connection| connection.phase) {
            Some(Phase::Anonymous) => {}
            Some(Phase::Closing) => {
                return self.refuse(asker, Refusal::new(Code::LOGIN_TIMEOUT, "the login came too late"));
            }
            _ => return,
        }
        match admission.and_then(|it| Ok((service.seat(&it, self.seat(key, it.device))?, it))) {
            Err(refusal) => self.refuse(asker, refusal),
            Ok((claim, admission)) if !service.workers.links.are_on() => self.open(asker, admission, Ok(claim)),
            Ok((claim, admission)) => {
                let spread = Box::pin(async move { (service.settle().await.map(|()| claim), admission) });
                let finished = move |(claim, admission)| Finished::Seated(asker, admission, claim);
                self.poll_or_park(key, spread, finished)
                    .into_iter()
                    .for_each(|(claim, it)| self.open(asker, it, claim));
            }
        }
    }

    /// Ends a login.
    pub(super) fn open(&mut self, asker: Asker, admission: Admission, claim: Result<Claim<'_>>) {
        let (key, Admission { user, device, session_id, resume_token, asks_for_sync, details, policy, .. }) =
            (asker.key, admission);
        let is_waiting = self.reactor.state(key).is_some_and(|connection| connection.phase == Phase::Anonymous);
        if let Err(refusal) = claim.and_then(|claim| claim.keep(is_waiting)) {
            return self.refuse(asker, refusal);
        }
        self.login_details.extend((details != LoginDetails::default()).then_some((key, details)));
        self.policies.extend((policy != Policy::ALL).then_some((key, policy)));
        if let Some(connection) = self.reactor.state(key) {
            (connection.session_id, connection.login_date) = (session_id, self.clock.date);
            // A login that succeeds costs its address nothing, so thousands of users can share one.
            self.service
                .guard
                .strangers
                .give_back(&self.settings.gateway.client_api.rate_limiting, network(connection.address));
        }
        self.meters.logins.add(1);
        self.enter(key, Phase::Open { user, device });
        let rules = &self.settings.gateway.session;
        if rules.notify_clients_of_session_info_after_connected || resume_token.is_some() || asks_for_sync {
            let lifetime = resume_token.as_ref().map_or(0, |_| rules.resume_token_seconds);
            let info = DataKind::UserSession(UserSession {
                session_id: session_id.to_string().into(),
                server_id: self.settings.gateway.identity.as_str().into(),
                resume_token,
                resume_token_seconds: lifetime.try_into().unwrap_or(i32::MAX),
                has_sync: asks_for_sync
                    && self.settings.message.persist_message
                    && policy.allows(&RequestKind::SyncMessages(Default::default())),
                ..Default::default()
            });
            self.notify(key, TurmsNotification { data: Some(Data { kind: Some(info) }), ..Default::default() });
        }
        self.answer(asker, Code::OK, None);
    }

    pub(super) fn describe(&mut self, key: Key) -> Option<SessionInfo> {
        let connection = self.reactor.state(key)?;
        let Phase::Open { device, .. } = connection.phase else { return None };
        let [last_request_date, last_heartbeat_date] =
            connection.last_heard.map(|it| connection.login_date + 10 * Millis::from(it));
        Some(SessionInfo {
            id: connection.session_id,
            device,
            address: connection.address,
            login_date: connection.login_date,
            last_request_date,
            last_heartbeat_date,
            details: self.login_details.get(&key).cloned().unwrap_or_default(),
        })
    }

    pub(super) fn sessions_at(&mut self, addresses: &BTreeSet<IpAddr>) -> Vec<(UserId, DeviceType)> {
        let keys = self.reactor.keys_where(|connection| addresses.contains(&connection.address)).into_iter();
        let phases = keys.filter_map(|key| self.reactor.state(key).map(|connection| connection.phase));
        phases
            .filter_map(|phase| if let Phase::Open { user, device } = phase { Some((user, device)) } else { None })
            .collect()
    }

    /// A session's sign of life.
    #[inline]
    pub(super) fn hear(&mut self, key: Key, is_heartbeat: bool) {
        if let Some(connection) = self.reactor.state(key).filter(|connection| connection.is_open()) {
            let since_login = ((self.clock.date - connection.login_date) / 10).clamp(0, u32::MAX.into());
            connection.last_heard[usize::from(is_heartbeat)] = since_login as u32;
            self.restart_timer(key);
        }
    }

    /// Ends the session, tells the client why, and leaves it some time to hang up.
    pub(super) fn close(&mut self, key: Key, status: CloseStatus, cause: Option<Refusal>) {
        if self.reactor.state(key).is_some_and(|it| it.is_open() || it.phase == Phase::Anonymous) {
            let cause = cause.map(|cause| self.explain(cause)).unwrap_or_default();
            self.notify(key, TurmsNotification { close_status: Some(status.0), ..cause });
            self.enter(key, Phase::Closing);
        }
    }

    /// Ends the session and our side of the stream.
    pub(super) fn hang_up(&mut self, key: Key, last_words: &[u8]) {
        self.enter(key, Phase::HungUp);
        self.reactor.state(key).into_iter().for_each(Connection::forget_input);
        self.reactor.finish(key, last_words);
    }

    /// Ends the session and closes the socket, with nothing more said.
    pub(super) fn disconnect(&mut self, key: Key) {
        if let Some(connection) = self.reactor.remove(key) {
            // Others may have to hear of what its request writes. A login that waits is of use to nobody.
            if let Some(handler) = connection.handler.filter(|_| connection.phase != Phase::Anonymous) {
                handler.detach();
            }
            self.leave(key, connection.phase);
        }
    }

    fn enter(&mut self, key: Key, phase: Phase) {
        if let Some(connection) = self.reactor.state(key) {
            let before = std::mem::replace(&mut connection.phase, phase);
            self.leave(key, before);
            self.restart_timer(key);
        }
    }

    fn leave(&mut self, key: Key, phase: Phase) {
        if let (Phase::Collecting(state), Some(posts)) = (phase, &mut self.posts) {
            posts.held_bytes -= state.held_bytes as usize;
        }
        if let Phase::Open { user, device } = phase {
            self.service.leave(user, self.seat(key, device));
            self.login_details.remove(&key);
            self.policies.remove(&key);
            self.sends.stalls.forget(key);
        }
    }

    pub(super) fn seat(&self, key: Key, device: DeviceType) -> Seat {
        Seat { node: HERE, worker: self.index, key, device }
    }

    /// Gives the connection the whole time that its phase allows.
    #[inline]
    pub(super) fn restart_timer(&mut self, key: Key) {
        let Some(connection) = self.reactor.state(key) else { return };
        let at_least = |least: u64, limit: i32| u64::try_from(limit).ok().filter(|limit| *limit >= least);
        let listener = connection.listener(&self.settings.gateway);
        let limit = match connection.phase {
            Phase::Anonymous => at_least(1, listener.establish_timeout_millis).map(Duration::from_millis),
            Phase::Open { .. } => {
                at_least(1, self.settings.gateway.session.close_idle_session_after_seconds).map(Duration::from_secs)
            }
            Phase::Collecting(state) => Some(state.time_limit(&self.settings.collector)),
            Phase::Closing => at_least(0, listener.close_timeout_millis).map(Duration::from_millis),
            Phase::HungUp => Some(HANG_UP_GRACE),
        };
        self.wheel.set(&mut connection.timer, key, limit);
    }

    pub(super) fn expire_timers(&mut self) {
        while let Some(key) = self.wheel.pop() {
            let Some(connection) = self.reactor.state(key) else { continue };
            if !self.wheel.has_expired(&mut connection.timer, key) {
                continue;
            }
            match connection.phase {
                Phase::Anonymous if !connection.transport.carries_payloads() => self.disconnect(key),
                Phase::Anonymous => self.close(key, CloseStatus::LOGIN_TIMEOUT, None),
                Phase::Open { .. } => self.close(key, CloseStatus::HEARTBEAT_TIMEOUT, None),
                Phase::Collecting(state) => self.expire_post(key, state),
                Phase::Closing => {
                    let goodbye = connection.transport.goodbye();
                    self.hang_up(key, &goodbye);
                }
                Phase::HungUp => self.disconnect(key),
            }
        }
    }
}
