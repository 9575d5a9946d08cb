//! The log read as a list of what has happened: the messages that were sent, and the notes.

use super::change::{Change, decode_message};
use super::entry::Entry;
use super::reader::Reader;
use super::segments::Cursor;
use crate::model::{Happening, MessageNews, Note, Position};
use crate::store::{Journal, Result};

const READ_AHEAD: usize = 64 << 10;

impl Reader {
    /// It passes about so many bytes of the log.
    pub(super) fn journal(&self, from: Position, bytes: usize) -> Result<Journal> {
        let progress = self.progress();
        let mut next = Position { offset: from.offset.max(progress.expiry.offset), ..from };
        let (mut cursor, mut notes) = (Cursor::new(&self.segments, READ_AHEAD), Vec::new());
        let end = progress.end.min(next.offset + bytes as u64);
        while next.offset < end {
            let (entry, after) = cursor.read(next.offset)?;
            let (offset, damaged) = (std::mem::replace(&mut next.offset, after), || self.segments.damage_at(after - 1));
            let Entry::Body(body) = entry else { continue };
            let note = match Change::decode(body).ok_or_else(damaged)? {
                (Change::Note, note) => postcard::from_bytes(note).map_err(|_| damaged())?,
                (Change::Message(_), _) => {
                    let sent = decode_message(body, offset).ok_or_else(damaged)?;
                    let happening = Happening::Message(MessageNews::Sent, sent.message.head, sent.message.body);
                    Note { date: sent.position.time, happening }
                }
                _ => continue,
            };
            notes.push((next, note));
        }
        Ok(Journal { notes, next, is_at_end: next.offset >= progress.end })
    }
}
