//! `turms_event_*`.

use std::ptr;

use bytes::Bytes;
use libc::{c_char, size_t};

use super::pointer::turms_bytes;
use super::result::{result_of, turms_result};
use crate::{Error, Event, Message, Target};

/// Something that happened without the app asking. Ask for each kind in turn, and skip an event that is of none that
/// you know: later versions may add kinds.
pub struct turms_event(View);

enum View {
    Message { message: turms_message, _storage: Storage },
    Closed(turms_closed),
}

/// What a [`turms_message`] points into. All of it is on the heap, so moving this leaves the pointers valid.
struct Storage {
    text: Option<Vec<u8>>,
    views: Vec<turms_bytes>,
    _records: Vec<Bytes>,
}

/// A message from another user, from this user's other device, or from the server. Later versions may add fields at
/// the end.
#[repr(C)]
pub struct turms_message {
    /// 0 if the server does not store messages.
    pub id: i64,
    /// 0 if the server made the message in nobody's name.
    pub sender_id: i64,
    /// A group's id if `is_group`, else the recipient's.
    pub target_id: i64,
    /// Unix milliseconds.
    pub delivery_date: i64,
    pub is_group: bool,
    /// Made by the server: a recall notice or an admin's message.
    pub is_system: bool,
    /// UTF-8 with a NUL after it, or NULL if the message has no text.
    pub text: *const c_char,
    /// In bytes, without the final NUL. The text itself may contain NULs.
    pub text_length: size_t,
    /// Binary attachments, `record_count` of them.
    pub records: *const turms_bytes,
    pub record_count: size_t,
}

/// The end of a connection, and always its last event. Later versions may add fields at the end.
#[repr(C)]
pub struct turms_closed {
    /// Why it ended. Further requests give the same result.
    pub cause: turms_result,
    /// The server's close status if `cause` is `TURMS_ERROR_SESSION_CLOSED`, else 0. For instance 500 after a logout,
    /// 501 when another device has taken over, and 201 when the server shuts down.
    pub close_status: i32,
}

impl From<Event> for turms_event {
    fn from(event: Event) -> Self {
        Self(match event {
            Event::Message(message) => message_view(message),
            Event::Closed(cause) => {
                let close_status = if let Error::SessionClosed { status, .. } = cause { status.0 } else { 0 };
                View::Closed(turms_closed { cause: result_of(&cause), close_status })
            }
        })
    }
}

fn message_view(Message { id, sender_id, target, delivery_date, is_system, content }: Message) -> View {
    let storage = Storage {
        text: content.text.as_deref().map(|text| [text.as_bytes(), b"\0"].concat()),
        views: content.records.iter().map(|record| record[..].into()).collect(),
        _records: content.records,
    };
    let (Target::User(target_id) | Target::Group(target_id)) = target;
    let message = turms_message {
        id: id.unwrap_or(0),
        sender_id,
        target_id,
        delivery_date,
        is_group: matches!(target, Target::Group(_)),
        is_system,
        text: storage.text.as_ref().map_or(ptr::null(), |text| text.as_ptr().cast()),
        text_length: content.text.map_or(0, |text| text.len()),
        records: storage.views.as_ptr(),
        record_count: storage.views.len(),
    };
    View::Message { message, _storage: storage }
}

/// The message in an event, or NULL if `event` is NULL or of another kind.
///
/// Ownership: the event's, with all that it points to; valid until `turms_event_free`.
/// Threads: any.
#[unsafe(no_mangle)]
pub extern "C" fn turms_event_message(event: Option<&turms_event>) -> Option<&turms_message> {
    if let View::Message { message, .. } = &event?.0 { Some(message) } else { None }
}

/// How the connection ended, or NULL if `event` is NULL or of another kind.
///
/// Ownership: the event's; valid until `turms_event_free`.
/// Threads: any.
#[unsafe(no_mangle)]
pub extern "C" fn turms_event_closed(event: Option<&turms_event>) -> Option<&turms_closed> {
    if let View::Closed(closed) = &event?.0 { Some(closed) } else { None }
}

/// Releases an event.
///
/// Ownership: takes `event`, which may be NULL.
/// Threads: any, while nothing else uses `event`.
#[unsafe(no_mangle)]
pub extern "C" fn turms_event_free(event: Option<Box<turms_event>>) {
    drop(event);
}
