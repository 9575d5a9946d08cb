//! The commands beside `serve`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use tempfile::TempDir;
use turms_server::testing::AdminClient;

use crate::client::{Client, to_user};
use crate::process::{BINARY, Process, configure};

/// What it prints, as an error if it fails.
fn run(folder: &Path, arguments: &str) -> Result<String, String> {
    let output = Command::new(BINARY).current_dir(folder).args(arguments.split(' ')).output().unwrap();
    let [printed, problem] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    if output.status.success() { Ok(printed) } else { Err(problem) }
}

#[test]
fn settings_are_checked_and_printed_without_touching_the_data() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("a.yaml"), "turms: {plugin.dir: x, security.password.initial-root-password: hush}")
        .unwrap();
    let run = |arguments| run(folder.path(), arguments);
    assert_eq!(
        run("config check --config a.yaml").unwrap(),
        "No effect   turms.plugin.dir\nThe settings are in order.\n"
    );
    let without_key = run("config check --set turms.gateway.session.identity-access-management.type=JWT");
    assert!(without_key.unwrap_err().contains("jwt: it needs a key"));
    let without_file = run("config check --set turms.plugin.antispam.dict-parsing.text-file-path=none.txt");
    assert!(without_file.unwrap_err().contains("none.txt: No such file"));
    let printed = run("config print --config a.yaml --set turms.gateway.tcp.port=7").unwrap();
    assert!(printed.contains("\nturms.gateway.tcp.port: 7\n") && !printed.contains("hush"));
    assert!(run("reset-root-password").unwrap_err().contains("holds no store"));
    assert!(!folder.path().join("data").exists());
}

#[test]
fn the_root_password_is_reset_while_the_server_is_stopped() {
    let folder = TempDir::new().unwrap();
    let server = Process::start(folder.path(), &[]);
    assert!(run(folder.path(), "reset-root-password").unwrap_err().contains("in use by another server"));
    drop(server);
    let printed = run(folder.path(), "reset-root-password").unwrap();
    let (server, password) = (Process::start(folder.path(), &[]), printed.split_whitespace().last().unwrap());
    let status = |password| server.admin.call_as(&format!("turms:{password}"), "HEAD /admins", "").0;
    assert_eq!([status(password), status("secret")], [200, 401]);
}

#[test]
fn the_demo_chats_on_loopback_and_leaves_nothing() {
    let (folder, mut command) = (TempDir::new().unwrap(), Command::new(BINARY));
    configure(command.arg("--demo").env("TMPDIR", folder.path()), folder.path(), &[]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let (mut output, mut greeting) = (BufReader::new(child.stdout.take().unwrap()), String::new());
    while !greeting.contains("#password=") {
        assert!(output.read_line(&mut greeting).unwrap() > 0);
    }
    let after = |start| greeting.split(start).nth(1).unwrap().split(['\n', '/']).next().unwrap().to_owned();
    let (tcp, admin) = (after("tcp://").parse().unwrap(), AdminClient(after("Open http://").parse().unwrap()));
    let users = admin.call_as(&format!("turms:{}", after("#password=")), "GET /users", "").1;
    let mut demo = Process { child, tcp, admin, greeting: String::new(), log: Default::default() };
    assert_eq!(users["data"].as_array().unwrap().len(), 8);

    let mut me = Client::tcp(tcp);
    me.ok(request!(CreateSession { version: 1, user_id: 1, password: Some("demo".into()) }));
    me.forget_pushes();
    assert!(me.pushed().group_id.is_some());
    me.send(to_user(3, "hello"));
    assert_eq!(
        std::iter::repeat_with(|| me.pushed()).find(|it| it.group_id.is_none()).unwrap().text.unwrap(),
        "You wrote: hello"
    );
    demo.terminate();
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}
