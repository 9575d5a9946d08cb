//! Reading many records in the order of their ids, a bounded number at a time.

use std::collections::VecDeque;
use std::marker::PhantomData;

use super::record::{Key, KeyPart, decode};
use super::{Index, Record, Result, Store};

/// Small at first, for a caller who wants only a few.
const FIRST_CHUNK: usize = 16;
const MAX_CHUNK: usize = 512;

/// Which records to read.
pub struct Source<R> {
    /// In order.
    keys: VecDeque<Key>,
    are: KeysAre,
    kind: PhantomData<fn() -> R>,
}

enum KeysAre {
    Whole,
    Prefixes,
    Terms,
}

impl<R: Record> Source<R> {
    fn new(are: KeysAre, keys: impl IntoIterator<Item = Key>) -> Self {
        let mut keys = Vec::from_iter(keys);
        keys.sort_unstable();
        keys.dedup();
        Self { keys: keys.into(), are, kind: PhantomData }
    }

    pub fn all() -> Self {
        Self::new(KeysAre::Prefixes, [Key::new(R::TABLE, ())])
    }

    pub fn ids(ids: impl IntoIterator<Item = R::Id>) -> Self {
        Self::keys(ids.into_iter().map(Key::of::<R>))
    }

    pub(super) fn keys(keys: impl IntoIterator<Item = Key>) -> Self {
        Self::new(KeysAre::Whole, keys)
    }

    /// Those whose id starts with one of these.
    pub fn families(firsts: impl IntoIterator<Item = i64>) -> Self {
        Self::new(KeysAre::Prefixes, firsts.into_iter().map(|first| Key::new(R::TABLE, first)))
    }

    /// Those that have one of the terms.
    pub fn index(index: Index<R>, terms: impl IntoIterator<Item = impl KeyPart>) -> Self {
        Self::new(KeysAre::Terms, terms.into_iter().map(|term| Key::new(index.table, term)))
    }
}

/// A record that is there throughout comes exactly once.
pub struct Scan<'a, R> {
    store: &'a Store,
    source: Source<R>,
    /// The record key that the last chunk reached.
    after: Option<Key>,
    chunk: usize,
}

impl<R: Record> Scan<'_, R> {
    /// A chunk may be empty. Other tasks get their turn between chunks.
    pub async fn next(&mut self) -> Result<Option<Vec<R>>> {
        let Some(first) = self.source.keys.front().cloned() else { return Ok(None) };
        let limit = self.chunk;
        self.chunk = MAX_CHUNK.min(4 * limit);
        if limit == MAX_CHUNK {
            crate::runtime::give_way().await;
        }
        let keys = match self.source.are {
            KeysAre::Whole => self.source.keys.drain(..limit.min(self.source.keys.len())).collect(),
            KeysAre::Terms => self.next_entries(limit).await?,
            KeysAre::Prefixes => {
                let (records, after) =
                    self.store.driver.scan(first, self.after.take(), limit, |_, bytes| decode(bytes)).await?;
                self.source.keys.drain(..usize::from(after.is_none()));
                self.after = after;
                return Ok(Some(records));
            }
        };
        self.store.get_keys(keys).await.map(Some)
    }

    /// Merges the terms' entries, as far as all of them have been read.
    async fn next_entries(&mut self, limit: usize) -> Result<Vec<Key>> {
        let mut lists = Vec::new();
        for term in std::mem::take(&mut self.source.keys) {
            let after = self.after.as_ref().map(|after| Key::entry(&term, after));
            lists.push((self.store.entries(term.clone(), after, limit).await?, term));
        }
        self.after = lists.iter().filter_map(|((_, reach), _)| reach.clone()).min();
        let mut merged = Vec::new();
        for ((mut keys, reach), term) in lists {
            let count = keys.len();
            keys.retain(|key| self.after.as_ref().is_none_or(|after| key <= after));
            if reach.is_some() || keys.len() < count {
                self.source.keys.push_back(term);
            }
            merged.append(&mut keys);
        }
        Ok(Source::<R>::keys(merged).keys.into())
    }
}

impl Store {
    pub fn scan<R: Record>(&self, source: Source<R>) -> Scan<'_, R> {
        Scan { store: self, source, after: None, chunk: FIRST_CHUNK }
    }

    pub async fn list<R: Record>(&self, source: Source<R>) -> Result<Vec<R>> {
        let (mut scan, mut records) = (Scan { chunk: MAX_CHUNK - 1, ..self.scan(source) }, Vec::new());
        while let Some(mut chunk) = scan.next().await? {
            records.append(&mut chunk);
        }
        Ok(records)
    }

    /// The record keys of some entries of an index and, if there may be more, the key that they reach.
    pub(super) async fn entries(
        &self,
        start: Key,
        after: Option<Key>,
        limit: usize,
    ) -> Result<(Vec<Key>, Option<Key>)> {
        let (keys, reach) = self.driver.scan(start, after, limit, |entry, _| Ok(Key::subject(entry))).await?;
        Ok((keys, reach.map(|entry| Key::subject(&entry))))
    }
}
