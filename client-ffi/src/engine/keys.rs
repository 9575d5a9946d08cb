//! Client keys: rising UUIDs of version 7, whose second half names the run of the app that made them.

use bytes::Bytes;

/// So many runs may pass without a catch-up before their sends come back as messages.
const REMEMBERED_RUNS: usize = 16;

pub(super) struct Keys {
    /// Milliseconds, and then a counter of 12 bits.
    tick: u64,
    /// Random, so that a state which is restored twice cannot repeat a key.
    tag: u64,
    /// The last key of each earlier run that the app knows of.
    earlier: Vec<u128>,
}

impl Keys {
    pub fn new(random: u64) -> Self {
        Self { tick: 0, tag: 0b10 << 62 | random >> 2, earlier: Vec::new() }
    }

    fn last(&self) -> u128 {
        u128::from(self.tick >> 12 << 16 | 7 << 12 | self.tick & 0xFFF) << 64 | u128::from(self.tag)
    }

    pub fn next(&mut self, date: i64) -> Bytes {
        self.tick = (self.tick + 1).max((date as u64) << 12);
        Bytes::copy_from_slice(&self.last().to_be_bytes())
    }

    pub fn has_made(&self, key: &[u8]) -> bool {
        let Ok(key) = key.try_into().map(u128::from_be_bytes) else { return false };
        self.earlier.iter().chain([&self.last()]).any(|last| *last as u64 == key as u64 && key <= *last)
    }

    pub fn save(&self) -> Vec<u128> {
        let own = (self.tick > 0).then(|| self.last());
        own.into_iter().chain(self.earlier.iter().copied()).take(REMEMBERED_RUNS).collect()
    }

    pub fn restore(&mut self, earlier: Vec<u128>) {
        self.earlier = earlier;
    }
}
