//! Trading a little latency for fewer system calls, and only under load.
//!
//! A write costs about as much for twenty frames as for one, and so does a sync. A worker with many connections to
//! write to therefore first waits for the commits in flight, whose frames then share those writes, and afterwards
//! rests while requests gather. Both pauses grow with the number of connections, so a quiet server has neither.
//! `docs/performance.md` has the effect.

use std::time::{Duration, Instant};

const FEWEST_CONNECTIONS: usize = 8;
/// About four times what the write itself costs.
const PAUSE_PER_CONNECTION: Duration = Duration::from_micros(25);
const MAX_PAUSE: Duration = Duration::from_millis(4);

#[derive(Default)]
pub(super) struct Pace {
    held_since: Option<Instant>,
}

#[derive(Debug, PartialEq)]
pub(super) enum Step {
    /// Go on serving, and ask again by then.
    HoldUntil(Instant),
    /// Write, and then rest for so long.
    Flush(Duration),
}

impl Pace {
    pub(super) fn step(&mut self, now: Instant, connections: usize, is_more_coming: bool) -> Step {
        let pause = match connections {
            ..FEWEST_CONNECTIONS => Duration::ZERO,
            _ => PAUSE_PER_CONNECTION * connections as u32,
        };
        let since = self.held_since.take().unwrap_or(now);
        let until = since + pause.min(MAX_PAUSE);
        if is_more_coming && now < until {
            self.held_since = Some(since);
            return Step::HoldUntil(until);
        }
        // A longer rest saves no more, and costs 50 users a quarter of their throughput.
        Step::Flush((pause / 2).min(MAX_PAUSE))
    }
}

#[test]
fn only_many_writes_wait_and_never_past_the_limit() {
    let (mut pace, start) = (Pace::default(), Instant::now());
    assert_eq!(pace.step(start, 2, true), Step::Flush(Duration::ZERO));
    assert_eq!(pace.step(start, 80, false), Step::Flush(Duration::from_millis(1)));
    assert_eq!(pace.step(start, 500, false), Step::Flush(MAX_PAUSE));
    assert_eq!(pace.step(start, 40, true), Step::HoldUntil(start + Duration::from_millis(1)));
    assert_eq!(pace.step(start + Duration::from_millis(1), 9000, true), Step::HoldUntil(start + MAX_PAUSE));
    assert_eq!(pace.step(start + MAX_PAUSE, 9000, true), Step::Flush(MAX_PAUSE));
}
