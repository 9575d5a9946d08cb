//! Read dates and typing.

use std::collections::{BTreeMap, BTreeSet};

use turms_proto::*;

use super::check::{ensure, set_of};
use super::contact::Regard;
use super::tell::Telling;
use super::tx::Effect;
use super::{Refusal, Result, Service, Tx};
use crate::config::Notice;
use crate::model::*;
use crate::store::Source;

/// The user, if a request names both.
pub(super) fn user_or_group(user: Option<UserId>, group: Option<GroupId>) -> Result<Party> {
    user.map(Party::User).or(group.map(Party::Group)).ok_or(Refusal::illegal("a user_id or a group_id is needed"))
}

impl Service {
    /// How far the owner has read each of those peers, or else of all.
    pub async fn private_read_dates(
        &self,
        owner: UserId,
        peers: Option<BTreeSet<UserId>>,
    ) -> Result<BTreeMap<UserId, Millis>> {
        let source =
            peers.as_ref().map_or(Source::families([owner]), |it| Source::ids(it.iter().map(|peer| (owner, *peer))));
        let stored: BTreeMap<_, PrivateRead> =
            self.store.list(source).await?.into_iter().map(|it: PrivateRead| (it.peer_id, it)).collect();
        let sent: Map<_, _> =
            self.store.exchanges(owner, peers).await?.iter().map(|it| (it.peer, it.own_read)).collect();
        let read = |peer: &UserId| {
            Some((*peer, PrivateRead::with_sends(stored.get(peer), sent.get(peer).copied().flatten())?.date))
        };
        Ok(stored.keys().chain(sent.keys()).filter_map(read).collect())
    }

    pub async fn group_read_dates(&self, group: GroupId) -> Result<BTreeMap<UserId, Millis>> {
        Ok(self
            .store
            .list(Source::<GroupRead>::families([group]))
            .await?
            .iter()
            .map(|it| (it.user_id, it.read.date))
            .collect())
    }
}

