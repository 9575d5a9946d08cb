//! The types that a setting can have.

use std::net::{IpAddr, Ipv4Addr};
use std::path::PathBuf;

use croner::parser::{CronParser, Seconds};
use hyper::Uri;
use ipnet::IpNet;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value as Json, json};

use super::declare::Value;
use super::names::camel_case;

macro_rules! values {
    ($($(#[$generic:ident $($bound:ident),*])? $type:ty, $kind:literal, |$text:ident| $read:expr, |$it:ident| $json:expr;)*) => {$(
        impl$(<$(const $bound: usize),*>)? Value for $type {
            fn set(&mut self, $text: &str) -> Result<(), String> {
                *self = $read?;
                Ok(())
            }

            fn json(&self) -> Json {
                let $it = self;
                json!($json)
            }

            fn kind(&self) -> &'static str {
                $kind
            }
        }
    )*};
}

values! {
    u16, "int", |text| whole(text, Self::MIN, Self::MAX), |it| it;
    u32, "int", |text| whole(text, Self::MIN, Self::MAX), |it| it;
    i32, "int", |text| whole(text, Self::MIN, Self::MAX), |it| it;
    u64, "long", |text| whole(text, Self::MIN, Self::MAX), |it| it;
    #[generic MIN, MAX] Within<MIN, MAX>, "int", |text| whole(text, MIN, MAX).map(Self), |it| it.0;
    bool, "boolean", |text| boolean(text), |it| it;
    String, "string", |text| Ok::<_, String>(text.into()), |it| it;
    Option<u16>, "int", |text| optional(text, |it| whole(it, u16::MIN, u16::MAX)), |it| it;
    Option<PathBuf>, "string", |text| optional(text, |it| Ok(it.into())), |it| it.as_ref().map(|it| it.to_string_lossy());
    Option<Url>, "string", |text| optional(text, Url::parse), |it| it.as_ref().map(|it| it.0.to_string());
    Vec<String>, "texts", |text| texts(text), |it| it;
    Fields, "map", |text| fields(text), |it| it;
    PathBuf, "string", |text| (!text.is_empty()).then(|| text.into()).ok_or("a path"), |it| it.to_string_lossy();
    IpAddr, "string", |text| address(text), |it| it;
    Cron, "string", |text| Self::new(text), |it| it.text;
    Vec<IpNet>, "texts", |text| ranges(text), |it| Vec::from_iter(it.iter().map(IpNet::to_string));
    super::Topic, "string", |text| Self::try_from(text.to_owned()), |it| it;
    Vec<super::Rule>, "list", |text| super::event_rules::parse(text), |it| it;
    Vec<super::BlockLevel>, "list", |text| list(text, "block levels"), |it| it;
    Vec<super::Declaration>, "list", |text| list(text, "declarations").and_then(super::custom::check), |it| it;
}

/// A size or count within bounds.
#[derive(Clone, Copy, Debug)]
pub struct Within<const MIN: usize, const MAX: usize>(pub usize);

/// A value that is never shown.
#[derive(Clone, Debug, Default)]
pub struct Secret<T = String>(pub T);

impl<T: Value + Default + PartialEq> Value for Secret<T> {
    fn set(&mut self, text: &str) -> Result<(), String> {
        self.0.set(text)
    }

    fn json(&self) -> Json {
        T::default().json()
    }

    fn kind(&self) -> &'static str {
        self.0.kind()
    }

    fn is_hidden(&self) -> bool {
        self.0 != T::default()
    }
}

/// Names with any JSON values.
pub type Fields = Map<String, Json>;

/// Of HTTP or HTTPS.
#[derive(Clone, Debug, PartialEq)]
pub struct Url(pub Uri);

impl Url {
    /// Without a scheme it is HTTP.
    pub fn parse(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let url = if text.contains("://") { text.parse() } else { format!("http://{text}").parse() };
        let is_usable = |url: &Uri| {
            let (host, authority) = (url.host().unwrap_or_default(), url.authority().map_or("", |it| it.as_str()));
            let is_plain = authority == host || url.port().is_some_and(|port| authority == format!("{host}:{port}"));
            matches!(url.scheme_str(), Some("http" | "https")) && !host.is_empty() && is_plain
        };
        url.ok().filter(is_usable).map(Self).ok_or("an http:// or https:// URL without a user name".into())
    }

