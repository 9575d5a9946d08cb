//! Removals that can be too large for one write: what a departed user or group leaves, and what has expired.

use super::{Result, Service, Tx};
use crate::model::*;
use crate::store::{Record, Source};

const REMOVALS_PER_WRITE: usize = 256;

#[derive(Clone, Copy)]
enum Doomed {
    Member((GroupId, UserId)),
    GroupRead((GroupId, UserId)),
    Sequence((i64, Party)),
    Relationship((UserId, UserId)),
    Folder((UserId, i32)),
    PrivateRead((UserId, UserId)),
    ConversationSettings((UserId, Party)),
    Reaction((MessageId, UserId)),
    /// The last of it.
    Departed(Party),
}

struct Broom<'a> {
    service: &'a Service,
    doomed: Vec<Doomed>,
}

impl Service {
    /// Finishes every departure. One that fails or is cut short is found again by the next sweep.
    pub async fn sweep(&self) {
        let (_turn, mut broom) = (self.sweeping.lock().await, Broom { service: self, doomed: Vec::new() });
        if let Err(error) = broom.clear_departed().await.and(self.clear_litter().await) {
            tracing::warn!("cannot finish a deletion yet: {error}");
        }
    }

    pub async fn delete_expired_petitions<const KIND: usize>(&self) -> Result {
        let settings = self.settings().clone();
        let is_expired = |it: &Petition<KIND>| it.present_status(&settings) == PetitionStatus::Expired;
        let mut scan = self.store.scan(Source::<Petition<KIND>>::all());
        while Petition::<KIND>::terms(&settings).deletes_expired
            && let Some(chunk) = scan.next().await?
        {
            let remove = async |tx: &mut Tx<'_>, id: &i64| {
                Ok(tx.get(*id).await?.as_ref().is_some_and(is_expired) && tx.remove::<Petition<KIND>>(*id).await?)
            };
            self.in_steps(&Vec::from_iter(chunk.iter().filter(|it| is_expired(it)).map(|it| it.id)), remove).await?;
        }
        Ok(())
    }

    /// Erases the messages that are past the retention period, and the reactions to all that are erased.
    pub async fn erase_old_messages(&self) -> Result {
        let hours @ 1.. = self.settings().message.message_retention_period_hours else { return Ok(()) };
        // What the chat events have yet to report stays.
        let reported = self.store.get::<Reported>(0).await?.filter(|_| self.settings().events.enabled);
        let end = reported.map_or(Millis::MAX, |reported| reported.date);
        self.store.expire_messages(end.min(now() - Millis::from(hours) * 3_600_000)).await?;
        let (mut scan, mut broom) =
            (self.store.scan(Source::<Reaction>::all()), Broom { service: self, doomed: Vec::new() });
        while let Some(chunk) = scan.next().await? {
            for reactions in chunk.chunk_by(|a, b| a.message_id == b.message_id) {
                if self.store.messages(vec![reactions[0].message_id]).await?.is_empty() {
                    broom.add(reactions.iter().map(|it| Doomed::Reaction(it.id())).collect()).await?;
                }
            }
        }
        broom.flush().await
    }

    pub(super) async fn delete_reactions(&self, messages: Vec<MessageId>) -> Result {
        let mut broom = Broom { service: self, doomed: Vec::new() };
        broom.add_all(Source::<Reaction>::families(messages), Doomed::Reaction).await?;
        broom.flush().await
    }
}

impl Broom<'_> {
    async fn clear_departed(&mut self) -> Result {
        for Departed(party) in self.service.store.list(Source::all()).await? {
            match party {
                Party::User(user) => self.clear_user(user).await?,
                Party::Group(group) => {
                    self.add_all(Source::<Member>::families([group]), Doomed::Member).await?;
                    self.add_all(Source::<GroupRead>::families([group]), Doomed::GroupRead).await?;
                    self.add(vec![Doomed::Sequence(Sequence::id_of(0, party))]).await?;
                }
            }
            self.add(vec![Doomed::Departed(party)]).await?;
        }
        self.flush().await
    }

    async fn clear_user(&mut self, user: UserId) -> Result {
        self.add_all(Source::<Relationship>::families([user]), Doomed::Relationship).await?;
        self.add_all(Source::index(Relationship::BY_RELATED_USER, [user]), Doomed::Relationship).await?;
        self.add_all(Source::<Folder>::families([user]), Doomed::Folder).await?;
        self.add_all(Source::<ConversationSettings>::families([user]), Doomed::ConversationSettings).await?;
        self.add_all(Source::<PrivateRead>::families([user]), Doomed::PrivateRead).await?;
        self.add_all(Source::<Membership>::families([user]), |(user, group)| Doomed::GroupRead((group, user))).await?;
        self.add_all(Source::<Membership>::families([user]), |(user, group)| Doomed::Member((group, user))).await?;
        for peer in self.service.store.exchanges(user, None).await?.into_iter().map(|it| it.peer) {
            self.add(vec![
                Doomed::PrivateRead((user, peer)),
                Doomed::Sequence(Sequence::id_of(user, Party::User(peer))),
            ])
            .await?;
        }
        Ok(())
    }

    async fn add_all<R: Record>(&mut self, source: Source<R>, doom: fn(R::Id) -> Doomed) -> Result {
        let mut scan = self.service.store.scan(source);
        while let Some(chunk) = scan.next().await? {
            self.add(chunk.iter().map(Record::id).map(doom).collect()).await?;
        }
        Ok(())
    }

    async fn add(&mut self, mut doomed: Vec<Doomed>) -> Result {
        self.doomed.append(&mut doomed);
        if self.doomed.len() >= REMOVALS_PER_WRITE { self.flush().await } else { Ok(()) }
    }

    async fn flush(&mut self) -> Result {
        let (mut tx, doomed) = (Tx::new(self.service, None), std::mem::take(&mut self.doomed));
        loop {
            for &doomed in &doomed {
                tx.clear(doomed).await?;
            }
            if tx.commit_without_sweep().await? {
                return Ok(());
            }
        }
    }
}

impl Tx<'_> {
    async fn clear(&mut self, doomed: Doomed) -> Result {
        match doomed {
            Doomed::Member(id) => _ = self.remove::<Member>(id).await?,
            Doomed::Relationship(id) => _ = self.remove::<Relationship>(id).await?,
            Doomed::Folder(id) => _ = self.remove::<Folder>(id).await?,
            Doomed::GroupRead(id) => self.records.delete::<GroupRead>(id).await?,
            Doomed::Sequence(id) => self.records.delete::<Sequence>(id).await?,
            Doomed::ConversationSettings(id) => self.records.delete::<ConversationSettings>(id).await?,
            Doomed::Reaction(id) => self.records.delete::<Reaction>(id).await?,
            Doomed::PrivateRead((owner, peer)) => self.set_read(owner, Party::User(peer), None).await?,
            Doomed::Departed(party) => {
                if let Party::User(user) = party {
                    self.records.delete::<UserSettings>(user).await?;
                    self.records.delete::<UserLedger>(user).await?;
                }
                let bucket = party.user().map_or(Bucket::GroupPicture, |_| Bucket::UserPicture);
                self.remove::<StoredFile>((party.id(), bucket as u8)).await?;
                self.records.delete::<Departed>((0, party)).await?;
            }
        }
        Ok(())
    }
}
