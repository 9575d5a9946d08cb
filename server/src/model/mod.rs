//! Plain domain types, shared by the rules and the store.

/// An enum that the admin API spells by name, and the protocol by its place in the list. The first is the default.
macro_rules! named {
    ($(#[$doc:meta])* $name:ident { $first:ident = $first_text:literal, $($variant:ident = $text:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
        pub enum $name {
            #[default]
            #[serde(rename = $first_text)]
            $first,
            $(#[serde(rename = $text)] $variant,)*
        }

        impl $name {
            pub const NAMES: &[&str] = &[$first_text, $($text),*];

            pub fn from_number(number: i32) -> Option<Self> {
                [Self::$first, $(Self::$variant),*].get(usize::try_from(number).ok()?).copied()
            }
        }
    };
}

mod admin;
mod contact;
mod conversation;
mod date;
mod file;
mod group;
mod happening;
mod ledger;
mod meeting;
mod message;
mod petition;
mod policy;
mod roster;
mod user;

pub use admin::*;
pub use contact::*;
pub use conversation::*;
pub use date::*;
pub use file::*;
pub use group::*;
pub use happening::*;
pub use ledger::*;
pub use meeting::*;
pub use message::*;
pub use petition::*;
pub use policy::Policy;
pub use roster::*;
use serde_json::Value;
pub use user::*;

pub type UserId = i64;
pub type GroupId = i64;

/// A hash map that is quick on ids, and seeded at random because clients choose some of them.
pub type Map<K, V> = foldhash::HashMap<K, V>;

/// Takes letter case away. Each character stays one character, so a match in the result is one in the original.
pub fn fold_case(text: &str) -> impl Iterator<Item = char> {
    text.chars().map(|letter| {
        let mut upper = letter.to_uppercase();
        let upper = if upper.len() == 1 { upper.next() } else { None };
        upper.unwrap_or(letter).to_lowercase().next().unwrap_or(letter)
    })
}

/// Turms' JSON leaves out what is absent.
pub fn drop_nulls(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|_, field| !field.is_null());
            fields.values_mut().for_each(drop_nulls);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}

/// Ids sort by time. From the top: 41 bits of milliseconds, 12 of sequence, and 10 for the node, which is 0 outside a cluster.
pub mod id {
    use super::Millis;

    /// 2020-10-13, as in Turms.
    const EPOCH: Millis = 1_602_547_200_000;
    const TIME_SHIFT: u32 = 22;
    pub const NODE_BITS: u32 = 10;

    pub fn first_at(time: Millis) -> i64 {
        // The last year of the range is left to the sequence, so that a wild clock cannot use the ids up.
        let latest = (1 << 41) - (1 << 35);
        time.saturating_sub(EPOCH).clamp(0, latest) << TIME_SHIFT
    }

    /// The id after `last`. It rises whatever the clock does.
    pub fn next(last: i64, now: Millis) -> i64 {
        first_at(now).max(last + (1 << NODE_BITS))
    }

    pub fn time(id: i64) -> Millis {
        (id >> TIME_SHIFT) + EPOCH
    }

    /// Whether [`next`] can ever return it.
    pub fn is_generable(id: i64) -> bool {
        id.trailing_zeros() >= NODE_BITS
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

/// What a commit has made stale in the caches: tables, each with the first part of an id.
#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
pub struct StaleKeys(pub std::collections::BTreeSet<(u8, i64)>);
