//! One event, opened only as far as a rule reaches into it. All else stays the text that it came as.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

pub(super) const MAX_DEPTH: usize = 32;

/// Names are JSON strings, quotes and all. One may come twice; readers then mostly take the last.
#[derive(Clone, Default)]
pub(super) struct Event<'a>(Vec<(Cow<'a, str>, Node<'a>)>);

#[derive(Clone)]
pub(super) enum Node<'a> {
    /// JSON from the request.
    Given(&'a str),
    /// JSON of ours, without whitespace.
    Made(String),
    Object(Event<'a>),
    Array(Vec<Node<'a>>),
}

impl From<&str> for Node<'_> {
    fn from(json: &str) -> Self {
        Self::Made(json.into())
    }
}

impl<'de> Deserialize<'de> for Event<'de> {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        json.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Event<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an event, which is an object")
    }

    #[inline]
    fn visit_map<M: MapAccess<'de>>(mut self, mut map: M) -> Result<Self, M::Error> {
        self.0.reserve(16);
        while let Some((name, value)) = map.next_entry::<&RawValue, &RawValue>()? {
            self.0.push((name.get().into(), Node::Given(value.get())));
        }
        Ok(self)
    }
}

impl<'a, 'n> FromIterator<(&'n String, Node<'a>)> for Event<'a> {
    fn from_iter<I: IntoIterator<Item = (&'n String, Node<'a>)>>(fields: I) -> Self {
        Self(fields.into_iter().map(|(name, node)| (quote(name).into(), node)).collect())
    }
}

/// What a JSON string stands for.
#[inline]
pub(super) fn unquote(json: &str) -> Option<Cow<'_, str>> {
    let inside = json.strip_prefix('"')?.strip_suffix('"')?;
    if inside.contains('\\') { serde_json::from_str(json).ok().map(Cow::Owned) } else { Some(inside.into()) }
}

pub(super) fn quote(text: &str) -> String {
    serde_json::to_string(text).expect("a string is always JSON")
}

/// An escape only ever makes a name longer.
#[inline]
fn is_named(quoted: &str, name: &str) -> bool {
    match quoted.len().checked_sub(name.len() + 2) {
        Some(0) => quoted[1..].starts_with(name) && !name.contains('\\'),
        Some(_) => quoted.bytes().any(|byte| byte == b'\\') && unquote(quoted).is_some_and(|it| it == name),
        None => false,
    }
}

impl<'a> Node<'a> {
    /// `None` for an object or an array.
    pub(super) fn scalar(&self) -> Option<&str> {
        let json: &str = match self {
            Self::Given(json) => json,
            Self::Made(json) => json,
            _ => return None,
        };
        (!json.starts_with(['{', '['])).then_some(json)
    }

    pub(super) fn is_null(&self) -> bool {
        self.scalar() == Some("null")
    }

    /// A string's content, or how a number or a boolean is written.
    pub(super) fn text(&self) -> Option<Cow<'_, str>> {
        self.scalar().filter(|json| *json != "null").map(|json| unquote(json).unwrap_or(json.into()))
    }

    /// One level of an object or an array.
    pub(super) fn open(&mut self) -> &mut Self {
        let opened = match self {
            Self::Given(json) if json.starts_with('{') => serde_json::from_str(json).ok().map(Self::Object),
            Self::Given(json) if json.starts_with('[') => {
                let items = serde_json::from_str::<Vec<&RawValue>>(json).ok();
                items.map(|items| Self::Array(items.into_iter().map(|item| Self::Given(item.get())).collect()))
            }
            _ => None,
        };
        opened.into_iter().for_each(|opened| *self = opened);
        self
    }

    fn write(&self, out: &mut Vec<u8>, depth: usize) -> Result<(), String> {
        match self {
            Self::Given(json) if json.starts_with(['{', '[']) => return compact(json.as_bytes(), out, depth),
            Self::Given(json) => out.extend_from_slice(json.as_bytes()),
            Self::Made(json) => out.extend_from_slice(json.as_bytes()),
            Self::Object(fields) => return fields.write_at(out, depth + 1),
            Self::Array(items) => {
                out.push(b'[');
                for (place, item) in items.iter().enumerate() {
                    out.extend((place > 0).then_some(b','));
                    item.write(out, depth + 1)?;
                }
                out.push(b']');
            }
        }
        Ok(())
    }
}

/// Copies valid JSON without the whitespace between its tokens.
fn compact(json: &[u8], out: &mut Vec<u8>, mut depth: usize) -> Result<(), String> {
    let (mut at, mut copied) = (0, 0);
    while let Some(&byte) = json.get(at) {
        at += 1;
        match byte {
            b'"' => at = end_of_string(json, at),
            b'{' | b'[' if depth >= MAX_DEPTH => return Err(format!("the event is nested over {MAX_DEPTH} deep")),
            b'{' | b'[' => depth += 1,
            b'}' | b']' => depth -= 1,
            ..=b' ' => {
                out.extend_from_slice(&json[copied..at - 1]);
                copied = at;
            }
            _ => {}
        }
    }
    out.extend_from_slice(&json[copied..]);
    Ok(())
}

