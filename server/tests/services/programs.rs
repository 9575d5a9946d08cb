//! Running other programs.

use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use crate::client::eventually;

/// The words are split at spaces. Returns what it prints.
pub fn run(folder: &Path, line: &str) -> Vec<u8> {
    output(&mut command(folder, line))
}

pub fn output(command: &mut Command) -> Vec<u8> {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

pub fn command(folder: &Path, line: &str) -> Command {
    let mut words = line.split_whitespace();
    let mut command = Command::new(words.next().unwrap());
    command.args(words).current_dir(folder).stdin(Stdio::null());
    command
}

pub fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

/// Dropping it kills it.
pub struct Daemon(pub Child);

impl Daemon {
    pub fn start(command: &mut Command, port: u16) -> Self {
        let daemon = Self(command.spawn().unwrap_or_else(|error| panic!("{command:?}: {error}")));
        eventually(|| TcpStream::connect(("127.0.0.1", port)).is_ok());
        daemon
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}
