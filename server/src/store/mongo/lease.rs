//! A node's number, and its right to commit.
//!
//! No two clocks are compared. A holder serves nobody once half its term has passed since it last asked to renew. The
//! others revoke a lease that they have seen unchanged for a whole term.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use mongodb::bson::{Document, doc};
use serde::{Deserialize, Serialize};
use smol::channel::{Sender, bounded};

use super::committer::{Committer, MAX_SUBMISSIONS, Submission};
use super::reader::Reader;
use super::{Mongo, PATIENCE, Shared, unavailable, within};
use crate::model::{Millis, id};
use crate::store::{Batch, Receipt, Result, StaleKeys};

/// The lowest bit of a tick tells a message's two copies apart, and number 0 is for imported messages.
const MAX_NODES: i32 = (1 << (id::NODE_BITS - 1)) - 1;

/// What every tick of the node with that number ends in.
pub(super) fn node_bits(number: i32) -> i64 {
    i64::from(number) << 1
}

/// One number's document. It stays when the lease ends.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Holder {
    #[serde(rename = "_id")]
    pub number: i32,
    /// Random, and new for each lease. `None` leaves the number free.
    pub token: Option<i64>,
    /// It rises with each renewal.
    pub beat: i64,
    term_millis: i64,
    home: i64,
    /// The one that it commits in.
    session: Document,
    /// Unless it is set, the holder's next ticks will be above all that are committed now.
    is_busy: bool,
    /// The holder's next ticks will be above this in any case.
    last: i64,
    /// The most by which the date of any of its messages lies before the storing.
    lag: i64,
}

impl Holder {
    pub fn term(&self) -> Duration {
        Duration::from_millis(self.term_millis.unsigned_abs())
    }
}

pub(super) struct Roll(pub Vec<Holder>);

impl Roll {
    /// No answered write has a higher tick.
    pub(super) fn last(&self) -> i64 {
        self.0.iter().map(|it| it.last).max().unwrap_or(0)
    }

    /// The busy nodes' next ticks will be above it.
    pub(super) fn floor(&self) -> i64 {
        self.0.iter().filter(|it| it.is_busy).map(|it| it.last).fold(self.last(), i64::min)
    }

    pub(super) fn lag(&self) -> Millis {
        self.0.iter().map(|it| it.lag).max().unwrap_or(0)
    }
}

/// It outlasts an outage in which nobody could revoke it. It is given up when a commit may have gone unannounced.
pub struct Lease {
    pub number: i32,
    pub token: i64,
    submissions: Sender<Submission>,
    /// A renewal would abort the transaction beside it.
    pub(super) turn: smol::lock::Mutex<()>,
    /// The highest tick that was seen to be committed.
    pub(super) seen: AtomicI64,
}

impl Lease {
    pub fn is_over(&self) -> bool {
        self.submissions.is_closed()
    }

    pub fn give_up(&self) {
        self.submissions.close();
    }

    pub async fn over(&self) {
        self.submissions.closed().await;
    }

    pub(super) fn own_row(&self) -> Document {
        doc! {"_id": self.number, "token": self.token}
    }

    /// Takes the count of a write to its own row.
    pub(super) fn confirm(&self, matched_count: u64) -> Result {
        if matched_count == 0 {
            self.give_up();
        }
        if self.is_over() { Err(lost()) } else { Ok(()) }
    }

    pub(super) async fn commit(&self, batches: Vec<Batch>) -> Result<Vec<Receipt>> {
        let ((reply, receipts), deadline) = (bounded(1), Instant::now() + PATIENCE);
        let committed = within(PATIENCE, async {
            self.submissions.send(Submission { batches, reply, deadline }).await.map_err(|_| lost())?;
            receipts.recv().await.map_err(|_| lost())
        });
        // The committer must know whether its receipts were taken.
        committed.await.or_else(|error| (receipts.close(), receipts.try_recv().map_err(|_| error)).1)
    }
}

pub(super) fn lost() -> crate::store::Error {
    unavailable("this node has lost its lease")
}

