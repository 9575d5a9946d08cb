//! The server against other programs, which `.ci/run` installs: `cargo test --test services`.

#![allow(clippy::unwrap_used)]

#[macro_use]
#[allow(dead_code)]
#[path = "../server/client.rs"]
mod client;
#[path = "../server/facts.rs"]
mod facts;
#[allow(dead_code)]
#[path = "../server/http.rs"]
mod http;
#[allow(dead_code)]
#[path = "../server/process.rs"]
mod process;
#[path = "../server/world.rs"]
mod world;

mod back_ends;
mod broker;
mod cluster;
mod disk;
mod failing_disk;
mod import;
mod jwt;
mod kafka;
mod ldap;
mod libraries;
mod outages;
mod power;
mod programs;
mod soak;
