//! The counters and version stamps of a user or a group. Every write to one of their lists also writes the ledger,
//! so two such writes cannot both rest on the same reading of the list.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{GroupId, Millis, Party, UserId};

/// A list that clients query with the stamp that they last saw.
#[derive(Clone, Copy, Debug)]
pub enum List {
    OfUser(UserId, UserList),
    OfGroup(GroupId, GroupList),
}

#[derive(Clone, Copy, Debug)]
pub enum UserList {
    SentFriendRequests,
    ReceivedFriendRequests,
    Relationships,
    Folders,
    Groups,
    SentInvitations,
    ReceivedInvitations,
    SentJoinRequests,
}

#[derive(Clone, Copy, Debug)]
pub enum GroupList {
    Members,
    Blocks,
    JoinRequests,
    Questions,
    Invitations,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct UserLedger {
    pub user_id: UserId,
    /// By [`UserList`].
    pub stamps: [Millis; 8],
    pub relationships: i32,
    pub blocks: i32,
    pub folders: i32,
    /// By type.
    pub owned_groups: BTreeMap<i64, i32>,
}

/// A deleted group has none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GroupLedger {
    pub group_id: GroupId,
    /// By [`GroupList`].
    pub stamps: [Millis; 5],
    pub members: i32,
}

/// A user or group that is gone, while what belonged to it is still being removed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Departed(pub Party);
