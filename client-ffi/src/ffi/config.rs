//! `turms_config_*`.

use std::time::Duration;

use super::pointer::required;
use super::result::{guard, turms_result};
use crate::{Config, Error};

/// Timeouts and limits for new clients.
pub struct turms_config(pub(super) Config);

/// One of `TURMS_OPTION_*`.
pub type turms_option = i32;

/// For finding the host and connecting to it. 30,000.
pub const TURMS_OPTION_CONNECT_TIMEOUT_MS: turms_option = 1;
/// For the answer to a request or a heartbeat. 60,000.
pub const TURMS_OPTION_REQUEST_TIMEOUT_MS: turms_option = 2;
/// A heartbeat goes out after this long without a request. Keep it under the server's idle limit. 120,000.
pub const TURMS_OPTION_HEARTBEAT_INTERVAL_MS: turms_option = 3;
/// A larger frame from the server ends the connection. 8 MiB.
pub const TURMS_OPTION_MAX_FRAME_BYTES: turms_option = 4;
/// A larger request is refused here, since a server would end the session over it. 16 KiB, as servers default to.
pub const TURMS_OPTION_MAX_REQUEST_BYTES: turms_option = 5;
/// With this much in events that the app has not taken, the client stops reading until it takes some. 1 MiB.
pub const TURMS_OPTION_MAX_EVENT_BYTES: turms_option = 6;

/// A config with every default. Never NULL.
///
/// Ownership: the caller's; release it with `turms_config_free`.
/// Threads: any.
#[unsafe(no_mangle)]
pub extern "C" fn turms_config_new() -> Box<turms_config> {
    Box::new(turms_config(Config::default()))
}

/// Sets an option to a value above 0; a time may be at most a year. A failure changes nothing.
///
/// Ownership: borrows `config`.
/// Threads: any, while no other call uses `config`.
#[unsafe(no_mangle)]
pub extern "C" fn turms_config_set(
    config: Option<&mut turms_config>,
    option: turms_option,
    value: u64,
) -> turms_result {
    guard(|| {
        let config = &mut required(config, "config")?.0;
        let (time, size) = (Duration::from_millis(value), usize::try_from(value).unwrap_or(usize::MAX));
        let mut changed = config.clone();
        match option {
            TURMS_OPTION_CONNECT_TIMEOUT_MS => changed.connect_timeout = time,
            TURMS_OPTION_REQUEST_TIMEOUT_MS => changed.request_timeout = time,
            TURMS_OPTION_HEARTBEAT_INTERVAL_MS => changed.heartbeat_interval = time,
            TURMS_OPTION_MAX_FRAME_BYTES => changed.max_frame_bytes = size,
            TURMS_OPTION_MAX_REQUEST_BYTES => changed.max_request_bytes = size,
            TURMS_OPTION_MAX_EVENT_BYTES => changed.max_event_bytes = size,
            _ => return Err(Error::InvalidArgument("no such option").into()),
        }
        changed.check()?;
        *config = changed;
        Ok(())
    })
}

/// Releases a config. Clients made from it are unaffected.
///
/// Ownership: takes `config`, which may be NULL.
/// Threads: any, while no other call uses `config`.
#[unsafe(no_mangle)]
pub extern "C" fn turms_config_free(config: Option<Box<turms_config>>) {
    drop(config);
}