impl Mongo {
    /// It replaces the one before. `announce` gets what each commit has made stale in the other nodes' caches.
    pub async fn take_lease(
        &self,
        term: Duration,
        announce: impl Fn(StaleKeys) + Send + Sync + 'static,
    ) -> Result<Arc<Lease>> {
        // An attempt goes on after its caller has given up, and the next must find what it has left.
        let attempt = self.taking.try_lock_arc().ok_or(unavailable("no answer in time"))?;
        let place = self.lease.clone();
        place.load().iter().for_each(|old| old.give_up());
        let (home, token) = (self.home.0, getrandom::u64().map_err(unavailable)? as i64);
        let take = |shared: Arc<Shared>| async move {
            revoke_own(&shared, home).await?;
            let mut reader = Reader::new(shared.clone()).await?;
            loop {
                let roll = reader.roll().await?;
                let free =
                    (1..=MAX_NODES).find(|number| roll.0.iter().all(|it| it.number != *number || it.token.is_none()));
                let number = free.ok_or(unavailable(format_args!("a cluster has at most {MAX_NODES} nodes")))?;
                shared.leases.update_one(doc! {"_id": number}, doc! {"$max": {"last": 0_i64}}).upsert(true).await?;
                let (session, term_millis) = (reader.session.id(), term.as_millis() as i64);
                let claim =
                    doc! {"$set": {"token": token, "term_millis": term_millis, "home": home, "session": session}};
                if shared.leases.update_one(doc! {"_id": number, "token": null}, claim).await?.matched_count == 1 {
                    let (submissions, queue) = bounded(MAX_SUBMISSIONS);
                    let (turn, seen) = (Default::default(), roll.last().into());
                    let lease = Arc::new(Lease { number, token, submissions, turn, seen });
                    tokio::spawn(Committer::new(reader, lease.clone(), Box::new(announce)).run(queue));
                    place.store(Some(lease.clone()));
                    drop(attempt);
                    return Ok(lease);
                }
            }
        };
        self.run(take).await
    }

    /// Returns the holders of all leases, and the time of the latest commit.
    pub async fn holders(&self) -> Result<(Vec<Holder>, Millis)> {
        let roll = self.run(|shared| async { Ok(Reader::new(shared).await?.roll().await?) }).await?;
        self.lease.load().iter().for_each(|lease| _ = lease.seen.fetch_max(roll.last(), Relaxed));
        let time = id::time(roll.last());
        Ok((roll.0.into_iter().filter(|it| it.token.is_some()).collect(), time))
    }

    /// Returns when the new term began.
    pub async fn renew(&self, lease: &Lease) -> Result<Instant> {
        let _turn = within(PATIENCE, async { Ok(lease.turn.lock().await) }).await?;
        let (start, own) = (Instant::now(), lease.own_row());
        let renew = |shared: Arc<Shared>| async move {
            Ok(shared.leases.update_one(own, doc! {"$inc": {"beat": 1_i64}}).await?)
        };
        lease.confirm(self.run(renew).await?.matched_count).map(|()| start)
    }

    /// Unless it has been renewed since. The caller has seen it unchanged for its term.
    pub async fn revoke(&self, holder: Holder) -> Result {
        self.run(|shared| async move { revoke(&shared, &holder, true).await }).await
    }
}

impl Drop for Mongo {
    /// It ends the lease, so that nobody has to wait for its term.
    fn drop(&mut self) {
        let Ok(lease) = self.lease() else { return };
        lease.give_up();
        let home = self.home.0;
        // If it fails, the others do it.
        let _ = smol::block_on(self.run(|shared| async move { revoke_own(&shared, home).await }));
    }
}

async fn revoke_own(shared: &Arc<Shared>, home: i64) -> Result {
    for own in
        Reader::new(shared.clone()).await?.roll().await?.0.iter().filter(|it| it.token.is_some() && it.home == home)
    {
        revoke(shared, own, false).await?;
    }
    Ok(())
}

async fn revoke(shared: &Arc<Shared>, holder: &Holder, unless_renewed: bool) -> Result {
    let mut row = doc! {"_id": holder.number, "token": holder.token};
    row.extend(doc! {"beat": {"$not": {"$gt": if unless_renewed { holder.beat } else { i64::MAX }}}});
    if shared.leases.find_one(row.clone()).await?.is_none() {
        return Ok(());
    }
    // Or a transaction that it has left open would hold its documents for a minute.
    shared.database.client().database("admin").run_command(doc! {"killSessions": [&holder.session]}).await?;
    let end = Reader::new(shared.clone()).await?.roll().await?.last();
    shared.lineages.update_one(doc! {"_id": holder.token}, doc! {"$max": {"end": end}}).upsert(true).await?;
    shared.leases.update_one(row, doc! {"$set": {"token": null, "is_busy": false}}).await?;
    Ok(())
}
