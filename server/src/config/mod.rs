//! Settings: each declared once, and read from a file, the environment and the command line.

#[macro_use]
mod declare;
mod custom;
mod event_rules;
mod events;
mod files;
mod identity;
mod live;
mod load;
mod meetings;
mod names;
mod notices;
mod operations;
mod rules;
mod settings;
mod values;
mod words;

pub use custom::*;
pub use event_rules::{Action, Rule, Topic};
pub use events::*;
pub use files::*;
pub use identity::*;
pub use live::Leaves;
pub use load::{Error, Loaded, Sources};
pub use meetings::*;
pub use notices::{Notice, Notices};
pub use operations::*;
pub use rules::*;
pub use settings::*;
pub use values::{Cron, Fields, Secret, Url, Within};
pub use words::*;

/// For a setting that needs a Cargo feature.
pub fn left_out(feature: &str) -> anyhow::Error {
    anyhow::anyhow!("this build leaves out the Cargo feature `{feature}`")
}
