//! From readiness to payloads. Back-pressure ends here: a connection that cannot be served is not read.

use std::io::ErrorKind;

use bytes::BytesMut;
use turms_proto::CloseStatus;

use super::connection::Phase;
use super::worker::Worker;
use crate::runtime::{Key, Readiness};
use crate::service::Refusal;
use crate::transport::Event;

const MAX_UNHANDLED_BYTES: usize = 64 << 10;

impl Worker<'_> {
    /// Reads several sockets before it handles any, since each system call evicts the handlers from the CPU's caches.
    pub(super) fn on_ready(&mut self, ready: &mut Vec<Readiness>) {
        let (mut reads, mut size) = (Vec::new(), 0);
        for readiness in ready.drain(..) {
            if let Some(bytes) = self.read_if_wanted(readiness) {
                size += bytes.len();
                reads.push((readiness.key, bytes));
            }
            if size >= MAX_UNHANDLED_BYTES {
                reads.drain(..).for_each(|(key, bytes)| self.handle_bytes(key, bytes));
                size = 0;
            }
        }
        reads.into_iter().for_each(|(key, bytes)| self.handle_bytes(key, bytes));
    }

    fn read_if_wanted(
        &mut self,
        Readiness { key, is_readable, is_writable, is_broken }: Readiness,
    ) -> Option<BytesMut> {
        if is_writable && self.reactor.is_behind(key) {
            match self.reactor.write_backlog(key) {
                Ok(()) => self.resume(key),
                Err(_) => self.disconnect(key),
            }
        }
        if is_readable {
            if self.can_serve(key) && self.has_room_for(key) {
                return self.read(key);
            }
            if is_broken || self.reactor.set_reading(key, false).is_err() {
                self.disconnect(key);
            }
        }
        None
    }

    /// Not while its last request is being handled, nor while it leaves our answers unread.
    fn can_serve(&mut self, key: Key) -> bool {
        self.reactor.state(key).is_some_and(|it| it.handler.is_none() && !it.is_stalled) && !self.reactor.is_behind(key)
    }

    /// If there is none, or others have waited for it, the connection joins the line.
    fn has_room_for(&mut self, key: Key) -> bool {
        if self.stalled.is_empty() && self.has_room() {
            return true;
        }
        if let Some(connection) = self.reactor.state(key) {
            connection.is_stalled = true;
            self.stalled.push_back(key);
        }
        false
    }

    pub(super) fn resume_stalled(&mut self) {
        while !self.stalled.is_empty()
            && self.has_room()
            && let Some(key) = self.stalled.pop_front()
        {
            if let Some(connection) = self.reactor.state(key) {
                connection.is_stalled = false;
                self.handle_unread(key);
                if self.can_serve(key)
                    && self.pool.make_room()
                    && let Some(bytes) = self.read(key)
                {
                    self.handle_bytes(key, bytes);
                }
            }
        }
    }

    /// Goes on with a connection that had to wait.
    pub(super) fn resume(&mut self, key: Key) {
        let has_unread = self.reactor.state(key).is_some_and(|connection| connection.unread.is_some());
        if self.can_serve(key) && (!has_unread || self.has_room_for(key)) {
            self.handle_unread(key);
        }
    }

    fn handle_unread(&mut self, key: Key) {
        self.handle_bytes(key, BytesMut::new());
        if self.can_serve(key) && self.reactor.set_reading(key, true).is_err() {
            self.disconnect(key);
        }
    }

    fn read(&mut self, key: Key) -> Option<BytesMut> {
        match self.pool.read(|room| self.reactor.read(key, room)) {
            Ok(bytes) if !bytes.is_empty() => return Some(bytes),
            Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
            _ => self.disconnect(key),
        }
        None
    }

    fn handle_bytes(&mut self, key: Key, mut fresh: BytesMut) {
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
        }
    }

    #[inline]
    fn next_event(&mut self, key: Key, input: &mut BytesMut) -> Option<Event> {
        let connection = self.reactor.state(key).filter(|it| it.handler.is_none() && it.phase != Phase::HungUp)?;
        connection.transport.next(input, self.settings.client_api.max_request_size_bytes.0)
    }

    fn on_event(&mut self, key: Key, event: Event) {
        match event {
            Event::Payload(payload) => self.on_payload(key, &payload),
            Event::Reply(bytes) => {
                let reply = self.reactor.payload(|out| out.extend_from_slice(&bytes));
                self.reactor.send_if(key, reply.raw(), |_| true);
            }
            Event::Close(last_words) => self.hang_up(key, &last_words),
            Event::Corrupt(error) => {
                if self.reactor.state(key).is_some_and(|connection| connection.is_open()) {
                    let refusal = Refusal::new(turms_proto::Code::INVALID_REQUEST, error.to_string());
                    self.close(key, CloseStatus::ILLEGAL_REQUEST, Some(refusal));
                }
                self.hang_up(key, &[]);
            }
        }
    }
}
