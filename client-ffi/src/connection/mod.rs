//! One connection's protocol, with no I/O and no clock: `handle_*` takes input and `poll_*` yields output.

#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, VecDeque};
use std::io;
use std::time::Instant;

use bytes::{Buf, Bytes, BytesMut};
use turms_proto::{CloseStatus, Code, DataKind, Proto, RequestKind, TurmsNotification, TurmsRequest, framing};

use crate::{Config, Error, Event, Message, Result};

/// A successful answer to a request.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Response {
    /// 1000 to 1099.
    pub code: Code,
    pub data: Option<DataKind>,
}

/// Each request comes with a token `T`, which [`poll_answer`](Self::poll_answer) gives back exactly once.
pub(crate) struct Connection<T> {
    config: Config,
    phase: Phase,
    /// The start of a frame that is not whole yet.
    input: BytesMut,
    output: BytesMut,
    last_request_id: i64,
    /// Ids rise and all requests have the same timeout, so the first has the earliest deadline.
    pending: BTreeMap<i64, Pending<T>>,
    answers: VecDeque<(T, Result<Response>)>,
    /// Each with its share of `event_bytes`.
    events: VecDeque<(Event, usize)>,
    event_bytes: usize,
    next_heartbeat: Instant,
    /// After a heartbeat: when the server, if still silent, counts as gone.
    silence_deadline: Option<Instant>,
}

enum Phase {
    Connected,
    LoggedIn,
    Closed(Error),
}

struct Pending<T> {
    token: T,
    purpose: Purpose,
    deadline: Instant,
}

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Login,
    Logout,
    Other,
}

impl<T> Connection<T> {
    pub fn new(config: Config, now: Instant) -> Self {
        Self {
            phase: Phase::Connected,
            input: BytesMut::new(),
            output: BytesMut::new(),
            last_request_id: 0,
            pending: BTreeMap::new(),
            answers: VecDeque::new(),
            events: VecDeque::new(),
            event_bytes: 0,
            next_heartbeat: now + config.heartbeat_interval,
            silence_deadline: None,
            config,
        }
    }

    /// Queues a request behind the earlier ones. After an error, nothing is sent and the token is dropped.
    pub fn handle_request(&mut self, now: Instant, kind: RequestKind, token: T) -> Result {
        let purpose = match kind {
            RequestKind::CreateSession(_) => Purpose::Login,
            RequestKind::DeleteSession(_) => Purpose::Logout,
            _ => Purpose::Other,
        };
        match &self.phase {
            Phase::Closed(cause) => return Err(cause.clone()),
            Phase::Connected if purpose != Purpose::Login => return Err(Error::NotLoggedIn),
            _ => {}
        }
        if self.pending.len() >= self.config.max_pending_requests || self.output.len() >= self.config.max_unsent_bytes {
            return Err(Error::Busy);
        }
        self.last_request_id += 1;
        let payload = TurmsRequest::new(self.last_request_id, kind).to_bytes();
        if payload.len() > self.config.max_request_bytes {
            return Err(Error::RequestTooLarge { length: payload.len(), limit: self.config.max_request_bytes });
        }
        self.queue_frame(&payload);
        self.next_heartbeat = now + self.config.heartbeat_interval;
        let deadline = now + self.config.request_timeout;
        self.pending.insert(self.last_request_id, Pending { token, purpose, deadline });
        Ok(())
    }

    /// False while the event queue is full, so that TCP slows the server and no message is dropped.
    pub fn wants_input(&self) -> bool {
        self.event_bytes < self.config.max_event_bytes
    }

    pub fn handle_input(&mut self, bytes: &[u8]) {
        self.silence_deadline = None;
        self.input.extend_from_slice(bytes);
        if let Err(cause) = self.read_frames() {
            self.close(cause);
        }
    }

    pub fn handle_end_of_input(&mut self) {
        let what = if self.input.is_empty() { "the server hung up" } else { "the server hung up within a frame" };
        self.close(Error::ConnectionLost(io::Error::new(io::ErrorKind::UnexpectedEof, what).into()));
    }

    /// The bytes to write next. They stay until [`handle_written`](Self::handle_written).
    pub fn poll_output(&self) -> &[u8] {
        &self.output
    }

    pub fn handle_written(&mut self, length: usize) {
        self.output.advance(length);
    }

    /// When to call [`handle_timeout`](Self::handle_timeout) next; `None` once closed.
    pub fn poll_timeout(&self) -> Option<Instant> {
        if self.is_closed() {
            return None;
        }
        let oldest_request = self.pending.first_key_value().map(|(_, request)| request.deadline);
        [Some(self.next_heartbeat), self.silence_deadline, oldest_request].into_iter().flatten().min()
    }

