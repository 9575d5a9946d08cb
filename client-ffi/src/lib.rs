//! A Turms client that survives a phone's network: an async Rust API that runs under any executor, and a C ABI
//! (`include/turms_client.h`) over it. `docs/client.md` says what it promises.
//!
//! ```no_run
//! use turms_client::proto::DeviceType;
//! use turms_client::{Client, Config, Event, Target};
//!
//! # smol::block_on(async {
//! let client = Client::new("tcp://127.0.0.1:11510", Config::default())?;
//! client.login(1, Some("secret"), DeviceType::DESKTOP).await?;
//! client.request(Target::User(2).message("hello")).await?;
//! while let Some(event) = client.next_event().await {
//!     if let Event::Message(message) = event {
//!         println!("{:?} says {:?}", message.sender_id, message.text);
//!     }
//! }
//! # Ok::<(), turms_client::Error>(()) });
//! ```

mod client;
mod config;
mod driver;
mod endpoint;
mod engine;
mod error;
mod event;
mod ffi;
#[cfg(feature = "fuzzing")]
pub mod fuzzing;
mod link;
mod target;
mod threads;
mod transfer;

pub use client::{Call, Client};
pub use config::Config;
pub use error::{Error, Fault, Result};
pub use event::{Event, Hint, Response, State};
pub use target::Target;
pub use transfer::{Download, Upload};
pub use turms_proto as proto;
