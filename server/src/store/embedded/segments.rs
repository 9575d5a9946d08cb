//! The log's files, and reading entries from them. A file is named after the offset of its first byte.

use std::fs::{self, File};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::RwLock;
use quick_cache::sync::Cache;

use super::change::decode_message;
use super::entry::{self, Checksum, Entry};
use super::{At, damaged, unavailable};
use crate::runtime::{remove_durably, sync_dir};
use crate::store::{Error, Located, Result};

const MAX_OPEN_FILES: usize = 64;

pub(super) struct Segments {
    folder: PathBuf,
    pub checksum: Checksum,
    /// Where each file starts, ascending. It is never empty, and each file ends where the next one starts.
    starts: RwLock<Vec<u64>>,
    open_files: Cache<u64, Arc<File>>,
}

fn path_in(folder: &Path, start: u64) -> PathBuf {
    folder.join(format!("{start:020}.log"))
}

/// Makes an empty file for the log from `start` on.
pub(super) fn create(folder: &Path, start: u64) -> Result<File> {
    let path = path_in(folder, start);
    let file = File::options().write(true).create(true).truncate(false).open(&path).at(&path)?;
    sync_dir(folder).at(folder).map(|()| file)
}

impl Segments {
    pub(super) fn open(folder: PathBuf, checksum: Checksum) -> Result<Self> {
        let mut files = Vec::new();
        for file in fs::read_dir(&folder).at(&folder)? {
            let file = file.at(&folder)?;
            if let Some(start) = file.file_name().to_str().and_then(|name| name.strip_suffix(".log")?.parse().ok()) {
                files.push((start, file.metadata().at(&file.path())?.len()));
            }
        }
        files.sort_unstable();
        // After `kill -9` the last file's name may be only in the page cache.
        sync_dir(&folder).at(&folder)?;
        if files.is_empty() {
            return Err(damaged(&path_in(&folder, 0), "it is missing"));
        }
        if let Some(&[(start, size), (next, _)]) = files.windows(2).find(|pair| pair[0].0 + pair[0].1 < pair[1].0) {
            let how = format!("it is cut short, or the next file is missing: {} bytes are gone", next - start - size);
            return Err(damaged(&path_in(&folder, start), how));
        }
        let starts = RwLock::new(files.into_iter().map(|(start, _)| start).collect());
        Ok(Self { folder, checksum, starts, open_files: Cache::new(MAX_OPEN_FILES) })
    }

    /// Reads every entry from one offset to another.
    pub(super) fn verify(&self, span: std::ops::Range<u64>) -> Result {
        let (mut cursor, mut offset) = (Cursor::new(self, 1 << 20), span.start);
        while offset < span.end {
            offset = cursor.read(offset)?.1;
        }
        Ok(())
    }

    /// Fails if the log starts after the offset.
    pub(super) fn check_start(&self, offset: u64) -> Result {
        match self.starts.read()[0] {
            start if start <= offset => Ok(()),
            start => Err(damaged(&self.path(start), "the file before it is missing")),
        }
    }

    /// Deletes the files that end before the offset, oldest first so that no gap can arise.
    pub(super) fn remove_before(&self, offset: u64) -> Result {
        while let (start, Some(end)) = self.locate(0)
            && end <= offset
        {
            remove_durably(&self.path(start)).at(&self.path(start))?;
            self.starts.write().remove(0);
            self.open_files.remove(&start);
        }
        Ok(())
    }

    pub(super) fn path(&self, start: u64) -> PathBuf {
        path_in(&self.folder, start)
    }

    /// Where the file that holds `offset` starts, and where the next one does.
    pub(super) fn locate(&self, offset: u64) -> (u64, Option<u64>) {
        let starts = self.starts.read();
        let next = starts.partition_point(|start| *start <= offset).max(1);
        (starts[next - 1], starts.get(next).copied())
    }

    pub(super) fn add(&self, start: u64) -> Result<File> {
        let file = create(&self.folder, start)?;
        self.starts.write().push(start);
        Ok(file)
    }

    pub(super) fn damage_at(&self, offset: u64) -> Error {
        let (start, _) = self.locate(offset);
        damaged(
            &self.path(start),
            format_args!("what starts at byte {} is not what was written", offset.abs_diff(start)),
        )
    }

    /// Replaces `buffer` by up to `length` bytes from `offset` on.
    fn fill(&self, buffer: &mut Vec<u8>, offset: u64, length: usize) -> Result {
        let (start, next) = self.locate(offset);
        // What follows in a full file is evidence that was never synced, and may be torn.
        let length = next.map_or(length, |next| length.min(next.saturating_sub(offset) as usize));
        if offset < start {
            return Err(unavailable(&self.folder, "the message has just expired"));
        }
        let mut read = || {
            let file = self.open_files.get_or_insert_with(&start, || File::open(self.path(start)).map(Arc::new))?;
            // A damaged length must not become an allocation.
            let length = if length > 1 << 20 { length.min(file.metadata()?.len() as usize) } else { length };
            buffer.resize(length, 0);
            file.read_at(buffer, offset - start).map(|count| buffer.truncate(count))
        };
        read().map_err(|error| unavailable(&self.path(start), error))
    }
}

/// Reads entries that were committed before it was made.
pub(super) struct Cursor<'a> {
    segments: &'a Segments,
    read_ahead: usize,
    buffer: Vec<u8>,
    buffer_start: u64,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(segments: &'a Segments, read_ahead: usize) -> Self {
        Self { segments, read_ahead, buffer: Vec::new(), buffer_start: 0 }
    }

    /// The entry at `offset`, and the offset of the next.
    pub(super) fn read(&mut self, offset: u64) -> Result<(Entry<'_>, u64)> {
        // The first read finds the size, and the second is for an entry larger than the read-ahead.
        for _ in 0..2 {
            match entry::size(self.buffered(offset)) {
                Some(size) if size <= self.buffered(offset).len() => break,
                size => self.segments.fill(&mut self.buffer, offset, size.unwrap_or(0).max(self.read_ahead))?,
            }
            self.buffer_start = offset;
        }
        let bytes = self.buffered(offset);
        let read = self.segments.checksum.read(bytes, offset).zip(entry::size(bytes));
        read.map(|(entry, size)| (entry, offset + size as u64)).ok_or_else(|| self.segments.damage_at(offset))
    }

    /// The state of a message that was logged at `offset`.
    pub(super) fn message(&mut self, offset: u64) -> Result<Located> {
        let segments = self.segments;
        let message = if let Entry::Body(body) = self.read(offset)?.0 { decode_message(body, offset) } else { None };
        message.ok_or_else(|| segments.damage_at(offset))
    }

    fn buffered(&self, offset: u64) -> &[u8] {
        offset.checked_sub(self.buffer_start).and_then(|skip| self.buffer.get(skip as usize..)).unwrap_or_default()
    }
}
