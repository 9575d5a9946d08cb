//! Groups: making, changing, handing over, deleting and finding them.

mod block;
mod enrollment;
mod member;
mod question;

use turms_proto::{self as proto, *};

use super::check::{MAX_NAME, assign, ensure, legal, max_length, set_of};
use super::entity::{some, unseen};
use super::tx::Effect;
use super::user::Search;
use super::{DEFAULT_ID, Entity, Refusal, Result, Tx, custom};
use crate::config::Settings;
use crate::model::{Group, *};
use crate::store::Source;

const MAX_INTRO: i32 = 1000;
const MAX_ANNOUNCEMENT: i32 = 2000;

impl Entity for Group {
    fn check(&self, _: &Settings) -> Result {
        max_length("name", self.name.as_deref(), MAX_NAME)?;
        max_length("intro", self.intro.as_deref(), MAX_INTRO)?;
        max_length("announcement", self.announcement.as_deref(), MAX_ANNOUNCEMENT)?;
        legal(self.minimum_score >= 0, "the minimum score is negative")
    }

    async fn follow(tx: &mut Tx<'_>, old: Option<&Self>, new: Option<&Self>) -> Result {
        let [old, new] = [old, new].map(|group| group.filter(|it| it.deletion_date.is_none()));
        let [was, is] = [old, new].map(|group| group.map(|it| (it.owner_id, it.type_id)));
        for (ownership, change) in [(was, -1), (is, 1)] {
            let Some((owner, type_id)) = ownership.filter(|_| was != is) else { continue };
            let mut ledger = tx.user_ledger(owner).await?;
            *ledger.owned_groups.entry(type_id).or_default() += change;
            ledger.owned_groups.retain(|_, count| *count > 0);
            tx.records.put(&ledger).await?;
        }
        match (old, new) {
            (None, Some(&Self { id: group_id, owner_id: user_id, creation_date: join_date, .. })) => {
                tx.records.put(&GroupLedger { group_id, stamps: [now(); _], members: 0 }).await?;
                tx.bumped.insert((Party::Group(group_id), GroupList::Members as usize));
                tx.save(&Member { group_id, user_id, role: MemberRole::Owner, join_date, ..Member::default() }).await?;
                tx.then(Effect::Count(&tx.service.counters.created_groups));
            }
            (Some(old), None) => {
                tx.records.delete::<GroupLedger>(old.id).await?;
                tx.records.put(&Departed(Party::Group(old.id))).await?;
                tx.then(Effect::Count(&tx.service.counters.deleted_groups));
                tx.then(Effect::Sweep);
            }
            _ => {}
        }
        Ok(())
    }
}

impl Entity for GroupType {
    fn check(&self, _: &Settings) -> Result {
        max_length("name", Some(&self.name), MAX_NAME)?;
        legal(!self.name.contains(char::is_whitespace), "the name holds whitespace")?;
        legal(self.size_limit >= 1, "the size limit is below 1")
    }

    async fn follow(_: &mut Tx<'_>, old: Option<&Self>, new: Option<&Self>) -> Result {
        legal(new.is_some() || old.is_none_or(|old| old.id != DEFAULT_ID), "the default type cannot be deleted")
    }
}

/// Refuses a role outside the circle. The codes are for the circles of the owner, the staff and the members.
fn permit(circle: Circle, role: Option<MemberRole>, codes: [Code; 3]) -> Result {
    ensure(circle.has(role), codes[2.min(Circle::Owner as usize - circle as usize)])
}

