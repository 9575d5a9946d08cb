//! Reading and adding to what fjall holds. All of it can be derived from the log again.

use std::ops::{Range, RangeBounds};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use fjall::{KvPair, SeqNo, Slice};
use lsm_tree::{AbstractTree, AnyTree, Guard};
use parking_lot::{Mutex, RwLock};
use serde::{Deserialize, Serialize};

use super::intake::Intake;
use super::layout::{Progress, Series, Space, key};
use super::postings::{Posting, decode_run};
use super::vetting::{sync_lists, vet};
use super::{damaged, unavailable};
use crate::model::{Millis, Position, UserId};
use crate::store::driver::Value;
use crate::store::record::{Key, to_bytes};
use crate::store::{Error, Result};

/// Runs, decoded one at a time from either end.
pub(super) type Runs<'a> = Box<dyn DoubleEndedIterator<Item = Result<Vec<Posting>>> + 'a>;

/// Adds a key to an ingestion. `None` deletes.
pub(super) type Put<'a> = &'a mut dyn FnMut(&Key, Option<Slice>) -> Result;

pub(super) struct Tables {
    path: PathBuf,
    cache_bytes: usize,
    log_start: Arc<AtomicU64>,
    /// Of the last intake that opened. They outlive it, so that reads go on while no other can be opened.
    trees: RwLock<[AnyTree; 4]>,
    /// `None` after a failure.
    intake: Mutex<Option<Intake>>,
}

impl Tables {
    pub(super) fn open(path: PathBuf, cache_bytes: usize) -> Result<Self> {
        if path.exists() {
            vet(&path).and_then(|()| sync_lists(&path))?;
        }
        let log_start = Arc::<AtomicU64>::default();
        let intake = Intake::open(&path, cache_bytes, log_start.clone()).map_err(|error| explain(&path, error))?;
        let tables = Self { path, cache_bytes, log_start, trees: intake.trees().into(), intake: Some(intake).into() };
        tables.progress().map(|_| tables)
    }

    fn reopen(&self) -> Result<Intake> {
        sync_lists(&self.path)?;
        // Opening may delete files that the old trees name.
        let mut trees = self.trees.write();
        let intake = self.check(Intake::open(&self.path, self.cache_bytes, self.log_start.clone()))?;
        *trees = intake.trees();
        tracing::warn!("{}: opened anew after a failed checkpoint or compaction", self.path.display());
        Ok(intake)
    }

    fn tree(&self, space: Space) -> AnyTree {
        self.trees.read()[space as usize].clone()
    }

    pub(super) fn get(&self, space: Space, key: &Key) -> Result<Option<Slice>> {
        self.check(self.tree(space).get(&key[..], SeqNo::MAX))
    }

    /// As of this call, however late they are read.
    pub(super) fn range(
        &self,
        space: Space,
        keys: impl RangeBounds<Key>,
    ) -> impl DoubleEndedIterator<Item = Result<KvPair>> {
        let bounds = (keys.start_bound().map(|key| &key[..]), keys.end_bound().map(|key| &key[..]));
        self.tree(space).range::<&[u8], _>(bounds, SeqNo::MAX, None).map(|item| self.check(item.into_inner()))
    }

    pub(super) fn disk_bytes(&self, space: Space) -> u64 {
        self.tree(space).disk_space()
    }

    /// Reads every block.
    pub(super) fn verify(&self) -> Result {
        Space::ALL.into_iter().flat_map(|space| self.range(space, ..)).try_for_each(|item| item.map(drop))
    }

    fn check<T>(&self, result: std::result::Result<T, impl Into<fjall::Error>>) -> Result<T> {
        result.map_err(|error| explain(&self.path, error.into()))
    }

    pub(super) fn forget_log_before(&self, offset: u64) {
        self.log_start.store(offset, Relaxed);
    }

    pub(super) fn record(&self, key: &Key) -> Result<Option<Value>> {
        Ok(self.get(Space::Records, key)?.map(Value))
    }

    pub(super) fn progress(&self) -> Result<Progress> {
        self.get(Space::Index, &key::progress())?.map_or(Ok(Progress::default()), |bytes| self.decode(&bytes))
    }

    pub(super) fn summary(&self, user: UserId) -> Result<Vec<Posting>> {
        decode_run(&self.get(Space::Index, &key::summary(user))?.unwrap_or_else(Slice::empty))
    }

    /// The runs that may have postings stored within `times`, and that end before the offset. A later one is what a
    /// checkpoint has added since the reader took the same postings from elsewhere.
    pub(super) fn runs(&self, series: Series, times: &Range<Millis>, end: u64) -> Result<Runs<'_>> {
        let at = |time| key::run(series, Position::at(time));
        let mut last = at(Millis::MAX);
        // The first run that ends after the range may start within it.
        if times.end < Millis::MAX
            && let Some(straddler) = self.range(Space::Index, at(times.end)..last.clone()).next()
        {
            last = Key::from(&straddler?.0[..]);
        }
        let runs = self.range(Space::Index, at(times.start)..=last).map(|run| decode_run(&run?.1));
        Ok(Box::new(runs.filter(move |run| !matches!(run.as_deref(), Ok([.., last]) if last.position.offset >= end))))
    }

    /// Adds what `fill` puts, in the order of the keys, as one atomic and durable step.
    pub(super) fn ingest(&self, space: Space, fill: impl FnOnce(Put) -> Result) -> Result {
        // A failure drops the intake. Its next try would overwrite a list of tables that may be in use already.
        let mut slot = self.intake.lock();
        let intake = slot.take().filter(|it| it.health().is_ok()).map_or_else(|| self.reopen(), Ok)?;
        let mut ingestion = self.check(intake.ready(space).and_then(|keyspace| keyspace.start_ingestion()))?;
        fill(&mut |key, value| {
            self.check(match value {
                Some(value) => ingestion.write(&key[..], value),
                None => ingestion.write_tombstone(&key[..]),
            })
        })?;
        self.check(ingestion.finish())?;
        *slot = Some(intake);
        Ok(())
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
