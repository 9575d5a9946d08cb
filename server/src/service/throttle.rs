//! Token buckets: one in each connection, and bounded tables of them for what outlasts a connection.

use std::hash::Hash;
use std::net::{IpAddr, Ipv6Addr};
use std::time::Instant;

use parking_lot::Mutex;
use quick_cache::unsync::Cache;

use crate::config::RateLimit;

/// Past this, the keys that are seen least give way.
pub(super) const MAX_TABLE_ENTRIES: usize = 32_768;

#[derive(Clone, Copy)]
pub struct Bucket {
    tokens: u32,
    /// Milliseconds on the caller's own clock. They wrap, which at worst delays one refill in 49 days.
    refilled_at: u32,
}

impl Bucket {
    pub fn new(limit: &RateLimit, now: u32) -> Self {
        Self { tokens: limit.initial_tokens.min(limit.capacity), refilled_at: now }
    }

    /// As in Turms, it is refilled only when found empty.
    #[inline]
    pub fn take(&mut self, limit: &RateLimit, now: u32) -> bool {
        if self.tokens == 0 {
            self.refill(limit, now);
        }
        self.tokens.checked_sub(1).map(|left| self.tokens = left).is_some()
    }

    fn refill(&mut self, limit: &RateLimit, now: u32) {
        let Ok(period @ 1..) = u32::try_from(limit.refill_interval_millis) else { return };
        let periods = now.wrapping_sub(self.refilled_at) / period;
        self.tokens = self.tokens.saturating_add(periods.saturating_mul(limit.tokens_per_period)).min(limit.capacity);
        self.refilled_at = self.refilled_at.wrapping_add(periods * period);
    }
}

pub struct Buckets<K> {
    limit: RateLimit,
    start: Instant,
    table: Mutex<Cache<K, Bucket>>,
}

impl<K: Copy + Eq + Hash> Buckets<K> {
    /// Each bucket is `times` the size of `limit`.
    pub(super) fn new(limit: &RateLimit, times: u32) -> Self {
        let [capacity, initial_tokens, tokens_per_period] =
            [limit.capacity, limit.initial_tokens, limit.tokens_per_period].map(|tokens| tokens.saturating_mul(times));
        let limit = RateLimit { capacity, initial_tokens, tokens_per_period, ..*limit };
        Self { limit, start: Instant::now(), table: Mutex::new(Cache::new(MAX_TABLE_ENTRIES)) }
    }

    fn now(&self) -> u32 {
        self.start.elapsed().as_millis() as u32
    }

    pub fn take(&self, key: K) -> bool {
        let mut table = self.table.lock();
        let mut bucket = table.get(&key).copied().unwrap_or_else(|| Bucket::new(&self.limit, self.now()));
        let is_taken = bucket.take(&self.limit, self.now());
        table.insert(key, bucket);
        is_taken
    }

    /// For a token that turns out not to have been owed.
    pub fn give_back(&self, key: K) {
        let mut table = self.table.lock();
        let tokens = table.get_mut(&key).map(|mut bucket| {
            bucket.tokens = bucket.tokens.saturating_add(1).min(self.limit.capacity);
            bucket.tokens
        });
        // So that honest logins leave nothing behind.
        if tokens == Some(self.limit.capacity) {
            table.remove(&key);
        }
    }

    /// Forgets the buckets that have had time to fill up.
    pub(super) fn sweep(&self) {
        let now = self.now();
        self.table.lock().retain(|_, bucket| {
            let mut refilled = *bucket;
            refilled.refill(&self.limit, now);
            refilled.tokens < self.limit.capacity
        });
    }
}

/// What one subscriber holds: an IPv4 address, or an IPv6 /64.
pub fn network(address: IpAddr) -> IpAddr {
    match address {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address => address,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LIMIT: RateLimit =
        RateLimit { capacity: 5, initial_tokens: 3, tokens_per_period: 2, refill_interval_millis: 100 };

    #[test]
    fn whole_periods_refill_up_to_the_capacity() {
        let start = u32::MAX - 150;
        let mut bucket = Bucket::new(&LIMIT, start);
        let mut drain =
            |after| std::iter::from_fn(|| bucket.take(&LIMIT, start.wrapping_add(after)).then_some(())).count();
        assert_eq!([0, 99, 150, 200, 5000].map(&mut drain), [3, 0, 2, 2, 5]);
    }

    #[test]
    fn a_table_is_bounded_and_remembers_a_flooder_among_strangers() {
        let buckets = Buckets::new(&RateLimit { refill_interval_millis: 0, ..LIMIT }, 2);
        let served = (1..100_000).filter(|stranger| buckets.take(*stranger) && buckets.take(0)).count();
        assert_eq!(served, 6);
        assert!(buckets.table.lock().len() <= MAX_TABLE_ENTRIES);
    }
}
