//! The server against other programs, which `.ci/run` installs: `cargo test --test services`.

#![allow(clippy::unwrap_used)]

#[macro_use]
#[allow(dead_code)]
#[path = "../server/client.rs"]
mod client;

mod jwt;
mod ldap;
mod programs;
