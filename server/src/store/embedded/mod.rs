//! The embedded driver. A commit is one write to the log, and all else is derived from the log.
//!
//! What was logged since the last checkpoint is indexed in memory (`tail`). A checkpoint moves that into fjall
//! (`tables`) by ingestion, so fjall's journal is never used. Messages stay in the log. `docs/storage.md` has the
//! formats.

mod audit;
mod best;
mod change;
mod checkpoint;
mod committer;
mod entry;
mod expiry;
pub(super) mod folder;
mod intake;
mod journal;
mod keys;
mod layout;
mod log;
mod marks;
mod overview;
mod postings;
mod reader;
mod schedule;
mod search;
mod segments;
mod signposts;
pub(super) mod snapshot;
mod stage;
mod sync;
mod tables;
mod tail;
mod total;
mod vetting;

use std::collections::BTreeSet;
use std::ops::{Bound, Range};
use std::path::Path;
use std::sync::Arc;

use smol::channel::{Sender, bounded};

pub(super) use self::audit::Audit;
use self::committer::{Committer, Submission};
use self::reader::Reader;
use super::cache::Cache;
use super::disk::{At, damaged, unavailable};
use super::driver::{Chunk, Value};
use super::record::Key;
use super::*;
use crate::model::{Membership, MessageId, Millis, Party, Position, UserId, id};
use crate::runtime::{Compute, Threads};

/// Each worker has at most one submission waiting, and each admin call one. Past this they wait their turn.
const MAX_SUBMISSIONS: usize = 1024;

/// Sizes that tests shrink, to pass them often.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub segment_bytes: u64,
    /// A checkpoint is due after this much log, which bounds the replay at start.
    pub tail_log_bytes: u64,
    /// About how many postings of a user go by before they are regrouped by conversation.
    pub regroup_postings: u64,
    /// A checkpoint is also due when the postings take this much memory.
    pub feed_bytes: usize,
    /// Or when the records do, in a large store.
    pub record_bytes: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            segment_bytes: 64 << 20,
            tail_log_bytes: 64 << 20,
            regroup_postings: 4096,
            feed_bytes: 12 << 20,
            record_bytes: 12 << 20,
        }
    }
}

pub(super) struct Embedded {
    /// Dropped first, which ends the committer.
    submissions: Sender<Submission>,
    _committer: Threads,
    reader: Arc<Reader>,
    compute: Compute,
}

impl Embedded {
    pub(super) fn open(
        data_dir: &Path,
        block_cache_bytes: usize,
        limits: Limits,
        cache: Arc<Cache>,
        meters: Arc<Meters>,
        compute: Compute,
    ) -> Result<Self> {
        let reader = Arc::new(Reader::open(data_dir, block_cache_bytes)?);
        let committer = Committer::recover(reader.clone(), limits, cache, meters, compute.clone())?;
        let (submissions, queue) = bounded(MAX_SUBMISSIONS);
        let mut thread = Threads::default();
        thread.spawn("turms-store".into(), move || committer.run(&queue)).at(data_dir)?;
        Ok(Self { submissions, _committer: thread, reader, compute })
    }

    pub(super) async fn commit(&self, batches: Vec<Batch>) -> Vec<Receipt> {
        let (count, (reply, receipts)) = (batches.len(), bounded(1));
        // If it cannot be sent, `reply` is dropped with it.
        drop(self.submissions.send(Submission { batches, reply }).await);
        receipts.recv().await.unwrap_or_else(|_| vec![Err(Error::Unavailable("the store has stopped".into())); count])
    }

    pub(super) async fn get(&self, keys: Vec<Key>) -> Result<Vec<Value>> {
        self.read(move |reader| keys.iter().filter_map(|key| reader.record(key).transpose()).collect()).await
    }

    pub(super) async fn scan(&self, prefix: Key, after: Option<Key>, limit: usize) -> Result<Chunk> {
        // No key has so many of these in a row.
        let end = prefix.clone().and(&[0xFF; 40][..]);
        self.read(move |reader| reader.records(after.map_or(Bound::Included(prefix), Bound::Excluded), end, limit))
            .await
    }

    pub(super) fn position(&self) -> Position {
        self.reader.progress().position()
    }

    pub(super) fn bookmark(&self) -> Bookmark {
        let progress = self.reader.progress();
        Bookmark { position: progress.position(), lineage: progress.lineage, paged_to: None }
    }

    pub(super) async fn messages(&self, ids: Vec<MessageId>) -> Result<Vec<Located>> {
        self.read(move |reader| reader.messages(ids)).await
    }

    pub(super) async fn search(&self, query: MessageQuery) -> Result<Found> {
        self.read(move |reader| search::run(reader, &query)).await
    }

    pub(super) async fn exchanges(&self, user: UserId, peers: Option<BTreeSet<UserId>>) -> Result<Vec<Exchange>> {
        self.read(move |reader| reader.exchanges(user, peers.as_ref())).await
    }

    /// `groups` is awaited after the end is fixed.
    pub(super) async fn changes(
        &self,
        user: UserId,
        groups: impl Future<Output = Result<Family<Membership>>>,
        from: Bookmark,
        size: PageSize,
    ) -> Result<Option<Changed>> {
        let (span, groups) = (from..self.bookmark(), groups.await?);
        self.read(move |reader| reader.changes(user, &groups, span, size)).await
    }

    pub(super) async fn history(
        &self,
        user: UserId,
        with: Party,
        end: Position,
        size: PageSize,
    ) -> Result<Page<Located>> {
        self.read(move |reader| reader.history(user, with, end, size)).await
    }

    pub(super) async fn conversations(
        &self,
        user: UserId,
        groups: Family<Membership>,
        end: Position,
        size: PageSize,
    ) -> Result<Page<Conversation>> {
        self.read(move |reader| reader.conversations(user, &groups, end, size)).await
    }

    pub(super) async fn journal(&self, from: Position, bytes: usize) -> Result<Journal> {
        self.read(move |reader| reader.journal(from, bytes)).await
    }

    pub(super) fn audit(&self, scope: AuditScope, dates: Range<Millis>, newest_first: bool) -> Audit<'_> {
        Audit::new(self, scope, dates, newest_first)
    }

    pub(super) async fn verify(&self) -> Result {
        self.read(|reader| {
            reader.segments.verify(reader.segments.locate(0).0..reader.progress().end)?;
            reader.tables.verify()
        })
        .await
    }

    /// A file goes only once its records have reached the tables.
    pub(super) async fn expire(&self, time: Millis) -> Result {
        let signpost = self.read(move |reader| reader.signpost_before(id::first_at(time) - 1)).await?;
        let before = self.reader.progress().expiry;
        let offset = signpost.map_or(0, |it| it.offset).max(before.offset);
        if time > before.time {
            self.commit(vec![Batch::Expiry(Position { time, offset })]).await.remove(0)?;
        }
        self.read(|reader| {
            let (log_start, tables_end) = (reader.progress().expiry.offset, reader.tails.read().start());
            reader.tables.forget_log_before(log_start);
            reader.segments.remove_before(log_start.min(tables_end))
        })
        .await
    }

    async fn read<T: Send + 'static>(&self, read: impl FnOnce(&Reader) -> Result<T> + Send + 'static) -> Result<T> {
        let reader = self.reader.clone();
        self.compute.run(move || read(&reader)).await?
    }
}
