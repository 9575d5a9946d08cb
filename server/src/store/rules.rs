//! What both drivers make of a draft, and how they count what is unread and what fits into a page.

use super::PageSize;
use crate::model::*;

/// How long a client key stays used.
pub const KEY_LIFETIME: Millis = 24 * 3_600_000;

#[inline]
pub(super) fn sequence_of(draft: &Draft) -> Option<(i64, Party)> {
    draft.is_numbered.then(|| Sequence::id_of(draft.sender_id, draft.target))
}

pub(super) fn next_sequence(id: (i64, Party), before: Option<Sequence>) -> Sequence {
    Sequence { id, last: before.map_or(0, |it| it.last).wrapping_add(1) }
}

#[inline]
pub(super) fn head(draft: &Draft, tick: MessageId, now: Millis, sequence: Option<&Sequence>) -> MessageHead {
    let &Draft { sender_id, target, kind, marks_read, .. } = draft;
    let delivery_date = draft.delivery_date.unwrap_or(now).min(now).min(id::time(tick));
    let (id, sequence_id) = (draft.id.unwrap_or(tick), sequence.map(|it| it.last));
    MessageHead { id, delivery_date, sender_id, target, kind, marks_read, sequence_id }
}

/// The read that [`read_by_sending`] must know. Only a date that the client chose can lie before the last one.
#[inline]
pub(super) fn earlier_read_of(draft: &Draft) -> Option<(GroupId, UserId)> {
    draft.target.group().filter(|_| draft.marks_read && draft.delivery_date.is_some()).map(|it| (it, draft.sender_id))
}

#[inline]
pub(super) fn read_by_sending(head: &MessageHead, position: Position, earlier: Option<GroupRead>) -> Option<GroupRead> {
    let group_id = head.target.group().filter(|_| head.marks_read)?;
    let date = earlier.map_or(head.delivery_date, |it| it.read.date.max(head.delivery_date));
    Some(GroupRead { group_id, user_id: head.sender_id, read: Read { date, end: Some(position) } })
}

/// Which of the others' visible messages are unread.
pub(super) struct Unread {
    pub since: Position,
    pub dated_after: Millis,
}

impl Unread {
    pub(super) fn of(conversation: Party, read: Option<Read>, groups: &[Membership]) -> Self {
        let joined = conversation.group().and_then(|id| groups.binary_search_by_key(&id, |it| it.group_id).ok());
        let covered = read.map(|read| read.end.unwrap_or(Position::at(read.date)));
        let dated_after = read.filter(|read| read.end.is_none()).map_or(Millis::MIN, |read| read.date);
        Self { since: covered.max(joined.map(|place| groups[place].since)).unwrap_or_default(), dated_after }
    }
}

pub(super) fn content_bytes(body: &MessageBody) -> usize {
    64 + body.text.as_ref().map_or(0, |text| text.len()) + body.records.iter().map(|it| 3 + it.len()).sum::<usize>()
}

impl PageSize {
    /// Takes an entry's share, and returns whether there is room for another.
    pub(super) fn take(&mut self, Message { body, changes, .. }: &Message) -> bool {
        let reactions: usize = changes.reactions.values().map(|it| 12 + 12 * it.shown.len()).sum();
        self.entries = self.entries.saturating_sub(1);
        self.bytes = self.bytes.saturating_sub(content_bytes(body) + reactions);
        self.entries > 0 && self.bytes > 0
    }
}
