//! The committed header and bindings match what they are generated from.

#![allow(clippy::unwrap_used)]

mod kotlin;
mod schema;
mod swift;

use std::path::{Path, PathBuf};
use std::{env, fs};

const NOTICE: &str =
    "// Generated from proto/schema by `UPDATE_GENERATED=1 cargo test -p turms-client --test generated`.";

fn in_workspace(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

fn check(path: &str, generated: &[u8]) {
    if env::var_os("UPDATE_GENERATED").is_some_and(|value| value == "1") {
        fs::write(in_workspace(path), generated).unwrap();
    }
    assert!(fs::read(in_workspace(path)).unwrap() == generated, "{path} has drifted: test with UPDATE_GENERATED=1");
}

#[test]
fn the_header_is_current() {
    let config = cbindgen::Config::from_file(in_workspace("client-ffi/cbindgen.toml")).unwrap();
    let builder = cbindgen::Builder::new().with_config(config).with_src(in_workspace("client-ffi/src/ffi/mod.rs"));
    let (mut generated, header) = (Vec::new(), "include/turms_client.h");
    builder.generate().unwrap().write(&mut generated);
    check(header, &generated);
}

#[test]
fn the_bindings_are_current() {
    let schema = schema::read(&in_workspace("proto/schema"));
    check("client-ffi/kotlin/src/Protocol.kt", kotlin::generate(&schema).as_bytes());
    check("client-ffi/swift/Protocol.swift", swift::generate(&schema).as_bytes());
}
