//! From a payload to its handler, and from the handler's outcome to the answer and the pushes.

use std::panic::AssertUnwindSafe;
use std::pin::Pin;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use bytes::Bytes;
use smol::future::FutureExt;
use turms_proto::{Code, Data, DataKind, HEARTBEAT_FAILURE_ID, Proto, RequestKind, TurmsNotification, TurmsRequest};

use super::connection::{Connection, Phase};
use super::intake::Waiting;
use super::worker::Worker;
use crate::config::Shape;
use crate::runtime::Key;
use crate::service::{Admission, Caller, Handled, Offence, Outcome, Refusal, Relay, Result};

/// The `request_id` of a refusal when the request's own cannot be read.
const UNKNOWN_REQUEST_ID: i64 = -1;

/// Where an answer goes.
#[derive(Clone, Copy)]
pub(super) struct Asker {
    pub key: Key,
    pub request_id: i64,
    /// On the worker's clock.
    pub read_at: u32,
}

/// The result of a handler that had to wait.
pub(super) enum Finished {
    Login(Asker, Result<Admission>),
    Request(Asker, Caller, Box<Result<Handled>>),
    Panicked(Key),
}

impl<'a> Worker<'a> {
    pub(super) fn on_payload(&mut self, key: Key, payload: &Bytes) {
        let Some(&mut Connection { phase, address, .. }) = self.reactor.state(key) else { return };
        let caller = match phase {
            Phase::Open { user, device } => Some(Caller { user, device, address }),
            Phase::Anonymous => None,
            Phase::Closing | Phase::HungUp => return,
        };
        let mut request = TurmsRequest::default();
        let decoded = request.merge(payload);
        let request_id =
            request.request_id.unwrap_or(if payload.is_empty() { HEARTBEAT_FAILURE_ID } else { UNKNOWN_REQUEST_ID });
        let asker = Asker { key, request_id, read_at: self.clock.micros() };
        if !self.take_token(key) {
            self.refuse(asker, Refusal::new(Code::CLIENT_REQUESTS_TOO_FREQUENT, "too many requests"));
            return self.strike_for_haste(key);
        }
        if payload.is_empty() {
            return self.on_heartbeat(asker, caller);
        }
        let invalid = |reason: &str| Refusal::new(Code::INVALID_REQUEST, reason.to_owned());
        let refusal = match (decoded, &request.kind, self.service.health.fault(), caller) {
            (Err(_), ..) | (_, None, ..) => {
                self.refuse(
                    asker,
                    invalid(&decoded.map_or_else(|it| it.to_string(), |()| "the request has no known kind".into())),
                );
                return self.strike(key, Offence::CorruptedRequest);
            }
            _ if asker.request_id <= 0 => invalid("the request needs a positive request_id"),
            (_, Some(RequestKind::DeleteSession(_)), ..) => return self.log_out(key),
            (_, _, Some(fault), _) => Refusal::new(Code::SERVER_UNAVAILABLE, fault.reason()),
            (_, Some(RequestKind::CreateSession(login)), _, None) => {
                let admission = Box::pin(self.service.admit(login, address));
                if let Some(admission) = self.poll_or_park(key, admission, move |it| Finished::Login(asker, it)) {
                    self.open(asker, admission);
                }
                return;
            }
            (_, Some(RequestKind::CreateSession(_)), ..) => {
                Refusal::new(Code::CREATE_EXISTING_SESSION, "this connection has a session")
            }
            (.., None) => Refusal::new(Code::SEND_REQUEST_FROM_NONEXISTENT_SESSION, "log in first"),
            (.., Some(caller)) => return self.on_request(asker, caller, request),
        };
        // A client whose requests we turn away is not idle.
        if refusal.code == Code::SERVER_UNAVAILABLE && caller.is_some() {
            self.restart_timer(key);
        }
        self.refuse(asker, refusal);
    }

    #[inline]
    fn on_request(&mut self, asker: Asker, caller: Caller, request: TurmsRequest) {
        self.restart_timer(asker.key);
        let handler = if self.service.settings.runtime.shape == Shape::ThreadPool {
            let service = self.service.clone();
            Box::pin(self.service.compute.spawn_async(async move { service.handle(caller, request).await }))
        } else {
            self.service.handle(caller, request)
        };
        let finished = move |handled| Finished::Request(asker, caller, Box::new(handled));
        if let Some(handled) = self.poll_or_park(asker.key, handler, finished) {
            self.conclude(asker, caller, handled);
        }
    }

    fn on_heartbeat(&mut self, asker: Asker, caller: Option<Caller>) {
        if caller.is_none() {
            return self.refuse(asker, Refusal::new(Code::UPDATE_HEARTBEAT_OF_NONEXISTENT_SESSION, "log in first"));
        }
        self.restart_timer(asker.key);
        let empty = self.reactor.payload(|_| ());
        self.reactor.send_if(asker.key, empty, |_| true);
    }

