//! What the tables hold, and under which keys.

use serde::{Deserialize, Serialize};

use crate::model::{MessageId, Party, Position, UserId, id};
use crate::store::Result;
use crate::store::record::{FIRST_INDEX_TABLE, Key, KeyPart, decode, to_bytes};
use crate::store::schema::DRIVER_TABLES;

/// In the order of their making, which is that of their folders' numbers.
#[derive(Clone, Copy)]
pub(super) enum Space {
    Records,
    /// Of the records' indexes.
    Entries,
    /// Of messages.
    Index,
    Keys,
}

impl Space {
    pub(super) const ALL: [Self; 4] = [Self::Records, Self::Entries, Self::Index, Self::Keys];

    /// For a key, or a bound, among the records and their index entries.
    pub(super) fn of(key: &Key) -> Self {
        if key[0] < FIRST_INDEX_TABLE { Self::Records } else { Self::Entries }
    }
}

/// How far the log is indexed.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Progress {
    pub end: u64,
    pub last_id: MessageId,
    /// The most by which any message's date lies before its storing. It tells a search by date when to stop.
    pub max_lag: u64,
    /// The last `Change::Expiry`.
    pub expiry: Position,
    /// The last `Change::Lineage`.
    pub lineage: u64,
    pub checkpoints: u64,
    /// All that were ever sent.
    pub messages: u64,
}

impl Progress {
    pub(super) fn position(&self) -> Position {
        Position { time: id::time(self.last_id), offset: self.end }
    }
}

/// Where one message in every few KiB of the log starts.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Signpost {
    pub tick: MessageId,
    pub offset: u64,
    /// How many messages were sent before this one.
    pub earlier: u64,
}

impl Signpost {
    pub(super) fn to_stored(self) -> (Key, Vec<u8>) {
        (key::signpost(self.tick), to_bytes(&(self.offset, self.earlier)))
    }

    pub(super) fn from_stored(key: &[u8], value: &[u8]) -> Result<Self> {
        let tick = Key::from(key).part(0).unwrap_or_default();
        decode(value).map(|(offset, earlier)| Self { tick, offset, earlier })
    }
}

impl KeyPart for Position {
    fn append_to(self, key: &mut Key) {
        (self.time, self.offset as i64).append_to(key);
    }
}

/// A sequence of runs, each keyed by its last position.
#[derive(Clone, Copy)]
pub(super) enum Series {
    /// All that concerns a user or a group.
    Feed(Party),
    /// A user's feed once more, regrouped by peer.
    Conversation { user: UserId, peer: UserId },
}

/// The keys of the index, in the order in which a checkpoint writes them: all of one owner's lie together.
pub(super) mod key {
    use super::*;

    pub fn run(series: Series, last: Position) -> Key {
        match series {
            Series::Conversation { user, peer } => Key::new(0, ((Party::User(user), 0_u8), (peer, last))),
            Series::Feed(owner) => Key::new(0, ((owner, 1_u8), last)),
        }
    }

    /// One run with the latest postings of each regrouped conversation.
    pub fn summary(user: UserId) -> Key {
        Key::new(0, (Party::User(user), 2_u8))
    }

    pub fn signpost(id: MessageId) -> Key {
        Key::new(1, id)
    }

    pub fn progress() -> Key {
        Key::new(2, 0_u8)
    }

    // The driver's own records. What each says is in its version.

    const MARKS: u8 = DRIVER_TABLES.start;
    const CHOSEN_IDS: u8 = MARKS + 1;

    /// Where the present state is of the message that was sent at the offset.
    pub fn mark(offset: u64) -> Key {
        Key::new(MARKS, offset as i64)
    }

    /// Where the message was sent whose id an admin chose.
    pub fn chosen_id(id: MessageId) -> Key {
        Key::new(CHOSEN_IDS, id)
    }

    /// Where the lineage ended.
    pub fn lineage(lineage: u64) -> Key {
        Key::new(CHOSEN_IDS + 1, lineage as i64)
    }

    /// A chosen id that the clock had yet to pass.
    pub fn reserved_id(id: MessageId) -> Key {
        Key::new(CHOSEN_IDS + 2, id)
    }

    /// The last place in the log that an item of the index points to.
    pub fn offset_in_index(key: &[u8], value: &[u8]) -> Option<u64> {
        match key {
            [0, ..] if key.len() > summary(0).len() => key.last_chunk().map(|it| u64::from_be_bytes(*it) ^ 1 << 63),
            [1, ..] => Signpost::from_stored(key, value).ok().map(|it| it.offset),
            _ => None,
        }
    }

    /// Where the message was sent that a record is about.
    pub fn offset_in_records(key: &[u8], value: &[u8]) -> Option<u64> {
        match *key.first()? {
            MARKS => Key::from(key).part(0).map(|offset| offset as u64),
            CHOSEN_IDS => value.first_chunk().copied().map(u64::from_be_bytes),
            _ => None,
        }
    }
}
