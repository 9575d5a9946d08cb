//! The embedded driver. A commit is one write to the log, and all else is derived from the log.
//!
//! What was logged since the last checkpoint is indexed in memory (`tail`). A checkpoint moves that into fjall
//! (`tables`) by ingestion, so fjall's journal is never used. Messages stay in the log. `docs/storage.md` has the
//! formats.

mod change;
mod checkpoint;
mod committer;
mod entry;
mod folder;
mod log;
mod postings;
mod reader;
mod schedule;
mod search;
mod segments;
mod tables;
mod tail;

use std::path::Path;
use std::sync::Arc;
use std::{fmt, io};

use smol::channel::{Sender, bounded};

use self::committer::{Committer, Submission};
use self::reader::Reader;
use super::cache::Cache;
use super::record::Key;
use super::{Batch, Conversation, Error, Found, MessageQuery, Meters, Receipt, Result};
use crate::model::{Message, MessageId, UserId};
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
}

impl Default for Limits {
    fn default() -> Self {
        Self { segment_bytes: 64 << 20, tail_log_bytes: 64 << 20, regroup_postings: 8192, feed_bytes: 12 << 20 }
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

    pub(super) async fn get<T: Send + 'static>(
        &self,
        keys: Vec<Key>,
        decode: fn(u64, &[u8]) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.read(move |reader| {
            let found = keys.iter().filter_map(|key| reader.record(key).transpose());
            found.map(|value| value.and_then(|value| decode(value.version(), value.bytes()))).collect()
        })
        .await
    }

    /// `decode` gets each key that starts with `prefix`, in order, with its version and value.
    pub(super) async fn scan<T: Send + 'static>(
        &self,
        prefix: Key,
        decode: impl Fn(&[u8], u64, &[u8]) -> Result<T> + Send + 'static,
    ) -> Result<Vec<T>> {
        self.read(move |reader| {
            reader.records(&prefix)?.iter().map(|(key, value)| decode(key, value.version(), value.bytes())).collect()
        })
        .await
    }

    pub(super) async fn messages(&self, ids: Vec<MessageId>) -> Result<Vec<Message>> {
        self.read(move |reader| reader.messages(ids)).await
    }

    pub(super) async fn search(&self, query: MessageQuery) -> Result<Found> {
        self.read(move |reader| search::run(reader, &query)).await
    }

    pub(super) async fn conversations(&self, user: UserId) -> Result<Vec<Conversation>> {
        self.read(move |reader| Ok(reader.overview(user)?.conversations())).await
    }

    async fn read<T: Send + 'static>(&self, read: impl FnOnce(&Reader) -> Result<T> + Send + 'static) -> Result<T> {
        let reader = self.reader.clone();
        self.compute.run(move || read(&reader)).await?
    }
}

/// Names the file in an I/O error.
trait At<T> {
    fn at(self, path: &Path) -> Result<T>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|error| unavailable(path, error))
    }
}

fn unavailable(path: &Path, why: impl fmt::Display) -> Error {
    Error::Unavailable(format!("{}: {why}", path.display()).into())
}

fn damaged(path: &Path, how: impl fmt::Display) -> Error {
    Error::Damaged(format!("{} is damaged: {how}", path.display()).into())
}
