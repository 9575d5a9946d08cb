//! Reading, from the tails and the tables as if they were one. It may wait for the disk, so never on a worker.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use parking_lot::{RwLock, RwLockWriteGuard};

use super::change::{Change, decode_message};
use super::entry::{Checksum, Entry};
use super::folder::Folder;
use super::postings::{Posting, decode_run, flag};
use super::segments::{self, Cursor, Segments};
use super::tables::{Runs, Series, Tables, Value};
use super::tail::{SIGNPOST_BYTES, Tail};
use crate::model::{Map, Message, MessageId, Millis, Party, UserId};
use crate::store::record::Key;
use crate::store::{Conversation, Position, Result};

/// Most messages fit, and copying this much costs less than a second read.
const MESSAGE_READ_AHEAD: usize = 512;

pub(super) struct Reader {
    pub tails: RwLock<Tails>,
    pub tables: Tables,
    pub segments: Arc<Segments>,
    /// Last, so that the lock outlives the files.
    _folder: Folder,
}

pub(super) struct Tails {
    /// The one before `live`, while a checkpoint writes it. The tables may already have it too.
    pub frozen: Option<Arc<Tail>>,
    pub live: Tail,
}

impl Tails {
    fn oldest_first(&self) -> impl DoubleEndedIterator<Item = &Tail> {
        self.frozen.as_deref().into_iter().chain([&self.live])
    }
}

impl Reader {
    /// The tails are empty until the log is replayed.
    pub(super) fn open(data_dir: &Path, cache_bytes: usize) -> Result<Self> {
        let mut created = None;
        let folder = Folder::open(data_dir, |folder| {
            segments::create(&folder.log(), 0)?;
            Tables::open(folder.tables(), cache_bytes).map(|tables| created = Some(tables))
        })?;
        let segments = Arc::new(Segments::open(folder.log(), Checksum { salt: folder.salt })?);
        let tables = created.map_or_else(|| Tables::open(folder.tables(), cache_bytes), Ok)?;
        let tails = RwLock::new(Tails { frozen: None, live: Tail::after(tables.progress()?) });
        Ok(Self { tails, tables, segments, _folder: folder })
    }

    pub(super) fn record(&self, key: &Key) -> Result<Option<Value>> {
        let recent = self.tails.read().oldest_first().rev().find_map(|tail| tail.records.get(key).cloned());
        recent.map_or_else(|| self.tables.record(key), Ok)
    }

    /// The records whose keys start with `prefix`, as of one moment.
    pub(super) fn records(&self, prefix: &Key) -> Result<Vec<(Key, Value)>> {
        let tails = self.tails.read();
        let stored = self.tables.records.prefix(&prefix[..]);
        let recent = tails
            .oldest_first()
            .flat_map(|tail| tail.records.range(prefix..).take_while(|(key, _)| key.starts_with(prefix)));
        let mut merged = BTreeMap::new();
        merged.extend(recent.map(|(key, value)| (key.clone(), value.clone())));
        drop(tails);
        for record in stored {
            let (key, value) = self.tables.check(record.into_inner())?;
            merged.entry(Key::from(&key[..])).or_insert(Some(Value(value)));
        }
        Ok(merged.into_iter().filter_map(|(key, value)| Some((key, value?))).collect())
    }

    pub(super) fn messages(&self, ids: impl IntoIterator<Item = MessageId>) -> Result<Vec<Message>> {
        ids.into_iter().filter_map(|id| self.message(id).transpose()).collect()
    }

    fn message(&self, id: MessageId) -> Result<Option<Message>> {
        let tails = self.tails.read();
        let end = tails.live.progress.end;
        let recent = tails.oldest_first().rev().find_map(|tail| {
            tail.signposts[..tail.signposts.partition_point(|(first, _)| *first <= id)]
                .last()
                .map(|(_, offset)| *offset)
        });
        drop(tails);
        let Some(mut offset) = recent.map_or_else(|| self.tables.signpost_before(id), |offset| Ok(Some(offset)))?
        else {
            return Ok(None);
        };
        let end = end.min(offset + SIGNPOST_BYTES);
        let mut cursor = Cursor::new(&self.segments, SIGNPOST_BYTES as usize + MESSAGE_READ_AHEAD);
        while offset < end {
            let (entry, next) = cursor.read(offset)?;
            if let Entry::Body(body) = entry
                && let Some((Change::Message(head), _)) = Change::decode(body)
                && head.id >= id
            {
                return (head.id == id).then(|| self.decode(entry, offset)).transpose();
            }
            offset = next;
        }
        Ok(None)
    }

