//! What must stay true of the repository.

use std::path::Path;
use std::{env, fs};

use regex_lite::Regex;
use turms_server::config::Settings;

#[test]
fn the_settings_reference_is_up_to_date() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/settings.md");
    let page = fs::read_to_string(path).unwrap();
    let expected = format!("{}{}", page.split("| Setting under").next().unwrap(), Settings::reference());
    if env::var_os("UPDATE_GENERATED").is_some() {
        fs::write(path, expected).unwrap();
    } else {
        assert!(page == expected, "docs/settings.md has drifted: run the tests with UPDATE_GENERATED=1");
    }
}

/// Crates, each with the only modules that may name it.
const KEPT_TO: &[(&str, &[&str])] = &[
    ("fjall", &["store"]),
    ("lsm_tree", &["store"]),
    ("mongodb", &["store", "import"]),
    ("fred", &["cluster"]),
    ("polling", &["runtime"]),
    ("async_net", &["runtime", "outbound", "gateway", "admin"]),
];

/// Without its tests.
fn source_of(path: &Path) -> String {
    if path.file_stem().unwrap() == "tests" {
        String::new()
    } else if path.is_dir() {
        fs::read_dir(path).unwrap().map(|file| source_of(&file.unwrap().path())).collect()
    } else {
        fs::read_to_string(path).unwrap().split("#[cfg(test)]\nmod tests {").next().unwrap().into()
    }
}

/// The rows are those of the table in `docs/architecture.md`.
#[test]
fn a_module_imports_only_from_the_rows_below_its_own() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let page = fs::read_to_string(root.join("../docs/architecture.md")).unwrap();
    let table = page.lines().skip_while(|line| !line.starts_with("| Module")).take_while(|line| !line.is_empty());
    let rows = Vec::from_iter(table.map(|line| line.split('|').nth(1).unwrap()));
    let row_of = |module: &str| {
        rows.iter()
            .position(|row| row.contains(&format!("`{module}`")))
            .unwrap_or_else(|| panic!("{module} has no row"))
    };
    let [imports, names] = [r"crate::(\w+|\{[^;]*)", r"(?:^|[{,]\s*)(\w+)"].map(|it| Regex::new(it).unwrap());
    let mut count = 0;
    for path in fs::read_dir(root.join("src")).unwrap().map(|file| file.unwrap().path()) {
        let (module, source) = (path.file_stem().unwrap().to_str().unwrap(), source_of(&path));
        if matches!(module, "lib" | "main") {
            continue;
        }
        for import in imports.captures_iter(&source) {
            for other in names.captures_iter(&import[1]) {
                assert!(&other[1] == module || row_of(&other[1]) > row_of(module), "{module} imports {}", &other[1]);
                count += 1;
            }
        }
        for (library, users) in KEPT_TO {
            assert!(users.contains(&module) || !source.contains(&format!("{library}::")), "{module} names {library}");
        }
    }
    assert!(count > 500, "only {count} imports were found");
}
