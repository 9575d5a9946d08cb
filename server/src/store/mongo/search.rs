//! Queries by date, and what private messages say of reading.

use std::collections::{BTreeMap, BTreeSet};

use mongodb::bson::{Document, doc};

use super::reader::{Latest, Order, Reader, TALKS_PER_QUERY};
use super::rows::*;
use crate::model::{Map, Millis, Party, Read, UserId, id};
use crate::store::{Exchange, Found, MessageQuery, Result, Scope};

fn matching(query: &MessageQuery, mut filter: Document) -> Document {
    let system = |wanted| if query.is_system == Some(wanted) { flag::SYSTEM } else { 0 };
    let side = if matches!(query.scope, Scope::Peers { both_ways: true, .. }) { 0 } else { flag::RECEIVED };
    let gone = flag::DELETED | flag::ERASED | if query.with_recalled { 0 } else { flag::RECALLED };
    filter.insert("flags", doc! {"$bitsAllSet": side | system(true), "$bitsAllClear": gone | system(false)});
    filter.insert("date", doc! {"$gte": query.dates.start, "$lt": query.dates.end});
    filter
}

/// The rows that were stored at those times.
fn during(mut filter: Document, first: Millis, last: Millis) -> Document {
    filter.insert("_id", doc! {"$gte": id::first_at(first), "$lt": id::first_at(last.saturating_add(1))});
    filter
}

impl Reader {
    pub(super) async fn search(&mut self, query: &MessageQuery) -> Result<Found> {
        let (user, lag) = (query.reader, self.roll().await?.lag());
        let mut conversations = match &query.scope {
            Scope::Groups(ids) => Vec::from_iter(ids.iter().copied().map(Party::Group)),
            Scope::Peers { ids, .. } => ids.iter().copied().map(Party::User).collect(),
            Scope::Inbox => Vec::new(),
        };
        // Each is then a query of its own, so those with nothing so recent are left out first.
        if query.limit_each.is_some() {
            let latest = match query.scope {
                Scope::Inbox => self.latest_of(user, None).await?,
                _ => self.latest(in_talks(user, &conversations, |_| true)).await?,
            };
            let recent = latest.iter().filter(|it| it.place >= id::first_at(query.dates.start));
            conversations = Vec::from_iter(BTreeSet::from_iter(recent.map(|it| it.with)));
        }
        let is_either_way = matches!(query.scope, Scope::Peers { both_ways: true, .. });
        let talks =
            |some: &[Party]| matching(query, in_talks(user, some, |it| is_either_way || it & flag::RECEIVED != 0));
        let (at_once, limit) =
            query.limit_each.map_or((TALKS_PER_QUERY, query.limit), |each| (1, each.min(query.limit)));
        let mut sources = Vec::from_iter(conversations.chunks(at_once).map(|some| (talks(some), "talks")));
        if matches!((&query.scope, query.limit_each), (Scope::Inbox, None)) {
            sources.push((matching(query, doc! {"owner": name(Party::User(user))}), "owners"));
        }

        let (mut best, last) = (Vec::new(), query.dates.end.saturating_add(lag));
        for (filter, index) in sources.into_iter().filter(|_| limit > 0) {
            let order = Order { index, field: "_id", newest_first: query.newest_first };
            let mut picks = self.pick(during(filter.clone(), query.dates.start, last), order, limit).await?;
            // Where dates lie before their storing, the first few only tell how far a better one can be.
            if lag > 0 && picks.len() == limit {
                let dates = picks.iter().map(|it| it.date);
                let filter = match query.newest_first {
                    true => during(filter, dates.min().unwrap_or(0), last),
                    false => during(filter, query.dates.start, dates.max().unwrap_or(0).saturating_add(lag)),
                };
                picks = self.pick(filter, Order { field: "date", ..order }, limit).await?;
            }
            best.append(&mut picks);
            best.sort_by_key(|it| if query.newest_first { (!it.date, !it.place) } else { (it.date, it.place) });
            best.truncate(query.limit);
        }
        let loaded = self.load_all(&best).await?.into_iter().map(|it| it.message);
        // One may have been recalled just now.
        let messages = Vec::from_iter(loaded.filter(|it| query.admits(it.head.is_system(), it.changes.fate())));
        let mut totals = Map::default();
        if query.limit_each.is_some() {
            for with in BTreeSet::from_iter(messages.iter().map(|it| it.head.conversation(user))) {
                totals.insert(with, self.count(during(talks(&[with]), query.dates.start, last), usize::MAX).await?);
            }
        }
        Ok(Found { messages, totals })
    }

    /// In the order of the peers.
    pub(super) async fn exchanges(&mut self, user: UserId, latest: &[Latest]) -> Result<Vec<Exchange>> {
        let (mut exchanges, owner) = (BTreeMap::new(), name(Party::User(user)));
        let mut marks = BTreeMap::<(UserId, i32), i64>::new();
        for &Latest { with, class, place } in latest {
            let peer = with.id();
            let blank = Exchange { peer, has_peer_sent: false, own_read: None, peer_read: None };
            exchanges.entry(peer).or_insert(blank).has_peer_sent |= class & flag::RECEIVED != 0;
            for side in
                [flag::SENT, flag::RECEIVED].into_iter().filter(|it| class & it != 0 && class & flag::MARKS_READ != 0)
            {
                marks.entry((peer, side)).and_modify(|last| *last = place.max(*last)).or_insert(place);
            }
        }
        let (rows, order) =
            (marks.values().map(|it| (*it, &*owner)), Order { index: "_id_", field: "_id", newest_first: false });
        let picks =
            if marks.is_empty() { Vec::new() } else { self.pick(MessageRow::among(rows), order, usize::MAX).await? };
        let dates = Map::from_iter(picks.iter().map(|it| (it.place, it.date)));
        for ((peer, side), place) in marks {
            let (Some(mut date), Some(exchange)) = (dates.get(&place).copied(), exchanges.get_mut(&peer)) else {
                continue;
            };
            // Dates that clients choose need not rise.
            if date < id::time(place) {
                let marking = in_talks(user, &[Party::User(peer)], |it| it & side != 0 && it & flag::MARKS_READ != 0);
                let order = Order { index: "talks", field: "date", newest_first: true };
                date =
                    self.pick(during(marking, date, id::time(place)), order, 1).await?.pop().map_or(date, |it| it.date);
            }
            let read = if side == flag::SENT { &mut exchange.own_read } else { &mut exchange.peer_read };
            *read = Some(Read { date, end: Some(position(place & !1)) });
        }
        Ok(exchanges.into_values().collect())
    }
}
