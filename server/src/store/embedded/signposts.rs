//! Finding messages in the log by their ids, of which one in every few KiB is indexed.

use std::ops::Range;

use super::change::{Change, decode_message};
use super::entry::Entry;
use super::layout::{Signpost, Space, key};
use super::marks::Lens;
use super::reader::Reader;
use super::segments::Cursor;
use crate::model::{MessageId, id};
use crate::store::{Located, Result};

/// Every message starts within this many bytes after a signpost.
pub(super) const SIGNPOST_BYTES: u64 = 8 << 10;

impl Reader {
    /// In the order of storing.
    pub(super) fn messages(&self, ids: impl IntoIterator<Item = MessageId>) -> Result<Vec<Located>> {
        let (mut lens, mut found) = (Lens::new(self), Vec::new());
        for id in ids {
            match self.record(&key::chosen_id(id))?.filter(|it| it.version() >= self.progress().expiry.offset) {
                Some(chosen) => found.extend(lens.read(chosen.version())?),
                None if id::is_generable(id) => {
                    let ticks = id..id + 1;
                    let sent =
                        self.signpost_before(id)?.map(|signpost| self.sent_after(signpost, &ticks)).transpose()?;
                    for (_, message) in sent.into_iter().flatten().filter(|(_, message)| message.head.id == id) {
                        found.extend(lens.update(message)?);
                    }
                }
                None => {}
            }
        }
        found.sort_unstable_by_key(|message| message.position);
        Ok(found)
    }

    /// The last one at the tick or before it.
    pub(super) fn signpost_before(&self, tick: MessageId) -> Result<Option<Signpost>> {
        Ok(self.signposts(MessageId::MIN..tick.saturating_add(1), true, 1)?.pop())
    }

    /// The first or the last few.
    pub(super) fn signposts(&self, ticks: Range<MessageId>, newest_first: bool, limit: usize) -> Result<Vec<Signpost>> {
        let (tails, mut found) = (self.tails.read(), Vec::new());
        for tail in tails.oldest_first() {
            let [start, end] = [ticks.start, ticks.end].map(|tick| tail.signposts.partition_point(|it| it.tick < tick));
            let (start, end) = if newest_first {
                (start.max(end.saturating_sub(limit)), end)
            } else {
                (start, end.min(start + limit))
            };
            found.extend_from_slice(tail.signposts.get(start..end).unwrap_or_default());
        }
        let log_start = tails.live.progress.expiry.offset;
        drop(tails);
        if !newest_first || found.len() < limit {
            let [start, end] = [ticks.start, ticks.end.max(ticks.start)].map(key::signpost);
            let mut stored = self.tables.range(Space::Index, start..end);
            let enough = found.len() + limit;
            while let Some(signpost) = if newest_first { stored.next_back() } else { stored.next() } {
                let signpost = signpost.and_then(|(key, value)| Signpost::from_stored(&key, &value))?;
                found.extend((signpost.offset >= log_start).then_some(signpost));
                if found.len() == enough || newest_first && signpost.offset < log_start {
                    break;
                }
            }
        }
        found.sort_unstable_by_key(|it| if newest_first { !it.tick } else { it.tick });
        found.dedup();
        found.truncate(limit);
        Ok(found)
    }

    /// The messages with those ticks that start near the signpost, each with its tick and as it was sent.
    pub(super) fn sent_after(
        &self,
        Signpost { offset: start, .. }: Signpost,
        ticks: &Range<MessageId>,
    ) -> Result<Vec<(MessageId, Located)>> {
        let (mut offset, end) = (start, self.progress().end.min(start + SIGNPOST_BYTES));
        let (mut cursor, mut found) = (Cursor::new(&self.segments, SIGNPOST_BYTES as usize + 512), Vec::new());
        while offset < end {
            let (entry, next) = cursor.read(offset)?;
            if let Entry::Body(body) = entry
                && let Some((Change::Message(sent), _)) = Change::decode(body)
            {
                if ticks.contains(&sent.tick()) {
                    let message = decode_message(body, offset).ok_or_else(|| self.segments.damage_at(offset))?;
                    found.push((sent.tick(), message));
                }
                if sent.tick() >= ticks.end - 1 {
                    break;
                }
            }
            offset = next;
        }
        Ok(found)
    }
}
