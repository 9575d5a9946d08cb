//! What must stay true of the repository.

use std::{env, fs};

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
