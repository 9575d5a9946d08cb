//! The settings and attributes that an operator lets users store.

use std::collections::BTreeSet;

use regex_lite::Regex;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Declaration {
    /// As clients name it.
    pub source_name: String,
    #[serde(default)]
    stored_name: String,
    /// Whether it can be written only while it is unset.
    #[serde(default)]
    pub immutable: bool,
    #[serde(default = "yes")]
    pub deletable: bool,
    #[serde(default)]
    pub value: ValueRule,
}

fn yes() -> bool {
    true
}

impl Declaration {
    pub fn stored_name(&self) -> &str {
        if self.stored_name.is_empty() { &self.source_name } else { &self.stored_name }
    }
}

pub(super) fn check(declarations: Vec<Declaration>) -> Result<Vec<Declaration>, String> {
    let is_name = |name: &str| !name.is_empty() && name.chars().all(|it| it.is_alphanumeric() || "-_".contains(it));
    let sources = BTreeSet::from_iter(declarations.iter().map(|it| &it.source_name).filter(|it| is_name(it)));
    let stored = BTreeSet::from_iter(declarations.iter().map(Declaration::stored_name));
    let are_distinct = sources.len() == declarations.len() && stored.len() == declarations.len();
    are_distinct.then_some(declarations).ok_or("declarations with distinct names of letters, digits, - and _".into())
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct ValueRule {
    #[serde(rename = "type")]
    pub kind: ValueType,
    pub int_value: NumberRule<i32>,
    pub long_value: NumberRule<i64>,
    pub double_value: NumberRule<f64>,
    pub string_value: TextRule,
    pub array_value: ListRule,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum ValueType {
    #[serde(alias = "int")]
    Int,
    #[serde(alias = "long")]
    Long,
    #[serde(alias = "double")]
    Double,
    #[serde(alias = "bool")]
    Bool,
    #[default]
    #[serde(alias = "string")]
    String,
    #[serde(alias = "language")]
    Language,
    #[serde(alias = "array")]
    Array,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct NumberRule<T> {
    min: Option<T>,
    max: Option<T>,
    allowed_values: Vec<T>,
}

impl<T: PartialOrd + Copy> NumberRule<T> {
    pub fn allows(&self, number: &T) -> bool {
        if !self.allowed_values.is_empty() {
            return self.allowed_values.contains(number);
        }
        self.min.is_none_or(|min| *number >= min) && self.max.is_none_or(|max| *number <= max)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct TextRule {
    min_length: usize,
    max_length: i32,
    regexes: Vec<Pattern>,
    allowed_values: Vec<String>,
}

impl Default for TextRule {
    fn default() -> Self {
        Self { min_length: 0, max_length: 100, regexes: Vec::new(), allowed_values: Vec::new() }
    }
}

impl TextRule {
    pub fn allows(&self, text: &String) -> bool {
        if !self.allowed_values.is_empty() {
            return self.allowed_values.contains(text);
        }
        is_within(text.encode_utf16().count(), self.min_length, self.max_length)
            && self.regexes.iter().all(|pattern| pattern.whole.is_match(text))
    }
}

/// A maximum of 0 or less means none.
fn is_within(count: usize, min: usize, max: i32) -> bool {
    count >= min && (max <= 0 || count <= max as usize)
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
struct Pattern {
    text: String,
    whole: Regex,
}

impl TryFrom<String> for Pattern {
    type Error = regex_lite::Error;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        // Alone first, so that no parenthesis of its own can pair with ours.
        Regex::new(&text)?;
        Ok(Self { whole: Regex::new(&format!(r"\A(?:{text})\z"))?, text })
    }
}

impl From<Pattern> for String {
    fn from(pattern: Pattern) -> Self {
        pattern.text
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct ListRule {
    /// Text by default.
    pub element: Option<Box<ValueRule>>,
    min_element_count: usize,
    max_element_count: i32,
    pub unique: bool,
    pub allow_null_element: bool,
    /// Of the elements, as text.
    pub allowed_values: Vec<String>,
}

impl Default for ListRule {
    fn default() -> Self {
        let (element, min_element_count, unique, allow_null_element, allowed_values) = Default::default();
        Self { element, min_element_count, max_element_count: 10, unique, allow_null_element, allowed_values }
    }
}

impl ListRule {
    pub fn allows(&self, count: usize) -> bool {
        count == 0 || is_within(count, self.min_element_count, self.max_element_count)
    }
}
