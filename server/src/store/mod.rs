//! Persistence. [`Store`] is the whole interface: one atomic write, typed records, and messages.
//!
//! Keys, indexes, caching and whatever else holds for every engine live here. The driver below sees bytes and messages.

mod batch;
mod blobs;
mod cache;
mod check;
mod copy;
mod disk;
#[macro_use]
mod driver;
mod embedded;
#[cfg(feature = "cluster")]
mod mongo;
mod names;
mod query;
mod record;
mod rules;
mod scan;
mod schema;
#[cfg(test)]
mod tests;
mod transaction;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

pub use self::batch::{Batch, Committed, Receipt};
pub use self::blobs::{BlobReader, BlobWriter, Blobs};
use self::cache::Cache;
pub use self::cache::{Family, Reach};
pub use self::check::Census;
pub use self::driver::Audit;
use self::driver::{Driver, Walk};
use self::embedded::Embedded;
#[cfg(feature = "cluster")]
pub use self::mongo::{Holder, Lease, Mongo, open_database};
pub use self::query::*;
pub use self::record::{Index, Record};
use self::record::{Key, decode};
pub use self::rules::KEY_LIFETIME;
pub use self::scan::{Scan, Source};
pub use self::transaction::Transaction;
use crate::config::Settings;
use crate::model::{Membership, MessageId, Millis, Party, Position, StaleKeys, UserId, id, now};
use crate::runtime::{Budget, Busy, Compute, Histogram, Meter};

pub type Result<T = ()> = std::result::Result<T, Error>;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    /// Nothing was written. Read again and retry.
    #[error("a record was changed meanwhile")]
    Conflict(Subject),
    #[error("a message with that id exists")]
    Duplicate,
    /// It may pass: a full disk, a failed write, too much work.
    #[error("{0}")]
    Unavailable(Arc<str>),
    /// Stored data is not what was written. It is left as it is.
    #[error("{0}")]
    Damaged(Arc<str>),
}

/// What writers can meet at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    /// A hash of its key.
    Record(u64),
    Message(MessageId),
}

impl Subject {
    fn record(key: &[u8]) -> Self {
        Self::Record(xxhash_rust::xxh3::xxh3_64(key))
    }
}

impl From<Busy> for Error {
    fn from(busy: Busy) -> Self {
        Self::Unavailable(busy.to_string().into())
    }
}

#[derive(Default)]
pub struct Meters {
    /// The time to write and sync.
    pub commits: Histogram,
    pub failed_commits: Meter,
    pub logged_bytes: Meter,
}

impl Meters {
    /// One line when writes start to fail, and one when they stop.
    fn report(&self, is_failing: &mut bool, failure: Option<&Error>) {
        self.failed_commits.add(failure.is_some().into());
        match (std::mem::replace(is_failing, failure.is_some()), failure) {
            (false, Some(error)) => tracing::error!("writes are refused: {error}"),
            (true, None) => tracing::info!("writes succeed again"),
            _ => {}
        }
    }
}

pub struct Store {
    pub meters: Arc<Meters>,
    pub blobs: Blobs,
    driver: Driver,
    cache: Arc<Cache>,
    last_id: AtomicI64,
}

impl Store {
    /// Opens the store in the data folder, or makes one there.
    pub fn open(settings: &Settings, budget: Budget, compute: Compute) -> Result<Self> {
        let mut limits = embedded::Limits { segment_bytes: settings.log_file_bytes.0 as u64, ..Default::default() };
        (limits.feed_bytes, limits.record_bytes) = (budget.scale(limits.feed_bytes), budget.scale(limits.record_bytes));
        Self::open_with(&settings.data_dir, Self::cache_bytes(settings, budget), compute, limits)
    }

    pub fn cache_bytes(settings: &Settings, budget: Budget) -> usize {
        settings.store_cache_bytes.0.min(budget.part(16))
    }

    /// Copies it, even while a server uses it. The copy may have blobs too many, and rarely one too few.
    /// `on_progress` gets a count, its total, and what is counted.
    pub fn snapshot(data_dir: &Path, target: &Path, on_progress: impl FnMut(u64, u64, &str)) -> Result {
        embedded::snapshot::copy(data_dir, target, on_progress)
    }

    pub fn exists(data_dir: &Path) -> bool {
        embedded::folder::root(data_dir).exists()
    }

    fn open_with(data_dir: &Path, cache_bytes: usize, compute: Compute, limits: embedded::Limits) -> Result<Self> {
        let own_bytes = cache_bytes / 8 * 3;
        let (cache, meters) = (Arc::new(Cache::new(own_bytes)), Arc::<Meters>::default());
        let driver =
            Embedded::open(data_dir, cache_bytes - own_bytes, limits, cache.clone(), meters.clone(), compute.clone())?;
        let blobs = Blobs::open(data_dir, compute)?;
        Ok(Self { meters, blobs, driver: Driver::Embedded(driver), cache, last_id: AtomicI64::new(0) })
    }

    /// In a cluster the node then closes its sessions, and joins anew.
    pub fn give_up_lease(&self) {
        let _: Option<()> = on_mongo!(self.driver, give_up_lease());
    }

    /// After another node's commit. `None` is everything.
    pub fn forget(&self, stale: Option<&StaleKeys>) {
        stale.map_or_else(|| self.cache.clear(), |stale| self.cache.forget(stale));
    }

