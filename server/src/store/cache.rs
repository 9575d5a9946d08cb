//! The records that every send checks, kept decoded. A commit drops what it changes before it is answered.

use std::any::Any;
use std::marker::PhantomData;
use std::ops::Deref;
use std::sync::Arc;

use quick_cache::sync::DefaultLifecycle;
use quick_cache::{OptionsBuilder, Weighter};

use super::Result;
use super::record::{Key, Record};
use crate::model::{Relationship, User, UserId};

/// A table, and the first part of an id.
type FamilyId = (u8, i64);

/// What the cache itself spends on an entry.
const ENTRY_BYTES: usize = 128;
const REACH_BYTES: usize = 48;
/// Few, because an entry must fit into one shard, and a large group's members are one entry.
const SHARDS: usize = 2;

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

#[derive(Clone)]
struct Entry {
    records: Arc<dyn Any + Send + Sync>,
    bytes: usize,
}

#[derive(Clone)]
struct ByBytes;

impl Weighter<FamilyId, Entry> for ByBytes {
    fn weight(&self, _: &FamilyId, entry: &Entry) -> u64 {
        entry.bytes as u64
    }
}

/// What nearly every private send needs to know of its recipient. A cached record is several misses of the CPU's
/// caches away, and this is one; it also takes a tenth of the memory.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reach {
    pub is_live: bool,
    pub has_blocks: bool,
}

pub(super) struct Cache {
    families: quick_cache::sync::Cache<FamilyId, Entry, ByBytes>,
    pub reaches: quick_cache::sync::Cache<UserId, Reach>,
}

impl Cache {
    pub(super) fn new(bytes: usize) -> Self {
        let (reaches, bytes) = (quick_cache::sync::Cache::new(bytes / 2 / REACH_BYTES), bytes / 2);
        let mut options = OptionsBuilder::new();
        options.shards(SHARDS).weight_capacity(bytes as u64).estimated_items_capacity(bytes / (2 * ENTRY_BYTES));
        let options = options.build().expect("both capacities are given");
        let families =
            quick_cache::sync::Cache::with_options(options, ByBytes, Default::default(), DefaultLifecycle::default());
        Self { families, reaches }
    }

    #[inline]
    pub(super) fn get<R: Record>(&self, first: i64) -> Option<Family<R>> {
        self.families.get(&(R::TABLE, first)).map(|entry| Family { records: entry.records, kind: PhantomData })
    }

    /// `read` gives each record with its stored size. Callers share one read; one that a write overtakes is not kept.
    pub(super) async fn load<R: Record>(
        &self,
        first: i64,
        read: impl Future<Output = Result<Vec<(R, usize)>>>,
    ) -> Result<Family<R>> {
        let entry = async {
            let sized = read.await?;
            let bytes = ENTRY_BYTES + sized.iter().map(|(_, bytes)| size_of::<R>() + bytes).sum::<usize>();
            let records: Box<[R]> = sized.into_iter().map(|(record, _)| record).collect();
            Result::Ok(Entry { records: Arc::new(records.into_vec()), bytes })
        };
        let entry = self.families.get_or_insert_async(&(R::TABLE, first), entry).await?;
        Ok(Family { records: entry.records, kind: PhantomData })
    }

    pub(super) fn invalidate(&self, key: &Key) {
        if let Some(family) = key.head() {
            self.families.remove(&family);
            if let (User::TABLE | Relationship::TABLE, user) = family {
                self.reaches.remove(&user);
            }
        }
    }
}
