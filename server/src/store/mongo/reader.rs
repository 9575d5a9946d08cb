//! One question's reads. They share a session, so none of them is older than one before it, whatever the shard.

use std::collections::BTreeSet;
use std::sync::Arc;

use futures_util::TryStreamExt;
use mongodb::bson::{Document, Timestamp, doc};
use mongodb::options::{FindOptions, Hint};
use mongodb::{ClientSession, ClusterTime, Collection};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::lease::Roll;
use super::rows::*;
use super::{PATIENCE, Shared};
use crate::model::{Map, MessageId, Party, UserId};
use crate::store::record::Key;
use crate::store::{Located, Result};

/// Each conversation has up to eight classes, and MongoDB merges up to 200 ranges of an index without sorting.
pub(super) const TALKS_PER_QUERY: usize = 25;
pub(super) const OWNERS_PER_QUERY: usize = 200;
pub(super) const LOADED_AT_ONCE: usize = 128;

pub(super) type Outcome<T> = mongodb::error::Result<T>;

pub(super) struct Reader {
    pub shared: Arc<Shared>,
    pub session: ClientSession,
}

/// The last row of one class in one conversation.
#[derive(Clone, Copy)]
pub(super) struct Latest {
    pub with: Party,
    pub class: i32,
    pub place: i64,
}

#[derive(Clone, Copy)]
pub(super) struct Order {
    pub index: &'static str,
    pub field: &'static str,
    pub newest_first: bool,
}

pub(super) async fn find<T: DeserializeOwned + Send + Sync>(
    session: &mut ClientSession,
    rows: &Collection<T>,
    filter: Document,
    mut options: FindOptions,
) -> Outcome<Vec<T>> {
    // Or the first answer ends after 101 rows.
    options.batch_size = Some(i32::MAX as u32);
    options.max_time = Some(PATIENCE);
    rows.find(filter).with_options(options).session(&mut *session).await?.stream(session).try_collect().await
}

pub(super) fn sorted(field: &str, newest_first: bool, limit: usize) -> FindOptions {
    let mut options = FindOptions::default();
    (options.sort, options.limit) = (Some(doc! {field: if newest_first { -1 } else { 1 }}), limit.try_into().ok());
    options
}

impl Reader {
    pub(super) async fn new(shared: Arc<Shared>) -> Result<Self> {
        Ok(Self { session: shared.database.client().start_session().await?, shared })
    }

    pub(super) fn time(&self) -> Option<(ClusterTime, Timestamp)> {
        self.session.cluster_time().cloned().zip(self.session.operation_time())
    }

    /// It goes on where another has stopped.
    pub(super) fn after(mut self, time: Option<(ClusterTime, Timestamp)>) -> Self {
        if let Some((cluster, operation)) = time {
            self.session.advance_cluster_time(&cluster);
            self.session.advance_operation_time(operation);
        }
        self
    }

    pub(super) async fn roll(&mut self) -> Outcome<Roll> {
        find(&mut self.session, &self.shared.leases, doc! {}, FindOptions::default()).await.map(Roll)
    }

    /// Also returns the tick up to which nothing can still commit.
    pub(super) async fn stable_roll(&mut self) -> Result<(Roll, i64)> {
        let roll = self.roll().await?;
        // One read is no snapshot. But whoever is idle after it will see all that it has seen.
        let floor = if roll.0.len() > 1 { self.roll().await?.floor() } else { roll.floor() };
        let stable = floor.min(roll.last());
        Ok((roll, stable))
    }

    /// In the order of their keys.
    pub(super) async fn records(&mut self, keys: &[Key]) -> Result<Vec<RecordRow>> {
        let mut rows =
            find(&mut self.session, &self.shared.records, RecordRow::among(keys), FindOptions::default()).await?;
        rows.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        Ok(rows)
    }

    pub(super) async fn scan(&mut self, prefix: &Key, after: Option<Key>, limit: usize) -> Result<Vec<RecordRow>> {
        let (start, bound) = after.as_ref().map_or((prefix, "$gte"), |after| (after, "$gt"));
        let mut filter = doc! {"_id": {bound: hex::encode(&start[..]), "$lt": hex::encode(&prefix[..]) + "g"}};
        if prefix.len() >= FAMILY_BYTES {
            filter.insert("family", family(prefix));
        }
        let mut options = sorted("_id", false, limit);
        options.hint = Some(Hint::Name("_id_".into()));
        Ok(find(&mut self.session, &self.shared.records, filter, options).await?)
    }

