//! Reading settings. The file comes first, then the environment, then the command line; the last one wins.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use serde::de::{self, Deserialize, DeserializeSeed, MapAccess, Visitor};
use serde_json::Value as Json;

use super::declare::{Entry, Node, Value, join};
use super::values::{as_text, yaml_options};
use super::{Settings, names};

/// A variable this few edits away from a setting is a slip. One further away is some other program's.
const SLIP_DISTANCE: usize = 2;

#[derive(Default)]
pub struct Sources {
    pub file: Option<PathBuf>,
    /// The names that start with `TURMS_` are settings, and the file may refer to any.
    pub environment: Vec<(String, String)>,
    /// Each is `PATH=VALUE`.
    pub assignments: Vec<String>,
}

pub struct Loaded {
    pub settings: Settings,
    /// The names that were given, but that the server does not act on.
    pub ignored: BTreeSet<String>,
}

#[derive(Debug, thiserror::Error)]
#[error("{place}: {problem}")]
pub struct Error {
    place: String,
    problem: String,
}

impl Sources {
    pub fn load(&self) -> Result<Loaded, Error> {
        let mut settings = Settings::default();
        let mut loader = Loader {
            entries: settings.entries(),
            ignored: BTreeSet::new(),
            uris: BTreeMap::new(),
            environment: &self.environment,
        };
        let at = |place: &dyn fmt::Display, problem| Error { place: place.to_string(), problem };
        if let Some(file) = &self.file {
            loader.read_file(file).map_err(|problem| at(&file.display(), problem))?;
        }
        for (name, text) in self.environment.iter().filter(|(name, _)| name.starts_with("TURMS_")) {
            if loader.find(name).is_none() && loader.nearest(name).0 > SLIP_DISTANCE {
                loader.ignored.insert(name.clone());
            } else {
                loader.set(name, text).map_err(|problem| at(name, problem))?;
            }
        }
        for assignment in &self.assignments {
            let pair = assignment.split_once('=').ok_or_else(|| format!("expected PATH=VALUE, got {assignment:?}"));
            pair.and_then(|(name, text)| loader.set(name.trim(), text)).map_err(|problem| at(&"--set", problem))?;
        }
        loader.merge_uris().map_err(|problem| at(&"the cluster", problem))?;
        let ignored = loader.ignored;
        if settings.mongo_uri.0.is_empty() != settings.redis_uri.0.is_empty() {
            return Err(at(&"the cluster", "it needs both turms.mongo.uri and turms.redis.uri".into()));
        }
        Ok(Loaded { settings, ignored })
    }
}

struct Loader<'a> {
    entries: Vec<Entry<'a>>,
    ignored: BTreeSet<String>,
    /// By the name that each was given under.
    uris: BTreeMap<String, Vec<String>>,
    environment: &'a [(String, String)],
}

enum Known {
    Ours(usize),
    OnlyTurms(&'static str),
}

impl Loader<'_> {
    fn find(&self, name: &str) -> Option<Known> {
        let ours = self.entries.iter().position(|entry| names::same(name, &entry.path)).map(Known::Ours);
        ours.or_else(|| names::turms_names().find(|path| names::same(name, path)).map(Known::OnlyTurms))
    }

    fn nearest(&self, name: &str) -> (usize, &str) {
        let ours = self.entries.iter().map(|entry| entry.path.as_str());
        names::nearest(name, ours.chain(names::turms_names().map(|path| -> &str { path })))
    }

    fn unknown(&self, name: &str) -> String {
        format!("unknown setting {name:?}; the nearest is turms.{}", self.nearest(name).1)
    }

