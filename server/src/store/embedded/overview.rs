//! A user's private conversations: the summary of what is regrouped by peer, and the postings since.

use std::collections::BTreeSet;
use std::ops::Range;

use super::layout::Series;
use super::postings::{Posting, flag};
use super::reader::Reader;
use super::tables::Runs;
use crate::model::{Map, Millis, Party, Position, Read, UserId};
use crate::store::{Exchange, Result};

/// A conversation's latest posting from each side, with and without the mark of having read. One with the mark has
/// the latest date of all such, since dates that clients choose need not rise.
#[derive(Clone, Copy, Default)]
pub(super) struct Summary([Option<Posting>; 4]);

impl Summary {
    #[inline]
    pub(super) fn note(&mut self, mut posting: Posting) {
        let latest = &mut self.0[2 * usize::from(posting.is(flag::SENT)) + usize::from(posting.is(flag::MARKS_READ))];
        if let Some(before) = latest.filter(|_| posting.is(flag::MARKS_READ)) {
            posting.delivery_date = posting.delivery_date.max(before.delivery_date);
        }
        *latest = Some(posting);
    }

    pub(super) fn postings(&self) -> impl Iterator<Item = &Posting> {
        self.0.iter().flatten()
    }

    /// Among those that have the flags, or with none among all.
    pub(super) fn latest(&self, flags: u8) -> Option<&Posting> {
        self.postings().filter(|posting| posting.flags & flags == flags).max_by_key(|posting| posting.position)
    }

    /// By the side that the flag names.
    pub(super) fn read_by_sending(&self, side: u8) -> Option<Read> {
        self.latest(side | flag::MARKS_READ).map(|it| Read { date: it.delivery_date, end: Some(it.position) })
    }
}

pub(super) struct Overview {
    user: UserId,
    regrouped_through: Position,
    pub peers: Map<UserId, Peer>,
}

#[derive(Default)]
pub(super) struct Peer {
    pub summary: Summary,
    is_regrouped: bool,
    recent: Vec<Posting>,
}

impl Reader {
    pub(super) fn overview(&self, user: UserId, only: Option<&BTreeSet<UserId>>) -> Result<Overview> {
        let summary = self.tables.summary(user)?;
        let regrouped_through = summary.last().map(|posting| posting.position).unwrap_or_default();
        let peer_of = |posting: &Posting| posting.private_peer().filter(|it| only.is_none_or(|only| only.contains(it)));
        let mut peers = Map::<UserId, Peer>::default();
        peers.reserve(only.map_or(summary.len() / 2, BTreeSet::len));
        for posting in summary {
            let Some(peer) = peer_of(&posting).map(|peer| peers.entry(peer).or_default()) else { continue };
            peer.summary.note(posting);
            peer.is_regrouped = true;
        }
        for run in self.feed(Party::User(user), &(regrouped_through.time..Millis::MAX))? {
            for posting in run?.into_iter().filter(|posting| posting.position > regrouped_through) {
                let Some(peer) = peer_of(&posting).map(|peer| peers.entry(peer).or_default()) else { continue };
                peer.summary.note(posting);
                peer.recent.push(posting);
            }
        }
        Ok(Overview { user, regrouped_through, peers })
    }

    /// At least the messages between the overview's user and `peer` that were stored within `times`.
    pub(super) fn conversation(&self, overview: &Overview, peer: UserId, times: &Range<Millis>) -> Result<Runs<'_>> {
        let Some(known) = overview.peers.get(&peer) else { return Ok(Box::new(std::iter::empty())) };
        let recent = std::iter::once(Ok(known.recent.clone()));
        if !known.is_regrouped || times.start > overview.regrouped_through.time {
            return Ok(Box::new(recent));
        }
        let (series, end) = (Series::Conversation { user: overview.user, peer }, overview.regrouped_through.offset + 1);
        Ok(Box::new(self.tables.runs(series, times, end)?.chain(recent)))
    }

    pub(super) fn exchanges(&self, user: UserId, only: Option<&BTreeSet<UserId>>) -> Result<Vec<Exchange>> {
        let exchange = |(peer, Peer { summary, .. })| Exchange {
            peer,
            has_peer_sent: summary.latest(flag::RECEIVED).is_some(),
            own_read: summary.read_by_sending(flag::SENT),
            peer_read: summary.read_by_sending(flag::RECEIVED),
        };
        let mut exchanges: Vec<_> = self.overview(user, only)?.peers.into_iter().map(exchange).collect();
        exchanges.sort_unstable_by_key(|exchange| exchange.peer);
        Ok(exchanges)
    }
}
