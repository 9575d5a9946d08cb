//! The committed header matches the code.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

const HEADER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../include/turms_client.h");

#[test]
fn the_header_is_current_and_valid_as_c99_and_cpp() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(root.join("cbindgen.toml")).unwrap();
    let bindings = cbindgen::Builder::new().with_config(config).with_src(root.join("src/ffi/mod.rs")).generate();
    let mut generated = Vec::new();
    bindings.unwrap().write(&mut generated);
    if env::var_os("UPDATE_GENERATED").is_some_and(|value| value == "1") {
        fs::write(HEADER, &generated).unwrap();
    }
    assert!(fs::read(HEADER).unwrap() == generated, "the header has drifted: run this test with UPDATE_GENERATED=1");

    for (compiler, language, standard) in [("cc", "c", "-std=c99"), ("c++", "c++", "-std=c++11")] {
        let flags = ["-fsyntax-only", "-Wall", "-Wextra", "-Werror", "-pedantic", standard, "-x", language, HEADER];
        assert!(Command::new(compiler).args(flags).status().unwrap().success(), "the header is not valid {language}");
    }
}
