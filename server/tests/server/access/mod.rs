//! Who may do what: every request and every endpoint, against each kind of asker.

#[macro_use]
mod row;

mod endpoints;
mod requests;
mod scene;

use turms_server::testing::TestServer;

/// It grows with every write, so while it stands still nothing stored has changed.
fn logged_bytes(server: &TestServer) -> f64 {
    let (_, answer) = server.call("GET /metrics?names=turms.commit.bytes", "");
    answer["data"][0]["measurements"][0]["measurements"]["count"].as_f64().unwrap()
}
