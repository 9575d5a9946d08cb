//! The real binary, for what only a process can show.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use turms_server::testing::{AdminClient, SETTINGS};

pub const BINARY: &str = env!("CARGO_BIN_EXE_turms-server");

pub struct Process {
    pub child: Child,
    pub tcp: SocketAddr,
    pub admin: AdminClient,
    /// What it printed while starting.
    pub greeting: String,
    pub log: PathBuf,
}

/// Runs in `folder`, and so keeps its data in `folder/data`.
pub fn configure<'a>(command: &'a mut Command, folder: &Path, settings: &[&str]) -> &'a mut Command {
    command.current_dir(folder).args(SETTINGS.iter().chain(settings).flat_map(|setting| ["--set", setting]))
}

/// What a server prints when it refuses to start.
pub fn refusal(folder: &Path, settings: &[&str]) -> String {
    let output = configure(&mut Command::new(BINARY), folder, settings).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    String::from_utf8(output.stderr).unwrap()
}

pub fn strs(settings: &[String]) -> Vec<&str> {
    settings.iter().map(String::as_str).collect()
}

fn address(greeting: &str, name: &str) -> Option<SocketAddr> {
    greeting.lines().find(|line| line.starts_with(name))?.split('/').nth(2)?.parse().ok()
}

pub fn signal(child: &Child, name: &str) {
    assert!(Command::new("bash").args(["-c", &format!("kill -{name} {}", child.id())]).status().unwrap().success());
}

pub fn show_if_failing(log: &Path) {
    if std::thread::panicking() {
        eprintln!("{}", fs::read_to_string(log).unwrap_or_default());
    }
}

/// Gives a second folder the data of a stopped server.
#[allow(dead_code, reason = "only the benchmarks use it")]
pub fn copy_data(from: &Path, to: &Path) {
    assert!(Command::new("cp").arg("-r").args([&from.join("data"), to]).status().unwrap().success());
}

/// `kind` is like `VmRSS`.
pub fn memory_kib(pid: u32, kind: &str) -> usize {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).unwrap();
    status.split(kind).nth(1).unwrap().split_whitespace().nth(1).unwrap().parse().unwrap()
}

impl Process {
    pub fn start(folder: &Path, settings: &[&str]) -> Self {
        Self::start_as(&mut Command::new(BINARY), folder, settings)
    }

    pub fn start_as(command: &mut Command, folder: &Path, settings: &[&str]) -> Self {
        let log = folder.join("log.txt");
        let command = configure(command, folder, settings).stdout(Stdio::piped()).stderr(File::create(&log).unwrap());
        let mut child = command.spawn().unwrap();
        let (mut output, mut greeting) = (BufReader::new(child.stdout.take().unwrap()), String::new());
        while !greeting.contains("Admin API") {
            assert!(output.read_line(&mut greeting).unwrap() > 0, "{}", fs::read_to_string(&log).unwrap());
        }
        // The collector may run alone.
        let tcp = address(&greeting, "TCP").unwrap_or(([127, 0, 0, 1], 0).into());
        Self { tcp, admin: AdminClient(address(&greeting, "Admin API").unwrap()), child, greeting, log }
    }

    pub fn log(&self) -> String {
        fs::read_to_string(&self.log).unwrap()
    }

    pub fn address(&self, name: &str) -> SocketAddr {
        address(&self.greeting, name).unwrap()
    }

    pub fn memory_kib(&self, kind: &str) -> usize {
        memory_kib(self.child.id(), kind)
    }

    /// SIGTERM, after which it must end well.
    pub fn terminate(&mut self) {
        signal(&self.child, "TERM");
        assert!(self.child.wait().unwrap().success());
    }

    pub fn kill(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
        show_if_failing(&self.log);
    }
}