/// From just inside it to just after it. It looks at eight bytes at a time, since most strings are short.
#[inline]
fn end_of_string(json: &[u8], mut at: usize) -> usize {
    const ONES: u64 = u64::from_ne_bytes([1; 8]);
    let find = |word: u64, byte: u8| (word ^ (ONES * u64::from(byte))).wrapping_sub(ONES) & !word & ONES << 7;
    loop {
        while let Some(word) = json.get(at..).and_then(<[u8]>::first_chunk).map(|bytes| u64::from_le_bytes(*bytes)) {
            let found = find(word, b'"') | find(word, b'\\');
            at += found.trailing_zeros() as usize / 8;
            if found != 0 {
                break;
            }
        }
        match json.get(at) {
            Some(b'"') | None => return at + 1,
            Some(byte) => at += 1 + usize::from(*byte == b'\\'),
        }
    }
}

/// A path is the names that lead to a field. It is never empty.
impl<'a> Event<'a> {
    #[inline]
    pub(super) fn field(&mut self, name: &str) -> Option<&mut Node<'a>> {
        self.0.iter_mut().rev().find(|(quoted, _)| is_named(quoted, name)).map(|(_, node)| node)
    }

    /// `None` if it is absent or null.
    pub(super) fn get(&mut self, path: &[impl AsRef<str>]) -> Option<&mut Node<'a>> {
        let (name, rest) = path.split_first()?;
        match self.field(name.as_ref())? {
            node if rest.is_empty() => Some(node).filter(|node| !node.is_null()),
            node => {
                if let Node::Object(inner) = node.open() {
                    inner.get(rest)
                } else {
                    None
                }
            }
        }
    }

    pub(super) fn text(&mut self, path: &[impl AsRef<str>]) -> Option<Cow<'_, str>> {
        self.get(path)?.text()
    }

    /// Every field at the path, through arrays and repeated names too, so that none can hide from a rule. It is kept
    /// if `visit` says so.
    pub(super) fn retain(&mut self, path: &[impl AsRef<str>], visit: &mut impl FnMut(&mut Node<'a>) -> bool) {
        self.retain_at(path, visit, 1);
    }

    fn retain_at(&mut self, path: &[impl AsRef<str>], visit: &mut impl FnMut(&mut Node<'a>) -> bool, depth: usize) {
        let Some((name, rest)) = path.split_first() else { return };
        self.0.retain_mut(|(quoted, node)| match is_named(quoted, name.as_ref()) {
            true if rest.is_empty() => visit(node),
            true => (Self::retain_in(node, rest, visit, depth), true).1,
            false => true,
        });
    }

    fn retain_in(
        node: &mut Node<'a>,
        path: &[impl AsRef<str>],
        visit: &mut impl FnMut(&mut Node<'a>) -> bool,
        depth: usize,
    ) {
        // What lies deeper is refused when it is written.
        match if depth < MAX_DEPTH { node.open() } else { node } {
            Node::Object(inner) => inner.retain_at(path, visit, depth + 1),
            Node::Array(items) => items.iter_mut().for_each(|item| Self::retain_in(item, path, visit, depth + 1)),
            _ => {}
        }
    }

    /// It makes the objects on the way.
    pub(super) fn set(&mut self, path: &[impl AsRef<str>], value: Node<'a>) -> Result<(), String> {
        let Some((name, rest)) = path.split_first().map(|(name, rest)| (name.as_ref(), rest)) else { return Ok(()) };
        let place = self.0.iter().position(|(quoted, _)| is_named(quoted, name));
        let mut old = None;
        if place.is_some() {
            self.0.retain_mut(|(quoted, node)| {
                !is_named(quoted, name) || (old = Some(std::mem::replace(node, Node::Given(""))), false).1
            });
        }
        let value = match old.as_mut().filter(|old| !rest.is_empty() && !old.is_null()).map(Node::open) {
            _ if rest.is_empty() => value,
            Some(Node::Object(inner)) => inner.set(rest, value).map(|()| Node::Object(std::mem::take(inner)))?,
            Some(_) => return Err(format!("{name} is not an object")),
            None => {
                let mut inner = Self::default();
                inner.set(rest, value).map(|()| Node::Object(inner))?
            }
        };
        self.0.insert(place.unwrap_or(self.0.len()), (quote(name).into(), value));
        Ok(())
    }

    /// Adds the fields that it lacks.
    pub(super) fn inherit(&mut self, shared: &Self) {
        let own: foldhash::HashSet<_> = self.0.iter().map(|(name, _)| name.clone()).collect();
        self.0.extend(shared.0.iter().filter(|(name, _)| !own.contains(name)).cloned());
    }

    pub(super) fn without_write_key(mut self) -> Self {
        self.retain(&["writeKey"], &mut |_| false);
        self
    }

    /// On one line.
    pub(super) fn write(&self, out: &mut Vec<u8>) -> Result<(), String> {
        self.write_at(out, 1)
    }

    fn write_at(&self, out: &mut Vec<u8>, depth: usize) -> Result<(), String> {
        out.push(b'{');
        for (place, (name, node)) in self.0.iter().enumerate() {
            out.extend((place > 0).then_some(b','));
            out.extend_from_slice(name.as_bytes());
            out.push(b':');
            node.write(out, depth)?;
        }
        out.push(b'}');
        Ok(())
    }
}
