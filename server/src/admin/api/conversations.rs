//! Read dates.

use std::collections::BTreeMap;

use super::prelude::*;

const PRIVATE_KEYS: &str = "privateConversationKeys";
const MEMBER_KEYS: &str = "groupConversationMemberKeys";

pub(super) fn endpoints() -> Vec<Endpoint> {
    let private_keys = || param(PRIVATE_KEYS, Kind::Keys(["ownerId", "targetId"]));
    let filters = || [private_keys(), param("ownerIds", IDS), param("groupIds", IDS)];
    vec![
        endpoint("GET", "/conversations", "CONVERSATION_QUERY", "Finds read dates", find).query(filters()),
        endpoint("PUT", "/conversations", "CONVERSATION_UPDATE", "Sets read dates", set)
            .query([private_keys(), param(MEMBER_KEYS, Kind::Keys(["groupId", "memberId"]))])
            .body([Param { is_past: true, ..param("readDate", Date) }]),
        endpoint("DELETE", "/conversations", "CONVERSATION_DELETE", "Deletes read dates", delete).query(filters()),
    ]
}

type PrivateDates = Vec<((UserId, UserId), Millis)>;
type GroupDates = Vec<(GroupId, BTreeMap<UserId, Millis>)>;

/// The filters add up.
async fn matching(call: &Call) -> Result<(PrivateDates, GroupDates)> {
    let keys = call
        .query
        .take::<Vec<(UserId, UserId)>>(PRIVATE_KEYS)
        .into_iter()
        .map(|(owner, peer)| (owner, Some([peer].into())));
    let (mut private, mut groups) = (Vec::new(), Vec::new());
    for (owner, peers) in keys.chain(call.query.take::<Vec<UserId>>("ownerIds").into_iter().map(|owner| (owner, None)))
    {
        private.extend(
            call.service.private_read_dates(owner, peers).await?.into_iter().map(|(peer, date)| ((owner, peer), date)),
        );
    }
    for group in call.query.take::<std::collections::BTreeSet<GroupId>>("groupIds") {
        groups
            .extend(Some((group, call.service.group_read_dates(group).await?)).filter(|(_, dates)| !dates.is_empty()));
    }
    Ok((private, groups))
}

async fn find(call: Call) -> Result<Reply> {
    let (private, groups) = matching(&call).await?;
    let private = private
        .into_iter()
        .map(|((owner, peer), read)| json!({"key": {"ownerId": owner, "targetId": peer}, "readDate": date(read)}));
    let groups = groups.into_iter().map(|(group, dates)| {
        json!({"groupId": group, "memberIdToReadDate": Value::from_iter(dates.into_iter().map(|(user, read)| (user.to_string(), date(read))))})
    });
    Ok(Reply::Data(
        json!({"privateConversations": Value::from_iter(private), "groupConversations": Value::from_iter(groups)}),
    ))
}

async fn set(call: Call) -> Result<Reply> {
    let read = Read { date: call.body.get("readDate").unwrap_or_else(now), end: None };
    let (private, members) =
        (call.query.take::<Vec<(UserId, UserId)>>(PRIVATE_KEYS), call.query.take::<Vec<_>>(MEMBER_KEYS));
    let set = async |tx: &mut Tx<'_>| {
        for &(owner, peer) in &private {
            tx.get::<PrivateRead>((owner, peer)).await?;
            let old = call.service.private_read_dates(owner, Some([peer].into())).await?.remove(&peer);
            if old > Some(read.date) && !call.settings.conversation.read_date_may_fall {
                return Err(Code::MOVING_READ_DATE_FORWARD_IS_DISABLED.into());
            }
            tx.set_read(owner, Party::User(peer), Some(read)).await?;
        }
        for &(group, user) in &members {
            tx.set_read(user, Party::Group(group), Some(read)).await?;
        }
        Ok(Reply::OK)
    };
    call.service.transact(set).await
}

async fn delete(call: Call) -> Result<Reply> {
    call.guard_deletion(&[PRIVATE_KEYS, "ownerIds", "groupIds"], false)?;
    let (private, groups) = matching(&call).await?;
    let mut doomed = Vec::from_iter(private.into_iter().map(|((owner, peer), _)| (owner, Party::User(peer))));
    doomed.sort_unstable();
    doomed.dedup();
    let count = doomed.len() + groups.len();
    doomed.extend(groups.iter().flat_map(|(group, dates)| dates.keys().map(|user| (*user, Party::Group(*group)))));
    call.service.in_steps(&doomed, async |tx, &(user, with)| tx.set_read(user, with, None).await).await?;
    Ok(Reply::deleted(count))
}