    /// Does whatever is due. Calling it early is harmless.
    pub fn handle_timeout(&mut self, now: Instant) {
        self.expire_requests(now);
        if self.silence_deadline.is_some_and(|deadline| deadline <= now) {
            self.close(Error::Timeout);
        }
        if self.next_heartbeat <= now && !self.is_closed() {
            self.send_heartbeat(now);
        }
    }

    pub fn poll_answer(&mut self) -> Option<(T, Result<Response>)> {
        self.answers.pop_front()
    }

    pub fn has_event(&self) -> bool {
        !self.events.is_empty()
    }

    pub fn poll_event(&mut self) -> Option<Event> {
        let (event, size) = self.events.pop_front()?;
        self.event_bytes -= size;
        Some(event)
    }

    pub fn is_closed(&self) -> bool {
        matches!(self.phase, Phase::Closed(_))
    }

    /// Fails what is pending and queues the last event. Only the first cause counts.
    pub fn close(&mut self, cause: Error) {
        if self.is_closed() {
            return;
        }
        let logged_out = matches!(cause, Error::SessionClosed { status: CloseStatus::DISCONNECTED_BY_CLIENT, .. });
        for request in std::mem::take(&mut self.pending).into_values() {
            let answer = match request.purpose {
                // The close status is all the answer that a logout gets.
                Purpose::Logout if logged_out => Ok(Response { code: Code::OK, data: None }),
                _ => Err(cause.clone()),
            };
            self.answers.push_back((request.token, answer));
        }
        (self.input, self.output) = Default::default();
        self.events.push_back((Event::Closed(cause.clone()), 0));
        self.phase = Phase::Closed(cause);
    }

    fn queue_frame(&mut self, payload: &[u8]) {
        let mut frame = Vec::new();
        framing::put_frame(&mut frame, payload);
        self.output.extend_from_slice(&frame);
    }

    fn send_heartbeat(&mut self, now: Instant) {
        self.next_heartbeat = now + self.config.heartbeat_interval;
        // Behind bytes that are stuck, a heartbeat would only grow the queue.
        if self.output.is_empty() {
            self.queue_frame(&[]);
        }
        // Silence says nothing about the server while we are not listening.
        if self.wants_input() {
            self.silence_deadline.get_or_insert(now + self.config.request_timeout);
        }
    }

    fn expire_requests(&mut self, now: Instant) {
        while let Some(oldest) = self.pending.first_entry().filter(|oldest| oldest.get().deadline <= now) {
            let request = oldest.remove();
            let error = if self.wants_input() { Error::Timeout } else { Error::EventsNotTaken };
            self.answers.push_back((request.token, Err(error.clone())));
            // Only hanging up settles whether there is a session.
            if request.purpose != Purpose::Other {
                self.close(error);
            }
        }
    }

    /// An error is the cause for which the connection must close.
    fn read_frames(&mut self) -> Result {
        while !self.is_closed()
            && let Some(frame) = framing::take_frame(&mut self.input, self.config.max_frame_bytes).map_err(breach)?
        {
            self.read_notification(&frame)?;
        }
        Ok(())
    }

    /// Heartbeat answers, session info and relays of anything but a message have no effect.
    fn read_notification(&mut self, frame: &Bytes) -> Result {
        let notification = TurmsNotification::decode(frame).map_err(breach)?;
        if let Some(status) = notification.close_status {
            return Err(Error::SessionClosed { status: CloseStatus(status), reason: notification.reason });
        }
        match notification.relayed_request {
            Some(TurmsRequest { kind: Some(RequestKind::CreateMessage(relayed)), .. }) => {
                let size = frame.len() + size_of::<Event>() + size_of_val(relayed.records.as_slice());
                let message =
                    Message::from_relay(relayed, notification.requester_id.unwrap_or(0), notification.timestamp)?;
                self.event_bytes += size;
                self.events.push_back((Event::Message(message), size));
                Ok(())
            }
            Some(_) => Ok(()),
            None => self.read_response(notification),
        }
    }

    fn read_response(&mut self, response: TurmsNotification) -> Result {
        let Some(id) = response.request_id else { return Ok(()) };
        let code = Code(response.code.ok_or_else(|| breach("a response has no code"))?);
        if code < Code::OK {
            return Err(breach(format_args!("{} is not a response code", code.0)));
        }
        // An unknown id belongs to a request that timed out, or to a refused heartbeat.
        let Some(request) = self.pending.remove(&id) else { return Ok(()) };
        let answer = if code.is_success() {
            if request.purpose == Purpose::Login {
                self.phase = Phase::LoggedIn;
            }
            Ok(Response { code, data: response.data.and_then(|data| data.kind) })
        } else {
            Err(Error::Refused { code, reason: response.reason })
        };
        self.answers.push_back((request.token, answer));
        Ok(())
    }
}

fn breach(what: impl ToString) -> Error {
    Error::Protocol(what.to_string())
}
