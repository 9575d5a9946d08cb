//! The bytes of uploaded files. Each piece is followed by its checksum, so that damage is never served.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use bytes::Bytes;
use tempfile::NamedTempFile;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{At, damaged};
use crate::model::Blob;
use crate::runtime::{Compute, create_dir_durably, sync_dir};
use crate::store::Result;

const PIECE_BYTES: usize = 64 << 10;
const CHECKSUM_BYTES: usize = 8;
/// So that no one sync takes long.
const PIECES_PER_SYNC: u64 = 256;

pub struct Blobs {
    root: PathBuf,
    compute: Compute,
}

fn checksum(piece: &[u8], blob: i64, number: u64) -> [u8; CHECKSUM_BYTES] {
    xxh3_64_with_seed(piece, blob as u64 ^ number).to_le_bytes()
}

impl Blobs {
    /// The store must be locked.
    pub(in crate::store) fn open(data_dir: &Path, compute: Compute) -> Result<Self> {
        let blobs = Self { root: data_dir.join("files"), compute };
        ignore_absence(fs::remove_dir_all(blobs.incoming())).at(&blobs.incoming()).map(|()| blobs)
    }

    fn incoming(&self) -> PathBuf {
        self.root.join("incoming")
    }

    fn path(&self, id: i64) -> PathBuf {
        self.root.join(format!("{:02x}/{id:016x}", id as u8))
    }

    pub async fn create(&self, id: i64) -> Result<BlobWriter<'_>> {
        let folder = self.incoming();
        let create = move || create_dir_durably(&folder).and_then(|()| NamedTempFile::new_in(&folder)).at(&folder);
        let file = self.compute.run(create).await??;
        Ok(BlobWriter { blobs: self, file, blob: Blob { id, size: 0 }, piece: Vec::new() })
    }

    /// `None` if it is not there.
    pub async fn read(&self, blob: Blob) -> Result<Option<BlobReader>> {
        let path = self.path(blob.id);
        let open = move || match File::open(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            opened => opened.at(&path).map(|file| Some(BlobReader { file, path, blob })),
        };
        self.compute.run(open).await?
    }

    pub fn missing(&self, blob: Blob) -> crate::store::Error {
        damaged(&self.path(blob.id), "it is missing")
    }

    pub async fn remove(&self, id: i64) -> Result {
        let path = self.path(id);
        let remove = move || ignore_absence(fs::remove_file(&path).and_then(|()| sync_dir(folder_of(&path)))).at(&path);
        self.compute.run(remove).await?
    }
}

fn ignore_absence(done: io::Result<()>) -> io::Result<()> {
    done.or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// Dropping it leaves nothing behind. It waits for the disk, so it is for the compute pool.
pub struct BlobWriter<'a> {
    blobs: &'a Blobs,
    file: NamedTempFile,
    blob: Blob,
    piece: Vec<u8>,
}

impl BlobWriter<'_> {
    pub fn blob(&self) -> Blob {
        self.blob
    }

    pub async fn write(&mut self, mut bytes: &[u8]) -> Result {
        while !bytes.is_empty() {
            let (some, rest) = bytes.split_at(bytes.len().min(PIECE_BYTES - self.piece.len()));
            self.piece.reserve_exact(PIECE_BYTES + CHECKSUM_BYTES - self.piece.len());
            self.piece.extend_from_slice(some);
            (self.blob.size, bytes) = (self.blob.size + some.len() as u64, rest);
            if self.piece.len() == PIECE_BYTES && (self.end_piece()? + 1) % PIECES_PER_SYNC == 0 {
                let file = self.file.as_file().try_clone().at(self.file.path())?;
                self.blobs.compute.run_slow(move || file.sync_data()).await?.at(self.file.path())?;
            }
        }
        Ok(())
    }

    /// Returns its number.
    fn end_piece(&mut self) -> Result<u64> {
        let number = (self.blob.size - 1) / PIECE_BYTES as u64;
        self.piece.extend(checksum(&self.piece, self.blob.id, number));
        self.file.write_all(&self.piece).at(self.file.path())?;
        self.piece.clear();
        Ok(number)
    }

    /// Once it returns, the blob is on disk under its id.
    pub async fn keep(mut self) -> Result {
        if !self.piece.is_empty() {
            self.end_piece()?;
        }
        let (file, path) = (self.file, self.blobs.path(self.blob.id));
        let keep = move || {
            let (folder, synced) = (folder_of(&path), file.as_file().sync_data());
            let moved = synced.and_then(|()| create_dir_durably(folder)).and_then(|()| Ok(file.persist(&path)?));
            moved.and_then(|_| sync_dir(folder)).at(&path)
        };
        self.blobs.compute.run_slow(keep).await?
    }
}

/// It waits for the disk, so it is for the compute pool.
pub struct BlobReader {
    file: File,
    path: PathBuf,
    blob: Blob,
}

impl BlobReader {
    /// Some bytes from an offset within the blob.
    pub fn read_at(&self, offset: u64) -> Result<Bytes> {
        let (number, skipped) = (offset / PIECE_BYTES as u64, offset % PIECE_BYTES as u64);
        let length = self.blob.size.saturating_sub(offset - skipped).min(PIECE_BYTES as u64) as usize;
        let mut piece = vec![0; length + CHECKSUM_BYTES];
        match self.file.read_exact_at(&mut piece, number * (PIECE_BYTES + CHECKSUM_BYTES) as u64) {
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => Err(damaged(&self.path, "it is cut short")),
            Err(error) => Err(error).at(&self.path),
            Ok(()) if piece[length..] != checksum(&piece[..length], self.blob.id, number) => {
                Err(damaged(&self.path, "a checksum is wrong"))
            }
            Ok(()) => Ok(Bytes::from(piece).slice(length.min(skipped as usize)..length)),
        }
    }
}
