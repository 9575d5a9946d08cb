//! `turms_client_*`: blocking calls over [`Client`].

use std::mem::MaybeUninit;
use std::time::Duration;

use bytes::Bytes;
use libc::{c_char, size_t};
use smol::future::block_on;
use turms_proto::DeviceType;

use super::config::turms_config;
use super::event::turms_event;
use super::pointer::{array, cleared, required, string, turms_bytes};
use super::result::{Failure, guard, turms_result};
use crate::client::within;
use crate::{Client, Content, Error, Target};

/// One connection to a server.
pub struct turms_client(Client);

/// One of `TURMS_DEVICE_*`. A user has at most one session of each.
pub type turms_device = i32;

pub const TURMS_DEVICE_DESKTOP: turms_device = 0;
pub const TURMS_DEVICE_BROWSER: turms_device = 1;
pub const TURMS_DEVICE_IOS: turms_device = 2;
pub const TURMS_DEVICE_ANDROID: turms_device = 3;
pub const TURMS_DEVICE_OTHERS: turms_device = 4;
pub const TURMS_DEVICE_UNKNOWN: turms_device = 5;

fn device_type(device: turms_device) -> Result<DeviceType, Error> {
    match device {
        TURMS_DEVICE_DESKTOP => Ok(DeviceType::DESKTOP),
        TURMS_DEVICE_BROWSER => Ok(DeviceType::BROWSER),
        TURMS_DEVICE_IOS => Ok(DeviceType::IOS),
        TURMS_DEVICE_ANDROID => Ok(DeviceType::ANDROID),
        TURMS_DEVICE_OTHERS => Ok(DeviceType::OTHERS),
        TURMS_DEVICE_UNKNOWN => Ok(DeviceType::UNKNOWN),
        _ => Err(Error::InvalidArgument("no such device")),
    }
}

/// Connects over TCP to `host`, a name or an IP address. A NULL `config` means the defaults.
///
/// Ownership: borrows `host` and `config`. `*client_out` is the caller's; release it with `turms_client_free`.
/// Threads: any. Blocks for at most the connect timeout.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn turms_client_new(
    host: *const c_char,
    port: u16,
    config: Option<&turms_config>,
    client_out: Option<&mut MaybeUninit<Option<Box<turms_client>>>>,
) -> turms_result {
    guard(|| {
        let client_out = required(client_out.map(cleared), "client_out")?;
        // SAFETY: the header asks for NUL-terminated strings that last for the call.
        let host = required(unsafe { string(host, "host") }?, "host")?;
        let config = config.map(|config| config.0.clone()).unwrap_or_default();
        *client_out = Some(Box::new(turms_client(block_on(Client::connect((host, port), config))?)));
        Ok(())
    })
}

/// Logs in. `password` may be NULL. After a refusal the connection stays open for another try; a timeout closes it.
///
/// Ownership: borrows its arguments.
/// Threads: any. Blocks for at most the request timeout.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn turms_client_login(
    client: Option<&turms_client>,
    user_id: i64,
    password: *const c_char,
    device: turms_device,
) -> turms_result {
    guard(|| {
        let client = &required(client, "client")?.0;
        // SAFETY: the header asks for NUL-terminated strings that last for the call.
        let password = unsafe { string(password, "password") }?;
        Ok(block_on(client.login(user_id, password, device_type(device)?))?)
    })
}

/// Sends a message to the group or the user `target_id`, and waits for the server to accept it.
///
/// `text` may be NULL, and so may `records` if `record_count` is 0. `*message_id_out`, unless that pointer is NULL,
/// gets the message's id, or 0 if the server does not store messages.
///
/// Ownership: borrows its arguments.
/// Threads: any. Blocks for at most the request timeout.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn turms_client_send_message(
    client: Option<&turms_client>,
    is_group: bool,
    target_id: i64,
    text: *const c_char,
    records: *const turms_bytes,
    record_count: size_t,
    message_id_out: Option<&mut MaybeUninit<i64>>,
) -> turms_result {
    guard(|| {
        let message_id_out = message_id_out.map(cleared);
        let client = &required(client, "client")?.0;
        // SAFETY: the header asks for NUL-terminated strings that last for the call.
        let text = unsafe { string(text, "text") }?.map(Into::into);
        // SAFETY: the header asks for arrays of the stated length that last for the call.
        let records = unsafe { array(records, record_count, "records") }?.iter().map(|record| {
            // SAFETY: as for `records`.
            unsafe { array(record.data, record.length, "a record's data") }.map(Bytes::copy_from_slice)
        });
        let content = Content { text, records: records.collect::<Result<_, _>>()? };
        let target = if is_group { Target::Group(target_id) } else { Target::User(target_id) };
        let id = block_on(client.send_message(target, content))?;
        if let Some(out) = message_id_out {
            *out = id.unwrap_or(0);
        }
        Ok(())
    })
}

/// Takes the next event. Gives `TURMS_NO_EVENT` if none comes within `timeout_ms` (0 does not wait), and
/// `TURMS_ERROR_CLOSED` once the last has been taken.
///
/// Keep calling it: once `TURMS_OPTION_MAX_EVENT_BYTES` are waiting the client stops reading, and a request whose time
/// runs out meanwhile gives `TURMS_ERROR_EVENTS_NOT_TAKEN`.
///
/// Ownership: `*event_out` is the caller's, and may outlive the client; release it with `turms_event_free`.
/// Threads: any; each event goes to one caller. Blocks for at most `timeout_ms`.
#[unsafe(no_mangle)]
pub extern "C" fn turms_client_next_event(
    client: Option<&turms_client>,
    timeout_ms: u32,
    event_out: Option<&mut MaybeUninit<Option<Box<turms_event>>>>,
) -> turms_result {
    guard(|| {
        let event_out = required(event_out.map(cleared), "event_out")?;
        let client = &required(client, "client")?.0;
        let event = block_on(within(Duration::from_millis(timeout_ms.into()), client.next_event()));
        *event_out = Some(Box::new(event.ok_or(Failure::NoEvent)?.ok_or(Failure::NoMoreEvents)?.into()));
        Ok(())
    })
}

/// Ends the session and the connection, and waits for the server to confirm. Unanswered requests fail.
///
/// Ownership: borrows `client`, which still has to be freed.
/// Threads: any. Blocks for at most the request timeout.
#[unsafe(no_mangle)]
pub extern "C" fn turms_client_logout(client: Option<&turms_client>) -> turms_result {
    guard(|| Ok(block_on(required(client, "client")?.0.logout())?))
}

/// Hangs up at once, which makes calls that are blocked on other threads return. Queued events can still be taken.
///
/// Ownership: borrows `client`, which still has to be freed.
/// Threads: any. Does not block.
#[unsafe(no_mangle)]
pub extern "C" fn turms_client_close(client: Option<&turms_client>) -> turms_result {
    guard(|| required(client, "client").map(|client| client.0.close()))
}

/// Hangs up, and releases the client with its untaken events.
///
/// Ownership: takes `client`, which may be NULL.
/// Threads: any, once every other call on `client` has returned; `turms_client_close` hastens that. Does not block.
#[unsafe(no_mangle)]
pub extern "C" fn turms_client_free(client: Option<Box<turms_client>>) {
    guard(|| {
        drop(client);
        Ok(())
    });
}
