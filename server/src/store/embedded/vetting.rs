//! What fjall does not check when it opens its folder.
//!
//! Without a `current` it deletes the keyspace and carries on with nothing. Without a journal its sequence numbers
//! start again, and new values lose to old ones. And it trusts a list of tables whatever that list's checksum says.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_128;

use super::layout::Space;
use super::{At, damaged};
use crate::runtime::sync_dir;
use crate::store::Result;

pub(super) fn is_journal(path: &Path) -> bool {
    path.extension().is_some_and(|it| it == "jnl")
}

fn read(path: &Path) -> Result<Vec<u8>> {
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Err(damaged(path, "it is missing")),
        read => read.at(path),
    }
}

/// Number 0 is fjall's own.
fn keyspaces(folder: &Path) -> impl Iterator<Item = PathBuf> {
    (0..=Space::ALL.len()).map(move |number| folder.join(format!("keyspaces/{number}")))
}

/// Opening deletes what `current` does not name. After a failure or a kill, that file's name may not be synced yet.
pub(super) fn sync_lists(folder: &Path) -> Result {
    keyspaces(folder).try_for_each(|space| sync_dir(&space).at(&space))
}

pub(super) fn vet(folder: &Path) -> Result {
    read(&folder.join("version"))?;
    if !fs::read_dir(folder).at(folder)?.flatten().any(|file| is_journal(&file.path())) {
        return Err(damaged(&folder.join("0.jnl"), "it is missing"));
    }
    for space in keyspaces(folder) {
        let (path, current) = (space.join("current"), read(&space.join("current"))?);
        let (number, checksum) = current.split_first_chunk().ok_or_else(|| damaged(&path, "it is cut short"))?;
        let list = space.join(format!("v{}", u64::from_le_bytes(*number)));
        if checksum.first_chunk() != Some(&xxh3_128(&read(&list)?).to_le_bytes()) {
            return Err(damaged(&list, format_args!("its checksum is not the one in {}", path.display())));
        }
    }
    Ok(())
}
