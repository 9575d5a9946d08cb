//! A group's members.

use std::collections::BTreeSet;

use turms_proto::*;

use super::permit;
use crate::config::{Notice, Settings};
use crate::model::*;
use crate::service::check::{MAX_NAME, assign, ensure, is_ahead, known, legal, max_count, max_length, set_of};
use crate::service::entity::{some, step};
use crate::service::tell::Reach;
use crate::service::{Entity, Result, Tx};
use crate::store::Source;

/// In one request that adds or removes.
const MAX_AT_ONCE: usize = 100;

impl Entity for Member {
    fn check(&self, _: &Settings) -> Result {
        max_length("name", self.name.as_deref(), MAX_NAME)
    }

    async fn follow(tx: &mut Tx<'_>, old: Option<&Self>, new: Option<&Self>) -> Result {
        let Some(&Self { group_id, user_id, .. }) = new.or(old) else { return Ok(()) };
        tx.report(|| Step::of(old, new).map(|(step, it)| Happening::Member(step, it)));
        tx.bump(List::OfGroup(group_id, GroupList::Members)).await?;
        let joined @ (1 | -1) = step(old, new, |_| true) else { return Ok(()) };
        if let Some(ledger) = tx.get::<GroupLedger>(group_id).await? {
            tx.records.put(&GroupLedger { members: ledger.members + joined, ..ledger }).await?;
        }
        let membership = match new {
            Some(_) => Some(Membership { user_id, group_id, since: tx.position().await? }),
            None => None,
        };
        tx.records.set((user_id, group_id), membership.as_ref()).await?;
        tx.bump(List::OfUser(user_id, UserList::Groups)).await
    }
}

fn given_role(role: Option<GroupMemberRole>) -> Result<Option<MemberRole>> {
    let role = role.map(|role| known(MemberRole::from_number(role.0))).transpose()?;
    legal(role != Some(MemberRole::Owner), "only a transfer makes an owner").map(|()| role)
}

