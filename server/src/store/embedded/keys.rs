//! Which client keys each sender has used in the last day.
//!
//! Any key can be given an entry of its own, but writing that and proving it absent cost several times the rest of a
//! send. A UUID of version 7 that is above the sender's earlier ones needs no proof, and is stored in a sorted run.

use bytes::Bytes;
use fjall::Slice;
use quick_cache::unsync::Cache;
use serde::{Deserialize, Serialize};

use super::layout::Space;
use super::reader::Reader;
use crate::model::{Map, MessageId, Millis, UserId, id};
use crate::store::record::Key;
use crate::store::{KEY_LIFETIME, Result};

const RUN_LENGTH: usize = 128;
const CACHED_SENDERS: usize = 32_768;

/// A key, and then its message's id.
type Pair = [u8; 24];

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum KeyKind {
    None,
    Rising,
    Loose,
}

fn as_uuid(key: &[u8]) -> Option<u128> {
    let key = <[u8; 16]>::try_from(key).ok()?;
    (key[6] >> 4 == 7 && key[8] >> 6 == 0b10).then(|| u128::from_be_bytes(key))
}

/// Its value is the message's id.
fn loose_key(sender: UserId, key: &[u8]) -> Key {
    Key::new(u8::from(as_uuid(key).is_some()), (sender, key))
}

/// A run is stored under its last key.
fn run_key(sender: UserId, key: &[u8]) -> Key {
    Key::new(2, (sender, key))
}

/// Every value ends with its newest id.
pub(super) fn last_id(value: &[u8]) -> Option<MessageId> {
    value.last_chunk().copied().map(MessageId::from_le_bytes)
}

fn find_in(run: &[Pair], key: &[u8]) -> Option<MessageId> {
    run.binary_search_by(|pair| pair[..16].cmp(key)).ok().and_then(|place| last_id(&run[place]))
}

/// Those logged since a checkpoint.
#[derive(Default)]
pub(super) struct RecentKeys {
    rising: Map<UserId, Vec<Pair>>,
    loose: Map<Key, MessageId>,
    highest_loose: Map<UserId, u128>,
}

impl RecentKeys {
    /// Returns about the memory that it took.
    #[inline]
    pub(super) fn add(&mut self, kind: KeyKind, sender: UserId, key: &[u8], id: MessageId) -> usize {
        if kind == KeyKind::Loose || key.len() != 16 {
            self.loose.insert(loose_key(sender, key), id);
            if let Some(uuid) = as_uuid(key) {
                let highest = self.highest_loose.entry(sender).or_default();
                *highest = uuid.max(*highest);
            }
            return 2 * size_of::<Key>();
        }
        let mut pair = Pair::default();
        pair[..16].copy_from_slice(key);
        pair[16..].copy_from_slice(&id.to_le_bytes());
        let run = self.rising.entry(sender).or_default();
        run.push(pair);
        size_of::<Pair>() + if run.len() == 1 { 128 } else { 0 }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.rising.is_empty() && self.loose.is_empty()
    }

    /// In the order of the keys.
    pub(super) fn write(&self, put: &mut dyn FnMut(&Key, Option<Slice>) -> Result) -> Result {
        let mut loose = Vec::from_iter(&self.loose);
        loose.sort_unstable_by_key(|(key, _)| *key);
        loose.into_iter().try_for_each(|(key, id)| put(key, Some(id.to_le_bytes().into())))?;
        let mut rising = Vec::from_iter(&self.rising);
        rising.sort_unstable_by_key(|(sender, _)| **sender);
        for (sender, run) in
            rising.into_iter().flat_map(|(it, pairs)| pairs.chunks(RUN_LENGTH).map(move |run| (it, run)))
        {
            put(&run_key(*sender, &run[run.len() - 1][..16]), Some(run.as_flattened().into()))?;
        }
        Ok(())
    }
}

pub(super) enum Verdict {
    New(KeyKind),
    Used(MessageId),
}

