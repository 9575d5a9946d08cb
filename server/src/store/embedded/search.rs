//! Answering a query from the postings. Only the messages that are returned are read from the log.

use std::collections::{BTreeSet, BinaryHeap};
use std::ops::Range;

use super::postings::{Posting, flag};
use super::reader::{Overview, Reader};
use super::tables::Runs;
use crate::model::{Map, Millis, Party};
use crate::store::{Found, MessageQuery, Result, Scope};

pub(super) fn run(reader: &Reader, query: &MessageQuery) -> Result<Found> {
    if !query.ids.is_empty() {
        return Ok(query.among(reader.messages(query.ids.iter().copied())?));
    }
    if query.dates.is_empty() {
        return Ok(Found::default());
    }
    let search = Search::new(reader, query)?;
    let mut best = Best::new(query.limit);
    for source in search.sources() {
        match query.limit_each {
            None => search.collect(source, &mut best)?,
            Some(limit) => {
                let mut own = Best::new(limit.min(query.limit));
                search.collect(source, &mut own)?;
                own.ranks.into_iter().for_each(|rank| best.offer(rank));
            }
        }
    }
    let ranks = best.ranks.into_sorted_vec();
    let messages = reader.messages_at(ranks.into_iter().map(|rank| search.orient(rank).1))?;
    let mut totals = Map::default();
    if query.limit_each.is_some() {
        for party in messages.iter().map(|message| message.head.conversation(query.reader)).collect::<BTreeSet<_>>() {
            totals.insert(party, search.count(Some(party))?);
        }
    }
    Ok(Found { messages, totals })
}

/// A date and an offset, turned so that the smallest comes first in the answer.
type Rank = (Millis, u64);

/// The smallest ranks seen.
struct Best {
    ranks: BinaryHeap<Rank>,
    limit: usize,
}

impl Best {
    fn new(limit: usize) -> Self {
        Self { ranks: BinaryHeap::new(), limit }
    }

    fn would_take(&self, rank: Rank) -> bool {
        self.ranks.len() < self.limit || self.ranks.peek().is_some_and(|worst| rank < *worst)
    }

    fn offer(&mut self, rank: Rank) {
        if self.would_take(rank) {
            self.ranks.push(rank);
            if self.ranks.len() > self.limit {
                self.ranks.pop();
            }
        }
    }
}

/// One conversation, or with `None` the reader's whole feed.
type Source = Option<Party>;

struct Search<'a> {
    reader: &'a Reader,
    query: &'a MessageQuery,
    /// Present if private conversations are searched one by one.
    overview: Option<Overview>,
    max_lag: u64,
    /// When a message with one of the wanted dates can have been stored.
    times: Range<Millis>,
}

impl<'a> Search<'a> {
    fn new(reader: &'a Reader, query: &'a MessageQuery) -> Result<Self> {
        let is_by_peer = match query.scope {
            Scope::Inbox => query.limit_each.is_some(),
            Scope::Peers { .. } => true,
            Scope::Groups(_) => false,
        };
        let overview = is_by_peer.then(|| reader.overview(query.reader)).transpose()?;
        let max_lag = reader.tails.read().live.progress.max_lag;
        let times = query.dates.start..query.dates.end.saturating_add_unsigned(max_lag);
        Ok(Self { reader, query, overview, max_lag, times })
    }

    fn sources(&self) -> Vec<Source> {
        match (&self.query.scope, &self.overview) {
            (Scope::Groups(ids), _) => ids.iter().map(|id| Some(Party::Group(*id))).collect(),
            (Scope::Peers { ids, .. }, _) => ids.iter().map(|id| Some(Party::User(*id))).collect(),
            (Scope::Inbox, Some(overview)) => {
                overview.peers.keys().filter(|peer| matches!(peer, Party::User(_))).copied().map(Some).collect()
            }
            (Scope::Inbox, None) => vec![None],
        }
    }

    fn runs(&self, source: Source) -> Result<Runs<'a>> {
        match (source, &self.overview) {
            (Some(Party::User(peer)), Some(overview)) => self.reader.conversation(overview, peer, &self.times),
            (owner, _) => self.reader.feed(owner.unwrap_or(Party::User(self.query.reader)), &self.times),
        }
    }

    fn matches(&self, posting: &Posting) -> bool {
        (posting.is(flag::RECEIVED) || matches!(self.query.scope, Scope::Peers { both_ways: true, .. }))
            && self.query.admits(posting.delivery_date, posting.is(flag::SYSTEM))
    }

    /// Its own inverse.
    fn orient(&self, (date, offset): Rank) -> Rank {
        if self.query.newest_first { (!date, !offset) } else { (date, offset) }
    }

    /// Walks in the order of storing, which is that of the dates but for `max_lag`, until nothing better can come.
    fn collect(&self, source: Source, best: &mut Best) -> Result {
        let mut runs = self.runs(source)?;
        while let Some(run) = if self.query.newest_first { runs.next_back() } else { runs.next() } {
            let mut run = run?;
            if self.query.newest_first {
                run.reverse();
            }
            for posting in run {
                let (time, offset) = (posting.position.time, posting.position.offset);
                let best_date = if self.query.newest_first { time } else { time.saturating_sub_unsigned(self.max_lag) };
                if !best.would_take(self.orient((best_date, offset))) {
                    return Ok(());
                }
                if self.matches(&posting) {
                    best.offer(self.orient((posting.delivery_date, offset)));
                }
            }
        }
        Ok(())
    }

    fn count(&self, source: Source) -> Result<usize> {
        self.runs(source)?.map(|run| Ok(run?.iter().filter(|posting| self.matches(posting)).count())).sum()
    }
}
