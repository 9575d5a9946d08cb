//! The one writer. It joins whatever is waiting into a block, syncs it, makes it visible, and only then answers.

use std::sync::Arc;
use std::time::Instant;

use smol::channel::{Receiver, Sender};

use super::Limits;
use super::change::Change;
use super::entry::Block;
use super::log::Log;
use super::reader::Reader;
use super::schedule::Checkpoints;
use super::tables::{Value, to_slice};
use crate::model::{Draft, Map, MessageHead, MessageId, Millis, Party, id, now};
use crate::runtime::Compute;
use crate::store::cache::Cache;
use crate::store::record::{Key, encode};
use crate::store::schema::SEQUENCE_TABLE;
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
    block: Block,
    /// The records in `block`, which later batches of the same block must see.
    staged: Map<Key, Option<Value>>,
    last_id: MessageId,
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
        let log = Log::recover(reader.segments.clone(), limits.segment_bytes, from, |block| {
            checkpoints.keep_up()?;
            apply(&reader, block)
        })?;
        let (block, last_id) = (Block::new(reader.segments.checksum), reader.tails.read().live.progress.last_id);
        Ok(Self { reader, cache, meters, log, checkpoints, block, staged: Map::default(), last_id, is_failing: false })
    }

    /// Returns when the queue is closed and empty.
    pub(super) fn run(mut self, queue: &Receiver<Submission>) {
        while let Ok(first) = queue.recv_blocking() {
            let has_room = self.checkpoints.keep_up();
            if first.batches.is_empty() {
                self.checkpoints.start_early();
                self.staged.shrink_to_fit();
            }
            self.block.reset(self.log.end());
            let (now, mut next, mut answers) = (now(), Some(first), Vec::new());
            while let Some(Submission { batches, reply }) = next {
                answers.push((reply, batches.iter().map(|batch| self.stage(batch, now)).collect::<Vec<_>>()));
                next = if self.block.length() < FULL_BLOCK_BYTES { queue.try_recv().ok() } else { None };
            }
            let written = has_room.and_then(|()| self.write());
            self.report(&written);
            self.staged.drain().for_each(|(key, _)| self.cache.invalidate(&key));
            for (reply, mut receipts) in answers {
                if let Err(error) = &written {
                    receipts.fill(Err(error.clone()));
                }
                // The caller may have gone.
                let _ = reply.try_send(receipts);
            }
        }
        self.checkpoints.wait();
    }

    /// All that can fail comes before the first entry, so a refused batch leaves nothing in the block.
    fn stage(&mut self, batch: &Batch, now: Millis) -> Receipt {
        for (key, version) in &batch.preconditions {
            if self.record(key)?.map(|value| value.version()) != *version {
                return Err(Error::Conflict);
            }
        }
        let head = batch.message.as_ref().map(|draft| self.stage_message(draft, now)).transpose()?;
        for (key, value) in &batch.writes {
            self.stage_record(key, value.as_deref());
        }
        Ok(head)
    }

    fn stage_message(&mut self, draft: &Draft, now: Millis) -> Result<MessageHead> {
        let sequence_id = draft.is_numbered.then(|| self.stage_sequence(draft)).transpose()?;
        self.last_id = id::next(self.last_id, now);
        let head = MessageHead {
            id: self.last_id,
            delivery_date: draft.delivery_date.unwrap_or(now).min(now).min(id::time(self.last_id)),
            sender_id: draft.sender_id,
            target: draft.target,
            is_system: draft.is_system,
            marks_read: draft.marks_read,
            sequence_id,
        };
        self.block.push(|out| encode(&(Change::Message(head), &draft.body), out));
        Ok(head)
    }

    fn stage_sequence(&mut self, draft: &Draft) -> Result<i32> {
        let key = match draft.target {
            Party::User(peer) => {
                Key::new(SEQUENCE_TABLE, (Party::User(peer.min(draft.sender_id)), peer.max(draft.sender_id)))
            }
            group => Key::new(SEQUENCE_TABLE, group),
        };
        let last = self.record(&key)?.map_or(Ok(0_i32), |value| postcard::from_bytes(value.bytes()));
        let next = last.map_err(|_| Error::Damaged("a sequence counter is unreadable".into()))?.wrapping_add(1);
        self.stage_record(&key, Some(&to_slice(&next)));
        Ok(next)
    }

    fn stage_record(&mut self, key: &Key, value: Option<&[u8]>) {
        self.staged.insert(key.clone(), value.map(|bytes| Value::new(self.block.end(), bytes)));
        self.block.push(|out| encode(&Change::Record { key, value }, out));
    }

    fn record(&self, key: &Key) -> Result<Option<Value>> {
        self.staged.get(key).map_or_else(|| self.reader.record(key), |value| Ok(value.clone()))
    }

    fn write(&mut self) -> Result {
        if self.block.length() == 0 {
            return Ok(());
        }
        let start = Instant::now();
        self.log.append(&mut self.block).inspect_err(|_| self.meters.failed_commits.add(1))?;
        self.meters.commits.observe(start.elapsed());
        self.meters.logged_bytes.add(self.block.length() as u64);
        apply(&self.reader, &self.block)
    }

    /// One line when writes start to fail, and one when they stop.
    fn report(&mut self, written: &Result) {
        match (std::mem::replace(&mut self.is_failing, written.is_err()), written) {
            (false, Err(error)) => tracing::error!("writes are refused: {error}"),
            (true, Ok(())) => tracing::info!("writes succeed again"),
            _ => {}
        }
    }
}

fn apply(reader: &Reader, block: &Block) -> Result {
    reader.tails.write().live.apply(block).map_err(|offset| reader.segments.damage_at(offset))
}
