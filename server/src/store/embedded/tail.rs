//! The index, in memory, of what was logged since a checkpoint. Commits and the replay at start both fill it.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;

use super::Limits;
use super::change::{Change, Sent};
use super::entry::Block;
use super::keys::{KeyKind, RecentKeys};
use super::layout::{Progress, Signpost, key};
use super::postings::{Posting, RunSeries, flag};
use super::signposts::SIGNPOST_BYTES;
use crate::model::{Fate, Map, MessageHead, MessageKind, Party, Position, id};
use crate::store::driver::Value;
use crate::store::record::{Key, to_bytes};

/// Posting this many messages at once finds each feed in the CPU's cache, where a commit's worth would not.
const MAX_UNPOSTED: usize = 8192;
/// What a map spends on an entry, at its usual load.
const ENTRY_BYTES: usize = 128;

#[derive(Default)]
pub(super) struct Tail {
    /// The offset from which on the tables know nothing.
    pub start: u64,
    pub progress: Progress,
    /// Index entries too. `None` hides what the tables have.
    pub records: BTreeMap<Key, Option<Value>>,
    pub keys: RecentKeys,
    /// Complete only after [`Self::settle`].
    pub feeds: Map<Party, RunSeries>,
    /// What is not in `feeds` yet: a message, where this state of it is, and where it was sent.
    unposted: Vec<(MessageHead, Position, u64)>,
    /// Ascending.
    pub signposts: Vec<Signpost>,
    /// For each space, whether a try at its checkpoint has got that far.
    pub is_stored: [AtomicBool; 4],
    record_bytes: usize,
    feed_bytes: usize,
}

impl Tail {
    pub(super) fn after(progress: Progress) -> Self {
        let progress = Progress { checkpoints: progress.checkpoints + 1, ..progress };
        Self { start: progress.end, progress, ..Self::default() }
    }

    /// Whether it is `times` the size at which a checkpoint is due.
    pub(super) fn is_over(&self, times: usize, limits: &Limits) -> bool {
        self.progress.end - self.start >= times as u64 * limits.tail_log_bytes
            || self.feed_bytes >= times * limits.feed_bytes
            || self.record_bytes >= times * limits.record_bytes
    }

    /// Whether a checkpoint would free enough memory to be worth its cost.
    pub(super) fn is_sizeable(&self) -> bool {
        self.feed_bytes + size_of_val(&self.unposted[..]) + self.record_bytes / 2 >= 256 << 10
    }

    /// `on_mark` gets the offset of each message that is revised. The error is the offset of an unreadable entry.
    pub(super) fn apply(&mut self, block: &Block, mut on_mark: impl FnMut(u64)) -> Result<(), u64> {
        for (offset, body) in block.bodies() {
            match Change::decode(body).ok_or(offset)? {
                (Change::Message(sent), body) => self.index(&sent, body, offset).ok_or(offset)?,
                (Change::Record { key, value }, _) => self.put(key.into(), value.map(|it| Value::new(offset, it))),
                (Change::Entries { is_added, record, terms }, _) => {
                    for term in postcard::from_bytes::<Vec<&[u8]>>(terms).map_err(|_| offset)? {
                        self.put(Key::entry(term, record), is_added.then(Value::empty));
                    }
                }
                (Change::Revision { head, subject, mark }, _) => {
                    self.put(key::mark(subject.offset), Some(Value::new(offset, &to_bytes(&mark))));
                    on_mark(subject.offset);
                    if mark.fate != Fate::Erased {
                        self.queue(head, offset, subject.offset);
                    }
                }
                (Change::Expiry(expiry), _) => {
                    self.progress.expiry = expiry;
                    // Or a clock that steps back would have new messages erased.
                    self.progress.last_id = self.progress.last_id.max(id::first_at(expiry.time));
                }
                (Change::Note, _) => {}
                (Change::Lineage(lineage), _) => {
                    let ended = std::mem::replace(&mut self.progress.lineage, lineage);
                    self.put(key::lineage(ended), Some(Value::new(offset, &[])));
                }
            }
        }
        self.progress.end = block.end();
        Ok(())
    }

    fn put(&mut self, key: Key, value: Option<Value>) {
        let size = |value: &Option<Value>| ENTRY_BYTES + value.as_ref().map_or(0, |value| value.0.len());
        self.record_bytes += size(&value);
        self.record_bytes -= self.records.insert(key, value).as_ref().map_or(0, size);
    }

    #[inline]
    fn index(&mut self, sent: &Sent, body: &[u8], offset: u64) -> Option<()> {
        let (head, tick) = (sent.head, sent.tick());
        self.progress.last_id = tick;
        self.progress.max_lag = self.progress.max_lag.max(id::time(tick).abs_diff(head.delivery_date));
        if self.signposts.last().is_none_or(|last| offset - last.offset >= SIGNPOST_BYTES) {
            self.signposts.push(Signpost { tick, offset, earlier: self.progress.messages });
        }
        self.progress.messages += 1;
        if sent.generated_id.is_some() {
            self.put(key::chosen_id(head.id), Some(Value::new(offset, &[])));
        }
        if sent.key != KeyKind::None {
            let (client_key, _) = postcard::take_from_bytes::<Option<&[u8]>>(body).ok()?;
            self.feed_bytes += self.keys.add(sent.key, head.sender_id, client_key?, head.id);
        }
        self.queue(head, offset, offset);
        Some(())
    }

    #[inline]
    fn queue(&mut self, head: MessageHead, offset: u64, subject: u64) {
        self.unposted.push((head, Position { time: id::time(self.progress.last_id), offset }, subject));
        if self.unposted.len() == MAX_UNPOSTED {
            self.settle();
        }
    }

    pub(super) fn is_settled(&self) -> bool {
        self.unposted.is_empty()
    }

    /// Brings `feeds` up to date.
    pub(super) fn settle(&mut self) {
        let mut unposted = std::mem::take(&mut self.unposted);
        unposted.drain(..).for_each(|(head, position, subject)| self.post_everywhere(&head, position, subject));
        self.unposted = unposted;
    }

    fn post_everywhere(&mut self, head: &MessageHead, position: Position, subject: u64) {
        let kind = match head.kind {
            MessageKind::User => 0,
            MessageKind::System => flag::SYSTEM,
            MessageKind::RecallNotice => flag::SYSTEM | flag::NOTICE,
        };
        let (what, delivery_date) = match subject == position.offset {
            true => (kind | if head.marks_read { flag::MARKS_READ } else { 0 }, head.delivery_date),
            false => (kind | flag::CHANGE, position.time),
        };
        let sender = Party::User(head.sender_id);
        let posting = |peer, side| Posting { position, subject, delivery_date, peer, flags: side | what };
        if head.target == sender {
            return self.post(sender, &posting(sender, flag::SENT | flag::RECEIVED));
        }
        self.post(head.target, &posting(sender, flag::RECEIVED));
        // A group's message is in its sender's feed only for admins to find.
        if subject == position.offset || head.target.user().is_some() {
            self.post(sender, &posting(head.target, flag::SENT));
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