    /// Most handlers finish at once. Only one that has to wait becomes a task, and ends in [`Self::finish`].
    #[inline]
    fn poll_or_park<T: 'a>(
        &mut self,
        key: Key,
        mut handler: Pin<Box<dyn Future<Output = T> + 'a>>,
        finished: impl FnOnce(T) -> Finished + 'a,
    ) -> Option<T> {
        if let Poll::Ready(result) = handler.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            return Some(result);
        }
        let handler =
            async move { AssertUnwindSafe(handler).catch_unwind().await.map_or(Finished::Panicked(key), finished) };
        self.reactor.state(key)?.handler = Some(self.tasks.spawn(handler));
        None
    }

    pub(super) fn finish(&mut self, finished: Finished) {
        let (Finished::Login(Asker { key, .. }, _)
        | Finished::Request(Asker { key, .. }, ..)
        | Finished::Panicked(key)) = finished;
        if let Some(connection) = self.reactor.state(key) {
            connection.handler = None;
        }
        match finished {
            Finished::Login(asker, admission) => self.open(asker, admission),
            Finished::Request(asker, caller, handled) => self.conclude(asker, caller, *handled),
            Finished::Panicked(_) => self.on_panic(key),
        }
        self.flush_if_large();
        self.line.push_back(Waiting::ToResume(key));
    }

    #[inline]
    fn conclude(&mut self, asker: Asker, caller: Caller, handled: Result<Handled>) {
        match handled {
            Ok(Handled::Unstored(draft, relay)) => self.sends.push(asker, caller, draft, relay),
            Ok(Handled::Done(Outcome { code, data, relay })) => {
                self.answer(asker, code, data);
                if let Some(relay) = relay {
                    self.tell(caller, relay);
                }
            }
            Err(refusal) => self.refuse(asker, refusal),
        }
    }

    /// Answers and relays the sends that have reached the disk.
    pub(super) fn finish_sends(&mut self) {
        self.sends.poll();
        while let Some((stored, mut send)) = self.sends.next_stored() {
            match stored {
                Ok(head) => {
                    self.meters.messages.add(1);
                    self.answer(send.asker, Code::OK, head.map(|head| send.relay.stored_as(&head)));
                    self.tell(send.caller, send.relay);
                }
                Err(error) => self.refuse(send.asker, error.into()),
            }
        }
    }

    #[inline]
    pub(super) fn answer(&mut self, asker: Asker, code: Code, data: Option<DataKind>) {
        self.count(asker, code);
        let (request_id, data) = (Some(asker.request_id), data.map(|kind| Data { kind: Some(kind) }));
        self.notify(asker.key, TurmsNotification { request_id, code: Some(code.0), data, ..Default::default() });
    }

    pub(super) fn refuse(&mut self, asker: Asker, refusal: Refusal) {
        self.count(asker, refusal.code);
        self.notify(asker.key, TurmsNotification { request_id: Some(asker.request_id), ..self.explain(refusal) });
    }

    #[inline]
    fn count(&self, asker: Asker, code: Code) {
        let meters = self.meters;
        let failures = if code.is_server_error() { &meters.server_errors } else { &meters.refusals };
        if code.is_success() { &meters.successes } else { failures }.add(1);
        meters.latency.observe(Duration::from_micros(self.clock.micros().wrapping_sub(asker.read_at).into()));
    }

    /// A server error's reason may name files, so clients get it only if the operator says so.
    pub(super) fn explain(&self, Refusal { code, reason }: Refusal) -> TurmsNotification {
        let is_public = !code.is_server_error() || self.settings.client_api.return_reason_for_server_error;
        TurmsNotification { code: Some(code.0), reason: is_public.then(|| (*reason).into()), ..Default::default() }
    }

    #[inline]
    pub(super) fn notify(&mut self, key: Key, mut notification: TurmsNotification) {
        notification.timestamp = self.clock.date;
        let payload = self.reactor.payload(|out| notification.encode(out));
        self.reactor.send_if(key, payload, |connection| connection.phase != Phase::HungUp);
    }

    /// Encodes the relay once, and addresses it to the sessions that are online now.
    fn tell(&mut self, caller: Caller, Relay { request, recipients, to_own_devices }: Relay) {
        let notification = TurmsNotification {
            timestamp: self.clock.date,
            requester_id: Some(caller.user),
            relayed_request: Some(request),
            ..Default::default()
        };
        let payload = self.reactor.payload(|out| notification.encode(out));
        let online = self.service.presence.users();
        let others = recipients.users().filter(|user| *user != caller.user);
        others.chain(to_own_devices.then_some(caller.user)).for_each(|user| {
            for seat in online.get(&user).map_or(&[][..], |online| &online.seats) {
                if user == caller.user && seat.device == caller.device {
                    continue;
                }
                if seat.worker == self.index {
                    self.reactor.send_if(seat.key, payload, Connection::is_open);
                } else {
                    self.parcels[usize::from(seat.worker)].address(seat.key);
                }
            }
        });
        self.parcels.iter_mut().for_each(|parcel| parcel.pack(self.reactor.bytes(payload)));
    }
}
