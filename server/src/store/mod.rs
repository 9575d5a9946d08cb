//! Persistence. [`Store`] is the whole interface: one atomic write, typed records, and messages.
//!
//! Keys, indexes, caching and whatever else holds for every engine live here. The driver below sees bytes and messages.

mod batch;
mod cache;
mod embedded;
mod names;
mod query;
mod record;
mod roster;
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
use self::cache::Cache;
pub use self::cache::{Family, Reach};
use self::embedded::Embedded;
pub use self::embedded::{Audit, BlobReader, BlobWriter, Blobs, KEY_LIFETIME};
pub use self::query::*;
pub use self::record::{Index, Record};
use self::record::{Key, decode};
pub use self::roster::Roster;
pub use self::scan::{Scan, Source};
pub use self::transaction::Transaction;
use crate::model::{Membership, MessageId, Millis, Party, Position, UserId, id, now};
use crate::runtime::{Budget, Busy, Compute, Histogram, Meter};

pub type Result<T = ()> = std::result::Result<T, Error>;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    /// Nothing was written. Read again and retry. Writers who meet at one record get the same number.
    #[error("a record was changed meanwhile")]
    Conflict(u64),
    #[error("a message with that id exists")]
    Duplicate,
    /// It may pass: a full disk, a failed write, too much work.
    #[error("{0}")]
    Unavailable(Arc<str>),
    /// Stored data is not what was written. It is left as it is.
    #[error("{0}")]
    Damaged(Arc<str>),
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

pub struct Store {
    pub meters: Arc<Meters>,
    pub blobs: Blobs,
    driver: Embedded,
    cache: Arc<Cache>,
    last_id: AtomicI64,
}

impl Store {
    /// Opens the store in `data_dir`, or makes one there.
    pub fn open(data_dir: &Path, cache_bytes: usize, budget: Budget, compute: Compute) -> Result<Self> {
        let mut limits = embedded::Limits::default();
        (limits.feed_bytes, limits.record_bytes) = (budget.scale(limits.feed_bytes), budget.scale(limits.record_bytes));
        Self::open_with(data_dir, cache_bytes.min(budget.part(16)), compute, limits)
    }

    pub fn exists(data_dir: &Path) -> bool {
        embedded::folder::root(data_dir).exists()
    }

    fn open_with(data_dir: &Path, cache_bytes: usize, compute: Compute, limits: embedded::Limits) -> Result<Self> {
        let own_bytes = cache_bytes / 8 * 3;
        let (cache, meters) = (Arc::new(Cache::new(own_bytes)), Arc::<Meters>::default());
        let driver =
            Embedded::open(data_dir, cache_bytes - own_bytes, limits, cache.clone(), meters.clone(), compute.clone())?;
        Ok(Self { meters, blobs: Blobs::open(data_dir, compute)?, driver, cache, last_id: AtomicI64::new(0) })
    }

    /// A candidate for the id of a new record. An admin may have taken it.
    pub fn new_id(&self) -> i64 {
        let now = now();
        let (Ok(last) | Err(last)) = self.last_id.fetch_update(Relaxed, Relaxed, |last| Some(id::next(last, now)));
        id::next(last, now)
    }

    /// All that has been answered lies before it, and nothing before it can still commit.
    pub fn position(&self) -> Position {
        self.driver.position()
    }

    /// Commits in order, with one wait for the disk.
    pub async fn commit_all(&self, batches: Vec<Batch>) -> Vec<Receipt> {
        self.driver.commit(batches).await
    }

    /// Moves what it can from memory to disk. It is for when the server is idle, or short of memory.
    pub async fn tidy(&self) {
        self.driver.commit(Vec::new()).await;
    }

    pub async fn get<R: Record>(&self, id: R::Id) -> Result<Option<R>> {
        Ok(self.get_keys(vec![Key::of::<R>(id)]).await?.pop())
    }

    async fn get_keys<R: Record>(&self, keys: Vec<Key>) -> Result<Vec<R>> {
        self.driver.get(keys, |_, bytes| decode(bytes)).await
    }

    /// Those of the messages that exist.
    pub async fn messages(&self, ids: Vec<MessageId>) -> Result<Vec<Located>> {
        self.driver.messages(ids).await
    }

    pub async fn search(&self, query: MessageQuery) -> Result<Found> {
        self.driver.search(query).await
    }

    /// For the listed peers, or else for all with whom the user has exchanged a message.
    pub async fn exchanges(&self, user: UserId, peers: Option<BTreeSet<UserId>>) -> Result<Vec<Exchange>> {
        self.driver.exchanges(user, peers).await
    }

    /// The bookmark from which changes from now on follow.
    pub fn bookmark(&self) -> Bookmark {
        self.driver.bookmark()
    }

    /// What changed for the user from the bookmark on, oldest first. `None` if the bookmark is not this store's.
    pub async fn changes(&self, user: UserId, from: Bookmark, size: PageSize) -> Result<Option<Changed>> {
        // In this order, a group that is missing from the list was joined after the end.
        let end = self.bookmark();
        self.driver.changes(user, self.cached::<Membership>(user).await?, from..end, size).await
    }

    /// The visible messages of a conversation that lie before `end`, newest first.
    pub async fn history(&self, user: UserId, with: Party, end: Position, size: PageSize) -> Result<Page<Located>> {
        self.driver.history(user, with, end, size).await
    }

    /// The user's conversations whose latest visible message lies before `end`, newest first.
    pub async fn conversations(&self, user: UserId, end: Position, size: PageSize) -> Result<Page<Conversation>> {
        self.driver.conversations(user, self.cached::<Membership>(user).await?, end, size).await
    }

    /// At least the messages in the scope, recalled and deleted ones too, in the order of storing or its reverse.
    pub fn audit(&self, scope: AuditScope, dates: std::ops::Range<Millis>, newest_first: bool) -> Audit<'_> {
        self.driver.audit(scope, dates, newest_first)
    }

    /// The messages that were sent and the notes, from a position on: about so many bytes of them.
    pub async fn journal(&self, from: Position, bytes: usize) -> Result<Journal> {
        self.driver.journal(from, bytes).await
    }

    /// Erases the messages that were stored before the date.
    pub async fn expire_messages(&self, date: Millis) -> Result {
        self.driver.expire(date).await
    }
}
