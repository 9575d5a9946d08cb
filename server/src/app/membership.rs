//! The thread that keeps this node in its cluster: it renews the lease, calls the roll and carries the news.

use std::cell::Cell;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use bytes::Bytes;
use smol::Timer;
use smol::channel::{Receiver, Sender, bounded};
use smol::future::{FutureExt, block_on};

use crate::cluster::{Arrival, News, Redis, Workers};
use crate::config::Settings;
use crate::health::Fault;
use crate::model::{Map, Millis};
use crate::outbound::Outbound;
use crate::runtime::{Threads, within};
use crate::service::Service;
use crate::store::{self, Holder, Lease, Mongo, Store};

const HEARTBEAT: Duration = Duration::from_millis(250);
const RETRY: Duration = Duration::from_millis(200);
const RENEWALS_PER_TERM: u32 = 8;
// In terms of the lease.
/// A node that cannot reach the others gives up before they do.
const TO_JOIN: u32 = 2;
const TO_CONFIRM: u32 = 3;
/// With MongoDB or Redis away for longer, sessions are closed, since only this node may be cut off.
const TO_RENEW: u32 = 10;

/// Dropping it says farewell.
pub(super) struct Membership {
    service: Arc<Service>,
    _thread: Threads,
}

/// `None` outside a cluster.
pub(super) fn redis(settings: &Settings, outbound: &Outbound) -> Result<Option<Redis>> {
    settings.is_clustered().then(|| Redis::new(&settings.redis_uri.0, outbound)).transpose().context("turms.redis.uri")
}

/// With a lease.
pub(super) async fn open_store(
    settings: &Settings,
    cache_bytes: usize,
    outbound: &Outbound,
    workers: &Arc<Workers>,
) -> Result<Store> {
    let (uri, compute) = (&settings.mongo_uri.0, outbound.compute.clone());
    let store = Store::connect(uri, &settings.data_dir, cache_bytes, outbound.backend()?, compute).await?;
    if let Some(mongo) = store.mongo() {
        take_lease(mongo, workers, settings.cluster.lease()).await?;
    }
    Ok(store)
}

async fn take_lease(store: &Mongo, workers: &Arc<Workers>, term: Duration) -> store::Result<Arc<Lease>> {
    let workers = workers.clone();
    store.take_lease(term, move |stale| workers.links.tell_all(|_| News::Stale(stale.clone()))).await
}

impl Membership {
    /// Returns once the node has joined, or with `None` outside a cluster.
    pub(super) fn start(service: Arc<Service>, outbound: &Outbound) -> Result<Option<Self>> {
        let Some((store, redis)) = service.store.mongo().cloned().zip(redis(&service.settings(), outbound)?) else {
            return Ok(None);
        };
        block_on(redis.connect(0)).context("cannot reach Redis (turms.redis.uri)")?;
        let ((report, reports), mut thread) = (bounded(1), Threads::default());
        let (own, mut lease, term) = (service.clone(), store.lease()?, service.settings().cluster.lease());
        thread.spawn_async("turms-cluster".into(), async move || {
            loop {
                let ended = Tenure::new(&own, &store, &lease, term).last(&redis, &report).await;
                lease.give_up();
                own.health.serve_until(Instant::now());
                own.part_with_all();
                tracing::warn!("this node joins the cluster anew, and its sessions are closed: {ended:#}");
                let _ = report.try_send(Err(ended));
                lease = loop {
                    Timer::after(RETRY).await;
                    if let Ok(lease) = take_lease(&store, &own.workers, term).await {
                        break lease;
                    }
                };
            }
        })?;
        reports.recv_blocking()?.context("cannot join the cluster")?;
        Ok(Some(Self { service, _thread: thread }))
    }
}

impl Drop for Membership {
    fn drop(&mut self) {
        self.service.workers.links.tell_all(|_| News::Farewell);
        // Without it the others only take more care.
        let _ = block_on(within(4 * HEARTBEAT, self.service.settle()));
    }
}

