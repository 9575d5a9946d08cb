//! The two engines behind one interface.

use std::sync::Arc;

use fjall::Slice;

use super::embedded::{self, Embedded};
#[cfg(feature = "cluster")]
use super::mongo::{self, Mongo};
use super::record::Key;
use super::{Located, Result};
use crate::model::{Millis, Position};

/// A record's bytes behind its version, which each write changes.
#[derive(Clone)]
pub(super) struct Value(pub Slice);

impl Value {
    pub(super) fn new(version: u64, bytes: &[u8]) -> Self {
        Self([&version.to_be_bytes(), bytes].concat().into())
    }

    /// An index entry's.
    pub(super) fn empty() -> Self {
        Self(Slice::empty())
    }

    pub(super) fn version(&self) -> u64 {
        self.0.first_chunk().map_or(0, |version| u64::from_be_bytes(*version))
    }

    pub(super) fn bytes(&self) -> &[u8] {
        self.0.get(8..).unwrap_or_default()
    }
}

/// Some records in order and, if there may be more, the key that they reach.
pub(super) type Chunk = (Vec<(Key, Value)>, Option<Key>);

pub(super) enum Driver {
    Embedded(Embedded),
    #[cfg(feature = "cluster")]
    Mongo(Arc<Mongo>),
}

/// Awaits the same method of either. MongoDB's is boxed, so that the other does not pay for the size of its future.
macro_rules! on {
    ($driver:expr, $($call:tt)*) => {
        match &$driver {
            Driver::Embedded(driver) => driver.$($call)*.await,
            #[cfg(feature = "cluster")]
            Driver::Mongo(driver) => Box::pin(driver.$($call)*).await,
        }
    };
}

/// Calls what only MongoDB's has. `None` for the other.
macro_rules! on_mongo {
    ($driver:expr, $($call:tt)*) => {
        match &$driver {
            Driver::Embedded(_) => None,
            #[cfg(feature = "cluster")]
            Driver::Mongo(driver) => Some(driver.$($call)*),
        }
    };
}

impl Driver {
    /// Those that exist, in order. `decode` gets each one's version and bytes.
    pub(super) async fn get<T>(&self, keys: Vec<Key>, decode: fn(u64, &[u8]) -> Result<T>) -> Result<Vec<T>> {
        self.values(keys).await?.iter().map(|value| decode(value.version(), value.bytes())).collect()
    }

    /// Like [`Self::chunk`] it is not generic, or each kind of record would have a copy of both drivers.
    async fn values(&self, keys: Vec<Key>) -> Result<Vec<Value>> {
        on!(*self, get(keys))
    }

    async fn chunk(&self, prefix: Key, after: Option<Key>, limit: usize) -> Result<Chunk> {
        on!(*self, scan(prefix, after, limit))
    }

    /// `decode` gets some of the keys that start with `prefix`, in order, with their values. If there may be more, it
    /// also returns the key to go on after.
    pub(super) async fn scan<T>(
        &self,
        prefix: Key,
        after: Option<Key>,
        limit: usize,
        decode: fn(&[u8], &[u8]) -> Result<T>,
    ) -> Result<(Vec<T>, Option<Key>)> {
        let (found, reach) = self.chunk(prefix, after, limit).await?;
        Ok((found.iter().map(|(key, value)| decode(key, value.bytes())).collect::<Result<_>>()?, reach))
    }

    /// All of a table, at most `limit` at a time. No chunk is empty.
    pub(super) async fn each_chunk<T>(
        &self,
        table: u8,
        limit: usize,
        decode: fn(&[u8], &[u8]) -> Result<T>,
        mut visit: impl AsyncFnMut(Vec<T>) -> Result,
    ) -> Result {
        let mut next = Some(None);
        while let Some(after) = next {
            let (chunk, reach) = self.scan(Key::new(table, ()), after, limit, decode).await?;
            if !chunk.is_empty() {
                visit(chunk).await?;
            }
            next = reach.map(Some);
        }
        Ok(())
    }

    /// What is read from now on is no older. MongoDB has no use for it.
    pub(super) fn since(&self) -> Position {
        if let Self::Embedded(driver) = self { driver.position() } else { Position::default() }
    }
}

/// An admin's walk over messages, a bounded number at a time.
pub struct Audit<'a> {
    pub(super) walk: Walk<'a>,
    pub(super) newest_first: bool,
}

pub(super) enum Walk<'a> {
    Embedded(embedded::Audit<'a>),
    #[cfg(feature = "cluster")]
    Mongo(mongo::Audit<'a>),
}

impl Audit<'_> {
    /// A chunk may be empty. Other tasks get their turn between chunks.
    pub async fn next(&mut self) -> Result<Option<Vec<Located>>> {
        match &mut self.walk {
            Walk::Embedded(walk) => walk.next().await,
            #[cfg(feature = "cluster")]
            Walk::Mongo(walk) => walk.next().await,
        }
    }

    /// No message that comes after this one has a date ahead of the result, in the walk's direction.
    pub fn date_bound(&self, message: &Located) -> Millis {
        let max_lag = match &self.walk {
            Walk::Embedded(walk) => walk.max_lag,
            #[cfg(feature = "cluster")]
            Walk::Mongo(walk) => walk.max_lag,
        };
        message.position.time.saturating_sub_unsigned(if self.newest_first { 0 } else { max_lag })
    }
}
