//! Settings as the admin API shows and changes them: a tree with keys in camel case.

use std::collections::BTreeMap;

use serde_json::{Map, Value as Json, json};

use super::declare::{Entry, Node, join};
use super::values::as_text;
use super::{Settings, names};

/// Values as text, by path.
pub type Changes = BTreeMap<String, String>;

#[derive(Clone, Copy, PartialEq)]
pub enum Leaves {
    Values,
    Metadata,
    MetadataWithValues,
}

fn is_secret(path: &str) -> bool {
    ["password", "secret", "secret-key", "write-keys", "request.headers"].iter().any(|end| path.ends_with(end))
}

impl Settings {
    pub fn tree(&self, leaves: Leaves, only_mutable: bool) -> Json {
        let mut tree = json!({});
        for Entry { path, description, value } in
            self.clone().entries().into_iter().filter(|it| !it.path.contains(".ssl."))
        {
            let is_mutable = names::is_mutable(&path);
            let (sections, name) = path.rsplit_once('.').unwrap_or(("", &path));
            let section = sections.split_terminator('.').fold(&mut tree, |tree, name| {
                let section = &mut tree[names::camel_case(name)];
                *section = if section.is_null() { json!({}) } else { section.take() };
                section
            });
            // Turms' console takes whatever is at the top for a section.
            if only_mutable && !is_mutable || sections.is_empty() && leaves != Leaves::Values {
                continue;
            }
            section[names::camel_case(name)] = match leaves {
                Leaves::Values => value.json(),
                _ => json!({
                    "type": match value.kind() {
                        "list" | "texts" => "java.util.List",
                        "map" => "java.util.Map",
                        kind => kind,
                    },
                    "elementType": match value.kind() {
                        "texts" => Some("string"),
                        "list" => Some("object"),
                        _ => None,
                    },
                    "options": Some(value.options()).filter(|options| !options.is_empty()),
                    "description": description,
                    "deprecated": false,
                    "global": is_mutable,
                    "mutable": is_mutable,
                    "sensitive": is_secret(&path),
                    "value": (leaves == Leaves::MetadataWithValues).then(|| value.json()),
                }),
            };
        }
        tree
    }

    /// The leaves of a partial tree. The error names one that is unknown or cannot change.
    pub fn changes_in(tree: &Map<String, Json>) -> Result<Changes, String> {
        let paths: Vec<_> = Self::default().entries().into_iter().map(|entry| entry.path).collect();
        let mut open: Vec<_> = tree.iter().map(|(name, value)| (name.clone(), value)).collect();
        let mut changes = Changes::new();
        while let Some((name, value)) = open.pop() {
            match (paths.iter().find(|path| names::same(&join("turms", &name), path)), value) {
                (Some(path), _) if !names::is_mutable(path) => {
                    return Err(format!("{name} cannot change while running"));
                }
                (Some(_), Json::Null) => {}
                (Some(path), value) => _ = changes.insert(path.clone(), as_text(value)),
                (None, Json::Object(inner)) => open.extend(inner.iter().map(|(key, value)| (join(&name, key), value))),
                (None, _) => return Err(format!("{name} is not a setting that this server acts on")),
            }
        }
        Ok(changes)
    }

    /// What takes the mutable settings back to their built-in defaults.
    pub fn changes_to_defaults(&self) -> Changes {
        let (mut present, mut defaults) = (self.clone(), Self::default());
        let pairs = present.entries().into_iter().zip(defaults.entries());
        let differing =
            pairs.filter(|(it, default)| names::is_mutable(&it.path) && it.value.json() != default.value.json());
        differing.map(|(_, default)| (default.path, as_text(&default.value.json()))).collect()
    }

    pub fn apply(&mut self, changes: &Changes) -> Result<(), String> {
        self.entries().into_iter().try_for_each(|Entry { path, value, .. }| {
            let set = changes.get(&path).map_or(Ok(()), |text| value.set(text));
            set.map_err(|expected| format!("turms.{path} must be {expected}"))
        })
    }
}

#[test]
fn every_mutable_setting_reads_back_what_it_shows() {
    let mut settings = Settings::default();
    let declared = json!([{"sourceName": "a", "value": {"stringValue": {"regexes": ["x+"]}}}]);
    let change =
        json!({"service": {"user": {"settings": {"allowedSettings": declared}}, "message": {"maxTextLimit": 7}}});
    settings.apply(&Settings::changes_in(change.as_object().unwrap()).unwrap()).unwrap();
    assert_eq!(settings.changes_to_defaults().len(), 2);

    let (tree, mut copy) = (settings.tree(Leaves::Values, true), Settings::default());
    copy.apply(&Settings::changes_in(tree.as_object().unwrap()).unwrap()).unwrap();
    assert_eq!(copy.tree(Leaves::Values, false), settings.tree(Leaves::Values, false));
    copy.apply(&copy.changes_to_defaults()).unwrap();
    assert_eq!(copy.tree(Leaves::Values, false), Settings::default().tree(Leaves::Values, false));
}
