//! Questions about messages, and their answers.

use std::collections::BTreeSet;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::model::{GroupId, Map, Message, MessageId, Millis, Party, UserId};

/// A place in the order of storing. Only the driver reads its parts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Position {
    /// It never falls, whatever the clock does.
    pub(super) time: Millis,
    pub(super) offset: u64,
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

#[derive(Debug, PartialEq)]
pub struct Conversation {
    pub party: Party,
    /// The latest private message of either side; in a group, the user's own.
    pub latest: Position,
    /// The user's latest message that marked it as read.
    pub read_by_sending: Option<Position>,
}

impl MessageQuery {
    /// Answers the query from messages in hand, for when it names them and needs no index.
    pub(super) fn among(&self, mut messages: Vec<Message>) -> Found {
        messages.retain(|Message { head, .. }| {
            let is_received = head.target == Party::User(self.reader);
            let is_in_scope = match (&self.scope, head.conversation(self.reader)) {
                (Scope::Inbox, _) => is_received,
                (Scope::Peers { ids, both_ways }, Party::User(peer)) => {
                    ids.contains(&peer) && (is_received || *both_ways && head.sender_id == self.reader)
                }
                (Scope::Groups(ids), Party::Group(group)) => ids.contains(&group),
                _ => false,
            };
            is_in_scope && self.admits(head.delivery_date, head.is_system)
        });
        messages.sort_by_key(|message| (message.head.delivery_date, message.head.id));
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

    pub(super) fn admits(&self, delivery_date: Millis, is_system: bool) -> bool {
        self.dates.contains(&delivery_date) && self.is_system.is_none_or(|wanted| wanted == is_system)
    }
}
