//! Questions about messages, and their answers.

use std::collections::BTreeSet;
use std::ops::{Deref, DerefMut, Range};

use serde::{Deserialize, Serialize};

use crate::model::{Fate, GroupId, Map, Message, MessageId, Millis, Note, Party, Position, Read, UserId};

/// Unread messages are counted up to this.
pub const MAX_UNREAD: usize = 1000;

/// A message in its present state, as it was read.
#[derive(Clone, Debug, PartialEq)]
pub struct Located {
    pub message: Message,
    /// Of its sending.
    pub position: Position,
    pub(super) version: u64,
}

impl Deref for Located {
    type Target = Message;

    fn deref(&self) -> &Message {
        &self.message
    }
}

impl DerefMut for Located {
    fn deref_mut(&mut self) -> &mut Message {
        &mut self.message
    }
}

#[derive(Clone, Debug)]
pub enum Scope {
    /// The private messages sent to the reader.
    Inbox,
    /// The private messages from these users and, if `both_ways`, to them.
    Peers {
        ids: BTreeSet<UserId>,
        both_ways: bool,
    },
    Groups(BTreeSet<GroupId>),
}

#[derive(Clone, Debug)]
pub struct MessageQuery {
    pub reader: UserId,
    pub scope: Scope,
    /// Empty means any.
    pub ids: BTreeSet<MessageId>,
    pub is_system: Option<bool>,
    pub with_recalled: bool,
    /// Of delivery.
    pub dates: Range<Millis>,
    pub newest_first: bool,
    pub limit: usize,
    /// A limit for each conversation too, which also asks for their totals.
    pub limit_each: Option<usize>,
}

#[derive(Debug, Default, PartialEq)]
pub struct Found {
    /// By delivery date, and then in the order of storing.
    pub messages: Vec<Message>,
    /// How many messages match in each conversation that has one in `messages`.
    pub totals: Map<Party, usize>,
}

/// What a user's private messages with one peer say of reading.
#[derive(Debug, PartialEq)]
pub struct Exchange {
    pub peer: UserId,
    pub has_peer_sent: bool,
    /// How far each side has read by sending.
    pub own_read: Option<Read>,
    pub peer_read: Option<Read>,
}

#[derive(Debug, PartialEq)]
pub struct Conversation {
    pub party: Party,
    pub last_message: Located,
    pub read_date: Option<Millis>,
    pub unread_count: usize,
}

/// A position, with what tells this store's from another's, and from one that was restored from a backup.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bookmark {
    pub(super) position: Position,
    pub(super) lineage: u64,
    /// In a cluster, the tick where the next page starts if that is past what is stable.
    pub(super) paged_to: Option<i64>,
}

#[derive(Debug)]
pub struct Changed {
    pub page: Page<Located>,
    pub next: Bookmark,
}

pub struct Journal {
    /// Each with the position after it.
    pub notes: Vec<(Position, Note)>,
    pub next: Position,
    /// Whether there was no more to read.
    pub is_at_end: bool,
}

/// A page holds at least one entry, however large.
#[derive(Clone, Copy, Debug)]
pub struct PageSize {
    pub entries: usize,
    pub bytes: usize,
}

#[derive(Debug)]
pub struct Page<T> {
    pub entries: Vec<T>,
    pub has_more: bool,
}

/// Where an admin's query has to look.
#[derive(Clone, Debug)]
pub enum AuditScope {
    All,
    Ids(Vec<MessageId>),
    Targets(Vec<Party>),
    Senders(Vec<UserId>),
}

impl MessageQuery {
    /// Answers the query from messages in hand, in the order of storing, for when it names them and needs no index.
    pub(super) fn among(&self, mut messages: Vec<Message>) -> Found {
        messages.retain(|Message { head, changes, .. }| {
            let is_received = head.target == Party::User(self.reader);
            let is_in_scope = match (&self.scope, head.conversation(self.reader)) {
                (Scope::Inbox, _) => is_received,
                (Scope::Peers { ids, both_ways }, Party::User(peer)) => {
                    ids.contains(&peer) && (is_received || *both_ways && head.sender_id == self.reader)
                }
                (Scope::Groups(ids), Party::Group(group)) => ids.contains(&group),
                _ => false,
            };
            is_in_scope && self.dates.contains(&head.delivery_date) && self.admits(head.is_system(), changes.fate())
        });
        messages.sort_by_key(|message| message.head.delivery_date);
        if self.newest_first {
            messages.reverse();
        }
        let mut totals = Map::default();
        if let Some(limit) = self.limit_each {
            messages.retain(|message| {
                let total = totals.entry(message.head.conversation(self.reader)).or_default();
                *total += 1;
                *total <= limit
            });
        }
        messages.truncate(self.limit);
        let returned: BTreeSet<_> = messages.iter().map(|message| message.head.conversation(self.reader)).collect();
        totals.retain(|conversation, _| returned.contains(conversation));
        Found { messages, totals }
    }

    pub(super) fn admits(&self, is_system: bool, fate: Fate) -> bool {
        self.is_system.is_none_or(|wanted| wanted == is_system)
            && (fate == Fate::Visible || self.with_recalled && fate == Fate::Recalled)
    }
}

impl Located {
    pub fn is_revised(&self) -> bool {
        self.version != self.position.offset
    }
}
