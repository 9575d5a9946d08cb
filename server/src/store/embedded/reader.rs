//! Reading, from the tails and the tables as if they were one. It may wait for the disk, so never on a worker.

use std::ops::{Bound, Range};
use std::path::Path;
use std::sync::Arc;

use parking_lot::{RwLock, RwLockReadGuard, RwLockWriteGuard};

use super::At;
use super::entry::Checksum;
use super::folder::Folder;
use super::layout::{Progress, Series, Space};
use super::marks::Region;
use super::postings::{Latest, decode_run};
use super::segments::{self, Segments};
use super::tables::{Runs, Tables};
use super::tail::Tail;
use crate::model::{Millis, Party};
use crate::store::cache::{Weighted, weighted};
use crate::store::driver::{Chunk, Value};
use crate::store::record::{Key, decode};
use crate::store::{Error, Record, Result};

/// What a cached `Latest` takes.
const LATEST_BYTES: usize = 80;

pub(super) struct Reader {
    pub tails: RwLock<Tails>,
    pub tables: Tables,
    pub segments: Arc<Segments>,
    pub regions: Weighted<u64, Region>,
    /// Of each owner's feed in the tables. A checkpoint drops those that it adds to.
    pub latests: quick_cache::sync::Cache<Party, Option<Latest>>,
    /// Last, so that the lock outlives the files.
    _folder: Folder,
}

pub(super) struct Tails {
    /// The one before `live`, while a checkpoint writes it. The tables may already have it too.
    pub frozen: Option<Arc<Tail>>,
    pub live: Tail,
}

impl Tails {
    pub(super) fn oldest_first(&self) -> impl DoubleEndedIterator<Item = &Tail> {
        self.frozen.as_deref().into_iter().chain([&self.live])
    }

    /// The offset from which on everything is in the tails.
    pub(super) fn start(&self) -> u64 {
        self.frozen.as_deref().unwrap_or(&self.live).start
    }

    /// `None` if only the tables know.
    pub(super) fn record(&self, key: &Key) -> Option<Option<Value>> {
        self.oldest_first().rev().find_map(|tail| tail.records.get(key).cloned())
    }
}

/// Damaged ones are set aside and rebuilt, if the log is still whole.
fn open_tables(folder: &Folder, segments: &Segments, cache_bytes: usize) -> Result<Tables> {
    let path = folder.tables();
    if !path.exists() {
        segments.check_start(0)?;
    }
    match Tables::open(path.clone(), cache_bytes) {
        Err(Error::Damaged(how)) if segments.check_start(0).is_ok() => {
            let aside = path.with_extension(format!("damaged-{}", crate::model::now()));
            std::fs::rename(&path, &aside).at(&path)?;
            tracing::warn!("rebuilding the tables from the log, with the old ones in {}: {how}", aside.display());
            Tables::open(path, cache_bytes)
        }
        opened => opened,
    }
}

impl Reader {
    /// The tails are empty until the log is replayed.
    pub(super) fn open(data_dir: &Path, cache_bytes: usize) -> Result<Self> {
        let (mut created, (own_bytes, block_bytes)) = (None, (cache_bytes / 10, cache_bytes / 10 * 8));
        let folder = Folder::open(data_dir, |folder| {
            segments::create(&folder.log(), 0)?;
            Tables::open(folder.tables(), block_bytes).map(|tables| created = Some(tables))
        })?;
        let segments = Arc::new(Segments::open(folder.log(), Checksum { salt: folder.salt })?);
        let tables = created.map_or_else(|| open_tables(&folder, &segments, block_bytes), Ok)?;
        folder.sync()?;
        let tails = RwLock::new(Tails { frozen: None, live: Tail::after(tables.progress()?) });
        let (regions, latests) = (weighted(own_bytes, 2), quick_cache::sync::Cache::new(own_bytes / LATEST_BYTES));
        Ok(Self { tails, tables, segments, regions, latests, _folder: folder })
    }

    pub(super) fn progress(&self) -> Progress {
        self.tails.read().live.progress
    }

