//! What an app keeps across its own restarts.

use bytes::Bytes;
use serde::{Deserialize, Serialize};
use turms_proto::{CreateSessionRequest, DeviceType, Message, Proto, RequestKind, TurmsRequest};

use super::inbox::Inbox;
use super::session::{Account, Phase, Token};
use super::{Engine, Now};
use crate::{Error, Event, Result};

/// Its last byte is the format's version.
const MAGIC: &[u8] = b"turms\x01";

/// In postcard's encoding, after [`MAGIC`].
#[derive(Serialize, Deserialize)]
struct Saved {
    user_id: i64,
    device_type: i32,
    token: Option<Token>,
    cursor: Option<Bytes>,
    pushed: Vec<i64>,
    keys: Vec<u128>,
    /// The events that have not been taken. `None` is a reset.
    messages: Vec<Option<Bytes>>,
    /// Each request, with the date from which the server may have it.
    outbox: Vec<(Bytes, i64)>,
}

impl Engine {
    pub fn save(&self, now: Now) -> Result<Vec<u8>> {
        let Account { login, token, .. } = match (&self.phase, &self.account) {
            (Phase::Closed, _) => return Err(Error::Closed),
            (_, Some(account)) if self.login.is_none() => account,
            _ => return Err(Error::NotLoggedIn),
        };
        let untaken = self.output.events().filter_map(|event| match event {
            Event::Message(message) | Event::Resent(message, Ok(())) => Some(Some(message.to_bytes())),
            Event::Reset => Some(None),
            _ => None,
        });
        // One that has not left yet may do so before the app dies.
        let outbox = self.outbox.sends().map(|send| (send.payload.clone(), send.exposure_date.unwrap_or(now.date)));
        let saved = Saved {
            user_id: login.user_id,
            device_type: login.device_type.0,
            token: token.clone(),
            cursor: self.inbox.cursor.clone(),
            pushed: self.inbox.pushed.iter().flatten().copied().collect(),
            keys: self.keys.save(),
            messages: untaken.collect(),
            outbox: outbox.collect(),
        };
        postcard::serialize_with_flavor(&saved, MAGIC.to_vec())
            .map_err(|_| Error::InvalidArgument("the state cannot be saved"))
    }

    pub fn resume(&mut self, now: Now, bytes: &[u8], password: Option<&str>) -> Result {
        self.ensure_logged_out()?;
        let invalid = || Error::InvalidArgument("those bytes are not a saved state");
        let saved: Saved =
            bytes.strip_prefix(MAGIC).and_then(|it| postcard::from_bytes(it).ok()).ok_or_else(invalid)?;
        let event =
            |it: &Option<Bytes>| it.as_ref().map_or(Ok(Event::Reset), |it| Message::decode(it).map(Event::Message));
        let events = saved.messages.iter().map(event).collect::<Result<Vec<_>, _>>().map_err(|_| invalid())?;
        let send = |(payload, date): &(Bytes, i64)| {
            let kind = TurmsRequest::decode(payload).ok()?.kind?;
            matches!(kind, RequestKind::CreateMessage(_)).then_some((kind, *date))
        };
        for (kind, exposure_date) in saved.outbox.iter().map(send).collect::<Option<Vec<_>>>().ok_or_else(invalid)? {
            let (call, payload) = self.encode(kind);
            self.outbox.push(call, payload, Some(exposure_date));
        }
        self.output.forget_messages();
        events.into_iter().for_each(|event| self.output.push(event));
        self.inbox = Inbox::default();
        (self.inbox.cursor, self.inbox.pushed[0]) = (saved.cursor, saved.pushed.into_iter().collect());
        self.keys.restore(saved.keys);
        let (user_id, device_type, password) = (saved.user_id, DeviceType(saved.device_type), password.map(Into::into));
        let login = CreateSessionRequest { user_id, device_type, password, ..Default::default() };
        // The process that saved it may have left one on its way.
        self.start(now, Account { login, token: saved.token, stray_logins: 1, displacement: None });
        Ok(())
    }
}
