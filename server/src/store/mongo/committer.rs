//! A node's one writer. It joins whatever is waiting into a transaction, and answers once a majority has it on disk.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use mongodb::bson::{Document, doc};
use mongodb::error::{Error as Failure, TRANSIENT_TRANSACTION_ERROR, UNKNOWN_TRANSACTION_COMMIT_RESULT};
use mongodb::options::FindOptions;
use smol::channel::{Receiver, Sender};
use tokio::time::{sleep, timeout};

use super::clock::Clock;
use super::lease::Lease;
use super::lease::node_bits;
use super::reader::{Outcome, Reader, find, sorted};
use super::rows::*;
use super::stage::{Needs, Stage};
use crate::model::{StaleKeys, id, now};
use crate::store::{Batch, Error, Receipt, Result};

/// Each worker has at most one submission waiting, and each admin call one. Past this they wait their turn.
pub(super) const MAX_SUBMISSIONS: usize = 1024;
/// A transaction takes no further submission once it has about so many documents.
const FULL_ROUND: usize = 2048;
/// How long a node stays busy after a commit, which spares the next one a write.
const LINGER: Duration = Duration::from_millis(50);
/// With less of its callers' patience left, a transaction is not committed.
const MARGIN: Duration = Duration::from_millis(500);

pub(super) struct Submission {
    pub batches: Vec<Batch>,
    pub reply: Sender<Vec<Receipt>>,
    /// When its caller stops waiting.
    pub deadline: Instant,
}

pub(super) struct Committer {
    reader: Reader,
    lease: Arc<Lease>,
    announce: Box<dyn Fn(StaleKeys) + Send + Sync>,
    clock: Clock,
    /// As its lease says. `None` is in doubt.
    is_busy: Option<bool>,
    is_failing: bool,
}

enum Setback {
    /// Nothing was written, and another try may do.
    Passing(Failure),
    Final(Error),
}

impl From<Failure> for Setback {
    fn from(failure: Failure) -> Self {
        if failure.contains_label(TRANSIENT_TRANSACTION_ERROR) {
            Self::Passing(failure)
        } else {
            Self::Final(failure.into())
        }
    }
}

impl From<Error> for Setback {
    fn from(error: Error) -> Self {
        Self::Final(error)
    }
}

impl Committer {
    pub(super) fn new(reader: Reader, lease: Arc<Lease>, announce: Box<dyn Fn(StaleKeys) + Send + Sync>) -> Self {
        Self {
            reader,
            clock: Clock::new(node_bits(lease.number)),
            lease,
            announce,
            is_busy: Some(false),
            is_failing: false,
        }
    }

    /// Returns when the lease is over.
    pub(super) async fn run(mut self, queue: Receiver<Submission>) {
        while let Some(first) = self.next(&queue).await {
            let (mut batches, mut waiting, mut size, mut next) = (Vec::new(), Vec::new(), 0, Some(first));
            while let Some(mut submission) = next {
                if !submission.reply.is_closed() {
                    size += submission.batches.iter().map(Batch::size).sum::<usize>();
                    waiting.push((submission.reply, submission.batches.len(), submission.deadline));
                    batches.append(&mut submission.batches);
                }
                next = if size < FULL_ROUND { queue.try_recv().ok() } else { None };
            }
            let Some(deadline) = waiting.iter().map(|(.., deadline)| *deadline).min() else { continue };
            let outcome = self.commit(&batches, deadline).await;
            self.reader.shared.meters.report(&mut self.is_failing, outcome.as_ref().err());
            let is_stored = outcome.is_ok();
            let mut receipts = outcome.unwrap_or_else(|error| vec![Err(error); batches.len()]).into_iter();
            for (reply, count, deadline) in waiting {
                // What is stored after its caller's patience has ended is pushed to nobody.
                if reply.try_send(receipts.by_ref().take(count).collect()).is_err()
                    && is_stored
                    && deadline <= Instant::now()
                {
                    self.lease.give_up();
                }
            }
        }
    }

    async fn next(&mut self, queue: &Receiver<Submission>) -> Option<Submission> {
        while self.is_busy != Some(false) {
            match timeout(LINGER, queue.recv()).await {
                Ok(submission) => return submission.ok().filter(|_| !self.lease.is_over()),
                // It is tried again.
                Err(_) => _ = self.mark(false).await,
            }
        }
        queue.recv().await.ok().filter(|_| !self.lease.is_over())
    }

    async fn mark(&mut self, is_busy: bool) -> Result {
        self.is_busy = None;
        let change = doc! {"$set": {"is_busy": is_busy}, "$max": {"last": self.lease.seen.load(Relaxed)}};
        let marking = self.reader.shared.leases.update_one(self.lease.own_row(), change);
        self.lease.confirm(marking.session(&mut self.reader.session).await?.matched_count)?;
        self.is_busy = Some(is_busy);
        Ok(())
    }

