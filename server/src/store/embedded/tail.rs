//! The index, in memory, of what was logged since a checkpoint. Commits and the replay at start both fill it.

use std::collections::BTreeMap;

use super::Limits;
use super::change::Change;
use super::entry::Block;
use super::postings::{Posting, RunSeries, flag};
use super::tables::{Progress, Value};
use crate::model::{Map, MessageHead, MessageId, Party, id};
use crate::store::Position;
use crate::store::record::Key;

/// Every message starts within this many bytes after a signpost.
pub(super) const SIGNPOST_BYTES: u64 = 8 << 10;

/// Posting this many messages at once finds each feed in the CPU's cache, where a commit's worth would not.
const MAX_UNPOSTED: usize = 8192;
/// Small, so that a server which has only been given its users stays small.
const MAX_RECORD_BYTES: usize = 512 << 10;
/// What a map spends on an entry, at its usual load.
const ENTRY_BYTES: usize = 128;

#[derive(Default)]
pub(super) struct Tail {
    /// The offset from which on the tables know nothing.
    pub start: u64,
    pub progress: Progress,
    /// `None` hides what the tables have.
    pub records: BTreeMap<Key, Option<Value>>,
    /// Complete only after [`Self::settle`].
    pub feeds: Map<Party, RunSeries>,
    /// Messages that are not in `feeds` yet, with their offsets.
    unposted: Vec<(MessageHead, u64)>,
    /// Message ids with their offsets, both ascending.
    pub signposts: Vec<(MessageId, u64)>,
    record_bytes: usize,
    feed_bytes: usize,
}

impl Tail {
    pub(super) fn after(progress: Progress) -> Self {
        Self { start: progress.end, progress, ..Self::default() }
    }

    /// Whether it is `times` the size at which a checkpoint is due.
    pub(super) fn is_over(&self, times: usize, limits: &Limits) -> bool {
        self.progress.end - self.start >= times as u64 * limits.tail_log_bytes
            || self.feed_bytes >= times * limits.feed_bytes
            || self.record_bytes >= times * MAX_RECORD_BYTES
    }

    /// Whether a checkpoint would free enough memory to be worth its cost.
    pub(super) fn is_sizeable(&self) -> bool {
        self.feed_bytes + size_of_val(&self.unposted[..]) >= 256 << 10
    }

    /// The error is the offset of an entry that this version cannot read.
    pub(super) fn apply(&mut self, block: &Block) -> Result<(), u64> {
        for (offset, body) in block.bodies() {
            match Change::decode(body).ok_or(offset)?.0 {
                Change::Message(head) => self.index(&head, offset),
                Change::Record { key, value } => {
                    self.record_bytes += ENTRY_BYTES + body.len();
                    self.records.insert(key.into(), value.map(|bytes| Value::new(offset, bytes)));
                }
            }
        }
        self.progress.end = block.end();
        Ok(())
    }

    fn index(&mut self, head: &MessageHead, offset: u64) {
        self.progress.last_id = head.id;
        self.progress.max_lag = self.progress.max_lag.max(id::time(head.id).abs_diff(head.delivery_date));
        if self.signposts.last().is_none_or(|(_, last)| offset - last >= SIGNPOST_BYTES) {
            self.signposts.push((head.id, offset));
        }
        self.unposted.push((*head, offset));
        if self.unposted.len() == MAX_UNPOSTED {
            self.settle();
        }
    }

    /// Brings `feeds` up to date.
    pub(super) fn settle(&mut self) {
        let mut unposted = std::mem::take(&mut self.unposted);
        unposted.drain(..).for_each(|(head, offset)| self.post_everywhere(&head, offset));
        self.unposted = unposted;
    }

    fn post_everywhere(&mut self, head: &MessageHead, offset: u64) {
        let (sender, position) = (Party::User(head.sender_id), Position { time: id::time(head.id), offset });
        let system = if head.is_system { flag::SYSTEM } else { 0 };
        let sent = flag::SENT | if head.marks_read { flag::MARKS_READ } else { 0 };
        let posting =
            |peer, flags| Posting { position, delivery_date: head.delivery_date, peer, flags: flags | system };
        if head.target == sender {
            return self.post(sender, &posting(sender, sent | flag::RECEIVED));
        }
        self.post(head.target, &posting(sender, flag::RECEIVED));
        // A group's message is in its sender's feed only as a read position.
        if head.marks_read || matches!(head.target, Party::User(_)) {
            self.post(sender, &posting(head.target, sent));
        }
    }

    #[inline]
    fn post(&mut self, owner: Party, posting: &Posting) {
        let new_feed = || {
            self.feed_bytes += 2 * ENTRY_BYTES;
            RunSeries::default()
        };
        let added = self.feeds.entry(owner).or_insert_with(new_feed).push(posting);
        self.feed_bytes += added;
    }
}
