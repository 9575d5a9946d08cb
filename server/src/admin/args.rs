//! Reading a query or a body by its declared parameters.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::kind::Kind;
use crate::model::Millis;
use crate::service::{Refusal, Result, legal, not_future};

/// As a parameter's name, it takes a whole body of any shape, or none.
pub(super) const WHOLE_BODY: &str = "";
/// In a body. A small value takes some fifty times its text in memory.
const MAX_VALUES: usize = 200_000;

#[derive(Clone)]
pub(super) struct Param {
    pub name: Cow<'static, str>,
    pub kind: Kind,
    pub is_required: bool,
    /// For a date that cannot lie ahead.
    pub is_past: bool,
}

pub(super) fn param(name: impl Into<Cow<'static, str>>, kind: Kind) -> Param {
    Param { name: name.into(), kind, is_required: false, is_past: false }
}

pub(super) fn required(name: &'static str, kind: Kind) -> Param {
    Param { is_required: true, ..param(name, kind) }
}

/// Each value has the plain form of its kind.
#[derive(Default)]
pub(super) struct Args(pub Map<String, Value>);

impl Args {
    /// Unknown names are ignored.
    pub(super) fn from_query(text: &str, params: &[Param]) -> Result<Self> {
        let pairs = Vec::from_iter(form_urlencoded::parse(text.as_bytes()));
        Self::collect(params, |param| {
            let named = pairs.iter().filter_map(|(name, value)| Some((name.strip_prefix(&*param.name)?, &**value)));
            read_from_query(param.kind, named.filter(|(rest, _)| rest.is_empty() || rest.starts_with('[')).collect())
        })
    }

    /// Null and an empty list count as absent.
    pub(super) fn from_body(body: &[u8], params: &[Param]) -> Result<Self> {
        let body = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body);
        legal(count_values(body) <= MAX_VALUES, "the body has over 200,000 values")?;
        let bad = |error| Refusal::illegal(format!("the body must be a JSON object: {error}"));
        if params.first().is_some_and(|param| param.name == WHOLE_BODY) {
            return if body.is_empty() {
                Ok(Self::default())
            } else {
                serde_json::from_slice(body).map(Self).map_err(bad)
            };
        }
        let fields: BTreeMap<String, &RawValue> = serde_json::from_slice(body).map_err(bad)?;
        if let Some(unknown) = fields.keys().find(|name| params.iter().all(|param| param.name != **name)) {
            return Err(Refusal::illegal(format!("the body has the unknown field {unknown:?}")));
        }
        Self::collect(params, |param| {
            let given = fields.get(&*param.name).filter(|raw| raw.get() != "null").map(|raw| param.kind.read(raw));
            Ok(given.transpose()?.filter(|value| value.as_array().is_none_or(|items| !items.is_empty())))
        })
    }

    fn collect(params: &[Param], read: impl Fn(&Param) -> std::result::Result<Option<Value>, String>) -> Result<Self> {
        let mut args = Self::default();
        for param @ Param { name, .. } in params {
            match read(param).map_err(|expected| Refusal::illegal(format!("{name} must be {expected}")))? {
                None if param.is_required => return Err(Refusal::illegal(format!("{name} is required"))),
                None => {}
                Some(value) => {
                    value.as_i64().filter(|_| param.is_past).map_or(Ok(()), |date| not_future(name, date))?;
                    args.0.insert(name.to_string(), value);
                }
            }
        }
        Ok(args)
    }

    pub(super) fn value(&self, name: &str) -> Option<&Value> {
        self.0.get(name)
    }

    pub(super) fn get<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        T::deserialize(self.value(name)?).ok()
    }

    /// For one that is required, or whose default is the type's.
    pub(super) fn take<T: DeserializeOwned + Default>(&self, name: &str) -> T {
        self.get(name).unwrap_or_default()
    }

    /// For the records that a write is to change. An empty list is a slip.
    pub(super) fn targets<T: DeserializeOwned>(&self, name: &str) -> Result<Vec<T>> {
        let targets = self.get::<Vec<T>>(name).filter(|it| !it.is_empty());
        targets.ok_or_else(|| Refusal::illegal(format!("{name} is empty or out of range")))
    }

    /// `None` if neither end is given.
    pub(super) fn dates(&self, [start, end]: &[String; 2]) -> Result<Option<Range<Millis>>> {
        let (start, end) = (self.get(start), self.get(end));
        let dates = start.unwrap_or(Millis::MIN)..end.unwrap_or(Millis::MAX);
        legal(dates.start <= dates.end, "a range of dates ends before its start")?;
        Ok(start.or(end).map(|_| dates))
    }
}

