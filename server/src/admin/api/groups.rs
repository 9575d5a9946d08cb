//! Groups, their types, members, blocklists and questions.

use std::collections::BTreeSet;

use super::prelude::*;
use super::users::{attributes, with_logical_deletion};

impl Resource for Group {
    const PATH: &str = "/groups";
    const PERMISSION: &str = "GROUP";
    const PLURAL: &str = "groups";
    const MAY_DELETE_ALL: bool = true;

    fn fields() -> Vec<Field<Self>> {
        vec![
            field!("id", Long, id).generated().found_by("ids", Source::ids),
            field!("typeId", Long, type_id).filter("typeIds", IDS),
            field!("creatorId", Long, creator_id)
                .required()
                .found_by("creatorIds", |ids| Source::index(Self::BY_CREATOR, ids)),
            field!("ownerId", Long, owner_id).found_by("ownerIds", |ids| Source::index(Self::BY_OWNER, ids)),
            field!("name", Text, name),
            field!("intro", Text, intro),
            field!("announcement", Text, announcement),
            field!("minimumScore", Int, minimum_score),
            field!("creationDate", Date, creation_date).past().range(),
            field!("deletionDate", Date, deletion_date).past().range(),
            field!("lastUpdatedDate", Date, last_updated_date).generated().range(),
            field!("muteEndDate", Date, mute_end_date).range(),
            field!("isActive", Bool, is_active).filter("isActive", Bool),
            Field::new("userDefinedAttributes", Kind::Free, |it, call| {
                attributes(&call.settings.group.attributes, &it.attributes)
            }),
        ]
    }

    fn blank(settings: &Settings) -> Result<Self> {
        Ok(Self { creation_date: now(), is_active: settings.group.activate_group_when_created, ..Self::default() })
    }

    fn amend(endpoint: Endpoint) -> Endpoint {
        match endpoint.method {
            "GET" => endpoint.query([param("memberIds", IDS)]),
            "PUT" => endpoint.body([param("successorId", Long), param("quitAfterTransfer", Bool)]),
            _ => with_logical_deletion(endpoint),
        }
    }

    async fn prepare(call: &mut Call) -> Result {
        if let Some(members) = call.query.get::<Vec<UserId>>("memberIds") {
            let listed = call.query.get::<BTreeSet<GroupId>>("ids");
            let joined = call.service.store.list(Source::<Membership>::families(members)).await?.into_iter();
            let ids = joined.map(|it| it.group_id).filter(|id| listed.as_ref().is_none_or(|ids| ids.contains(id)));
            call.query.0.insert("ids".into(), ids.collect());
        }
        Ok(())
    }

    async fn store(tx: &mut Tx<'_>, call: &Call, old: Option<&Self>, new: &mut Self) -> Result<bool> {
        let owner = call.body.get::<UserId>("ownerId");
        let Some(old) = old else {
            tx.check_creation(new.creator_id, new.type_id).await?;
            (new.owner_id, new.last_updated_date) = (owner.unwrap_or(new.creator_id), now());
            return tx.save(new).await;
        };
        let (group, successor) = match (call.body.get("successorId"), owner.filter(|owner| *owner != old.owner_id)) {
            (Some(successor), _) => (old.clone(), successor),
            (None, Some(owner)) => (new.clone(), owner),
            (None, None) => {
                tx.advance(&mut new.last_updated_date);
                return tx.save(new).await;
            }
        };
        match tx.transfer(group, old.owner_id, successor, call.body.take("quitAfterTransfer")).await {
            Err(refusal) if !refusal.code.is_server_error() => Ok(false),
            transferred => transferred,
        }
    }

    async fn delete(tx: &mut Tx<'_>, call: &Call, group: Self) -> Result {
        let is_logical =
            call.query.get("deleteLogically").unwrap_or(call.settings.group.delete_group_logically_by_default);
        tx.discard_group(group, is_logical).await
    }
}

impl Resource for GroupType {
    const PATH: &str = "/groups/types";
    const PERMISSION: &str = "GROUP_TYPE";
    const PLURAL: &str = "group types";

