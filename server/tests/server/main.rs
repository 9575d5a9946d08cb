//! The server from outside: over its sockets, and as a process.

#![allow(clippy::unwrap_used)]

#[macro_use]
mod client;

mod access;
mod admin;
mod backups;
mod collector;
mod commands;
mod contention;
mod durability;
mod events;
mod facts;
mod files;
mod flow;
mod health;
mod http;
mod identity;
mod limits;
mod listeners;
mod meetings;
mod messages;
mod process;
mod project;
mod sessions;
mod start_up;
mod sync;
mod sync_model;
mod words;
mod world;
