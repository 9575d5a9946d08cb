//! What fjall holds, and under which keys. All of it can be derived from the log again.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use fjall::compaction::Leveled;
use fjall::config::{FilterPolicy, PartitioningPolicy, PinningPolicy};
use fjall::{Database, Keyspace, KeyspaceCreateOptions, Slice};
use parking_lot::RwLock;
use serde::{Deserialize, Serialize};

use super::expiry::Expiry;
use super::layout::{Progress, Series, key};
use super::postings::{Posting, decode_run};
use super::vetting::vet;
use super::{damaged, unavailable};
use crate::model::{Millis, Position, UserId};
use crate::store::driver::Value;
use crate::store::record::{FIRST_INDEX_TABLE, Key, to_bytes};
use crate::store::{Error, Result};

/// Ingestion has no back-pressure of its own. It waits for compaction at this many new tables.
const MAX_NEW_TABLES: usize = 32;
/// fjall tries for a moment each time.
const MAX_OPENINGS: usize = 10;

/// Runs, decoded one at a time from either end.
pub(super) type Runs<'a> = Box<dyn DoubleEndedIterator<Item = Result<Vec<Posting>>> + 'a>;

/// In the order of their making, which is that of their folders' numbers.
#[derive(Clone, Copy)]
pub(super) enum Space {
    Records,
    /// Of the records' indexes.
    Entries,
    /// Of messages.
    Index,
    Keys,
}

impl Space {
    pub(super) const ALL: [Self; 4] = [Self::Records, Self::Entries, Self::Index, Self::Keys];

    /// For a key, or a bound, among the records and their index entries.
    pub(super) fn of(key: &Key) -> Self {
        if key[0] < FIRST_INDEX_TABLE { Self::Records } else { Self::Entries }
    }
}

pub(super) struct Tables {
    path: PathBuf,
    cache_bytes: usize,
    log_start: Arc<AtomicU64>,
    /// `None` after a failed reopening.
    open: RwLock<Option<([Keyspace; 4], Database)>>,
}

impl Tables {
    pub(super) fn open(path: PathBuf, cache_bytes: usize) -> Result<Self> {
        if path.exists() {
            vet(&path)?;
        }
        let tables = Self { path, cache_bytes, log_start: Arc::default(), open: RwLock::default() };
        tables.reopen().and_then(|()| tables.progress()).map(|_| tables)
    }

    /// A failed compaction ends fjall's worker, and only this brings it back.
    fn reopen(&self) -> Result {
        let mut open = self.open.write();
        *open = None;
        // Nothing is pinned, so that memory stays within the cache however large the store is.
        let options = || {
            KeyspaceCreateOptions::default()
                .index_block_partitioning_policy(PartitioningPolicy::all(true))
                .filter_block_partitioning_policy(PartitioningPolicy::all(true))
                .index_block_pinning_policy(PinningPolicy::all(false))
                .filter_block_pinning_policy(PinningPolicy::all(false))
        };
        let attempt = || {
            let builder = Database::builder(&self.path).cache_size(self.cache_bytes as u64).max_cached_files(Some(128));
            let shared = self.log_start.clone();
            let expiry = Arc::new(move |keyspace: &str| (keyspace != "entries").then(|| Expiry::of(keyspace, &shared)));
            let database = builder.worker_threads(1).with_compaction_filter_factories(expiry).open()?;
            let records = database.keyspace("records", options)?;
            // Every checkpoint spans the whole index, so each compaction rewrites a whole level. Fewer are cheaper.
            let compaction = Arc::new(Leveled::default().with_l0_threshold(8).with_table_target_size(16 << 20));
            let scanned = || options().filter_policy(FilterPolicy::disabled()).compaction_strategy(compaction.clone());
            let (entries, index) = (database.keyspace("entries", scanned)?, database.keyspace("index", scanned)?);
            let keys = database.keyspace("keys", || options().compaction_strategy(compaction.clone()))?;
            Ok(([records, entries, index, keys], database))
        };
        // A read that is still under way holds the lock on the folder.
        let mut attempts = std::iter::repeat_with(attempt).take(MAX_OPENINGS);
        let opened = attempts.find(|it| !matches!(it, Err(fjall::Error::Locked))).unwrap_or(Err(fjall::Error::Locked));
        self.check(opened).map(|opened| *open = Some(opened))
    }

    pub(super) fn space(&self, space: Space) -> Result<Keyspace> {
        let open = self.open.read();
        open.as_ref().map(|(all, _)| all[space as usize].clone()).ok_or_else(|| unavailable(&self.path, "it is closed"))
    }

