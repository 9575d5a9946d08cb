//! Telling back ends what happens in chat. It follows the store from a position that is stored too, so a sink that is
//! away loses nothing and holds up nobody.

mod json;

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use smol::Timer;

pub(super) use self::json::content;
use super::{Result, Service, Tx};
use crate::config::ChatEvents;
use crate::events::{Batch, Sink};
use crate::model::*;
use crate::store::Journal;

/// How often to look for news. It also lets a batch gather.
const INTERVAL: Duration = Duration::from_millis(20);
const LEADERSHIP_INTERVAL: Duration = Duration::from_millis(250);
const MAX_BACKOFF: Duration = Duration::from_secs(5);
/// After a crash, what was delivered in the last so much time comes again.
const SAVE_INTERVAL: Duration = Duration::from_secs(1);
/// With nothing to report, the position is still saved so often, which lets retention go on.
const IDLE_SAVE_INTERVAL: Duration = Duration::from_secs(3600);

fn is_wanted(settings: &ChatEvents, happening: &Happening) -> bool {
    settings.enabled
        && match happening {
            Happening::Message(_, head, _) => settings.message && head.kind != MessageKind::RecallNotice,
            Happening::Presence(..) => settings.presence,
            Happening::Member(..) => settings.membership,
            Happening::Relationship(..) | Happening::FriendRequest(..) => settings.friendship,
        }
}

impl Tx<'_> {
    /// It is stored with the write, or not at all.
    pub(super) fn report(&mut self, happening: impl FnOnce() -> Option<Happening>) {
        let settings = &self.settings.events;
        if let Some(happening) = settings.enabled.then(happening).flatten().filter(|it| is_wanted(settings, it)) {
            self.records.note(Note { date: now(), happening });
        }
    }
}

impl Service {
    pub async fn begin_reporting(&self) -> Result {
        self.presence.take_attendance();
        self.store.keep_journal();
        self.reported().await.map(drop)
    }

    /// Where reporting stands. The first time, that is now.
    async fn reported(&self) -> Result<Reported> {
        let begin = async |tx: &mut Tx<'_>| {
            let reported = tx.get(0).await?.unwrap_or(Reported { position: tx.position().await?, date: now() });
            Ok(tx.records.put(&reported).await.map(|()| reported)?)
        };
        self.transact(begin).await
    }

    /// Stores the changes of status so far, which gives them their place among the other events.
    pub async fn note_presence(&self) -> Result {
        let (mut notes, mut tx) = (self.presence.take_unreported(), Tx::new(self, None));
        // Every node sees every change.
        let leads = self.runs_jobs();
        notes.retain(|note| leads && is_wanted(&tx.settings.events, &note.happening));
        notes.into_iter().for_each(|note| tx.records.note(note));
        tx.commit().await.map(drop)
    }

    pub async fn keep_noting_presence(&self) {
        loop {
            Timer::after(INTERVAL).await;
            // The store has said why.
            let _ = self.note_presence().await;
        }
    }

    /// Whenever this node leads.
    pub async fn keep_reporting(&self, sink: &Sink) {
        let until_deposed = async || {
            while self.runs_jobs() {
                Timer::after(LEADERSHIP_INTERVAL).await;
            }
        };
        loop {
            if self.runs_jobs()
                && let Ok(reported) = self.reported().await
            {
                smol::future::or(until_deposed(), self.report_from(sink, reported)).await;
            }
            self.counters.unreported_bytes.store(0, Relaxed);
            Timer::after(LEADERSHIP_INTERVAL).await;
        }
    }

    async fn measure_backlog(&self, position: Position) {
        let _ =
            self.store.journal_bytes(position).await.inspect(|it| self.counters.unreported_bytes.store(*it, Relaxed));
    }

    async fn report_from(&self, sink: &Sink, Reported { mut position, mut date }: Reported) {
        let (mut saved_at, mut is_unsaved, mut backoff) = (Instant::now(), false, INTERVAL);
        loop {
            let (date_of_end, next) = (now(), self.next_batch(position, sink.batch_bytes).await);
            let is_up_to_date = matches!(next, Ok((.., true)));
            match next {
                Ok((batch, next, _)) if batch.size() == 0 => position = next,
                Ok((batch, next, _)) => {
                    // The very same batch again, so that a receiver can know it.
                    let batch = Arc::new(batch);
                    while !sink.write(batch.clone()).await {
                        Timer::after(backoff).await;
                        backoff = MAX_BACKOFF.min(2 * backoff);
                        self.measure_backlog(position).await;
                    }
                    (position, is_unsaved, backoff) = (next, true, INTERVAL);
                }
                Err(error) => {
                    tracing::warn!("cannot read the chat events: {error}");
                    Timer::after(MAX_BACKOFF).await;
                }
            }
            match is_up_to_date {
                true => self.counters.unreported_bytes.store(0, Relaxed),
                false => self.measure_backlog(position).await,
            }
            date = if is_up_to_date { date_of_end } else { date };
            if saved_at.elapsed() >= if is_unsaved { SAVE_INTERVAL } else { IDLE_SAVE_INTERVAL } {
                let saved = self.transact(async |tx| Ok(tx.records.put(&Reported { position, date }).await?)).await;
                is_unsaved = saved.is_err() || self.store.forget_journal(position).await.is_err();
                saved_at = Instant::now();
            }
            match is_up_to_date {
                true => _ = Timer::after(INTERVAL).await,
                false => smol::future::yield_now().await,
            }
        }
    }

    /// With the position after it, and whether that is the end.
    async fn next_batch(&self, from: Position, bytes: usize) -> Result<(Batch, Position, bool)> {
        let (Journal { notes, next, is_at_end }, settings) =
            (self.store.journal(from, bytes).await?, self.settings().events.clone());
        let mut batch = Batch::new(&[settings.topic.0.as_str().into()]);
        for (after, note) in notes.into_iter().filter(|(_, note)| is_wanted(&settings, &note.happening)) {
            let offline = match &note.happening {
                Happening::Message(news, head, _) if *news != MessageNews::Deleted => {
                    self.offline(head, note.date).await?
                }
                _ => Vec::new(),
            };
            json::push(&mut batch, after, &note, &offline);
            if batch.size() >= bytes {
                return Ok((batch, after, false));
            }
        }
        Ok((batch, next, is_at_end))
    }

    /// Those who were members at that date, and still are.
    async fn members_since(&self, group: GroupId, date: Millis) -> Result<Vec<UserId>> {
        let roster = self.store.roster(group).await?;
        if self.store.cached::<GroupLedger>(group).await?.iter().all(|it| it.stamps[GroupList::Members as usize] < date)
        {
            return Ok(roster.users.clone());
        }
        Ok(self
            .store
            .cached::<Member>(group)
            .await?
            .iter()
            .filter(|it| it.join_date <= date)
            .map(|it| it.user_id)
            .collect())
    }

    async fn offline(&self, message: &MessageHead, date: Millis) -> Result<Vec<UserId>> {
        let mut users = match message.target {
            Party::User(user) => vec![user],
            Party::Group(group) => self.members_since(group, date).await?,
        };
        users.retain(|user| *user != message.sender_id);
        // In parts, since logins wait while the crowd is held.
        let absent = |some: &[UserId]| {
            let crowd = self.presence.crowd();
            Vec::from_iter(some.iter().copied().filter(|user| !crowd.was_online(*user, date)))
        };
        Ok(users.chunks(1024).flat_map(absent).collect())
    }
}
