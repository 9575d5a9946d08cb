//! How a setting is declared: its path, type, default and description in one place.

use std::fmt::Write;

/// A setting's value, which every source gives as text.
pub(super) trait Value {
    /// The error says what was expected. It never repeats the text, which may be a secret.
    fn set(&mut self, text: &str) -> Result<(), String>;

    /// `set` takes it back: a string as it is, and all else as JSON.
    fn json(&self) -> serde_json::Value;

    /// As the admin API names it. A file gives `texts`, a `list` or a `map` to `set` as JSON.
    fn kind(&self) -> &'static str;

    /// Whether it holds something that `json` does not show.
    fn is_hidden(&self) -> bool {
        false
    }

    /// The names that are allowed, if the value is a choice.
    fn options(&self) -> &'static [&'static str] {
        &[]
    }
}

pub(super) struct Entry<'a> {
    /// Without the leading `turms.`.
    pub path: String,
    pub description: &'static str,
    pub value: &'a mut dyn Value,
}

/// A value, or a section of them.
pub(super) trait Node {
    fn collect<'a>(&'a mut self, path: String, description: &'static str, entries: &mut Vec<Entry<'a>>);

    fn entries(&mut self) -> Vec<Entry<'_>> {
        let mut entries = Vec::new();
        self.collect(String::new(), "", &mut entries);
        entries
    }
}

impl<V: Value> Node for V {
    fn collect<'a>(&'a mut self, path: String, description: &'static str, entries: &mut Vec<Entry<'a>>) {
        entries.push(Entry { path, description, value: self });
    }
}

pub(super) fn join(parent: &str, name: &str) -> String {
    if parent.is_empty() { name.to_owned() } else { format!("{parent}.{name}") }
}

/// A field's path is `in "prefix"`, if given, and then its name with dashes. `as "path"` replaces both.
macro_rules! sections {
    ($(
        pub struct $section:ident {$(
            $(#[doc = $doc:literal])*
            $([$how:tt $place:literal])? $field:ident: $type:ty $(= $default:expr)?,
        )*}
    )*) => {$(
        #[derive(Clone, Debug)]
        pub struct $section {
            $($(#[doc = $doc])* pub $field: $type,)*
        }

        impl Default for $section {
            fn default() -> Self {
                Self { $($field: sections!(@default $($default)?),)* }
            }
        }

        impl Node for $section {
            fn collect<'a>(&'a mut self, path: String, _: &'static str, entries: &mut Vec<Entry<'a>>) {$(
                let name = sections!(@name $field $($how $place)?).replace('_', "-");
                self.$field.collect(join(&path, &name), concat!($($doc),*).trim(), entries);
            )*}
        }
    )*};
    (@default) => { Default::default() };
    (@default $default:expr) => { $default };
    (@name $field:ident) => { stringify!($field) };
    (@name $field:ident in $prefix:literal) => { concat!($prefix, ".", stringify!($field)) };
    (@name $field:ident as $path:literal) => { $path };
}

macro_rules! choices {
    ($(pub enum $name:ident { $($variant:ident = $text:literal,)* })*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name {
            $($variant,)*
        }

        impl Value for $name {
            fn set(&mut self, text: &str) -> Result<(), String> {
                *self = match text.trim().to_ascii_uppercase().replace('-', "_").as_str() {
                    $($text => Self::$variant,)*
                    _ => return Err(format!("one of {}", self.options().join(", "))),
                };
                Ok(())
            }

            fn json(&self) -> serde_json::Value {
                self.options()[*self as usize].into()
            }

            fn kind(&self) -> &'static str {
                "enum"
            }

            fn options(&self) -> &'static [&'static str] {
                &[$($text),*]
            }
        }
    )*};
}

impl super::Settings {
    /// YAML that loads again, but for the secrets.
    pub fn to_yaml(&self) -> String {
        let line = |Entry { path, value, .. }| match value.is_hidden() {
            true => format!("# turms.{path} is set, and not shown\n"),
            false => format!("turms.{path}: {}\n", value.json()),
        };
        self.clone().entries().into_iter().map(line).collect()
    }

    /// Every setting with its default and description, as a Markdown table.
    pub fn reference() -> String {
        let mut table = String::from("| Setting under `turms.` | Default | Live | Meaning |\n|---|---|---|---|\n");
        for Entry { path, description, value } in Self::default().entries() {
            let default = Some(value.json()).filter(|it| !it.is_null());
            let default = default.map(|it| it.as_str().map_or_else(|| it.to_string(), Into::into));
            let default = default.filter(|text| !text.is_empty()).map(|text| format!("`{text}`"));
            let live = if super::names::is_mutable(&path) { "yes" } else { "" };
            let options: String = value.options().iter().map(|option| format!(" `{option}`")).collect();
            let _ = writeln!(table, "| `{path}` | {} | {live} | {description}{options} |", default.unwrap_or_default());
        }
        table
    }
}
