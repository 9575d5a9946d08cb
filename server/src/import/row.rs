//! The fields of a Turms document. Null counts as absent, and any integer as any other that it fits.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use bytes::Bytes;
use mongodb::bson::{Bson, Document};

use crate::model::{CustomValue, CustomValues, Map};

pub(super) struct Row(pub Document);

pub(super) trait Field: Sized {
    fn read(value: &Bson) -> Option<Self>;
}

impl Row {
    /// A dot leads into a sub-document.
    pub(super) fn find<T: Field>(&self, path: &str) -> Result<Option<T>> {
        let value = match path.split_once('.') {
            Some((outer, inner)) => self.0.get_document(outer).ok().and_then(|it| it.get(inner)),
            None => self.0.get(path),
        };
        let read = |value: &Bson| {
            T::read(value).with_context(|| format!("`{path}` has an unexpected {:?}", value.element_type()))
        };
        value.filter(|it| **it != Bson::Null).map(read).transpose()
    }

    pub(super) fn get<T: Field>(&self, path: &str) -> Result<T> {
        self.find(path)?.with_context(|| format!("`{path}` is missing"))
    }

    pub(super) fn or_default<T: Field + Default>(&self, path: &str) -> Result<T> {
        self.find(path).map(Option::unwrap_or_default)
    }

    /// One of an enum that Turms stores by number.
    pub(super) fn choice<T>(&self, path: &str, of_number: impl FnOnce(i32) -> Option<T>) -> Result<T> {
        of_number(self.get(path)?).with_context(|| format!("`{path}` is out of range"))
    }

    /// The fields whose names start with `#`.
    pub(super) fn attributes(&self) -> Result<CustomValues> {
        let named = self.0.iter().filter_map(|(field, value)| Some((field.strip_prefix('#')?, value)));
        let read = |(name, value): (&str, _)| {
            Ok((name.into(), CustomValue::read(value).with_context(|| format!("`#{name}` is of no known type"))?))
        };
        named.map(read).collect()
    }
}

macro_rules! fields {
    ($($type:ty: |$value:ident| $read:expr;)*) => {$(
        impl Field for $type {
            fn read($value: &Bson) -> Option<Self> {
                $read
            }
        }
    )*};
}

fields! {
    i64: |it| it.as_i64().or(it.as_i32().map(Into::into)).or(it.as_datetime().map(|date| date.timestamp_millis()));
    i32: |it| i64::read(it)?.try_into().ok();
    bool: |it| it.as_bool();
    String: |it| it.as_str().map(Into::into);
    Bytes: |it| if let Bson::Binary(it) = it { Some(it.bytes.clone().into()) } else { None };
    CustomValues: |it| it.as_document()?.iter().map(|(name, it)| Some((name.clone(), CustomValue::read(it)?))).collect();
    CustomValue: |it| match it {
        Bson::Null => Some(Self::Null),
        Bson::Int32(it) => Some(Self::Int(*it)),
        Bson::Double(it) => Some(Self::Double(*it)),
        Bson::Boolean(it) => Some(Self::Bool(*it)),
        Bson::String(it) => Some(Self::Text(it.clone())),
        Bson::Array(_) => Vec::read(it).map(Self::List),
        // No client could have stored or read one.
        Bson::Document(it) => serde_json::to_string(it).ok().map(Self::Text),
        _ => i64::read(it).map(Self::Long),
    };
}

impl<T: Field> Field for Vec<T> {
    fn read(value: &Bson) -> Option<Self> {
        value.as_array()?.iter().map(T::read).collect()
    }
}

/// Old databases have a single value in the place of some.
impl<T: Field + Ord> Field for BTreeSet<T> {
    fn read(value: &Bson) -> Option<Self> {
        Vec::read(value).or_else(|| Some(vec![T::read(value)?])).map(Self::from_iter)
    }
}

/// By ids in decimal.
impl<T: Field> Field for Map<i64, T> {
    fn read(value: &Bson) -> Option<Self> {
        value.as_document()?.iter().map(|(id, it)| Some((id.parse().ok()?, T::read(it)?))).collect()
    }
}
