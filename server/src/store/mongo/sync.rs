//! The pages of the sync requests: changes, history, and the list of conversations.

use std::collections::BTreeMap;

use mongodb::bson::doc;

use super::lease::Roll;
use super::reader::{LOADED_AT_ONCE, OWNERS_PER_QUERY, Order, Reader};
use super::rows::*;
use crate::model::*;
use crate::store::record::{Key, decode};
use crate::store::rules::Unread;
use crate::store::{Bookmark, Changed, Conversation, Located, MAX_UNREAD, Page, PageSize, Record, Result};

const OLDEST_CHANGE_FIRST: Order = Order { index: "changes", field: "change", newest_first: false };

fn is_listed(class: i32) -> bool {
    class & flag::UNLISTED == 0
}

impl Reader {
    /// Also returns how many of the rows it has passed.
    async fn fill(&mut self, rows: &[(i64, &str)], mut room: PageSize) -> Result<(Vec<Located>, usize)> {
        let (mut entries, mut passed) = (Vec::new(), 0);
        for some in rows[..rows.len().min(room.entries)].chunks(LOADED_AT_ONCE) {
            for message in self.load(some).await? {
                passed += 1;
                let has_room = message.as_ref().is_none_or(|message| room.take(message));
                entries.extend(message);
                if !has_room {
                    return Ok((entries, passed));
                }
            }
        }
        Ok((entries, passed))
    }

    /// Whether the lease that gave it out had come so far. A restored backup lacks the lease, or ended it earlier.
    async fn knows(&mut self, bookmark: Bookmark, roll: &Roll) -> Result<bool> {
        let (token, tick) = (bookmark.lineage as i64, tick_at(bookmark.position) - 1);
        if bookmark == Bookmark::default() || roll.0.iter().any(|it| it.token == Some(token)) {
            return Ok(tick <= roll.last());
        }
        let ended = self.shared.lineages.find_one(doc! {"_id": token, "end": {"$gte": tick}});
        Ok(ended.session(&mut self.session).await?.is_some())
    }

    /// It returns all that has been answered, but the bookmark stays where another node may still commit.
    pub(super) async fn changes(
        &mut self,
        user: UserId,
        groups: &[Membership],
        (from, (roll, stable), lineage): (Bookmark, (Roll, i64), u64),
        size: PageSize,
    ) -> Result<Option<Changed>> {
        if !self.knows(from, &roll).await? {
            return Ok(None);
        }
        let (floor, stable_end) = (tick_at(from.position), stable + 1);
        let (start, mut picks) = (from.paged_to.unwrap_or(floor), Vec::new());
        let owners = groups.iter().map(|it| (tick_at(it.since).max(start), name(Party::Group(it.group_id))));
        let mut owners = Vec::from_iter(owners.chain([(start, name(Party::User(user)))]));
        owners.sort_unstable();
        for some in owners.chunks(OWNERS_PER_QUERY) {
            let windows = some.chunk_by(|a, b| a.0 == b.0).map(|alike| {
                let names = Vec::from_iter(alike.iter().map(|(_, name)| name));
                doc! {"owner": {"$in": names}, "change": {"$gte": alike[0].0, "$lte": roll.last()}}
            });
            let filter = doc! {"$or": Vec::from_iter(windows), "flags": {"$bitsAllClear": flag::NOTICE | flag::ERASED}};
            picks.append(&mut self.pick(filter, OLDEST_CHANGE_FIRST, size.entries + 1).await?);
            picks.sort_by_key(|it| it.change);
            picks.truncate(size.entries + 1);
        }
        let (mut entries, passed) = self.fill(&Vec::from_iter(picks.iter().map(Pick::address)), size).await?;
        // One that has changed again comes with that change.
        entries.retain(|message| message.version as i64 <= roll.last());
        let (floor, paged_to, has_more) = match (picks.get(passed).map(|it| it.change), from.paged_to) {
            (Some(next), None) => (next.min(stable_end).max(floor), Some(next), true),
            (None, None) => (stable_end.max(floor), None, false),
            (Some(next), Some(_)) => (floor, Some(next), true),
            // Something may have been committed behind the earlier pages.
            (None, Some(_)) => (floor, None, stable_end > floor),
        };
        let next = Bookmark { position: position(floor), lineage, paged_to: paged_to.filter(|it| *it > floor) };
        Ok(Some(Changed { page: Page { entries, has_more }, next }))
    }

