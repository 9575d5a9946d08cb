//! The unit of writing: all of it is stored, or none.

use bytes::Bytes;

use super::record::Key;
use super::{Located, Result};
use crate::model::{Draft, Message, MessageHead, MessageId, Millis, Note, Position, UserId};

#[derive(Debug, Default)]
pub enum Batch {
    /// It keeps a place in the order of the receipts.
    #[default]
    Nothing,
    Message(Draft),
    /// Asks whether the sender has used this key, behind the sends that are on their way.
    KeyProbe(UserId, Bytes),
    Writes(Box<Writes>),
    /// Erases the messages that were stored before this.
    Expiry(Position),
}

/// What a [`super::Transaction`] has gathered.
#[derive(Debug, Default)]
pub struct Writes {
    /// The preconditions were read no earlier.
    pub(super) since: Position,
    /// The version that each key must have. `None` says that it must be absent.
    pub(super) preconditions: Vec<(Key, Option<u64>)>,
    /// `None` deletes.
    pub(super) records: Vec<(Key, Option<Vec<u8>>)>,
    /// In order.
    pub(super) entries: Vec<Entries>,
    /// New states of messages, each of which must still have its version.
    pub(super) revisions: Vec<Located>,
    pub(super) notes: Vec<Note>,
    pub(super) drafts: Vec<Draft>,
    /// Another store's messages, each with the time of its storing there.
    pub(super) restored: Vec<(Message, Millis)>,
}

impl Batch {
    /// About how many keys it writes.
    pub(super) fn size(&self) -> usize {
        let Self::Writes(writes) = self else { return 1 };
        let entries: usize = writes.entries.iter().map(|it| it.terms.len()).sum();
        writes.preconditions.len() + entries + writes.revisions.len() + writes.drafts.len() + writes.restored.len()
    }
}

/// A record's index entries that come or go.
#[derive(Debug)]
pub(super) struct Entries {
    pub is_added: bool,
    pub record: Key,
    pub terms: Vec<Key>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Committed {
    Message(MessageHead),
    /// The key was used for this message, and nothing was stored.
    Before(MessageId),
    /// Any other batch, with the heads of its drafts.
    Other(Vec<MessageHead>),
}

pub type Receipt = Result<Committed>;
