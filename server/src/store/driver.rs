//! The two engines behind one interface.

use std::sync::Arc;

use super::embedded::{self, Embedded};
use super::mongo::{self, Mongo};
use super::record::Key;
use super::{Located, Result};
use crate::model::{Millis, Position};

pub(super) enum Driver {
    Embedded(Embedded),
    Mongo(Arc<Mongo>),
}

/// Awaits the same method of either. MongoDB's is boxed, so that the other does not pay for the size of its future.
macro_rules! on {
    ($driver:expr, $($call:tt)*) => {
        match &$driver {
            Driver::Embedded(driver) => driver.$($call)*.await,
            Driver::Mongo(driver) => Box::pin(driver.$($call)*).await,
        }
    };
}

impl Driver {
    /// Those that exist, in order. `decode` gets each one's version and bytes.
    pub(super) async fn get<T: Send + 'static>(
        &self,
        keys: Vec<Key>,
        decode: fn(u64, &[u8]) -> Result<T>,
    ) -> Result<Vec<T>> {
        on!(*self, get(keys, decode))
    }

    /// `decode` gets some of the keys that start with `prefix`, in order, with their values. If there may be more, it
    /// also returns the key to go on after.
    pub(super) async fn scan<T: Send + 'static>(
        &self,
        prefix: Key,
        after: Option<Key>,
        limit: usize,
        decode: fn(&[u8], &[u8]) -> Result<T>,
    ) -> Result<(Vec<T>, Option<Key>)> {
        on!(*self, scan(prefix, after, limit, decode))
    }

    /// All of a table, at most `limit` at a time. No chunk is empty.
    pub(super) async fn each_chunk<T: Send + 'static>(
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
    Mongo(mongo::Audit<'a>),
}

impl Audit<'_> {
    /// A chunk may be empty. Other tasks get their turn between chunks.
    pub async fn next(&mut self) -> Result<Option<Vec<Located>>> {
        match &mut self.walk {
            Walk::Embedded(walk) => walk.next().await,
            Walk::Mongo(walk) => walk.next().await,
        }
    }

    /// No message that comes after this one has a date ahead of the result, in the walk's direction.
    pub fn date_bound(&self, message: &Located) -> Millis {
        let (Walk::Embedded(embedded::Audit { max_lag, .. }) | Walk::Mongo(mongo::Audit { max_lag, .. })) = self.walk;
        message.position.time.saturating_sub_unsigned(if self.newest_first { 0 } else { max_lag })
    }
}