    fn set(&mut self, name: &str, text: &str) -> Result<(), String> {
        if let Some(section) = names::foreign_section(name) {
            self.ignored.insert(section.into());
            return Ok(());
        }
        match self.find(name).ok_or_else(|| self.unknown(name))? {
            Known::Ours(index) => {
                let Entry { path, value, .. } = &mut self.entries[index];
                if matches!(&**path, "mongo.uri" | "redis.uri") {
                    self.uris.insert(path.clone(), vec![text.trim().into()]);
                }
                value.set(text).map_err(|expected| format!("turms.{path} must be {expected}"))
            }
            Known::OnlyTurms(path) if names::shared_uri(path).is_some() => {
                let mut uris = vec![text.trim().to_owned()];
                if path.ends_with("list") {
                    uris.set(text).map_err(|expected| format!("turms.{path} must be {expected}"))?;
                }
                self.uris.insert(path.into(), uris);
                Ok(())
            }
            Known::OnlyTurms(path) if names::is_safe_to_ignore(path, text) => {
                self.ignored.insert(format!("turms.{path}"));
                Ok(())
            }
            Known::OnlyTurms(path) => Err(format!("turms.{path} is not supported, and is not safe to ignore")),
        }
    }

    /// Any one of Turms' URIs stands for all of its kind.
    fn merge_uris(&mut self) -> Result<(), String> {
        let mut firsts = BTreeMap::new();
        for (name, uri) in std::mem::take(&mut self.uris)
            .into_iter()
            .flat_map(|(name, all)| all.into_iter().map(move |it| (name.clone(), it)))
        {
            let ours = names::shared_uri(&name).map_or(name.clone(), Into::into);
            let (first_name, first) = firsts.entry(ours).or_insert((name.clone(), uri.clone()));
            if *first != uri {
                return Err(format!("turms.{first_name} and turms.{name} hold different URIs, and one serves for all"));
            }
        }
        firsts.into_iter().try_for_each(|(ours, (_, uri))| self.set(&format!("turms.{ours}"), &uri))
    }

    /// Fills in `${NAME}` and `${NAME:default}`, as Spring does. Left as it is, one could become a password.
    fn expand(&self, mut text: &str) -> Result<String, String> {
        let mut expanded = String::new();
        while let Some((before, rest)) = text.split_once("${")
            && let Some((inside, after)) = rest.split_once('}')
        {
            let (name, default) = inside.split_once(':').map_or((inside, None), |(name, it)| (name, Some(it)));
            let value = self.environment.iter().find(|(known, _)| known == name).map(|(_, value)| value.as_str());
            let value = (name == "userId").then_some(super::USER_ID).or(value).or(default);
            expanded.extend([before, value.ok_or("it has a ${...} whose variable is not set")?]);
            text = after;
        }
        Ok(expanded + text)
    }

    fn read_file(&mut self, file: &Path) -> Result<(), String> {
        let text = fs::read_to_string(file).map_err(|error| error.to_string())?;
        let root = Section { loader: self, path: String::new() };
        serde_saphyr::with_deserializer_from_str_with_options(&text, yaml_options(), |yaml| root.deserialize(yaml))
            .map_err(|error| error.to_string())
    }
}

/// Walks the YAML by path. A setting is read as text, so that a password such as `007` stays as written.
struct Section<'a, 'b> {
    loader: &'a mut Loader<'b>,
    path: String,
}

impl<'de> DeserializeSeed<'de> for Section<'_, '_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, yaml: D) -> Result<(), D::Error> {
        let known = self.loader.find(&self.path);
        let mut value = match known {
            Some(Known::Ours(index))
                if !matches!(self.loader.entries[index].value.kind(), "texts" | "list" | "map") =>
            {
                Json::from(Option::<String>::deserialize(yaml)?)
            }
            None if names::foreign_section(&self.path).is_none() => return yaml.deserialize_any(self),
            _ => Json::deserialize(yaml)?,
        };
        if known.is_some_and(|it| !matches!(it, Known::OnlyTurms(path) if names::shared_uri(path).is_none())) {
            self.expand(&mut value).map_err(|problem| de::Error::custom(format!("{}: {problem}", self.path)))?;
        }
        if value.is_null() { Ok(()) } else { self.loader.set(&self.path, &as_text(&value)).map_err(de::Error::custom) }
    }
}

impl Section<'_, '_> {
    fn expand(&self, value: &mut Json) -> Result<(), String> {
        match value {
            Json::String(text) => self.loader.expand(text).map(|expanded| *text = expanded),
            Json::Array(items) => items.iter_mut().try_for_each(|item| self.expand(item)),
            Json::Object(fields) => fields.values_mut().try_for_each(|field| self.expand(field)),
            _ => Ok(()),
        }
    }

