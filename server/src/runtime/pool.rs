//! A worker's read buffers. A read lands in a chunk, and frames are slices that keep the chunk lent.

use std::collections::VecDeque;
use std::io;

use bytes::BytesMut;

const CHUNK_BYTES: usize = 64 << 10;
/// The most that one read takes, so that one connection cannot fill a turn.
const MAX_READ_BYTES: usize = 32 << 10;
const MIN_READ_BYTES: usize = 4 << 10;

pub struct Pool {
    max_chunks: usize,
    /// What is left of each chunk, the one in use last. An earlier one is idle once its last frame is gone.
    chunks: VecDeque<BytesMut>,
    /// Whether a chunk was taken since the last trim.
    is_in_demand: bool,
}

/// Makes the chunk whole again, unless a frame still points into it.
fn reclaim(chunk: &mut BytesMut) -> bool {
    chunk.clear();
    chunk.try_reclaim(CHUNK_BYTES)
}

impl Pool {
    pub fn new(max_bytes: usize) -> Self {
        Self { max_chunks: (max_bytes / CHUNK_BYTES).max(4), chunks: VecDeque::new(), is_in_demand: false }
    }

    /// The bytes that are lent, those that are idle, and the ceiling.
    pub fn usage(&mut self) -> [usize; 3] {
        let idle = self.chunks.iter_mut().rev().skip(1).map(reclaim).filter(|is_idle| *is_idle).count();
        [self.chunks.len() - idle, idle, self.max_chunks].map(|chunks| chunks * CHUNK_BYTES)
    }

    /// Call it before each read. False at the ceiling, until frames are dropped.
    pub fn make_room(&mut self) -> bool {
        if self.chunks.back().is_some_and(|chunk| chunk.len() >= MIN_READ_BYTES) {
            return true;
        }
        self.is_in_demand = true;
        let mut chunk = match self.chunks.iter_mut().position(reclaim).and_then(|idle| self.chunks.remove(idle)) {
            Some(chunk) => chunk,
            None if self.chunks.len() < self.max_chunks => BytesMut::with_capacity(CHUNK_BYTES),
            None => return false,
        };
        chunk.resize(CHUNK_BYTES, 0);
        self.chunks.push_back(chunk);
        true
    }

    pub fn read(&mut self, read: impl FnOnce(&mut [u8]) -> io::Result<usize>) -> io::Result<BytesMut> {
        let chunk = self.chunks.back_mut().ok_or(io::ErrorKind::WouldBlock)?;
        let room = chunk.len().min(MAX_READ_BYTES);
        read(&mut chunk[..room]).map(|count| chunk.split_to(count))
    }

    /// Frees the idle chunks, if none was needed since the last call.
    pub fn trim(&mut self) {
        if !std::mem::take(&mut self.is_in_demand)
            && let Some(in_use) = self.chunks.pop_back()
        {
            self.chunks.retain_mut(|chunk| !reclaim(chunk));
            self.chunks.push_back(in_use);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MAX_CHUNKS: usize = 16;

    fn fill(pool: &mut Pool, byte: u8) -> Option<BytesMut> {
        let read = |room: &mut [u8]| {
            room.fill(byte);
            Ok(room.len())
        };
        pool.make_room().then(|| pool.read(read).unwrap())
    }

    #[test]
    fn a_chunk_is_reused_only_after_its_frames_and_the_pool_has_a_ceiling() {
        let mut pool = Pool::new(MAX_CHUNKS * CHUNK_BYTES);
        let mut frames: Vec<_> = std::iter::from_fn(|| fill(&mut pool, 1)).collect();
        assert_eq!(frames.iter().map(BytesMut::len).sum::<usize>(), MAX_CHUNKS * CHUNK_BYTES);

        frames.drain(10..12);
        for _ in 0..10 {
            assert!(fill(&mut pool, 2).is_some());
        }
        assert!(frames.iter().all(|frame| frame.iter().all(|byte| *byte == 1)));

        frames.truncate(1);
        assert_eq!(pool.usage(), [2, MAX_CHUNKS - 2, MAX_CHUNKS].map(|chunks| chunks * CHUNK_BYTES));
        pool.trim();
        assert_eq!(pool.chunks.len(), MAX_CHUNKS);
        pool.trim();
        assert_eq!(pool.chunks.len(), 2);
    }
}
