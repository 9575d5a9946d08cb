//! What friend requests, invitations and join requests share.

use std::any::Any;
use turms_proto::{Code, RequestStatus, ResponseAction};

use super::check::{ensure, known, legal, max_length};
use super::{Entity, Result, Tx};
use crate::config::Settings;
use crate::model::*;
use crate::store::Source;

pub(super) struct Terms {
    max_content: u32,
    max_reason: u32,
    lifetime_seconds: i32,
    pub deletes_expired: bool,
}

impl<const KIND: usize> Petition<KIND> {
    pub(super) fn terms(settings: &Settings) -> Terms {
        macro_rules! terms {
            ($it:expr) => {
                Terms {
                    max_content: $it.max_content_length,
                    max_reason: $it.max_response_reason_length,
                    lifetime_seconds: $it.expire_after_seconds,
                    deletes_expired: $it.deletes_expired,
                }
            };
        }
        match KIND {
            FRIEND_REQUEST => terms!(settings.user.friend_request),
            INVITATION => terms!(settings.group.invitation),
            _ => terms!(settings.group.join_request),
        }
    }

    pub fn expiration_date(&self, settings: &Settings) -> Option<Millis> {
        let seconds = Self::terms(settings).lifetime_seconds;
        (seconds > 0).then(|| self.creation_date.saturating_add(Millis::from(seconds) * 1000))
    }

    /// Expiry is not stored.
    pub fn present_status(&self, settings: &Settings) -> PetitionStatus {
        let is_over = self.expiration_date(settings).is_some_and(|date| date <= now());
        if is_over && self.status == PetitionStatus::Pending { PetitionStatus::Expired } else { self.status }
    }

    pub(super) fn is_pending(&self, settings: &Settings) -> bool {
        self.present_status(settings) == PetitionStatus::Pending
    }

    pub(super) fn wire_status(&self, settings: &Settings) -> Option<RequestStatus> {
        Some(RequestStatus(self.present_status(settings) as i32))
    }

    fn lists(&self) -> impl Iterator<Item = List> + use<KIND> {
        let (sent, received, of_group) = match KIND {
            FRIEND_REQUEST => (UserList::SentFriendRequests, Some(UserList::ReceivedFriendRequests), None),
            INVITATION => {
                (UserList::SentInvitations, Some(UserList::ReceivedInvitations), Some(GroupList::Invitations))
            }
            _ => (UserList::SentJoinRequests, None, Some(GroupList::JoinRequests)),
        };
        let received = self.receiver_id.zip(received).map(|(user, list)| List::OfUser(user, list));
        let of_group = self.group_id.zip(of_group).map(|(group, list)| List::OfGroup(group, list));
        [Some(List::OfUser(self.sender_id, sent)), received, of_group].into_iter().flatten()
    }
}

impl<const KIND: usize> Entity for Petition<KIND> {
    fn check(&self, settings: &Settings) -> Result {
        let terms = Self::terms(settings);
        max_length("content", Some(&self.content), terms.max_content)?;
        max_length("reason", self.reason.as_deref(), terms.max_reason)
    }

    async fn follow(tx: &mut Tx<'_>, old: Option<&Self>, new: Option<&Self>) -> Result {
        let is_to_oneself = KIND == FRIEND_REQUEST && new.is_some_and(|it| it.receiver_id == Some(it.sender_id));
        legal(!is_to_oneself, "a user cannot ask themselves")?;
        let [was, is] = [old, new].map(|it| it.and_then(|it| (it as &dyn Any).downcast_ref::<FriendRequest>()));
        tx.report(|| Step::of(was, is).map(|(step, it)| Happening::FriendRequest(step, it)));
        for list in Vec::from_iter(old.into_iter().chain(new).flat_map(Self::lists)) {
            tx.bump(list).await?;
        }
        Ok(())
    }
}

/// A checked answer to a petition.
pub(super) struct Reply {
    pub status: PetitionStatus,
    reason: Option<String>,
}

impl Tx<'_> {
    pub(super) fn draft_petition<const KIND: usize>(
        &self,
        sender_id: UserId,
        receiver_id: Option<UserId>,
        group_id: Option<GroupId>,
        content: &str,
    ) -> Result<Petition<KIND>> {
        let (content, creation_date) = (content.into(), now());
        let petition = Petition { sender_id, receiver_id, group_id, content, creation_date, ..Petition::default() };
        petition.check(&self.settings).map(|()| petition)
    }

    /// Stores it and returns its id, unless an earlier one about the same thing has a status that bars it.
    pub(super) async fn submit<const KIND: usize>(
        &mut self,
        mut petition: Petition<KIND>,
        barring: &[PetitionStatus],
        barred: Code,
    ) -> Result<i64> {
        self.user_ledger(petition.sender_id).await?;
        let earlier = self.store.list(Source::index(Petition::<KIND>::BY_SUBJECT, [petition.subject()])).await?;
        ensure(!earlier.iter().any(|it| barring.contains(&it.present_status(&self.settings))), barred)?;
        petition.id = self.new_id::<Petition<KIND>>().await?;
        self.save(&petition).await.map(|_| petition.id)
    }

    pub(super) fn draft_reply<const KIND: usize>(&self, action: ResponseAction, reason: Option<&str>) -> Result<Reply> {
        let statuses = [PetitionStatus::Accepted, PetitionStatus::Declined, PetitionStatus::Ignored];
        let status = known(statuses.get(action.0 as usize).copied())?;
        max_length("reason", reason, Petition::<KIND>::terms(&self.settings).max_reason)?;
        Ok(Reply { status, reason: reason.map(Into::into) })
    }

    /// Answers it, or with no reply recalls it.
    pub(super) async fn settle<const KIND: usize>(
        &mut self,
        me: UserId,
        petition: &Petition<KIND>,
        reply: Option<&Reply>,
        not_pending: Code,
    ) -> Result {
        ensure(petition.is_pending(&self.settings), not_pending)?;
        let settled = Petition {
            status: reply.map_or(PetitionStatus::Canceled, |reply| reply.status),
            reason: reply.and_then(|reply| reply.reason.clone()),
            response_date: reply.map(|_| now()),
            receiver_id: if KIND == JOIN_REQUEST { Some(me) } else { petition.receiver_id },
            ..petition.clone()
        };
        self.save::<Petition<KIND>>(&settled).await.map(drop)
    }
}