    /// A candidate for the id of a new record. An admin may have taken it.
    pub fn new_id(&self) -> i64 {
        let now = now();
        let last = self.last_id.update(Relaxed, Relaxed, |last| id::next(last, now));
        id::next(last, now) | on_mongo!(self.driver, node_bits()).unwrap_or(0)
    }

    /// All that has been answered lies before it, and all that is begun from now on after it.
    pub async fn position(&self) -> Result<Position> {
        match &self.driver {
            Driver::Embedded(driver) => Ok(driver.position()),
            #[cfg(feature = "cluster")]
            Driver::Mongo(driver) => Box::pin(driver.position()).await,
        }
    }

    /// Commits in order, with one wait for the disk.
    pub async fn commit_all(&self, batches: Vec<Batch>) -> Vec<Receipt> {
        on!(self.driver, commit(batches))
    }

    /// Moves what it can from memory to disk. It is for when the server is idle, or short of memory.
    pub async fn tidy(&self) {
        self.commit_all(Vec::new()).await;
    }

    pub async fn get<R: Record>(&self, id: R::Id) -> Result<Option<R>> {
        Ok(self.get_keys(vec![Key::of::<R>(id)]).await?.pop())
    }

    async fn get_keys<R: Record>(&self, keys: Vec<Key>) -> Result<Vec<R>> {
        self.driver.get(keys, |_, bytes| decode(bytes)).await
    }

    /// Those of the messages that exist.
    pub async fn messages(&self, ids: Vec<MessageId>) -> Result<Vec<Located>> {
        on!(self.driver, messages(ids))
    }

    pub async fn search(&self, query: MessageQuery) -> Result<Found> {
        if !query.ids.is_empty() {
            let messages = self.messages(query.ids.iter().copied().collect()).await?;
            return Ok(query.among(messages.into_iter().map(|it| it.message).collect()));
        }
        if query.dates.is_empty() { Ok(Found::default()) } else { on!(self.driver, search(query)) }
    }

    /// For the listed peers, or else for all with whom the user has exchanged a message.
    pub async fn exchanges(&self, user: UserId, peers: Option<BTreeSet<UserId>>) -> Result<Vec<Exchange>> {
        on!(self.driver, exchanges(user, peers))
    }

    /// The bookmark from which changes from now on follow.
    pub async fn bookmark(&self) -> Result<Bookmark> {
        match &self.driver {
            Driver::Embedded(driver) => Ok(driver.bookmark()),
            #[cfg(feature = "cluster")]
            Driver::Mongo(driver) => Box::pin(driver.bookmark()).await,
        }
    }

    /// What changed for the user from the bookmark on, oldest first. `None` if the bookmark is not this store's.
    pub async fn changes(&self, user: UserId, from: Bookmark, size: PageSize) -> Result<Option<Changed>> {
        // A group that is missing from the list must have been joined after the end. The cache cannot promise that of
        // another node's write.
        let groups = async {
            if !matches!(self.driver, Driver::Embedded(_)) {
                self.uncached::<Membership>(user).await
            } else {
                self.cached(user).await
            }
        };
        on!(self.driver, changes(user, groups, from, size))
    }

    /// The visible messages of a conversation that lie before `end`, newest first.
    pub async fn history(&self, user: UserId, with: Party, end: Position, size: PageSize) -> Result<Page<Located>> {
        on!(self.driver, history(user, with, end, size))
    }

    /// The user's conversations whose latest visible message lies before `end`, newest first.
    pub async fn conversations(&self, user: UserId, end: Position, size: PageSize) -> Result<Page<Conversation>> {
        let groups = self.cached::<Membership>(user).await?;
        on!(self.driver, conversations(user, groups, end, size))
    }

    /// At least the messages in the scope, recalled and deleted ones too, in the order of storing or its reverse.
    pub fn audit(&self, scope: AuditScope, dates: std::ops::Range<Millis>, newest_first: bool) -> Audit<'_> {
        let walk = match &self.driver {
            Driver::Embedded(driver) => Walk::Embedded(driver.audit(scope, dates, newest_first)),
            #[cfg(feature = "cluster")]
            Driver::Mongo(driver) => Walk::Mongo(driver.audit(scope, dates, newest_first)),
        };
        Audit { walk, newest_first }
    }

    /// As many as an audit of all would find.
    pub async fn message_total(&self) -> Result<usize> {
        on!(self.driver, message_total())
    }

    /// The messages that were sent and the notes, from a position on: about so many bytes of them.
    pub async fn journal(&self, from: Position, bytes: usize) -> Result<Journal> {
        on!(self.driver, journal(from, bytes))
    }

    /// From now on the journal has the messages. The embedded one is the log itself, and always has.
    pub fn keep_journal(&self) {
        let _: Option<()> = on_mongo!(self.driver, keep_journal());
    }

    /// About how much of the journal lies after the position.
    pub async fn journal_bytes(&self, from: Position) -> Result<u64> {
        match &self.driver {
            Driver::Embedded(driver) => Ok(driver.position().offset.saturating_sub(from.offset)),
            #[cfg(feature = "cluster")]
            Driver::Mongo(driver) => driver.journal_bytes(from).await,
        }
    }

    /// The journal before the position is needed no more.
    pub async fn forget_journal(&self, end: Position) -> Result {
        on_mongo!(self.driver, forget_journal(end).await).unwrap_or(Ok(()))
    }

    /// Erases the messages that were stored before the date.
    pub async fn expire_messages(&self, date: Millis) -> Result {
        on!(self.driver, expire(date))
    }
}