    /// In the order of storing.
    pub(super) async fn messages(&mut self, ids: &[MessageId]) -> Result<Vec<Located>> {
        let mut rows =
            find(&mut self.session, &self.shared.messages, MessageRow::with_ids(ids), FindOptions::default()).await?;
        rows.sort_unstable_by_key(|row| row.place);
        rows.iter().map(MessageRow::locate).collect()
    }

    pub(super) async fn pick(&mut self, filter: Document, order: Order, limit: usize) -> Result<Vec<Pick>> {
        let mut options = sorted(order.field, order.newest_first, limit);
        if order.field == "date" {
            options.sort.iter_mut().for_each(|sort| _ = sort.insert("_id", if order.newest_first { -1 } else { 1 }));
        }
        options.projection = Some(doc! {"owner": 1, "change": 1, "date": 1});
        options.hint = Some(Hint::Name(order.index.into()));
        Ok(find(&mut self.session, &self.shared.messages.clone_with_type(), filter, options).await?)
    }

    /// In their order, and without those that have been erased meanwhile.
    pub(super) async fn load(&mut self, rows: &[(i64, &str)]) -> Result<Vec<Option<Located>>> {
        let mut options = FindOptions::default();
        options.hint = Some(Hint::Name("_id_".into()));
        let found =
            find(&mut self.session, &self.shared.messages, MessageRow::among(rows.iter().copied()), options).await?;
        let mut found = found.iter().map(|row| Ok((row.place, row.locate()?))).collect::<Result<Map<_, _>>>()?;
        Ok(rows.iter().map(|(place, _)| found.remove(place).filter(|it| !it.changes.is_erased)).collect())
    }

    pub(super) async fn load_all(&mut self, picks: &[Pick]) -> Result<Vec<Located>> {
        let mut messages = Vec::new();
        for some in picks.chunks(LOADED_AT_ONCE) {
            messages.extend(self.load(&Vec::from_iter(some.iter().map(Pick::address))).await?.into_iter().flatten());
        }
        Ok(messages)
    }

    pub(super) async fn count(&mut self, filter: Document, most: usize) -> Result<usize> {
        let count = self.shared.messages.count_documents(filter).hint(Hint::Name("talks".into())).max_time(PATIENCE);
        Ok(count.limit(most.min(i32::MAX as usize) as u64).session(&mut self.session).await? as usize)
    }

    pub(super) async fn aggregate<T: DeserializeOwned + Send + Sync>(
        &mut self,
        rows: &str,
        pipeline: Vec<Document>,
    ) -> Result<Vec<T>> {
        let rows = self.shared.database.collection::<Document>(rows);
        let aggregate = rows.aggregate(pipeline).with_type().batch_size(i32::MAX as u32).max_time(PATIENCE);
        Ok(aggregate.session(&mut self.session).await?.stream(&mut self.session).try_collect().await?)
    }

    /// One step in the index for each.
    pub(super) async fn latest(&mut self, filter: Document) -> Result<Vec<Latest>> {
        #[derive(Deserialize)]
        struct Row {
            #[serde(rename = "_id")]
            talk: String,
            place: i64,
        }
        let last = doc! {"$group": {"_id": "$talk", "place": {"$first": "$_id"}}};
        let rows: Vec<Row> = self
            .aggregate("messages", vec![doc! {"$match": filter}, doc! {"$sort": {"talk": -1, "_id": -1}}, last])
            .await?;
        let parse = |Row { talk, place }| parse_talk(&talk).map(|(with, class)| Latest { with, class, place });
        Ok(rows.into_iter().filter_map(parse).collect())
    }

    /// Of the user's private conversations with those peers, or else with all.
    pub(super) async fn latest_of(&mut self, user: UserId, peers: Option<&BTreeSet<UserId>>) -> Result<Vec<Latest>> {
        let owner = name(Party::User(user));
        let all = doc! {"talk": {"$gte": format!("{owner}/"), "$lt": format!("{owner}0")}, "owner": &owner};
        let listed =
            |peers: &BTreeSet<_>| in_talks(user, &Vec::from_iter(peers.iter().copied().map(Party::User)), |_| true);
        self.latest(peers.map_or(all, listed)).await
    }
}

impl Pick {
    pub(super) fn address(&self) -> (i64, &str) {
        (self.place, &self.owner)
    }
}
