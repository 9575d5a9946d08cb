//! Presence and routing. All sessions are on this node.

mod attendance;
mod locations;
mod presence;
mod watch;
mod workers;

pub use locations::{Locations, Neighbour, Point, Spot};
pub use presence::{Crowd, Presence, Seat};
pub use workers::{Entrance, LoginDetails, Mail, Protocol, SessionInfo, WorkerMeters, Workers};
