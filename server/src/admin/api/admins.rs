//! Admins, their roles and the permissions.

use super::prelude::*;
use crate::service::{Service, expand_permissions, permissions, root_role};

pub(super) fn endpoints() -> Vec<Endpoint> {
    let list = async |_| {
        Ok(Reply::Data(permissions().map(|(group, name)| json!({"group": group, "permission": name})).collect()))
    };
    vec![
        endpoint("HEAD", "/admins", Access::AnyAdmin, "Checks the credentials", async |_| Ok(Reply::OK)),
        endpoint("GET", "/admins/permissions", "ADMIN_PERMISSION_QUERY", "Lists the permissions", list),
    ]
}

impl Resource for Admin {
    const PATH: &str = "/admins";
    const PERMISSION: &str = "ADMIN";
    const PLURAL: &str = "admins";

    fn fields() -> Vec<Field<Self>> {
        vec![
            field!("id", Long, id).generated().found_by("ids", Source::ids),
            field!("loginName", Text, login_name).fixed().filter("loginNames", TEXTS),
            field!("password", Text, password).hidden(),
            field!("displayName", Text, display_name),
            field!("roleIds", IDS, role_ids).required().filter("roleIds", IDS),
            field!("registrationDate", Date, registration_date).generated(),
        ]
    }

    fn blank(_: &Settings) -> Result<Self> {
        Service::blank_admin()
    }

    fn amend(endpoint: Endpoint) -> Endpoint {
        match endpoint.access {
            Access::Permission(name) if endpoint.method == "GET" => {
                Endpoint { access: Access::PermissionOrOwn(name), ..endpoint }
            }
            _ => endpoint,
        }
    }

    async fn prepare(call: &mut Call) -> Result {
        if let Some(text) = call.body.get("password") {
            call.body.0["password"] = json!(call.service.hash_admin_password(text).await?);
        }
        if let Some(name) = call.body.value("loginName").cloned() {
            call.body.0.entry("displayName").or_insert(name);
        }
        Ok(())
    }

    async fn store(tx: &mut Tx<'_>, call: &Call, old: Option<&Self>, new: &mut Self) -> Result<bool> {
        call.operator.check_admin_change(tx, old, Some(new)).await?;
        tx.save(new).await
    }

    async fn delete(tx: &mut Tx<'_>, call: &Call, old: Self) -> Result {
        call.operator.check_admin_change(tx, Some(&old), None).await?;
        tx.remove::<Self>(old.id).await.map(drop)
    }
}

impl Resource for AdminRole {
    const PATH: &str = "/admins/roles";
    const PERMISSION: &str = "ADMIN_ROLE";
    const PLURAL: &str = "admin roles";

    fn fields() -> Vec<Field<Self>> {
        vec![
            field!("id", Long, id).required().fixed().found_by("ids", Source::ids),
            field!("name", Text, name).required().filter("names", TEXTS),
            field!("permissions", TEXTS, permissions).required().filter("includedPermissions", TEXTS),
            field!("rank", Int, rank).required().filter("ranks", Kind::List(&Int)),
            field!("creationDate", Date, creation_date).generated(),
        ]
    }

    fn blank(_: &Settings) -> Result<Self> {
        Ok(Self { name: "role".into(), creation_date: now(), ..Self::default() })
    }

    fn built_in() -> Option<Self> {
        Some(root_role())
    }

    async fn prepare(call: &mut Call) -> Result {
        if let Some(patterns) = call.body.get("permissions") {
            call.body.0["permissions"] = json!(expand_permissions(&patterns)?);
        }
        Ok(())
    }

    async fn store(tx: &mut Tx<'_>, call: &Call, old: Option<&Self>, new: &mut Self) -> Result<bool> {
        call.operator.check_role_change(old, Some(new))?;
        tx.save(new).await
    }

    async fn delete(tx: &mut Tx<'_>, call: &Call, old: Self) -> Result {
        call.operator.check_role_change(Some(&old), None)?;
        tx.remove::<Self>(old.id).await.map(drop)
    }
}
