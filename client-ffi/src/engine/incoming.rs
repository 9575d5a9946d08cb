//! What the server sends.

use bytes::Bytes;
use turms_proto::{
    CloseStatus, Code, CreateMessageRequest, DataKind, Message, MessagePage, Proto, RequestKind, TurmsNotification,
    TurmsRequest, UpdateUserOnlineStatusRequest,
};

use super::outbox::Send;
use super::requests::Purpose;
use super::session::Phase;
use super::{CallId, Engine, Now, RETRY_DELAY};
use crate::error::breach;
use crate::{Error, Event, Response, Result};

/// A send as queries would return it.
fn as_message(send: CreateMessageRequest, sender_id: i64) -> Message {
    Message {
        id: send.message_id,
        sender_id: Some(sender_id),
        group_id: send.group_id,
        recipient_id: send.group_id.or(send.recipient_id),
        delivery_date: send.delivery_date,
        is_system_message: Some(send.is_system_message == Some(true)),
        text: send.text,
        records: send.records,
        pre_message_id: send.pre_message_id,
        client_key: send.client_key,
        ..Default::default()
    }
}

impl Engine {
    /// Takes what one read has brought, which may be part of a payload, and then whether the connection still stands.
    pub fn handle_input(&mut self, now: Now, attempt: u64, payloads: &[Bytes], standing: Result) {
        let mut payloads = payloads.iter();
        while self.attempt() == Some(attempt) {
            let Some(payload) = payloads.next() else {
                let is_owed = self.requests.is_waiting() || self.outbox.waiting_since().is_some();
                self.silence_deadline = is_owed.then(|| now.instant + self.config.silence_timeout);
                return standing.unwrap_or_else(|cause| self.lose(now, cause));
            };
            self.read(now, payload).unwrap_or_else(|cause| self.lose(now, cause));
        }
    }

    fn read(&mut self, now: Now, payload: &Bytes) -> Result {
        let mut notification = TurmsNotification::decode(payload).map_err(breach)?;
        if let Some(status) = notification.close_status {
            return Err(Error::SessionClosed { status: CloseStatus(status), reason: notification.reason });
        }
        if notification.relayed_request.is_some() {
            return self.read_relay(now, notification);
        }
        let data = notification.data.take().and_then(|data| data.kind);
        let Some(call) = notification.request_id else {
            if let Some(DataKind::UserSession(info)) = data {
                self.handle_session_info(now, info);
            }
            return Ok(());
        };
        let outcome = match notification.code.map(Code) {
            Some(code) if code.is_success() => Ok(Response { code, data }),
            Some(code) if code > Code::OK => Err(Error::Refused { code, reason: notification.reason }),
            _ => return Err(breach("a response has no valid code")),
        };
        match self.phase {
            Phase::Connecting { call: login, .. } if call == login => outcome.map(|_| self.open(now))?,
            Phase::Open { .. } => self.read_response(now, call, outcome),
            _ => {}
        }
        Ok(())
    }

    /// An unknown id belongs to a request that timed out or was cancelled, or to a refused heartbeat.
    fn read_response(&mut self, now: Now, call: CallId, outcome: Result<Response>) {
        let code = if let Err(Error::Refused { code, .. }) = outcome { code } else { Code::OK };
        let (is_too_fast, is_unavailable) =
            (code == Code::CLIENT_REQUESTS_TOO_FREQUENT, code == Code::SERVER_UNAVAILABLE);
        if self.outbox.has(call) {
            // Turms' 1201 does not say that nothing was stored.
            let must_repeat = is_too_fast || is_unavailable && self.has_sync;
            if let Some(send) = self.outbox.answer(now.instant, call, must_repeat, self.has_sync) {
                self.finish_send(send, outcome);
            }
        } else if !((is_too_fast || is_unavailable) && self.requests.throttle(call, now.instant + RETRY_DELAY))
            && let Some(purpose) = self.requests.remove(call)
        {
            self.finish_request(now, call, purpose, outcome);
        }
    }

