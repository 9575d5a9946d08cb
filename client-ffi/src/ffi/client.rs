//! A client's life.

use std::mem::MaybeUninit;

use libc::{c_char, size_t};

use super::config::turms_config;
use super::pointer::{array, cleared, required, string, turms_bytes};
use super::receive::ensure_may_wait;
use super::result::{guard, turms_result};
use crate::{Client, Error, Hint, State};

/// One user's session, over as many connections as it takes.
pub struct turms_client(pub(super) Client);

/// One of `TURMS_STATE_*`.
pub type turms_state = i32;

/// Nothing happens until a login. The client also comes here when another device takes its place.
pub const TURMS_STATE_LOGGED_OUT: turms_state = 0;
pub const TURMS_STATE_CONNECTING: turms_state = 1;
/// Logged in, and fetching what was missed.
pub const TURMS_STATE_CATCHING_UP: turms_state = 2;
pub const TURMS_STATE_ONLINE: turms_state = 3;
/// It will connect again by itself. Calls are queued.
pub const TURMS_STATE_OFFLINE: turms_state = 4;
pub const TURMS_STATE_CLOSED: turms_state = 5;

pub(super) fn state_of(state: State) -> turms_state {
    match state {
        State::LoggedOut => TURMS_STATE_LOGGED_OUT,
        State::Connecting => TURMS_STATE_CONNECTING,
        State::CatchingUp => TURMS_STATE_CATCHING_UP,
        State::Online => TURMS_STATE_ONLINE,
        State::Offline => TURMS_STATE_OFFLINE,
        State::Closed => TURMS_STATE_CLOSED,
    }
}

/// One of `TURMS_HINT_*`.
pub type turms_hint = i32;

/// The network is back, or is another. The client connects at once, or tests the connection that it has.
pub const TURMS_HINT_NETWORK_CHANGED: turms_hint = 0;
/// The client reconnects less eagerly.
pub const TURMS_HINT_BACKGROUND: turms_hint = 1;
/// Ends that, and acts like `TURMS_HINT_NETWORK_CHANGED`.
pub const TURMS_HINT_FOREGROUND: turms_hint = 2;

/// Makes a client for `url`: `tcp://host:port`, `tls://host:port`, `ws://host:port/path` or `wss://host:port/path`.
/// Nothing connects before a login. A NULL `config` means the defaults.
///
/// Ownership: borrows `url` and `config`. `*client_out` is the caller's; release it with `turms_client_free`.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn turms_client_new(
    url: *const c_char,
    config: Option<&turms_config>,
    client_out: Option<&mut MaybeUninit<Option<Box<turms_client>>>>,
) -> turms_result {
    guard(|| {
        let out = cleared(required(client_out, "client_out")?);
        // SAFETY: the header asks for a string.
        let url = required(unsafe { string(url, "url") }?, "url")?;
        *out = Some(Box::new(turms_client(Client::new(url, config.map(|it| it.0.clone()).unwrap_or_default())?)));
        Ok(())
    })
}

/// What to keep so that the app's next run misses and repeats nothing: the resume token, the cursor, the outbox and
/// the messages not yet taken. Store it together with what the app has made of its events, and as secretly as a
/// password. A send is in it until its completion.
///
/// Ownership: borrows `client`. `*saved_out` is the caller's; release it with `turms_saved_free`.
/// Threads: any.
#[unsafe(no_mangle)]
pub extern "C" fn turms_client_save(
    client: Option<&turms_client>,
    saved_out: Option<&mut MaybeUninit<turms_bytes>>,
) -> turms_result {
    guard(|| {
        let out = cleared(required(saved_out, "saved_out")?);
        let saved = Box::into_raw(required(client, "client")?.0.save()?.into_boxed_slice());
        *out = turms_bytes { data: saved.cast(), length: saved.len() };
        Ok(())
    })
}

/// Releases what `turms_client_save` gave, and empties `*saved`.
///
/// Ownership: takes the bytes. `saved` may be NULL.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn turms_saved_free(saved: Option<&mut turms_bytes>) {
    if let Some(turms_bytes { data, length }) = saved.map(std::mem::take).filter(|it| !it.data.is_null()) {
        // SAFETY: it is the box that `turms_client_save` made.
        drop(unsafe { Box::from_raw(std::ptr::slice_from_raw_parts_mut(data.cast_mut(), length)) });
    }
}

/// Carries on from a saved state in place of a login, also without a network. It has no completion: watch the state.
/// `password` may be NULL. It is used only if the server gives no resume tokens, or when the token has expired.
///
/// Ownership: borrows its arguments.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn turms_client_resume(
    client: Option<&turms_client>,
    saved: *const u8,
    saved_length: size_t,
    password: *const c_char,
) -> turms_result {
    guard(|| {
        // SAFETY: the header asks for an array and a string.
        let (saved, password) = unsafe { (array(saved, saved_length, "saved")?, string(password, "password")?) };
        Ok(required(client, "client")?.0.resume(saved, password)?)
    })
}

/// The present state. It is `TURMS_STATE_CLOSED` for NULL.
///
/// Ownership: borrows `client`.
/// Threads: any.
#[unsafe(no_mangle)]
pub extern "C" fn turms_client_state(client: Option<&turms_client>) -> turms_state {
    client.map_or(TURMS_STATE_CLOSED, |client| state_of(client.0.state()))
}

/// Tells the client what the app knows of the device.
///
/// Ownership: borrows `client`.
/// Threads: any.
#[unsafe(no_mangle)]
pub extern "C" fn turms_client_hint(client: Option<&turms_client>, hint: turms_hint) -> turms_result {
    guard(|| {
        required(client, "client")?.0.hint(match hint {
            TURMS_HINT_NETWORK_CHANGED => Hint::NetworkChanged,
            TURMS_HINT_BACKGROUND => Hint::Background,
            TURMS_HINT_FOREGROUND => Hint::Foreground,
            _ => return Err(Error::InvalidArgument("no such hint").into()),
        });
        Ok(())
    })
}

/// Hangs up for good, without logging out. Unfinished calls complete with `TURMS_ERROR_CLOSED`, and calls that wait on
/// other threads return. Queued events can still be taken.
///
/// Ownership: borrows `client`, which still has to be freed.
/// Threads: any.
#[unsafe(no_mangle)]
pub extern "C" fn turms_client_close(client: Option<&turms_client>) -> turms_result {
    guard(|| {
        required(client, "client")?.0.close();
        Ok(())
    })
}

/// Closes the client and releases it. Its callback gets the last events before this returns, and none after.
///
/// Ownership: takes `client`, which may be NULL. From a callback it gives `TURMS_ERROR_IN_CALLBACK` and takes nothing.
/// Threads: any but a callback's, once the other threads' calls on `client` have returned. Waits for callbacks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn turms_client_free(client: *mut turms_client) -> turms_result {
    guard(|| {
        // SAFETY: it is NULL or from `turms_client_new`. The last callbacks may use it too, so it is only shared here.
        let Some(turms_client(shared)) = (unsafe { client.as_ref() }) else { return Ok(()) };
        ensure_may_wait()?;
        shared.close();
        smol::future::block_on(shared.finish());
        // SAFETY: now nothing else uses it.
        drop(unsafe { Box::from_raw(client) });
        Ok(())
    })
}
