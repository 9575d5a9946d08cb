//! Groups and their members.

use serde::{Deserialize, Serialize};

use super::{GroupId, Millis, UserId};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Group {
    pub id: GroupId,
    pub type_id: i64,
    pub creator_id: UserId,
    pub owner_id: UserId,
    pub name: Option<String>,
    pub intro: Option<String>,
    pub announcement: Option<String>,
    pub minimum_score: i32,
    pub creation_date: Millis,
    pub last_updated_date: Millis,
    pub deletion_date: Option<Millis>,
    pub mute_end_date: Option<Millis>,
    pub is_active: bool,
}

impl Group {
    pub fn is_live(&self) -> bool {
        self.is_active && self.deletion_date.is_none()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GroupType {
    pub id: i64,
    pub name: String,
    /// Whether users who are not members may send to the group.
    pub guest_speakable: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Member {
    pub group_id: GroupId,
    pub user_id: UserId,
    pub name: Option<String>,
    pub role: MemberRole,
    pub join_date: Millis,
    pub mute_end_date: Option<Millis>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum MemberRole {
    Owner,
    Manager,
    Member,
    Guest,
    AnonymousGuest,
}

/// A user who is barred from a group.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GroupBlock {
    pub group_id: GroupId,
    pub user_id: UserId,
    pub requester_id: UserId,
    pub block_date: Millis,
}

/// How many groups of each type a user owns: the counter that keeps a race from beating the role's limits.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct OwnedGroups {
    pub owner_id: UserId,
    pub by_type: std::collections::BTreeMap<i64, i32>,
}