/// The life of one lease. Each of its loops ends it by failing.
struct Tenure<'a> {
    service: &'a Service,
    store: &'a Mongo,
    lease: &'a Lease,
    term: Duration,
    /// When this node last heard itself through Redis.
    echo: Cell<Option<Instant>>,
    /// When its last renewal began, and when the unbroken run of them did.
    renewals: Cell<Option<(Instant, Instant)>>,
    has_called_roll: Cell<bool>,
    has_joined: Cell<bool>,
    /// Asks for a roll call before its time.
    nudge: (Sender<()>, Receiver<()>),
}

/// Another's lease, since when it has been seen like this, and the time of the latest commit back then.
type Sighting = (Holder, Instant, Millis);

impl<'a> Tenure<'a> {
    fn new(service: &'a Service, store: &'a Mongo, lease: &'a Lease, term: Duration) -> Self {
        let (echo, renewals, has_called_roll, has_joined) = Default::default();
        Self { service, store, lease, term, echo, renewals, has_called_roll, has_joined, nudge: bounded(1) }
    }

    /// Returns why it has ended.
    async fn last(&self, redis: &Redis, report: &Sender<Result<()>>) -> anyhow::Error {
        let (frames, arrivals) = bounded(16);
        let over =
            async { (self.lease.over().await, Err(anyhow!("its lease was revoked, or a commit is in doubt"))).1 };
        let loops = over.or(self.carry(redis, &frames)).or(self.listen(&arrivals));
        let Err(error) = loops.or(self.renew()).or(self.call_roll()).or(self.join(report)).await;
        error
    }

    async fn carry(&self, redis: &Redis, frames: &Sender<Bytes>) -> Result<!> {
        let (links, token, mut is_failing) = (&self.service.workers.links, self.lease.token, false);
        loop {
            let connected = async {
                let (wire, mut inbox) = redis.connect(token).await?;
                is_failing = false;
                let send = async {
                    let mut beat = Instant::now();
                    loop {
                        let is_beat = beat <= Instant::now();
                        beat = if is_beat { Instant::now() + HEARTBEAT } else { beat };
                        match links.take_output(token, is_beat) {
                            output if output.is_empty() => links.output().or(async { _ = Timer::at(beat).await }).await,
                            output => wire.publish(output).await?,
                        }
                    }
                };
                let receive = async {
                    loop {
                        frames.send(inbox.next().await?).await?;
                    }
                };
                send.or(receive).await
            };
            let Err(error): Result<!> = connected.await;
            if !std::mem::replace(&mut is_failing, true) {
                tracing::warn!("the connection to Redis is lost: {error:#}");
            }
            Timer::after(RETRY).await;
        }
    }

    async fn listen(&self, arrivals: &Receiver<Bytes>) -> Result<!> {
        let links = &self.service.workers.links;
        loop {
            let frame = arrivals.recv().await?;
            match links.receive(self.lease.token, &frame).context("a frame from Redis is unreadable")? {
                Arrival::Echo => self.echo.set(Some(Instant::now())),
                Arrival::Stranger => _ = self.nudge.0.try_send(()),
                Arrival::Nothing => {}
                Arrival::News(peer, news) => {
                    self.service.hear(peer, self.lease.number, news).await?;
                    links.confirm(peer);
                }
            }
            smol::future::yield_now().await;
        }
    }

    /// Only while Redis answers, so that the others need not wait for a node that cannot hear them.
    async fn renew(&self) -> Result<!> {
        let (start, mut profile) = (Instant::now(), self.service.this_node());
        loop {
            let is_heard = self.echo.get().is_some_and(|echo| echo.elapsed() < 4 * HEARTBEAT);
            if is_heard && let Ok(began) = self.store.renew(self.lease).await {
                self.renewals.set(Some((began, self.sound_since().unwrap_or(began))));
                self.serve();
            }
            let last = self.renewals.get().map(|(last, _)| last);
            ensure!(last.unwrap_or(start).elapsed() < TO_RENEW * self.term, "MongoDB or Redis has been away for long");
            self.service.health.set(Fault::Cluster, self.service.health.is_overdue());
            if std::mem::replace(&mut profile, self.service.this_node()) != profile {
                self.service.announce_this_node();
            }
            Timer::after(if last.is_some() { self.term / RENEWALS_PER_TERM } else { RETRY / 20 }).await;
        }
    }

