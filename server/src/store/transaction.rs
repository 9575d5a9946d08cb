//! Reads and writes that take effect as one, or conflict if anything that was read has changed meanwhile.

use std::collections::BTreeSet;

use super::batch::{Entries, Writes};
use super::cache::is_cached;
use super::record::{Key, decode, index_terms, to_bytes};
use super::{Batch, Committed, Located, Record, Result, Store, Subject};
use crate::model::{Draft, Map, Message, MessageHead, Millis, Note};

/// [`Self::get`] sees the transaction's own writes. Scans of the store neither do that nor conflict, so a rule that
/// rests on a list must get that list's ledger first.
pub struct Transaction<'a> {
    store: &'a Store,
    seen: Map<Key, Seen>,
    writes: Writes,
    touches_caches: bool,
}

struct Seen {
    version: Option<u64>,
    bytes: Option<Vec<u8>>,
    is_written: bool,
}

impl<'a> Transaction<'a> {
    pub fn new(store: &'a Store) -> Self {
        Self {
            store,
            seen: Map::default(),
            writes: Writes { since: store.driver.since(), ..Writes::default() },
            touches_caches: false,
        }
    }

    pub async fn get<R: Record>(&mut self, id: R::Id) -> Result<Option<R>> {
        self.see(Key::of::<R>(id)).await?.bytes.as_deref().map(decode).transpose()
    }

    /// Returns the record as it was before. `None` deletes.
    pub async fn set<R: Record>(&mut self, id: R::Id, new: Option<&R>) -> Result<Option<R>> {
        let key = Key::of::<R>(id);
        self.touches_caches |= is_cached(R::TABLE);
        let seen = self.see(key.clone()).await?;
        let old: Option<R> = seen.bytes.as_deref().map(decode).transpose()?;
        if old.as_ref() == new {
            return Ok(old);
        }
        (seen.bytes, seen.is_written) = (new.map(to_bytes), true);
        let terms = |record: Option<&R>| record.map(index_terms).unwrap_or_default();
        let (before, after) = (terms(old.as_ref()), terms(new));
        for (is_added, terms) in [(false, &before - &after), (true, &after - &before)] {
            if !terms.is_empty() {
                self.writes.entries.push(Entries { is_added, record: key.clone(), terms: Vec::from_iter(terms) });
            }
        }
        Ok(old)
    }

    pub async fn put<R: Record>(&mut self, record: &R) -> Result {
        self.set(record.id(), Some(record)).await.map(drop)
    }

    pub async fn delete<R: Record>(&mut self, id: R::Id) -> Result {
        self.set::<R>(id, None).await.map(drop)
    }

    /// Stores a new state of a message that was read from the store. At most once for each.
    pub fn revise(&mut self, message: Located) {
        self.writes.revisions.push(message);
    }

    /// For [`Store::journal`].
    pub fn note(&mut self, note: Note) {
        self.writes.notes.push(note);
    }

    pub fn send(&mut self, draft: Draft) {
        self.writes.drafts.push(draft);
    }

    /// Takes over another store's message as it is. They must come in the order of their times, before any is sent.
    pub fn restore(&mut self, message: Message, time: Millis) {
        self.writes.restored.push((message, time));
    }

    /// Reads many at once, for the steps that will ask for them one by one.
    pub async fn prefetch<R: Record>(&mut self, ids: impl IntoIterator<Item = R::Id>) -> Result {
        let mut keys = BTreeSet::from_iter(ids.into_iter().map(Key::of::<R>));
        keys.retain(|key| !self.seen.contains_key(key));
        let found = |version, bytes: &[u8]| Ok((Key::of::<R>(decode::<R>(bytes)?.id()), version, bytes.to_vec()));
        let found = self.store.driver.get(keys.iter().cloned().collect(), found).await?;
        let seen = |version, bytes| Seen { version, bytes, is_written: false };
        self.seen.extend(keys.into_iter().map(|key| (key, seen(None, None))));
        self.seen.extend(found.into_iter().map(|(key, version, bytes)| (key, seen(Some(version), Some(bytes)))));
        Ok(())
    }

    /// Whether it sets what nodes cache. No change counts too, since an earlier try may not have reached them all.
    pub fn touches_caches(&self) -> bool {
        self.touches_caches
    }

    pub fn has_writes(&self) -> bool {
        let Writes { revisions, drafts, notes, restored, .. } = &self.writes;
        revisions.len() + drafts.len() + notes.len() + restored.len() > 0 || self.seen.values().any(|it| it.is_written)
    }

    pub fn written(&self) -> impl Iterator<Item = Subject> {
        let records = self.seen.iter().filter(|(_, seen)| seen.is_written).map(|(key, _)| Subject::record(key));
        records.chain(self.writes.revisions.iter().map(|it| Subject::Message(it.head.id)))
    }

    /// About how many keys it has touched.
    pub fn size(&self) -> usize {
        self.seen.len() + self.writes.entries.len() + 4 * self.writes.revisions.len()
    }

    /// Returns the heads of the drafts. Success means that all is on disk, and that every later read sees it.
    pub async fn commit(self) -> Result<Vec<MessageHead>> {
        let (has_writes, Self { store, seen, mut writes, .. }) = (self.has_writes(), self);
        for (key, Seen { version, bytes, is_written }) in seen {
            writes.records.extend(is_written.then(|| (key.clone(), bytes)));
            writes.preconditions.push((key, version));
        }
        if !has_writes {
            return Ok(Vec::new());
        }
        match store.commit_all(vec![Batch::Writes(writes.into())]).await.remove(0)? {
            Committed::Other(heads) => Ok(heads),
            Committed::Message(_) | Committed::Before(_) => Ok(Vec::new()),
        }
    }

    async fn see(&mut self, key: Key) -> Result<&mut Seen> {
        let mut found = None;
        if !self.seen.contains_key(&key) {
            found = self.store.driver.get(vec![key.clone()], |version, bytes| Ok((version, bytes.into()))).await?.pop();
        }
        let (version, bytes) = found.unzip();
        Ok(self.seen.entry(key).or_insert(Seen { version, bytes, is_written: false }))
    }
}
