//! Invitations and join requests.

use turms_proto::*;

use super::permit;
use crate::model::PetitionStatus::{Accepted, Pending};
use crate::model::*;
use crate::service::check::ensure;
use crate::service::entity::some;
use crate::service::{Result, Tx};
use crate::store::{Index, Source};

impl Tx<'_> {
    /// Request 501.
    pub(in crate::service) async fn create_invitation(
        &mut self,
        me: UserId,
        request: &CreateGroupInvitationRequest,
    ) -> Result<DataKind> {
        let (group, invitee) = (request.group_id, request.invitee_id);
        let invitation: Invitation = self.draft_petition(me, Some(invitee), Some(group), &request.content)?;
        let my_role = self.role(group, me).await?;
        ensure(my_role.is_some(), Code::NOT_GROUP_MEMBER_TO_SEND_GROUP_INVITATION)?;
        let (_, rules) = self.live_group(group, Code::ADD_USER_TO_INACTIVE_GROUP).await?;
        let codes = [
            Code::NOT_GROUP_OWNER_TO_SEND_GROUP_INVITATION,
            Code::NOT_GROUP_OWNER_OR_MANAGER_TO_SEND_GROUP_INVITATION,
            Code::NOT_GROUP_MEMBER_TO_SEND_GROUP_INVITATION,
        ];
        permit(rules.invitation.inviters(), my_role, codes)?;
        ensure(!self.has::<Member>((group, invitee)).await?, Code::SEND_GROUP_INVITATION_TO_GROUP_MEMBER)?;
        ensure(!self.has::<GroupBlock>((group, invitee)).await?, Code::SEND_GROUP_INVITATION_TO_BLOCKED_USER)?;
        ensure(rules.invitation.needs_approval(), Code::SEND_GROUP_INVITATION_TO_GROUP_NOT_REQUIRING_USERS_APPROVAL)?;
        self.ensure_user(invitee).await?;
        self.tell(|it| it.group_invitation_added, |it| it.party([invitee]).group([group]));
        self.submit(invitation, &[Pending], Code::RECORD_CONTAINS_DUPLICATE_KEY).await.map(DataKind::Long)
    }

    /// Request 504.
    pub(in crate::service) async fn recall_invitation(
        &mut self,
        me: UserId,
        request: &DeleteGroupInvitationRequest,
    ) -> Result {
        let rules = &self.settings.group.invitation;
        let (by_sender, by_staff) = (rules.sender_may_recall, rules.staff_may_recall);
        ensure(by_sender || by_staff, Code::RECALLING_GROUP_INVITATION_IS_DISABLED)?;
        let barred = match by_sender {
            true => Code::NOT_GROUP_OWNER_OR_MANAGER_OR_SENDER_TO_RECALL_GROUP_INVITATION,
            false => Code::NOT_GROUP_OWNER_OR_MANAGER_TO_RECALL_GROUP_INVITATION,
        };
        let invitation = self.get::<Invitation>(request.invitation_id).await?.ok_or(barred)?;
        let is_staff = Circle::Staff.has(self.role(invitation.group_id.ok_or(barred)?, me).await?);
        ensure(by_sender && invitation.sender_id == me || by_staff && is_staff, barred)?;
        self.tell(|it| it.group_invitation_recalled, |it| it.party(invitation.receiver_id).group(invitation.group_id));
        self.settle(me, &invitation, None, Code::RECALL_NON_PENDING_GROUP_INVITATION).await
    }

    /// Request 510.
    pub(in crate::service) async fn answer_invitation(
        &mut self,
        me: UserId,
        request: &UpdateGroupInvitationRequest,
    ) -> Result {
        let reply = self.draft_reply::<INVITATION>(request.response_action, request.reason.as_deref())?;
        let invitation = self.get::<Invitation>(request.invitation_id).await?.filter(|it| it.receiver_id == Some(me));
        let invitation = invitation.ok_or(Code::NOT_INVITEE_TO_UPDATE_GROUP_INVITATION)?;
        self.settle(me, &invitation, Some(&reply), Code::UPDATE_NON_PENDING_GROUP_INVITATION).await?;
        self.tell(|it| it.group_invitation_replied, |it| it.party([invitation.sender_id]).group(invitation.group_id));
        match invitation.group_id {
            Some(group) if reply.status == Accepted => self.admit(group, me).await,
            _ => Ok(()),
        }
    }

    /// Request 507.
    pub(in crate::service) async fn query_invitations(
        &mut self,
        me: UserId,
        request: &QueryGroupInvitationsRequest,
    ) -> Result<DataKind> {
        let (list, index) = match (request.group_id, request.are_sent_by_me) {
            (Some(group), _) => {
                self.ensure_staff(group, me, Code::NOT_GROUP_OWNER_OR_MANAGER_TO_QUERY_GROUP_INVITATION).await?;
                (List::OfGroup(group, GroupList::Invitations), Invitation::BY_GROUP)
            }
            (None, Some(true)) => (List::OfUser(me, UserList::SentInvitations), Invitation::BY_SENDER),
            (None, _) => (List::OfUser(me, UserList::ReceivedInvitations), Invitation::BY_RECEIVER),
        };
        let (found, last_updated_date) = self.petitions(list, index, request.last_updated_date).await?;
        let to_wire = |it: Invitation| GroupInvitation {
            id: Some(it.id),
            creation_date: Some(it.creation_date),
            status: it.wire_status(&self.settings),
            expiration_date: it.expiration_date(&self.settings),
            group_id: it.group_id,
            inviter_id: Some(it.sender_id),
            invitee_id: it.receiver_id,
            content: Some(it.content.into()),
            ..Default::default()
        };
        let group_invitations = found.into_iter().map(to_wire).collect();
        Ok(DataKind::GroupInvitationsWithVersion(GroupInvitationsWithVersion { group_invitations, last_updated_date }))
    }

    /// Request 502.
    pub(in crate::service) async fn create_join_request(
        &mut self,
        me: UserId,
        request: &CreateGroupJoinRequestRequest,
    ) -> Result<DataKind> {
        let group = request.group_id;
        let petition: JoinRequest = self.draft_petition(me, None, Some(group), &request.content)?;
        ensure(!self.has::<Member>((group, me)).await?, Code::GROUP_MEMBER_SEND_GROUP_JOIN_REQUEST)?;
        ensure(!self.has::<GroupBlock>((group, me)).await?, Code::BLOCKED_USER_SEND_GROUP_JOIN_REQUEST)?;
        let join = self.live_group(group, Code::SEND_GROUP_JOIN_REQUEST_TO_INACTIVE_GROUP).await?.1.join;
        ensure(
            join != JoinStrategy::MembershipRequest,
            Code::SEND_GROUP_JOIN_REQUEST_TO_GROUP_USING_MEMBERSHIP_REQUEST,
        )?;
        ensure(join != JoinStrategy::Invitation, Code::SEND_GROUP_JOIN_REQUEST_TO_GROUP_USING_INVITATION)?;
        ensure(join != JoinStrategy::Question, Code::SEND_GROUP_JOIN_REQUEST_TO_GROUP_USING_QUESTION)?;
        self.tell(|it| it.group_join_request_created, |it| it.group([group]));
        self.submit(petition, &[Pending], Code::RECORD_CONTAINS_DUPLICATE_KEY).await.map(DataKind::Long)
    }

    /// Request 505.
    pub(in crate::service) async fn recall_join_request(
        &mut self,
        me: UserId,
        request: &DeleteGroupJoinRequestRequest,
    ) -> Result {
        ensure(self.settings.group.join_request.sender_may_recall, Code::RECALLING_GROUP_JOIN_REQUEST_IS_DISABLED)?;
        let petition = self.get::<JoinRequest>(request.request_id).await?.filter(|it| it.sender_id == me);
        let petition = petition.ok_or(Code::NOT_SENDER_TO_RECALL_GROUP_JOIN_REQUEST)?;
        self.tell(|it| it.group_join_request_recalled, |it| it.group(petition.group_id));
        self.settle(me, &petition, None, Code::RECALL_NON_PENDING_GROUP_JOIN_REQUEST).await
    }

    /// Request 512.
    pub(in crate::service) async fn answer_join_request(
        &mut self,
        me: UserId,
        request: &UpdateGroupJoinRequestRequest,
    ) -> Result {
        let reply = self.draft_reply::<JOIN_REQUEST>(request.response_action, request.reason.as_deref())?;
        let barred = Code::NOT_GROUP_OWNER_OR_MANAGER_TO_UPDATE_GROUP_JOIN_REQUEST;
        let petition = self.get::<JoinRequest>(request.request_id).await?.ok_or(barred)?;
        let group = petition.group_id.ok_or(barred)?;
        self.ensure_staff(group, me, barred).await?;
        self.settle(me, &petition, Some(&reply), Code::UPDATE_NON_PENDING_GROUP_JOIN_REQUEST).await?;
        self.tell(|it| it.group_join_request_replied, |it| it.party([petition.sender_id]).group([group]));
        if reply.status == Accepted { self.admit(group, petition.sender_id).await } else { Ok(()) }
    }

    /// Request 508.
    pub(in crate::service) async fn query_join_requests(
        &mut self,
        me: UserId,
        request: &QueryGroupJoinRequestsRequest,
    ) -> Result<DataKind> {
        let (list, index) = match request.group_id {
            Some(group) => {
                self.ensure_staff(group, me, Code::NOT_GROUP_OWNER_OR_MANAGER_TO_QUERY_GROUP_JOIN_REQUEST).await?;
                (List::OfGroup(group, GroupList::JoinRequests), JoinRequest::BY_GROUP)
            }
            None => (List::OfUser(me, UserList::SentJoinRequests), JoinRequest::BY_SENDER),
        };
        let (found, last_updated_date) = self.petitions(list, index, request.last_updated_date).await?;
        let to_wire = |it: JoinRequest| GroupJoinRequest {
            id: Some(it.id),
            creation_date: Some(it.creation_date),
            status: it.wire_status(&self.settings),
            expiration_date: it.expiration_date(&self.settings),
            group_id: it.group_id,
            requester_id: Some(it.sender_id),
            responder_id: it.receiver_id,
            content: Some(it.content.into()),
            ..Default::default()
        };
        let group_join_requests = found.into_iter().map(to_wire).collect();
        Ok(DataKind::GroupJoinRequestsWithVersion(GroupJoinRequestsWithVersion {
            group_join_requests,
            last_updated_date,
        }))
    }

    async fn petitions<const KIND: usize>(
        &mut self,
        list: List,
        index: Index<Petition<KIND>>,
        seen: Option<Millis>,
    ) -> Result<(Vec<Petition<KIND>>, Option<Millis>)> {
        let (List::OfUser(owner, _) | List::OfGroup(owner, _), version) = (list, self.version(list, seen).await?);
        Ok((some(self.store.list(Source::index(index, [owner])).await?)?, version))
    }
}