    fn is_compacting(&self) -> bool {
        self.open.read().as_ref().is_some_and(|(_, database)| database.persist(fjall::PersistMode::Buffer).is_ok())
    }

    /// Reads every block.
    pub(super) fn verify(&self) -> Result {
        let read = |space| self.space(space)?.iter().try_for_each(|item| self.check(item.into_inner()).map(drop));
        Space::ALL.into_iter().try_for_each(read)
    }

    pub(super) fn check<T>(&self, result: fjall::Result<T>) -> Result<T> {
        result.map_err(|error| explain(&self.path, error))
    }

    pub(super) fn forget_log_before(&self, offset: u64) {
        self.log_start.store(offset, Relaxed);
    }

    pub(super) fn record(&self, key: &Key) -> Result<Option<Value>> {
        Ok(self.check(self.space(Space::Records)?.get(&key[..]))?.map(Value))
    }

    pub(super) fn progress(&self) -> Result<Progress> {
        self.check(self.space(Space::Index)?.get(&key::progress()[..]))?
            .map_or(Ok(Progress::default()), |bytes| self.decode(&bytes))
    }

    pub(super) fn summary(&self, user: UserId) -> Result<Vec<Posting>> {
        decode_run(&self.check(self.space(Space::Index)?.get(&key::summary(user)[..]))?.unwrap_or_else(Slice::empty))
    }

    /// The runs that may have postings stored within `times`, and that end before the offset. A later one is what a
    /// checkpoint has added since the reader took the same postings from elsewhere.
    pub(super) fn runs(&self, series: Series, times: &Range<Millis>, end: u64) -> Result<Runs<'_>> {
        let at = |time| Slice::from(&key::run(series, Position::at(time))[..]);
        let (index, mut last) = (self.space(Space::Index)?, at(Millis::MAX));
        // The first run that ends after the range may start within it.
        if times.end < Millis::MAX
            && let Some(straddler) = index.range(at(times.end)..last.clone()).next()
        {
            last = self.check(straddler.key())?;
        }
        let runs = index.range(at(times.start)..=last).map(|run| decode_run(&self.check(run.value())?));
        Ok(Box::new(runs.filter(move |run| !matches!(run.as_deref(), Ok([.., last]) if last.position.offset >= end))))
    }

    /// Adds what `fill` puts, in the order of the keys, as one atomic and durable step. `None` deletes.
    pub(super) fn ingest(
        &self,
        space: Space,
        fill: impl FnOnce(&mut dyn FnMut(&Key, Option<Slice>) -> Result) -> Result,
    ) -> Result {
        if !self.is_compacting() {
            tracing::warn!("{}: opening it anew after a failed compaction", self.path.display());
            self.reopen()?;
        }
        let keyspace = self.space(space)?;
        let mut last_seen_busy = Instant::now();
        // fjall takes one step for each ingestion, so once it is idle no wait would help.
        while keyspace.l0_table_count() >= MAX_NEW_TABLES && last_seen_busy.elapsed() < Duration::from_secs(1) {
            if self.open.read().as_ref().is_some_and(|(_, database)| database.active_compactions() > 0) {
                last_seen_busy = Instant::now();
            }
            self.check(self.is_compacting().then_some(()).ok_or(fjall::Error::Poisoned))?;
            std::thread::sleep(Duration::from_millis(10));
        }
        let mut ingestion = self.check(keyspace.start_ingestion())?;
        fill(&mut |key, value| {
            self.check(match value {
                Some(value) => ingestion.write(&key[..], value),
                None => ingestion.write_tombstone(&key[..]),
            })
        })?;
        self.check(ingestion.finish())
    }

    fn decode<'a, T: Deserialize<'a>>(&self, bytes: &'a [u8]) -> Result<T> {
        postcard::from_bytes(bytes).map_err(|error| damaged(&self.path, error))
    }
}

pub(super) fn to_slice(value: &impl Serialize) -> Slice {
    to_bytes(value).into()
}

fn explain(path: &std::path::Path, error: fjall::Error) -> Error {
    match error {
        // One that the system has not raised is about the bytes that were read.
        fjall::Error::Io(cause) | fjall::Error::Storage(fjall::LsmError::Io(cause))
            if cause.raw_os_error().is_some() && cause.kind() != std::io::ErrorKind::NotFound =>
        {
            unavailable(path, cause)
        }
        fjall::Error::Locked => unavailable(path, "it is still in use"),
        fjall::Error::Poisoned => unavailable(path, "compaction has failed"),
        other => damaged(
            path,
            format_args!(
                "{other}. Restore a backup; or, if the log still starts at 0, remove this folder to have it rebuilt"
            ),
        ),
    }
}
