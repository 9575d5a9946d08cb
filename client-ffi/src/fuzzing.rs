//! What `fuzz/` needs of the private modules.

pub use crate::engine::{Engine, Now};
pub use crate::link::Link;
pub use crate::transfer::reply::Reply;
