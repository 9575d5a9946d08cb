//! Timeouts and limits.

use std::time::Duration;

use crate::{Error, Result};

/// Keeps every deadline within what an `Instant` can hold.
const LONGEST_DURATION: Duration = Duration::from_secs(365 * 24 * 60 * 60);

/// A client's timeouts and limits. Each is above zero, and no duration is over a year.
#[derive(Clone, Debug)]
pub struct Config {
    /// For finding the host and connecting to it. 30 s.
    pub connect_timeout: Duration,
    /// For the answer to a request or a heartbeat. 60 s.
    pub request_timeout: Duration,
    /// A heartbeat goes out after this long without a request. Keep it under the server's idle limit. 120 s.
    pub heartbeat_interval: Duration,
    /// A larger frame from the server ends the connection. 8 MiB.
    pub max_frame_bytes: usize,
    /// A larger request is refused here, since a server would end the session over it. 16 KiB, as servers default to.
    pub max_request_bytes: usize,
    /// With this many requests unanswered, another fails with [`Error::Busy`]. 1,024.
    pub max_pending_requests: usize,
    /// With this much not yet taken by the socket, a request fails with [`Error::Busy`]. 1 MiB.
    pub max_unsent_bytes: usize,
    /// With this much in events that the app has not taken, the client stops reading until it takes some. 1 MiB.
    pub max_event_bytes: usize,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            connect_timeout: Duration::from_secs(30),
            request_timeout: Duration::from_secs(60),
            heartbeat_interval: Duration::from_secs(120),
            max_frame_bytes: 8 << 20,
            max_request_bytes: 16 << 10,
            max_pending_requests: 1024,
            max_unsent_bytes: 1 << 20,
            max_event_bytes: 1 << 20,
        }
    }
}

impl Config {
    pub(crate) fn check(&self) -> Result {
        let durations = [self.connect_timeout, self.request_timeout, self.heartbeat_interval];
        if durations.iter().any(|duration| duration.is_zero() || *duration > LONGEST_DURATION) {
            return Err(Error::InvalidArgument("a timeout or interval is zero or over a year"));
        }
        let limits = [
            self.max_frame_bytes,
            self.max_request_bytes,
            self.max_pending_requests,
            self.max_unsent_bytes,
            self.max_event_bytes,
        ];
        if limits.contains(&0) {
            return Err(Error::InvalidArgument("a limit is zero"));
        }
        Ok(())
    }
}
