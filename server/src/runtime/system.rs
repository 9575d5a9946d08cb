//! What the process asks of the kernel and of the allocator.

use std::io;

/// Each connection is a descriptor, and the usual soft limit is 1,024. Returns the new limit.
#[expect(unsafe_code)]
pub fn raise_open_file_limit() -> io::Result<u64> {
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: a system call that writes only to `limit`.
    if unsafe { libc::getrlimit(libc::RLIMIT_NOFILE, &mut limit) } == 0 {
        limit.rlim_cur = limit.rlim_max;
        // SAFETY: a system call that only reads `limit`.
        if unsafe { libc::setrlimit(libc::RLIMIT_NOFILE, &limit) } == 0 {
            return Ok(limit.rlim_cur);
        }
    }
    Err(io::Error::last_os_error())
}

/// Makes glibc give large blocks back to the system when they are freed.
///
/// Left alone it raises its threshold to the largest block ever freed, and then keeps a password hash's 19 MiB on
/// every thread that has made one.
pub fn tune_allocator() {
    #[cfg(target_env = "gnu")]
    for (parameter, bytes) in [(libc::M_MMAP_THRESHOLD, 4 << 20), (libc::M_TRIM_THRESHOLD, 1 << 20)] {
        #[expect(unsafe_code)]
        // SAFETY: a C call that takes two integers, and locks what it changes.
        unsafe {
            libc::mallopt(parameter, bytes)
        };
    }
}

/// Asks that this thread, when woken, wait for a core instead of taking one from a running thread.
///
/// Its share of the CPU stays the same. It finds more work per turn, and the two keep their CPU caches.
pub fn schedule_in_batches() {
    #[cfg(target_os = "linux")]
    #[expect(unsafe_code)]
    // SAFETY: a system call that only reads the parameter, for which all zeros is valid. A refusal does no harm.
    unsafe {
        libc::sched_setscheduler(0, libc::SCHED_BATCH, &std::mem::zeroed())
    };
}

/// A large block for brief use. In small pages, faulting it in would add half to the cost of a password hash.
pub fn scratch<T: Clone>(value: T, count: usize) -> Vec<T> {
    let mut block = Vec::<T>::with_capacity(count);
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let start = block.as_mut_ptr().cast::<u8>();
        let skip = start.align_offset(HUGE_PAGE);
        let length = (count * size_of::<T>()).saturating_sub(skip) / HUGE_PAGE * HUGE_PAGE;
        #[expect(unsafe_code)]
        // SAFETY: a system call on pages inside `block`. The advice changes no content, and a refusal does no harm.
        unsafe {
            libc::madvise(start.wrapping_add(skip).cast(), length, libc::MADV_HUGEPAGE)
        };
    }
    block.resize(count, value);
    block
}

/// Gives the allocator's free pages back to the system.
pub fn release_memory() {
    #[cfg(target_env = "gnu")]
    #[expect(unsafe_code)]
    // SAFETY: a C call that takes an integer, and locks what it changes.
    unsafe {
        libc::malloc_trim(0)
    };
}

#[derive(Default)]
pub struct DiskBytes {
    pub total: u64,
    /// For us.
    pub free: u64,
}

/// Of the file system that holds `path`.
#[expect(unsafe_code)]
pub fn disk_bytes(path: &std::path::Path) -> io::Result<DiskBytes> {
    let folder = std::fs::File::open(path)?;
    // SAFETY: a system call on an open descriptor that writes only to `stats`, for which all zeros is valid.
    let (status, stats) = unsafe {
        let mut stats: libc::statvfs = std::mem::zeroed();
        (libc::fstatvfs(std::os::fd::AsRawFd::as_raw_fd(&folder), &mut stats), stats)
    };
    let [total, free] = [stats.f_blocks, stats.f_bavail].map(|blocks| blocks.saturating_mul(stats.f_frsize));
    if status == 0 { Ok(DiskBytes { total, free }) } else { Err(io::Error::last_os_error()) }
}