    pub(super) async fn history(
        &mut self,
        user: UserId,
        with: Party,
        end: Position,
        size: PageSize,
    ) -> Result<Page<Located>> {
        let mut filter = in_talks(user, &[with], is_listed);
        filter.insert("_id", doc! {"$lt": tick_at(end)});
        let picks =
            self.pick(filter, Order { index: "talks", field: "_id", newest_first: true }, size.entries + 1).await?;
        let (mut entries, passed) = self.fill(&Vec::from_iter(picks.iter().map(Pick::address)), size).await?;
        entries.retain(|message| message.changes.fate() == Fate::Visible);
        Ok(Page { entries, has_more: passed < picks.len() })
    }

    pub(super) async fn conversations(
        &mut self,
        user: UserId,
        groups: &[Membership],
        end: Position,
        size: PageSize,
    ) -> Result<Page<Conversation>> {
        let mut latest = self.latest_of(user, None).await?;
        if !groups.is_empty() {
            let groups = Vec::from_iter(groups.iter().map(|it| Party::Group(it.group_id)));
            latest.append(&mut self.latest(in_talks(user, &groups, is_listed)).await?);
        }
        // The last of each conversation, and the last that may be unread.
        let mut lasts = BTreeMap::<Party, (i64, i64)>::new();
        for it in latest.iter().filter(|it| is_listed(it.class)) {
            let (last, received) = lasts.entry(it.with).or_default();
            (*last, *received) =
                (it.place.max(*last), if it.class & flag::SENT == 0 { it.place.max(*received) } else { *received });
        }
        let mut rows = Vec::from_iter(lasts.iter().map(|(with, (last, _))| (*last, name(owner_of(user, *with)))));
        rows.retain(|(last, _)| *last < tick_at(end));
        rows.sort_unstable_by(|a, b| b.cmp(a));
        let (mut messages, passed) = self.fill(&Vec::from_iter(rows.iter().map(|it| (it.0, &*it.1))), size).await?;
        messages.retain(|message| message.changes.fate() == Fate::Visible);

        let parties = Vec::from_iter(messages.iter().map(|it| it.head.conversation(user)));
        latest.retain(|it| it.class & flag::SENT != 0 && parties.contains(&it.with));
        let sent = Map::from_iter(self.exchanges(user, &latest).await?.iter().map(|it| (it.peer, it.own_read)));
        let private =
            self.get::<PrivateRead>(parties.iter().filter_map(|it| Some((user, it.user()?))).collect()).await?;
        let public = self.get::<GroupRead>(parties.iter().filter_map(|it| Some((it.group()?, user))).collect()).await?;
        let mut entries = Vec::new();
        for (last_message, party) in messages.into_iter().zip(parties) {
            let read = match party {
                Party::User(peer) => {
                    PrivateRead::with_sends(private.get(&(user, peer)), sent.get(&peer).copied().flatten())
                }
                Party::Group(group) => public.get(&(group, user)).map(|it| it.read),
            };
            let (unread, mut unread_count) = (Unread::of(party, read, groups), 0);
            if lasts.get(&party).is_some_and(|(_, received)| *received >= tick_at(unread.since).max(1)) {
                let mut filter = in_talks(user, &[party], |it| is_listed(it) && it & flag::SENT == 0);
                filter.insert("_id", doc! {"$gte": tick_at(unread.since)});
                // Without these two, the index alone answers.
                if party.group().is_some() {
                    filter.insert("sender", doc! {"$ne": user});
                }
                if unread.dated_after > Millis::MIN {
                    filter.insert("date", doc! {"$gt": unread.dated_after});
                }
                unread_count = self.count(filter, MAX_UNREAD).await?;
            }
            entries.push(Conversation { party, last_message, read_date: read.map(|it| it.date), unread_count });
        }
        Ok(Page { entries, has_more: passed < rows.len() })
    }

    async fn get<R: Record>(&mut self, ids: Vec<R::Id>) -> Result<BTreeMap<R::Id, R>> {
        let keys = Vec::from_iter(ids.into_iter().map(Key::of::<R>));
        let rows = if keys.is_empty() { Vec::new() } else { self.records(&keys).await? };
        rows.iter().map(|row| decode::<R>(&row.body.bytes).map(|it| (it.id(), it))).collect()
    }
}
