//! Keeping one client from harming the rest: tokens, strikes, blocks, and shedding when memory is short.

use turms_proto::CloseStatus;

use super::connection::{Connection, Phase};
use super::worker::Worker;
use crate::model::Client;
use crate::runtime::Key;
use crate::service::{Offence, network};

impl Worker<'_> {
    /// Every payload takes one from its connection and, outside a session, one from its address too.
    #[inline]
    pub(super) fn take_token(&mut self, key: Key) -> bool {
        let Some(connection) = self.reactor.state(key) else { return false };
        let limit = &self.settings.gateway.client_api.rate_limiting;
        if !connection.is_open() && !self.service.guard.strangers.take(limit, network(connection.address)) {
            let address = Client::Address(connection.address);
            self.service.strike(address, Offence::FrequentRequest);
            return false;
        }
        connection.tokens.take(limit, self.clock.millis())
    }

    /// It is the user's alone, so that one user cannot get all at an address blocked.
    pub(super) fn strike_for_haste(&mut self, key: Key) {
        let user = self.reactor.state(key).and_then(|connection| connection.user());
        if user.is_some_and(|user| self.service.strike(Client::User(user), Offence::FrequentRequest)) {
            self.close(key, CloseStatus::USER_IS_BLOCKED, None);
        }
    }

    /// Against the address and the user.
    pub(super) fn strike(&mut self, key: Key, offence: Offence) {
        let Some(connection) = self.reactor.state(key) else { return };
        let clients = [Some(Client::Address(connection.address)), connection.user().map(Client::User)];
        if clients.map(|client| client.is_some_and(|client| self.service.strike(client, offence))).contains(&true) {
            self.close_as_blocked(key);
        }
    }

    pub(super) fn is_blocked(&self, connection: &Connection) -> bool {
        self.service.block_of(Client::Address(connection.address)).is_some()
    }

    /// Once a tick at most, since it looks at every connection.
    pub(super) fn close_blocked_addresses(&mut self) {
        for key in self.reactor.keys_where(|connection| self.is_blocked(connection)) {
            self.close_as_blocked(key);
        }
    }

    /// A user goes on all devices.
    fn close_as_blocked(&mut self, key: Key) {
        match self.reactor.state(key).map(|connection| (connection.user(), connection.transport.carries_payloads())) {
            Some((Some(user), _)) => {
                self.service.workers.close(self.service.presence.seats(user), CloseStatus::USER_IS_BLOCKED)
            }
            Some((None, false)) => self.disconnect(key),
            _ => {}
        }
        self.close(key, CloseStatus::USER_IS_BLOCKED, None);
    }

    /// Strangers may add only so many bytes a tick to what is held for them, or they could use up the memory
    /// between two health checks. The collector has a bound of its own.
    pub(super) fn charge_for_holding(&mut self, key: Key, bytes: usize) {
        if bytes > 0
            && self.reactor.state(key).is_some_and(|it| !matches!(it.phase, Phase::Open { .. } | Phase::Collecting(_)))
        {
            match self.strangers_allowance.checked_sub(bytes) {
                Some(left) => self.strangers_allowance = left,
                None => self.cut_off(key),
            }
        }
    }

    fn cut_off(&mut self, key: Key) {
        self.meters.cut_off.add(1);
        self.disconnect(key);
    }

    /// Drops the connections that have no session, and those that hold large buffers.
    pub(super) fn shed_memory(&mut self) {
        const LARGE_BYTES: usize = 1 << 10;
        let holds_input =
            |it: &Connection| it.handler.is_none() && it.unread.as_ref().is_some_and(|it| it.len() > LARGE_BYTES);
        for key in self.reactor.keys_where(|_| true) {
            let is_spared = self.reactor.state(key).is_some_and(|it| it.is_open() && !holds_input(it));
            if !is_spared || self.reactor.is_behind(key) {
                self.cut_off(key);
            }
        }
    }
}
