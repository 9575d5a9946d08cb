//! The collector's rules, as the operator writes them.

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::Fields;
use super::names::camel_case;

/// A field's name is nested with dots.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub enum Action {
    Require(Names),
    Drop(Names),
    /// From, to.
    Rename(Fields),
    Default(Fields),
    Trim(Names),
    Mask(Names),
    Timestamp(Names),
    ReceivedAt(String),
    ClientAddress(String),
    Topic(Topic),
    Key(String),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a field's name, or a list of them")]
pub enum Names {
    One(String),
    Several(Vec<String>),
}

impl Names {
    pub fn all(&self) -> &[String] {
        match self {
            Self::One(name) => std::slice::from_ref(name),
            Self::Several(names) => names,
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Rule {
    #[serde(flatten)]
    pub action: Action,
    /// Fields, with the values that they must all have.
    #[serde(skip_serializing_if = "Fields::is_empty")]
    pub when: Fields,
}

/// A name that suits both Kafka and a file system.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Topic(pub String);

impl TryFrom<String> for Topic {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte));
        let is_name = is_plain && (1..250).contains(&name.len()) && !name.starts_with('.');
        is_name.then_some(Self(name)).ok_or("a name of up to 249 letters, digits, dots, - and _")
    }
}

pub(super) fn parse(text: &str) -> Result<Vec<Rule>, String> {
    let expected = |problem: &dyn std::fmt::Display| format!("a list of rules such as {{drop: password}}: {problem}");
    let rules: Option<Vec<Fields>> = super::values::yaml(text).map_err(|error| expected(&error))?;
    let rule = |mut fields: Fields| {
        let when = fields.shift_remove("when").map(serde_json::from_value).transpose()?.unwrap_or_default();
        let action = Json::from_iter(fields.into_iter().map(|(name, value)| (camel_case(&name), value)));
        serde_json::from_value(action).map(|action| Rule { action, when })
    };
    let numbered = rules.into_iter().flatten().zip(1..);
    numbered
        .map(|(fields, number)| rule(fields).map_err(|error| expected(&format!("rule {number}: {error}"))))
        .collect()
}
