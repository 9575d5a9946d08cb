//! Settings and attributes that the operator has declared: checking, merging and showing them.

use std::collections::BTreeMap;

use bytestring::ByteString;
use turms_proto::{Value, ValueKind};

use super::check::{legal, set_of};
use super::{Refusal, Result};
use crate::config::{CustomAttributes, CustomSettings, Declaration, ListRule, ValueRule, ValueType};
use crate::model::{CustomValue, CustomValues, Preferences, now};

type Given = BTreeMap<ByteString, Value>;

fn find<'a>(declared: &'a [Declaration], name: &str, may_skip: bool) -> Result<Option<&'a Declaration>> {
    let found = declared.iter().find(|it| it.source_name == name);
    legal(found.is_some() || may_skip, "a name is not declared").map(|()| found)
}

/// Returns whether any value was written.
fn merge(declared: &[Declaration], may_skip: bool, given: &Given, values: &mut CustomValues) -> Result<bool> {
    let mut is_written = false;
    for (name, value) in given {
        let Some(declaration) = find(declared, name, may_skip)? else { continue };
        let bad = || Refusal::illegal(format!("the value of {name} is not as declared"));
        let before = values.insert(declaration.stored_name().into(), read(&declaration.value, value).ok_or_else(bad)?);
        legal(before.is_none() || !declaration.immutable, "an immutable value is set already")?;
        is_written = true;
    }
    Ok(is_written)
}

pub(super) fn merge_attributes(rules: &CustomAttributes, given: &Given, values: &mut CustomValues) -> Result<bool> {
    merge(&rules.declared, rules.ignore_unknown_attributes_on_upsert, given, values)
}

/// `None` if there is nothing to write.
pub(super) fn merge_settings(
    rules: &CustomSettings,
    given: &Given,
    old: Option<Preferences>,
) -> Result<Option<Preferences>> {
    let mut new = old.unwrap_or_default();
    new.touch();
    Ok(merge(&rules.declared, rules.ignore_unknown_settings_on_upsert, given, &mut new.values)?.then_some(new))
}

/// The stored names that a deletion of these, or with none of all, removes.
pub(super) fn doomed_names(rules: &CustomSettings, names: &[ByteString]) -> Result<Vec<String>> {
    let mut doomed = Vec::from_iter(rules.declared.iter().filter(|it| names.is_empty() && it.deletable));
    for name in set_of(names)? {
        doomed.extend(find(&rules.declared, &name, rules.ignore_unknown_settings_on_delete)?);
    }
    legal(doomed.iter().all(|it| it.deletable), "a setting cannot be deleted")?;
    Ok(doomed.iter().map(|it| it.stored_name().into()).collect())
}

impl Preferences {
    pub(super) fn delete(&mut self, stored_names: &[String]) {
        self.values.retain(|name, _| !stored_names.contains(name));
        self.touch();
    }

    /// Two writes may share a date, since clients ask for those from a date on.
    fn touch(&mut self) {
        self.last_updated_date = now().max(self.last_updated_date);
    }
}

/// Those that are declared, by the names that clients know.
pub fn shown<'a>(
    declared: &'a [Declaration],
    values: &'a CustomValues,
) -> impl Iterator<Item = (&'a str, &'a CustomValue)> {
    declared.iter().filter_map(|it| Some((&*it.source_name, values.get(it.stored_name())?)))
}

/// No names means all.
pub(super) fn to_wire(declared: &[Declaration], values: &CustomValues, names: &[ByteString]) -> Given {
    let wanted = shown(declared, values).filter(|(name, _)| names.is_empty() || names.iter().any(|it| it == name));
    wanted.map(|(name, value)| (name.into(), write(value))).collect()
}

fn write(value: &CustomValue) -> Value {
    let kind = match value {
        CustomValue::Null => return Value::default(),
        CustomValue::List(items) => return Value { kind: None, list_value: items.iter().map(write).collect() },
        CustomValue::Int(it) => ValueKind::Int32Value(*it),
        CustomValue::Long(it) => ValueKind::Int64Value(*it),
        CustomValue::Double(it) => ValueKind::DoubleValue(*it),
        CustomValue::Bool(it) => ValueKind::BoolValue(*it),
        CustomValue::Text(it) => ValueKind::StringValue(it.as_str().into()),
    };
    Value { kind: Some(kind), list_value: Vec::new() }
}

fn as_text(value: &Value) -> Option<String> {
    Some(match value.kind.as_ref()? {
        ValueKind::StringValue(it) => it.to_string(),
        ValueKind::Int32Value(it) => it.to_string(),
        ValueKind::Int64Value(it) => it.to_string(),
        ValueKind::FloatValue(it) => format!("{it:?}"),
        ValueKind::DoubleValue(it) => format!("{it:?}"),
        ValueKind::BoolValue(it) => it.to_string(),
        ValueKind::BytesValue(_) => return None,
    })
}

fn read(rule: &ValueRule, value: &Value) -> Option<CustomValue> {
    use ValueKind::*;
    let text = || as_text(value);
    Some(match (rule.kind, &value.kind) {
        (ValueType::Array, None) => CustomValue::List(read_list(&rule.array_value, &value.list_value)?),
        (ValueType::Int, _) => CustomValue::Int(text()?.parse().ok().filter(|it| rule.int_value.allows(it))?),
        (ValueType::Long, _) => CustomValue::Long(text()?.parse().ok().filter(|it| rule.long_value.allows(it))?),
        (ValueType::Double, Some(kind @ (FloatValue(_) | DoubleValue(_) | StringValue(_)))) => {
            let number = if let FloatValue(it) = kind { f64::from(*it) } else { text()?.parse().ok()? };
            CustomValue::Double(Some(number).filter(|it| it.is_finite() && rule.double_value.allows(it))?)
        }
        (ValueType::Bool, _) => CustomValue::Bool(text()?.to_ascii_lowercase().parse().ok()?),
        (ValueType::String, _) => CustomValue::Text(text().filter(|it| rule.string_value.allows(it))?),
        (ValueType::Language, Some(StringValue(tag))) => {
            CustomValue::Text(oxilangtag::LanguageTag::parse(&**tag).ok().filter(|_| tag.len() <= 100)?.to_string())
        }
        _ => return None,
    })
}

fn read_list(rule: &ListRule, given: &[Value]) -> Option<Vec<CustomValue>> {
    let (of_text, mut items) = (ValueRule::default(), Vec::new());
    let element = rule.element.as_deref().unwrap_or(&of_text);
    for value in given.get(..super::MAX_LIST + 1).is_none().then_some(given)? {
        let item = match value.kind {
            None if rule.allow_null_element && value.list_value.is_empty() => CustomValue::Null,
            _ if !rule.allowed_values.is_empty() && !rule.allowed_values.contains(&as_text(value)?) => return None,
            _ => read(element, value)?,
        };
        if !rule.unique || !items.contains(&item) {
            items.push(item);
        }
    }
    rule.allows(items.len()).then_some(items)
}
