//! Threads, reactors, buffers and timers. Nothing here knows of messaging.

mod acceptor;
mod alarm;
#[cfg(feature = "tokio")]
mod backend;
mod budget;
mod compute;
mod deadline;
mod disk;
mod mailbox;
mod meter;
mod outbox;
mod pool;
mod reactor;
mod stream;
mod system;
mod tasks;
mod threads;
mod wheel;

pub use acceptor::{Acceptor, listen};
pub use alarm::Alarm;
#[cfg(feature = "tokio")]
pub use backend::{Backend, Hosted};
pub use budget::Budget;
pub use compute::{Busy, Compute, allow_waiting, give_way};
pub use deadline::within;
pub use disk::{create_dir_durably, create_dir_within, folder_of, ignore_absence, remove_durably, sync_dir};
pub use mailbox::Mailbox;
pub use meter::{Histogram, Meter};
pub use outbox::{Parcel, Payload};
pub use pool::Pool;
pub use reactor::{Framing, Key, Reactor, Readiness};
pub use stream::Stream;
pub use system::*;
pub use tasks::Tasks;
pub use threads::Threads;
pub use wheel::{Timer, Wheel};
