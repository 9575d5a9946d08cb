//! Changes to folders that survive a loss of power.

use std::fs::{self, DirBuilder, File};
use std::io::{self, ErrorKind};
use std::os::unix::fs::DirBuilderExt;
use std::path::Path;

pub fn sync_dir(path: &Path) -> io::Result<()> {
    File::open(path)?.sync_all()
}

/// One that is there is taken as it is, since its parent may not be ours to open. New folders are for the owner
/// alone: they hold messages and password hashes.
pub fn create_dir_durably(path: &Path) -> io::Result<()> {
    let path = std::path::absolute(path)?;
    let Some(parent) = path.parent().filter(|_| !path.is_dir()) else { return Ok(()) };
    create_dir_durably(parent)?;
    DirBuilder::new().mode(0o700).recursive(true).create(&path)?;
    sync_dir(parent)
}

/// The names from `base` down are synced even if they are there: whoever made them may have failed, or not be done.
pub fn create_dir_within(base: &Path, path: &Path) -> io::Result<()> {
    let (base, path) = (std::path::absolute(base)?, std::path::absolute(path)?);
    create_dir_durably(&path)?;
    path.ancestors().skip(1).take_while(|parent| parent.starts_with(&base)).try_for_each(sync_dir)
}

/// Its folder is synced even if it is gone already, so that a removal that has failed can be repeated.
pub fn remove_durably(path: &Path) -> io::Result<()> {
    ignore_absence(fs::remove_file(path)).and_then(|()| ignore_absence(sync_dir(folder_of(path))))
}

pub fn ignore_absence(done: io::Result<()>) -> io::Result<()> {
    done.or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}
