//! `turms_event`.

use std::mem::MaybeUninit;
use std::sync::OnceLock;
use std::{ptr, slice};

use bytes::Bytes;
use libc::{c_char, size_t};
use turms_proto::{Data, DataKind, Proto};

use super::calls::turms_call;
use super::client::{state_of, turms_state};
use super::message::{Views, turms_conversation, turms_message};
use super::pointer::{cleared, required, turms_bytes};
use super::result::{TURMS_OK, fault_of, guard, result_of, turms_fault, turms_result};
use crate::{Error, Event, Response, Result};

/// One of `TURMS_EVENT_*`. Skip an event of another kind: later versions may add some.
pub type turms_event_kind = i32;

/// `call` has finished with `result`.
pub const TURMS_EVENT_COMPLETION: turms_event_kind = 1;
/// `messages` holds one from another user, another of this user's devices, or the server. Each comes once and in its
/// sender's order, and again only with `is_changed`.
pub const TURMS_EVENT_MESSAGE: turms_event_kind = 2;
/// Any other relayed request, such as typing or a friend request: see `turms_event_protobuf`. These are not caught up on.
pub const TURMS_EVENT_NOTIFICATION: turms_event_kind = 3;
/// The client is now in `state`. If a connection or the session has ended, `result` says why.
pub const TURMS_EVENT_STATE: turms_event_kind = 4;
/// The server cannot say what was missed. Load the conversations and their histories afresh.
pub const TURMS_EVENT_RESET: turms_event_kind = 5;
/// `messages` holds a send from a saved outbox, which has finished with `result`.
pub const TURMS_EVENT_RESENT: turms_event_kind = 6;

/// What a `turms_event` points into.
pub struct turms_event_storage {
    source: Source,
    views: Views,
    protobuf: OnceLock<Bytes>,
}

enum Source {
    Data(Option<DataKind>),
    Event(Box<Event>),
}

/// Only the library makes these, and later versions may add fields at the end. What a kind does not use is 0 or NULL.
#[repr(C)]
pub struct turms_event {
    pub kind: turms_event_kind,
    pub result: turms_result,
    pub call: turms_call,
    /// Of what the call has created, such as a message or an upload.
    pub id: i64,
    /// The server's code for a call that has succeeded: 1000, 1001 for no content, or 1002 for up to date.
    pub code: i32,
    pub state: turms_state,
    /// With `TURMS_ERROR_SESSION_CLOSED`: 501 when another device has taken over, for instance.
    pub close_status: i32,
    pub fault: turms_fault,
    /// Explains `result`, in English. Never NULL.
    pub reason: *const c_char,
    pub messages: *const turms_message,
    pub message_count: size_t,
    pub conversations: *const turms_conversation,
    pub conversation_count: size_t,
    /// For the next page, if `has_more`.
    pub cursor: turms_bytes,
    pub has_more: bool,
    /// The library's own.
    storage: Box<turms_event_storage>,
}

impl turms_event {
    fn new(kind: turms_event_kind, source: Source, error: Option<Error>) -> Box<Self> {
        let mut storage = Box::new(turms_event_storage { source, views: Views::default(), protobuf: OnceLock::new() });
        let (turms_event_storage { source, views, .. }, mut page) = (&mut *storage, None);
        match source {
            Source::Data(Some(DataKind::Messages(all))) => views.show_messages(&all.messages),
            Source::Data(Some(DataKind::MessagePage(it))) => {
                views.show_messages(&it.messages);
                page = Some((it.cursor[..].into(), it.has_more));
            }
            Source::Data(Some(DataKind::ConversationList(it))) => {
                views.show_conversations(&it.conversations);
                page = Some((it.cursor[..].into(), it.has_more));
            }
            Source::Event(event) => {
                if let Event::Message(message) | Event::Resent(message, _) = &**event {
                    views.show_messages(slice::from_ref(message));
                }
            }
            Source::Data(_) => {}
        }
        let (cursor, has_more) = page.unwrap_or_default();
        Box::new(Self {
            kind,
            result: error.as_ref().map_or(TURMS_OK, result_of),
            call: 0,
            id: 0,
            code: 0,
            state: 0,
            close_status: if let Some(Error::SessionClosed { status, .. }) = error { status.0 } else { 0 },
            fault: error.as_ref().map_or(turms_fault::TURMS_FAULT_NONE, fault_of),
            reason: error.map_or(c"".as_ptr(), |error| views.text(&error.to_string())),
            messages: views.messages.first().map_or(ptr::null(), |_| views.messages.as_ptr()),
            message_count: views.messages.len(),
            conversations: views.conversations.first().map_or(ptr::null(), |_| views.conversations.as_ptr()),
            conversation_count: views.conversations.len(),
            cursor,
            has_more,
            storage,
        })
    }

    pub(super) fn of_outcome(call: turms_call, outcome: Result<Response>) -> Box<Self> {
        let (id, code) = outcome.as_ref().map_or((0, 0), |response| (response.id().unwrap_or(0), response.code.0));
        let (data, error) = outcome.map_or_else(|error| (None, Some(error)), |response| (response.data, None));
        let mut event = Self::new(TURMS_EVENT_COMPLETION, Source::Data(data), error);
        (event.call, event.id, event.code) = (call, id, code);
        event
    }

    pub(super) fn of_event(event: Event) -> Box<Self> {
        let (kind, state, error) = match &event {
            Event::Message(_) => (TURMS_EVENT_MESSAGE, 0, None),
            Event::Notification(_) => (TURMS_EVENT_NOTIFICATION, 0, None),
            Event::State(state, cause) => (TURMS_EVENT_STATE, state_of(*state), cause.clone()),
            Event::Reset => (TURMS_EVENT_RESET, 0, None),
            Event::Resent(_, outcome) => (TURMS_EVENT_RESENT, 0, outcome.clone().err()),
        };
        let mut event = Self::new(kind, Source::Event(event.into()), error);
        event.state = state;
        event
    }
}

/// The whole content in protobuf: a `TurmsNotification.Data` for a completion, a `Message` for a message or a resend,
/// and a `TurmsNotification` for a notification. It is empty for any other event.
///
/// Ownership: `*bytes_out` is the event's, and valid as long as that is.
/// Threads: any.
#[unsafe(no_mangle)]
pub extern "C" fn turms_event_protobuf(
    event: Option<&turms_event>,
    bytes_out: Option<&mut MaybeUninit<turms_bytes>>,
) -> turms_result {
    guard(|| {
        let (out, storage) = (cleared(required(bytes_out, "bytes_out")?), &required(event, "event")?.storage);
        let encode = || match &storage.source {
            Source::Data(kind) => Data { kind: kind.clone() }.to_bytes(),
            Source::Event(event) => match &**event {
                Event::Message(message) | Event::Resent(message, _) => message.to_bytes(),
                Event::Notification(notification) => notification.to_bytes(),
                Event::State(..) | Event::Reset => Bytes::new(),
            },
        };
        *out = storage.protobuf.get_or_init(encode)[..].into();
        Ok(())
    })
}

/// Releases an event, with all that it points to.
///
/// Ownership: takes `event`, which may be NULL. An event that a callback gets is not the app's to free.
/// Threads: any, while nothing else uses `event`.
#[unsafe(no_mangle)]
pub extern "C" fn turms_event_free(event: Option<Box<turms_event>>) {
    drop(event);
}
