//! One node's ticks.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::model::{MessageId, Millis, id};

pub(super) const NODE_MASK: i64 = (1 << id::NODE_BITS) - 1;
/// How far a node looks ahead for ids that admins have chosen, in ticks: about 16 s.
pub(super) const HORIZON: i64 = 1 << 36;

pub(super) struct Clock {
    node_bits: i64,
    last: i64,
    /// Ids that admins have chosen, and how far these are known.
    chosen: (BTreeSet<MessageId>, i64),
    pub last_restored: i64,
}

impl Clock {
    pub(super) fn new(node_bits: i64) -> Self {
        Self { node_bits, last: 0, chosen: Default::default(), last_restored: 0 }
    }

    pub(super) fn last(&self) -> i64 {
        self.last.max(self.last_restored)
    }

    pub(super) fn unexplored(&self, present: i64) -> Option<Range<i64>> {
        (present > self.chosen.1 - HORIZON / 2).then_some(present..present + HORIZON)
    }

    pub(super) fn explore(&mut self, ticks: Range<i64>, chosen: impl Iterator<Item = MessageId>) {
        self.chosen = (chosen.collect(), ticks.end);
    }

    /// The next ticks will be above it.
    pub(super) fn pass(&mut self, tick: i64) {
        self.last = self.last.max(tick);
    }

    pub(super) fn tick(&mut self, now: Millis) -> i64 {
        loop {
            self.last = id::next(self.last & !NODE_MASK, now) | self.node_bits;
            if !self.chosen.0.contains(&self.last) {
                return self.last;
            }
        }
    }
}
