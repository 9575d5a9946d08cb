//! Users, and what is theirs alone.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Millis, UserId};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct User {
    pub id: UserId,
    pub password: Option<PasswordHash>,
    pub name: String,
    pub intro: String,
    pub profile_picture: Option<String>,
    pub profile_access: ProfileAccess,
    pub role_id: i64,
    pub registration_date: Millis,
    pub last_updated_date: Millis,
    pub deletion_date: Option<Millis>,
    pub is_active: bool,
    pub attributes: CustomValues,
}

impl User {
    pub fn is_live(&self) -> bool {
        self.is_active && self.deletion_date.is_none()
    }
}

named! {
    ProfileAccess {
        All = "ALL",
        AllExceptBlockedUsers = "ALL_EXCEPT_BLOCKED_USERS",
        Friends = "FRIENDS",
    }
}

/// It names its algorithm and costs, so that a change of either locks nobody out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum PasswordHash {
    Argon2id {
        memory_kib: u32,
        passes: u32,
        salt: [u8; 16],
        hash: [u8; 32],
    },
    Bcrypt(String),
    SaltedSha256 {
        salt: [u8; 8],
        hash: [u8; 32],
    },
    Clear(String),
    /// As Turms stores each of its three algorithms. They are over the JVM's bytes of a password, not UTF-8.
    TurmsBcrypt(Vec<u8>),
    TurmsSaltedSha256(Vec<u8>),
    TurmsClear(Vec<u8>),
}

/// What stands in for the password on one device type.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ResumeToken {
    pub user_id: UserId,
    pub device: i32,
    pub sha256: [u8; 32],
    pub issue_date: Millis,
}

/// Which groups a user may own.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct UserRole {
    pub id: i64,
    pub name: Option<String>,
    pub creatable_group_type_ids: BTreeSet<i64>,
    pub owned_group_limit: i32,
    pub owned_group_limit_for_each_type: i32,
    /// Overrides the limit for each type.
    pub group_type_limits: BTreeMap<i64, i32>,
}

/// Settings or attributes that the operator has declared, by their stored names.
pub type CustomValues = BTreeMap<String, CustomValue>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum CustomValue {
    Null,
    Int(i32),
    Long(i64),
    Double(f64),
    Bool(bool),
    Text(String),
    List(Vec<CustomValue>),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Preferences {
    pub values: CustomValues,
    pub last_updated_date: Millis,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UserSettings {
    pub user_id: UserId,
    pub preferences: Preferences,
}
