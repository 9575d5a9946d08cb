//! fjall's database, which takes in checkpoints and compacts them. Whatever fails in it, it is opened anew.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::time::{Duration, Instant};

use fjall::compaction::Leveled;
use fjall::config::{FilterPolicy, PartitioningPolicy, PinningPolicy};
use fjall::{Database, Keyspace, KeyspaceCreateOptions};
use lsm_tree::AnyTree;

use super::expiry::Expiry;
use super::layout::Space;

/// Ingestion has no back-pressure of its own. It waits for compaction at this many new tables.
const MAX_NEW_TABLES: usize = 32;

pub(super) struct Intake {
    keyspaces: [Keyspace; 4],
    database: Database,
}

impl Intake {
    /// This also deletes the tables that a failure has left half written.
    pub(super) fn open(path: &Path, cache_bytes: usize, log_start: Arc<AtomicU64>) -> fjall::Result<Self> {
        // Nothing is pinned, so that memory stays within the cache however large the store is.
        let options = || {
            KeyspaceCreateOptions::default()
                .index_block_partitioning_policy(PartitioningPolicy::all(true))
                .filter_block_partitioning_policy(PartitioningPolicy::all(true))
                .index_block_pinning_policy(PinningPolicy::all(false))
                .filter_block_pinning_policy(PinningPolicy::all(false))
        };
        let builder = Database::builder(path).cache_size(cache_bytes as u64).max_cached_files(Some(128));
        let expiry = Arc::new(move |keyspace: &str| (keyspace != "entries").then(|| Expiry::of(keyspace, &log_start)));
        let database = builder.worker_threads(1).with_compaction_filter_factories(expiry).open()?;
        let records = database.keyspace("records", options)?;
        // Every checkpoint spans the whole index, so each compaction rewrites a whole level. Fewer are cheaper.
        let compaction = Arc::new(Leveled::default().with_l0_threshold(8).with_table_target_size(16 << 20));
        let scanned = || options().filter_policy(FilterPolicy::disabled()).compaction_strategy(compaction.clone());
        let (entries, index) = (database.keyspace("entries", scanned)?, database.keyspace("index", scanned)?);
        let keys = database.keyspace("keys", || options().compaction_strategy(compaction.clone()))?;
        Ok(Self { keyspaces: [records, entries, index, keys], database })
    }

    /// Unlike its keyspaces, they hold no lock on the folder, and so can be read after it is closed.
    pub(super) fn trees(&self) -> [AnyTree; 4] {
        self.keyspaces.each_ref().map(|keyspace| keyspace.tree.clone())
    }

    /// An error once a compaction has failed, which ends fjall's worker.
    pub(super) fn health(&self) -> fjall::Result<()> {
        self.database.persist(fjall::PersistMode::Buffer)
    }

    /// As soon as it has room for one more table.
    pub(super) fn ready(&self, space: Space) -> fjall::Result<&Keyspace> {
        let (keyspace, mut last_seen_busy) = (&self.keyspaces[space as usize], Instant::now());
        // fjall takes one step for each ingestion, so once it is idle no wait would help.
        while keyspace.l0_table_count() >= MAX_NEW_TABLES && last_seen_busy.elapsed() < Duration::from_secs(1) {
            if self.database.active_compactions() > 0 {
                last_seen_busy = Instant::now();
            }
            self.health()?;
            std::thread::sleep(Duration::from_millis(10));
        }
        Ok(keyspace)
    }
}
