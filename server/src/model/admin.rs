//! Admins, and what they set for the whole server.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Millis, PasswordHash, UserId};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Admin {
    pub id: i64,
    pub login_name: String,
    pub password: Option<PasswordHash>,
    pub display_name: String,
    pub role_ids: BTreeSet<i64>,
    pub registration_date: Millis,
}

/// It finds an admin, and keeps two from having one name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AdminName {
    pub login_name: String,
    pub admin_id: i64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AdminRole {
    pub id: i64,
    pub name: String,
    pub permissions: BTreeSet<String>,
    pub rank: i32,
    pub creation_date: Millis,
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

/// Settings changed through the admin API, as text by path.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SettingChanges {
    /// The one node that they are for. Empty means all.
    pub node: String,
    pub values: BTreeMap<String, String>,
}

/// A member of the cluster.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Node {
    pub id: String,
    pub zone: String,
    pub name: String,
    pub kind: NodeKind,
    pub version: String,
    pub is_seed: bool,
    pub is_leader_eligible: bool,
    pub registration_date: Millis,
    pub priority: i32,
    pub host: String,
    pub port: i32,
    pub admin_address: String,
    pub websocket_address: Option<String>,
    pub tcp_address: Option<String>,
    pub udp_address: Option<String>,
    pub is_active: bool,
    pub is_healthy: bool,
    /// When an admin last picked it as the leader.
    pub election_date: Millis,
}

named! {
    NodeKind {
        AiServing = "AI_SERVING",
        Gateway = "GATEWAY",
        Service = "SERVICE",
        Mock = "MOCK",
    }
}

/// It is there for as long as an import is unfinished.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Importing {
    pub origin: String,
    pub step: usize,
    /// Where in that step, as a BSON document.
    pub after: Vec<u8>,
    /// For each step.
    pub counts: Vec<Tally>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    pub read: u64,
    pub left_out: u64,
}
