//! Settings: declared once in `settings.rs`, and read from a file, the environment and the command line.

#[macro_use]
mod declare;
mod load;
mod names;
mod settings;

pub use load::{Error, Loaded, Sources};
pub use settings::*;
