//! How a setting is declared: its path, type, default and description in one place.

use std::fmt::Write;
use std::net::{IpAddr, Ipv4Addr};
use std::path::PathBuf;

use ipnet::IpNet;

/// A setting's value, which every source gives as text.
pub(super) trait Value {
    /// The error says what was expected. It never repeats the text, which may be a secret.
    fn set(&mut self, text: &str) -> Result<(), String>;

    fn show(&self) -> String;

    /// Whether a file may give it as a list. It then comes to `set` as JSON.
    fn is_list(&self) -> bool {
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

            fn show(&self) -> String {
                self.options()[*self as usize].to_owned()
            }

            fn options(&self) -> &'static [&'static str] {
                &[$($text),*]
            }
        }
    )*};
}

macro_rules! whole_numbers {
    ($($type:ty),*) => {$(
        impl Value for $type {
            fn set(&mut self, text: &str) -> Result<(), String> {
                let expected = |_| format!("a whole number from {} to {}", Self::MIN, Self::MAX);
                text.trim().parse().map(|number| *self = number).map_err(expected)
            }

            fn show(&self) -> String {
                self.to_string()
            }
        }
    )*};
}

whole_numbers!(u16, u32, i32, u64);

/// A size or count within bounds.
#[derive(Clone, Copy, Debug)]
pub struct Within<const MIN: usize, const MAX: usize>(pub usize);

impl<const MIN: usize, const MAX: usize> Value for Within<MIN, MAX> {
    fn set(&mut self, text: &str) -> Result<(), String> {
        let number = text.trim().parse().ok().filter(|number| (MIN..=MAX).contains(number));
        self.0 = number.ok_or_else(|| format!("a whole number from {MIN} to {MAX}"))?;
        Ok(())
    }

    fn show(&self) -> String {
        self.0.to_string()
    }
}

impl Value for bool {
    fn set(&mut self, text: &str) -> Result<(), String> {
        *self = match text.trim().to_ascii_lowercase().as_str() {
            "true" | "yes" | "on" => true,
            "false" | "no" | "off" => false,
            _ => return Err("true or false".into()),
        };
        Ok(())
    }

    fn show(&self) -> String {
        self.to_string()
    }
}

impl Value for String {
    fn set(&mut self, text: &str) -> Result<(), String> {
        text.clone_into(self);
        Ok(())
    }

    fn show(&self) -> String {
        self.clone()
    }
}

impl Value for PathBuf {
    fn set(&mut self, text: &str) -> Result<(), String> {
        *self = Some(text).filter(|text| !text.is_empty()).ok_or("a path")?.into();
        Ok(())
    }

    fn show(&self) -> String {
        self.display().to_string()
    }
}

impl Value for IpAddr {
    fn set(&mut self, text: &str) -> Result<(), String> {
        *self = match text.trim() {
            "localhost" => Ipv4Addr::LOCALHOST.into(),
            address => address.parse().map_err(|_| "an IP address or localhost")?,
        };
        Ok(())
    }

    fn show(&self) -> String {
        self.to_string()
    }
}

impl Value for Vec<IpNet> {
    fn set(&mut self, text: &str) -> Result<(), String> {
        let items = text.split(|letter: char| letter.is_whitespace() || ",[]\"'".contains(letter));
        let range = |item: &str| item.parse().or_else(|_| item.parse::<IpAddr>().map(IpNet::from));
        let ranges: Result<_, _> = items.filter(|item| !item.is_empty()).map(range).collect();
        *self = ranges.map_err(|_| "a list of addresses, or of ranges such as 10.0.0.0/8")?;
        Ok(())
    }

    fn show(&self) -> String {
        self.iter().map(IpNet::to_string).collect::<Vec<_>>().join(",")
    }

    fn is_list(&self) -> bool {
        true
    }
}

impl Value for Vec<super::BlockLevel> {
    fn set(&mut self, text: &str) -> Result<(), String> {
        *self = serde_saphyr::from_str(text).map_err(|error| format!("a list of block levels: {error}"))?;
        Ok(())
    }

    fn show(&self) -> String {
        let show = |it: &super::BlockLevel| format!("{}: {} ms", it.trigger_times_threshold, it.block_duration_millis);
        self.iter().map(show).collect::<Vec<_>>().join(", ")
    }

    fn is_list(&self) -> bool {
        true
    }
}

impl super::Settings {
    /// Every setting with its default and description, as a Markdown table.
    pub fn reference() -> String {
        let mut table = String::from("| Setting under `turms.` | Default | Meaning |\n|---|---|---|\n");
        for Entry { path, description, value } in Self::default().entries() {
            let default = Some(value.show()).filter(|text| !text.is_empty()).map(|text| format!("`{text}`"));
            let options: String = value.options().iter().map(|option| format!(" `{option}`")).collect();
            let _ = writeln!(table, "| `{path}` | {} | {description}{options} |", default.unwrap_or_default());
        }
        table
    }
}
