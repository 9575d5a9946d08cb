//! Asking to be friends.

use turms_proto::*;

use super::{Regard, new_relationship};
use crate::config::Notice;
use crate::model::PetitionStatus::*;
use crate::model::{FRIEND_REQUEST, FriendRequest, List, Relationship, UserId, UserList};
use crate::service::check::{ensure, legal};
use crate::service::entity::{some, unseen};
use crate::service::tell::Reach;
use crate::service::{Result, Tx};
use crate::store::Source;

impl Tx<'_> {
    /// Request 200.
    pub(in crate::service) async fn create_friend_request(
        &mut self,
        me: UserId,
        request: &CreateFriendRequestRequest,
    ) -> Result<DataKind> {
        let other = request.recipient_id;
        let petition: FriendRequest = self.draft_petition(me, Some(other), None, &request.content)?;
        legal(other != me, "a user cannot ask themselves")?;
        let is_blocked = Regard::of(self.get((other, me)).await?.as_ref()) == Regard::Blocked;
        ensure(!is_blocked, Code::BLOCKED_USER_TO_SEND_FRIEND_REQUEST)?;
        self.ensure_user(other).await?;
        let may_ask_again = self.settings.user.friend_request.may_ask_again;
        let barring: &[_] = if may_ask_again { &[Pending] } else { &[Pending, Declined, Ignored] };
        self.tell(|it| it.friend_request_created, |it| it.party([other]));
        self.submit(petition, barring, Code::CREATE_EXISTING_FRIEND_REQUEST).await.map(DataKind::Long)
    }

    /// Request 203.
    pub(in crate::service) async fn recall_friend_request(
        &mut self,
        me: UserId,
        request: &DeleteFriendRequestRequest,
    ) -> Result {
        ensure(self.settings.user.friend_request.sender_may_recall, Code::RECALLING_FRIEND_REQUEST_IS_DISABLED)?;
        let petition = self.get::<FriendRequest>(request.request_id).await?.filter(|it| it.sender_id == me);
        let petition = petition.ok_or(Code::NOT_SENDER_TO_RECALL_FRIEND_REQUEST)?;
        self.tell(|it| it.friend_request_recalled, |it| it.party(petition.receiver_id));
        self.settle(me, &petition, None, Code::RECALL_NON_PENDING_FRIEND_REQUEST).await
    }

    /// Request 210.
    pub(in crate::service) async fn answer_friend_request(
        &mut self,
        me: UserId,
        request: &UpdateFriendRequestRequest,
    ) -> Result {
        let reply = self.draft_reply::<FRIEND_REQUEST>(request.response_action, request.reason.as_deref())?;
        let petition = self.get::<FriendRequest>(request.request_id).await?.filter(|it| it.receiver_id == Some(me));
        let petition = petition.ok_or(Code::NOT_RECIPIENT_TO_UPDATE_FRIEND_REQUEST)?;
        self.settle(me, &petition, Some(&reply), Code::UPDATE_NON_PENDING_FRIEND_REQUEST).await?;
        let sender = petition.sender_id;
        self.tell(|it| it.friend_request_replied, |it| it.party((reply.status != Ignored).then_some(sender)));
        if reply.status == Accepted {
            self.befriend(me, sender).await?;
            self.befriend(sender, me).await?;
        }
        Ok(())
    }

    /// What the owner has recorded of the other stays, a block too.
    async fn befriend(&mut self, owner: UserId, other: UserId) -> Result {
        let mut relationship =
            self.get::<Relationship>((owner, other)).await?.unwrap_or(new_relationship(owner, other));
        if relationship.group_indexes.insert(0) {
            let added = CreateRelationshipRequest { user_id: other, group_index: Some(0), ..Default::default() };
            self.tell(
                |it| Notice { own: false, ..it.one_sided_relationship_group_member_added },
                |it| it.party([other]).saying(RequestKind::CreateRelationship(added)).reach(Reach::WithCaller),
            );
        }
        self.save(&relationship).await.map(drop)
    }

    /// Request 206.
    pub(in crate::service) async fn query_friend_requests(
        &mut self,
        me: UserId,
        request: &QueryFriendRequestsRequest,
    ) -> Result<DataKind> {
        let (list, index) = match request.are_sent_by_me {
            true => (UserList::SentFriendRequests, FriendRequest::BY_SENDER),
            false => (UserList::ReceivedFriendRequests, FriendRequest::BY_RECEIVER),
        };
        let stamp = self.stamp(List::OfUser(me, list)).await?;
        let (found, settings) = (self.store.list(Source::index(index, [me])).await?, &self.settings);
        // An expiry changes the list too, with no write.
        let expired = found.iter().filter(|it| it.status == Pending && !it.is_pending(settings));
        let last_expiry = expired.filter_map(|it| it.expiration_date(settings)).max();
        let last_updated_date = unseen(stamp.max(last_expiry), request.last_updated_date)?;
        let to_wire = |it: FriendRequest| UserFriendRequest {
            id: Some(it.id),
            creation_date: Some(it.creation_date),
            request_status: it.wire_status(settings),
            expiration_date: it.expiration_date(settings),
            requester_id: Some(it.sender_id),
            recipient_id: it.receiver_id,
            content: Some(it.content.into()),
            reason: it.reason.map(Into::into),
            ..Default::default()
        };
        let user_friend_requests = some(found.into_iter().map(to_wire))?;
        Ok(DataKind::UserFriendRequestsWithVersion(UserFriendRequestsWithVersion {
            user_friend_requests,
            last_updated_date,
        }))
    }
}
