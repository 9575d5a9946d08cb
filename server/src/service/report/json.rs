//! Chat events as JSON. Ids are strings, since many readers would round a number of 64 bits.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use bytes::Bytes;
use serde::ser::{Serialize, SerializeMap, Serializer};
use turms_proto::UserStatus;

use crate::events::Batch;
use crate::model::*;

/// These two keep an event below Kafka's default limit.
const MAX_OFFLINE_IDS: usize = 10_000;
const MAX_CONTENT_BYTES: usize = 100 << 10;

struct Id(i64);

impl Serialize for Id {
    fn serialize<S: Serializer>(&self, json: S) -> Result<S::Ok, S::Error> {
        json.collect_str(&self.0)
    }
}

struct Event<'a> {
    position: Position,
    note: &'a Note,
    /// Counted from 0, for a message with too many offline recipients for one event.
    part: usize,
    offline: &'a [UserId],
}

/// Events with one key stay in their order.
fn key(happening: &Happening) -> String {
    let pair = |one: UserId, other: UserId| format!("private:{}:{}", one.min(other), one.max(other));
    match happening {
        Happening::Message(_, MessageHead { target: Party::Group(group_id), .. }, _)
        | Happening::Member(_, Member { group_id, .. }) => format!("group:{group_id}"),
        Happening::Message(_, head, _) => pair(head.sender_id, head.target.id()),
        Happening::Presence(user, _) => format!("user:{user}"),
        Happening::Relationship(_, it) => pair(it.owner_id, it.related_user_id),
        Happening::FriendRequest(_, it) => pair(it.sender_id, it.receiver_id.unwrap_or_default()),
    }
}

pub(super) fn push(batch: &mut Batch, position: Position, note: &Note, offline: &[UserId]) {
    let (key, parts) =
        (key(&note.happening), offline.chunks(MAX_OFFLINE_IDS).chain(offline.is_empty().then_some(offline)));
    for (part, offline) in parts.enumerate() {
        let written =
            batch.push(0, Some(&key), |out| serde_json::to_writer(out, &Event { position, note, part, offline }));
        written.expect("every name is a string, and a Vec takes every write");
    }
}

/// Records as base64.
pub(in crate::service) fn content(records: &[Bytes]) -> Vec<String> {
    records.iter().map(|record| BASE64_STANDARD.encode(record)).collect()
}

impl Serialize for Event<'_> {
    fn serialize<S: Serializer>(&self, json: S) -> Result<S::Ok, S::Error> {
        let mut map = json.serialize_map(None)?;
        macro_rules! put {
            ($($name:literal: $value:expr $(=> if $is_there:expr)?),*) => {{$(
                if true $(&& $is_there)? {
                    map.serialize_entry($name, &$value)?;
                }
            )*}};
        }
        let id = format_args!("{}-{}", self.position.number(), self.part);
        put!("id": id, "date": iso_date(self.note.date));
        match &self.note.happening {
            Happening::Message(news, head, body) => {
                let kind = ["message.sent", "message.changed", "message.recalled", "message.deleted"][*news as usize];
                let size = body.text.as_ref().map_or(0, |it| it.len())
                    + body.records.iter().map(|it| 4 + it.len()).sum::<usize>();
                let fits = size <= MAX_CONTENT_BYTES;
                put!(
                    "type": kind, "messageId": Id(head.id), "senderId": Id(head.sender_id),
                    "recipientId": Id(head.target.id()) => if head.target.user().is_some(),
                    "groupId": Id(head.target.id()) => if head.target.group().is_some(),
                    "isSystemMessage": head.is_system(),
                    "text": body.text => if fits && body.text.is_some(),
                    "records": content(&body.records) => if fits && !body.records.is_empty(),
                    "isContentOmitted": true => if !fits,
                    "offlineRecipientIds": Vec::from_iter(self.offline.iter().copied().map(Id)) => if *news != MessageNews::Deleted
                );
            }
            Happening::Presence(user, status) => {
                put!("type": "presence.changed", "userId": Id(*user), "status": UserStatus(*status).name())
            }
            Happening::Member(step, it) => put!(
                "type": ["member.added", "member.changed", "member.removed"][*step as usize],
                "groupId": Id(it.group_id), "userId": Id(it.user_id), "role": it.role
            ),
            Happening::Relationship(step, it) => put!(
                "type": ["relationship.added", "relationship.changed", "relationship.removed"][*step as usize],
                "userId": Id(it.owner_id), "relatedUserId": Id(it.related_user_id), "isBlocked": it.block_date.is_some()
            ),
            Happening::FriendRequest(step, it) => put!(
                "type": ["friend_request.added", "friend_request.changed", "friend_request.removed"][*step as usize],
                "requestId": Id(it.id), "senderId": Id(it.sender_id), "recipientId": it.receiver_id.map(Id),
                "status": it.status, "content": it.content
            ),
        }
        map.end()
    }
}
