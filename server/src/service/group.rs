//! Groups and their members.

use turms_proto::Code;

use super::check::{ensure, legal, max_length, not_future};
use super::{Refusal, Result, Service};
use crate::model::{Group, GroupId, GroupType, Member, MemberRole, Millis, OwnedGroups, User, UserId, UserRole, now};
use crate::store::Batch;

const DEFAULT_TYPE: i64 = 0;
const DEFAULT_ROLE: i64 = 0;
const MAX_NAME: i32 = 100;
const MAX_INTRO: i32 = 1000;
const MAX_ANNOUNCEMENT: i32 = 2000;

pub struct NewGroup {
    pub type_id: Option<i64>,
    pub creator_id: UserId,
    pub owner_id: Option<UserId>,
    pub name: Option<String>,
    pub intro: Option<String>,
    pub announcement: Option<String>,
    pub minimum_score: Option<i32>,
    pub creation_date: Option<Millis>,
    pub deletion_date: Option<Millis>,
    pub mute_end_date: Option<Millis>,
    pub is_active: Option<bool>,
}

pub struct NewMember {
    pub group_id: GroupId,
    pub user_id: UserId,
    pub role: MemberRole,
    pub name: Option<String>,
    pub join_date: Option<Millis>,
    pub mute_end_date: Option<Millis>,
}

impl Service {
    /// The default group type, and the default role that may create it.
    pub(super) async fn ensure_defaults(&self) -> Result {
        if self.store.get::<GroupType>(DEFAULT_TYPE).await?.is_some() {
            return Ok(());
        }
        let group_type = GroupType { id: DEFAULT_TYPE, name: "DEFAULT".into(), guest_speakable: false };
        let role = UserRole {
            id: DEFAULT_ROLE,
            name: "default".into(),
            creatable_group_type_ids: vec![DEFAULT_TYPE],
            owned_group_limit: i32::MAX,
            owned_group_limit_for_each_type: i32::MAX,
            group_type_limits: Vec::new(),
        };
        self.store.commit(Batch::default().insert(&group_type).insert(&role)).await?;
        Ok(())
    }

    /// The owner becomes its only member.
    pub async fn create_group(&self, new: NewGroup) -> Result<Group> {
        max_length("name", new.name.as_deref(), MAX_NAME)?;
        max_length("intro", new.intro.as_deref(), MAX_INTRO)?;
        max_length("announcement", new.announcement.as_deref(), MAX_ANNOUNCEMENT)?;
        legal(new.minimum_score.is_none_or(|score| score >= 0), "the minimum score is negative")?;
        let creation_date = not_future("creation date", new.creation_date)?.unwrap_or_else(now);
        let group = Group {
            id: 0,
            type_id: new.type_id.unwrap_or(DEFAULT_TYPE),
            creator_id: new.creator_id,
            owner_id: new.owner_id.unwrap_or(new.creator_id),
            name: new.name,
            intro: new.intro,
            announcement: new.announcement,
            minimum_score: new.minimum_score.unwrap_or_default(),
            creation_date,
            last_updated_date: now(),
            deletion_date: not_future("deletion date", new.deletion_date)?,
            mute_end_date: new.mute_end_date,
            is_active: new.is_active.unwrap_or(self.settings.activate_group_when_created),
        };
        self.transact(|| async {
            let Group { creator_id, owner_id, type_id, .. } = group;
            let group = Group { id: self.store.new_id(), ..group.clone() };
            let creators = self.store.get::<OwnedGroups>(creator_id).await?;
            self.check_creation(creator_id, creators.as_ref().map(|stored| &stored.record), type_id).await?;
            let owners = if owner_id == creator_id { creators } else { self.store.get(owner_id).await? };
            let mut by_type = owners.as_ref().map(|stored| stored.record.by_type.clone()).unwrap_or_default();
            *by_type.entry(type_id).or_default() += i32::from(group.deletion_date.is_none());
            let owner = Member {
                group_id: group.id,
                user_id: owner_id,
                name: None,
                role: MemberRole::Owner,
                join_date: creation_date,
                mute_end_date: None,
            };
            let batch = Batch::default().insert(&group).insert(&owner);
            Ok((batch.replace(owners.as_ref(), &OwnedGroups { owner_id, by_type }), group))
        })
        .await
    }

    /// Whether the user's role allows one more group of the type.
    async fn check_creation(&self, user: UserId, owned: Option<&OwnedGroups>, type_id: i64) -> Result {
        let role_id = self.store.cached::<User>(user).await?.first().map_or(DEFAULT_ROLE, |user| user.role_id);
        let roles = self.store.cached::<UserRole>(role_id).await?;
        let role = roles.first().ok_or(Refusal::new(Code::SERVER_INTERNAL_ERROR, "the user's role does not exist"))?;
        let total: i32 = owned.map_or(0, |owned| owned.by_type.values().sum());
        ensure(total < role.owned_group_limit, Code::MAX_OWNED_GROUPS_REACHED, "the user owns too many groups")?;
        let exists = !self.store.cached::<GroupType>(type_id).await?.is_empty();
        ensure(exists, Code::CREATE_GROUP_WITH_NONEXISTENT_GROUP_TYPE, "the group type does not exist")?;
        let is_allowed = role.creatable_group_type_ids.contains(&type_id);
        ensure(is_allowed, Code::NO_PERMISSION_TO_CREATE_GROUP_WITH_GROUP_TYPE, "the user may not create this type")?;
        let own_limit = role.group_type_limits.iter().find(|(id, _)| *id == type_id);
        let limit = own_limit.map_or(role.owned_group_limit_for_each_type, |(_, limit)| *limit);
        let of_type = owned.and_then(|owned| owned.by_type.get(&type_id).copied()).unwrap_or(0);
        ensure(of_type < limit, Code::MAX_OWNED_GROUPS_REACHED, "the user owns too many groups of this type")
    }

    /// An admin's way in, which no rule of the group binds.
    pub async fn add_member(&self, new: NewMember) -> Result<Member> {
        max_length("name", new.name.as_deref(), MAX_NAME)?;
        let NewMember { group_id, user_id, role, name, mute_end_date, .. } = new;
        let join_date = not_future("join date", new.join_date)?.unwrap_or_else(now);
        let member = Member { group_id, user_id, name, role, join_date, mute_end_date };
        self.transact(|| async {
            let is_new = self.store.get::<Member>((group_id, user_id)).await?.is_none();
            ensure(is_new, Code::RECORD_CONTAINS_DUPLICATE_KEY, "the user is a member already")?;
            Ok((Batch::default().insert(&member), member.clone()))
        })
        .await
    }
}
