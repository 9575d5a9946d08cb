//! Messages.

use std::collections::BinaryHeap;
use std::net::IpAddr;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use bytes::Bytes;

use super::online::{DEVICE, device};
use super::prelude::*;
use super::users::with_logical_deletion;
use crate::admin::field::{self, Criteria};
use crate::service::{MessageEdit, Post};
use crate::store::{AuditScope, Located};

const RECORDS: Kind = Kind::List(&Kind::Base64);
/// A sorted page needs a place in memory for each message before it.
const MAX_SORTED: usize = 1_000_000;

pub(super) fn endpoints() -> Vec<Endpoint> {
    let content = || {
        let texts = [param("text", Text), param("records", RECORDS), param("burnAfter", Int)];
        texts.into_iter().chain([
            param("senderId", Long),
            param("senderIp", Kind::Address),
            param("senderDeviceType", DEVICE),
        ])
    };
    let finder = |path, summary, counts_all| Endpoint {
        records: field::shown_params(&fields()),
        ..endpoint("GET", path, "MESSAGE_QUERY", summary, async move |call| list(&call, counts_all).await)
            .query(fields().iter().flat_map(Field::filter_params))
            .query([param("ascending", Bool)])
            .paged()
    };
    vec![
        endpoint("POST", "/messages", "MESSAGE_CREATE", "Stores a message, and delivers it", post)
            .query([param("send", Bool)])
            .body([required("isGroupMessage", Bool), required("isSystemMessage", Bool), required("targetId", Long)])
            .body(content().chain(["id", "referenceId", "preMessageId"].map(|name| param(name, Long)))),
        finder("/messages", "Finds messages", false),
        finder("/messages/page", "Finds messages, and counts them", true),
        endpoint("PUT", "/messages", "MESSAGE_UPDATE", "Edits or recalls messages", edit)
            .query([required("ids", IDS)])
            .body(
                content().chain([param("isSystemMessage", Bool), Param { is_past: true, ..param("recallDate", Date) }]),
            ),
        with_logical_deletion(endpoint("DELETE", "/messages", "MESSAGE_DELETE", "Deletes messages", delete))
            .query([required("ids", IDS)]),
    ]
}

pub(super) fn fields() -> Vec<Field<Located>> {
    let field = Field::<Located>::new;
    vec![
        field("id", Long, |it, _| json!(it.head.id)).filter("ids", IDS),
        field("conversationId", Kind::Base64, |it, call| {
            // As Turms stores it.
            let bytes = match Sequence::id_of(it.head.sender_id, it.head.target) {
                (_, Party::Group(group)) => group.to_le_bytes().to_vec(),
                (lower, Party::User(higher)) => [lower.to_be_bytes(), higher.to_be_bytes()].concat(),
            };
            json!(call.settings.message.use_conversation_id.then(|| BASE64_STANDARD.encode(bytes)))
        }),
        field("isGroupMessage", Bool, |it, _| json!(it.head.target.group().is_some())).filter("areGroupMessages", Bool),
        field("isSystemMessage", Bool, |it, _| json!(it.head.is_system())).filter("areSystemMessages", Bool),
        field("deliveryDate", Date, |it, _| json!(it.head.delivery_date)).range(),
        field("modificationDate", Date, |it, _| json!(it.changes.modification_date)),
        field("deletionDate", Date, |it, _| json!(it.changes.deletion_date)).range(),
        field("recallDate", Date, |it, _| json!(it.changes.recall_date)).range(),
        field("text", Text, |it, _| json!(it.body.text)),
        field("senderId", Long, |it, _| json!(it.head.sender_id)).filter("senderIds", IDS),
        field("senderIp", Int, |it, _| match it.body.sender_ip {
            Some(IpAddr::V4(address)) => json!(address.to_bits() as i32 ^ i32::MIN),
            _ => Value::Null,
        }),
        field("senderIpV6", Kind::Base64, |it, _| match it.body.sender_ip {
            Some(IpAddr::V6(address)) => json!(BASE64_STANDARD.encode(address.octets())),
            _ => Value::Null,
        }),
        field("targetId", Long, |it, _| json!(it.head.target.id())).filter("targetIds", IDS),
        field("records", RECORDS, |it, _| match &it.body.records[..] {
            [] => Value::Null,
            records => records.iter().map(|record| BASE64_STANDARD.encode(record)).collect(),
        }),
        field("burnAfter", Int, |it, _| json!(it.body.burn_after)),
        field("referenceId", Long, |it, _| json!(it.body.reference_id)),
        field("sequenceId", Int, |it, _| json!(it.head.sequence_id)),
        field("preMessageId", Long, |it, _| json!(it.body.pre_message_id)),
    ]
}

