//! `/users` and below.

use serde::Deserialize;
use serde_json::{Value, json};
use turms_proto::UserStatus;

use super::json::{Choice, Date, Loose, Text};
use super::query::Query;
use crate::model::{ProfileAccess, UserId};
use crate::service::{NewRelationship, NewUser, Result, Service};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct UserBody {
    id: Option<Loose<i64>>,
    password: Option<Text>,
    name: Option<Text>,
    intro: Option<Text>,
    profile_picture: Option<Text>,
    profile_access_strategy: Option<Choice<ProfileAccess>>,
    role_id: Option<Loose<i64>>,
    registration_date: Option<Date>,
    is_active: Option<Loose<bool>>,
}

pub(super) async fn create(service: &Service, body: UserBody) -> Result<Value> {
    let new = NewUser {
        id: body.id.map(|it| it.0),
        password: body.password.map(|it| it.0),
        name: body.name.map(|it| it.0),
        intro: body.intro.map(|it| it.0),
        profile_picture: body.profile_picture.map(|it| it.0),
        profile_access: body.profile_access_strategy.map(|it| it.0),
        role_id: body.role_id.map(|it| it.0),
        registration_date: body.registration_date.map(|it| it.0),
        is_active: body.is_active.map(|it| it.0),
    };
    let user = service.create_user(new).await?;
    Ok(json!({
        "id": user.id,
        "name": user.name,
        "intro": user.intro,
        "profilePicture": user.profile_picture,
        "profileAccessStrategy": user.profile_access,
        "roleId": user.role_id,
        "registrationDate": Date(user.registration_date),
        "lastUpdatedDate": Date(user.last_updated_date),
        "isActive": user.is_active,
    }))
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct RelationshipBody {
    owner_id: Loose<i64>,
    related_user_id: Loose<i64>,
    name: Option<Text>,
    block_date: Option<Date>,
    establishment_date: Option<Date>,
}

pub(super) async fn create_relationship(service: &Service, body: RelationshipBody) -> Result<Value> {
    let new = NewRelationship {
        owner_id: body.owner_id.0,
        related_user_id: body.related_user_id.0,
        name: body.name.map(|it| it.0),
        block_date: body.block_date.map(|it| it.0),
        establishment_date: body.establishment_date.map(|it| it.0),
    };
    service.create_relationship(new).await.map(|()| Value::Null)
}

pub(super) async fn sessions(service: &Service, query: Query) -> Result<Value> {
    let shows_unknown = query.one("returnNonExistingUsers")?.unwrap_or(false);
    let mut users = Vec::new();
    for user in query.required_list::<UserId>("ids")? {
        let mut sessions = Vec::new();
        for seat in service.presence.seats(user) {
            sessions.extend(service.workers.describe(seat).await.map(|it| {
                json!({
                    "id": it.id,
                    "version": 1,
                    "deviceType": it.device.name(),
                    "loginDate": Date(it.login_date),
                    "isSessionOpen": true,
                    "ip": it.address,
                })
            }));
        }
        let status = service.presence.users().get(&user).map_or(UserStatus::OFFLINE, |online| online.status);
        if shows_unknown || !sessions.is_empty() || service.has_user(user).await? {
            users.push(json!({"userId": user, "status": status.name(), "sessions": sessions}));
        }
    }
    Ok(users.into())
}
