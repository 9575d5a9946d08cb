//! What back ends hear of chat.

use serde::{Deserialize, Serialize};
use turms_proto::UserStatus;

use super::{FriendRequest, Member, MessageBody, MessageHead, Millis, Position, Relationship, UserId};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Happening {
    Message(MessageNews, MessageHead, MessageBody),
    /// With the number of the status.
    Presence(UserId, i32),
    Member(Step, Member),
    Relationship(Step, Relationship),
    FriendRequest(Step, FriendRequest),
}

impl Happening {
    pub fn presence(user: UserId, status: UserStatus) -> Self {
        Self::Presence(user, status.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum MessageNews {
    Sent,
    Changed,
    Recalled,
    Deleted,
}

/// What has become of a record.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Step {
    Added,
    Changed,
    Removed,
}

impl Step {
    /// With the record as it is, or last was.
    pub fn of<R: Clone>(old: Option<&R>, new: Option<&R>) -> Option<(Self, R)> {
        let step = new.map_or(Self::Removed, |_| old.map_or(Self::Added, |_| Self::Changed));
        new.or(old).map(|record| (step, record.clone()))
    }
}

/// A happening as the store keeps it, in the order of all writes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Note {
    pub date: Millis,
    pub happening: Happening,
}

/// The sink has all that happened before this position, and before this date.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reported {
    pub position: Position,
    pub date: Millis,
}
