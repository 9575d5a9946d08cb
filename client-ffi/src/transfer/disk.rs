//! The file that an upload reads, and the one that a download writes.

use std::fs::{self, File, Metadata};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use smol::future;

use super::PIECE_BYTES;
use crate::{Error, Result};

fn failure(error: io::Error) -> Error {
    Error::File(error.into())
}

/// Opening a pipe could block for good, and a device must not be replaced.
fn regular(metadata: Metadata) -> Result<Metadata> {
    metadata.is_file().then_some(metadata).ok_or_else(|| failure(io::Error::other("it is not a regular file")))
}

pub(super) struct Source {
    file: File,
    pub unread: u64,
    piece: Vec<u8>,
}

impl Source {
    pub fn open(path: &Path) -> Result<Self> {
        regular(fs::metadata(path).map_err(failure)?)?;
        let file = File::open(path).map_err(failure)?;
        Ok(Self { unread: file.metadata().map_err(failure)?.len(), file, piece: Vec::new() })
    }

    /// It ends at the length that the file had when it was opened, since that has been announced.
    pub fn next_piece(&mut self) -> Result<Option<&[u8]>> {
        self.piece.resize(self.unread.min(PIECE_BYTES as u64) as usize, 0);
        self.file.read_exact(&mut self.piece).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => failure(io::Error::other("it has shrunk during the upload")),
            _ => failure(error),
        })?;
        self.unread -= self.piece.len() as u64;
        Ok(Some(&*self.piece).filter(|piece| !piece.is_empty()))
    }
}

/// It lies beside its destination, so that a rename can move it. Dropping it removes it.
pub(super) struct Draft {
    file: File,
    path: PathBuf,
    destination: PathBuf,
}

impl Draft {
    pub fn create(destination: PathBuf, name: String) -> Result<Self> {
        let old = fs::metadata(&destination).ok().map(regular).transpose()?;
        let path = destination.with_file_name(format!(".{name}.part"));
        let draft = Self { file: File::create_new(&path).map_err(failure)?, path, destination };
        // A private file stays private, where the file system has permissions.
        let _ = old.map(|old| draft.file.set_permissions(old.permissions()));
        Ok(draft)
    }

    pub fn write(&mut self, piece: &[u8]) -> Result {
        self.file.write_all(piece).map_err(failure)
    }

    pub async fn keep(self) -> Result {
        // Or a power cut could leave part of the file under its final name.
        self.file.sync_data().map_err(failure)?;
        // That may have taken long, and a cancel takes effect here.
        future::yield_now().await;
        fs::rename(&self.path, &self.destination).map_err(failure)
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}
