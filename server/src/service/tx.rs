//! One attempt at a request: its reads and writes, and what follows once they are stored.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use turms_proto::{CloseStatus, Code, DeviceType, TurmsRequest, UserStatus};

use super::message::Announcement;
use super::tell::Telling;
use super::turns::Turn;
use super::{Caller, Refusal, Result, Service};
use crate::cluster::News;
use crate::config::Settings;
use crate::model::{Draft, Millis, Party, Position, UserId, bump, now};
use crate::store::{self, Record, Store, Transaction};

/// A writer who has its turn can still lose to other nodes, and to plain sends.
const MAX_ATTEMPTS: usize = 256;
const MAX_LEAD: Millis = 5;
const LARGE_WRITE_KEYS: usize = 2048;

pub struct Tx<'a> {
    pub service: &'a Service,
    pub store: &'a Store,
    pub settings: Arc<Settings>,
    position: Option<Position>,
    pub records: Transaction<'a>,
    /// What Turms has stored is taken, even where it is over our limits.
    pub(super) is_import: bool,
    /// The lists whose stamps it has moved.
    pub(super) bumped: BTreeSet<(Party, usize)>,
    /// The latest date that it has stamped.
    latest_date: Millis,
    /// For a client's request.
    request: Option<(Caller, &'a TurmsRequest)>,
    effects: Vec<Effect<'a>>,
    /// One for each message that it sends.
    announcements: Vec<Option<Announcement>>,
    turn: Option<Turn<'a>>,
    attempts: usize,
}

#[expect(clippy::large_enum_variant, reason = "most effects are of the largest kind")]
pub(super) enum Effect<'a> {
    Tell(Telling),
    SetStatus(UserId, UserStatus),
    Close(UserId, Vec<DeviceType>, CloseStatus),
    /// The first user has blocked or unblocked the second.
    Block(UserId, UserId),
    Count(&'a AtomicU64),
    /// A user or a group has departed, or a blob has become litter.
    Sweep,
}

impl Service {
    /// Makes checks and their write atomic: `attempt` runs again if a record that it has read changes meanwhile.
    pub async fn transact<T>(&self, attempt: impl AsyncFn(&mut Tx<'_>) -> Result<T>) -> Result<T> {
        let mut tx = Tx::new(self, None);
        loop {
            let value = attempt(&mut tx).await?;
            if tx.commit().await? {
                return Ok(value);
            }
        }
    }

    /// Takes the step for each item, in one write unless that would hold up other writers for long.
    pub async fn in_steps<I, T>(
        &self,
        items: &[I],
        step: impl AsyncFn(&mut Tx<'_>, &I) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut results = Vec::new();
        while results.len() < items.len() {
            let some = async |tx: &mut Tx<'_>| {
                let mut done = Vec::new();
                while let Some(item) =
                    items.get(results.len() + done.len()).filter(|_| tx.records.size() < LARGE_WRITE_KEYS)
                {
                    done.push(step(tx, item).await?);
                }
                Ok(done)
            };
            let mut done = self.transact(some).await?;
            results.append(&mut done);
        }
        Ok(results)
    }
}

impl<'a> Tx<'a> {
    pub(super) fn new(service: &'a Service, request: Option<(Caller, &'a TurmsRequest)>) -> Self {
        let (store, settings) = (&service.store, service.settings().clone());
        let (position, bumped, effects, announcements, turn, attempts) = Default::default();
        let records = Transaction::new(store);
        Self {
            service,
            store,
            settings,
            position,
            records,
            is_import: false,
            bumped,
            latest_date: 0,
            request,
            effects,
            announcements,
            turn,
            attempts,
        }
    }

    /// For one attempt.
    pub fn for_import(service: &'a Service) -> Self {
        Self { is_import: true, ..Self::new(service, None) }
    }

    /// All that was answered before this attempt lies before it.
    pub(super) async fn position(&mut self) -> Result<Position> {
        match self.position {
            Some(position) => Ok(position),
            None => Ok(*self.position.insert(self.store.position().await?)),
        }
    }

    pub async fn get<R: Record>(&mut self, id: R::Id) -> Result<Option<R>> {
        Ok(self.records.get(id).await?)
    }

    pub async fn has<R: Record>(&mut self, id: R::Id) -> Result<bool> {
        Ok(self.get::<R>(id).await?.is_some())
    }

