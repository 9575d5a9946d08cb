//! What every send checks, kept decoded. A commit brings it up to date before the commit can be seen.

use std::any::Any;
use std::marker::PhantomData;
use std::ops::Deref;
use std::sync::Arc;

use quick_cache::sync::DefaultLifecycle;
use quick_cache::{OptionsBuilder, Weighter};

use super::record::{Key, Record, decode};
use super::{Result, Source, Store};
use crate::model::*;

/// A table, and the first part of an id.
type FamilyId = (u8, i64);

/// What the cache itself spends on an entry.
const ENTRY_BYTES: usize = 128;
const REACH_BYTES: usize = 48;

/// Only a write to one of these tables has to reach the other nodes.
pub(super) const fn is_cached(table: u8) -> bool {
    matches!(
        table,
        User::TABLE
            | Relationship::TABLE
            | Group::TABLE
            | GroupLedger::TABLE
            | GroupType::TABLE
            | GroupBlock::TABLE
            | Member::TABLE
            | Membership::TABLE
    )
}

impl StaleKeys {
    pub(super) fn add(&mut self, key: &Key) {
        self.0.extend(key.part(0).filter(|_| is_cached(key[0])).map(|first| (key[0], first)));
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// Records whose ids start alike, in the order of their ids.
pub struct Family<R> {
    /// A `Vec<R>`.
    records: Arc<dyn Any + Send + Sync>,
    kind: PhantomData<R>,
}

impl<R: Record> Family<R> {
    #[inline]
    pub fn by_id(&self, id: R::Id) -> Option<&R> {
        let records: &[R] = self;
        records.binary_search_by(|record| record.id().cmp(&id)).ok().map(|place| &records[place])
    }
}

impl<R: Record> Deref for Family<R> {
    type Target = [R];

    #[inline]
    fn deref(&self) -> &[R] {
        self.records.downcast_ref::<Vec<R>>().expect("a table holds one type")
    }
}

/// A value, and the memory that it takes.
type Weighed<V> = (V, usize);
pub(super) type Weighted<K, V> = quick_cache::sync::Cache<K, Weighed<V>, ByBytes>;

#[derive(Clone)]
pub(super) struct ByBytes;

impl<K, V> Weighter<K, Weighed<V>> for ByBytes {
    fn weight(&self, _: &K, (_, bytes): &Weighed<V>) -> u64 {
        (ENTRY_BYTES + bytes) as u64
    }
}

/// It has few shards, because an entry must fit into one.
pub(super) fn weighted<K: Eq + std::hash::Hash, V: Clone>(bytes: usize, shards: usize) -> Weighted<K, V> {
    let mut options = OptionsBuilder::new();
    options.shards(shards).weight_capacity(bytes as u64).estimated_items_capacity(bytes / (2 * ENTRY_BYTES));
    let options = options.build().expect("both capacities are given");
    Weighted::with_options(options, ByBytes, Default::default(), DefaultLifecycle::default())
}

/// What nearly every private send needs to know of its recipient. A cached record is several misses of the CPU's
/// caches away, and this is one; it also takes a tenth of the memory.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reach {
    pub is_live: bool,
    pub has_blocks: bool,
}

/// Callers share one read of what is missing. A read that a commit overtakes is not kept.
pub(super) struct Cache {
    families: Weighted<FamilyId, Arc<dyn Any + Send + Sync>>,
    rosters: Weighted<GroupId, Arc<Roster>>,
    reaches: quick_cache::sync::Cache<UserId, Reach>,
}

impl Cache {
    pub(super) fn new(bytes: usize) -> Self {
        let reaches = quick_cache::sync::Cache::new(bytes / 3 / REACH_BYTES);
        Self { families: weighted(bytes / 3, 2), rosters: weighted(bytes / 3, 1), reaches }
    }

    fn forget_family(&self, id @ (table, first): FamilyId) {
        self.families.remove(&id);
        if matches!(table, User::TABLE | Relationship::TABLE) {
            self.reaches.remove(&first);
        }
    }

    /// Rosters are not patched, since the commits of several nodes are heard of in any order.
    pub(super) fn forget(&self, stale: &StaleKeys) {
        for &id @ (table, first) in &stale.0 {
            self.forget_family(id);
            if table == Member::TABLE {
                self.rosters.remove(&first);
            }
        }
    }