    pub(super) fn record(&self, key: &Key) -> Result<Option<Value>> {
        let recent = self.tails.read().record(key);
        recent.map_or_else(|| self.tables.record(key), Ok)
    }

    pub(super) fn get<R: Record>(&self, id: R::Id) -> Result<Option<R>> {
        self.record(&Key::of::<R>(id))?.map(|value| decode(value.bytes())).transpose()
    }

    /// It reads at most `limit` keys from each place, as of one moment.
    pub(super) fn records(&self, start: Bound<Key>, end: Key, limit: usize) -> Result<Chunk> {
        let (mut found, mut reach) = (Vec::new(), None::<Key>);
        let mut add = |mut part: Vec<(Key, Option<Value>)>| {
            let last = part.last().filter(|_| part.len() == limit).map(|(key, _)| key.clone());
            reach = reach.take().into_iter().chain(last).min();
            found.append(&mut part);
        };
        let tails = self.tails.read();
        let keys = (start.as_ref(), Bound::Excluded(&end));
        let stored = self.tables.range(Space::of(&end), keys);
        for tail in tails.oldest_first().rev() {
            let recent = tail.records.range(keys).take(limit);
            add(recent.map(|(key, value)| (key.clone(), value.clone())).collect());
        }
        drop(tails);
        let stored =
            stored.take(limit).map(|record| record.map(|(key, value)| (Key::from(&key[..]), Some(Value(value)))));
        add(stored.collect::<Result<_>>()?);
        // It is stable, so the newest of each key stays first.
        found.sort_by(|a, b| a.0.cmp(&b.0));
        found.dedup_by(|a, b| a.0 == b.0);
        let reached = found.into_iter().take_while(|(key, _)| reach.as_ref().is_none_or(|reach| key <= reach));
        Ok((reached.filter_map(|(key, value)| Some((key, value?))).collect(), reach))
    }

    /// With their feeds up to date.
    pub(super) fn settled_tails(&self) -> RwLockReadGuard<'_, Tails> {
        if let Some(tails) = Some(self.tails.read()).filter(|tails| tails.live.is_settled()) {
            return tails;
        }
        let mut tails = self.tails.write();
        tails.live.settle();
        RwLockWriteGuard::downgrade(tails)
    }

    /// At least the owner's postings that were stored within `times`.
    pub(super) fn feed(&self, owner: Party, times: &Range<Millis>) -> Result<Runs<'_>> {
        let tails = self.settled_tails();
        let (tables_end, feeds) = (tails.start(), tails.oldest_first().filter_map(|tail| tail.feeds.get(&owner)));
        let mut recent: Vec<_> = feeds.flat_map(|feed| feed.runs_from(times.start)).collect();
        drop(tails);
        recent.truncate(recent.partition_point(|run| run.last.time < times.end) + 1);
        let stored = self.tables.runs(Series::Feed(owner), times, tables_end)?;
        Ok(Box::new(stored.chain(recent.into_iter().map(|run| decode_run(&run.bytes)))))
    }

    /// The last posting of each owner who has one at `offset` or later.
    pub(super) fn latest(&self, owners: impl Iterator<Item = Party>, offset: u64) -> Result<Vec<(Party, Latest)>> {
        let tails = self.settled_tails();
        let recent = |owner| tails.oldest_first().rev().find_map(|tail| Some(tail.feeds.get(&owner)?.latest()));
        let (mut found, tables_end): (Vec<_>, _) = (owners.map(|it| (it, recent(it))).collect(), tails.start());
        drop(tails);
        for (owner, latest) in found.iter_mut().filter(|(_, latest)| latest.is_none() && offset < tables_end) {
            *latest = self.latests.get_or_insert_with(owner, || {
                let last = self.tables.runs(Series::Feed(*owner), &(0..Millis::MAX), u64::MAX)?.next_back();
                last.transpose().map(|run| run?.last().map(Latest::of))
            })?;
        }
        let found = found.into_iter().filter_map(|(owner, latest)| Some((owner, latest?)));
        Ok(found.filter(|(_, latest)| latest.position.offset >= offset).collect())
    }
}