impl Tx<'_> {
    /// With its type. It refuses one that is missing, inactive or deleted.
    pub(super) async fn live_group(&mut self, id: GroupId, otherwise: Code) -> Result<(Group, GroupType)> {
        let group = self.get::<Group>(id).await?.filter(Group::is_live).ok_or(otherwise)?;
        let group_type = self.get(group.type_id).await?.ok_or(otherwise)?;
        Ok((group, group_type))
    }

    pub(super) async fn role(&mut self, group: GroupId, user: UserId) -> Result<Option<MemberRole>> {
        Ok(self.get::<Member>((group, user)).await?.map(|member| member.role))
    }

    async fn ensure_staff(&mut self, group: GroupId, me: UserId, otherwise: Code) -> Result<MemberRole> {
        Ok(self.role(group, me).await?.filter(|role| *role <= MemberRole::Manager).ok_or(otherwise)?)
    }

    async fn owned_group(&mut self, id: GroupId, me: UserId, otherwise: Code) -> Result<Group> {
        ensure(self.role(id, me).await? == Some(MemberRole::Owner), otherwise)?;
        Ok(self.get::<Group>(id).await?.filter(|group| group.deletion_date.is_none()).ok_or(otherwise)?)
    }

    /// Whether the user's role allows one more group of the type.
    pub async fn check_creation(&mut self, user: UserId, type_id: i64) -> Result {
        let total: i32 = self.user_ledger(user).await?.owned_groups.values().sum();
        ensure(total < self.user_role(user).await?.owned_group_limit, Code::MAX_OWNED_GROUPS_REACHED)?;
        let codes =
            [Code::CREATE_GROUP_WITH_NONEXISTENT_GROUP_TYPE, Code::NO_PERMISSION_TO_CREATE_GROUP_WITH_GROUP_TYPE];
        self.check_type(user, type_id, codes, 1).await
    }

    async fn check_type(&mut self, user: UserId, type_id: i64, [missing, barred]: [Code; 2], added: i32) -> Result {
        let role = self.user_role(user).await?;
        ensure(self.has::<GroupType>(type_id).await?, missing)?;
        ensure(role.creatable_group_type_ids.contains(&type_id), barred)?;
        let limit = role.group_type_limits.get(&type_id).copied().unwrap_or(role.owned_group_limit_for_each_type);
        let owned = self.user_ledger(user).await?.owned_groups.get(&type_id).copied().unwrap_or(0);
        ensure(added == 0 || owned < limit, Code::MAX_OWNED_GROUPS_REACHED)
    }

    async fn user_role(&mut self, user: UserId) -> Result<UserRole> {
        let id = self.get::<User>(user).await?.map_or(DEFAULT_ID, |user| user.role_id);
        self.get(id).await?.ok_or(Refusal::new(Code::SERVER_INTERNAL_ERROR, "the user's role does not exist"))
    }

    /// Request 300.
    pub(super) async fn create_group(&mut self, me: UserId, request: &CreateGroupRequest) -> Result<DataKind> {
        let mut group = Group {
            id: self.new_id::<Group>().await?,
            type_id: request.type_id.unwrap_or(DEFAULT_ID),
            creator_id: me,
            owner_id: me,
            name: Some(request.name.to_string()),
            intro: request.intro.as_deref().map(Into::into),
            announcement: request.announcement.as_deref().map(Into::into),
            minimum_score: request.min_score.unwrap_or(0),
            creation_date: now(),
            mute_end_date: request.mute_end_date,
            is_active: self.settings.group.activate_group_when_created,
            ..Group::default()
        };
        group.last_updated_date = group.creation_date;
        group.check(&self.settings)?;
        custom::merge_attributes(
            &self.settings.group.attributes,
            &request.user_defined_attributes,
            &mut group.attributes,
        )?;
        self.check_creation(me, group.type_id).await?;
        self.tell_own(|it| it.group_created);
        self.save(&group).await.map(|_| DataKind::Long(group.id))
    }

    /// Request 301.
    pub(super) async fn delete_group(&mut self, me: UserId, request: &DeleteGroupRequest) -> Result {
        let group = self.owned_group(request.group_id, me, Code::NOT_GROUP_OWNER_TO_DELETE_GROUP).await?;
        self.discard_group(group, self.settings.group.delete_group_logically_by_default).await?;
        let members = self.store.roster(request.group_id).await?;
        self.tell(|it| it.group_deleted, |it| it.former_members(members));
        Ok(())
    }

    pub async fn discard_group(&mut self, mut group: Group, is_logical: bool) -> Result {
        group.deletion_date.get_or_insert_with(now);
        self.advance(&mut group.last_updated_date);
        if is_logical { self.save(&group).await } else { self.remove::<Group>(group.id).await }.map(drop)
    }

    /// Request 305.
    pub(super) async fn update_group(&mut self, me: UserId, request: &UpdateGroupRequest) -> Result {
        let &UpdateGroupRequest { group_id, successor_id, quit_after_transfer, .. } = request;
        if let Some(successor) = successor_id {
            if self.hand_over(me, group_id, successor, quit_after_transfer).await? {
                let relayed = UpdateGroupRequest { group_id, successor_id, quit_after_transfer, ..Default::default() };
                self.tell(|it| it.group_updated, |it| it.group([group_id]).saying(RequestKind::UpdateGroup(relayed)));
            }
            return Ok(());
        }
        let edit = |group: &mut Group| {
            assign(&mut group.name, &request.name);
            assign(&mut group.intro, &request.intro);
            assign(&mut group.announcement, &request.announcement);
            group.minimum_score = request.min_score.unwrap_or(group.minimum_score);
            group.mute_end_date = request.mute_end_date.or(group.mute_end_date);
            group.type_id = request.type_id.unwrap_or(group.type_id);
        };
        let mut given = Group::default();
        edit(&mut given);
        given.check(&self.settings)?;
        if let Some(type_id) = request.type_id {
            ensure(self.settings.group.allow_group_owner_change_group_type, Code::UPDATING_GROUP_TYPE_IS_DISABLED)?;
            let group = self.owned_group(group_id, me, Code::NOT_GROUP_OWNER_TO_UPDATE_GROUP_TYPE).await?;
            let codes =
                [Code::UPDATE_GROUP_TO_NONEXISTENT_GROUP_TYPE, Code::NO_PERMISSION_TO_UPDATE_GROUP_TO_GROUP_TYPE];
            self.check_type(me, type_id, codes, i32::from(group.type_id != type_id)).await?;
        }
        let (mut group, rules) = self.live_group(group_id, Code::UPDATE_INFO_OF_NONEXISTENT_GROUP).await?;
        let codes = [
            Code::NOT_GROUP_OWNER_TO_UPDATE_GROUP_INFO,
            Code::NOT_GROUP_OWNER_OR_MANAGER_TO_UPDATE_GROUP_INFO,
            Code::NOT_GROUP_MEMBER_TO_UPDATE_GROUP_INFO,
        ];
        permit(rules.group_editors, self.role(group_id, me).await?, codes)?;
        let before = group.clone();
        edit(&mut group);
        custom::merge_attributes(
            &self.settings.group.attributes,
            &request.user_defined_attributes,
            &mut group.attributes,
        )?;
        if group != before {
            self.advance(&mut group.last_updated_date);
            self.save(&group).await?;
            self.tell(|it| it.group_updated, |it| it.group([group_id]));
        }
        Ok(())
    }

    /// Returns whether anything changed.
    async fn hand_over(&mut self, me: UserId, id: GroupId, successor: UserId, quits: Option<bool>) -> Result<bool> {
        let group = self.owned_group(id, me, Code::NOT_GROUP_OWNER_TO_TRANSFER_GROUP).await?;
        self.transfer(group, me, successor, quits == Some(true)).await
    }

    /// Returns whether anything changed. A refusal comes before any write.
    pub async fn transfer(&mut self, mut group: Group, from: UserId, to: UserId, quits: bool) -> Result<bool> {
        if from == to {
            return Ok(false);
        }
        let successor = self.get::<Member>((group.id, to)).await?.ok_or(Code::GROUP_SUCCESSOR_NOT_GROUP_MEMBER)?;
        self.check_creation(to, group.type_id).await?;
        self.save(&Member { role: MemberRole::Owner, ..successor }).await?;
        match self.get::<Member>((group.id, from)).await? {
            Some(owner) if !quits => self.save(&Member { role: MemberRole::Member, ..owner }).await?,
            _ => self.remove::<Member>((group.id, from)).await?,
        };
        group.owner_id = to;
        self.advance(&mut group.last_updated_date);
        self.save(&group).await
    }

    /// Request 302.
    pub(super) async fn query_groups(&mut self, (): (), request: &QueryGroupsRequest) -> Result<DataKind> {
        let (ids, mut groups) = (set_of(&request.group_ids)?, Vec::new());
        if let Some(text) = Search::text(&request.name) {
            ensure(self.settings.searches_groups, Code::SEARCHING_GROUP_IS_DISABLED)?;
            let mut search = Search::new(text, request.skip, request.limit, &request.fields_to_highlight)?;
            let mut scan = search.scan(self.store, Group::BY_NAME, ids).await?;
            while let Some(candidates) = search.next(&mut scan).await? {
                for group in candidates.into_iter().filter(|it| it.deletion_date.is_none()) {
                    if let Some(name) = group.name.as_ref().filter(|name| search.matches(name) && search.takes()) {
                        groups.push(Group { name: Some(search.marked(name)), ..group });
                    }
                }
            }
        } else {
            groups = self.store.list(Source::ids(ids)).await?;
            groups.retain(|it: &Group| Some(it.last_updated_date) > request.last_updated_date);
        }
        Ok(DataKind::GroupsWithVersion(GroupsWithVersion { groups: self.shown(groups), last_updated_date: None }))
    }

    pub(super) async fn joined_groups(&self, me: UserId) -> Result<Vec<GroupId>> {
        Ok(self.store.cached::<Membership>(me).await?.iter().map(|it| it.group_id).collect())
    }

    /// Request 303.
    pub(super) async fn query_joined_group_ids(
        &mut self,
        me: UserId,
        request: &QueryJoinedGroupIdsRequest,
    ) -> Result<DataKind> {
        let last_updated_date = self.version(List::OfUser(me, UserList::Groups), request.last_updated_date).await?;
        Ok(DataKind::LongsWithVersion(LongsWithVersion {
            longs: some(self.joined_groups(me).await?)?,
            last_updated_date,
        }))
    }

    /// Request 304. An edit of a group moves no member's stamp, which would cost a write for each.
    pub(super) async fn query_joined_groups(
        &mut self,
        me: UserId,
        request: &QueryJoinedGroupInfosRequest,
    ) -> Result<DataKind> {
        let stamp = self.stamp(List::OfUser(me, UserList::Groups)).await?;
        let groups = self.store.list(Source::<Group>::ids(self.joined_groups(me).await?)).await?;
        let last_edit = groups.iter().map(|it| it.last_updated_date).max();
        let last_updated_date = unseen(stamp.max(last_edit), request.last_updated_date)?;
        Ok(DataKind::GroupsWithVersion(GroupsWithVersion { groups: some(self.shown(groups))?, last_updated_date }))
    }

    fn shown(&self, groups: Vec<Group>) -> Vec<proto::Group> {
        let to_wire = |it: Group| proto::Group {
            id: Some(it.id),
            type_id: Some(it.type_id),
            creator_id: Some(it.creator_id),
            owner_id: Some(it.owner_id),
            name: it.name.map(Into::into),
            intro: it.intro.map(Into::into),
            announcement: it.announcement.map(Into::into),
            creation_date: Some(it.creation_date),
            last_updated_date: Some(it.last_updated_date),
            mute_end_date: it.mute_end_date,
            active: Some(it.is_active),
            user_defined_attributes: custom::to_wire(&self.settings.group.attributes.declared, &it.attributes, &[]),
            ..Default::default()
        };
        groups.into_iter().filter(|it| it.deletion_date.is_none()).map(to_wire).collect()
    }
}
