//! Timeouts and limits.

use std::time::Duration;

use crate::{Error, Result};

/// Keeps every deadline within what an `Instant` can hold.
const LONGEST_DURATION: Duration = Duration::from_secs(365 * 24 * 60 * 60);

/// A client's timeouts and limits. Each is above zero, and no duration is over a year.
#[derive(Clone, Debug)]
pub struct Config {
    /// For connecting and logging in. 30 s.
    pub connect_timeout: Duration,
    /// For a request, from the call on. A send has none: it waits in the outbox. A transfer fails when it has stood
    /// still for this long. 60 s.
    pub request_timeout: Duration,
    /// A connection that owes an answer and is silent for this long is replaced. 15 s.
    pub silence_timeout: Duration,
    /// A heartbeat goes out after this long without a request. Keep it under the server's idle limit. 120 s.
    pub heartbeat_interval: Duration,
    /// The wait before a reconnect starts here and doubles. Jitter takes up to half off. 250 ms.
    pub min_backoff: Duration,
    /// Where that wait stops growing. In the background it is ten times this. 30 s.
    pub max_backoff: Duration,
    /// A larger frame from the server ends the connection. 8 MiB.
    pub max_frame_bytes: usize,
    /// A larger request is refused here, since a server would end the session over it. 16 KiB, as servers default to.
    pub max_request_bytes: usize,
    /// With this much in unfinished calls, another fails with [`Error::Busy`]. 16 MiB.
    pub max_queued_bytes: usize,
    /// With this much in events that the app has not taken, further messages wait on the server. 1 MiB.
    pub max_event_bytes: usize,
    /// Certificates in PEM to trust in place of Mozilla's list.
    pub trusted_roots: Option<String>,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            connect_timeout: Duration::from_secs(30),
            request_timeout: Duration::from_secs(60),
            silence_timeout: Duration::from_secs(15),
            heartbeat_interval: Duration::from_secs(120),
            min_backoff: Duration::from_millis(250),
            max_backoff: Duration::from_secs(30),
            max_frame_bytes: 8 << 20,
            max_request_bytes: 16 << 10,
            max_queued_bytes: 16 << 20,
            max_event_bytes: 1 << 20,
            trusted_roots: None,
        }
    }
}

impl Config {
    pub(crate) fn check(&self) -> Result {
        let timeouts = [self.connect_timeout, self.request_timeout, self.silence_timeout];
        let mut durations = timeouts.into_iter().chain([self.heartbeat_interval, self.min_backoff, self.max_backoff]);
        if durations.any(|duration| duration.is_zero() || duration > LONGEST_DURATION) {
            return Err(Error::InvalidArgument("a timeout or interval is zero or over a year"));
        }
        if [self.max_frame_bytes, self.max_request_bytes, self.max_queued_bytes, self.max_event_bytes].contains(&0) {
            return Err(Error::InvalidArgument("a limit is zero"));
        }
        Ok(())
    }
}
