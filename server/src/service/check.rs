//! Checks that many rules share.

use std::collections::BTreeSet;

use turms_proto::Code;

use super::{Refusal, Result};
use crate::model::{Millis, now};

/// The most items in a list of a request.
pub const MAX_LIST: usize = 1000;
/// Of a group, a group type, a member, a user role, a contact or a folder.
pub(super) const MAX_NAME: i32 = 100;

/// The code's name is reason enough.
#[inline]
pub(super) fn ensure(holds: bool, code: Code) -> Result {
    if holds { Ok(()) } else { Err(code.into()) }
}

#[inline]
pub fn legal(holds: bool, reason: &'static str) -> Result {
    if holds { Ok(()) } else { Err(Refusal::illegal(reason)) }
}

/// Lengths count UTF-16 units, as in Turms. A limit of 0 or less means none.
#[inline]
pub(super) fn max_length(name: &str, text: Option<&str>, limit: impl TryInto<usize>) -> Result {
    let (Some(text), Ok(limit @ 1..)) = (text, limit.try_into()) else { return Ok(()) };
    // No character has more units than bytes.
    if text.len() <= limit || text.encode_utf16().nth(limit).is_none() {
        return Ok(());
    }
    Err(Refusal::illegal(format!("the {name} is longer than {limit} UTF-16 units")))
}

pub(super) fn max_count(count: usize, limit: usize) -> Result {
    if count <= limit { Ok(()) } else { Err(Refusal::illegal(format!("a list has more than {limit} items"))) }
}

/// A list of a request, without its repeats.
pub(super) fn set_of<T: Ord + Clone>(items: &[T]) -> Result<BTreeSet<T>> {
    let set = BTreeSet::from_iter(items.iter().cloned());
    max_count(set.len(), MAX_LIST).map(|()| set)
}

/// For an enum of the protocol, whose numbers are open.
pub(super) fn known<T>(value: Option<T>) -> Result<T> {
    value.ok_or(Refusal::illegal("an enum has a number that the protocol does not define"))
}

pub fn not_future(name: &str, date: Millis) -> Result {
    if date <= now() { Ok(()) } else { Err(Refusal::illegal(format!("{name} is in the future"))) }
}

/// Whether a mute that ends at `end` is in force.
#[inline]
pub(super) fn is_ahead(end: Option<Millis>) -> bool {
    end.is_some_and(|end| end > now())
}

/// Overwrites the field if the request gives it.
pub(super) fn assign<T: From<String>>(field: &mut T, given: &Option<bytestring::ByteString>) {
    given.iter().for_each(|text| *field = text.to_string().into());
}
