//! The ways in which events reach the app.

use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use smol::{Timer, future};

use super::calls::turms_call;
use super::client::turms_client;
use super::event::turms_event;
use super::pointer::{cleared, required};
use super::result::{Failure, guard, turms_result};
use crate::Error;
use crate::driver::{Listener, Shared};
use crate::threads::IS_DRIVER_THREAD;

/// One of `TURMS_TAKE_*`.
pub type turms_take = i32;

/// Completions come first.
pub const TURMS_TAKE_ANY: turms_take = 0;
pub const TURMS_TAKE_COMPLETIONS: turms_take = 1;
pub const TURMS_TAKE_OTHERS: turms_take = 2;

/// `event` is the library's, and is valid until the callback returns.
pub type turms_event_callback = Option<unsafe extern "C" fn(context: *mut c_void, event: *const turms_event)>;

pub type turms_ready_callback = Option<unsafe extern "C" fn(context: *mut c_void)>;

pub(super) fn ensure_may_wait() -> Result<(), Failure> {
    if IS_DRIVER_THREAD.get() { Err(Failure::InCallback) } else { Ok(()) }
}

fn poll_event(shared: &Shared, context: Option<&Context<'_>>, take: turms_take) -> Poll<Option<Box<turms_event>>> {
    let taken = shared.poll_for(context, |desk| {
        let completion = (take != TURMS_TAKE_OTHERS).then(|| desk.finished.pop_first()).flatten();
        completion.map(Ok).or_else(|| (take != TURMS_TAKE_COMPLETIONS).then(|| desk.engine.poll_event().map(Err))?)
    });
    taken.map(|taken| Some(taken?.map_or_else(turms_event::of_event, |(call, it)| turms_event::of_outcome(call, it))))
}

fn wait<T>(timeout_ms: u32, mut poll: impl FnMut(Option<&Context<'_>>) -> Poll<T>) -> Result<T, Failure> {
    if timeout_ms > 0 {
        ensure_may_wait()?;
    }
    match poll(None) {
        Poll::Ready(value) => Ok(value),
        Poll::Pending if timeout_ms == 0 => Err(Failure::NoEvent),
        Poll::Pending => future::block_on(future::or(future::poll_fn(|it| poll(Some(it)).map(Ok)), async {
            Timer::after(Duration::from_millis(timeout_ms.into())).await;
            Err(Failure::NoEvent)
        })),
    }
}

/// Takes the next event. Gives `TURMS_NO_EVENT` if none comes within `timeout_ms`, and `TURMS_ERROR_CLOSED` once a
/// closed client has no more.
///
/// Ownership: `*event_out` is the caller's, and may outlive the client; release it with `turms_event_free`.
/// Threads: any, and each event goes to one caller. In a callback `timeout_ms` must be 0, which does not wait.
#[unsafe(no_mangle)]
pub extern "C" fn turms_client_next_event(
    client: Option<&turms_client>,
    take: turms_take,
    timeout_ms: u32,
    event_out: Option<&mut MaybeUninit<Option<Box<turms_event>>>>,
) -> turms_result {
    guard(|| {
        let (out, shared) = (cleared(required(event_out, "event_out")?), &required(client, "client")?.0.shared);
        if !(TURMS_TAKE_ANY..=TURMS_TAKE_OTHERS).contains(&take) {
            return Err(Error::InvalidArgument("no such TURMS_TAKE").into());
        }
        *out = Some(wait(timeout_ms, |context| poll_event(shared, context, take))?.ok_or(Failure::NoMoreEvents)?);
        Ok(())
    })
}

/// Takes one call's completion, and returns its result. Gives `TURMS_NO_EVENT` if the call is still under way after
/// `timeout_ms`, and `TURMS_ERROR_INVALID_ARGUMENT` if its completion has been taken. `event_out` may be NULL, and is
/// set only after a success.
///
/// Ownership and threads: as for `turms_client_next_event`. Only one thread may wait for a call.
#[unsafe(no_mangle)]
pub extern "C" fn turms_client_wait(
    client: Option<&turms_client>,
    call: turms_call,
    timeout_ms: u32,
    event_out: Option<&mut MaybeUninit<Option<Box<turms_event>>>>,
) -> turms_result {
    guard(|| {
        let (out, shared) = (event_out.map(cleared), &required(client, "client")?.0.shared);
        let outcome = wait(timeout_ms, |context| shared.poll_call(context, call))?;
        let response = outcome.ok_or(Error::InvalidArgument("no such call is under way"))??;
        if let Some(out) = out {
            *out = Some(turms_event::of_outcome(call, Ok(response)));
        }
        Ok(())
    })
}

/// The app's, which has been told that another thread gets it.
struct Foreign(*mut c_void);

// SAFETY: the library only hands the pointer back.
unsafe impl Send for Foreign {}
// SAFETY: the same.
unsafe impl Sync for Foreign {}

fn listen(client: &turms_client, listener: Listener) -> Result<(), Failure> {
    client.0.shared.update(|desk| {
        // Replacing one would leave the app unsure when its context may go.
        if desk.listener.is_some() {
            return Err(Error::InvalidArgument("the client has a callback already").into());
        }
        (desk.listener, desk.has_news) = (Some(listener), true);
        Ok(())
    })
}

/// Has `callback` get every event. It may make any call that does not wait, and so may not free a client. It can get
/// a completion before the call has returned on another thread. A client takes one callback, once.
///
/// Ownership: `context`, which may be NULL, must stay valid until `turms_client_free` has returned.
/// Threads: any. The callback runs on the library's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn turms_client_on_event(
    client: Option<&turms_client>,
    callback: turms_event_callback,
    context: *mut c_void,
) -> turms_result {
    guard(|| {
        let (client, callback, context) =
            (required(client, "client")?, required(callback, "callback")?, Foreign(context));
        let shared = Arc::downgrade(&client.0.shared);
        let deliver = move || {
            let (Some(shared), Foreign(context)) = (shared.upgrade(), &context) else { return };
            while let Poll::Ready(Some(event)) = poll_event(&shared, None, TURMS_TAKE_ANY) {
                // SAFETY: the app vouches for its function and its context.
                unsafe { callback(*context, &raw const *event) };
            }
        };
        listen(client, Arc::new(deliver))
    })
}

/// For an app with a loop of its own: has `callback` say that there are new events, or a new state. It should wake
/// that loop, which then calls `turms_client_next_event` without a timeout until there are none.
///
/// Ownership and threads: as for `turms_client_on_event`, which it excludes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn turms_client_on_ready(
    client: Option<&turms_client>,
    callback: turms_ready_callback,
    context: *mut c_void,
) -> turms_result {
    guard(|| {
        let (client, callback, context) =
            (required(client, "client")?, required(callback, "callback")?, Foreign(context));
        let wake = move || {
            let Foreign(context) = &context;
            // SAFETY: the app vouches for its function and its context.
            unsafe { callback(*context) };
        };
        listen(client, Arc::new(wake))
    })
}
