//! The documents, and the filters that find them.

use mongodb::bson::spec::BinarySubtype;
use mongodb::bson::{Binary, DateTime, Document, doc};
use serde::{Deserialize, Serialize};

use crate::model::*;
use crate::store::driver::Value;
use crate::store::record::{Key, decode, to_bytes};
use crate::store::{Error, Located, Result};

/// A table, and the first part of an id.
pub(super) const FAMILY_BYTES: usize = 9;

pub(super) fn binary(bytes: Vec<u8>) -> Binary {
    Binary { subtype: BinarySubtype::Generic, bytes }
}

pub(super) fn position(tick: i64) -> Position {
    Position { time: id::time(tick), offset: tick as u64 }
}

/// The first tick that does not lie before the position.
pub(super) fn tick_at(position: Position) -> i64 {
    id::first_at(position.time).max(position.offset.try_into().unwrap_or(i64::MAX))
}

/// A record or an index entry.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct RecordRow {
    /// The key in hex, since MongoDB sorts bytes by their length first.
    #[serde(rename = "_id")]
    pub name: String,
    family: String,
    pub version: i64,
    pub body: Binary,
}

pub(super) fn family(key: &[u8]) -> String {
    hex::encode(&key[..key.len().min(FAMILY_BYTES)])
}

impl RecordRow {
    pub(super) fn value(&self) -> Value {
        Value::new(self.version as u64, &self.body.bytes)
    }

    pub(super) fn new(key: &Key, version: i64, bytes: Vec<u8>) -> Self {
        Self { name: hex::encode(&key[..]), family: family(key), version, body: binary(bytes) }
    }

    pub(super) fn key(&self) -> Result<Key> {
        let damaged = |_| Error::Damaged(format!("MongoDB has a record named {:?}", self.name).into());
        hex::decode(&self.name).map(|bytes| bytes[..].into()).map_err(damaged)
    }

    pub(super) fn among<'a>(keys: impl IntoIterator<Item = &'a Key>) -> Document {
        let (families, names): (Vec<_>, Vec<_>) = keys.into_iter().map(|it| (family(it), hex::encode(&it[..]))).unzip();
        doc! {"family": {"$in": families}, "_id": {"$in": names}}
    }
}

/// A client key that has been used.
#[derive(Serialize, Deserialize)]
pub(super) struct KeyRow {
    #[serde(rename = "_id")]
    pub name: Binary,
    pub message: MessageId,
    pub date: DateTime,
}

