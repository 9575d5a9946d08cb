//! The types of parameters and fields, in the spellings that Turms' admin API takes and gives.

use std::collections::BTreeMap;
use std::net::IpAddr;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use jiff::tz::Offset;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::model::{Millis, parse_date, timestamp};

/// Each is read into one plain form: a date is its milliseconds, a choice its name, and a key the list of its parts.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Int,
    Long,
    Bool,
    Text,
    Date,
    Address,
    Base64,
    Choice(&'static [&'static str]),
    List(&'static Kind),
    /// With ids for keys.
    Map(&'static Kind),
    /// A list of ids of two parts, in a query.
    Keys([&'static str; 2]),
    /// Any JSON.
    Free,
}

pub(super) const IDS: Kind = Kind::List(&Kind::Long);
pub(super) const TEXTS: Kind = Kind::List(&Kind::Text);

impl Kind {
    /// From a query. The error says what was expected.
    pub(super) fn parse(self, text: &str) -> Result<Value, String> {
        let value = match self {
            Self::Int => text.parse::<i32>().ok().map(Value::from),
            Self::Long => text.parse::<i64>().ok().map(Value::from),
            Self::Bool => text.parse::<bool>().ok().map(Value::from),
            Self::Date => parse_date(text).ok().map(|time| time.as_millisecond().into()),
            Self::Address => text.parse::<IpAddr>().ok().map(|address| json!(address.to_canonical())),
            Self::Base64 => BASE64_STANDARD.decode(text).is_ok().then(|| text.into()),
            Self::Choice(names) => names.contains(&text).then(|| text.into()),
            _ => Some(text.into()),
        };
        value.ok_or_else(|| match self {
            Self::Int | Self::Long => "a whole number in range".into(),
            Self::Bool => "true or false".into(),
            Self::Date => "a date such as 2025-01-31T12:00:00Z, or epoch milliseconds".into(),
            Self::Address => "an IP address".into(),
            Self::Choice(names) => format!("one of {}", names.join(", ")),
            _ => "base64".into(),
        })
    }

    /// From a body, where a single value stands for a list of one, and a choice may be its ordinal.
    pub(super) fn read(self, raw: &RawValue) -> Result<Value, String> {
        fn json<'a, T: serde::Deserialize<'a>>(raw: &'a RawValue) -> Result<T, String> {
            serde_json::from_str(raw.get()).map_err(|error| format!("other JSON: {error}"))
        }
        match (self, raw.get().as_bytes().first()) {
            (Self::Free, _) => json(raw),
            (Self::List(kind), Some(b'[')) => {
                json::<Vec<&RawValue>>(raw)?.into_iter().map(|it| kind.read(it)).collect()
            }
            (Self::List(kind), _) => Ok(vec![kind.read(raw)?].into()),
            (Self::Map(kind), _) => {
                let entries = json::<BTreeMap<String, &RawValue>>(raw)?.into_iter();
                entries.map(|(id, value)| Ok((Self::Long.parse(&id)?.to_string(), kind.read(value)?))).collect()
            }
            (_, Some(b'"')) => self.parse(&json::<String>(raw)?),
            // Any other value stands for its own compact text, because the console sends `123456` unquoted.
            (_, Some(b'{' | b'[')) => self.parse(&json::<Value>(raw)?.to_string()),
            (Self::Choice(names), _) => {
                self.parse(raw.get().parse().ok().and_then(|at: usize| names.get(at)).unwrap_or(&""))
            }
            _ => self.parse(raw.get()),
        }
    }

    pub(super) fn show(self, value: Value) -> Value {
        value.as_i64().filter(|_| self == Self::Date).map_or(value, date)
    }

    /// For OpenAPI.
    pub(super) fn schema(self) -> Value {
        match self {
            Self::Int => json!({"type": "integer", "format": "int32"}),
            Self::Long => json!({"type": "integer", "format": "int64"}),
            Self::Bool => json!({"type": "boolean"}),
            Self::Text | Self::Address => json!({"type": "string"}),
            Self::Date => json!({"type": "string", "format": "date-time"}),
            Self::Base64 => json!({"type": "string", "format": "byte"}),
            Self::Choice(names) => json!({"type": "string", "enum": names}),
            Self::List(kind) => json!({"type": "array", "items": kind.schema()}),
            Self::Map(kind) => json!({"type": "object", "additionalProperties": kind.schema()}),
            Self::Keys([first, second]) => {
                json!({"type": "object", "properties": {first: Self::Long.schema(), second: Self::Long.schema()}})
            }
            Self::Free => json!({}),
        }
    }
}

/// ISO 8601 (UTC unless it says otherwise), epoch milliseconds or RFC 1123.
/// In UTC.
pub(super) fn date(millis: Millis) -> Value {
    format!("{:.3}", timestamp(millis).display_with_offset(Offset::UTC)).into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::MemberRole;

    fn read(kind: Kind, json: &str) -> Option<Value> {
        kind.read(serde_json::from_str(json).unwrap()).ok().map(|value| kind.show(value))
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
            assert_eq!(read(Kind::Date, spelling).unwrap(), written);
        }
        for bad in [r#""2020-13-45""#, r#""yesterday""#, "9223372036854775807", "1.5"] {
            assert_eq!(read(Kind::Date, bad), None);
        }
    }

    #[test]
    fn other_values_have_a_few() {
        let texts = [r#""a\n""#, "1.50", r#"{"b": 1, "a": [true]}"#].map(|json| read(Kind::Text, json).unwrap());
        assert_eq!(texts, ["a\n", "1.50", r#"{"b":1,"a":[true]}"#]);
        let ids = ["9223372036854775807", r#"["-7"]"#, "9223372036854775808", "1.5"].map(|json| read(IDS, json));
        assert_eq!(ids, [Some(json!([i64::MAX])), Some(json!([-7])), None, None]);
        let roles = [r#""MANAGER""#, "1", r#""manager""#, "5"].map(|json| read(Kind::Choice(MemberRole::NAMES), json));
        assert_eq!(roles, [Some(json!("MANAGER")), Some(json!("MANAGER")), None, None]);
    }
}
