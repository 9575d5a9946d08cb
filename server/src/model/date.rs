//! Dates.

use std::time::{SystemTime, UNIX_EPOCH};

use jiff::Timestamp;
use jiff::fmt::rfc2822;
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;

/// A date: Unix milliseconds.
pub type Millis = i64;

pub fn now() -> Millis {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as Millis)
}

/// Moves a stamp that clients compare with, so that two writes in one millisecond are told apart.
pub fn bump(stamp: &mut Millis) {
    *stamp = now().max(stamp.saturating_add(1));
}

/// Epoch milliseconds, RFC 2822, or ISO 8601, which is in UTC unless it says otherwise.
pub fn parse_date(text: &str) -> Result<Timestamp, jiff::Error> {
    if let Ok(millis) = text.parse() {
        return Timestamp::from_millisecond(millis);
    }
    if text.contains(", ") {
        return rfc2822::DateTimeParser::new().parse_timestamp(text);
    }
    let pieces = Pieces::parse(text)?;
    let offset = pieces.to_numeric_offset().unwrap_or(Offset::UTC);
    offset.to_timestamp(pieces.date().to_datetime(pieces.time().unwrap_or_default()))
}

/// The nearest that can be written.
pub fn timestamp(date: Millis) -> Timestamp {
    Timestamp::from_millisecond(date).unwrap_or(if date < 0 { Timestamp::MIN } else { Timestamp::MAX })
}

pub fn iso_date(date: Millis) -> String {
    format!("{:.3}", timestamp(date))
}