/// The committer's side.
pub(super) struct Keys {
    /// At least the highest UUID that each sender has in the store.
    highest: Cache<UserId, u128>,
    /// Those in the block that is being filled.
    staged: Map<(UserId, Bytes), MessageId>,
    /// Senders whose `highest` the store would not give again, until that block is applied.
    staged_highest: Map<UserId, u128>,
}

impl Keys {
    pub(super) fn new() -> Self {
        Self { highest: Cache::new(CACHED_SENDERS), staged: Map::default(), staged_highest: Map::default() }
    }

    pub(super) fn judge(&mut self, reader: &Reader, sender: UserId, key: &Bytes, now: Millis) -> Result<Verdict> {
        if let Some(uuid) = as_uuid(key)
            && uuid > self.highest(reader, sender)?
        {
            return Ok(Verdict::New(KeyKind::Rising));
        }
        let used = match self.staged.get(&(sender, key.clone())) {
            Some(id) => Some(*id),
            None => reader.keyed_message(sender, key)?.filter(|id| now - id::time(*id) < KEY_LIFETIME),
        };
        Ok(used.map_or(Verdict::New(KeyKind::Loose), Verdict::Used))
    }

    pub(super) fn stage(&mut self, kind: KeyKind, sender: UserId, key: &Bytes, id: MessageId) {
        self.staged.insert((sender, key.clone()), id);
        if let (KeyKind::Rising, Some(uuid)) = (kind, as_uuid(key)) {
            self.staged_highest.insert(sender, uuid);
        }
    }

    /// After a failed block they are too high, which only makes some keys loose.
    pub(super) fn end_block(&mut self) {
        self.staged.clear();
        self.staged_highest.drain().for_each(|(sender, uuid)| self.highest.insert(sender, uuid));
    }

    pub(super) fn trim(&mut self) {
        (self.staged, self.staged_highest) = Default::default();
    }

    fn highest(&mut self, reader: &Reader, sender: UserId) -> Result<u128> {
        if let Some(highest) = self.staged_highest.get(&sender).or_else(|| self.highest.get(&sender)) {
            return Ok(*highest);
        }
        reader.highest_uuid(sender).inspect(|highest| self.highest.insert(sender, *highest))
    }
}

impl Reader {
    /// The newest message that has the key.
    fn keyed_message(&self, sender: UserId, key: &[u8]) -> Result<Option<MessageId>> {
        let (loose, is_uuid) = (loose_key(sender, key), as_uuid(key).is_some());
        let recent = self.tails.read().oldest_first().rev().find_map(|tail| {
            let rising = || find_in(tail.keys.rising.get(&sender).filter(|_| is_uuid)?, key);
            tail.keys.loose.get(&loose).copied().or_else(rising)
        });
        if recent.is_some() {
            return Ok(recent);
        }
        let (runs, mut rising) = (run_key(sender, key)..=run_key(sender, &[0xFF; 16]), None);
        if is_uuid && let Some(run) = self.tables.range(Space::Keys, runs).next() {
            rising = find_in(run?.1.as_chunks().0, key);
        }
        Ok(self.tables.get(Space::Keys, &loose)?.and_then(|value| last_id(&value)).max(rising))
    }

    /// A loose one counts too, since the rising one above it may expire first.
    fn highest_uuid(&self, sender: UserId) -> Result<u128> {
        let tails = self.tails.read();
        let recent = tails.oldest_first().filter_map(|tail| as_uuid(&tail.keys.rising.get(&sender)?.last()?[..16]));
        let loose = tails.oldest_first().filter_map(|tail| tail.keys.highest_loose.get(&sender).copied());
        let mut highest = recent.chain(loose).max().unwrap_or(0);
        drop(tails);
        for table in [1, 2] {
            let first = Key::new(table, sender);
            if let Some(last) = self.tables.range(Space::Keys, first.clone()..=first.and(&[0xFF; 16][..])).next_back() {
                highest = highest.max(last?.0.last_chunk().map_or(0, |uuid| u128::from_be_bytes(*uuid)));
            }
        }
        Ok(highest)
    }
}
