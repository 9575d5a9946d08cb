//! Messages.

use std::collections::{BTreeMap, BTreeSet};
use std::net::IpAddr;

use bytes::Bytes;
use bytestring::ByteString;
use serde::{Deserialize, Serialize};

use super::{Millis, Party, UserId};

pub type MessageId = i64;

#[derive(Clone, Debug, PartialEq)]
pub struct Message {
    pub head: MessageHead,
    pub body: MessageBody,
    pub changes: Changes,
}

/// What the indexes know of a message.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct MessageHead {
    pub id: MessageId,
    pub delivery_date: Millis,
    pub sender_id: UserId,
    pub target: Party,
    pub kind: MessageKind,
    /// Whether the sender has read the conversation up to here.
    pub marks_read: bool,
    pub sequence_id: Option<i32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum MessageKind {
    User,
    System,
    /// A system message that tells Turms' own clients of a recall.
    RecallNotice,
}

impl MessageHead {
    /// The conversation as `user` sees it.
    pub fn conversation(&self, user: UserId) -> Party {
        if self.target == Party::User(user) { Party::User(self.sender_id) } else { self.target }
    }

    pub fn is_system(&self) -> bool {
        self.kind != MessageKind::User
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MessageBody {
    /// The sender's own name for it, which makes a resend harmless. First, so that indexing need decode no more.
    pub client_key: Option<Bytes>,
    pub text: Option<ByteString>,
    pub records: Vec<Bytes>,
    pub burn_after: Option<i32>,
    pub pre_message_id: Option<MessageId>,
    /// The message that this one forwards.
    pub reference_id: Option<MessageId>,
    pub sender_ip: Option<IpAddr>,
}

/// What has happened to a message since it was sent.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Changes {
    pub modification_date: Option<Millis>,
    pub recall_date: Option<Millis>,
    pub deletion_date: Option<Millis>,
    pub is_erased: bool,
    /// By type.
    pub reactions: BTreeMap<i32, Reactors>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Fate {
    Visible,
    Recalled,
    Deleted,
    Erased,
}

impl Changes {
    pub fn fate(&self) -> Fate {
        match self {
            Self { is_erased: true, .. } => Fate::Erased,
            Self { deletion_date: Some(_), .. } => Fate::Deleted,
            Self { recall_date: Some(_), .. } => Fate::Recalled,
            _ => Fate::Visible,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reactors {
    pub count: i32,
    /// Some of them, so that a message does not grow with its audience.
    pub shown: Vec<UserId>,
}

/// One user's reactions to a message.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reaction {
    pub message_id: MessageId,
    pub user_id: UserId,
    pub types: BTreeSet<i32>,
}

/// A message before the store has dated and numbered it.
#[derive(Clone, Debug)]
pub struct Draft {
    /// Only an admin chooses one.
    pub id: Option<MessageId>,
    pub sender_id: UserId,
    pub target: Party,
    /// The time of storing if absent, and at the latest.
    pub delivery_date: Option<Millis>,
    pub kind: MessageKind,
    pub marks_read: bool,
    /// Whether it takes the conversation's next sequence id.
    pub is_numbered: bool,
    pub body: MessageBody,
}
