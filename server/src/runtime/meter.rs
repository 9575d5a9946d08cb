//! Figures that one thread writes and any may read. With one writer, counting needs no locked instruction.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

#[derive(Default)]
pub struct Meter(AtomicU64);

impl Meter {
    #[inline]
    pub fn add(&self, amount: u64) {
        self.0.store(self.get() + amount, Relaxed);
    }

    pub fn set(&self, value: usize) {
        self.0.store(value as u64, Relaxed);
    }

    #[inline]
    pub fn get(&self) -> u64 {
        self.0.load(Relaxed)
    }
}

const BUCKETS: usize = 18;
const FIRST_BOUND_MICROS: u64 = 128;

/// Durations, in buckets that double from 128 µs. The last has no upper bound.
#[derive(Default)]
pub struct Histogram {
    pub buckets: [Meter; BUCKETS],
    pub sum_micros: Meter,
}

impl Histogram {
    #[inline]
    pub fn observe(&self, duration: Duration) {
        let micros = duration.as_micros() as u64;
        let doublings = u64::BITS - (micros.saturating_sub(1) / FIRST_BOUND_MICROS).leading_zeros();
        self.buckets[(doublings as usize).min(BUCKETS - 1)].add(1);
        self.sum_micros.add(micros);
    }

    pub fn upper_bounds() -> impl Iterator<Item = Option<Duration>> {
        (0..BUCKETS).map(|bucket| (bucket < BUCKETS - 1).then(|| Duration::from_micros(FIRST_BOUND_MICROS << bucket)))
    }
}

#[test]
fn a_duration_falls_into_the_first_bucket_that_holds_it() {
    let histogram = Histogram::default();
    [0, 128, 129, 256, 257, u32::MAX.into()].into_iter().for_each(|it| histogram.observe(Duration::from_micros(it)));
    assert_eq!([0, 1, 2, 3, BUCKETS - 1].map(|bucket| histogram.buckets[bucket].get()), [2, 2, 1, 0, 1]);
}
