//! A Turms client: an async Rust API that runs under any executor, and a C ABI (`include/turms_client.h`) over it.
//!
//! ```no_run
//! use turms_client::proto::DeviceType;
//! use turms_client::{Client, Config, Content, Event, Target};
//!
//! # smol::block_on(async {
//! let client = Client::connect(("127.0.0.1", 11510), Config::default()).await?;
//! client.login(1, Some("secret"), DeviceType::DESKTOP).await?;
//! client.send_message(Target::User(2), Content::text("hello")).await?;
//! while let Some(Event::Message(message)) = client.next_event().await {
//!     println!("{} says {:?}", message.sender_id, message.content.text);
//! }
//! # Ok::<(), turms_client::Error>(()) });
//! ```

mod client;
mod config;
mod connection;
mod driver;
mod error;
mod event;
mod ffi;

pub use client::Client;
pub use config::Config;
pub use connection::Response;
pub use error::{Error, Fault, Result};
pub use event::{Content, Event, Message, Target};
pub use turms_proto as proto;