    fn not_a_section<E: de::Error>(self) -> Result<(), E> {
        Err(E::custom(match self.path.as_str() {
            "" => "expected settings under `turms:`".to_owned(),
            path => self.loader.unknown(path),
        }))
    }
}

macro_rules! refuse {
    ($($visit:ident($type:ty)),*) => {$(
        fn $visit<E: de::Error>(self, _: $type) -> Result<(), E> {
            self.not_a_section()
        }
    )*};
}

impl<'de> Visitor<'de> for Section<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a section of settings")
    }

    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<(), M::Error> {
        while let Some(key) = map.next_key::<String>()? {
            map.next_value_seed(Section { loader: self.loader, path: join(&self.path, &key) })?;
        }
        Ok(())
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_seq<S: de::SeqAccess<'de>>(self, _: S) -> Result<(), S::Error> {
        self.not_a_section()
    }

    refuse!(visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64), visit_str(&str));
}

#[cfg(test)]
mod tests {
    use super::*;

    fn load(yaml: &str, environment: &[(&str, &str)], assignments: &[&str]) -> Result<Loaded, String> {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, yaml).unwrap();
        let sources = Sources {
            file: Some(file.path().into()),
            environment: environment.iter().map(|(name, text)| (name.to_string(), text.to_string())).collect(),
            assignments: assignments.iter().map(|text| text.to_string()).collect(),
        };
        sources.load().map_err(|error| error.to_string())
    }

    fn problem(yaml: &str) -> String {
        load(yaml, &[], &[]).err().unwrap()
    }

    #[test]
    fn later_sources_win() {
        let yaml = "turms:\n  gateway:\n    tcp: {port: 1, backlog: 1}\n    websocket: {port: 1}\n";
        let environment = [("TURMS_GATEWAY_TCP_PORT", "2"), ("TURMS_GATEWAY_TCP_BACKLOG", "2"), ("PATH", "x")];
        let gateway = load(yaml, &environment, &["turms.gateway.tcp.port=3"]).unwrap().settings.gateway;
        assert_eq!((gateway.websocket.port, gateway.tcp.backlog.0, gateway.tcp.port), (1, 2, 3));
    }

    #[test]
    fn a_file_reads_the_same_however_it_was_saved() {
        let clean = "turms:\n  service:\n    message:\n      max-text-limit: 7\n      time-type: CLIENT_TIME\n";
        for yaml in [
            clean,
            &format!("\u{feff}{clean}"),
            &clean.replace('\n', "\r\n\r\n"),
            &format!("---\n# comment\n{clean}  gateway:\n"),
            &clean.replace("max-text-limit: 7", "maxTextLimit: '7'").replace("CLIENT_TIME", "client_time"),
            "turms.service.message.max-text-limit: 7\nTURMS.service:\n  message.time-type: CLIENT_TIME",
        ] {
            let message = load(yaml, &[], &[]).unwrap().settings.message;
            assert_eq!((message.max_text_limit, message.time_type), (7, crate::config::TimeType::Client), "{yaml}");
        }
        assert_eq!(load("# nothing\n", &[], &[]).unwrap().settings.message.max_text_limit, 500);
    }

    #[test]
    fn text_that_looks_like_a_number_stays_as_written() {
        for password in ["007", "1e3", "0x10", "true", "1.50"] {
            let loaded = load(&format!("turms.security.password.initial-root-password: {password}"), &[], &[]);
            assert_eq!(loaded.unwrap().settings.password.initial_root_password.0, password);
        }
    }

    #[test]
    fn mistakes_name_their_cause() {
        assert!(problem("turms:\n  gateway:\n    tcp:\n      prot: 1").contains("nearest is turms.gateway.tcp.port"));
        assert!(problem("gateway.tcp.port: 1").contains("nearest is turms.gateway.tcp.port"));
        assert!(problem("turms.gateway.tcp.port: 70000").contains("port must be a whole number from 0 to 65535"));
        assert!(problem("turms:\n  gateway: [\n").contains("line"));
        assert!(problem("turms.gateway.tcp.port: 1\nturms.gateway.tcp.port: 2").contains("duplicate"));
        assert!(problem("just text").contains("expected settings under `turms:`"));
        assert!(load("", &[("TURMS_GATEWAY_TCP_PROT", "1")], &[]).err().unwrap().contains("nearest"));
        assert!(load("", &[], &["turms.gateway.tcp.port"]).err().unwrap().contains("PATH=VALUE"));
    }

    #[test]
    fn what_is_not_acted_on_is_named_or_refused() {
        let yaml = "spring: {profiles: {active: prod}}\nturms.plugin.dir: x\nturms.gateway.udp.ssl.enabled: false";
        let ignored = load(yaml, &[("TURMS_HOME", "/")], &[]).unwrap().ignored;
        assert_eq!(
            Vec::from_iter(ignored),
            ["TURMS_HOME", "spring", "turms.gateway.udp.ssl.enabled", "turms.plugin.dir"]
        );
        assert!(problem("turms.gateway.tcp.ssl.client-auth: NEED").contains("not safe to ignore"));
        let ignored =
            load("turms-plugin: {minio: {retry: {enabled: false}}}", &[], &["turms-plugin.rasa.enabled=true"]);
        assert_eq!(Vec::from_iter(ignored.unwrap().ignored), ["turms-plugin.minio", "turms-plugin.rasa"]);
    }

    #[test]
    fn any_one_of_turms_uris_stands_for_all_and_differing_ones_are_refused() {
        let yaml =
            "turms.service.mongo.user.uri: mongodb://a,b/${DB}\nturms.gateway.redis.session.uri-list: ['redis://r']";
        let same = load(yaml, &[("DB", "x")], &["turms.service.mongo.group.uri=mongodb://a,b/x"]).unwrap().settings;
        assert_eq!([same.mongo_uri.0, same.redis_uri.0], ["mongodb://a,b/x", "redis://r"]);
        for other in ["turms.mongo.uri=mongodb://hush", "turms.service.redis.location.uri-list=redis://r,redis://hush"]
        {
            let problem = load(yaml, &[("DB", "x")], &[other]).err().unwrap();
            assert!(problem.contains("different URIs") && !problem.contains("hush"), "{problem}");
        }
        assert!(problem("turms.mongo.uri: mongodb://a").contains("needs both"));
    }

    #[test]
    fn a_file_may_refer_to_variables_that_are_set() {
        let yaml = "turms.gateway.tcp.port: ${PORT:7}\nturms.security.password.initial-root-password: a${SECRET}b";
        let settings = load(yaml, &[("SECRET", "${x}")], &[]).unwrap().settings;
        assert_eq!((settings.gateway.tcp.port, &*settings.password.initial_root_password.0), (7, "a${x}b"));
        assert!(problem(yaml).contains("initial-root-password: it has a ${...} whose variable is not set"));
    }

    #[test]
    fn printed_settings_load_again_and_show_no_secret() {
        let given = [
            "turms.security.password.initial-root-password=hush",
            "turms.gateway.session.identity-access-management.http.request.headers={Authorization: hush}",
            "turms.gateway.session.identity-access-management.http.request.url=https://example.com/a?b",
            "turms.service.storage.http.port=9000",
        ];
        let printed = load("", &[], &given).unwrap().settings.to_yaml();
        assert!(!printed.contains("hush") && printed.matches("is set, and not shown").count() == 2);
        let again = load(&printed, &[], &given[..2]).unwrap();
        assert_eq!((again.settings.to_yaml(), again.ignored.len()), (printed, 0));
    }

    #[test]
    fn only_our_own_sections_have_names_that_turms_lacks() {
        let mut settings = Settings::default();
        let paths = settings.entries().into_iter().map(|entry| entry.path);
        let own: Vec<_> = paths.filter(|path| !names::turms_names().any(|name| name == path)).collect();
        let expected = [
            "data-dir",
            "runtime.",
            "store.",
            "max-unsent-bytes",
            "trusted-proxies",
            "ssl.certificate",
            "limit-bytes",
            "disk.",
            "logging.format",
            "resume-token",
            "trusted-certificates",
            "storage.",
            "plugin.",
            "collector.",
            "events.",
            "sink.",
            "hooks.",
            "mongo.uri",
            "redis.uri",
            "lease-seconds",
        ];
        assert!(own.iter().all(|path| expected.iter().any(|part| path.contains(part))), "{own:?}");
    }
}
