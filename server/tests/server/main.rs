//! The server from outside: over its sockets, and as a process.

#![allow(clippy::unwrap_used)]

mod admin;
mod client;
mod durability;
mod flow;
mod health;
mod limits;
mod listeners;
mod messages;
mod process;
mod project;
mod sessions;
mod start_up;