fn records(call: &Call) -> Vec<Bytes> {
    let texts = call.body.take::<Vec<String>>("records");
    texts.iter().filter_map(|text| BASE64_STANDARD.decode(text).ok()).map(Into::into).collect()
}

async fn post(call: Call) -> Result<Reply> {
    let (body, target) = (&call.body, call.body.take("targetId"));
    let (is_system, sender) = (body.take("isSystemMessage"), body.get("senderId"));
    legal(sender.is_some() || is_system, "senderId is required")?;
    let post = Post {
        id: body.get("id"),
        sender_id: sender.unwrap_or(0),
        target: if body.take("isGroupMessage") { Party::Group(target) } else { Party::User(target) },
        kind: if is_system { MessageKind::System } else { MessageKind::User },
        body: MessageBody {
            client_key: None,
            text: body.get("text"),
            records: records(&call),
            burn_after: body.get("burnAfter"),
            pre_message_id: body.get("preMessageId"),
            reference_id: body.get("referenceId"),
            sender_ip: body.get("senderIp"),
        },
        is_sent: call.query.get("send").unwrap_or(true),
        sender_device: body.value("senderDeviceType").map(device),
    };
    call.service.post(post).await.map(|()| Reply::OK)
}

async fn edit(call: Call) -> Result<Reply> {
    let (ids, body) = (call.query.targets("ids")?, &call.body);
    let edit = MessageEdit {
        text: body.get("text"),
        records: records(&call),
        burn_after: body.get("burnAfter"),
        is_system: body.get("isSystemMessage"),
        sender_ip: body.get("senderIp"),
        recall_date: body.get("recallDate"),
    };
    let notifier = (body.take("senderId"), body.value("senderDeviceType").map(device));
    let count =
        if edit == MessageEdit::default() { 0 } else { call.service.edit_messages(ids, &edit, notifier).await? };
    Ok(Reply::updated(count, count))
}

async fn delete(call: Call) -> Result<Reply> {
    let is_logical =
        call.query.get("deleteLogically").unwrap_or(call.settings.message.delete_message_logically_by_default);
    call.service.delete_messages(call.query.targets("ids")?, is_logical).await.map(Reply::deleted)
}

/// In the order of storing, or with `ascending` in that of the dates.
async fn list(call: &Call, counts_all: bool) -> Result<Reply> {
    let (fields, query, places) = (fields(), &call.query, call.places()?);
    let (criteria, ascending) = (Criteria::new(&fields, query)?, query.get::<bool>("ascending"));
    legal(ascending.is_none() || places.end <= MAX_SORTED, "a sorted page must lie within the first million")?;
    let scope = match (query.get("ids"), query.get::<Vec<i64>>("targetIds"), query.get("senderIds")) {
        (Some(ids), ..) => AuditScope::Ids(ids),
        (_, Some(ids), _) => {
            AuditScope::Targets(ids.into_iter().flat_map(|id| [Party::User(id), Party::Group(id)]).collect())
        }
        (.., Some(ids)) => AuditScope::Senders(ids),
        _ => AuditScope::All,
    };
    let dates =
        query.dates(&["deliveryDateStart", "deliveryDateEnd"].map(Into::into))?.unwrap_or(Millis::MIN..Millis::MAX);
    let (store, newest_first) = (&call.service.store, ascending == Some(false));
    let rank = |date: Millis| if newest_first { !date } else { date };
    let known_total = if counts_all && criteria.admit_all() { Some(store.message_total().await?) } else { None };
    let walks_all = counts_all && known_total.is_none();

    let (mut audit, mut best, mut total) =
        (store.audit(scope, dates, newest_first), BinaryHeap::<(Millis, usize, MessageId)>::new(), 0);
    'walk: while let Some(chunk) = audit.next().await? {
        for message in chunk {
            let is_settled = ascending.is_none()
                || best.peek().is_some_and(|(worst, ..)| *worst <= rank(audit.date_bound(&message)));
            if !walks_all && total >= places.end && is_settled {
                break 'walk;
            }
            if criteria.admit(&message, call) {
                if ascending.is_some() || places.contains(&total) {
                    best.push((ascending.map_or(0, |_| rank(message.head.delivery_date)), total, message.head.id));
                }
                if best.len() > places.end {
                    best.pop();
                }
                total += 1;
            }
        }
    }
    let page = best.into_sorted_vec().into_iter().skip(ascending.map_or(0, |_| places.start));
    let ids = Vec::from_iter(page.map(|(.., id)| id));
    let found: Map<_, _> = store.messages(ids.clone()).await?.into_iter().map(|it| (it.head.id, it)).collect();
    let records =
        ids.iter().filter_map(|id| found.get(id)).map(|message| field::show(&fields, message, call)).collect();
    Ok(if counts_all { Reply::page(known_total.unwrap_or(total), records) } else { Reply::list(records) })
}
