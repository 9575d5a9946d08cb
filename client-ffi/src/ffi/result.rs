//! Errors and panics as C sees them.

use std::cell::RefCell;
use std::ffi::CString;
use std::panic::{AssertUnwindSafe, catch_unwind};

use libc::c_char;

use crate::{Error, Fault};

/// `TURMS_OK`, another result below, or, from 1100 up, the code with which the server refused a request: 2011 for a
/// wrong password, for instance. From 300 to 599 it is the HTTP status with which the file store refused a transfer.
pub type turms_result = i32;

/// Success.
pub const TURMS_OK: turms_result = 0;
/// No event came in time. Not a failure.
pub const TURMS_NO_EVENT: turms_result = 1;
/// A required pointer is NULL.
pub const TURMS_ERROR_NULL: turms_result = 10;
/// A string is not UTF-8.
pub const TURMS_ERROR_NOT_UTF8: turms_result = 11;
/// A number is out of range.
pub const TURMS_ERROR_INVALID_ARGUMENT: turms_result = 12;
/// The call needs a login first, or a logout has ended it.
pub const TURMS_ERROR_NOT_LOGGED_IN: turms_result = 13;
/// The request is over `TURMS_OPTION_MAX_REQUEST_BYTES`, and was not sent.
pub const TURMS_ERROR_REQUEST_TOO_LARGE: turms_result = 14;
/// Too many requests are under way, and this one was not sent.
pub const TURMS_ERROR_BUSY: turms_result = 15;
/// Time ran out while the answer was stuck behind untaken events. The server may have carried the request out.
pub const TURMS_ERROR_EVENTS_NOT_TAKEN: turms_result = 16;
/// The app closed the client, or has taken its last event.
pub const TURMS_ERROR_CLOSED: turms_result = 17;
/// The client is logged in already, or is logging in.
pub const TURMS_ERROR_ALREADY_LOGGED_IN: turms_result = 18;
/// `turms_client_cancel` has ended the call. The server may have carried it out, unless it was a send.
pub const TURMS_ERROR_CANCELLED: turms_result = 19;
/// The host is unknown, refused the connection, or has a certificate that is not trusted.
pub const TURMS_ERROR_CONNECT: turms_result = 20;
/// The connection broke. The server may have carried the request out.
pub const TURMS_ERROR_CONNECTION_LOST: turms_result = 21;
/// The server did not answer in time. It may have carried the request out.
pub const TURMS_ERROR_TIMEOUT: turms_result = 22;
/// The message may or may not have arrived, and cannot safely be sent again: the server lacks sync, or a day has passed.
pub const TURMS_ERROR_UNCONFIRMED: turms_result = 23;
/// The server sent something that is not the protocol, or a frame over `TURMS_OPTION_MAX_FRAME_BYTES`.
pub const TURMS_ERROR_PROTOCOL: turms_result = 30;
/// The server ended the session. The event has the close status.
pub const TURMS_ERROR_SESSION_CLOSED: turms_result = 31;
/// A callback has made a call that would wait for its own thread. Nothing was done.
pub const TURMS_ERROR_IN_CALLBACK: turms_result = 40;
/// The file to upload cannot be read, or the download cannot be written.
pub const TURMS_ERROR_FILE: turms_result = 50;
/// A bug in this library. Free the client.
pub const TURMS_ERROR_PANIC: turms_result = 99;