impl KeyRow {
    pub(super) fn name(sender: UserId, key: &[u8]) -> Vec<u8> {
        [&sender.to_be_bytes(), key].concat()
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct NoteRow {
    #[serde(rename = "_id")]
    pub tick: i64,
    pub body: Binary,
}

pub(super) mod flag {
    pub const RECEIVED: i32 = 1;
    pub const SENT: i32 = 2;
    pub const MARKS_READ: i32 = 4;
    /// Not visible, as the sync requests mean it.
    pub const UNLISTED: i32 = 8;
    /// Those above are part of a row's `talk`.
    pub const CLASS: i32 = 15;
    pub const SYSTEM: i32 = 16;
    pub const NOTICE: i32 = 32;
    pub const RECALLED: i32 = 64;
    pub const DELETED: i32 = 128;
    pub const ERASED: i32 = 256;
}

/// A message as one owner has it: its target, or the sender of a private one. So all that a user asks for lies on one
/// shard, and a send changes no document that another node may be changing.
#[derive(Serialize, Deserialize)]
pub(super) struct MessageRow {
    /// Its tick, plus 1 in the sender's copy.
    #[serde(rename = "_id")]
    pub place: i64,
    owner: String,
    /// The owner, the peer and the class. The last row of each says all that a list of conversations needs.
    talk: String,
    /// The tick of its last change.
    change: i64,
    flags: i32,
    date: Millis,
    /// In the target's copy, unless it is the tick.
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<MessageId>,
    /// In a group's message.
    #[serde(skip_serializing_if = "Option::is_none")]
    sender: Option<UserId>,
    /// `change` once more, if there has been one.
    #[serde(skip_serializing_if = "Option::is_none")]
    revised: Option<i64>,
    body: Binary,
}

/// Enough of a row to rank it, and to find it again.
#[derive(Clone, Deserialize)]
pub(super) struct Pick {
    #[serde(rename = "_id")]
    pub place: i64,
    pub owner: String,
    pub change: i64,
    pub date: Millis,
}

pub(super) fn name(party: Party) -> String {
    format!("{}{}", party.user().map_or('g', |_| 'u'), party.id())
}

pub(super) fn party(name: &str) -> Option<Party> {
    let (kind, id) = name.split_at_checked(1)?;
    id.parse().ok().map(if kind == "g" { Party::Group } else { Party::User })
}

fn talk(owner: Party, peer: Party, flags: i32) -> String {
    format!("{}/{}/{}", name(owner), name(peer), flags & flag::CLASS)
}

/// The peer and the class.
pub(super) fn parse_talk(talk: &str) -> Option<(Party, i32)> {
    let mut parts = talk.split('/').skip(1);
    Some((party(parts.next()?)?, parts.next()?.parse().ok()?))
}

/// Who holds the user's copies of a conversation.
pub(super) fn owner_of(user: UserId, conversation: Party) -> Party {
    conversation.user().map_or(conversation, |_| Party::User(user))
}

/// The rows of the user's conversations, in the classes that are wanted.
pub(super) fn in_talks(user: UserId, conversations: &[Party], is_wanted: impl Fn(i32) -> bool) -> Document {
    let talks = conversations.iter().flat_map(|&with| {
        let sides: &[i32] = match with {
            Party::Group(_) => &[flag::RECEIVED],
            Party::User(peer) if peer == user => &[flag::RECEIVED | flag::SENT],
            Party::User(_) => &[flag::RECEIVED, flag::SENT],
        };
        let exists = move |class: &i32| {
            sides.contains(&(class & (flag::RECEIVED | flag::SENT)))
                && (with.user().is_some() || class & flag::MARKS_READ == 0)
        };
        (0..=flag::CLASS).filter(exists).filter(|it| is_wanted(*it)).map(move |it| talk(owner_of(user, with), with, it))
    });
    let owners = conversations.iter().map(|with| name(owner_of(user, *with)));
    doc! {"talk": {"$in": Vec::from_iter(talks)}, "owner": {"$in": Vec::from_iter(owners)}}
}

impl MessageRow {
    pub(super) fn copies(
        Message { head, body, changes }: &Message,
        tick: i64,
        change: i64,
    ) -> impl Iterator<Item = Self> + use<> {
        let bit = |holds: bool, flag| if holds { flag } else { 0 };
        let (fate, is_notice, group) = (changes.fate(), head.kind == MessageKind::RecallNotice, head.target.group());
        let flags = bit(head.marks_read && group.is_none(), flag::MARKS_READ)
            | bit(is_notice || fate != Fate::Visible, flag::UNLISTED)
            | bit(head.is_system(), flag::SYSTEM)
            | bit(is_notice, flag::NOTICE)
            | bit(fate == Fate::Recalled, flag::RECALLED)
            | bit(fate == Fate::Deleted, flag::DELETED)
            | bit(fate == Fate::Erased, flag::ERASED);
        let (sender, bytes) = (Party::User(head.sender_id), to_bytes(&(head, body, changes)));
        let copy = |is_senders: bool, owner, peer, flags, bytes| Self {
            place: tick + i64::from(is_senders),
            owner: name(owner),
            talk: talk(owner, peer, flags),
            change,
            flags,
            date: head.delivery_date,
            id: (!is_senders && head.id != tick).then_some(head.id),
            sender: group.map(|_| head.sender_id),
            revised: (change != tick).then_some(change),
            body: binary(bytes),
        };
        let senders = (group.is_none() && head.target != sender)
            .then(|| copy(true, sender, head.target, flags | flag::SENT, bytes.clone()));
        let flags = flags | flag::RECEIVED | bit(head.target == sender, flag::SENT);
        let targets = copy(false, head.target, group.map_or(sender, Party::Group), flags, bytes);
        [targets].into_iter().chain(senders)
    }

    pub(super) fn among<'a>(rows: impl IntoIterator<Item = (i64, &'a str)>) -> Document {
        let (places, owners): (Vec<_>, Vec<_>) = rows.into_iter().unzip();
        doc! {"_id": {"$in": places}, "owner": {"$in": owners}}
    }

    pub(super) fn address(&self) -> (i64, &str) {
        (self.place, &self.owner)
    }

    /// The targets' copies, of those that are not erased.
    pub(super) fn with_ids(ids: &[MessageId]) -> Document {
        let ticks = Vec::from_iter(ids.iter().filter(|id| *id & 1 == 0));
        let either =
            [doc! {"_id": {"$in": ticks}, "id": {"$exists": false}}, doc! {"id": {"$exists": true, "$in": ids}}];
        doc! {"$or": Vec::from(either), "flags": {"$bitsAllClear": flag::ERASED}}
    }

    pub(super) fn locate(&self) -> Result<Located> {
        let (head, body, changes) = decode(&self.body.bytes)?;
        Ok(Located {
            message: Message { head, body, changes },
            position: position(self.place & !1),
            version: self.change as u64,
        })
    }
}
