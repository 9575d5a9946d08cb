//! `turms_config_*`.

use std::time::Duration;

use libc::c_char;

use super::pointer::{required, string};
use super::result::{guard, turms_result};
use crate::{Config, Error};

/// Timeouts and limits for new clients.
pub struct turms_config(pub(super) Config);

/// One of `TURMS_OPTION_*`.
pub type turms_option = i32;

/// For connecting and logging in. 30,000.
pub const TURMS_OPTION_CONNECT_TIMEOUT_MS: turms_option = 1;
/// For a request, from the call on. A send has none: it waits in the outbox. A transfer fails when it has stood still
/// for this long. 60,000.
pub const TURMS_OPTION_REQUEST_TIMEOUT_MS: turms_option = 2;
/// A heartbeat goes out after this long without a request. Keep it under the server's idle limit. 120,000.
pub const TURMS_OPTION_HEARTBEAT_INTERVAL_MS: turms_option = 3;
/// A larger frame from the server ends the connection. 8 MiB.
pub const TURMS_OPTION_MAX_FRAME_BYTES: turms_option = 4;
/// A larger request is refused here, since a server would end the session over it. 16 KiB, as servers default to.
pub const TURMS_OPTION_MAX_REQUEST_BYTES: turms_option = 5;
/// With this much in events that the app has not taken, further messages wait on the server. 1 MiB.
pub const TURMS_OPTION_MAX_EVENT_BYTES: turms_option = 6;
/// With this much in unfinished calls, or in completions not taken, a call gives `TURMS_ERROR_BUSY`. 16 MiB.
pub const TURMS_OPTION_MAX_QUEUED_BYTES: turms_option = 7;
/// A connection that owes an answer and is silent for this long is replaced. 15,000.
pub const TURMS_OPTION_SILENCE_TIMEOUT_MS: turms_option = 8;
/// The wait before a reconnect starts here and doubles. Jitter takes up to half off. 250.
pub const TURMS_OPTION_MIN_BACKOFF_MS: turms_option = 9;
/// Where that wait stops growing. In the background it is ten times this. 30,000.
pub const TURMS_OPTION_MAX_BACKOFF_MS: turms_option = 10;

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
            TURMS_OPTION_MAX_QUEUED_BYTES => changed.max_queued_bytes = size,
            TURMS_OPTION_SILENCE_TIMEOUT_MS => changed.silence_timeout = time,
            TURMS_OPTION_MIN_BACKOFF_MS => changed.min_backoff = time,
            TURMS_OPTION_MAX_BACKOFF_MS => changed.max_backoff = time,
            _ => return Err(Error::InvalidArgument("no such option").into()),
        }
        changed.check()?;
        *config = changed;
        Ok(())
    })
}

/// Makes TLS trust the certificates in `pem` in place of Mozilla's list. `turms_client_new` checks them.
///
/// Ownership: borrows its arguments.
/// Threads: any, while no other call uses `config`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn turms_config_trust(config: Option<&mut turms_config>, pem: *const c_char) -> turms_result {
    guard(|| {
        // SAFETY: the header asks for a string.
        let pem = required(unsafe { string(pem, "pem") }?, "pem")?;
        required(config, "config")?.0.trusted_roots = Some(pem.into());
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