/// Without parsing it. An empty list or object counts twice.
fn count_values(json: &[u8]) -> usize {
    let (mut bytes, mut is_quoted, mut count) = (json.iter(), false, 1);
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => is_quoted = !is_quoted,
            b'\\' => _ = bytes.next(),
            b',' | b'[' | b'{' if !is_quoted => count += 1,
            _ => {}
        }
    }
    count
}

/// Each pair has what follows the name in its key: nothing, `[]`, `[0]` or `[0].part`.
fn read_from_query(kind: Kind, pairs: Vec<(&str, &str)>) -> std::result::Result<Option<Value>, String> {
    let parse = |kind: Kind, text: &str| match kind {
        // A plus was meant.
        Kind::Date if text.contains('T') && !text.contains(',') => kind.parse(&text.replace(' ', "+")),
        kind => kind.parse(text),
    };
    match (kind, &pairs[..]) {
        (_, []) => Ok(None),
        (Kind::List(kind), _) => {
            let has = |is_indexed| pairs.iter().any(|(rest, _)| !rest.is_empty() && (*rest != "[]") == is_indexed);
            if has(true) && has(false) {
                return Err("given with indexes or without".into());
            }
            let items = pairs.iter().flat_map(|(_, value)| value.split(',')).filter(|item| !item.is_empty());
            items.map(|item| parse(*kind, item)).collect::<std::result::Result<Value, _>>().map(Some)
        }
        (Kind::Keys(_), [("", "")]) => Ok(Some(Vec::<Value>::new().into())),
        (Kind::Keys(parts), _) => {
            let (given, shape) =
                (BTreeMap::from_iter(pairs.iter().copied()), || format!("given as [0].{}", parts.join(" and [0].")));
            let part = |index, part| Kind::Long.parse(given.get(&*format!("[{index}].{part}")).ok_or_else(shape)?);
            let keys = (0..pairs.len().div_ceil(2)).map(|index| parts.iter().map(|name| part(index, name)).collect());
            keys.collect::<std::result::Result<Vec<Value>, _>>().map(|keys| Some(keys.into()))
        }
        (_, [(_, "")]) => Ok(None),
        (kind, [(_, text)]) => parse(kind, text).map(Some),
        _ => Err("given once".into()),
    }
}

#[test]
fn a_query_has_many_spellings() {
    use serde_json::json;
    let read = |text, kind| Args::from_query(text, &[param("a", kind)]).ok().map(|args| json!(args.value("a")));
    for text in ["a=1,2", "a=1%2c2&ax=3", "a=1&a=2", "a[]=1&a%5B%5D=2", "a[0]=1&a[1]=2&size="] {
        assert_eq!((read(text, super::kind::IDS), read(text, Kind::Long)), (Some(json!([1, 2])), None));
    }
    let keys = Kind::Keys(["x", "y"]);
    assert_eq!(read("a[1].y=4&a[0].x=1&a[0].y=2&a[1].x=3", keys), Some(json!([[1, 2], [3, 4]])));
    assert_eq!([read("a[0].x=1", keys), read("a[1].x=1&a[1].y=2", keys)], [None, None]);
    assert_eq!(read("a=1970-01-01T08:00:01+08:00", Kind::Date), Some(json!(1000)));
}

#[test]
fn what_is_quoted_is_one_value() {
    assert_eq!(count_values(br#"{"a,": ["[{,\",", "\\", 1]}"#), 5);
}
