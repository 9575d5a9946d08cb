//! Checks that many rules share.

use turms_proto::Code;

use super::{Refusal, Result};
use crate::model::{Millis, now};

#[inline]
pub(super) fn ensure(holds: bool, code: Code, reason: &'static str) -> Result {
    if holds { Ok(()) } else { Err(Refusal::new(code, reason)) }
}

#[inline]
pub(super) fn legal(holds: bool, reason: &'static str) -> Result {
    ensure(holds, Code::ILLEGAL_ARGUMENT, reason)
}

/// Lengths count UTF-16 units, as in Turms. A limit of 0 or less means none.
#[inline]
pub(super) fn max_length(name: &str, text: Option<&str>, limit: i32) -> Result {
    let (Some(text), Ok(limit @ 1..)) = (text, usize::try_from(limit)) else { return Ok(()) };
    // No character has more units than bytes.
    if text.len() <= limit || text.encode_utf16().nth(limit).is_none() {
        return Ok(());
    }
    Err(Refusal::illegal(format!("the {name} is longer than {limit} UTF-16 units")))
}

pub(super) fn not_future(name: &str, date: Option<Millis>) -> Result<Option<Millis>> {
    match date {
        Some(date) if date > now() => Err(Refusal::illegal(format!("the {name} is in the future"))),
        _ => Ok(date),
    }
}

/// Whether a mute that ends at `end` is in force.
#[inline]
pub(super) fn is_ahead(end: Option<Millis>) -> bool {
    end.is_some_and(|end| end > now())
}
