//! Limits of the process.

use std::io;

/// Each connection is a descriptor, and the usual soft limit is 1,024.
#[expect(unsafe_code)]
pub fn raise_open_file_limit() -> io::Result<()> {
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: a system call that writes only to `limit`.
    if unsafe { libc::getrlimit(libc::RLIMIT_NOFILE, &mut limit) } == 0 {
        limit.rlim_cur = limit.rlim_max;
        // SAFETY: a system call that only reads `limit`.
        if unsafe { libc::setrlimit(libc::RLIMIT_NOFILE, &limit) } == 0 {
            return Ok(());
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
    for (parameter, bytes) in [(libc::M_MMAP_THRESHOLD, 4 << 20), (libc::M_TRIM_THRESHOLD, 4 << 20)] {
        #[expect(unsafe_code)]
        // SAFETY: a C call that takes two integers, and locks what it changes.
        unsafe {
            libc::mallopt(parameter, bytes)
        };
    }
}
