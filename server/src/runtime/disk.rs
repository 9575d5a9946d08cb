//! Changes to folders that survive a loss of power.

use std::fs::{DirBuilder, File};
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::Path;

pub fn sync_dir(path: &Path) -> io::Result<()> {
    File::open(path)?.sync_all()
}

/// New folders are for the owner alone: they hold messages and password hashes.
pub fn create_dir_durably(path: &Path) -> io::Result<()> {
    let path = std::path::absolute(path)?;
    let Some(parent) = path.parent().filter(|_| !path.is_dir()) else { return Ok(()) };
    create_dir_durably(parent)?;
    DirBuilder::new().mode(0o700).recursive(true).create(&path)?;
    sync_dir(parent)
}