/// Who can mend a failure.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum turms_fault {
    /// Nothing has failed.
    TURMS_FAULT_NONE,
    /// The app or its user: something has to change before the same call can succeed.
    TURMS_FAULT_CALLER,
    /// The way to the server. A later try may succeed.
    TURMS_FAULT_NETWORK,
    /// The server. A later try may succeed.
    TURMS_FAULT_SERVER,
    /// This library.
    TURMS_FAULT_LIBRARY,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Failure {
    #[error("{0} is NULL")]
    Null(&'static str),
    #[error("{0} is not UTF-8")]
    NotUtf8(&'static str),
    #[error("no event came in time")]
    NoEvent,
    #[error("the client is closed and has no more events")]
    NoMoreEvents,
    #[error("a callback must not wait, nor free a client")]
    InCallback,
    #[error("a bug in libturms_client")]
    Panic,
    #[error(transparent)]
    Client(#[from] Error),
}

impl Failure {
    fn result(&self) -> turms_result {
        match self {
            Self::Null(_) => TURMS_ERROR_NULL,
            Self::NotUtf8(_) => TURMS_ERROR_NOT_UTF8,
            Self::NoEvent => TURMS_NO_EVENT,
            Self::NoMoreEvents => TURMS_ERROR_CLOSED,
            Self::InCallback => TURMS_ERROR_IN_CALLBACK,
            Self::Panic => TURMS_ERROR_PANIC,
            Self::Client(error) => result_of(error),
        }
    }

    fn fault(&self) -> turms_fault {
        match self {
            Self::NoEvent => turms_fault::TURMS_FAULT_NONE,
            Self::Null(_) | Self::NotUtf8(_) | Self::NoMoreEvents | Self::InCallback => turms_fault::TURMS_FAULT_CALLER,
            Self::Panic => turms_fault::TURMS_FAULT_LIBRARY,
            Self::Client(error) => fault_of(error),
        }
    }
}

pub(super) fn fault_of(error: &Error) -> turms_fault {
    match error.fault() {
        Fault::Caller => turms_fault::TURMS_FAULT_CALLER,
        Fault::Network => turms_fault::TURMS_FAULT_NETWORK,
        Fault::Server => turms_fault::TURMS_FAULT_SERVER,
    }
}

pub(super) fn result_of(error: &Error) -> turms_result {
    match error {
        Error::InvalidArgument(_) => TURMS_ERROR_INVALID_ARGUMENT,
        Error::NotLoggedIn => TURMS_ERROR_NOT_LOGGED_IN,
        Error::RequestTooLarge { .. } => TURMS_ERROR_REQUEST_TOO_LARGE,
        Error::AlreadyLoggedIn => TURMS_ERROR_ALREADY_LOGGED_IN,
        Error::Cancelled => TURMS_ERROR_CANCELLED,
        Error::Unconfirmed => TURMS_ERROR_UNCONFIRMED,
        Error::Busy => TURMS_ERROR_BUSY,
        Error::EventsNotTaken => TURMS_ERROR_EVENTS_NOT_TAKEN,
        Error::Closed => TURMS_ERROR_CLOSED,
        Error::Connect(_) => TURMS_ERROR_CONNECT,
        Error::ConnectionLost(_) => TURMS_ERROR_CONNECTION_LOST,
        Error::Timeout => TURMS_ERROR_TIMEOUT,
        Error::Protocol(_) => TURMS_ERROR_PROTOCOL,
        Error::SessionClosed { .. } => TURMS_ERROR_SESSION_CLOSED,
        Error::Refused { code, .. } => code.0,
        Error::Http { status, .. } => (*status).into(),
        Error::File(_) => TURMS_ERROR_FILE,
    }
}

thread_local! {
    static LAST_ERROR: RefCell<Option<(CString, turms_fault)>> = const { RefCell::new(None) };
}

/// Runs the body of an exported function: keeps a panic out of C, and records a failure for `turms_last_error_*`.
pub(super) fn guard(body: impl FnOnce() -> Result<(), Failure>) -> turms_result {
    let Err(failure) = catch_unwind(AssertUnwindSafe(body)).unwrap_or(Err(Failure::Panic)) else { return TURMS_OK };
    let message = CString::new(failure.to_string().replace('\0', " ")).unwrap_or_default();
    // A thread that is exiting has nowhere to keep it.
    let _ = LAST_ERROR.try_with(|last| last.replace(Some((message, failure.fault()))));
    failure.result()
}

fn last_error() -> Option<(*const c_char, turms_fault)> {
    LAST_ERROR.try_with(|last| last.borrow().as_ref().map(|(message, fault)| (message.as_ptr(), *fault))).ok()?
}

/// Explains, in English, the calling thread's last result other than `TURMS_OK`. Never NULL.
///
/// Ownership: the library's; valid until this thread's next such result, or its end.
/// Threads: each has its own.
#[unsafe(no_mangle)]
pub extern "C" fn turms_last_error_message() -> *const c_char {
    last_error().map_or(c"".as_ptr(), |(message, _)| message)
}

/// Whose fault the calling thread's last result other than `TURMS_OK` was.
///
/// Threads: each has its own.
#[unsafe(no_mangle)]
pub extern "C" fn turms_last_error_fault() -> turms_fault {
    last_error().map_or(turms_fault::TURMS_FAULT_NONE, |(_, fault)| fault)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_result() {
        assert_eq!(guard(|| panic!("a bug")), TURMS_ERROR_PANIC);
        assert!(matches!(turms_last_error_fault(), turms_fault::TURMS_FAULT_LIBRARY));
    }
}
