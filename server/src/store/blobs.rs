//! The bytes of uploaded files. On disk each piece is followed by its checksum, so that damage is never served.
//!
//! In a cluster an upload goes to disk too, and from there to GridFS once it is whole.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bytes::Bytes;
use tempfile::NamedTempFile;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Error;
#[cfg(feature = "cluster")]
use super::Mongo;
use super::disk::{At, damaged};
use crate::model::Blob;
use crate::runtime::{
    Compute, create_dir_durably, create_dir_within, folder_of, ignore_absence, remove_durably, sync_dir,
};
use crate::store::Result;

const FOLDER: &str = "files";
pub(super) const PIECE_BYTES: usize = 64 << 10;
const CHECKSUM_BYTES: usize = 8;
/// So that no one sync takes long.
const PIECES_PER_SYNC: u64 = 256;

pub struct Blobs {
    root: PathBuf,
    compute: Compute,
    #[cfg(feature = "cluster")]
    pub(super) grid: Option<Arc<Mongo>>,
}

fn path_in(root: &Path, id: i64) -> PathBuf {
    root.join(format!("{:02x}/{id:016x}", id as u8))
}

fn ids_in(root: &Path) -> io::Result<Vec<i64>> {
    let mut ids = Vec::new();
    for folder in (0..=u8::MAX).map(|it| root.join(format!("{it:02x}"))).filter(|it| it.exists()) {
        for file in fs::read_dir(folder)? {
            ids.extend(
                file?.file_name().to_str().and_then(|name| u64::from_str_radix(name, 16).ok()).map(|id| id as i64),
            );
        }
    }
    Ok(ids)
}

/// Those of one data folder that another lacks. `on_progress` gets their count so far, and the total.
pub(super) fn copy_new(data_dir: &Path, target: &Path, mut on_progress: impl FnMut(u64, u64)) -> Result {
    let [old, new] = [data_dir, target].map(|it| it.join(FOLDER));
    let mut ids = ids_in(&old).at(&old)?;
    ids.retain(|id| !path_in(&new, *id).exists());
    for (count, &id) in (1..).zip(&ids) {
        let (from, to) = (path_in(&old, id), path_in(&new, id));
        let mut source = match File::open(&from) {
            Err(error) if error.kind() == ErrorKind::NotFound => continue,
            opened => opened.at(&from)?,
        };
        let mut copy = create_dir_durably(folder_of(&to)).and_then(|()| File::create(&to)).at(&to)?;
        io::copy(&mut source, &mut copy)
            .and_then(|_| copy.sync_data())
            .and_then(|()| sync_dir(folder_of(&to)))
            .at(&to)?;
        on_progress(count, ids.len() as u64);
    }
    Ok(())
}

fn checksum(piece: &[u8], blob: i64, number: u64) -> [u8; CHECKSUM_BYTES] {
    xxh3_64_with_seed(piece, blob as u64 ^ number).to_le_bytes()
}

impl Blobs {
    /// The store must be locked.
    pub(super) fn open(data_dir: &Path, compute: Compute) -> Result<Self> {
        let blobs = Self {
            root: data_dir.join(FOLDER),
            compute,
            #[cfg(feature = "cluster")]
            grid: None,
        };
        ignore_absence(fs::remove_dir_all(blobs.incoming())).at(&blobs.incoming()).map(|()| blobs)
    }

    fn are_on_disk(&self) -> bool {
        cfg_select! {
            feature = "cluster" => self.grid.is_none(),
            _ => true,
        }
    }

    fn incoming(&self) -> PathBuf {
        self.root.join("incoming")
    }

    fn path(&self, id: i64) -> PathBuf {
        path_in(&self.root, id)
    }

