//! Messages and conversations.

use std::net::IpAddr;

use bytes::Bytes;
use bytestring::ByteString;
use serde::{Deserialize, Serialize};

use super::{GroupId, Millis, UserId};

pub type MessageId = i64;

/// The other end of a conversation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Party {
    User(UserId),
    Group(GroupId),
}

impl Party {
    pub fn id(self) -> i64 {
        let (Self::User(id) | Self::Group(id)) = self;
        id
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Message {
    pub head: MessageHead,
    pub body: MessageBody,
}

/// What the indexes know of a message.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct MessageHead {
    pub id: MessageId,
    pub delivery_date: Millis,
    pub sender_id: UserId,
    pub target: Party,
    pub is_system: bool,
    /// Whether the sender has read the conversation up to here.
    pub marks_read: bool,
    pub sequence_id: Option<i32>,
}

impl MessageHead {
    /// The conversation as `user` sees it.
    pub fn conversation(&self, user: UserId) -> Party {
        if self.target == Party::User(user) { Party::User(self.sender_id) } else { self.target }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MessageBody {
    pub text: Option<ByteString>,
    pub records: Vec<Bytes>,
    pub burn_after: Option<i32>,
    pub pre_message_id: Option<MessageId>,
    /// The message that this one forwards.
    pub reference_id: Option<MessageId>,
    pub sender_ip: Option<IpAddr>,
}

/// A message before the store has given it an id.
#[derive(Clone, Debug)]
pub struct Draft {
    pub sender_id: UserId,
    pub target: Party,
    /// The time of storing if absent, and at the latest.
    pub delivery_date: Option<Millis>,
    pub is_system: bool,
    pub marks_read: bool,
    /// Whether it takes the conversation's next sequence id.
    pub is_numbered: bool,
    pub body: MessageBody,
}

/// How far a user has read a conversation, apart from what that user's own sends have marked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReadMark {
    pub user_id: UserId,
    pub conversation: Party,
    pub read_date: Millis,
}
