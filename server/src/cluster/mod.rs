//! Presence and routing.
//!
//! In a cluster every node knows every session, and is the only one to speak for its own. Nodes tell each other `news`
//! over `links`, which `redis` carries. So Redis stores nothing.

mod attendance;
mod crowd;
mod link;
mod links;
mod locations;
mod news;
mod presence;
#[cfg(feature = "cluster")]
mod redis;
mod watch;
mod workers;

pub use crowd::{Crowd, Seat};
pub use link::{HERE, Peer, PeerId};
pub use links::{Arrival, Links};
pub use locations::{Locations, Neighbour, Point, Spot};
pub use news::{Answer, News, Question};
pub use presence::Presence;
#[cfg(feature = "cluster")]
pub use redis::Redis;
pub use workers::{Entrance, LoginDetails, Mail, Protocol, SessionInfo, WorkerMeters, Workers};