impl Tx<'_> {
    /// Whatever was there before. `None` removes it.
    pub async fn set_read(&mut self, user: UserId, conversation: Party, read: Option<Read>) -> Result {
        match conversation {
            Party::User(peer_id) => {
                let set_at = self.position().await?;
                self.records.put(&PrivateRead { owner_id: user, peer_id, read, set_at }).await?
            }
            Party::Group(group_id) => {
                let record = read.map(|read| GroupRead { group_id, user_id: user, read });
                self.records.set((group_id, user), record.as_ref()).await?;
            }
        }
        Ok(())
    }

    /// Moves my read to the date, or else to now, and returns the date that holds. `sent` is what my sends have marked.
    async fn advance_read(
        &mut self,
        me: UserId,
        with: Party,
        sent: Option<Read>,
        date: Option<Millis>,
    ) -> Result<Millis> {
        let old = match with {
            Party::User(peer) => PrivateRead::with_sends(self.get((me, peer)).await?.as_ref(), sent),
            Party::Group(group) => self.get::<GroupRead>((group, me)).await?.map(|it| it.read),
        };
        let old_date = old.map_or(Millis::MIN, |old| old.date);
        let new = match date.map(|date| date.min(now())) {
            None => Read { date: now().max(old_date), end: Some(self.position().await?) },
            Some(date) if date > old_date || self.settings.conversation.read_date_may_fall => Read { date, end: None },
            Some(_) => return Ok(old_date),
        };
        self.set_read(me, with, Some(new)).await.map(|()| new.date)
    }

    pub(super) async fn mark_read(&mut self, me: UserId, conversations: BTreeSet<Party>) -> Result {
        for conversation in conversations {
            self.advance_read(me, conversation, None, None).await?;
        }
        Ok(())
    }

    /// Request 6.
    pub(super) async fn update_read_date(&mut self, me: UserId, request: &UpdateConversationRequest) -> Result {
        let (with, mut sent) = (user_or_group(request.user_id, request.group_id)?, None);
        ensure(self.settings.conversation.has_receipts, Code::UPDATING_READ_DATE_IS_DISABLED)?;
        let notice = match with {
            Party::User(peer) => {
                let exchange = self.store.exchanges(me, Some([peer].into())).await?.pop();
                let Some(exchange) = exchange.filter(|it| it.has_peer_sent) else { return Ok(()) };
                sent = exchange.own_read;
                self.settings.notices.private_conversation_read_date_updated
            }
            Party::Group(group) => {
                let (_, rules) =
                    self.live_group(group, Code::UPDATING_READ_DATE_OF_NONEXISTENT_GROUP_CONVERSATION).await?;
                let is_member = self.has::<Member>((group, me)).await?;
                ensure(is_member, Code::NOT_GROUP_MEMBER_TO_UPDATE_READ_DATE_OF_GROUP_CONVERSATION)?;
                ensure(rules.enable_read_receipt, Code::UPDATING_READ_DATE_IS_DISABLED_BY_GROUP)?;
                self.settings.notices.group_conversation_read_date_updated
            }
        };
        let date = (!self.settings.conversation.use_server_time).then_some(request.read_date);
        let read_date = self.advance_read(me, with, sent, date).await?;
        let relayed = RequestKind::UpdateConversation(UpdateConversationRequest { read_date, ..request.clone() });
        self.then(Effect::Tell(Telling::of(notice).party(with.user()).group(with.group()).saying(relayed)));
        Ok(())
    }

    /// Request 5.
    pub(super) async fn query_read_dates(
        &mut self,
        me: UserId,
        request: &QueryConversationsRequest,
    ) -> Result<DataKind> {
        let (users, groups, mut found) =
            (set_of(&request.user_ids)?, set_of(&request.group_ids)?, Conversations::default());
        ensure(!users.is_empty() || !groups.is_empty(), Code::NO_CONTENT)?;
        if users.is_empty() {
            self.records.prefetch::<Member>(groups.iter().map(|group| (*group, me))).await?;
            for group_id in groups {
                if self.has::<Member>((group_id, me)).await? {
                    let member_id_to_read_date = self.service.group_read_dates(group_id).await?;
                    let dates = GroupConversation { group_id, member_id_to_read_date, ..Default::default() };
                    found.group_conversations.extend(Some(dates).filter(|it| !it.member_id_to_read_date.is_empty()));
                }
            }
            return Ok(DataKind::Conversations(found));
        }
        let exchanges = self.store.exchanges(me, Some(users.clone())).await?;
        let sent: Map<_, _> = exchanges.iter().map(|it| (it.peer, it.peer_read)).collect();
        self.records.prefetch::<PrivateRead>(users.iter().map(|owner| (*owner, me))).await?;
        for owner_id in users {
            let (stored, sent) = (self.get((owner_id, me)).await?, sent.get(&owner_id).copied().flatten());
            if let Some(Read { date: read_date, .. }) = PrivateRead::with_sends(stored.as_ref(), sent) {
                found.private_conversations.push(PrivateConversation {
                    owner_id,
                    target_id: me,
                    read_date,
                    ..Default::default()
                });
            }
        }
        Ok(DataKind::Conversations(found))
    }

    /// Request 7.
    pub(super) async fn relay_typing(&mut self, me: UserId, request: &UpdateTypingStatusRequest) -> Result {
        ensure(self.settings.conversation.has_typing, Code::UPDATING_TYPING_STATUS_IS_DISABLED)?;
        let to = if request.is_group_message { Party::Group(request.to_id) } else { Party::User(request.to_id) };
        match to {
            Party::Group(group) => {
                ensure(self.store.roster(group).await?.has(me), Code::NOT_GROUP_MEMBER_TO_SEND_TYPING_STATUS)?;
            }
            Party::User(peer) => {
                ensure(
                    self.service.regard(peer, me).await? == Regard::Contact,
                    Code::NOT_FRIEND_TO_SEND_TYPING_STATUS,
                )?;
            }
        }
        self.tell(|_| Notice { party: true, ..Notice::default() }, |it| it.recipients(to));
        Ok(())
    }
}
