//! Plain domain types, shared by the rules and the store.

mod account;
mod group;
mod message;

use std::time::{SystemTime, UNIX_EPOCH};

pub use account::*;
pub use group::*;
pub use message::*;

pub type UserId = i64;
pub type GroupId = i64;

/// A date: Unix milliseconds.
pub type Millis = i64;

/// A hash map that is quick on ids, and seeded at random because clients choose some of them.
pub type Map<K, V> = foldhash::HashMap<K, V>;

pub fn now() -> Millis {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as Millis)
}

/// Ids sort by time. From the top: 41 bits of milliseconds, 12 of sequence, and 10 for the node, which is 0.
pub mod id {
    use super::Millis;

    /// 2020-10-13, as in Turms.
    const EPOCH: Millis = 1_602_547_200_000;
    const TIME_SHIFT: u32 = 22;
    const NODE_BITS: u32 = 10;

    /// The id after `last`. It rises whatever the clock does.
    pub fn next(last: i64, now: Millis) -> i64 {
        // The last year of the range is left to the sequence, so that a wild clock cannot use the ids up.
        let latest = (1 << 41) - (1 << 35);
        ((now - EPOCH).clamp(0, latest) << TIME_SHIFT).max(last + (1 << NODE_BITS))
    }

    pub fn time(id: i64) -> Millis {
        (id >> TIME_SHIFT) + EPOCH
    }

    #[test]
    fn ids_rise_whatever_the_clock_does() {
        let today = 1_800_000_000_000;
        assert_eq!(time(next(0, today)), today);
        [today, today, today - 1000, 0, i64::MAX, today].into_iter().fold(0, |last, now| {
            assert!(next(last, now) > last);
            next(last, now)
        });
    }
}
