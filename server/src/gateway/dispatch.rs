//! From a payload to its handler, and from the handler's outcome to the answer and the pushes.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::Pin;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use bytes::Bytes;
use smol::future::FutureExt;
use turms_proto::{
    CloseStatus, Code, Data, DataKind, HEARTBEAT_FAILURE_ID, Proto, RequestKind, TurmsNotification, TurmsRequest,
};

use super::connection::{Connection, Phase};
use super::intake::Waiting;
use super::sends::Send;
use super::worker::Worker;
use crate::cluster::Crowd;
use crate::runtime::Key;
use crate::service::{Admission, Caller, Claim, Handled, Handling, Offence, Outcome, Refusal, Result, client_key};
use crate::store::{Committed, Error};

/// The `request_id` of a refusal when the request's own cannot be read.
const UNKNOWN_REQUEST_ID: i64 = -1;
/// Logins wait for that lock, but taking it for each send would pass it from core to core.
const PUSHES_PER_LOCK: usize = 128;

/// Where an answer goes.
#[derive(Clone, Copy)]
pub(super) struct Asker {
    pub key: Key,
    pub request_id: i64,
    /// On the worker's clock.
    pub read_at: u32,
}

/// The result of a handler that had to wait.
pub(super) enum Finished<'a> {
    Login(Asker, Result<Admission>),
    Seated(Asker, Admission, Result<Claim<'a>>),
    Request(Asker, Caller, Box<Result<Handled>>),
    Logout(Key),
    /// A payload whose token is due.
    Waited(Key, Bytes),
    Panicked(Key),
}