    /// With the path, which starts with a slash, after its own.
    pub fn join(&self, path: &str) -> String {
        format!("{}{path}", self.0.to_string().trim_end_matches('/'))
    }
}

/// Six fields, seconds first.
#[derive(Clone, Debug)]
pub struct Cron {
    text: String,
    pub schedule: Box<croner::Cron>,
}

impl Cron {
    pub(super) fn new(text: &str) -> Result<Self, String> {
        let parser = CronParser::builder().seconds(Seconds::Required).sloppy_ranges(true).dom_and_dow(true).build();
        let schedule = parser.parse(text).map_err(|error| format!("a cron line of six fields: {error}"))?;
        Ok(Self { text: text.into(), schedule: schedule.into() })
    }

    pub fn hourly() -> Self {
        Self::new("0 50 * * * *").expect("it has six fields")
    }

    pub(super) fn daily(hour: u8, minute: u8) -> Self {
        Self::new(&format!("0 {minute} {hour} * * *")).expect("it has six fields")
    }
}

fn whole<T: std::str::FromStr + PartialOrd + std::fmt::Display>(text: &str, min: T, max: T) -> Result<T, String> {
    let number = text.trim().parse().ok().filter(|number| min <= *number && *number <= max);
    number.ok_or_else(|| format!("a whole number from {min} to {max}"))
}

pub(super) fn yaml_options() -> serde_saphyr::Options {
    let mut options = serde_saphyr::Options::default();
    // A snippet could show a password, and `no` could be a country or a field.
    (options.with_snippet, options.strict_booleans) = (false, true);
    options
}

pub(super) fn yaml<T: DeserializeOwned>(text: &str) -> Result<T, serde_saphyr::Error> {
    serde_saphyr::from_str_with_options(text, yaml_options())
}

fn optional<T>(text: &str, read: impl Fn(&str) -> Result<T, String>) -> Result<Option<T>, String> {
    (!text.trim().is_empty()).then(|| read(text)).transpose()
}

/// A string as it is, and all else as JSON.
pub(super) fn as_text(value: &Json) -> String {
    value.as_str().map_or_else(|| value.to_string(), Into::into)
}

/// A list, or its items between commas.
pub(super) fn texts(text: &str) -> Result<Vec<String>, String> {
    if !text.trim_start().starts_with('[') {
        return Ok(text.split(',').map(str::trim).filter(|it| !it.is_empty()).map(Into::into).collect());
    }
    yaml(text).map_err(|_| "a list of texts".into())
}

fn fields(text: &str) -> Result<Fields, &'static str> {
    yaml::<Option<_>>(text).map(Option::unwrap_or_default).map_err(|_| "a map such as {name: value}")
}

fn boolean(text: &str) -> Result<bool, &'static str> {
    match text.trim().to_ascii_lowercase().as_str() {
        "true" | "yes" | "on" => Ok(true),
        "false" | "no" | "off" => Ok(false),
        _ => Err("true or false"),
    }
}

fn address(text: &str) -> Result<IpAddr, &'static str> {
    match text.trim() {
        "localhost" => Ok(Ipv4Addr::LOCALHOST.into()),
        address => address.parse().map_err(|_| "an IP address or localhost"),
    }
}

fn ranges(text: &str) -> Result<Vec<IpNet>, &'static str> {
    let items = text.split(|letter: char| letter.is_whitespace() || ",[]\"'".contains(letter));
    let range = |item: &str| item.parse().or_else(|_| item.parse::<IpAddr>().map(IpNet::from));
    let ranges: Result<_, _> = items.filter(|item| !item.is_empty()).map(range).collect();
    ranges.map_err(|_| "a list of addresses, or of ranges such as 10.0.0.0/8")
}

/// From YAML or JSON, with keys in either spelling.
fn list<T: Serialize + DeserializeOwned>(text: &str, of: &str) -> Result<Vec<T>, String> {
    fn respell(value: Json) -> Json {
        match value {
            Json::Object(fields) => fields.into_iter().map(|(name, it)| (camel_case(&name), respell(it))).collect(),
            Json::Array(items) => items.into_iter().map(respell).collect(),
            other => other,
        }
    }
    let expected = |error: &dyn std::fmt::Display| format!("a list of {of}: {error}");
    let items: Option<Json> = yaml(text).map_err(|error| expected(&error))?;
    serde_path_to_error::deserialize(respell(items.unwrap_or(json!([])))).map_err(|error| expected(&error))
}
