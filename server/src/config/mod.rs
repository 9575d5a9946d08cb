//! Settings: each declared once, and read from a file, the environment and the command line.

#[macro_use]
mod declare;
mod load;
mod names;
mod operations;
mod settings;

pub use load::{Error, Loaded, Sources};
pub use operations::*;
pub use settings::*;
