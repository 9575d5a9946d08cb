//! The operator's rules, applied to each event in their order.

use std::cell::OnceCell;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;
use serde_json::Value;

use super::Origin;
use super::event::{Event, MAX_DEPTH, Node, quote, unquote};
use crate::config::{self, Action, Fields, Topic};
use crate::model::{iso_date, parse_date};

const MASK: &str = "\"***\"";

type Path = Vec<String>;

pub(super) struct Rules {
    steps: Vec<(Condition, Vec<Step>)>,
    /// The default comes first.
    pub topics: Vec<Arc<str>>,
}

/// Each field must have one of its texts.
type Condition = Vec<(Path, Vec<String>)>;

enum Step {
    Require(Path),
    Drop(Path),
    Rename(Path, Path),
    Default(Path, Value),
    Trim(Path),
    Mask(Path),
    Timestamp(Path),
    ReceivedAt(Path),
    ClientAddress(Path),
    Topic(usize),
    Key(Path),
}

/// What rules may add to a request's events. Each is written as JSON once, and only if it is asked for.
pub(super) struct Receipt {
    origin: Origin,
    date: OnceCell<String>,
    address: OnceCell<String>,
}

impl Receipt {
    pub(super) fn new(origin: Origin) -> Self {
        Self { origin, date: OnceCell::new(), address: OnceCell::new() }
    }
}

fn path(name: &str) -> Result<Path> {
    let path = Path::from_iter(name.split('.').map(Into::into));
    ensure!(path.len() < MAX_DEPTH && path.iter().all(|name| !name.is_empty()), "{name:?} is not a field's name");
    Ok(path)
}

fn condition(when: &Fields) -> Result<Condition> {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), Into::into);
    let texts =
        |value: &Value| value.as_array().map_or_else(|| vec![text(value)], |all| all.iter().map(text).collect());
    when.iter().map(|(name, value)| Ok((path(name)?, texts(value)))).collect()
}

impl Rules {
    pub(super) fn new(given: &[config::Rule], topic: &Topic) -> Result<Self> {
        let mut rules = Self { steps: Vec::new(), topics: vec![topic.0.as_str().into()] };
        for rule in given {
            let steps = rules.compile(&rule.action)?;
            rules.steps.push((condition(&rule.when)?, steps));
        }
        Ok(rules)
    }

    fn compile(&mut self, action: &Action) -> Result<Vec<Step>> {
        let each = |names: &[String], step: fn(Path) -> Step| names.iter().map(|name| path(name).map(step)).collect();
        match action {
            Action::Require(names) => each(names.all(), Step::Require),
            Action::Drop(names) => each(names.all(), Step::Drop),
            Action::Trim(names) => each(names.all(), Step::Trim),
            Action::Mask(names) => each(names.all(), Step::Mask),
            Action::Timestamp(names) => each(names.all(), Step::Timestamp),
            Action::ReceivedAt(name) => Ok(vec![Step::ReceivedAt(path(name)?)]),
            Action::ClientAddress(name) => Ok(vec![Step::ClientAddress(path(name)?)]),
            Action::Key(name) => Ok(vec![Step::Key(path(name)?)]),
            Action::Default(values) => {
                values.iter().map(|(name, value)| Ok(Step::Default(path(name)?, value.clone()))).collect()
            }
            Action::Rename(pairs) => {
                let new_name = |to: &Value| path(to.as_str().context("a new name is a text")?);
                pairs.iter().map(|(from, to)| Ok(Step::Rename(path(from)?, new_name(to)?))).collect()
            }
            Action::Topic(Topic(name)) => {
                let place = self.topics.iter().position(|known| **known == *name).unwrap_or(self.topics.len());
                self.topics.extend((place == self.topics.len()).then(|| name.as_str().into()));
                Ok(vec![Step::Topic(place)])
            }
        }
    }

    /// Returns the place of the event's topic, and its key.
    #[inline]
    pub(super) fn apply(&self, event: &mut Event<'_>, receipt: &Receipt) -> Result<(usize, Option<String>), String> {
        let (mut topic, mut key) = (0, None);
        for (condition, steps) in &self.steps {
            if !condition
                .iter()
                .all(|(path, texts)| event.text(path).is_some_and(|it| texts.iter().any(|text| *text == it)))
            {
                continue;
            }
            for step in steps {
                match step {
                    Step::Topic(place) => topic = *place,
                    Step::Key(path) => key = event.text(path).map(Into::into).or(key),
                    edit => edit.apply(event, receipt)?,
                }
            }
        }
        Ok((topic, key))
    }
}

impl Step {
    fn apply(&self, event: &mut Event<'_>, receipt: &Receipt) -> Result<(), String> {
        match self {
            Self::Require(path) if event.get(path).is_none_or(|node| node.scalar() == Some("\"\"")) => {
                return Err(format!("{} is required", path.join(".")));
            }
            Self::Drop(path) => event.retain(path, &mut |_| false),
            Self::Rename(from, to) => {
                if let Some(value) = event.get(from).cloned() {
                    event.retain(from, &mut |_| false);
                    event.set(to, value)?;
                }
            }
            Self::Default(path, value) if event.get(path).is_none() => event.set(path, node(value))?,
            Self::Trim(path) => event.retain(path, &mut |node| {
                let text = node.scalar().and_then(unquote).filter(|text| text.trim().len() < text.len());
                text.map(|text| quote(text.trim())).into_iter().for_each(|json| *node = Node::Made(json));
                true
            }),
            Self::Mask(path) => {
                event.retain(path, &mut |node| (*node = if node.is_null() { "null" } else { MASK }.into(), true).1)
            }
            Self::Timestamp(path) => {
                let mut are_dates = true;
                event.retain(path, &mut |node| {
                    match node.text().map(|text| timestamp(&text)) {
                        Some(Some(date)) => *node = Node::Made(format!("\"{date:.3}\"")),
                        _ => are_dates &= node.is_null(),
                    }
                    true
                });
                return are_dates.then_some(()).ok_or_else(|| format!("{} is not a date", path.join(".")));
            }
            Self::ReceivedAt(path) => {
                event.set(path, receipt.date.get_or_init(|| quote(&iso_date(receipt.origin.date))).as_str().into())?;
            }
            Self::ClientAddress(path) => {
                event.set(
                    path,
                    receipt.address.get_or_init(|| quote(&receipt.origin.address.to_string())).as_str().into(),
                )?;
            }
            _ => {}
        }
        Ok(())
    }
}

/// With objects opened, so that later rules can reach into them.
fn node<'a>(value: &Value) -> Node<'a> {
    match value {
        Value::Object(fields) => Node::Object(Event::from_iter(fields.iter().map(|(name, value)| (name, node(value))))),
        Value::Array(items) => Node::Array(items.iter().map(node).collect()),
        scalar => Node::Made(scalar.to_string()),
    }
}

/// A number is in seconds, milliseconds, microseconds or nanoseconds: whichever puts it between 1973 and 5138.
fn timestamp(text: &str) -> Option<Timestamp> {
    let Ok(number) = text.trim().parse::<f64>() else { return parse_date(text.trim()).ok() };
    let nanos =
        [1_000_000_000, 1_000_000, 1000, 1].into_iter().find(|unit| (1e17..1e20).contains(&(number * *unit as f64)))?;
    let exact = text
        .trim()
        .parse::<i128>()
        .map_or_else(|_| (number * nanos as f64 / 1e3).round() as i128 * 1000, |whole| whole * nanos);
    Timestamp::from_nanosecond(exact).ok()
}