    pub(super) fn clear(&self) {
        self.families.clear();
        self.rosters.clear();
        self.reaches.clear();
    }

    /// Takes a commit's records, each key once.
    pub(super) fn follow<'a>(&self, written: impl Iterator<Item = (&'a Key, Option<&'a [u8]>)>) {
        let mut members = Vec::new();
        for (key, bytes) in written {
            let Some(first) = key.part(0) else { continue };
            self.forget_family((key[0], first));
            members.extend(key.part(1).filter(|_| key[0] == Member::TABLE).map(|user| (first, user, bytes)));
        }
        members.sort_unstable();
        for changes in members.chunk_by(|a, b| a.0 == b.0) {
            let group = changes[0].0;
            let patched = self.rosters.peek(&group).and_then(|(roster, _)| {
                let standing =
                    |bytes: Option<&[u8]>| bytes.map(|it| decode(it).map(|it| Standing::of(&it))).transpose();
                let changes = changes.iter().map(|(_, user, bytes)| Ok((*user, standing(*bytes)?)));
                Some(roster.patched(&changes.collect::<Result<Vec<_>>>().ok()?))
            });
            match patched {
                Some(roster) => self.rosters.insert(group, weigh(roster)),
                None => _ = self.rosters.remove(&group),
            }
        }
    }
}

fn weigh(roster: Roster) -> Weighed<Arc<Roster>> {
    let bytes = size_of::<Roster>() + roster.bytes();
    (Arc::new(roster), bytes)
}

/// It is boxed, so that a hit does not pay for the size of its future. Its first poll starts nothing, so that a caller
/// can try for a hit alone.
fn miss<T>(read: impl Future<Output = T>) -> impl Future<Output = T> {
    Box::pin(async {
        smol::future::yield_now().await;
        read.await
    })
}

/// All of these are as fresh as a read.
impl Store {
    /// The records whose id is, or starts with, `first`.
    #[inline]
    pub async fn cached<R: Record>(&self, first: i64) -> Result<Family<R>> {
        const { assert!(is_cached(R::TABLE)) };
        let id = (R::TABLE, first);
        let (records, _) = match self.cache.families.get(&id) {
            Some(family) => family,
            None => miss(self.cache.families.get_or_insert_async(&id, self.read_family::<R>(first))).await?,
        };
        Ok(Family { records, kind: PhantomData })
    }

    pub(super) async fn uncached<R: Record>(&self, first: i64) -> Result<Family<R>> {
        Ok(Family { records: self.read_family::<R>(first).await?.0, kind: PhantomData })
    }

    async fn read_family<R: Record>(&self, first: i64) -> Result<Weighed<Arc<dyn Any + Send + Sync>>> {
        let sized = |_: &[u8], bytes: &[u8]| Ok((decode::<R>(bytes)?, size_of::<R>() + bytes.len()));
        let (sized, _) = self.driver.scan(Key::new(R::TABLE, first), None, usize::MAX, sized).await?;
        let bytes = sized.iter().map(|(_, bytes)| bytes).sum();
        let records: Box<[R]> = sized.into_iter().map(|(record, _)| record).collect();
        Ok((Arc::new(records.into_vec()), bytes))
    }

    #[inline]
    pub async fn roster(&self, group: GroupId) -> Result<Arc<Roster>> {
        if let Some((roster, _)) = self.cache.rosters.get(&group) {
            return Ok(roster);
        }
        let read = async {
            let (mut members, mut roster) = (self.scan(Source::<Member>::families([group])), Roster::default());
            while let Some(chunk) = members.next().await? {
                chunk.iter().for_each(|member| roster.push(member.user_id, Standing::of(member)));
            }
            roster.users.shrink_to_fit();
            Result::Ok(weigh(roster))
        };
        Ok(miss(self.cache.rosters.get_or_insert_async(&group, read)).await?.0)
    }

    #[inline]
    pub async fn reach(&self, user: UserId) -> Result<Reach> {
        if let Some(reach) = self.cache.reaches.get(&user) {
            return Ok(reach);
        }
        let read = || async {
            let is_live = self.get::<User>(user).await?.is_some_and(|user| user.is_live());
            let has_blocks = self.get::<UserLedger>(user).await?.is_some_and(|ledger| ledger.blocks > 0);
            Ok(Reach { is_live, has_blocks })
        };
        miss(self.cache.reaches.get_or_insert_async(&user, read())).await
    }
}
