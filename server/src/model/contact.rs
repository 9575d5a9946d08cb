//! Relationships between users.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Millis, UserId};

/// How the owner regards another user. It says nothing of the other direction.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Relationship {
    pub owner_id: UserId,
    pub related_user_id: UserId,
    pub name: Option<String>,
    pub block_date: Option<Millis>,
    pub establishment_date: Millis,
    /// The owner's folders that hold this user.
    pub group_indexes: BTreeSet<i32>,
}

/// A folder of contacts, which the protocol calls a relationship group.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Folder {
    pub owner_id: UserId,
    pub index: i32,
    pub name: String,
    pub creation_date: Millis,
}
