//! The examples and other programs. Those in C are built against the shared library, with `EXAMPLE_CFLAGS`.

#[allow(dead_code)]
#[path = "../../../examples/chat.rs"]
mod chat;

use std::env::{self, consts};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;

use turms_client::Target;

use super::*;

/// Where a test's own copy lies is Cargo's secret, so it is asked for one.
static SHARED_LIBRARY: LazyLock<PathBuf> = LazyLock::new(|| {
    let build = ["build", "--package=turms-client", "--lib", "--message-format=json"];
    let report = String::from_utf8(Command::new(env!("CARGO")).args(build).output().unwrap().stdout).unwrap();
    let name = format!("{}turms_client{}", consts::DLL_PREFIX, consts::DLL_SUFFIX);
    report.split('"').find(|word| word.ends_with(&name)).expect("the library is not built").into()
});

fn spawn(source: &str, arguments: &[&str]) -> Child {
    let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join(Path::new(source).file_stem().unwrap());
    let mut compile = Command::new("cc");
    compile.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.."));
    compile.args(["-std=c23", "-Wall", "-Wextra", "-Werror", "-pedantic", "-Iinclude", source]);
    compile.args(env::var("EXAMPLE_CFLAGS").unwrap_or_default().split_whitespace());
    assert!(compile.arg(&*SHARED_LIBRARY).arg("-o").arg(&program).status().unwrap().success(), "cannot build {source}");
    Command::new(program).args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap()
}

fn output(program: Child) -> String {
    let output = program.wait_with_output().unwrap();
    assert!(output.status.success());
    String::from_utf8(output.stdout).unwrap()
}

/// Reads no further than that line.
fn await_line(program: &mut Child, wanted: &str) {
    let mut lines = BufReader::with_capacity(1, program.stdout.as_mut().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap() == wanted), "no line says {wanted}");
}

fn run(source: &str) -> String {
    let server = start(&[]);
    output(spawn(source, &[&url(&server)]))
}

#[test]
fn chat_in_rust() {
    let server = start(&[]);
    wait(chat::chat(&url(&server))).unwrap();
}

#[test]
fn the_program_in_the_readme() {
    let (server, folder) = (start(&[]), tempfile::tempdir().unwrap());
    let (bob, source) = (log_in(&url(&server), 2, Config::default()), folder.path().join("hello.c"));
    let program = include_str!("../../../README.md").split("```").find_map(|block| block.strip_prefix("c\n")).unwrap();
    std::fs::write(&source, program.replace("tcp://127.0.0.1:11510", &url(&server))).unwrap();
    output(spawn(source.to_str().unwrap(), &[]));
    assert_eq!(next_message(&bob).text.unwrap(), "Hello");
}

#[test]
fn private_chat() {
    assert_eq!(run("examples/private_chat.c"), "1: Hello, Bob\n2: 你好, Alice\n");
}

#[test]
fn group_chat() {
    assert_eq!(run("examples/group_chat.c"), "1: Welcome\n1: Welcome\n2: Thanks\n2: Thanks\n3: Hi all\n3: Hi all\n");
}

#[test]
fn catch_up() {
    assert_eq!(run("examples/catch_up.c").lines().count(), 4);
}

#[test]
fn files() {
    let (server, folder) = (start(&[]), tempfile::tempdir().unwrap());
    let program = spawn("examples/files.c", &[folder.path().to_str().unwrap(), &url(&server)]);
    assert_eq!(output(program), "The copy has the same 300000 bytes.\n");
}

#[test]
fn reconnect() {
    let server = start(&[]);
    let mut program = spawn("examples/reconnect.c", &[&url(&server)]);
    await_line(&mut program, "Restart the server now.");
    let _server = server.restart();
    assert_eq!(output(program), "1: first\n1: second\n");
}

#[test]
fn terminal() {
    let server = start(&[]);
    let bob = log_in(&url(&server), 2, Config::default());
    let mut program = spawn("examples/terminal.c", &["1", PASSWORD, "2", &url(&server)]);
    program.stdin.as_ref().unwrap().write_all(b"typed\r\n").unwrap();
    assert_eq!(next_message(&bob).text.unwrap(), "typed");
    wait(bob.request(Target::User(1).message("\u{1b}[2J\u{9b}é"))).unwrap();
    await_line(&mut program, "2: ?[2J?é");
    output(program);
}

#[test]
fn every_wrong_call_gives_a_result() {
    let (server, rubbish) = (start(&[]), format!("tcp://{}", rubbish::serve(b"\x02\x08\xff")));
    assert_eq!(output(spawn("client-ffi/tests/c/misuse.c", &[&url(&server), &rubbish])), "done\n");
}

#[test]
#[cfg(target_os = "linux")]
fn only_turms_names_are_exported() {
    let output = Command::new("nm").args(["--dynamic", "--defined-only", "-j"]).arg(&*SHARED_LIBRARY).output().unwrap();
    let names = String::from_utf8(output.stdout).unwrap();
    assert!(names.contains("turms_client_new") && names.lines().all(|name| name.starts_with("turms_")), "{names}");
}
