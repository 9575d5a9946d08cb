//! The memory limit, which the bounds of queues and caches follow.

/// With this much for each worker, every bound has its full size.
const AMPLE_BYTES_PER_WORKER: u64 = 256 << 20;

#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub limit_bytes: u64,
    pub workers: usize,
}

impl Budget {
    /// A bound of `full_bytes`, shrunk in proportion when memory is not ample, but not below a sixteenth.
    pub fn scale(self, full_bytes: usize) -> usize {
        let sixteenths = self.limit_bytes / (AMPLE_BYTES_PER_WORKER / 16 * self.workers.max(2) as u64);
        full_bytes / 16 * sixteenths.clamp(1, 16) as usize
    }

    /// One of so many equal parts of the limit.
    pub fn part(self, parts: usize) -> usize {
        (self.limit_bytes / parts as u64) as usize
    }
}
