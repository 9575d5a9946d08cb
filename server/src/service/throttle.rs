//! Token buckets: one in each connection, and bounded tables of them for what outlasts a connection.

use std::hash::Hash;
use std::net::{IpAddr, Ipv6Addr};
use std::time::{Duration, Instant};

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
        // The capacity may have been lowered since.
        self.tokens.min(limit.capacity).checked_sub(1).map(|left| self.tokens = left).is_some()
    }

    /// How long until an empty one has a token, if it ever will.
    pub fn wait(&self, limit: &RateLimit, now: u32) -> Option<Duration> {
        let period = u32::try_from(limit.refill_interval_millis).ok()?;
        let wait = Duration::from_millis(period.saturating_sub(now.wrapping_sub(self.refilled_at)).into());
        (period.min(limit.tokens_per_period).min(limit.capacity) > 0).then_some(wait)
    }

    fn refill(&mut self, limit: &RateLimit, now: u32) {
        let Ok(period @ 1..) = u32::try_from(limit.refill_interval_millis) else { return };
        let periods = now.wrapping_sub(self.refilled_at) / period;
        self.tokens = self.tokens.saturating_add(periods.saturating_mul(limit.tokens_per_period)).min(limit.capacity);
        self.refilled_at = self.refilled_at.wrapping_add(periods * period);
    }
}

pub struct Buckets<K> {
    /// How many times the size of its limit each bucket is.
    times: u32,
    start: Instant,
    table: Mutex<Cache<K, Bucket>>,
}

impl<K: Copy + Eq + Hash> Buckets<K> {
    pub(super) fn new(times: u32) -> Self {
        Self { times, start: Instant::now(), table: Mutex::new(Cache::new(MAX_TABLE_ENTRIES)) }
    }

    fn scaled(&self, limit: &RateLimit) -> RateLimit {
        let [capacity, initial_tokens, tokens_per_period] =
            [limit.capacity, limit.initial_tokens, limit.tokens_per_period].map(|it| it.saturating_mul(self.times));
        RateLimit { capacity, initial_tokens, tokens_per_period, ..*limit }
    }

    fn now(&self) -> u32 {
        self.start.elapsed().as_millis() as u32
    }

    pub fn take(&self, limit: &RateLimit, key: K) -> bool {
        let (limit, mut table) = (self.scaled(limit), self.table.lock());
        let mut bucket = table.get(&key).copied().unwrap_or_else(|| Bucket::new(&limit, self.now()));
        let is_taken = bucket.take(&limit, self.now());
        table.insert(key, bucket);
        is_taken
    }

    /// For a token that turns out not to have been owed.
    pub fn give_back(&self, limit: &RateLimit, key: K) {
        let (capacity, mut table) = (self.scaled(limit).capacity, self.table.lock());
        let tokens = table.get_mut(&key).map(|mut bucket| {
            bucket.tokens = bucket.tokens.saturating_add(1).min(capacity);
            bucket.tokens
        });
        // So that honest logins leave nothing behind.
        if tokens == Some(capacity) {
            table.remove(&key);
        }
    }

    /// Forgets the buckets that have had time to fill up.
    pub(super) fn sweep(&self, limit: &RateLimit) {
        let (limit, now) = (self.scaled(limit), self.now());
        self.table.lock().retain(|_, bucket| {
            let mut refilled = *bucket;
            refilled.refill(&limit, now);
            refilled.tokens < limit.capacity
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
        let (buckets, limit) = (Buckets::new(2), &RateLimit { refill_interval_millis: 0, ..LIMIT });
        let served = (1..100_000).filter(|stranger| buckets.take(limit, *stranger) && buckets.take(limit, 0)).count();
        assert_eq!(served, 6);
        assert!(buckets.table.lock().len() <= MAX_TABLE_ENTRIES);
    }
}
