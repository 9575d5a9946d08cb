//! What an entry of the log says.

use serde::{Deserialize, Serialize};

use crate::model::{Message, MessageHead};

#[derive(Serialize, Deserialize)]
pub(super) enum Change<'a> {
    /// The message's body follows, so that indexing need not decode it.
    Message(MessageHead),
    /// No value deletes the record.
    Record { key: &'a [u8], value: Option<&'a [u8]> },
}

impl<'a> Change<'a> {
    /// With the bytes that follow it.
    #[inline]
    pub(super) fn decode(entry: &'a [u8]) -> Option<(Self, &'a [u8])> {
        postcard::take_from_bytes(entry).ok()
    }
}

pub(super) fn decode_message(entry: &[u8]) -> Option<Message> {
    let (Change::Message(head), body) = Change::decode(entry)? else { return None };
    Some(Message { head, body: postcard::from_bytes(body).ok()? })
}
