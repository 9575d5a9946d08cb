//! JSON values in the spellings that Turms' admin API takes and gives.

use jiff::Timestamp;
use jiff::fmt::{rfc2822, temporal::Pieces};
use jiff::tz::Offset;
use serde::de::value::U32Deserializer;
use serde::de::{DeserializeOwned, Error, IntoDeserializer};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::RawValue;

use crate::model::Millis;
use crate::service::{Refusal, Result};

pub(super) fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T> {
    let body = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body);
    // serde would also fill a struct from an array.
    if !body.trim_ascii_start().starts_with(b"{") {
        return Err(Refusal::illegal("the body must be a JSON object"));
    }
    let bad = |error: &dyn std::fmt::Display| Refusal::illegal(format!("bad body: {error}"));
    let mut json = serde_json::Deserializer::from_slice(body);
    let value = serde_path_to_error::deserialize(&mut json).map_err(|error| bad(&error))?;
    json.end().map(|()| value).map_err(|error| bad(&error))
}

/// A string. Any other JSON value stands for its own compact text, because the console sends `123456` unquoted.
pub(super) struct Text(pub String);

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(json: D) -> std::result::Result<Self, D::Error> {
        let raw = <&RawValue>::deserialize(json)?.get();
        let text = match raw.as_bytes().first() {
            Some(b'"') => serde_json::from_str(raw),
            Some(b'{' | b'[') => serde_json::from_str(raw).map(|value: serde_json::Value| value.to_string()),
            _ => Ok(raw.to_owned()),
        };
        text.map(Self).map_err(Error::custom)
    }
}

/// A number or a boolean, also in quotes.
pub(super) struct Loose<T>(pub T);

impl<'de, T: std::str::FromStr<Err: std::fmt::Display>> Deserialize<'de> for Loose<T> {
    fn deserialize<D: Deserializer<'de>>(json: D) -> std::result::Result<Self, D::Error> {
        Text::deserialize(json)?.0.parse().map(Self).map_err(Error::custom)
    }
}

/// A list, or a single value that stands for a list of one.
pub(super) struct List<T>(pub Vec<T>);

impl<'de, T: DeserializeOwned> Deserialize<'de> for List<T> {
    fn deserialize<D: Deserializer<'de>>(json: D) -> std::result::Result<Self, D::Error> {
        let raw = <&RawValue>::deserialize(json)?.get();
        let items =
            if raw.starts_with('[') { serde_json::from_str(raw) } else { serde_json::from_str(raw).map(|it| vec![it]) };
        items.map(Self).map_err(Error::custom)
    }
}

/// An enum, by name or by ordinal.
pub(super) struct Choice<T>(pub T);

impl<'de, T: DeserializeOwned> Deserialize<'de> for Choice<T> {
    fn deserialize<D: Deserializer<'de>>(json: D) -> std::result::Result<Self, D::Error> {
        let Text(text) = Text::deserialize(json)?;
        match text.parse() {
            Ok(ordinal) => T::deserialize(U32Deserializer::new(ordinal)).map(Self),
            Err(_) => T::deserialize(text.into_deserializer()).map(Self),
        }
    }
}

/// Read from ISO 8601 (UTC unless it says otherwise), epoch milliseconds or RFC 1123. Written in UTC.
#[derive(Debug, PartialEq)]
pub(super) struct Date(pub Millis);

impl Date {
    fn parse(text: &str) -> std::result::Result<Timestamp, jiff::Error> {
        if let Ok(millis) = text.parse() {
            return Timestamp::from_millisecond(millis);
        }
        if text.contains(',') {
            return rfc2822::DateTimeParser::new().parse_timestamp(text);
        }
        let pieces = Pieces::parse(text)?;
        let offset = pieces.to_numeric_offset().unwrap_or(Offset::UTC);
        offset.to_timestamp(pieces.date().to_datetime(pieces.time().unwrap_or_default()))
    }
}

impl<'de> Deserialize<'de> for Date {
    fn deserialize<D: Deserializer<'de>>(json: D) -> std::result::Result<Self, D::Error> {
        let expected = |_| Error::custom("expected a date such as 2025-01-31T12:00:00Z, or epoch milliseconds");
        Self::parse(&Text::deserialize(json)?.0).map(|time| Self(time.as_millisecond())).map_err(expected)
    }
}

impl Serialize for Date {
    fn serialize<S: Serializer>(&self, json: S) -> std::result::Result<S::Ok, S::Error> {
        let nearest = if self.0 < 0 { Timestamp::MIN } else { Timestamp::MAX };
        let time = Timestamp::from_millisecond(self.0).unwrap_or(nearest);
        json.collect_str(&format_args!("{:.3}", time.display_with_offset(Offset::UTC)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::MemberRole;

    fn read<T: DeserializeOwned>(json: &str) -> Option<T> {
        serde_json::from_str(json).ok()
    }

    #[test]
    fn dates_have_many_spellings() {
        for (spelling, written) in [
            (r#""2020-01-02""#, "2020-01-02T00:00:00.000+00:00"),
            (r#""2020-01-02T03:04:05""#, "2020-01-02T03:04:05.000+00:00"),
            (r#""2020-01-02T03:04:05.678Z""#, "2020-01-02T03:04:05.678+00:00"),
            (r#""2020-01-01T22:04:05.678-0500""#, "2020-01-02T03:04:05.678+00:00"),
            (r#""Thu, 02 Jan 2020 03:04:05 GMT""#, "2020-01-02T03:04:05.000+00:00"),
            ("1577934245678", "2020-01-02T03:04:05.678+00:00"),
        ] {
            assert_eq!(serde_json::to_value(read::<Date>(spelling).unwrap()).unwrap(), written);
        }
        for bad in [r#""2020-13-45""#, r#""yesterday""#, "9223372036854775807", "1.5"] {
            assert_eq!(read::<Date>(bad), None);
        }
    }

    #[test]
    fn other_values_have_a_few() {
        let texts = [r#""a\n""#, "1.50", r#"{"b": 1, "a": [true]}"#].map(|json| read::<Text>(json).unwrap().0);
        assert_eq!(texts, ["a\n", "1.50", r#"{"b":1,"a":[true]}"#]);
        let ids = ["9223372036854775807", r#""-7""#, "9223372036854775808", "1.5"].map(read::<Loose<i64>>);
        assert_eq!(ids.map(|id| id.map(|id| id.0)), [Some(i64::MAX), Some(-7), None, None]);
        let roles = [r#""MANAGER""#, "1", r#""manager""#, "5"].map(read::<Choice<MemberRole>>);
        let manager = Some(MemberRole::Manager);
        assert_eq!(roles.map(|role| role.map(|role| role.0)), [manager, manager, None, None]);
    }
}
