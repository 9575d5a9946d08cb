//! From a payload to its handler, and from the handler's outcome to the answer and the pushes.

use std::pin::Pin;
use std::task::{Context, Poll, Waker};

use bytes::Bytes;
use turms_proto::{Code, Data, DataKind, HEARTBEAT_FAILURE_ID, Proto, RequestKind, TurmsNotification, TurmsRequest};

use super::connection::{Connection, Phase};
use super::intake::Waiting;
use super::worker::Worker;
use crate::runtime::Key;
use crate::service::{Admission, Caller, Handled, Outcome, Refusal, Relay, Result};

/// The `request_id` of a refusal when the request's own cannot be read.
const UNKNOWN_REQUEST_ID: i64 = -1;

/// Where an answer goes.
#[derive(Clone, Copy)]
pub(super) struct Asker {
    pub key: Key,
    pub request_id: i64,
}

/// The result of a handler that had to wait.
pub(super) enum Finished {
    Login(Asker, Result<Admission>),
    Request(Asker, Caller, Box<Result<Handled>>),
}

impl<'a> Worker<'a> {
    pub(super) fn on_payload(&mut self, key: Key, payload: &Bytes) {
        let caller = match self.reactor.state(key) {
            Some(&mut Connection { phase: Phase::Open { user, device }, address, .. }) => {
                Some(Caller { user, device, address })
            }
            Some(Connection { phase: Phase::Anonymous, .. }) => None,
            _ => return,
        };
        if payload.is_empty() {
            return self.on_heartbeat(key, caller);
        }
        let mut request = TurmsRequest::default();
        let decoded = request.merge(payload);
        let asker = Asker { key, request_id: request.request_id.unwrap_or(UNKNOWN_REQUEST_ID) };
        let invalid = |reason: &str| Refusal::new(Code::INVALID_REQUEST, reason.to_owned());
        let refusal = match (decoded, &request.kind, caller) {
            (Err(error), ..) => invalid(&error.to_string()),
            (_, None, _) => invalid("the request has no known kind"),
            _ if asker.request_id <= 0 => invalid("the request needs a positive request_id"),
            (_, Some(RequestKind::CreateSession(login)), None) => {
                let admission = Box::pin(self.service.admit(login));
                if let Some(admission) = self.poll_or_park(key, admission, move |it| Finished::Login(asker, it)) {
                    self.open(asker, admission);
                }
                return;
            }
            (_, Some(RequestKind::CreateSession(_)), _) => {
                Refusal::new(Code::CREATE_EXISTING_SESSION, "this connection has a session")
            }
            (_, Some(RequestKind::DeleteSession(_)), _) => return self.log_out(key),
            (_, _, None) => Refusal::new(Code::SEND_REQUEST_FROM_NONEXISTENT_SESSION, "log in first"),
            (_, _, Some(caller)) => {
                self.restart_timer(key);
                let handler = self.service.handle(caller, request);
                if let Some(handled) =
                    self.poll_or_park(key, handler, move |it| Finished::Request(asker, caller, Box::new(it)))
                {
                    self.conclude(asker, caller, handled);
                }
                return;
            }
        };
        self.refuse(asker, refusal);
    }

    fn on_heartbeat(&mut self, key: Key, caller: Option<Caller>) {
        if caller.is_none() {
            let refusal = Refusal::new(Code::UPDATE_HEARTBEAT_OF_NONEXISTENT_SESSION, "log in first");
            return self.refuse(Asker { key, request_id: HEARTBEAT_FAILURE_ID }, refusal);
        }
        self.restart_timer(key);
        let empty = self.reactor.payload(|_| ());
        self.reactor.send_if(key, empty, |_| true);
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
        self.reactor.state(key)?.handler = Some(self.tasks.spawn(async move { finished(handler.await) }));
        None
    }

    pub(super) fn finish(&mut self, finished: Finished) {
        let (Finished::Login(Asker { key, .. }, _) | Finished::Request(Asker { key, .. }, ..)) = finished;
        if let Some(connection) = self.reactor.state(key) {
            connection.handler = None;
        }
        match finished {
            Finished::Login(asker, admission) => self.open(asker, admission),
            Finished::Request(asker, caller, handled) => self.conclude(asker, caller, *handled),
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
                    self.answer(send.asker, Code::OK, head.map(|head| send.relay.stored_as(&head)));
                    self.tell(send.caller, send.relay);
                }
                Err(error) => self.refuse(send.asker, error.into()),
            }
        }
    }

    #[inline]
    pub(super) fn answer(&mut self, asker: Asker, code: Code, data: Option<DataKind>) {
        let (request_id, data) = (Some(asker.request_id), data.map(|kind| Data { kind: Some(kind) }));
        self.notify(asker.key, TurmsNotification { request_id, code: Some(code.0), data, ..Default::default() });
    }

    pub(super) fn refuse(&mut self, asker: Asker, refusal: Refusal) {
        self.notify(asker.key, TurmsNotification { request_id: Some(asker.request_id), ..self.explain(refusal) });
    }

    /// A server error's reason may name files, so clients get it only if the operator says so.
    pub(super) fn explain(&self, Refusal { code, reason }: Refusal) -> TurmsNotification {
        let is_public = !code.is_server_error() || self.settings.client_api.return_reason_for_server_error;
        TurmsNotification { code: Some(code.0), reason: is_public.then(|| (*reason).into()), ..Default::default() }
    }

    #[inline]
    pub(super) fn notify(&mut self, key: Key, mut notification: TurmsNotification) {
        notification.timestamp = self.now;
        let payload = self.reactor.payload(|out| notification.encode(out));
        self.reactor.send_if(key, payload, |connection| connection.phase != Phase::HungUp);
    }

    /// Encodes the relay once, and addresses it to the sessions that are online now.
    fn tell(&mut self, caller: Caller, Relay { request, recipients, to_own_devices }: Relay) {
        let notification = TurmsNotification {
            timestamp: self.now,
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