impl<'a> Worker<'a> {
    pub(super) fn on_payload(&mut self, key: Key, payload: &Bytes) {
        let Some(&mut Connection { phase, address, .. }) = self.reactor.state(key) else { return };
        let caller = match phase {
            Phase::Open { user, device } => Some(Caller { user, device, address }),
            Phase::Anonymous => None,
            _ => return,
        };
        let mut request = TurmsRequest::default();
        let decoded = request.merge(payload);
        let request_id =
            request.request_id.unwrap_or(if payload.is_empty() { HEARTBEAT_FAILURE_ID } else { UNKNOWN_REQUEST_ID });
        let asker = Asker { key, request_id, read_at: self.clock.micros() };
        if !self.take_token(key) {
            if caller.is_some() && client_key(&request).is_some() && self.wait_for_token(key, payload) {
                return;
            }
            self.refuse(asker, Refusal::new(Code::CLIENT_REQUESTS_TOO_FREQUENT, "too many requests"));
            return self.strike_for_haste(key);
        }
        if payload.is_empty() {
            return self.on_heartbeat(asker, caller);
        }
        let invalid = |reason: &str| Refusal::new(Code::INVALID_REQUEST, reason.to_owned());
        // Whether another request writes is known only at its end.
        let (health, is_send) = (&self.service.health, matches!(request.kind, Some(RequestKind::CreateMessage(_))));
        let fault = if is_send { health.fault() } else { health.grave_fault() };
        let refusal = match (decoded, &request.kind, fault, caller) {
            (Err(_), ..) | (_, None, ..) => {
                self.refuse(
                    asker,
                    invalid(&decoded.map_or_else(|it| it.to_string(), |()| "the request has no known kind".into())),
                );
                return self.strike(key, Offence::CorruptedRequest);
            }
            (_, Some(kind), ..) if self.policies.get(&key).is_some_and(|policy| !policy.allows(kind)) => {
                Refusal::new(Code::UNAUTHORIZED_REQUEST, "the session's policy does not allow that")
            }
            _ if asker.request_id <= 0 => invalid("the request needs a positive request_id"),
            (_, Some(RequestKind::DeleteSession(_)), _, None) => return,
            (_, Some(RequestKind::DeleteSession(_)), _, Some(caller)) => return self.log_out(key, caller, request),
            (_, _, Some(fault), _) => Refusal::new(Code::SERVER_UNAVAILABLE, fault.reason()),
            (_, Some(RequestKind::CreateSession(login)), _, None) => {
                let admission = Box::pin(self.service.admit(login, address));
                if let Some(admission) = self.poll_or_park(key, admission, move |it| Finished::Login(asker, it)) {
                    self.take_seat(asker, admission);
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
        let Some(caller) = caller.filter(|_| refusal.code == Code::SERVER_UNAVAILABLE) else {
            return self.refuse(asker, refusal);
        };
        self.hear(key, false);
        self.conclude(asker, caller, Handled::refuse_send(client_key(&request).cloned(), refusal));
    }

    /// So that an outbox drains in order. False if no token will ever come.
    fn wait_for_token(&mut self, key: Key, payload: &Bytes) -> bool {
        let (limit, now) = (&self.settings.gateway.client_api.rate_limiting, self.clock.millis());
        let Some(wait) = self.reactor.state(key).and_then(|connection| connection.tokens.wait(limit, now)) else {
            return false;
        };
        // A copy, which keeps no pooled chunk.
        let (payload, timer) = (Bytes::copy_from_slice(payload), smol::Timer::after(wait + Duration::from_millis(1)));
        self.hear(key, false);
        self.poll_or_park(key, Box::pin(timer), move |_| Finished::Waited(key, payload));
        true
    }

    /// Its resume token is revoked first.
    fn log_out(&mut self, key: Key, caller: Caller, request: TurmsRequest) {
        let handler = self.service.handle(&self.settings, (caller, self.seat(key, caller.device)), request, || None);
        if self.poll_or_park(key, Box::pin(handler.end()), move |_| Finished::Logout(key)).is_some() {
            self.close(key, CloseStatus::DISCONNECTED_BY_CLIENT, None);
        }
    }

    #[inline]
    fn on_request(&mut self, asker: Asker, caller: Caller, request: TurmsRequest) {
        self.hear(asker.key, false);
        let session = (caller, self.seat(asker.key, caller.device));
        let handler =
            match self.service.handle(&self.settings, session, request, || self.reactor.local_address(asker.key)) {
                Handling::Done(handled) => return self.conclude(asker, caller, handled),
                Handling::Waiting(handler) => handler,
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
        self.hear(asker.key, true);
        let empty = self.reactor.payload(|_| ());
        self.reactor.send_if(asker.key, empty, |_| true);
    }

    /// Most handlers finish at once. Only one that has to wait becomes a task, and ends in [`Self::finish`].
    #[inline]
    pub(super) fn poll_or_park<T: 'a>(
        &mut self,
        key: Key,
        mut handler: Pin<Box<dyn Future<Output = T> + 'a>>,
        finished: impl FnOnce(T) -> Finished<'a> + 'a,
    ) -> Option<T> {
        if let Poll::Ready(result) = handler.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            return Some(result);
        }
        let handler =
            async move { AssertUnwindSafe(handler).catch_unwind().await.map_or(Finished::Panicked(key), finished) };
        self.reactor.state(key)?.handler = Some(self.tasks.spawn(handler));
        None
    }

    pub(super) fn finish(&mut self, finished: Finished<'a>) {
        let (Finished::Login(Asker { key, .. }, _)
        | Finished::Seated(Asker { key, .. }, ..)
        | Finished::Request(Asker { key, .. }, ..)
        | Finished::Logout(key)
        | Finished::Waited(key, _)
        | Finished::Panicked(key)) = finished;
        if let Some(connection) = self.reactor.state(key) {
            connection.handler = None;
        }
        match finished {
            Finished::Login(asker, admission) => self.take_seat(asker, admission),
            Finished::Seated(asker, admission, claim) => self.open(asker, admission, claim),
            Finished::Request(asker, caller, handled) => self.conclude(asker, caller, *handled),
            Finished::Logout(_) => self.close(key, CloseStatus::DISCONNECTED_BY_CLIENT, None),
            Finished::Waited(_, payload) => {
                catch_unwind(AssertUnwindSafe(|| self.on_payload(key, &payload)))
                    .unwrap_or_else(|_| self.on_panic(key));
            }
            Finished::Panicked(_) => self.on_panic(key),
        }
        self.flush_if_large();
        self.line.push_back(Waiting::ToResume(key));
    }

    #[inline]
    fn conclude(&mut self, asker: Asker, caller: Caller, handled: Result<Handled>) {
        match handled {
            Ok(Handled::Unstored(draft, relay)) => self.sends.push(asker, caller, draft, relay),
            Ok(Handled::Doubtful(key, refusal)) => self.sends.push_refused(asker, caller, key, refusal),
            Ok(Handled::Done(Outcome { code, data })) => self.answer(asker, code, data),
            Ok(Handled::Fleeting(relay)) => {
                self.answer(asker, Code::OK, None);
                self.tell(&self.service.presence.crowd(), caller, relay);
            }
            Ok(Handled::Watching(targets)) => {
                // What the watches before these have told must not come after the answer.
                self.read_mail();
                let statuses = self.service.start_watching(self.seat(asker.key, caller.device), &targets);
                self.answer(asker, Code::OK, Some(statuses));
            }
            Err(refusal) => self.refuse(asker, refusal),
        }
    }

    /// Answers and relays the sends that have reached the disk.
    pub(super) fn finish_sends(&mut self) {
        self.sends.poll();
        while self.sends.has_stored() {
            self.finish_some_sends(&self.service.presence.crowd());
        }
    }

    fn finish_some_sends(&mut self, crowd: &Crowd) {
        let mut pushes = 0;
        while pushes < PUSHES_PER_LOCK
            && let Some((receipt, send)) = self.sends.next_stored()
        {
            pushes += send.checked.as_ref().map_or(1, |relay| relay.recipients.estimate());
            if let Some(key) =
                send.client_key().filter(|_| self.reactor.state(send.asker.key).is_some_and(|it| it.is_open()))
            {
                let is_refused = send.checked.as_ref().is_err_and(|(_, it)| it.code == Code::SERVER_UNAVAILABLE);
                self.sends.stalls.note(
                    send.asker.key,
                    key,
                    is_refused || matches!(receipt, Err(Error::Unavailable(_))),
                );
            }
            let Send { asker, caller, checked } = send;
            match (receipt, checked) {
                (Ok(Committed::Message(head)), Ok(mut relay)) => {
                    self.meters.messages.add(1);
                    self.answer(asker, Code::OK, Some(relay.stored_as(&head)));
                    self.tell(crowd, caller, relay);
                }
                (Ok(Committed::Before(id)), _) => self.answer(asker, Code::OK, Some(DataKind::Long(id))),
                (Ok(_), Err((_, refusal))) => self.refuse(asker, refusal),
                (Ok(_), Ok(_)) => self.refuse(asker, Code::SERVER_INTERNAL_ERROR.into()),
                (Err(error), _) => self.refuse(asker, error.into()),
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
        let is_public = !code.is_server_error() || self.settings.gateway.client_api.return_reason_for_server_error;
        TurmsNotification { code: Some(code.0), reason: is_public.then(|| (*reason).into()), ..Default::default() }
    }

    #[inline]
    pub(super) fn notify(&mut self, key: Key, mut notification: TurmsNotification) {
        notification.timestamp = self.clock.date;
        let payload = self.reactor.payload(|out| notification.encode(out));
        self.reactor.send_if(key, payload, |connection| connection.phase != Phase::HungUp);
    }
}
