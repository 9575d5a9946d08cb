//! From readiness to payloads. Back-pressure ends here: a connection that cannot be served is not read.

use std::io::ErrorKind;
use std::panic::{AssertUnwindSafe, catch_unwind};

use bytes::BytesMut;
use turms_proto::{CloseStatus, Code};

use super::connection::Phase;
use super::worker::Worker;
use crate::runtime::{Key, Readiness};
use crate::service::{Offence, Refusal};
use crate::transport::Event;

/// Several sockets are read before any is handled, since each system call evicts the handlers from the CPU's caches.
const MAX_UNHANDLED_BYTES: usize = 64 << 10;

/// A connection in the worker's line.
pub(super) enum Waiting {
    ToBeRead(Key),
    /// Its unread bytes come first.
    ToResume(Key),
}

impl Worker<'_> {
    pub(super) fn on_ready(&mut self, Readiness { key, is_readable, is_writable, is_broken }: Readiness) {
        if is_writable && self.reactor.is_behind(key) {
            match self.reactor.write_backlog(key) {
                Ok(()) => self.line.push_back(Waiting::ToResume(key)),
                Err(_) => self.disconnect(key),
            }
        }
        if !is_readable {
            return;
        }
        if self.can_serve(key) {
            self.line.push_back(Waiting::ToBeRead(key));
        } else if is_broken || self.reactor.set_reading(key, false).is_err() {
            self.disconnect(key);
        }
    }

    /// Not while its last request is being handled, nor while it leaves our answers unread.
    fn can_serve(&mut self, key: Key) -> bool {
        self.reactor.state(key).is_some_and(|connection| connection.handler.is_none())
            && !self.reactor.is_behind(key)
            && self.may_post(key)
    }

    /// Serves connections in their order, for as long as there is room.
    pub(super) fn serve_line(&mut self) {
        let (mut reads, mut size) = (Vec::new(), 0);
        while !self.line.is_empty() && self.has_room() {
            match self.line.pop_front() {
                Some(Waiting::ToResume(key)) if self.can_serve(key) => self.resume(key),
                Some(Waiting::ToBeRead(key)) if self.can_serve(key) => {
                    reads.extend(self.read(key).inspect(|bytes| size += bytes.len()).map(|bytes| (key, bytes)));
                }
                _ => {}
            }
            if size >= MAX_UNHANDLED_BYTES {
                reads.drain(..).for_each(|(key, bytes)| self.handle_bytes(key, bytes));
                size = 0;
            }
        }
        reads.into_iter().for_each(|(key, bytes)| self.handle_bytes(key, bytes));
    }

    /// Out of line. There must be room.
    pub(super) fn serve_now(&mut self, key: Key) {
        if self.can_serve(key) {
            self.resume(key);
        }
        if self.can_serve(key)
            && let Some(bytes) = self.read(key)
        {
            self.handle_bytes(key, bytes);
        }
    }

    fn resume(&mut self, key: Key) {
        self.handle_bytes(key, BytesMut::new());
        if self.can_serve(key) && self.reactor.set_reading(key, true).is_err() {
            self.disconnect(key);
        }
    }

    fn read(&mut self, key: Key) -> Option<BytesMut> {
        match self.pool.read(|room| self.reactor.read(key, room)) {
            Ok(bytes) if !bytes.is_empty() => return Some(bytes),
            Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
            Ok(_) if self.await_answers(key) => {}
            _ => self.disconnect(key),
        }
        None
    }

    /// A panic costs this connection alone.
    pub(super) fn handle_bytes(&mut self, key: Key, fresh: BytesMut) {
        let handle = || self.unwrap(key, fresh).map(|plain| self.handle_plain(key, plain));
        if catch_unwind(AssertUnwindSafe(handle)).is_err() {
            self.on_panic(key);
        }
        self.note_held(key);
    }

    pub(super) fn on_panic(&mut self, key: Key) {
        self.meters.panics.add(1);
        self.disconnect(key);
    }

    fn handle_plain(&mut self, key: Key, mut fresh: BytesMut) {
        let mut unread = self.reactor.state(key).and_then(|connection| connection.unread.take());
        let input = match &mut unread {
            Some(unread) => {
                unread.extend_from_slice(&fresh);
                unread
            }
            None => &mut fresh,
        };
        while !input.is_empty()
            && let Some(event) = self.next_event(key, input)
        {
            self.on_event(key, event);
        }
        if !input.is_empty()
            && let Some(connection) = self.reactor.state(key).filter(|connection| connection.phase != Phase::HungUp)
        {
            connection.unread = Some(unread.unwrap_or_else(|| Box::new(fresh[..].into())));
            self.charge_for_holding(key, fresh.len());
        }
    }

    #[inline]
    fn next_event(&mut self, key: Key, input: &mut BytesMut) -> Option<Event> {
        self.may_post(key).then_some(())?;
        let connection = self.reactor.state(key).filter(|it| it.handler.is_none())?;
        let limit = match connection.phase {
            Phase::HungUp => return None,
            Phase::Collecting(_) => self.settings.collector.max_body_size_bytes.0,
            _ => self.settings.gateway.client_api.max_request_size_bytes.0,
        };
        connection.transport.next(input, limit)
    }

    pub(super) fn send_raw(&mut self, key: Key, bytes: &[u8]) {
        let payload = self.reactor.payload(|out| out.extend_from_slice(bytes));
        self.reactor.send_if(key, payload.raw(), |_| true);
    }

    fn on_event(&mut self, key: Key, event: Event) {
        match event {
            Event::Payload(payload) => self.on_payload(key, &payload),
            Event::Reply(bytes) => self.send_raw(key, &bytes),
            Event::Upgrade { accept, hops } => self.upgrade(key, &accept, &hops),
            Event::Http(event) => self.on_http(key, event),
            Event::File(unread) => self.hand_over_for_files(key, unread),
            Event::Breach(last_words) => {
                self.strike(key, Offence::CorruptedFrame);
                self.hang_up(key, &last_words);
            }
            Event::Close(last_words) => self.hang_up(key, &last_words),
            Event::Corrupt(error) => {
                self.strike(key, Offence::CorruptedFrame);
                if self.reactor.state(key).is_some_and(|connection| connection.is_open()) {
                    let refusal = Refusal::new(Code::INVALID_REQUEST, error.to_string());
                    self.close(key, CloseStatus::ILLEGAL_REQUEST, Some(refusal));
                }
                self.hang_up(key, &[]);
            }
        }
    }
}