    fn fields() -> Vec<Field<Self>> {
        let given = [
            field!("name", Text, name),
            field!("groupSizeLimit", Int, size_limit),
            field!("invitationStrategy", Choice(InvitationStrategy::NAMES), invitation),
            field!("joinStrategy", Choice(JoinStrategy::NAMES), join),
            field!("groupInfoUpdateStrategy", Choice(Circle::NAMES), group_editors),
            field!("memberInfoUpdateStrategy", Choice(Circle::NAMES), member_editors),
            field!("guestSpeakable", Bool, guest_speakable),
            field!("selfInfoUpdatable", Bool, self_info_updatable),
            field!("enableReadReceipt", Bool, enable_read_receipt),
            field!("messageEditable", Bool, message_editable),
        ];
        [field!("id", Long, id).generated()].into_iter().chain(given.map(Field::required)).collect()
    }

    fn blank(_: &Settings) -> Result<Self> {
        Ok(Self::default())
    }
}

impl Resource for Member {
    const PATH: &str = "/groups/members";
    const PERMISSION: &str = "GROUP_MEMBER";
    const PLURAL: &str = "group members";
    const MAY_DELETE_ALL: bool = true;

    fn fields() -> Vec<Field<Self>> {
        const ROLE: Kind = Choice(MemberRole::NAMES);
        vec![
            field!("groupId", Long, group_id).required().key("groupId").filter("groupIds", IDS),
            field!("userId", Long, user_id).required().key("userId").filter("userIds", IDS),
            field!("name", Text, name),
            field!("role", ROLE, role).required().filter("roles", Kind::List(&ROLE)),
            field!("joinDate", Date, join_date).past().range(),
            field!("muteEndDate", Date, mute_end_date).range(),
        ]
    }

    fn blank(_: &Settings) -> Result<Self> {
        Ok(Self { join_date: now(), ..Self::default() })
    }

    async fn source(call: &Call) -> Result<Option<Source<Self>>> {
        let Some(users) = call.query.get::<Vec<UserId>>("userIds") else {
            return Ok(call.query.get::<Vec<GroupId>>("groupIds").map(Source::families));
        };
        let joined = call.service.store.list(Source::<Membership>::families(users)).await?;
        Ok(Some(Source::ids(joined.iter().map(|it| (it.group_id, it.user_id)))))
    }

    async fn store(tx: &mut Tx<'_>, call: &Call, old: Option<&Self>, new: &mut Self) -> Result<bool> {
        new.mute_end_date.take_if(|end| old.is_some() && call.body.value("muteEndDate").is_some() && *end <= now());
        tx.save(new).await
    }

    fn reply(_: &Call, reply: Reply, is_page: bool) -> Reply {
        if matches!(reply, Reply::NoContent) && !is_page { Reply::Data(json!([])) } else { reply }
    }
}

impl Resource for GroupBlock {
    const PATH: &str = "/groups/blocked-users";
    const PERMISSION: &str = "GROUP_BLOCKLIST";
    const PLURAL: &str = "users blocked from groups";

    fn fields() -> Vec<Field<Self>> {
        vec![
            field!("groupId", Long, group_id).required().key("groupId").found_by("groupIds", Source::families),
            field!("userId", Long, user_id)
                .required()
                .key("userId")
                .found_by("userIds", |ids| Source::index(Self::BY_USER, ids)),
            field!("blockDate", Date, block_date).past().range(),
            field!("requesterId", Long, requester_id).required().filter("requesterIds", IDS),
        ]
    }

    fn blank(_: &Settings) -> Result<Self> {
        Ok(Self { block_date: now(), ..Self::default() })
    }
}

impl Resource for Question {
    const PATH: &str = "/groups/questions";
    const PERMISSION: &str = "GROUP_QUESTION";
    const PLURAL: &str = "join questions";
    const MAY_DELETE_ALL: bool = true;

    fn fields() -> Vec<Field<Self>> {
        vec![
            field!("id", Long, id).generated().found_by("ids", Source::ids),
            field!("groupId", Long, group_id).required().found_by("groupIds", |ids| Source::index(Self::BY_GROUP, ids)),
            field!("question", Text, text).required(),
            field!("answers", TEXTS, answers).required(),
            field!("score", Int, score).required(),
        ]
    }

    fn blank(_: &Settings) -> Result<Self> {
        Ok(Self::default())
    }
}