impl Tx<'_> {
    /// Whether the group can take these users.
    async fn check_room(&mut self, group: GroupId, rules: &GroupType, users: &BTreeSet<UserId>) -> Result {
        self.records.prefetch::<GroupBlock>(users.iter().map(|user| (group, *user))).await?;
        for &user in users {
            ensure(!self.has::<GroupBlock>((group, user)).await?, Code::ADD_BLOCKED_USER_TO_GROUP)?;
        }
        let members = self.get::<GroupLedger>(group).await?.map_or(0, |ledger| ledger.members);
        ensure(
            members.saturating_add(users.len() as i32) <= rules.size_limit,
            Code::ADD_USER_TO_GROUP_WITH_SIZE_LIMIT_REACHED,
        )
    }

    /// The end of an invitation, a join request or a quiz. It does nothing for a member.
    pub(super) async fn admit(&mut self, group_id: GroupId, user_id: UserId) -> Result {
        if self.has::<Member>((group_id, user_id)).await? {
            return Ok(());
        }
        let (_, rules) = self.live_group(group_id, Code::ADD_USER_TO_INACTIVE_GROUP).await?;
        self.check_room(group_id, &rules, &[user_id].into()).await?;
        self.save(&Member { group_id, user_id, role: MemberRole::Member, join_date: now(), ..Member::default() })
            .await?;
        let role = Some(GroupMemberRole::MEMBER);
        let joined = CreateGroupMembersRequest { group_id, user_ids: vec![user_id], role, ..Default::default() };
        self.tell(
            |it| Notice { own: false, ..it.group_member_added },
            |it| {
                it.party([user_id])
                    .group([group_id])
                    .saying(RequestKind::CreateGroupMembers(joined))
                    .reach(Reach::WithCaller)
            },
        );
        Ok(())
    }

    /// Request 11.
    pub(in crate::service) async fn add_members(&mut self, me: UserId, request: &CreateGroupMembersRequest) -> Result {
        let (group_id, users) = (request.group_id, set_of(&request.user_ids)?);
        let (role, is_joining) = (given_role(request.role)?.unwrap_or(MemberRole::Member), users.contains(&me));
        max_count(users.len(), MAX_AT_ONCE)?;
        legal(role <= MemberRole::Member, "a guest cannot be added")?;
        legal(!is_joining || users.len() == 1 && role == MemberRole::Member, "a user joins alone, and as a member")?;
        let (name, mute_end_date) = (request.name.as_deref().map(Into::into), request.mute_end_date);
        let member = Member { group_id, user_id: me, name, role, join_date: now(), mute_end_date };
        member.check(&self.settings)?;
        if users.is_empty() {
            return Ok(());
        }
        let (_, rules) = self.live_group(group_id, Code::ADD_USER_TO_INACTIVE_GROUP).await?;
        if is_joining {
            ensure(rules.join != JoinStrategy::Invitation, Code::USER_JOIN_GROUP_WITHOUT_ACCEPTING_GROUP_INVITATION)?;
            ensure(rules.join != JoinStrategy::Question, Code::USER_JOIN_GROUP_WITHOUT_ANSWERING_GROUP_QUESTION)?;
            ensure(rules.join != JoinStrategy::JoinRequest, Code::USER_JOIN_GROUP_WITHOUT_SENDING_GROUP_JOIN_REQUEST)?;
        } else {
            ensure(!rules.invitation.needs_approval(), Code::ADD_USER_TO_GROUP_REQUIRING_USERS_APPROVAL)?;
            let my_role = self.role(group_id, me).await?;
            ensure(
                role == MemberRole::Member || Circle::Owner.has(my_role),
                Code::NOT_GROUP_OWNER_TO_ADD_GROUP_MANAGER,
            )?;
            let codes = [
                Code::NOT_GROUP_OWNER_TO_ADD_GROUP_MEMBER,
                Code::NOT_GROUP_OWNER_OR_MANAGER_TO_ADD_GROUP_MEMBER,
                Code::NOT_GROUP_MEMBER_TO_ADD_GROUP_MEMBER,
            ];
            permit(rules.invitation.inviters(), my_role, codes)?;
        }
        self.check_room(group_id, &rules, &users).await?;
        self.records.prefetch::<Member>(users.iter().map(|user| (group_id, *user))).await?;
        self.records.prefetch::<Membership>(users.iter().map(|user| (*user, group_id))).await?;
        self.records.prefetch::<User>(users.iter().copied()).await?;
        self.records.prefetch::<UserLedger>(users.iter().copied()).await?;
        for &user_id in &users {
            ensure(!self.has::<Member>((group_id, user_id)).await?, Code::RECORD_CONTAINS_DUPLICATE_KEY)?;
            self.ensure_user(user_id).await?;
            self.save(&Member { user_id, ..member.clone() }).await?;
        }
        self.tell(|it| it.group_member_added, |it| it.party(users).other_members(group_id));
        Ok(())
    }

    /// Request 12.
    pub(in crate::service) async fn remove_members(
        &mut self,
        me: UserId,
        request: &DeleteGroupMembersRequest,
    ) -> Result {
        let (group, listed) = (request.group_id, set_of(&request.member_ids)?);
        max_count(listed.len(), MAX_AT_ONCE)?;
        let mut relayed = request.clone();
        let removed = if let Some(successor) = request.successor_id {
            legal(listed.iter().all(|user| *user == me), "a transfer removes nobody else")?;
            let is_done = self.hand_over(me, group, successor, request.quit_after_transfer).await?;
            Vec::from_iter(is_done.then_some(me))
        } else if listed.contains(&me) {
            legal(listed.len() == 1, "a user quits alone")?;
            let is_owner = Circle::Owner.has(self.role(group, me).await?);
            ensure(!is_owner, Code::GROUP_OWNER_QUIT_WITHOUT_SPECIFYING_SUCCESSOR)?;
            Vec::from_iter(self.remove::<Member>((group, me)).await?.then_some(me))
        } else {
            relayed.member_ids = self.expel(me, group, listed).await?;
            relayed.member_ids.clone()
        };
        if !removed.is_empty() {
            let relayed = RequestKind::DeleteGroupMembers(relayed);
            self.tell(|it| it.group_member_removed, |it| it.party(removed).group([group]).saying(relayed));
        }
        Ok(())
    }

    /// Returns those who were members.
    async fn expel(&mut self, me: UserId, group: GroupId, users: BTreeSet<UserId>) -> Result<Vec<UserId>> {
        let mut removed = Vec::new();
        for user in users {
            let my_role = self.ensure_staff(group, me, Code::NOT_GROUP_OWNER_OR_MANAGER_TO_REMOVE_GROUP_MEMBER).await?;
            self.ensure_outranks(my_role, group, user).await?;
            removed.extend(self.remove::<Member>((group, user)).await?.then_some(user));
        }
        Ok(removed)
    }

    pub(super) async fn ensure_outranks(&mut self, my_role: MemberRole, group: GroupId, user: UserId) -> Result {
        let outranks = self.role(group, user).await?.is_none_or(|role| my_role < role);
        ensure(outranks, Code::NOT_GROUP_OWNER_TO_REMOVE_GROUP_OWNER_OR_MANAGER)
    }

    /// Request 14.
    pub(in crate::service) async fn update_member(&mut self, me: UserId, request: &UpdateGroupMemberRequest) -> Result {
        let (group, user, role) = (request.group_id, request.member_id, given_role(request.role)?);
        max_length("name", request.name.as_deref(), MAX_NAME)?;
        let (my_role, target) = (self.role(group, me).await?, self.get::<Member>((group, user)).await?);
        if role.is_some() {
            self.live_group(group, Code::UPDATE_GROUP_MEMBER_ROLE_OF_NONEXISTENT_GROUP).await?;
            ensure(Circle::Owner.has(my_role), Code::NOT_GROUP_OWNER_TO_UPDATE_GROUP_MEMBER_ROLE)?;
            legal(user != me, "the owner's role changes only by a transfer")?;
        } else if request.mute_end_date.is_some() {
            legal(user != me, "a member cannot mute themselves")?;
            self.live_group(group, Code::MUTE_GROUP_MEMBER_OF_NONEXISTENT_GROUP).await?;
            ensure(Circle::Staff.has(my_role), Code::NOT_GROUP_OWNER_OR_MANAGER_TO_MUTE_GROUP_MEMBER)?;
            let role = target.as_ref().ok_or(Code::MUTE_NONEXISTENT_GROUP_MEMBER)?.role;
            ensure(my_role < Some(role), Code::MUTE_GROUP_MEMBER_WITH_ROLE_EQUAL_TO_OR_HIGHER_THAN_REQUESTER)?;
        } else if request.name.is_none() {
            return Ok(());
        }
        if role.is_none() && request.name.is_some() {
            let (_, rules) = self.live_group(group, Code::UPDATE_GROUP_MEMBER_INFO_OF_NONEXISTENT_GROUP).await?;
            ensure(target.is_some(), Code::UPDATE_INFO_OF_NONEXISTENT_GROUP_MEMBER)?;
            let codes = [
                Code::NOT_GROUP_OWNER_TO_UPDATE_GROUP_MEMBER_INFO,
                Code::NOT_GROUP_OWNER_OR_MANAGER_TO_UPDATE_GROUP_MEMBER_INFO,
                Code::NOT_GROUP_MEMBER_TO_UPDATE_GROUP_MEMBER_INFO,
            ];
            permit(
                if user == me && rules.self_info_updatable { Circle::Anyone } else { rules.member_editors },
                my_role,
                codes,
            )?;
        }
        let mut member = target.ok_or(Code::UPDATE_INFO_OF_NONEXISTENT_GROUP_MEMBER)?;
        assign(&mut member.name, &request.name);
        member.role = role.unwrap_or(member.role);
        if request.mute_end_date.is_some() {
            member.mute_end_date = request.mute_end_date.filter(|end| is_ahead(Some(*end)));
        }
        if self.save(&member).await? {
            self.tell(|it| it.group_member_info_updated, |it| it.party([user]).other_members(group));
        }
        Ok(())
    }

    /// Request 13.
    pub(in crate::service) async fn query_members(
        &mut self,
        me: UserId,
        request: &QueryGroupMembersRequest,
    ) -> Result<DataKind> {
        let (group, listed, with_status) =
            (request.group_id, set_of(&request.member_ids)?, request.with_status == Some(true));
        ensure(self.has::<Member>((group, me)).await?, Code::NOT_GROUP_MEMBER_TO_QUERY_GROUP_MEMBER_INFO)?;
        let (source, last_updated_date) = if listed.is_empty() {
            // A status changes without a stamp.
            let seen = request.last_updated_date.filter(|_| !with_status);
            (Source::families([group]), self.version(List::OfGroup(group, GroupList::Members), seen).await?)
        } else {
            (Source::ids(listed.into_iter().map(|user| (group, user))), None)
        };
        let (mut scan, mut members) = (self.store.scan::<Member>(source), Vec::new());
        while let Some(chunk) = scan.next().await? {
            for member in chunk {
                let status = if with_status { Some(self.service.status_for(member.user_id, me).await?) } else { None };
                members.push(GroupMember {
                    group_id: Some(group),
                    user_id: Some(member.user_id),
                    name: member.name.map(Into::into),
                    role: Some(GroupMemberRole(member.role as i32)),
                    join_date: Some(member.join_date),
                    mute_end_date: member.mute_end_date,
                    user_status: status.as_ref().map(|it| it.user_status),
                    using_device_types: status.map(|it| it.device_types).unwrap_or_default(),
                    ..Default::default()
                });
            }
        }
        Ok(DataKind::GroupMembersWithVersion(GroupMembersWithVersion {
            group_members: some(members)?,
            last_updated_date,
        }))
    }
}
