//! What an entry of the log says.

use serde::{Deserialize, Serialize};

use super::keys::KeyKind;
use super::marks::Mark;
use crate::model::{Changes, Message, MessageHead, MessageId, Position, id};
use crate::store::Located;

#[derive(Serialize, Deserialize)]
pub(super) enum Change<'a> {
    /// The body follows, so that indexing need not decode it.
    Message(Sent),
    /// No value deletes the record.
    Record { key: &'a [u8], value: Option<&'a [u8]> },
    /// Index entries of one record. `terms` is a list of byte strings, encoded.
    Entries { is_added: bool, record: &'a [u8], terms: &'a [u8] },
    /// A new state of the message at `subject`. Its body and its changes follow.
    Revision { head: MessageHead, subject: Position, mark: Mark },
    /// Messages from before its time are erased, and so may be the log before its offset.
    Expiry(Position),
    /// The first entry that a process writes, with a random number for all that it goes on to write.
    Lineage(u64),
    /// A note for the chat events follows.
    Note,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Sent {
    pub head: MessageHead,
    /// The id that it would have got, if an admin chose its own.
    pub generated_id: Option<MessageId>,
    pub key: KeyKind,
}

impl Sent {
    /// It rises with each message.
    pub(super) fn tick(&self) -> MessageId {
        self.generated_id.unwrap_or(self.head.id)
    }
}

impl<'a> Change<'a> {
    /// With the bytes that follow it.
    #[inline]
    pub(super) fn decode(entry: &'a [u8]) -> Option<(Self, &'a [u8])> {
        postcard::take_from_bytes(entry).ok()
    }
}

/// The state of a message that was logged at `offset`.
pub(super) fn decode_message(entry: &[u8], offset: u64) -> Option<Located> {
    let (head, position, (body, changes)) = match Change::decode(entry)? {
        (Change::Message(sent), body) => {
            let position = Position { time: id::time(sent.tick()), offset };
            (sent.head, position, (postcard::from_bytes(body).ok()?, Changes::default()))
        }
        (Change::Revision { head, subject, .. }, rest) => (head, subject, postcard::from_bytes(rest).ok()?),
        _ => return None,
    };
    Some(Located { message: Message { head, body, changes }, position, version: offset })
}