    pub async fn create(&self, id: i64) -> Result<BlobWriter<'_>> {
        let folder = self.incoming();
        let create = move || create_dir_durably(&folder).and_then(|()| NamedTempFile::new_in(&folder)).at(&folder);
        let file = self.compute.run(create).await??;
        Ok(BlobWriter { blobs: self, file, blob: Blob { id, size: 0 }, piece: Vec::new() })
    }

    /// `None` if it is not there.
    pub async fn read(&self, blob: Blob) -> Result<Option<BlobReader>> {
        #[cfg(feature = "cluster")]
        if let Some(mongo) = &self.grid {
            return Ok(mongo
                .has_file(blob.id)
                .await?
                .then(|| BlobReader { blob, place: Place::GridFs(mongo.clone()) }));
        }
        let path = self.path(blob.id);
        let open = move || match File::open(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            opened => opened.at(&path).map(|file| Some(BlobReader { blob, place: Place::Disk(file, path) })),
        };
        self.compute.run(open).await?
    }

    /// Of those on disk.
    pub fn ids(&self) -> Result<Vec<i64>> {
        ids_in(&self.root).at(&self.root)
    }

    pub fn missing(&self, blob: Blob) -> Error {
        #[cfg(feature = "cluster")]
        if self.grid.is_some() {
            return Mongo::incomplete(blob);
        }
        damaged(&self.path(blob.id), "it is missing")
    }

    pub async fn remove(&self, id: i64) -> Result {
        #[cfg(feature = "cluster")]
        if let Some(mongo) = &self.grid {
            return mongo.remove_file(id).await;
        }
        let path = self.path(id);
        self.compute.run(move || remove_durably(&path).at(&path)).await?
    }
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
            if self.piece.len() == PIECE_BYTES
                && (self.end_piece()? + 1) % PIECES_PER_SYNC == 0
                && self.blobs.are_on_disk()
            {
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
        #[cfg(feature = "cluster")]
        if let Some(mongo) = &self.blobs.grid {
            return mongo
                .write_file(self.blob, |at| read_piece(self.file.as_file(), self.file.path(), self.blob, at))
                .await;
        }
        let (file, path, root) = (self.file, self.blobs.path(self.blob.id), self.blobs.root.clone());
        let keep = move || {
            let (folder, synced) = (folder_of(&path), file.as_file().sync_data());
            let made = synced.and_then(|()| create_dir_within(folder_of(&root), folder));
            made.and_then(|()| Ok(file.persist(&path)?)).and_then(|_| sync_dir(folder)).at(&path)
        };
        self.blobs.compute.run_slow(keep).await?
    }
}

/// It waits for the disk, so it is for the compute pool.
pub struct BlobReader {
    blob: Blob,
    place: Place,
}

enum Place {
    Disk(File, PathBuf),
    #[cfg(feature = "cluster")]
    GridFs(Arc<Mongo>),
}

impl BlobReader {
    /// Some bytes from an offset within the blob.
    pub async fn read_at(&self, offset: u64) -> Result<Bytes> {
        match &self.place {
            Place::Disk(file, path) => read_piece(file, path, self.blob, offset),
            #[cfg(feature = "cluster")]
            Place::GridFs(grid) => grid.read_file(self.blob, offset).await,
        }
    }
}

fn read_piece(file: &File, path: &Path, blob: Blob, offset: u64) -> Result<Bytes> {
    let (number, skipped) = (offset / PIECE_BYTES as u64, offset % PIECE_BYTES as u64);
    let length = blob.size.saturating_sub(offset - skipped).min(PIECE_BYTES as u64) as usize;
    let mut piece = vec![0; length + CHECKSUM_BYTES];
    match file.read_exact_at(&mut piece, number * (PIECE_BYTES + CHECKSUM_BYTES) as u64) {
        Err(error) if error.kind() == ErrorKind::UnexpectedEof => Err(damaged(path, "it is cut short")),
        Err(error) => Err(error).at(path),
        Ok(()) if piece[length..] != checksum(&piece[..length], blob.id, number) => {
            Err(damaged(path, "a checksum is wrong"))
        }
        Ok(()) => Ok(Bytes::from(piece).slice(length.min(skipped as usize)..length)),
    }
}
