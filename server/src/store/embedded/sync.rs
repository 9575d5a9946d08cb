//! The pages of the sync requests: changes, history, and the list of conversations.

use std::collections::{BTreeSet, BinaryHeap};
use std::ops::Range;

use super::best::{Best, Order, times};
use super::layout::key;
use super::marks::Lens;
use super::overview::Overview;
use super::postings::{Latest, Posting, flag};
use super::reader::Reader;
use super::tables::Runs;
use crate::model::*;
use crate::store::rules::Unread;
use crate::store::{Bookmark, Changed, Conversation, Located, MAX_UNREAD, Page, PageSize, Result};

const OLDEST_FIRST: Order = Order { newest_first: false, max_lag: None };
const NEWEST_FIRST: Order = Order { newest_first: true, max_lag: None };

/// Also returns the first position that is left over.
fn fill(lens: &mut Lens<'_>, best: Best, mut room: PageSize) -> Result<(Page<Located>, Option<Position>)> {
    let (mut positions, mut entries) = (best.into_positions().into_iter(), Vec::new());
    for position in positions.by_ref() {
        let Some(message) = lens.read(position.offset)? else { continue };
        let has_room = room.take(&message);
        entries.push(message);
        if !has_room {
            break;
        }
    }
    let next = positions.next();
    Ok((Page { entries, has_more: next.is_some() }, next))
}

impl Reader {
    pub(super) fn changes(
        &self,
        user: UserId,
        groups: &[Membership],
        Range { start, end }: Range<Bookmark>,
        size: PageSize,
    ) -> Result<Option<Changed>> {
        let lineage_end = match start.lineage == end.lineage {
            true => Some(end.position.offset),
            false => self.record(&key::lineage(start.lineage))?.map(|it| it.version()),
        };
        if start != Bookmark::default() && lineage_end.is_none_or(|end| start.position.offset > end) {
            return Ok(None);
        }
        let (mut lens, mut best) = (Lens::new(self), Best::new(size.entries + 1, OLDEST_FIRST));
        let log_start = self.progress().expiry;
        let owners = groups.iter().map(|it| Party::Group(it.group_id)).chain([Party::User(user)]);
        for (owner, _) in self.latest(owners, start.position.offset)? {
            let joined = owner.group().and_then(|id| groups.binary_search_by_key(&id, |it| it.group_id).ok());
            let since = joined.map_or(log_start, |place| groups[place].since.max(log_start));
            // With a full page, a group that was joined after its end needs no seek.
            let window = start.position.max(since)..best.cutoff().unwrap_or(end.position);
            if window.is_empty() {
                continue;
            }
            // Going forward it stops by itself, and finding the end would take a second seek.
            best.collect(self.feed(owner, &(window.start.time..Millis::MAX))?, &window, |posting| {
                if posting.is(flag::NOTICE) || posting.peer.group().is_some() {
                    return Ok(false);
                }
                // A later change within these pages brings the message anyway.
                let newer = posting.position.offset + 1..end.position.offset;
                let revision = lens.revision(posting.subject)?;
                Ok(revision.is_none_or(|(at, mark)| mark.fate != Fate::Erased && !newer.contains(&at)))
            })?;
        }
        // A message may prove to be erased only when it is read, so a page can be short although more follow.
        let last = best.cutoff();
        let (mut page, next) = fill(&mut lens, best, size)?;
        let next = next.or(last.map(|last| Position { offset: last.offset + 1, ..last }));
        page.has_more = next.is_some();
        Ok(Some(Changed { page, next: Bookmark { position: next.unwrap_or(end.position), ..end } }))
    }

    pub(super) fn history(&self, user: UserId, with: Party, end: Position, size: PageSize) -> Result<Page<Located>> {
        let overview = with.user().map(|peer| self.overview(user, Some(&BTreeSet::from([peer])))).transpose()?;
        let (mut lens, mut best) = (Lens::new(self), Best::new(size.entries + 1, NEWEST_FIRST));
        let window = self.progress().expiry..end;
        best.collect(self.talk(overview.as_ref(), with, &window)?, &window, |posting| lens.is_visible(posting))?;
        let (mut page, _) = fill(&mut lens, best, size)?;
        page.entries.retain(|message| message.changes.fate() == Fate::Visible);
        Ok(page)
    }

