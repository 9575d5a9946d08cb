//! Groups and their members.

use serde::{Deserialize, Serialize};

use super::{CustomValues, GroupId, Millis, Position, UserId};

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
    pub attributes: CustomValues,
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
    pub size_limit: i32,
    pub invitation: InvitationStrategy,
    pub join: JoinStrategy,
    pub group_editors: Circle,
    pub member_editors: Circle,
    /// Whether users who are not members may send to the group.
    pub guest_speakable: bool,
    pub self_info_updatable: bool,
    pub enable_read_receipt: bool,
    pub message_editable: bool,
}

impl Default for GroupType {
    fn default() -> Self {
        Self {
            id: 0,
            name: "DEFAULT".into(),
            size_limit: 500,
            invitation: InvitationStrategy::MembersWithApproval,
            join: JoinStrategy::Invitation,
            group_editors: Circle::Staff,
            member_editors: Circle::Staff,
            guest_speakable: false,
            self_info_updatable: true,
            enable_read_receipt: true,
            message_editable: true,
        }
    }
}

named! {
    /// Who may do something in a group.
    Circle {
        Anyone = "ALL",
        Members = "OWNER_MANAGER_MEMBER",
        Staff = "OWNER_MANAGER",
        Owner = "OWNER",
    }
}

impl Circle {
    pub fn has(self, role: Option<MemberRole>) -> bool {
        let lowest = match self {
            Self::Anyone => return true,
            Self::Members => MemberRole::Member,
            Self::Staff => MemberRole::Manager,
            Self::Owner => MemberRole::Owner,
        };
        role.is_some_and(|role| role <= lowest)
    }
}

named! {
    InvitationStrategy {
        Anyone = "ALL",
        AnyoneWithApproval = "ALL_REQUIRING_APPROVAL",
        Members = "OWNER_MANAGER_MEMBER",
        MembersWithApproval = "OWNER_MANAGER_MEMBER_REQUIRING_APPROVAL",
        Staff = "OWNER_MANAGER",
        StaffWithApproval = "OWNER_MANAGER_REQUIRING_APPROVAL",
        Owner = "OWNER",
        OwnerWithApproval = "OWNER_REQUIRING_APPROVAL",
    }
}

impl InvitationStrategy {
    pub fn inviters(self) -> Circle {
        [Circle::Anyone, Circle::Members, Circle::Staff, Circle::Owner][self as usize / 2]
    }

    pub fn needs_approval(self) -> bool {
        self as usize % 2 == 1
    }
}

named! {
    JoinStrategy {
        MembershipRequest = "MEMBERSHIP_REQUEST",
        Invitation = "INVITATION",
        Question = "QUESTION",
        JoinRequest = "JOIN_REQUEST",
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Member {
    pub group_id: GroupId,
    pub user_id: UserId,
    pub name: Option<String>,
    pub role: MemberRole,
    pub join_date: Millis,
    pub mute_end_date: Option<Millis>,
}

named! {
    /// The highest rank sorts first.
    MemberRole {
        Owner = "OWNER",
        Manager = "MANAGER",
        Member = "MEMBER",
        Guest = "GUEST",
        AnonymousGuest = "ANONYMOUS_GUEST",
    }
}

/// A [`Member`] from the user's side.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Membership {
    pub user_id: UserId,
    pub group_id: GroupId,
    /// What was stored from here on is news to the user.
    pub since: Position,
}

/// A user who is barred from a group.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GroupBlock {
    pub group_id: GroupId,
    pub user_id: UserId,
    pub requester_id: UserId,
    pub block_date: Millis,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Question {
    pub id: i64,
    pub group_id: GroupId,
    pub text: String,
    pub answers: Vec<String>,
    pub score: i32,
}
