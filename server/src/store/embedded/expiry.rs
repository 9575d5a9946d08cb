//! Dropping, during compaction, what belongs to erased parts of the log and to client keys past their day.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use fjall::compaction::filter::{CompactionFilter, CompactionFilterResult, Context, Factory, ItemAccessor, Verdict};

use super::keys::last_id;
use super::layout::key;
use crate::model::{id, now};
use crate::store::KEY_LIFETIME;

#[derive(Clone)]
pub(super) struct Expiry {
    keyspace: String,
    /// Nothing that points before this offset is needed.
    log_start: Arc<AtomicU64>,
    oldest_keyed_id: i64,
}

impl Expiry {
    pub(super) fn of(keyspace: &str, log_start: &Arc<AtomicU64>) -> Arc<dyn Factory> {
        Arc::new(Self { keyspace: keyspace.into(), log_start: log_start.clone(), oldest_keyed_id: 0 })
    }
}

impl Factory for Expiry {
    fn name(&self) -> &str {
        "expiry"
    }

    fn make_filter(&self, _: &Context) -> Box<dyn CompactionFilter> {
        Box::new(Self { oldest_keyed_id: id::first_at(now() - KEY_LIFETIME), ..self.clone() })
    }
}

impl CompactionFilter for Expiry {
    fn filter_item(&mut self, item: ItemAccessor<'_>, _: &Context) -> CompactionFilterResult {
        let log_start = self.log_start.load(Relaxed);
        let is_before_log = |offset: Option<u64>| offset.is_some_and(|offset| offset < log_start);
        let has_expired = match self.keyspace.as_str() {
            "keys" => last_id(&item.value()?).is_some_and(|id| id < self.oldest_keyed_id),
            "index" if log_start > 0 => is_before_log(key::offset_in_index(item.key(), &item.value()?)),
            "records" if log_start > 0 => is_before_log(key::offset_in_records(item.key(), &item.value()?)),
            _ => false,
        };
        Ok(if has_expired { Verdict::Destroy } else { Verdict::Keep })
    }
}
