//! Errors that name their file, and the lock on a folder.

use std::fs::{File, TryLockError};
use std::path::Path;
use std::{fmt, io};

use super::{Error, Result};
use crate::runtime::create_dir_within;

/// Names the file in an I/O error.
pub(super) trait At<T> {
    fn at(self, path: &Path) -> Result<T>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|error| unavailable(path, error))
    }
}

pub(super) fn unavailable(path: &Path, why: impl fmt::Display) -> Error {
    Error::Unavailable(format!("{}: {why}", path.display()).into())
}

pub(super) fn damaged(path: &Path, how: impl fmt::Display) -> Error {
    Error::Damaged(format!("{} is damaged: {how}", path.display()).into())
}

/// Makes the folder if need be, and holds it for as long as the file is open.
pub(super) fn lock(folder: &Path, data_dir: &Path) -> Result<File> {
    create_dir_within(data_dir, folder).at(folder)?;
    let path = folder.join("LOCK");
    let file = File::create(&path).at(&path)?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err(unavailable(data_dir, "in use by another server")),
        Err(TryLockError::Error(error)) => Err(error).at(&path),
    }
}
