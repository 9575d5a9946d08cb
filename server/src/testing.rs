//! A throwaway server inside a test. Whatever goes wrong panics.

#![allow(clippy::unwrap_used)]

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::path::Path;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::app::Server;
use crate::config::{Settings, Sources};
use crate::runtime::{Budget, allow_waiting};
pub use crate::service::{Service, Tx};

/// Of the root admin, and of every user that [`AdminClient::add_user`] makes.
pub const PASSWORD: &str = "secret";

/// Free loopback ports, password hashes that cost nothing, and no limits on rate or rubbish.
pub const SETTINGS: &[&str] = &[
    "turms.gateway.tcp.host=127.0.0.1",
    "turms.gateway.tcp.port=0",
    "turms.gateway.websocket.host=127.0.0.1",
    "turms.gateway.websocket.port=0",
    "turms.service.admin-api.http.port=0",
    "turms.collector.port=0",
    "turms.runtime.worker-threads=2",
    "turms.security.password.initial-root-password=secret",
    "turms.security.password.user-password-encoding-algorithm=SALTED_SHA256",
    "turms.gateway.client-api.rate-limiting.capacity=1000000000",
    "turms.gateway.client-api.rate-limiting.initial-tokens=1000000000",
    "turms.service.admin-api.rate-limiting.capacity=1000000000",
    "turms.service.admin-api.rate-limiting.initial-tokens=1000000000",
    "turms.security.blocklist.ip.auto-block.corrupted-request.enabled=false",
    "turms.security.blocklist.ip.auto-block.corrupted-frame.enabled=false",
    "turms.security.blocklist.user-id.auto-block.corrupted-request.enabled=false",
    "turms.security.blocklist.user-id.auto-block.corrupted-frame.enabled=false",
];

pub(crate) fn load(data_dir: &Path, settings: &[&str]) -> Settings {
    let assignments = SETTINGS.iter().chain(settings).map(ToString::to_string).collect();
    Settings { data_dir: data_dir.into(), ..Sources { assignments, ..Sources::default() }.load().unwrap().settings }
}

/// Fills a store through the rules, without sockets.
pub fn with_service(data_dir: &Path, work: impl AsyncFnOnce(&Service)) {
    let budget = Budget { limit_bytes: 1 << 40, workers: 1 };
    let (service, _, _compute) = crate::app::open_service(load(data_dir, &[]), budget).unwrap();
    allow_waiting();
    smol::block_on(work(&service));
    drop(service);
}

pub struct TestServer {
    server: Server,
    admin: AdminClient,
    data_dir: TempDir,
    settings: Vec<String>,
}

impl TestServer {
    /// Each setting is `turms.path=value`.
    pub fn start(settings: &[&str]) -> Self {
        Self::start_in(TempDir::new().unwrap(), settings.iter().map(ToString::to_string).collect())
    }

    fn start_in(data_dir: TempDir, settings: Vec<String>) -> Self {
        let given = Vec::from_iter(settings.iter().map(String::as_str));
        let server = Server::start(load(data_dir.path(), &given), |_| ()).unwrap();
        Self { admin: AdminClient(server.addresses.admin.unwrap()), server, data_dir, settings }
    }

    /// Stops it, and starts it again with the same data and the same ports for clients.
    pub fn restart(self) -> Self {
        let ports = [("tcp", self.tcp().port()), ("websocket", self.websocket().port())];
        let Self { server, data_dir, mut settings, .. } = self;
        drop(server);
        settings.extend(ports.map(|(name, port)| format!("turms.gateway.{name}.port={port}")));
        Self::start_in(data_dir, settings)
    }

    pub fn tcp(&self) -> SocketAddr {
        self.server.addresses.tcp.unwrap()
    }

    pub fn data_dir(&self) -> &Path {
        self.data_dir.path()
    }

    pub fn addresses(&self) -> crate::app::Addresses {
        self.server.addresses
    }

    pub fn websocket(&self) -> SocketAddr {
        self.server.addresses.websocket.unwrap()
    }
}

impl std::ops::Deref for TestServer {
    type Target = AdminClient;

    fn deref(&self) -> &AdminClient {
        &self.admin
    }
}

pub struct AdminClient(pub SocketAddr);

impl AdminClient {
    /// The HTTP status and the envelope, which is null for no body and a string for plain text. `endpoint` is like `GET /health`.
    pub fn call_as(&self, credentials: &str, endpoint: &str, body: &str) -> (u16, Value) {
        let (credentials, length) = (BASE64_STANDARD.encode(credentials), body.len());
        let head = format!("Authorization: Basic {credentials}\r\nContent-Length: {length}\r\nConnection: close");
        let mut stream = TcpStream::connect(self.0).unwrap();
        stream.write_all(format!("{endpoint} HTTP/1.1\r\nHost: test\r\n{head}\r\n\r\n{body}").as_bytes()).unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        let body = response.split_once("\r\n\r\n").unwrap().1;
        (
            response[9..12].parse().unwrap(),
            if body.is_empty() { Value::Null } else { serde_json::from_str(body).unwrap_or_else(|_| body.into()) },
        )
    }

    pub fn call(&self, endpoint: &str, body: &str) -> (u16, Value) {
        self.call_as(&format!("turms:{PASSWORD}"), endpoint, body)
    }

    /// The envelope's `data`, after checking for success.
    pub fn post(&self, path: &str, body: Value) -> Value {
        let (status, mut envelope) = self.call(&format!("POST {path}"), &body.to_string());
        assert_eq!(status, 200, "POST {path}: {envelope}");
        envelope["data"].take()
    }

    pub fn add_user(&self, id: i64) {
        self.post("/users", json!({"id": id, "password": PASSWORD}));
    }

    pub fn add_group(&self, owner: i64, members: &[i64]) -> i64 {
        let group = self.post("/groups", json!({"creatorId": owner}))["id"].as_i64().unwrap();
        for member in members {
            self.post("/groups/members", json!({"groupId": group, "userId": member, "role": "MEMBER"}));
        }
        group
    }
}