    async fn commit(&mut self, batches: &[Batch], deadline: Instant) -> Result<Vec<Receipt>> {
        let (start, lease, needs) = (Instant::now(), self.lease.clone(), Needs::of(batches));
        if self.is_busy != Some(true) {
            self.mark(true).await?;
        }
        loop {
            let turn = lease.turn.lock().await;
            let tried = Instant::now();
            match self.attempt(batches, &needs, deadline).await {
                Ok(receipts) => {
                    self.reader.shared.meters.commits.observe(start.elapsed());
                    return Ok(receipts);
                }
                Err(setback) => {
                    // It fails if the transaction has ended already.
                    let _ = self.reader.session.abort_transaction().await;
                    drop(turn);
                    lease.confirm(1)?;
                    match setback {
                        Setback::Passing(failure) if Instant::now() + MARGIN > deadline => return Err(failure.into()),
                        // Most often another node is writing the same record, and takes about as long.
                        Setback::Passing(_) => sleep(tried.elapsed().min(LINGER).mul_f32(2.0 * fastrand::f32())).await,
                        Setback::Final(error) => return Err(error),
                    }
                }
            }
        }
    }

    async fn attempt(
        &mut self,
        batches: &[Batch],
        needs: &Needs,
        deadline: Instant,
    ) -> std::result::Result<Vec<Receipt>, Setback> {
        let (shared, any) = (self.reader.shared.clone(), FindOptions::default);
        self.look_ahead(needs).await?;
        let session = &mut self.reader.session;
        session.start_transaction().await?;
        let mut stage = Stage::new(&mut self.clock, shared.keeps_journal.load(Relaxed));
        if !needs.records.is_empty() {
            stage.take_records(
                &needs.records,
                find(session, &shared.records, RecordRow::among(&needs.records), any()).await?,
            )?;
        }
        if !needs.client_keys.is_empty() {
            let names = Vec::from_iter(needs.client_keys.iter().cloned().map(binary));
            stage.take_keys(find(session, &shared.keys, doc! {"_id": {"$in": names}}, any()).await?);
        }
        if !needs.messages.is_empty() {
            stage
                .take_messages(&find(session, &shared.messages, MessageRow::with_ids(&needs.messages), any()).await?)?;
        }
        // Last, so that the ticks are above those of all that was read.
        stage.take_roll(super::lease::Roll(find(session, &shared.leases, doc! {}, any()).await?));
        let receipts = batches.iter().map(|batch| stage.add(batch)).collect::<Result<_>>()?;

        let plan = stage.into_plan();
        let progress = doc! {"$max": {"last": self.clock.last(), "lag": plan.lag}};
        let count =
            shared.leases.update_one(self.lease.own_row(), progress).session(&mut *session).await?.matched_count;
        self.lease.confirm(count)?;
        if let Some(filter) = plan.old_messages {
            shared.messages.delete_many(filter).session(&mut *session).await?;
        }
        if !plan.old_records.is_empty() {
            shared.records.delete_many(RecordRow::among(&plan.old_records)).session(&mut *session).await?;
        }
        insert(session, &shared.records, &plan.records).await?;
        if !plan.absent_records.is_empty() {
            shared.records.delete_many(RecordRow::among(&plan.absent_records)).session(&mut *session).await?;
        }
        insert(session, &shared.keys, &plan.keys).await?;
        insert(session, &shared.messages, &plan.messages).await?;
        insert(session, &shared.notes, &plan.notes).await?;
        if Instant::now() + MARGIN > deadline {
            return Err(Setback::Final(super::unavailable("no answer in time")));
        }
        self.finish().await?;

        self.lease.seen.fetch_max(self.clock.last(), Relaxed);
        shared.meters.logged_bytes.add(plan.bytes as u64);
        if !plan.stale.is_empty() {
            shared.cache.forget(&plan.stale);
            (self.announce)(plan.stale);
        }
        Ok(receipts)
    }

    async fn finish(&mut self) -> std::result::Result<(), Setback> {
        loop {
            match self.reader.session.commit_transaction().await {
                Ok(()) => return Ok(()),
                Err(failure) if failure.contains_label(TRANSIENT_TRANSACTION_ERROR) => {
                    return Err(Setback::Passing(failure));
                }
                Err(failure) if failure.contains_label(UNKNOWN_TRANSACTION_COMMIT_RESULT) && !self.lease.is_over() => {
                    sleep(LINGER).await;
                }
                Err(failure) => {
                    self.lease.give_up();
                    return Err(Setback::Final(failure.into()));
                }
            }
        }
    }

    /// Finds the ids that ticks must keep clear of, and where imported messages go on.
    async fn look_ahead(&mut self, needs: &Needs) -> Result {
        let (rows, session) = (self.reader.shared.messages.clone_with_type::<Document>(), &mut self.reader.session);
        let present = id::first_at(now()).max(self.lease.seen.load(Relaxed));
        if let Some(ticks) = self.clock.unexplored(present) {
            let filter = doc! {"id": {"$exists": true, "$gte": ticks.start, "$lt": ticks.end}};
            let chosen = find(session, &rows, filter, FindOptions::default()).await?;
            self.clock.explore(ticks, chosen.iter().filter_map(|row| row.get_i64("id").ok()));
        }
        if needs.restores {
            let last = find(session, &rows, doc! {}, sorted("_id", true, 1)).await?.pop();
            self.clock.last_restored = last.and_then(|row| row.get_i64("change").ok()).unwrap_or(0);
        }
        Ok(())
    }
}

async fn insert<T: serde::Serialize + Send + Sync>(
    session: &mut mongodb::ClientSession,
    collection: &mongodb::Collection<T>,
    rows: &[T],
) -> Outcome<()> {
    if rows.is_empty() { Ok(()) } else { collection.insert_many(rows).session(session).await.map(drop) }
}
