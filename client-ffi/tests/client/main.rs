//! The client against the real server.

#![allow(clippy::unwrap_used)]

mod api;
mod bad_network;
mod file_store;
mod files;
mod programs;
mod rubbish;

use std::time::Duration;

use smol::{Timer, future};
use turms_client::proto::{DeviceType, Message};
use turms_client::{Client, Config, Event};
use turms_server::testing::{PASSWORD, TestServer};

/// A server with users 1 to 3.
fn start(settings: &[&str]) -> TestServer {
    let server = TestServer::start(settings);
    (1..=3).for_each(|id| server.add_user(id));
    server
}

fn url(server: &TestServer) -> String {
    format!("tcp://{}", server.tcp())
}

fn wait<T>(work: impl Future<Output = T>) -> T {
    future::block_on(future::or(work, async {
        Timer::after(Duration::from_secs(90)).await;
        panic!("it has taken too long")
    }))
}

fn log_in(url: &str, user: i64, config: Config) -> Client {
    let client = Client::new(url, config).unwrap();
    wait(client.login(user, Some(PASSWORD), DeviceType::DESKTOP)).unwrap();
    client
}

fn next<T>(client: &Client, pick: impl Fn(Event) -> Option<T>) -> T {
    std::iter::repeat_with(|| wait(client.next_event()).unwrap()).find_map(pick).unwrap()
}

fn next_message(client: &Client) -> Message {
    next(client, |event| if let Event::Message(message) = event { Some(message) } else { None })
}
