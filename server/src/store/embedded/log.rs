//! Appending to the log, and finding its end again after a crash.
//!
//! A marker is written only when all before it is synced: that of the next block, or else an empty one, the seal.
//! So bad bytes with a valid marker anywhere after them are damage, and bad bytes with none are a torn write.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::os::unix::fs::FileExt;
use std::sync::Arc;

use super::entry::Block;
use super::segments::Segments;
use super::{At, damaged, unavailable};
use crate::store::{Error, Result};

/// In place of a length, in the marker that ends a file once the next one exists.
const CONTINUED: usize = u32::MAX as usize;

pub(super) struct Log {
    segments: Arc<Segments>,
    segment_bytes: u64,
    file: File,
    file_start: u64,
    /// Where the seal stands, and the next block goes.
    end: u64,
    /// Whether a failed write may have left bytes past `end`.
    needs_repair: bool,
}

impl Log {
    /// Gives `replay` every block from `from` on. The file that holds `from` is checked from its start.
    pub(super) fn recover(
        segments: Arc<Segments>,
        segment_bytes: u64,
        from: u64,
        mut replay: impl FnMut(&Block) -> Result,
    ) -> Result<Self> {
        let mut block = Block::new(segments.checksum);
        let mut end = segments.locate(from).0;
        loop {
            let (file_start, next_start) = segments.locate(end);
            let path = segments.path(file_start);
            let file = File::options().read(true).write(true).open(&path).at(&path)?;
            // After `kill -9` the last block may be whole but only in the page cache, and it is about to count.
            file.sync_data().at(&path)?;
            let mut bytes = BufReader::with_capacity(64 << 10, &file);
            while Some(end) != next_start && block.load(&mut bytes, end).at(&path)? {
                if end >= from {
                    replay(&block)?;
                }
                end = block.end();
            }
            match next_start {
                Some(next) if next == end => continue,
                Some(_) => return Err(segments.damage_at(end)),
                None => {}
            }
            let mut log = Self { segments, segment_bytes, file, file_start, end, needs_repair: true };
            log.check_end(from)?;
            return log.repair().at(&path).map(|()| log);
        }
    }

    /// Fails if what cannot be read is known to have been synced.
    fn check_end(&mut self, checkpoint: u64) -> Result {
        let (path, checksum) = (self.segments.path(self.file_start), self.segments.checksum);
        let mut rest = Vec::new();
        self.file.seek(SeekFrom::Start(self.end - self.file_start)).at(&path)?;
        self.file.read_to_end(&mut rest).at(&path)?;
        if (1..rest.len()).any(|skip| checksum.read_marker(&rest[skip..], self.end + skip as u64).is_some()) {
            return Err(self.segments.damage_at(self.end));
        }
        if self.end < checkpoint || rest == checksum.marker(CONTINUED, self.end) {
            return Err(damaged(&path, "it is cut short, or a later file is missing"));
        }
        if !rest.is_empty() && rest != checksum.marker(0, self.end) {
            tracing::warn!("{}: dropping {} bytes of a write that was never answered", path.display(), rest.len());
        }
        Ok(())
    }

    pub(super) fn end(&self) -> u64 {
        self.end
    }

    /// Success means that the block is on disk. After a failure the log is as it was, and may be tried again.
    pub(super) fn append(&mut self, block: &mut Block) -> Result {
        if self.needs_repair {
            self.repair().map_err(|error| self.explain(error))?;
        }
        if self.end - self.file_start >= self.segment_bytes {
            let full = std::mem::replace(&mut self.file, self.segments.add(self.end)?);
            // Like the seal it is evidence, not data: it shows the loss of the next file.
            let _ = full.write_all_at(&self.segments.checksum.marker(CONTINUED, self.end), self.end - self.file_start);
            self.file_start = self.end;
        }
        let written = self.write(block);
        if written.is_err() {
            // At once, or a crash could bring back a block that was refused. If it fails, the next append retries.
            self.needs_repair = true;
            let _ = self.repair();
        }
        written.map_err(|error| self.explain(error))
    }

    fn explain(&self, error: io::Error) -> Error {
        unavailable(&self.segments.path(self.file_start), error)
    }

    fn write(&mut self, block: &mut Block) -> io::Result<()> {
        self.file.write_all_at(block.finish(), self.end - self.file_start)?;
        self.file.sync_data()?;
        // The seal needs no sync of its own: it is evidence, not data.
        self.seal(block.end())?;
        self.end = block.end();
        Ok(())
    }

    fn seal(&self, end: u64) -> io::Result<()> {
        let seal = self.segments.checksum.marker(0, end);
        self.file.write_all_at(&seal, end - self.file_start)
    }

    fn repair(&mut self) -> io::Result<()> {
        self.file.set_len(self.end - self.file_start)?;
        self.seal(self.end)?;
        self.file.sync_data()?;
        self.needs_repair = false;
        Ok(())
    }
}
