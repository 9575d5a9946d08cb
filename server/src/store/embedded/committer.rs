//! The one writer. It joins whatever is waiting into a block, syncs it, makes it visible, and only then answers.

use std::sync::Arc;
use std::time::Instant;

use smol::channel::{Receiver, Sender};

use super::Limits;
use super::change::Change;
use super::entry::Block;
use super::log::Log;
use super::marks::REGION_BITS;
use super::reader::Reader;
use super::schedule::Checkpoints;
use super::stage::Stage;
use crate::runtime::Compute;
use crate::store::cache::Cache;
use crate::store::{Batch, Error, Meters, Receipt, Result};

/// A block takes no further submission once it is this large.
const FULL_BLOCK_BYTES: usize = 8 << 20;

pub(super) struct Submission {
    /// None says that the server is idle.
    pub batches: Vec<Batch>,
    pub reply: Sender<Vec<Receipt>>,
}

pub(super) struct Committer {
    reader: Arc<Reader>,
    cache: Arc<Cache>,
    meters: Arc<Meters>,
    log: Log,
    checkpoints: Checkpoints,
    stage: Stage,
    /// Until this process has written its first block.
    new_lineage: Option<u64>,
    is_failing: bool,
}

impl Committer {
    pub(super) fn recover(
        reader: Arc<Reader>,
        limits: Limits,
        cache: Arc<Cache>,
        meters: Arc<Meters>,
        compute: Compute,
    ) -> Result<Self> {
        let mut checkpoints = Checkpoints::new(reader.clone(), limits, compute);
        let from = reader.tails.read().live.start;
        reader.segments.check_start(from)?;
        let log = Log::recover(reader.segments.clone(), limits.segment_bytes, from, |block| {
            checkpoints.keep_up()?;
            apply(&reader, block, || ())
        })?;
        let log_start = reader.progress().expiry.offset;
        reader.segments.check_start(log_start)?;
        reader.tables.forget_log_before(log_start);
        let lineage = getrandom::u64().map_err(|error| Error::Unavailable(error.to_string().into()))?;
        let stage = Stage::new(&reader)?;
        Ok(Self { reader, cache, meters, log, checkpoints, stage, new_lineage: Some(lineage), is_failing: false })
    }

    /// Returns when the queue is closed and empty.
    pub(super) fn run(mut self, queue: &Receiver<Submission>) {
        while let Ok(first) = queue.recv_blocking() {
            let mut outcome = self.checkpoints.keep_up();
            self.stage.begin(self.log.end());
            if first.batches.is_empty() {
                self.checkpoints.start_early();
                self.stage.records.shrink_to_fit();
                self.stage.keys.trim();
            }
            self.new_lineage.into_iter().for_each(|lineage| self.stage.log(&Change::Lineage(lineage)));
            let (preamble, mut next, mut answers) = (self.stage.block.length(), Some(first), Vec::new());
            while let Some(Submission { batches, reply }) = next {
                let receipts = batches.iter().map(|batch| {
                    self.stage.add(&self.reader, batch).unwrap_or_else(|error| {
                        outcome = Err(error.clone());
                        Err(error)
                    })
                });
                answers.push((reply, receipts.collect::<Vec<_>>()));
                next = if self.stage.block.length() < FULL_BLOCK_BYTES { queue.try_recv().ok() } else { None };
            }
            if self.stage.block.length() > preamble {
                outcome = outcome.and_then(|()| self.write());
                self.meters.report(&mut self.is_failing, outcome.as_ref().err());
            }
            for (reply, mut receipts) in answers {
                if let Err(error) = &outcome {
                    receipts.fill(Err(error.clone()));
                }
                // The caller may have gone.
                let _ = reply.try_send(receipts);
            }
        }
        self.checkpoints.wait();
    }

    fn write(&mut self) -> Result {
        let (start, Stage { block, records, .. }) = (Instant::now(), &mut self.stage);
        self.log.append(block)?;
        self.meters.commits.observe(start.elapsed());
        self.meters.logged_bytes.add(block.length() as u64);
        self.new_lineage = None;
        let written = records.iter().map(|(key, value)| (key, value.as_ref().map(|value| value.bytes())));
        apply(&self.reader, block, || self.cache.follow(written))
    }
}

/// The caches follow under the same lock, so that whoever sees the new position finds nothing older in them.
fn apply(reader: &Reader, block: &Block, update_caches: impl FnOnce()) -> Result {
    let mut tails = reader.tails.write();
    let applied = tails.live.apply(block, |offset| _ = reader.regions.remove(&(offset >> REGION_BITS)));
    update_caches();
    applied.map_err(|offset| reader.segments.damage_at(offset))
}
