//! Builds C programs against the shared library, and runs them.

use std::env::{self, consts};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Cargo builds it beside the test executables.
pub fn shared_library() -> PathBuf {
    env::current_exe().unwrap().with_file_name(format!("{}turms_client{}", consts::DLL_PREFIX, consts::DLL_SUFFIX))
}

/// Runs `source`, a path in the workspace, as `program HOST PORT`. Gives its output, or its complaint if it fails.
pub fn run(source: &str, server: SocketAddr) -> Result<String, String> {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("program");
    let mut compile = Command::new("cc");
    compile.current_dir(workspace).args(["-std=c99", "-Wall", "-Wextra", "-Werror", "-pedantic", "-Iinclude", source]);
    assert!(compile.arg(shared_library()).arg("-o").arg(&program).status().unwrap().success(), "cannot build {source}");

    let output = Command::new(program).args([server.ip().to_string(), server.port().to_string()]).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}
