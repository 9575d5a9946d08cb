//! Users, their roles and their relationships.

use super::prelude::*;
use crate::config::CustomAttributes;
use crate::service::custom_values;

/// As plain JSON. Null if there are none.
pub(super) fn attributes(rules: &CustomAttributes, values: &CustomValues) -> Value {
    fn plain(value: &CustomValue) -> Value {
        match value {
            CustomValue::Null => Value::Null,
            CustomValue::Int(it) => json!(it),
            CustomValue::Long(it) => json!(it),
            CustomValue::Double(it) => json!(it),
            CustomValue::Bool(it) => json!(it),
            CustomValue::Text(it) => json!(it),
            CustomValue::List(items) => items.iter().map(plain).collect(),
        }
    }
    let mut shown = custom_values(&rules.declared, values).peekable();
    if shown.peek().is_none() { Value::Null } else { shown.map(|(name, value)| (name, plain(value))).collect() }
}

pub(super) fn with_logical_deletion(endpoint: Endpoint) -> Endpoint {
    let flag = (endpoint.method == "DELETE").then(|| param("deleteLogically", Bool));
    endpoint.query(flag)
}

impl Resource for User {
    const PATH: &str = "/users";
    const PERMISSION: &str = "USER";
    const PLURAL: &str = "users";

    fn fields() -> Vec<Field<Self>> {
        vec![
            field!("id", Long, id).fixed().found_by("ids", Source::ids),
            field!("password", Text, password).hidden(),
            field!("name", Text, name),
            field!("intro", Text, intro),
            field!("profilePicture", Text, profile_picture),
            field!("profileAccessStrategy", Choice(ProfileAccess::NAMES), profile_access),
            field!("roleId", Long, role_id),
            field!("registrationDate", Date, registration_date).past().range(),
            field!("deletionDate", Date, deletion_date).generated().range(),
            field!("lastUpdatedDate", Date, last_updated_date).generated(),
            field!("isActive", Bool, is_active).filter("isActive", Bool),
            Field::new("userDefinedAttributes", Kind::Free, |it, call| {
                attributes(&call.settings.user.attributes, &it.attributes)
            }),
        ]
    }

    fn blank(settings: &Settings) -> Result<Self> {
        Ok(Self { registration_date: now(), is_active: settings.user.activate_user_when_added, ..Self::default() })
    }

    fn amend(endpoint: Endpoint) -> Endpoint {
        with_logical_deletion(endpoint)
    }

    async fn prepare(call: &mut Call) -> Result {
        let (is_new, given) = (call.method == "POST", call.body.get::<String>("password"));
        legal(given.is_some() || !is_new || call.settings.user.min_password_length == 0, "a password is required")?;
        let Some(text) = given else { return Ok(()) };
        call.service.check_new_password(&text)?;
        let hash = if is_new && text.is_empty() { None } else { Some(call.service.hash_user_password(&text).await?) };
        call.body.0["password"] = json!(hash);
        Ok(())
    }

    async fn store(tx: &mut Tx<'_>, _: &Call, _: Option<&Self>, new: &mut Self) -> Result<bool> {
        tx.advance(&mut new.last_updated_date);
        tx.save(new).await
    }

    async fn delete(tx: &mut Tx<'_>, call: &Call, mut user: Self) -> Result {
        if !call.query.get("deleteLogically").unwrap_or(call.settings.user.delete_user_logically) {
            return tx.remove::<Self>(user.id).await.map(drop);
        }
        user.deletion_date.get_or_insert_with(now);
        Self::store(tx, call, None, &mut user).await.map(drop)
    }
}

impl Resource for UserRole {
    const PATH: &str = "/users/roles";
    const PERMISSION: &str = "USER_ROLE";
    const PLURAL: &str = "user roles";

    fn fields() -> Vec<Field<Self>> {
        vec![
            field!("id", Long, id).fixed(),
            field!("name", Text, name),
            field!("creatableGroupTypeIds", IDS, creatable_group_type_ids),
            field!("ownedGroupLimit", Int, owned_group_limit).required(),
            field!("ownedGroupLimitForEachGroupType", Int, owned_group_limit_for_each_type).required(),
            field!("groupTypeIdToLimit", Kind::Map(&Int), group_type_limits),
        ]
    }

    fn blank(_: &Settings) -> Result<Self> {
        Ok(Self::default())
    }
}

impl Resource for Relationship {
    const PATH: &str = "/users/relationships";
    const PERMISSION: &str = "USER_RELATIONSHIP";
    const PLURAL: &str = "relationships";
    const TAKEN: Code = Code::CREATE_EXISTING_RELATIONSHIP;

    fn fields() -> Vec<Field<Self>> {
        let by_related_user = |ids| Source::index(Self::BY_RELATED_USER, ids);
        let indexes =
            |it: &Self, call: &Call| json!(call.query.take::<bool>("withGroupIndexes").then_some(&it.group_indexes));
        vec![
            field!("ownerId", Long, owner_id).required().key("ownerId").found_by("ownerIds", Source::families),
            field!("relatedUserId", Long, related_user_id)
                .required()
                .key("relatedUserId")
                .found_by("relatedUserIds", by_related_user),
            field!("name", Text, name),
            field!("blockDate", Date, block_date).past(),
            field!("establishmentDate", Date, establishment_date).past().range(),
            Field::new("groupIndexes", Kind::List(&Int), indexes),
            field!("", Int, group_indexes).generated().hidden().filter("groupIndexes", Kind::List(&Int)),
            Field::new("", Bool, |it: &Self, _| it.block_date.is_some().into()).hidden().filter("isBlocked", Bool),
        ]
    }

    fn blank(_: &Settings) -> Result<Self> {
        Ok(Self { establishment_date: now(), group_indexes: [0].into(), ..Self::default() })
    }

    fn amend(endpoint: Endpoint) -> Endpoint {
        match endpoint.method {
            "GET" => endpoint.query([param("withGroupIndexes", Bool)]),
            _ => Endpoint { records: Vec::new(), ..endpoint },
        }
    }

    async fn store(tx: &mut Tx<'_>, _: &Call, _: Option<&Self>, new: &mut Self) -> Result<bool> {
        new.block_date.take_if(|date| *date <= 0);
        tx.save(new).await
    }

    fn reply(call: &Call, reply: Reply, _: bool) -> Reply {
        if call.method == "POST" { Reply::OK } else { reply }
    }
}

impl Resource for Folder {
    const PATH: &str = "/users/relationships/groups";
    const PERMISSION: &str = "USER_RELATIONSHIP_GROUP";
    const PLURAL: &str = "relationship groups";
    const MAY_DELETE_ALL: bool = true;

    fn fields() -> Vec<Field<Self>> {
        vec![
            field!("ownerId", Long, owner_id).required().key("ownerId").found_by("ownerIds", Source::families),
            field!("index", Int, index).key("groupIndex").filter("indexes", Kind::List(&Int)),
            field!("name", Text, name).required().filter("names", TEXTS),
            field!("creationDate", Date, creation_date).past().range(),
        ]
    }

    fn blank(_: &Settings) -> Result<Self> {
        Ok(Self { index: fastrand::i32(1..), creation_date: now(), ..Self::default() })
    }
}
