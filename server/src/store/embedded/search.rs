//! Answering a query from the postings. Only the messages that are returned are read from the log.

use std::collections::BTreeSet;
use std::ops::Range;

use super::best::{self, Best, Order};
use super::marks::Lens;
use super::overview::Overview;
use super::postings::{Posting, flag};
use super::reader::Reader;
use super::tables::Runs;
use crate::model::{Map, Party, Position};
use crate::store::{Found, MessageQuery, Result, Scope};

pub(super) fn run(reader: &Reader, query: &MessageQuery) -> Result<Found> {
    let max_lag = reader.progress().max_lag;
    let (search, mut lens) = (Search::new(reader, query, max_lag)?, Lens::new(reader));
    let order = Order { newest_first: query.newest_first, max_lag: Some(max_lag) };
    let mut best = Best::new(query.limit, order);
    for source in search.sources() {
        let mut own = query.limit_each.map(|limit| Best::new(limit.min(query.limit), order));
        let matches = |posting: &Posting| search.matches(&mut lens, posting);
        own.as_mut().unwrap_or(&mut best).collect(search.runs(source)?, &search.window, matches)?;
        own.into_iter().for_each(|own| best.absorb(own));
    }
    let mut messages = Vec::new();
    for Position { offset, .. } in best.into_positions() {
        // It may have been recalled just now.
        let message = lens.read(offset)?.filter(|it| query.admits(it.head.is_system(), it.changes.fate()));
        messages.extend(message.map(|it| it.message));
    }
    let mut totals = Map::default();
    if query.limit_each.is_some() {
        for party in messages.iter().map(|message| message.head.conversation(query.reader)).collect::<BTreeSet<_>>() {
            totals.insert(party, search.count(&mut lens, party)?);
        }
    }
    Ok(Found { messages, totals })
}

/// One conversation, or with `None` the reader's whole feed.
type Source = Option<Party>;

struct Search<'a> {
    reader: &'a Reader,
    query: &'a MessageQuery,
    /// Present if private conversations are searched one by one.
    overview: Option<Overview>,
    window: Range<Position>,
}

impl<'a> Search<'a> {
    fn new(reader: &'a Reader, query: &'a MessageQuery, max_lag: u64) -> Result<Self> {
        let overview = match &query.scope {
            Scope::Inbox if query.limit_each.is_some() => Some(reader.overview(query.reader, None)?),
            Scope::Peers { ids, .. } => Some(reader.overview(query.reader, Some(ids))?),
            _ => None,
        };
        Ok(Self { reader, query, overview, window: best::window(&query.dates, max_lag) })
    }

    fn sources(&self) -> Vec<Source> {
        match (&self.query.scope, &self.overview) {
            (Scope::Groups(ids), _) => ids.iter().map(|id| Some(Party::Group(*id))).collect(),
            (_, Some(overview)) => overview.peers.keys().map(|id| Some(Party::User(*id))).collect(),
            (_, None) => vec![None],
        }
    }

    fn runs(&self, source: Source) -> Result<Runs<'a>> {
        let times = self.window.start.time..self.window.end.time;
        match (source, &self.overview) {
            (Some(Party::User(peer)), Some(overview)) => self.reader.conversation(overview, peer, &times),
            (owner, _) => self.reader.feed(owner.unwrap_or(Party::User(self.query.reader)), &times),
        }
    }

    #[inline]
    fn matches(&self, lens: &mut Lens<'_>, posting: &Posting) -> Result<bool> {
        let is_either_way = matches!(self.query.scope, Scope::Peers { both_ways: true, .. });
        Ok((posting.is(flag::RECEIVED) || is_either_way)
            && !posting.is(flag::CHANGE)
            && self.query.dates.contains(&posting.delivery_date)
            && lens.mark(posting).map(|mark| self.query.admits(mark.is_system, mark.fate))?)
    }

    fn count(&self, lens: &mut Lens<'_>, party: Party) -> Result<usize> {
        let mut count = 0;
        for run in self.runs(Some(party))? {
            for posting in run? {
                count += usize::from(self.matches(lens, &posting)?);
            }
        }
        Ok(count)
    }
}
