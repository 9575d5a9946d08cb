//! From measurements to faults. Each clears only well short of where it began, so that none flaps.

use std::time::{Duration, Instant};

use super::{Fault, Health};
use crate::config::HealthCheck;
use crate::runtime::Budget;

/// A wait for a worker up to this is back-pressure doing its job, and refusing would only lower the goodput.
const LONG_WAIT: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, Debug)]
pub struct Memory {
    pub resident_bytes: u64,
    /// To the process: the least of what the system and its cgroup can still give. Page cache counts as available.
    pub available_bytes: u64,
}

#[derive(Clone, Copy, Debug)]
pub struct Load {
    /// Our own use of the CPU that we may use. That of other processes is no reason to refuse anyone.
    pub cpu_percentage: usize,
    /// The longest that input has lately waited for a worker.
    pub wait: Duration,
    pub buffers_lent_percentage: usize,
    pub free_disk_bytes: u64,
}

pub struct Judge<'a> {
    settings: &'a HealthCheck,
    budget: Budget,
    last_short_of_memory: Option<Instant>,
    /// Checks in a row that found overload, and that found the pools full.
    streaks: [u32; 2],
}

impl<'a> Judge<'a> {
    pub fn new(settings: &'a HealthCheck, budget: Budget) -> Self {
        Self { settings, budget, last_short_of_memory: None, streaks: [0; 2] }
    }

    pub fn interval(&self) -> Duration {
        Duration::from_secs(self.settings.check_interval_seconds.0 as u64)
    }

    pub fn on_memory(&mut self, health: &Health, memory: Memory, now: Instant) {
        let reserve = self.settings.min_free_system_memory_bytes.min(self.budget.part(8) as u64);
        let ceiling = self.budget.limit_bytes / 100 * self.settings.max_available_memory_percentage.0 as u64;
        let margin = if health.has(Fault::Memory) { reserve / 2 } else { 0 };
        if memory.available_bytes <= reserve + margin || memory.resident_bytes + margin >= ceiling {
            self.last_short_of_memory = Some(now);
        }
        health.set(Fault::Memory, self.last_short_of_memory.is_some_and(|last| now < last + self.interval()));
    }

    pub fn on_load(&mut self, health: &Health, load: Load) {
        let is_overloaded = match health.has(Fault::Cpu) {
            true => load.wait > LONG_WAIT / 10,
            false => load.wait > LONG_WAIT && load.cpu_percentage > self.settings.unhealthy_load_threshold_percentage.0,
        };
        let most_lent = self.settings.max_available_direct_memory_percentage.0;
        let is_full = load.buffers_lent_percentage > if health.has(Fault::Buffers) { most_lent / 2 } else { most_lent };
        for ((fault, is_seen), streak) in
            [(Fault::Cpu, is_overloaded), (Fault::Buffers, is_full)].into_iter().zip(&mut self.streaks)
        {
            *streak = if is_seen { streak.saturating_add(1) } else { 0 };
            health.set(fault, *streak > self.settings.retries);
        }
        let least = self.settings.min_free_disk_bytes;
        let margin = if health.has(Fault::Disk) { least / 4 } else { 0 };
        health.set(Fault::Disk, load.free_disk_bytes < least.saturating_add(margin));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MIB: u64 = 1 << 20;
    const CALM: Load =
        Load { cpu_percentage: 0, wait: Duration::ZERO, buffers_lent_percentage: 0, free_disk_bytes: 1 << 40 };

    #[test]
    fn memory_fails_at_once_and_recovers_only_with_room_and_time_to_spare() {
        let (settings, health, start) = (HealthCheck::default(), Health::default(), Instant::now());
        let mut judge = Judge::new(&settings, Budget { limit_bytes: 64 * MIB, workers: 2 });
        for (second, resident, available, is_short) in [
            (0, 30, 9, false),
            (1, 30, 8, true),
            (2, 30, 30, true),
            (9, 30, 11, true),
            (11, 30, 13, true),
            (12, 30, 13, false),
            (13, 61, 1000, true),
        ] {
            let memory = Memory { resident_bytes: resident * MIB, available_bytes: available * MIB };
            judge.on_memory(&health, memory, start + Duration::from_secs(second));
            assert_eq!(health.fault(), is_short.then_some(Fault::Memory), "at {second} s");
        }
    }

    #[test]
    fn overload_needs_our_own_cpu_and_long_queues_for_many_checks() {
        let (settings, health) = (HealthCheck::default(), Health::default());
        let mut judge = Judge::new(&settings, Budget { limit_bytes: 1 << 40, workers: 2 });
        let long = Duration::from_secs(6);
        for (load, times, expected) in [
            (Load { cpu_percentage: 100, ..CALM }, 100, None),
            (Load { cpu_percentage: 20, wait: long, ..CALM }, 100, None),
            (Load { cpu_percentage: 100, wait: long, ..CALM }, 5, None),
            (Load { cpu_percentage: 100, wait: long, ..CALM }, 1, Some(Fault::Cpu)),
            (Load { cpu_percentage: 50, wait: long / 2, ..CALM }, 9, Some(Fault::Cpu)),
            (Load { buffers_lent_percentage: 100, ..CALM }, 5, None),
            (Load { buffers_lent_percentage: 100, ..CALM }, 1, Some(Fault::Buffers)),
            (Load { free_disk_bytes: 127 * MIB, ..CALM }, 1, Some(Fault::Disk)),
            (Load { free_disk_bytes: 140 * MIB, ..CALM }, 9, Some(Fault::Disk)),
            (CALM, 1, None),
        ] {
            (0..times).for_each(|_| judge.on_load(&health, load));
            assert_eq!(health.fault(), expected, "{load:?}");
        }
    }
}
