//! The examples, against the real server.

#![allow(clippy::unwrap_used)]

mod c_program;

use turms_server::testing::TestServer;

#[test]
fn chat_in_c() {
    let server = TestServer::start(&[]);
    server.add_user(1);
    server.add_user(2);
    assert_eq!(c_program::run("examples/chat.c", server.tcp()).unwrap(), "1 -> 2: Hello, Bob\n2 -> 1: 你好, Alice\n");
}