    pub(super) fn finish_send(&mut self, send: Send, outcome: Result<Response>) {
        if !send.is_restored {
            return self.output.finish(send.call, outcome);
        }
        if let Ok(TurmsRequest { kind: Some(RequestKind::CreateMessage(sent)), .. }) = Proto::decode(&send.payload) {
            let sender_id = self.account.as_ref().map_or(0, |account| account.login.user_id);
            let message = Message { id: outcome.as_ref().ok().and_then(Response::id), ..as_message(sent, sender_id) };
            self.output.push(Event::Resent(message, outcome.map(drop)));
        }
    }

    pub(super) fn finish_request(&mut self, now: Now, call: CallId, purpose: Purpose, outcome: Result<Response>) {
        match (purpose, outcome) {
            (Purpose::Read | Purpose::Write, outcome) => self.output.finish(call, outcome),
            (Purpose::Logout, outcome) => self.stop(outcome.err().unwrap_or(Error::NotLoggedIn)),
            (Purpose::CatchUp, Ok(Response { data: Some(DataKind::MessagePage(page)), .. })) => {
                self.read_page(now, page)
            }
            (Purpose::CatchUp, Err(Error::Refused { code: Code::ILLEGAL_ARGUMENT, .. })) if self.inbox.has_cursor() => {
                self.inbox.discard_cursor(now.instant);
            }
            (Purpose::CatchUp, Err(Error::Timeout)) => self.lose(now, Error::Timeout),
            (Purpose::CatchUp, _) => self.lose(now, breach("a catch-up has failed")),
            (Purpose::Rewatch, Ok(Response { data: Some(DataKind::UserOnlineStatuses(all)), .. })) => {
                for status in all.statuses {
                    let told = UpdateUserOnlineStatusRequest { user_status: status.user_status, ..Default::default() };
                    let told = TurmsRequest::new(0, RequestKind::UpdateUserOnlineStatus(told));
                    self.output
                        .push(Event::Notification(TurmsNotification::relay(now.date, status.user_id, told).into()));
                }
            }
            (Purpose::Rewatch, _) => {}
        }
    }

    fn read_page(&mut self, now: Now, mut page: MessagePage) {
        let is_own = |it: &Message| !it.is_changed && it.client_key.as_ref().is_some_and(|key| self.keys.has_made(key));
        page.messages.retain(|message| !is_own(message));
        self.inbox.handle_page(now.instant, page, &mut self.output);
        self.announce(None);
    }

    fn read_relay(&mut self, now: Now, mut relay: TurmsNotification) -> Result {
        let is_change = match relay.relayed_request.as_mut().and_then(|request| request.kind.as_mut()) {
            Some(RequestKind::CreateMessage(send)) => {
                let mut message = as_message(std::mem::take(send), relay.requester_id.unwrap_or(0));
                message.recipient_id.ok_or_else(|| breach("a message has no target"))?;
                message.delivery_date.get_or_insert(relay.timestamp);
                self.read_message(now, message);
                return Ok(());
            }
            Some(RequestKind::UpdateMessage(_)) => true,
            Some(RequestKind::CreateMessageReactions(_) | RequestKind::DeleteMessageReactions(_)) => true,
            _ => false,
        };
        if is_change && self.has_sync {
            self.inbox.refresh(now.instant);
        } else {
            self.output.push(Event::Notification(relay.into()));
        }
        Ok(())
    }

    fn read_message(&mut self, now: Now, message: Message) {
        let is_recall = message.is_system_message == Some(true)
            && message.records.first().is_some_and(|it| it[..] == [turms_proto::system_record::RECALL]);
        match message.id {
            Some(_) if self.has_sync && is_recall => self.inbox.refresh(now.instant),
            Some(id) if self.has_sync => self.inbox.handle_push(now.instant, id, message, &mut self.output),
            _ => self.output.push(Event::Message(message)),
        }
        self.announce(None);
    }
}
