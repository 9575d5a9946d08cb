//! An instant-messaging server that speaks the Turms protocol. `docs/architecture.md` is the map.
//!
//! A module imports only from the groups below its own.

pub mod app;
pub mod cli;
#[cfg(feature = "fuzzing")]
pub mod fuzzing;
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