    pub(super) fn messages_at(&self, offsets: impl Iterator<Item = u64>) -> Result<Vec<Message>> {
        let mut cursor = Cursor::new(&self.segments, MESSAGE_READ_AHEAD);
        offsets.map(|offset| self.decode(cursor.read(offset)?.0, offset)).collect()
    }

    fn decode(&self, entry: Entry<'_>, offset: u64) -> Result<Message> {
        let message = if let Entry::Body(body) = entry { decode_message(body) } else { None };
        message.ok_or_else(|| self.segments.damage_at(offset))
    }

    /// At least the owner's postings that were stored within `times`.
    pub(super) fn feed(&self, owner: Party, times: &Range<Millis>) -> Result<Runs<'_>> {
        let mut tails = self.tails.write();
        tails.live.settle();
        let tails = RwLockWriteGuard::downgrade(tails);
        let tables_end = tails.frozen.as_deref().unwrap_or(&tails.live).start;
        let feeds = tails.oldest_first().filter_map(|tail| tail.feeds.get(&owner));
        let mut recent: Vec<_> =
            feeds.flat_map(|feed| feed.runs()).filter(|run| run.last.time >= times.start).collect();
        drop(tails);
        recent.truncate(recent.partition_point(|run| run.last.time < times.end) + 1);
        let stored = self.tables.runs(Series::Feed(owner), times)?;
        let stored = stored.filter(move |run| ends_before(run, tables_end));
        Ok(Box::new(stored.chain(recent.into_iter().map(|run| decode_run(&run.bytes)))))
    }

    pub(super) fn overview(&self, user: UserId) -> Result<Overview> {
        let summary = self.tables.summary(user)?;
        let regrouped_through = summary.last().map(|posting| posting.position).unwrap_or_default();
        let mut peers = Map::<Party, Peer>::default();
        for posting in summary {
            peers.entry(posting.peer).or_default().summary.push(posting);
        }
        for run in self.feed(Party::User(user), &(regrouped_through.time..Millis::MAX))? {
            for posting in run?.into_iter().filter(|posting| posting.position > regrouped_through) {
                peers.entry(posting.peer).or_default().recent.push(posting);
            }
        }
        Ok(Overview { user, regrouped_through, peers })
    }

    /// At least the postings between the overview's user and `peer` that were stored within `times`.
    pub(super) fn conversation(&self, overview: &Overview, peer: UserId, times: &Range<Millis>) -> Result<Runs<'_>> {
        let Some(known) = overview.peers.get(&Party::User(peer)) else { return Ok(Box::new(std::iter::empty())) };
        let recent = std::iter::once(Ok(known.recent.clone()));
        if known.summary.is_empty() {
            return Ok(Box::new(recent));
        }
        let end = overview.regrouped_through.offset + 1;
        let stored = self.tables.runs(Series::Conversation { user: overview.user, peer }, times)?;
        Ok(Box::new(stored.filter(move |run| ends_before(run, end)).chain(recent)))
    }
}

/// False for a run that a checkpoint has added since the reader took the same postings from elsewhere.
fn ends_before(run: &Result<Vec<Posting>>, offset: u64) -> bool {
    run.as_ref().map_or(true, |run| run.last().is_none_or(|last| last.position.offset < offset))
}

/// A user's conversations: the summary of what is regrouped, and the postings since.
pub(super) struct Overview {
    user: UserId,
    regrouped_through: Position,
    pub peers: Map<Party, Peer>,
}

#[derive(Default)]
pub(super) struct Peer {
    summary: Vec<Posting>,
    recent: Vec<Posting>,
}

impl Overview {
    /// The latest first.
    pub(super) fn conversations(&self) -> Vec<Conversation> {
        let conversations = self.peers.iter().filter_map(|(&party, peer)| {
            let newest_first = || peer.summary.iter().chain(&peer.recent).rev();
            let read_by_sending = newest_first().find(|posting| posting.is(flag::MARKS_READ)).map(|it| it.position);
            Some(Conversation { party, latest: newest_first().next()?.position, read_by_sending })
        });
        let mut conversations: Vec<_> = conversations.collect();
        conversations.sort_unstable_by_key(|conversation| std::cmp::Reverse(conversation.latest));
        conversations
    }
}
