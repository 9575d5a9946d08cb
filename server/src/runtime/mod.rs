//! Threads, reactors, buffers and timers. Nothing here knows of messaging.

mod acceptor;
mod alarm;
mod compute;
mod mailbox;
mod outbox;
mod pool;
mod reactor;
mod system;
mod tasks;
mod threads;
mod wheel;

pub use acceptor::{accept, listen};
pub use alarm::Alarm;
pub use compute::{Busy, Compute};
pub use mailbox::Mailbox;
pub use outbox::{Parcel, Payload};
pub use pool::Pool;
pub use reactor::{Framing, Key, Reactor, Readiness};
pub use system::{raise_open_file_limit, schedule_in_batches, scratch, tune_allocator};
pub use tasks::Tasks;
pub use threads::Threads;
pub use wheel::{Timer, Wheel};
