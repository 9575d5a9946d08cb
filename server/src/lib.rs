//! An instant-messaging server that speaks the Turms protocol. `docs/architecture.md` is the map.

#![cfg_attr(
    not(feature = "cluster"),
    allow(dead_code, unused_imports, unused_variables, irrefutable_let_patterns, reason = "what only a cluster uses")
)]

pub mod app;
pub mod cli;
#[cfg(feature = "fuzzing")]
pub mod fuzzing;
#[cfg(feature = "cluster")]
mod import;
mod load;
#[cfg(feature = "test-support")]
pub mod testing;

mod admin;
mod collector;
mod gateway;

mod service;

mod cluster;
mod events;
mod identity;
mod livekit;
pub mod store;

mod outbound;

mod health;
mod transport;
pub mod words;

pub mod config;
pub mod model;
pub mod runtime;
