//! Presence and routing. All sessions are on this node.

mod presence;
mod workers;

pub use presence::{Presence, Seat};
pub use workers::{Entrance, Mail, SessionInfo, WorkerMeters, Workers};
