//! Whether the server should take on work.

mod judge;
mod probe;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::time::Instant;

use parking_lot::Mutex;

pub use self::judge::{Judge, Load, Memory};
pub use self::probe::{Probe, machine, resident_bytes, threads};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    Stopping,
    Memory,
    Buffers,
    Cpu,
    Disk,
    Cluster,
    Inactive,
}

impl Fault {
    pub const ALL: [Self; 7] =
        [Self::Stopping, Self::Memory, Self::Buffers, Self::Cpu, Self::Disk, Self::Cluster, Self::Inactive];

    pub fn reason(self) -> &'static str {
        match self {
            Self::Stopping => "the server is shutting down",
            Self::Memory => "the server is short of memory",
            Self::Buffers => "the server's buffers are full",
            Self::Cpu => "the server is overloaded",
            Self::Disk => "the server is short of disk space",
            Self::Cluster => "the node is out of touch with the cluster",
            Self::Inactive => "the node is inactive",
        }
    }
}

/// With any fault, writes get 1201. With a grave one all requests do, and new connections are dropped.
/// Heartbeats, pushes and the admin API go on.
#[derive(Default)]
pub struct Health {
    faults: AtomicU8,
    /// In a cluster. Each request looks at the clock, since after a pause it may come before any timer.
    deadline: OnceLock<Mutex<Instant>>,
}

impl Health {
    #[inline]
    pub fn fault(&self) -> Option<Fault> {
        self.first_of(self.faults.load(Relaxed))
    }

    /// What stops connections, logins and reads too.
    #[inline]
    pub fn grave_fault(&self) -> Option<Fault> {
        self.first_of(self.faults.load(Relaxed) & !(1 << Fault::Disk as u8))
    }

    #[inline]
    fn first_of(&self, faults: u8) -> Option<Fault> {
        let fault = Fault::ALL.get(faults.trailing_zeros() as usize).copied();
        fault.or_else(|| self.is_overdue().then_some(Fault::Cluster))
    }

    pub fn serve_until(&self, deadline: Instant) {
        *self.deadline.get_or_init(|| Mutex::new(deadline)).lock() = deadline;
        self.set(Fault::Cluster, self.is_overdue());
    }

    #[inline]
    pub fn is_overdue(&self) -> bool {
        self.deadline.get().is_some_and(|deadline| *deadline.lock() <= Instant::now())
    }

    pub fn has(&self, fault: Fault) -> bool {
        self.faults.load(Relaxed) & 1 << fault as u8 != 0
    }

    /// Logs a change.
    pub fn set(&self, fault: Fault, is_present: bool) {
        if self.has(fault) == is_present {
            return;
        }
        self.faults.fetch_xor(1 << fault as u8, Relaxed);
        if is_present {
            tracing::warn!("refusing work: {}", fault.reason());
        } else {
            tracing::info!("no longer refusing work because {}", fault.reason());
        }
    }
}
