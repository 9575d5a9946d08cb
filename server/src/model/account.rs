//! Users, their relationships, and admins.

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
}

impl User {
    pub fn is_live(&self) -> bool {
        self.is_active && self.deletion_date.is_none()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum ProfileAccess {
    #[default]
    All,
    AllExceptBlockedUsers,
    Friends,
}

/// It names its algorithm and costs, so that a change of either locks nobody out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum PasswordHash {
    Argon2id { memory_kib: u32, passes: u32, salt: [u8; 16], hash: [u8; 32] },
    Bcrypt(String),
    SaltedSha256 { salt: [u8; 8], hash: [u8; 32] },
    Clear(String),
}

/// Which groups a user may own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UserRole {
    pub id: i64,
    pub name: String,
    pub creatable_group_type_ids: Vec<i64>,
    pub owned_group_limit: i32,
    pub owned_group_limit_for_each_type: i32,
    /// Overrides the limit for each type.
    pub group_type_limits: Vec<(i64, i32)>,
}

/// How the owner regards another user. It says nothing of the other direction.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Relationship {
    pub owner_id: UserId,
    pub related_user_id: UserId,
    pub name: Option<String>,
    pub block_date: Option<Millis>,
    pub establishment_date: Millis,
    /// The owner's folders of contacts that hold this user.
    pub group_indexes: Vec<i32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Admin {
    pub id: i64,
    pub login_name: String,
    pub password: PasswordHash,
    pub registration_date: Millis,
}

/// Whom a block or a strike is against.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Client {
    Address(std::net::IpAddr),
    User(UserId),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClientBlock {
    pub client: Client,
    pub end: Millis,
}
