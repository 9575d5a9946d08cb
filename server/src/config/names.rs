//! Matching the names that people write against ours and Turms'.

/// A star marks those that may change while the server runs.
const TURMS_NAMES: &str = include_str!("turms-names.txt");

/// The settings of Turms, without the leading `turms.`.
pub(super) fn turms_names() -> impl Iterator<Item = &'static str> {
    TURMS_NAMES.lines().map(|line| line.trim_end_matches('*'))
}

pub(super) fn is_mutable(path: &str) -> bool {
    TURMS_NAMES.lines().any(|line| line.strip_suffix('*') == Some(path))
}

/// As the admin API spells a name.
pub(super) fn camel_case(name: &str) -> String {
    let mut words = name.split(['-', '_']);
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |mut name, word| {
        let mut letters = word.chars();
        name.extend(letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters));
        name
    })
}

/// Turms settings whose neglect would leave a server more open than its operator believes: the end of the path,
/// and the values under which nothing is neglected.
const GUARDS: &[(&str, &[&str])] = &[
    ("gateway.udp.ssl.enabled", &["false", "no", "off"]),
    ("gateway.admin-api.http.ssl.enabled", &["false", "no", "off"]),
    (".ssl.client-auth", &["", "none"]),
    ("ldap.admin.ssl.trust-store", &[""]),
    ("ldap.user.ssl.trust-store", &[""]),
];

/// Our one setting for a Turms URI of which there is one for each domain.
pub(super) fn shared_uri(path: &str) -> Option<&'static str> {
    match path.split('.').collect::<Vec<_>>()[..] {
        ["gateway" | "service", "mongo", _, "uri"] => Some("mongo.uri"),
        ["gateway" | "service", "redis", _, "uri" | "uri-list"] => Some("redis.uri"),
        _ => None,
    }
}

/// Sections of Spring, and of the plugins whose work this server does not do.
const FOREIGN: &[&str] = &["spring", "logging", "turms-plugin.minio", "turms-plugin.push", "turms-plugin.rasa"];

/// The section of that kind that the name is or lies in.
pub(super) fn foreign_section(written: &str) -> Option<&'static str> {
    let ends = written.match_indices(['.', '_']).map(|(end, _)| end).chain([written.len()]);
    let mut sections = ends.map(|end| &written[..end]);
    sections.find_map(|section| FOREIGN.iter().copied().find(|it| letters(it).eq(letters(section))))
}

pub(super) fn is_safe_to_ignore(path: &str, value: &str) -> bool {
    let mut guards = GUARDS.iter().filter(|(end, _)| path.ends_with(end));
    guards.all(|(_, harmless)| harmless.iter().any(|harmless| harmless.eq_ignore_ascii_case(value.trim())))
}

/// The form in which names are compared. As in Turms, `max-size`, `maxSize` and `MAX_SIZE` are one name.
fn letters(name: &str) -> impl Iterator<Item = u8> {
    name.bytes().filter(|byte| !b"-_.".contains(byte)).map(|byte| byte.to_ascii_lowercase())
}

pub(super) fn same(written: &str, path: &str) -> bool {
    letters(written).eq(letters("turms").chain(letters(path)))
}

/// The path that is closest to what was written, and the number of edits between them.
pub(super) fn nearest<'a>(written: &str, paths: impl Iterator<Item = &'a str>) -> (usize, &'a str) {
    let written: Vec<u8> = letters(written).take(200).collect();
    let written = written.strip_prefix(b"turms").unwrap_or(&written);
    let distance = |path| strsim::generic_damerau_levenshtein(written, &letters(path).collect::<Vec<_>>());
    paths.map(|path| (distance(path), path)).min_by_key(|(distance, _)| *distance).unwrap_or_default()
}
