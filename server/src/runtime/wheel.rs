//! A timer wheel for massed deadlines that are often put off and seldom reached.

use std::time::{Duration, Instant};

const TICK: Duration = Duration::from_millis(250);
const SLOTS: u32 = 256;
const NEVER: u32 = u32::MAX;

/// One deadline, kept by its owner. Putting it off is a single store.
#[derive(Clone, Copy)]
pub struct Timer {
    deadline: u32,
    /// The tick at which the wheel next looks at it. Entries for other ticks are stale.
    visit: u32,
}

impl Default for Timer {
    fn default() -> Self {
        Self { deadline: NEVER, visit: NEVER }
    }
}

pub struct Wheel<K> {
    start: Instant,
    /// The tick that the clock shows.
    now: u32,
    /// The tick whose slot is being emptied. It trails `now` only after a stall.
    cursor: u32,
    slots: Vec<Vec<K>>,
}

impl<K> Wheel<K> {
    pub fn new(start: Instant) -> Self {
        Self { start, now: 0, cursor: 0, slots: (0..SLOTS).map(|_| Vec::new()).collect() }
    }

    /// Tells the time, and returns whether a tick has passed.
    pub fn advance(&mut self, now: Instant) -> bool {
        let tick = (now.duration_since(self.start).as_millis() / TICK.as_millis()) as u32;
        std::mem::replace(&mut self.now, tick) != tick
    }

    pub fn next_tick(&self) -> Instant {
        self.start + TICK * (self.now + 1)
    }

    /// Replaces the deadline. It never comes early, and at most two ticks late.
    #[inline]
    pub fn set(&mut self, timer: &mut Timer, key: K, after: Option<Duration>) {
        let ticks = |after: Duration| (after.as_millis() as u64).div_ceil(TICK.as_millis() as u64);
        timer.deadline =
            after.and_then(|after| (u64::from(self.now) + ticks(after) + 1).try_into().ok()).unwrap_or(NEVER);
        if timer.deadline < timer.visit {
            self.enter(timer, key);
        }
    }

    fn enter(&mut self, timer: &mut Timer, key: K) {
        timer.visit = timer.deadline.min(self.cursor + SLOTS - 1);
        self.slots[(timer.visit % SLOTS) as usize].push(key);
    }

    /// The next key to look at. Pass it to [`Self::has_expired`] with its timer, if it still has one.
    pub fn pop(&mut self) -> Option<K> {
        loop {
            let slot = &mut self.slots[(self.cursor % SLOTS) as usize];
            if let Some(key) = slot.pop() {
                return Some(key);
            }
            if self.cursor == self.now {
                return None;
            }
            slot.shrink_to_fit();
            self.cursor += 1;
        }
    }

    pub fn has_expired(&mut self, timer: &mut Timer, key: K) -> bool {
        if timer.visit != self.cursor {
            return false;
        }
        let has_expired = timer.deadline <= self.now;
        if has_expired || timer.deadline == NEVER {
            *timer = Timer::default();
        } else {
            self.enter(timer, key);
        }
        has_expired
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_deadline_fires_once_and_on_time_however_it_is_moved() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut now = Instant::now();
        let mut wheel = Wheel::new(now);
        let mut timers = [(Timer::default(), None::<Instant>); 50];
        let mut fired = 0;
        for _ in 0..20_000 {
            let is_stall = random.u8(..) == 0;
            now += Duration::from_millis(random.u64(..if is_stall { 200_000 } else { 1000 }));
            wheel.advance(now);
            let key = random.usize(..timers.len());
            let after = (random.u8(..10) > 0).then(|| Duration::from_millis(random.u64(..100_000) >> random.u8(..8)));
            wheel.set(&mut timers[key].0, key, after);
            timers[key].1 = after.map(|after| now + after);
            while let Some(key) = wheel.pop() {
                if wheel.has_expired(&mut timers[key].0, key) {
                    assert!(timers[key].1.take().unwrap() <= now);
                    fired += 1;
                }
            }
            assert!(timers.iter().filter_map(|(_, due)| *due).all(|due| now < due + 2 * TICK));
        }
        assert!(fired > 5000);
    }
}
