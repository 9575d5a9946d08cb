//! A field of a record as admins see it: how it is shown, set and filtered by.

use std::collections::HashSet;
use std::ops::Range;

use serde_json::{Map, Value};

use super::args::{Args, Param, param};
use super::endpoint::Call;
use super::kind::Kind;
use crate::model::Millis;
use crate::service::{Refusal, Result};
use crate::store::Source;

type Get<R> = fn(&R, &Call) -> Value;
type Set<R> = fn(&mut R, &Value) -> serde_json::Result<()>;

pub(super) struct Field<R> {
    /// As it is in the body of a POST.
    pub param: Param,
    pub in_post: bool,
    pub in_put: bool,
    pub is_shown: bool,
    /// Its name in the record's `key`, if it is part of that.
    pub key_part: Option<&'static str>,
    get: Get<R>,
    set: Option<Set<R>>,
    filter: Option<Filter<R>>,
}

enum Filter<R> {
    /// With the records that can match, if something finds them.
    AnyOf(Param, Option<fn(Vec<i64>) -> Source<R>>),
    Dates([String; 2]),
}

/// One that is stored, and that POST and PUT may give.
macro_rules! field {
    ($name:expr, $kind:expr, $field:ident) => {
        Field::<Self>::new($name, $kind, |it, _| serde_json::json!(it.$field))
            .settable(|it, value| serde::Deserialize::deserialize(value).map(|value| it.$field = value))
    };
}

impl<R> Field<R> {
    /// One that is only shown.
    pub(super) fn new(name: &'static str, kind: Kind, get: Get<R>) -> Self {
        let param = param(name, kind);
        Self { param, in_post: false, in_put: false, is_shown: true, key_part: None, get, set: None, filter: None }
    }

    pub(super) fn settable(self, set: Set<R>) -> Self {
        Self { in_post: true, in_put: true, set: Some(set), ..self }
    }

    pub(super) fn shown_as(self, get: Get<R>) -> Self {
        Self { get, ..self }
    }

    /// In a POST.
    pub(super) fn required(self) -> Self {
        Self { param: Param { is_required: true, ..self.param }, ..self }
    }

    pub(super) fn past(self) -> Self {
        Self { param: Param { is_past: true, ..self.param }, ..self }
    }

    /// Only a POST gives it.
    pub(super) fn fixed(self) -> Self {
        Self { in_put: false, ..self }
    }

    /// No body gives it.
    pub(super) fn generated(self) -> Self {
        Self { in_post: false, ..self.fixed() }
    }

    pub(super) fn hidden(self) -> Self {
        Self { is_shown: false, ..self }
    }

    pub(super) fn key(self, part: &'static str) -> Self {
        Self { key_part: Some(part), ..self.fixed() }
    }

    /// A list of values, or one value, that the field or an item of it must have.
    pub(super) fn filter(self, name: &'static str, kind: Kind) -> Self {
        Self { filter: Some(Filter::AnyOf(param(name, kind), None)), ..self }
    }

    /// A filter of ids that spares a scan of all records.
    pub(super) fn found_by(self, name: &'static str, find: fn(Vec<i64>) -> Source<R>) -> Self {
        Self { filter: Some(Filter::AnyOf(param(name, super::kind::IDS), Some(find))), ..self }
    }

    /// A filter with a start and an end.
    pub(super) fn range(self) -> Self {
        Self { filter: Some(Filter::Dates(["Start", "End"].map(|end| format!("{}{end}", self.param.name)))), ..self }
    }

    pub(super) fn filter_params(&self) -> Vec<Param> {
        match &self.filter {
            None => Vec::new(),
            Some(Filter::AnyOf(param, _)) => vec![param.clone()],
            Some(Filter::Dates(names)) => names.iter().map(|name| param(name.clone(), Kind::Date)).collect(),
        }
    }

    pub(super) fn write(&self, record: &mut R, value: &Value) -> Result {
        let written = self.set.map_or(Ok(()), |set| set(record, value));
        written.map_err(|error| Refusal::illegal(format!("{} cannot be that: {error}", self.param.name)))
    }
}

pub(super) fn show<R>(fields: &[Field<R>], record: &R, call: &Call) -> Value {
    let mut shown = Value::Object(Map::new());
    for field in fields.iter().filter(|field| field.is_shown) {
        let value = field.param.kind.show((field.get)(record, call));
        match field.key_part {
            Some(part) => shown["key"][part] = value,
            None => shown[&*field.param.name] = value,
        }
    }
    shown
}

/// For OpenAPI.
pub(super) fn shown_params<R>(fields: &[Field<R>]) -> Vec<Param> {
    let plain = fields.iter().filter(|it| it.is_shown && it.key_part.is_none());
    let key = key_kind(fields).map(|kind| param("key", kind));
    key.into_iter().chain(plain.map(|it| Param { is_required: false, ..it.param.clone() })).collect()
}

pub(super) fn key_kind<R>(fields: &[Field<R>]) -> Option<Kind> {
    Vec::from_iter(fields.iter().filter_map(|field| field.key_part)).try_into().ok().map(Kind::Keys)
}

pub(super) fn write_all<R>(fields: &[Field<R>], record: &mut R, body: &Args) -> Result {
    fields.iter().try_for_each(|field| body.value(&field.param.name).map_or(Ok(()), |value| field.write(record, value)))
}

/// The filters that a query gives.
pub(super) struct Criteria<R> {
    tests: Vec<(Get<R>, Test)>,
    /// From the first of them that has one.
    pub source: Option<Source<R>>,
}

enum Test {
    AnyOf(HashSet<Value>),
    Dates(Range<Millis>),
}

impl<R> Criteria<R> {
    pub(super) fn new(fields: &[Field<R>], query: &Args) -> Result<Self> {
        let (mut tests, mut source) = (Vec::new(), None);
        for field in fields {
            match &field.filter {
                Some(Filter::Dates(names)) => tests.extend(query.dates(names)?.map(|it| (field.get, Test::Dates(it)))),
                Some(Filter::AnyOf(Param { name, .. }, find)) => {
                    let Some(given) = query.value(name) else { continue };
                    tests.push((field.get, Test::AnyOf(items(given).iter().cloned().collect())));
                    source = source.or_else(|| find.map(|find| find(query.take(name))));
                }
                None => {}
            }
        }
        Ok(Self { tests, source })
    }

    pub(super) fn admit_all(&self) -> bool {
        self.tests.is_empty()
    }

    pub(super) fn admit(&self, record: &R, call: &Call) -> bool {
        self.tests.iter().all(|(get, test)| match (get(record, call), test) {
            (value, Test::AnyOf(wanted)) => items(&value).iter().any(|item| wanted.contains(item)),
            (value, Test::Dates(dates)) => value.as_i64().is_some_and(|date| dates.contains(&date)),
        })
    }
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}
