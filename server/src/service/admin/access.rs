//! What an admin may do: roles, permissions and ranks.

use std::collections::BTreeSet;

use turms_proto::Code;
use wildmatch::WildMatch;

use super::{ROOT, check_word};
use crate::config::Settings;
use crate::model::{Admin, AdminRole};
use crate::service::check::legal;
use crate::service::{Entity, Refusal, Result, Service, Tx};
use crate::store::Source;

const ALL_VERBS: &str = "CREATE DELETE UPDATE QUERY";

/// Groups, and the words that end their permissions. Turms' are all here, so that its roles carry over.
const GROUPS: &[(&str, &str)] = &[
    ("FLIGHT_RECORDING PLUGIN ADMIN ADMIN_ROLE CLUSTER_MEMBER MESSAGE", ALL_VERBS),
    ("USER USER_RELATIONSHIP USER_RELATIONSHIP_GROUP USER_FRIEND_REQUEST USER_ROLE", ALL_VERBS),
    ("GROUP GROUP_BLOCKLIST GROUP_INVITATION GROUP_QUESTION GROUP_JOIN_REQUEST GROUP_MEMBER GROUP_TYPE", ALL_VERBS),
    ("USER_ONLINE_INFO CLUSTER_LEADER CLUSTER_SETTING", "UPDATE QUERY"),
    ("CONVERSATION", "QUERY DELETE UPDATE"),
    ("CLIENT_BLOCKLIST", "CREATE DELETE QUERY"),
    ("SESSION", "DELETE"),
    ("ADMIN_PERMISSION LOG", "QUERY"),
    ("CLIENT_REQUEST", "CREATE"),
    ("STATISTICS", "USER_QUERY GROUP_QUERY MESSAGE_QUERY"),
];

/// Each with its group.
pub fn permissions() -> impl Iterator<Item = (&'static str, String)> {
    let groups = GROUPS.iter().flat_map(|(groups, words)| groups.split(' ').map(move |group| (group, words)));
    let named = groups.flat_map(|(group, words)| words.split(' ').map(move |word| (group, format!("{group}_{word}"))));
    named.chain([("LIFECYCLE", "SHUTDOWN".into())])
}

/// `*` stands for any run of characters, and `?` for one.
pub fn expand_permissions(patterns: &BTreeSet<String>) -> Result<BTreeSet<String>> {
    let patterns = Vec::from_iter(patterns.iter().map(|pattern| WildMatch::new(pattern)));
    let names = permissions().map(|(_, name)| name).filter(|name| patterns.iter().any(|it| it.matches(name)));
    Some(BTreeSet::from_iter(names)).filter(|it| !it.is_empty()).ok_or(Refusal::illegal("no permission matches"))
}

/// It is not stored, so that it has the permissions of later versions too.
pub fn root_role() -> AdminRole {
    let permissions = permissions().map(|(_, name)| name).collect();
    AdminRole { id: ROOT, name: "ROOT".into(), permissions, rank: i32::MAX, creation_date: 0 }
}

impl Entity for AdminRole {
    fn check(&self, _: &Settings) -> Result {
        check_word(&self.name)
    }
}

/// An admin who has been authenticated.
pub struct Operator {
    pub id: i64,
    pub login_name: String,
    /// `None` is all.
    permissions: Option<BTreeSet<String>>,
    rank: i32,
}

fn allow(holds: bool, reason: &'static str) -> Result {
    if holds { Ok(()) } else { Err(Refusal::new(Code::UNAUTHORIZED, reason)) }
}

impl Operator {
    pub const ROOT: Self = Self { id: ROOT, login_name: String::new(), permissions: None, rank: i32::MAX };

    pub const NOBODY: Self =
        Self { id: -1, login_name: String::new(), permissions: Some(BTreeSet::new()), rank: i32::MIN };

    pub fn may(&self, permission: &str) -> bool {
        self.permissions.as_ref().is_none_or(|permissions| permissions.contains(permission))
    }

    fn outranks(&self, rank: i32) -> Result {
        allow(self.rank > rank, "that needs a higher rank")
    }

    /// `None` is no record.
    pub fn check_role_change(&self, old: Option<&AdminRole>, new: Option<&AdminRole>) -> Result {
        legal(old.is_some() || new.is_none_or(|new| new.id != ROOT), "0 is the root role's id")?;
        old.into_iter().chain(new).try_for_each(|role| self.outranks(role.rank))?;
        let is_kept = |name: &String| old.is_some_and(|old| old.permissions.contains(name));
        let has_all = new.is_none_or(|new| new.permissions.iter().all(|name| self.may(name) || is_kept(name)));
        allow(has_all, "an admin cannot grant a permission that it lacks")
    }

    /// `None` is no record.
    pub async fn check_admin_change(&self, tx: &mut Tx<'_>, old: Option<&Admin>, new: Option<&Admin>) -> Result {
        legal(new.is_some() || old.is_none_or(|old| old.id != ROOT), "the root admin cannot be deleted")?;
        if let Some(old) = old.filter(|old| old.id != self.id) {
            self.outranks(tx.service.operator(old).await?.rank)?;
        }
        let Some(new) = new.filter(|new| old.is_none_or(|old| old.role_ids != new.role_ids)) else { return Ok(()) };
        allow(new.id != self.id, "an admin cannot change its own roles")?;
        legal(!new.role_ids.contains(&ROOT), "the root role cannot be given")?;
        for &id in &new.role_ids {
            self.outranks(tx.get::<AdminRole>(id).await?.ok_or(Refusal::illegal("a role does not exist"))?.rank)?;
        }
        Ok(())
    }
}

impl Service {
    pub(super) async fn operator(&self, admin: &Admin) -> Result<Operator> {
        if admin.role_ids.contains(&ROOT) {
            return Ok(Operator::ROOT);
        }
        let roles = self.store.list(Source::<AdminRole>::ids(admin.role_ids.iter().copied())).await?;
        let rank = roles.iter().map(|role| role.rank).fold(0, i32::max);
        Ok(Operator {
            id: admin.id,
            login_name: admin.login_name.clone(),
            permissions: Some(roles.into_iter().flat_map(|it| it.permissions).collect()),
            rank,
        })
    }
}
