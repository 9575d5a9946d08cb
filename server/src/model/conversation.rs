//! What is kept about a conversation, apart from its messages.

use serde::{Deserialize, Serialize};

use super::{GroupId, Millis, Preferences, UserId};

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

    pub fn user(self) -> Option<UserId> {
        if let Self::User(id) = self { Some(id) } else { None }
    }

    pub fn group(self) -> Option<GroupId> {
        if let Self::Group(id) = self { Some(id) } else { None }
    }
}

/// A place in the order of storing. Only the store reads its parts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Position {
    /// It never falls, whatever the clock does.
    pub(crate) time: Millis,
    pub(crate) offset: u64,
}

impl Position {
    pub const END: Self = Self { time: Millis::MAX, offset: u64::MAX };

    /// It rises with the position.
    pub fn number(self) -> u64 {
        self.offset
    }

    /// Before all that was stored at that time. It means the same in every store.
    pub fn at(time: Millis) -> Self {
        Self { time, offset: 0 }
    }
}

/// How far a conversation has been read.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Read {
    pub date: Millis,
    /// It covers exactly what was stored before. A date that somebody chose has none, and covers by date.
    pub end: Option<Position>,
}

/// The store moves it with each send that marks the group as read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GroupRead {
    pub group_id: GroupId,
    pub user_id: UserId,
    pub read: Read,
}

/// A private send writes none, which would cost more than the send. See [`Self::with_sends`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PrivateRead {
    pub owner_id: UserId,
    pub peer_id: UserId,
    pub read: Option<Read>,
    /// It overrides what the owner's sends before this have marked.
    pub set_at: Position,
}

impl PrivateRead {
    pub fn with_sends(stored: Option<&Self>, sent: Option<Read>) -> Option<Read> {
        let Some(stored) = stored else { return sent };
        match sent.filter(|sent| sent.end >= Some(stored.set_at)) {
            Some(sent) => Some(Read { date: stored.read.map_or(sent.date, |it| it.date.max(sent.date)), ..sent }),
            None => stored.read,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ConversationSettings {
    pub user_id: UserId,
    pub conversation: Party,
    pub preferences: Preferences,
}

/// A conversation's last sequence id. The store moves it with the message.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sequence {
    pub id: (i64, Party),
    pub last: i32,
}

impl Sequence {
    /// The same from either side.
    pub fn id_of(user: UserId, conversation: Party) -> (i64, Party) {
        match conversation {
            Party::User(peer) => (user.min(peer), Party::User(user.max(peer))),
            group => (0, group),
        }
    }
}
