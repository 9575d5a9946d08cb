//! Copying a store that may be in use, with no help from its server.
//!
//! Tables never change, and the log only grows. So the files of one moment, held open, are what a crash at that
//! moment would leave, and the copy opens as after a crash.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::vetting::is_journal;
use super::{At, folder, unavailable};
use crate::runtime::{create_dir_durably, folder_of, sync_dir};
use crate::store::{Result, blobs};

const MAX_ATTEMPTS: usize = 1000;
const PIECE_BYTES: u64 = 16 << 20;

/// Each file's inode, and `None` for a folder.
type Listing = BTreeMap<PathBuf, Option<u64>>;

fn list(folder: &Path, found: &mut Listing) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let (path, metadata) = entry.and_then(|it| Ok((it.path(), it.metadata()?)))?;
        found.insert(path.clone(), metadata.is_file().then(|| metadata.ino()));
        if metadata.is_dir() {
            list(&path, found)?;
        }
    }
    Ok(())
}

/// A folder, or a file with its length.
type Held = (PathBuf, Option<(File, u64)>);

/// fjall makes its journal long at once, and we put nothing into it. `None` if a file has come or gone meanwhile.
fn hold(root: &Path) -> io::Result<Option<Vec<Held>>> {
    let listing = || {
        let mut found = Listing::from([(root.into(), None)]);
        list(root, &mut found).map(|()| found)
    };
    let open = |path: &Path| {
        File::open(path).and_then(|file| {
            file.metadata().map(|it| (file, if it.blocks() == 0 && is_journal(path) { 0 } else { it.len() }))
        })
    };
    let before = listing()?;
    let held = before.iter().map(|(path, inode)| Ok((path.clone(), inode.map(|_| open(path)).transpose()?)));
    let held = held.collect::<io::Result<_>>()?;
    Ok((listing()? == before).then_some(held))
}

pub(in crate::store) fn copy(data_dir: &Path, target: &Path, mut on_progress: impl FnMut(u64, u64, &str)) -> Result {
    let root = folder::root(data_dir);
    folder::read_marker(&root)?;
    // Blobs are too many to hold. So all but the very newest are copied before that moment, and those just after it.
    let mut copy_blobs = || blobs::copy_new(data_dir, target, |count, total| on_progress(count, total, "files"));
    copy_blobs().and_then(|()| copy_blobs())?;
    let is_passing = |error: &io::Error| error.kind() == ErrorKind::NotFound;
    let attempt = |_| hold(&root).or_else(|error| if is_passing(&error) { Ok(None) } else { Err(error) }).transpose();
    let held = (0..MAX_ATTEMPTS).find_map(attempt).ok_or(unavailable(&root, "its files keep changing"))?.at(&root)?;
    copy_blobs()?;
    let (total, mut copied) = (held.iter().flat_map(|(_, file)| file).map(|(_, length)| length).sum(), 0);
    for (path, file) in held {
        let new = target.join(path.strip_prefix(data_dir).unwrap_or(&path));
        let Some((file, length)) = file else {
            create_dir_durably(&new).at(&new)?;
            continue;
        };
        let (mut rest, mut copy) = (file.take(length), File::create(&new).at(&new)?);
        while let count @ 1.. = io::copy(&mut rest.by_ref().take(PIECE_BYTES), &mut copy).at(&new)? {
            copied += count;
            on_progress(copied, total, "bytes of the log and the tables");
        }
        copy.sync_all().and_then(|()| sync_dir(folder_of(&new))).at(&new)?;
    }
    Ok(())
}
