//! Messages and events as an app sees them.

use bytes::Bytes;
use turms_proto::{ByteString, CreateMessageRequest};

use crate::{Error, Result};

/// Something that happened without the app asking.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Event {
    Message(Message),
    /// The connection is over, for this reason. Always the last event.
    Closed(Error),
}

/// Where a message goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    User(i64),
    Group(i64),
}

/// What a message says.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Content {
    pub text: Option<ByteString>,
    /// Binary attachments, whose meaning is the app's own.
    pub records: Vec<Bytes>,
}

/// A message from another user, from this user's other device, or from the server.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Message {
    /// `None` if the server does not store messages.
    pub id: Option<i64>,
    /// 0 if the server made the message in nobody's name.
    pub sender_id: i64,
    pub target: Target,
    /// Unix milliseconds.
    pub delivery_date: i64,
    /// Made by the server: a recall notice or an admin's message.
    pub is_system: bool,
    pub content: Content,
}

impl Content {
    pub fn text(text: impl Into<ByteString>) -> Self {
        Self { text: Some(text.into()), records: Vec::new() }
    }

    pub(crate) fn into_request(self, target: Target) -> CreateMessageRequest {
        let (recipient_id, group_id) = match target {
            Target::User(id) => (Some(id), None),
            Target::Group(id) => (None, Some(id)),
        };
        CreateMessageRequest { recipient_id, group_id, text: self.text, records: self.records, ..Default::default() }
    }
}

impl Message {
    pub(crate) fn from_relay(relayed: CreateMessageRequest, sender_id: i64, relayed_at: i64) -> Result<Self> {
        let target = relayed.group_id.map(Target::Group).or(relayed.recipient_id.map(Target::User));
        Ok(Self {
            id: relayed.message_id,
            sender_id,
            target: target.ok_or_else(|| Error::Protocol("a message has no target".into()))?,
            delivery_date: relayed.delivery_date.unwrap_or(relayed_at),
            is_system: relayed.is_system_message.unwrap_or(false),
            content: Content { text: relayed.text, records: relayed.records },
        })
    }
}