    pub async fn new_id<R: Record<Id = i64>>(&mut self) -> Result<i64> {
        loop {
            let id = self.store.new_id();
            if !self.has::<R>(id).await? {
                return Ok(id);
            }
        }
    }

    /// Bumps a record's date, and holds the answer back until that has come. A list's stamp is only a version, and may lead.
    pub fn advance(&mut self, stamp: &mut Millis) {
        bump(stamp);
        self.latest_date = self.latest_date.max(*stamp);
    }

    /// Of the client whose request this is.
    pub(super) fn device(&self) -> Option<DeviceType> {
        self.request.map(|(caller, _)| caller.device)
    }

    pub(super) fn then(&mut self, effect: Effect<'a>) {
        self.effects.push(effect);
    }

    pub(super) fn send(&mut self, draft: Draft, announcement: Option<Announcement>) {
        self.records.send(draft);
        self.announcements.push(announcement);
        self.then(Effect::Count(&self.service.counters.messages));
    }

    /// False after a conflict. It is then empty, for the next attempt.
    pub async fn commit(&mut self) -> Result<bool> {
        let must_sweep = self.effects.iter().any(|effect| matches!(effect, Effect::Sweep));
        let is_stored = self.commit_without_sweep().await?;
        if is_stored && must_sweep {
            Box::pin(self.service.sweep()).await;
        }
        Ok(is_stored)
    }

    pub(super) async fn commit_without_sweep(&mut self) -> Result<bool> {
        let Self { records, effects, announcements, turn, attempts, latest_date, .. } =
            std::mem::replace(self, Self::new(self.service, self.request));
        let is_for_all = |it: &Effect<'_>| matches!(it, Effect::SetStatus(..) | Effect::Close(..) | Effect::Block(..));
        let concerns_all_nodes = records.touches_caches() || effects.iter().any(is_for_all);
        let stored = match self.service.turns.ahead(turn.as_ref(), records.written()) {
            Some((subject, _)) => Err(store::Error::Conflict(subject)),
            None => records.commit().await,
        };
        let heads = match stored {
            Err(store::Error::Conflict(_)) if attempts == MAX_ATTEMPTS => {
                return Err(Refusal::new(Code::SERVER_UNAVAILABLE, "too many writes to one record at once"));
            }
            Err(store::Error::Conflict(subject)) => {
                let mut turn = turn.unwrap_or_else(|| self.service.turns.join());
                turn.wait_at(subject).await;
                *self = Self { turn: Some(turn), attempts: attempts + 1, ..Self::new(self.service, self.request) };
                return Ok(false);
            }
            stored => stored?,
        };
        drop(turn);
        // So that nobody is told of a date that has not come. One further ahead is from a clock that has gone back.
        if let lead @ 1..=MAX_LEAD = latest_date - now() {
            smol::Timer::after(Duration::from_millis(lead as u64)).await;
        }
        // The write is stored, so one failure must not keep the rest from following.
        let mut outcome = Ok(true);
        for effect in effects {
            outcome = self.perform(effect).await.and(outcome);
        }
        for (announcement, head) in announcements.into_iter().zip(heads).filter_map(|(it, head)| Some((it?, head))) {
            let announced = self.service.announce(announcement, Some(head.id), head.delivery_date).await;
            if announced.is_err() {
                // So that the sessions which have missed it are closed.
                self.store.give_up_lease();
            }
            outcome = announced.and(outcome);
        }
        if concerns_all_nodes {
            self.service.settle().await?;
        }
        outcome
    }

    async fn perform(&self, effect: Effect<'a>) -> Result {
        let service = self.service;
        match (effect, self.request) {
            (Effect::Tell(telling), Some((caller, request))) => service.tell(caller, request, telling).await?,
            (Effect::SetStatus(user, status), _) => service.presence.set_status(user, status),
            (Effect::Close(user, devices, status), _) => service.close_sessions(user, &devices, status),
            (Effect::Block(owner, other), _) => {
                service.workers.links.tell_all(|_| News::Regard(owner, other));
                service.show_block_to_watchers(owner, other).await?;
            }
            (Effect::Count(counter), _) => _ = counter.fetch_add(1, Relaxed),
            (Effect::Tell(_), None) | (Effect::Sweep, _) => {}
        }
        Ok(())
    }
}
