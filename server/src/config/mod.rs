//! Settings: each declared once, and read from a file, the environment and the command line.

#[macro_use]
mod declare;
mod custom;
mod live;
mod load;
mod names;
mod notices;
mod operations;
mod rules;
mod settings;
mod values;

pub use custom::*;
pub use live::Leaves;
pub use load::{Error, Loaded, Sources};
pub use notices::{Notice, Notices};
pub use operations::*;
pub use rules::*;
pub use settings::*;
pub use values::{Cron, Secret, Within};