    fn talk(&self, overview: Option<&Overview>, with: Party, window: &Range<Position>) -> Result<Runs<'_>> {
        match (with, overview) {
            _ if window.is_empty() => Ok(Box::new(std::iter::empty())),
            (Party::User(peer), Some(overview)) => self.conversation(overview, peer, &times(window)),
            _ => self.feed(with, &times(window)),
        }
    }

    pub(super) fn conversations(
        &self,
        user: UserId,
        groups: &[Membership],
        end: Position,
        mut room: PageSize,
    ) -> Result<Page<Conversation>> {
        let (overview, mut lens) = (self.overview(user, None)?, Lens::new(self));
        let private = overview.peers.iter().filter_map(|(id, peer)| Some((Party::User(*id), peer.summary.latest(0)?)));
        let public = self.latest(groups.iter().map(|it| Party::Group(it.group_id)), 0)?;
        // Each with its last posting. If that turns out not to be visible, it comes again with the one that is.
        let mut queue: BinaryHeap<_> = private
            .map(|(party, it)| (Latest::of(it), party))
            .chain(public.into_iter().map(|it| (it.1, it.0)))
            .collect();
        let (mut entries, mut has_room) = (Vec::new(), true);
        while let Some((latest, party)) = queue.pop() {
            if !lens.is_visible(&latest.posting())? {
                let (mut best, window) = (Best::new(1, NEWEST_FIRST), self.progress().expiry..latest.position);
                best.collect(self.talk(Some(&overview), party, &window)?, &window, |it| lens.is_visible(it))?;
                queue.extend(best.cutoff().map(|position| (Latest { position, flags: 0 }, party)));
            } else if latest.position < end {
                if !has_room {
                    return Ok(Page { entries, has_more: true });
                }
                let Some(last_message) = lens.read(latest.position.offset)? else { continue };
                if last_message.changes.fate() != Fate::Visible {
                    queue.push((Latest { flags: flag::CHANGE, ..latest }, party));
                    continue;
                }
                let read = self.reading(user, party, &overview)?;
                let unread = Count { user, party, unread: Unread::of(party, read, groups) };
                let unread_count = unread.count(self, &overview, &mut lens, latest.position)?;
                has_room = room.take(&last_message);
                entries.push(Conversation { party, last_message, read_date: read.map(|it| it.date), unread_count });
            }
        }
        Ok(Page { entries, has_more: false })
    }

    /// How far the user has read.
    fn reading(&self, user: UserId, party: Party, overview: &Overview) -> Result<Option<Read>> {
        Ok(match party {
            Party::User(peer) => {
                let sent = overview.peers.get(&peer).and_then(|peer| peer.summary.read_by_sending(flag::SENT));
                PrivateRead::with_sends(self.get((user, peer))?.as_ref(), sent)
            }
            Party::Group(group) => self.get::<GroupRead>((group, user))?.map(|it| it.read),
        })
    }
}

struct Count {
    user: UserId,
    party: Party,
    unread: Unread,
}

impl Count {
    fn count(&self, reader: &Reader, overview: &Overview, lens: &mut Lens<'_>, latest: Position) -> Result<usize> {
        let private = self.party.user().and_then(|peer| overview.peers.get(&peer));
        let latest = private.map_or(Some(latest), |it| it.summary.latest(flag::RECEIVED).map(|it| it.position));
        if latest.is_none_or(|latest| latest < self.unread.since) {
            return Ok(0);
        }
        let (mut runs, mut count) = (reader.talk(Some(overview), self.party, &(self.unread.since..Position::END))?, 0);
        while let Some(run) = runs.next_back() {
            for posting in run?.iter().rev() {
                if posting.position < self.unread.since || count == MAX_UNREAD {
                    return Ok(count);
                }
                count += usize::from(self.is_new(posting) && lens.is_visible(posting)?);
            }
        }
        Ok(count)
    }

    fn is_new(&self, posting: &Posting) -> bool {
        posting.is(flag::RECEIVED)
            && posting.peer != Party::User(self.user)
            && posting.delivery_date > self.unread.dated_after
    }
}
