//! Walks in the order of storing: an admin's over messages, and the chat events' over notes.

use std::collections::BTreeSet;
use std::ops::Range;

use mongodb::bson::{Document, doc};
use serde::Deserialize;

use super::Mongo;
use super::lease::Holder;
use super::lease::node_bits;
use super::reader::{OWNERS_PER_QUERY, Order, Reader, find, sorted};
use super::rows::*;
use crate::model::{Millis, Party, Position, id};
use crate::store::record::decode;
use crate::store::{AuditScope, Journal, Located, Result};

const CHUNK_MESSAGES: usize = 512;
/// Few enough for one query's patience.
const COUNTED_AT_ONCE: i32 = 50_000;
/// About what a note takes.
const NOTE_BYTES: usize = 256;

/// A filter on a row's flags.
fn unerased(side: i32) -> Document {
    doc! {"$bitsAllSet": side, "$bitsAllClear": flag::ERASED}
}

pub(in crate::store) struct Audit<'a> {
    driver: &'a Mongo,
    scope: AuditScope,
    dates: Range<Millis>,
    newest_first: bool,
    /// What is left, once the first chunk is read.
    places: Option<Range<i64>>,
    pub max_lag: u64,
}

impl<'a> Audit<'a> {
    pub(super) fn new(driver: &'a Mongo, scope: AuditScope, dates: Range<Millis>, newest_first: bool) -> Self {
        Self { driver, scope, dates, newest_first, places: None, max_lag: 0 }
    }

    pub(in crate::store) async fn next(&mut self) -> Result<Option<Vec<Located>>> {
        let (places, newest_first) = (self.places().await?, self.newest_first);
        if places.is_empty() {
            return Ok(None);
        }
        let owned = |owners: Vec<Party>, side| {
            let names = |some: &[Party]| Vec::from_iter(some.iter().copied().map(name));
            Vec::from_iter(
                owners.chunks(OWNERS_PER_QUERY).map(|some| (doc! {"owner": {"$in": names(some)}}, "owners", side)),
            )
        };
        let sources = match &self.scope {
            AuditScope::Ids(ids) => {
                let mut messages = self.driver.messages(ids.clone()).await?;
                messages.sort_by_key(|it| if newest_first { !it.position.offset } else { it.position.offset });
                self.places = Some(0..0);
                return Ok(Some(messages));
            }
            AuditScope::All => vec![(doc! {}, "_id_", flag::RECEIVED)],
            AuditScope::Targets(targets) => owned(targets.clone(), flag::RECEIVED),
            AuditScope::Senders(ids) => {
                let in_groups =
                    ids.chunks(OWNERS_PER_QUERY).map(|it| (doc! {"sender": {"$exists": true, "$in": it}}, "sender", 0));
                owned(ids.iter().copied().map(Party::User).collect(), flag::SENT).into_iter().chain(in_groups).collect()
            }
        };
        let window = doc! {"$gte": places.start, "$lt": places.end};
        let step = move |mut reader: Reader| async move {
            let mut picks = Vec::new();
            for (mut filter, index, side) in sources {
                filter.extend(doc! {"_id": window.clone(), "flags": unerased(side)});
                picks.append(
                    &mut reader.pick(filter, Order { index, field: "_id", newest_first }, CHUNK_MESSAGES).await?,
                );
                picks.sort_by_key(|it| if newest_first { !it.place } else { it.place });
                picks.truncate(CHUNK_MESSAGES);
            }
            Ok((reader.load_all(&picks).await?, picks.get(CHUNK_MESSAGES - 1).map(|it| it.place)))
        };
        let (messages, last) = self.driver.read(step).await?;
        self.places =
            Some(last.map_or(0..0, |last| if newest_first { places.start..last } else { last + 1..places.end }));
        Ok(Some(messages))
    }

    async fn places(&mut self) -> Result<Range<i64>> {
        if let Some(places) = &self.places {
            return Ok(places.clone());
        }
        let roll = self.driver.read(|mut reader| async move { Ok(reader.roll().await?) }).await?;
        self.max_lag = roll.lag() as u64;
        Ok(id::first_at(self.dates.start)..id::first_at(self.dates.end.saturating_add(roll.lag())).min(roll.last() + 2))
    }
}

impl Reader {
    /// It ends where another node may still commit, so the order holds.
    pub(super) async fn journal(&mut self, from: Position, bytes: usize) -> Result<Journal> {
        let (start, limit) = (tick_at(from), bytes.div_ceil(NOTE_BYTES).min(4096));
        let end = start.max(self.stable_roll().await?.1 + 1);
        let filter = doc! {"_id": {"$gte": start, "$lt": end}};
        let rows = find(&mut self.session, &self.shared.notes, filter, sorted("_id", false, limit)).await?;
        let notes =
            rows.iter().map(|row| Ok((position(row.tick + 1), decode(&row.body.bytes)?))).collect::<Result<_>>()?;
        let next = rows.get(limit - 1).map_or(end, |row| row.tick + 1);
        Ok(Journal { notes, next: position(next), is_at_end: next == end })
    }

    /// Of those that are not yet forgotten, if any lies ahead.
    pub(super) async fn journal_bytes(&mut self, from: Position) -> Result<u64> {
        #[derive(Deserialize)]
        struct Size {
            size: f64,
        }
        let ahead = self.shared.notes.find_one(doc! {"_id": {"$gte": tick_at(from)}}).session(&mut self.session);
        if ahead.await?.is_none() {
            return Ok(0);
        }
        let stats = vec![doc! {"$collStats": {"storageStats": {}}}, doc! {"$project": {"size": "$storageStats.size"}}];
        Ok(self.aggregate::<Size>("notes", stats).await?.iter().map(|it| it.size as u64).sum())
    }
}

impl Mongo {
    pub(in crate::store) async fn message_total(&self) -> Result<usize> {
        #[derive(Deserialize)]
        struct Part {
            count: usize,
            last: i64,
        }
        let (mut total, mut after) = (0, i64::MIN);
        loop {
            let pipeline = vec![
                doc! {"$match": {"_id": {"$gt": after}, "flags": unerased(flag::RECEIVED)}},
                doc! {"$sort": {"_id": 1}},
                doc! {"$limit": COUNTED_AT_ONCE},
                doc! {"$group": {"_id": null, "count": {"$sum": 1}, "last": {"$max": "$_id"}}},
            ];
            let part = self.read(|mut reader| async move { reader.aggregate("messages", pipeline).await }).await?.pop();
            let Part { count, last } = part.unwrap_or(Part { count: 0, last: after });
            (total, after) = (total + count, last);
            if count < COUNTED_AT_ONCE as usize {
                return Ok(total);
            }
        }
    }

    /// Those whose messages a node has stored or changed from that time on.
    pub async fn parties_served(&self, holder: &Holder, since: Millis) -> Result<BTreeSet<Party>> {
        let ticks = |bits| doc! {"$gte": id::first_at(since), "$mod": [1 << id::NODE_BITS, bits]};
        let own = node_bits(holder.number);
        let filter = doc! {"$or": [{"_id": ticks(own)}, {"_id": ticks(own + 1)}, {"revised": ticks(own)}]};
        let pipeline = vec![doc! {"$match": filter}, doc! {"$group": {"_id": "$owner"}}];
        let owners: Vec<Document> =
            self.read(|mut reader| async move { reader.aggregate("messages", pipeline).await }).await?;
        Ok(owners.iter().filter_map(|it| party(it.get_str("_id").ok()?)).collect())
    }
}
