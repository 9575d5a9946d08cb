//! When checkpoints run: one at a time, on the compute pool, and ahead of the writer's needs.

use std::sync::Arc;
use std::time::{Duration, Instant};

use smol::Task;

use super::layout::Space;
use super::reader::Reader;
use super::tail::Tail;
use super::{Limits, checkpoint};
use crate::runtime::Compute;
use crate::store::{Error, Result};

/// For records in a small store, so that a server which has only been given its users stays small.
const MIN_RECORD_BYTES: usize = 512 << 10;
/// Compaction rewrites a store's records for every few checkpoints, so these grow with it.
const STORED_PER_RECENT_BYTE: usize = 2;
const RETRY_AFTER: Duration = Duration::from_secs(1);

pub(super) struct Checkpoints {
    reader: Arc<Reader>,
    limits: Limits,
    max_record_bytes: usize,
    compute: Compute,
    running: Option<Task<Result>>,
    /// Why the frozen tail is still there, and when to try again.
    failure: Option<(Error, Instant)>,
}

impl Checkpoints {
    pub(super) fn new(reader: Arc<Reader>, limits: Limits, compute: Compute) -> Self {
        let max_record_bytes = limits.record_bytes;
        let mut checkpoints = Self { reader, limits, max_record_bytes, compute, running: None, failure: None };
        checkpoints.size_up();
        checkpoints
    }

    fn size_up(&mut self) {
        let stored = [Space::Records, Space::Entries].map(|it| self.reader.tables.disk_bytes(it));
        let stored = stored.iter().sum::<u64>() as usize;
        let fitting = (stored / STORED_PER_RECENT_BYTE).saturating_sub(4 * MIN_RECORD_BYTES).max(MIN_RECORD_BYTES);
        self.limits.record_bytes = fitting.min(self.max_record_bytes);
    }

    /// Starts one if it is due. At twice that size it waits for the one before, and fails if that did.
    pub(super) fn keep_up(&mut self) -> Result {
        let is_full = self.reader.tails.read().live.is_over(2, &self.limits);
        if is_full || self.running.as_ref().is_some_and(Task::is_finished) {
            self.wait();
        }
        match &self.failure {
            Some((error, retry_at)) => {
                let error = error.clone();
                if self.running.is_none() && Instant::now() >= *retry_at {
                    self.start();
                }
                return if is_full { Err(error) } else { Ok(()) };
            }
            None if self.running.is_none() && self.reader.tails.read().live.is_over(1, &self.limits) => self.start(),
            None => {}
        }
        Ok(())
    }

    /// Frees the tail's memory while there is nothing else to do.
    pub(super) fn start_early(&mut self) {
        if self.running.is_none() && self.failure.is_none() && self.reader.tails.read().live.is_sizeable() {
            self.start();
        }
    }

    fn start(&mut self) {
        let tails = &mut *self.reader.tails.write();
        tails.live.settle();
        let next = Tail::after(tails.live.progress);
        let tail = tails.frozen.get_or_insert_with(|| Arc::new(std::mem::replace(&mut tails.live, next))).clone();
        let (reader, limits) = (self.reader.clone(), self.limits);
        self.running = Some(self.compute.spawn(move || {
            checkpoint::write(&reader.tables, &tail, &limits)?;
            tail.feeds.keys().for_each(|owner| _ = reader.latests.remove(owner));
            reader.tails.write().frozen = None;
            Ok(())
        }));
    }

    pub(super) fn wait(&mut self) {
        let Some(running) = self.running.take() else { return };
        let error = smol::future::block_on(running).err();
        if let (Some(error), None) = (&error, &self.failure) {
            tracing::error!("a checkpoint failed, and will be tried again: {error}");
        }
        self.size_up();
        self.failure = error.map(|error| (error, Instant::now() + RETRY_AFTER));
    }
}
