//! Picking the first or last few postings out of several series, reading no further in each than it must.

use std::collections::BinaryHeap;
use std::ops::Range;

use super::postings::Posting;
use super::tables::Runs;
use crate::model::{Millis, Position};
use crate::store::Result;

#[derive(Clone, Copy)]
pub(super) struct Order {
    pub newest_first: bool,
    /// To order by delivery date, how far one can lie before its storing. Otherwise the order is that of storing.
    pub max_lag: Option<u64>,
}

/// A time and an offset, turned so that the smallest comes first in the answer.
type Rank = (Millis, u64);

pub(super) struct Best {
    ranks: BinaryHeap<Rank>,
    limit: usize,
    order: Order,
}

impl Best {
    pub(super) fn new(limit: usize, order: Order) -> Self {
        Self { ranks: BinaryHeap::new(), limit, order }
    }

    /// Its own inverse.
    fn orient(&self, (time, offset): Rank) -> Rank {
        if self.order.newest_first { (!time, !offset) } else { (time, offset) }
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

    /// Walks what lies in the window in the order of storing, until nothing better can come.
    pub(super) fn collect(
        &mut self,
        mut runs: Runs<'_>,
        window: &Range<Position>,
        mut is_wanted: impl FnMut(&Posting) -> Result<bool>,
    ) -> Result {
        let Order { newest_first, max_lag } = self.order;
        let lead = if newest_first { 0 } else { max_lag.unwrap_or(0) };
        while let Some(run) = if newest_first { runs.next_back() } else { runs.next() } {
            let mut run = run?;
            if newest_first {
                run.reverse();
            }
            for posting in run {
                let Position { time, offset } = posting.position;
                let is_past =
                    if newest_first { posting.position < window.start } else { posting.position >= window.end };
                if is_past || !self.would_take(self.orient((time.saturating_sub_unsigned(lead), offset))) {
                    return Ok(());
                }
                if window.contains(&posting.position) && is_wanted(&posting)? {
                    self.offer(self.orient((if max_lag.is_some() { posting.delivery_date } else { time }, offset)));
                }
            }
        }
        Ok(())
    }

    /// The last one, once it has as many as it may take.
    pub(super) fn cutoff(&self) -> Option<Position> {
        self.ranks
            .peek()
            .filter(|_| self.ranks.len() == self.limit)
            .map(|rank| self.orient(*rank))
            .map(|(time, offset)| Position { time, offset })
    }

    pub(super) fn absorb(&mut self, other: Self) {
        other.ranks.into_iter().for_each(|rank| self.offer(rank));
    }

    /// In order. Ordered by date, each has its date for a time.
    pub(super) fn into_positions(mut self) -> Vec<Position> {
        let ranks = std::mem::take(&mut self.ranks).into_sorted_vec();
        ranks.into_iter().map(|rank| self.orient(rank)).map(|(time, offset)| Position { time, offset }).collect()
    }
}

/// When the postings in a window were stored.
pub(super) fn times(window: &Range<Position>) -> Range<Millis> {
    window.start.time..window.end.time.saturating_add(1)
}

/// Where a message with one of the dates can be.
pub(super) fn window(dates: &Range<Millis>, max_lag: u64) -> Range<Position> {
    Position::at(dates.start)..Position::at(dates.end.saturating_add_unsigned(max_lag))
}
