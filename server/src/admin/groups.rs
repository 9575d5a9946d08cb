//! `/groups` and below.

use serde::Deserialize;
use serde_json::{Value, json};

use super::json::{Choice, Date, Loose, Text};
use crate::model::MemberRole;
use crate::service::{NewGroup, NewMember, Result, Service};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct GroupBody {
    type_id: Option<Loose<i64>>,
    creator_id: Loose<i64>,
    owner_id: Option<Loose<i64>>,
    name: Option<Text>,
    intro: Option<Text>,
    announcement: Option<Text>,
    minimum_score: Option<Loose<i32>>,
    creation_date: Option<Date>,
    deletion_date: Option<Date>,
    mute_end_date: Option<Date>,
    is_active: Option<Loose<bool>>,
}

pub(super) async fn create(service: &Service, body: GroupBody) -> Result<Value> {
    let new = NewGroup {
        type_id: body.type_id.map(|it| it.0),
        creator_id: body.creator_id.0,
        owner_id: body.owner_id.map(|it| it.0),
        name: body.name.map(|it| it.0),
        intro: body.intro.map(|it| it.0),
        announcement: body.announcement.map(|it| it.0),
        minimum_score: body.minimum_score.map(|it| it.0),
        creation_date: body.creation_date.map(|it| it.0),
        deletion_date: body.deletion_date.map(|it| it.0),
        mute_end_date: body.mute_end_date.map(|it| it.0),
        is_active: body.is_active.map(|it| it.0),
    };
    let group = service.create_group(new).await?;
    Ok(json!({
        "id": group.id,
        "typeId": group.type_id,
        "creatorId": group.creator_id,
        "ownerId": group.owner_id,
        "name": group.name,
        "intro": group.intro,
        "announcement": group.announcement,
        "minimumScore": group.minimum_score,
        "creationDate": Date(group.creation_date),
        "deletionDate": group.deletion_date.map(Date),
        "lastUpdatedDate": Date(group.last_updated_date),
        "muteEndDate": group.mute_end_date.map(Date),
        "isActive": group.is_active,
    }))
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct MemberBody {
    group_id: Loose<i64>,
    user_id: Loose<i64>,
    role: Choice<MemberRole>,
    name: Option<Text>,
    join_date: Option<Date>,
    mute_end_date: Option<Date>,
}

pub(super) async fn add_member(service: &Service, body: MemberBody) -> Result<Value> {
    let new = NewMember {
        group_id: body.group_id.0,
        user_id: body.user_id.0,
        role: body.role.0,
        name: body.name.map(|it| it.0),
        join_date: body.join_date.map(|it| it.0),
        mute_end_date: body.mute_end_date.map(|it| it.0),
    };
    let member = service.add_member(new).await?;
    Ok(json!({
        "key": {"groupId": member.group_id, "userId": member.user_id},
        "name": member.name,
        "role": member.role,
        "joinDate": Date(member.join_date),
        "muteEndDate": member.mute_end_date.map(Date),
    }))
}
