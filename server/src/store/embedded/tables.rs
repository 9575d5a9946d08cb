//! What fjall holds, and under which keys. All of it can be derived from the log again.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use fjall::compaction::Leveled;
use fjall::config::{FilterPolicy, PartitioningPolicy, PinningPolicy};
use fjall::{Database, Keyspace, KeyspaceCreateOptions, Slice};
use serde::{Deserialize, Serialize};

use super::postings::{Posting, decode_run};
use super::{damaged, unavailable};
use crate::model::{MessageId, Millis, Party, UserId};
use crate::store::record::{Key, KeyPart, encode};
use crate::store::{Error, Position, Result};

/// Ingestion has no back-pressure of its own. It waits for compaction at this many new tables.
const MAX_NEW_TABLES: usize = 32;

/// How far the log is indexed.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Progress {
    pub end: u64,
    pub last_id: MessageId,
    /// The most by which any message's date lies before its storing. It tells a search by date when to stop.
    pub max_lag: u64,
}

/// A record's bytes behind its version, which is the offset at which it was logged.
#[derive(Clone)]
pub(super) struct Value(pub Slice);

impl Value {
    pub(super) fn new(version: u64, bytes: &[u8]) -> Self {
        Self([&version.to_be_bytes(), bytes].concat().into())
    }

    pub(super) fn version(&self) -> u64 {
        self.0.first_chunk().map_or(0, |version| u64::from_be_bytes(*version))
    }

    pub(super) fn bytes(&self) -> &[u8] {
        self.0.get(8..).unwrap_or_default()
    }
}

impl KeyPart for Position {
    fn append_to(self, key: &mut Key) {
        (self.time, self.offset as i64).append_to(key);
    }
}

/// A sequence of runs, each keyed by its last position.
#[derive(Clone, Copy)]
pub(super) enum Series {
    /// All that concerns a user or a group.
    Feed(Party),
    /// A user's feed once more, regrouped by peer.
    Conversation { user: UserId, peer: UserId },
}

/// The keys of the index, in the order in which a checkpoint writes them: all of one owner's lie together.
pub(super) mod key {
    use super::*;

    pub fn run(series: Series, last: Position) -> Key {
        match series {
            Series::Conversation { user, peer } => Key::new(0, ((Party::User(user), 0_u8), (peer, last))),
            Series::Feed(owner) => Key::new(0, ((owner, 1_u8), last)),
        }
    }

    /// One run with the latest postings of each regrouped conversation.
    pub fn summary(user: UserId) -> Key {
        Key::new(0, (Party::User(user), 2_u8))
    }

    pub fn signpost(id: MessageId) -> Key {
        Key::new(1, id)
    }

    pub fn progress() -> Key {
        Key::new(2, 0_u8)
    }
}

/// Runs, decoded one at a time from either end.
pub(super) type Runs<'a> = Box<dyn DoubleEndedIterator<Item = Result<Vec<Posting>>> + 'a>;

pub(super) struct Tables {
    path: PathBuf,
    pub records: Keyspace,
    pub index: Keyspace,
    database: Database,
}

impl Tables {
    pub(super) fn open(path: PathBuf, cache_bytes: usize) -> Result<Self> {
        // Nothing is pinned, so that memory stays within the cache however large the store is.
        let options = || {
            KeyspaceCreateOptions::default()
                .index_block_partitioning_policy(PartitioningPolicy::all(true))
                .filter_block_partitioning_policy(PartitioningPolicy::all(true))
                .index_block_pinning_policy(PinningPolicy::all(false))
                .filter_block_pinning_policy(PinningPolicy::all(false))
        };
        let open = || {
            let builder = Database::builder(&path).cache_size(cache_bytes as u64).max_cached_files(Some(128));
            let database = builder.worker_threads(1).open()?;
            let records = database.keyspace("records", options)?;
            // Every checkpoint spans the whole index, so each compaction rewrites a whole level. Fewer are cheaper.
            let compaction = Arc::new(Leveled::default().with_l0_threshold(8).with_table_target_size(16 << 20));
            let index = database.keyspace("index", || {
                options().filter_policy(FilterPolicy::disabled()).compaction_strategy(compaction)
            })?;
            Ok(Self { path: path.clone(), records, index, database })
        };
        open().map_err(|error| explain(&path, error))
    }

    pub(super) fn check<T>(&self, result: fjall::Result<T>) -> Result<T> {
        result.map_err(|error| explain(&self.path, error))
    }

    pub(super) fn record(&self, key: &Key) -> Result<Option<Value>> {
        Ok(self.check(self.records.get(&key[..]))?.map(Value))
    }

    pub(super) fn progress(&self) -> Result<Progress> {
        self.check(self.index.get(&key::progress()[..]))?.map_or(Ok(Progress::default()), |bytes| self.decode(&bytes))
    }

    pub(super) fn summary(&self, user: UserId) -> Result<Vec<Posting>> {
        decode_run(&self.check(self.index.get(&key::summary(user)[..]))?.unwrap_or_else(Slice::empty))
    }

    /// The offset from which to look for a message.
    pub(super) fn signpost_before(&self, id: MessageId) -> Result<Option<u64>> {
        let last = self.index.range(&key::signpost(i64::MIN)[..]..=&key::signpost(id)[..]).next_back();
        last.map(|signpost| self.decode(&self.check(signpost.value())?)).transpose()
    }

    /// The runs that may have postings stored within `times`.
    pub(super) fn runs(&self, series: Series, times: &Range<Millis>) -> Result<Runs<'_>> {
        let at = |time| Slice::from(&key::run(series, Position { time, offset: 0 })[..]);
        let mut last = at(Millis::MAX);
        // The first run that ends after the range may start within it.
        if times.end < Millis::MAX
            && let Some(straddler) = self.index.range(at(times.end)..last.clone()).next()
        {
            last = self.check(straddler.key())?;
        }
        Ok(Box::new(self.index.range(at(times.start)..=last).map(|run| decode_run(&self.check(run.value())?))))
    }

    /// Adds what `fill` puts, in the order of the keys, as one atomic and durable step. `None` deletes.
    pub(super) fn ingest(
        &self,
        keyspace: &Keyspace,
        fill: impl FnOnce(&mut dyn FnMut(&Key, Option<Slice>) -> Result) -> Result,
    ) -> Result {
        while keyspace.l0_table_count() >= MAX_NEW_TABLES {
            // It fails if compaction has, and then no wait would help.
            self.check(self.database.persist(fjall::PersistMode::Buffer))?;
            std::thread::sleep(Duration::from_millis(10));
        }
        let mut ingestion = self.check(keyspace.start_ingestion())?;
        fill(&mut |key, value| {
            self.check(match value {
                Some(value) => ingestion.write(&key[..], value),
                None => ingestion.write_tombstone(&key[..]),
            })
        })?;
        self.check(ingestion.finish())
    }

    fn decode<'a, T: Deserialize<'a>>(&self, bytes: &'a [u8]) -> Result<T> {
        postcard::from_bytes(bytes).map_err(|error| damaged(&self.path, error))
    }
}

pub(super) fn to_slice(value: &impl Serialize) -> Slice {
    let mut bytes = Vec::new();
    encode(value, &mut bytes);
    bytes.into()
}

fn explain(path: &std::path::Path, error: fjall::Error) -> Error {
    match error {
        fjall::Error::Io(cause) | fjall::Error::Storage(fjall::LsmError::Io(cause)) => unavailable(path, cause),
        fjall::Error::Poisoned => unavailable(path, "compaction has failed; restart the server"),
        other => damaged(path, format_args!("{other}; remove this folder to have it rebuilt from the log")),
    }
}
