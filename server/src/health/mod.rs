//! Whether the server should take on work.

mod judge;
mod probe;

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

pub use self::judge::{Judge, Load, Memory};
pub use self::probe::{Probe, machine, resident_bytes, threads};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    Stopping,
    Memory,
    Buffers,
    Cpu,
    Disk,
    Inactive,
}

impl Fault {
    pub const ALL: [Self; 6] = [Self::Stopping, Self::Memory, Self::Buffers, Self::Cpu, Self::Disk, Self::Inactive];

    pub fn reason(self) -> &'static str {
        match self {
            Self::Stopping => "the server is shutting down",
            Self::Memory => "the server is short of memory",
            Self::Buffers => "the server's buffers are full",
            Self::Cpu => "the server is overloaded",
            Self::Disk => "the server is short of disk space",
            Self::Inactive => "the node is inactive",
        }
    }
}

/// With any fault, new connections are dropped and requests get 1201. Heartbeats, pushes and the admin API go on.
#[derive(Default)]
pub struct Health(AtomicU8);

impl Health {
    #[inline]
    pub fn fault(&self) -> Option<Fault> {
        Fault::ALL.get(self.0.load(Relaxed).trailing_zeros() as usize).copied()
    }

    pub fn has(&self, fault: Fault) -> bool {
        self.0.load(Relaxed) & 1 << fault as u8 != 0
    }

    /// Logs a change.
    pub fn set(&self, fault: Fault, is_present: bool) {
        if self.has(fault) == is_present {
            return;
        }
        self.0.fetch_xor(1 << fault as u8, Relaxed);
        if is_present {
            tracing::warn!("refusing work: {}", fault.reason());
        } else {
            tracing::info!("no longer refusing work because {}", fault.reason());
        }
    }
}
