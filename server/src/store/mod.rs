//! Persistence. [`Store`] is the whole interface: one atomic write, typed records, and messages.
//!
//! Keys, caching and whatever else holds for every engine live here. The driver below sees bytes and messages.

mod batch;
mod cache;
mod embedded;
mod query;
mod record;
mod schema;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

pub use self::batch::Batch;
use self::cache::Cache;
pub use self::cache::{Family, Reach};
use self::embedded::Embedded;
pub use self::query::{Conversation, Found, MessageQuery, Position, Scope};
use self::record::Key;
pub use self::record::{Index, Record, Stored};
use crate::model::{Message, MessageHead, MessageId, Relationship, User, UserId, id, now};
use crate::runtime::{Budget, Busy, Compute, Histogram, Meter};

pub type Result<T = ()> = std::result::Result<T, Error>;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    /// Nothing was written. Read again and retry.
    #[error("a record was changed meanwhile")]
    Conflict,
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

/// What became of one batch: the head of its message, if it had one.
pub type Receipt = Result<Option<MessageHead>>;

#[derive(Default)]
pub struct Meters {
    /// The time to write and sync.
    pub commits: Histogram,
    pub failed_commits: Meter,
    pub logged_bytes: Meter,
}

pub struct Store {
    pub meters: Arc<Meters>,
    driver: Embedded,
    cache: Arc<Cache>,
    last_id: AtomicI64,
}

impl Store {
    /// Opens the store in `data_dir`, or makes one there.
    pub fn open(data_dir: &Path, cache_bytes: usize, budget: Budget, compute: Compute) -> Result<Self> {
        let mut limits = embedded::Limits::default();
        limits.feed_bytes = budget.scale(limits.feed_bytes);
        Self::open_with(data_dir, cache_bytes.min(budget.part(16)), compute, limits)
    }

    fn open_with(data_dir: &Path, cache_bytes: usize, compute: Compute, limits: embedded::Limits) -> Result<Self> {
        let cache = Arc::new(Cache::new(cache_bytes / 2));
        let meters = Arc::<Meters>::default();
        let driver = Embedded::open(data_dir, cache_bytes / 2, limits, cache.clone(), meters.clone(), compute)?;
        Ok(Self { meters, driver, cache, last_id: AtomicI64::new(0) })
    }

    /// An id for a new record. Inserting it is what proves it free.
    pub fn new_id(&self) -> i64 {
        let now = now();
        let (Ok(last) | Err(last)) = self.last_id.fetch_update(Relaxed, Relaxed, |last| Some(id::next(last, now)));
        id::next(last, now)
    }

    /// Success means that the batch is on disk, and that every later read sees it.
    pub async fn commit(&self, batch: Batch) -> Receipt {
        self.commit_all(vec![batch]).await.remove(0)
    }

    /// Commits in order, with one wait for the disk. Each batch succeeds or fails alone.
    pub async fn commit_all(&self, batches: Vec<Batch>) -> Vec<Receipt> {
        self.driver.commit(batches).await
    }

    /// Moves what it can from memory to disk. It is for when the server is idle, or short of memory.
    pub async fn tidy(&self) {
        self.driver.commit(Vec::new()).await;
    }

    pub async fn get<R: Record>(&self, id: R::Id) -> Result<Option<Stored<R>>> {
        Ok(self.get_all([id]).await?.pop())
    }

    /// Those of the records that exist.
    pub async fn get_all<R: Record>(&self, ids: impl IntoIterator<Item = R::Id>) -> Result<Vec<Stored<R>>> {
        self.driver.get(ids.into_iter().map(Key::of::<R>).collect(), Stored::decode).await
    }

    pub async fn find<R: Record>(&self, index: &Index<R>, value: i64) -> Result<Vec<Stored<R>>> {
        let prefix = index.prefix(value);
        let start = prefix.len();
        let keys = self.driver.scan(prefix, move |key, _, _| Ok(Key::from(&key[start..]))).await?;
        self.driver.get(keys, Stored::decode).await
    }

    /// The records whose id is, or starts with, `first`: a user, or a group's members. It is as fresh as a read.
    #[inline]
    pub async fn cached<R: Record>(&self, first: i64) -> Result<Family<R>> {
        if let Some(family) = self.cache.get(first) {
            return Ok(family);
        }
        let decode = |_: &[u8], version, bytes: &[u8]| Ok((Stored::<R>::decode(version, bytes)?.record, bytes.len()));
        // Boxed, so that a hit does not pay for the size of this future.
        Box::pin(self.cache.load(first, self.driver.scan(Key::family::<R>(first), decode))).await
    }

    /// Cached, and as fresh as a read.
    #[inline]
    pub async fn reach(&self, user: UserId) -> Result<Reach> {
        if let Some(reach) = self.cache.reaches.get(&user) {
            return Ok(reach);
        }
        Box::pin(self.cache.reaches.get_or_insert_async(&user, async {
            let is_live = self.get::<User>(user).await?.is_some_and(|stored| stored.record.is_live());
            let is_block = |_: &[u8], version, bytes: &[u8]| {
                Ok(Stored::<Relationship>::decode(version, bytes)?.record.block_date.is_some())
            };
            let blocks = self.driver.scan(Key::family::<Relationship>(user), is_block).await?;
            Ok(Reach { is_live, has_blocks: blocks.contains(&true) })
        }))
        .await
    }

    /// Those of the messages that exist.
    pub async fn messages(&self, ids: Vec<MessageId>) -> Result<Vec<Message>> {
        self.driver.messages(ids).await
    }

    pub async fn search(&self, query: MessageQuery) -> Result<Found> {
        self.driver.search(query).await
    }

    /// Everyone with whom the user has exchanged a message, and the groups that the user has read by sending.
    pub async fn conversations(&self, user: UserId) -> Result<Vec<Conversation>> {
        self.driver.conversations(user).await
    }
}