    fn serve(&self) {
        let renewed = self.renewals.get().filter(|_| self.has_joined.get());
        renewed.inspect(|(last, _)| self.service.health.serve_until(*last + self.term / 2));
    }

    /// Since when this node has renewed without a break. An outage that it shares counts against nobody.
    fn sound_since(&self) -> Option<Instant> {
        self.renewals.get().filter(|(last, _)| last.elapsed() < self.term / 2).map(|(_, since)| since)
    }

    fn has_waited(&self, since: Instant, patience: Duration) -> bool {
        self.sound_since().is_some_and(|sound| sound.max(since).elapsed() > patience)
    }

    async fn call_roll(&self) -> Result<!> {
        let mut seen = Map::default();
        loop {
            if let Ok((holders, time)) = self.store.holders().await {
                ensure!(holders.iter().any(|it| it.token == Some(self.lease.token)), "its lease was revoked");
                if self.review(&mut seen, holders, time).await? {
                    continue;
                }
            }
            Timer::after(RETRY / 4).await;
            within(2 * HEARTBEAT, self.nudge.1.recv()).await;
        }
    }

    /// Returns whether it has revoked a lease.
    async fn review(&self, seen: &mut Map<i64, Sighting>, holders: Vec<Holder>, time: Millis) -> Result<bool> {
        let (mut before, links) = (std::mem::take(seen), &self.service.workers.links);
        for (token, holder) in
            holders.into_iter().filter_map(|it| Some((it.token.filter(|it| *it != self.lease.token)?, it)))
        {
            let unchanged = before.remove(&token).filter(|(earlier, ..)| earlier.beat == holder.beat);
            seen.insert(token, unchanged.unwrap_or((holder, Instant::now(), time)));
        }
        for (peer, (holder, _, time)) in links.peers().iter().filter_map(|it| Some((it, before.get(&it.token)?))) {
            // What it had stored a term before its last signs of life has been pushed.
            let since = peer.heard_date.min(*time) - holder.term().as_millis() as Millis;
            self.service.part_with(peer, holder, since).await?;
        }
        let (peers, mut has_revoked) = (links.peers(), false);
        for (&token, (holder, since, _)) in seen.iter() {
            match peers.iter().find(|peer| peer.token == token) {
                None => self.service.welcome(token, holder.number),
                Some(_) if self.has_waited(*since, holder.term()) => {
                    tracing::warn!("revoking the lease of number {}, which has fallen silent", holder.number);
                    has_revoked |= self.store.revoke(holder.clone()).await.is_ok();
                }
                Some(peer) if peer.stuck_since.is_some_and(|since| self.has_waited(since, TO_CONFIRM * self.term)) => {
                    bail!("number {} does not hear it", holder.number);
                }
                Some(_) => {}
            }
        }
        links.complete();
        self.has_called_roll.set(true);
        Ok(has_revoked)
    }

    /// It serves once every other node has told of its sessions, and so will tell of its writes.
    async fn join(&self, report: &Sender<Result<()>>) -> Result<!> {
        let (start, links) = (Instant::now(), &self.service.workers.links);
        while !(self.has_called_roll.get()
            && self.renewals.get().is_some()
            && links.peers().iter().all(|it| it.profile.is_some()))
        {
            ensure!(
                !self.has_waited(start, TO_JOIN * self.term),
                "another node does not answer; do all have the same Redis and version?"
            );
            Timer::after(RETRY / 40).await;
        }
        self.service.reload().await?;
        self.has_joined.set(true);
        self.serve();
        self.service.announce_this_node();
        tracing::info!(
            "joined the cluster as number {}, beside {} other nodes",
            self.lease.number,
            links.peers().len()
        );
        let _ = report.try_send(Ok(()));
        std::future::pending().await
    }
}
