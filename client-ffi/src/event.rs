//! What the client tells the app, and the app the client.

use turms_proto::{Code, DataKind, Message, TurmsNotification};

use crate::{Error, Result};

/// Something that happened without the app asking.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Event {
    /// From another user, another of this user's devices, or the server: once, and in its sender's order. With
    /// `is_changed` it has been edited, recalled or reacted to, and is to be added or to replace the one with its id.
    Message(Message),
    /// Any other relayed request, such as typing or a friend request. These are not caught up on.
    Notification(Box<TurmsNotification>),
    /// With the cause, if a connection or the session has ended. [`State::Closed`] is the last event.
    State(State, Option<Error>),
    /// The server cannot say what was missed. Load the conversations and their histories afresh.
    Reset,
    /// The outcome of a send from a saved outbox. After a success the message has its id.
    Resent(Message, Result),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    /// Nothing happens until a login.
    LoggedOut,
    Connecting,
    /// Logged in, and fetching what was missed.
    CatchingUp,
    Online,
    /// It will connect again by itself. Calls are queued.
    Offline,
    Closed,
}

/// What the app knows of the device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hint {
    /// The network is back, or is another. The client connects at once, or tests the connection that it has.
    NetworkChanged,
    /// The client reconnects less eagerly.
    Background,
    /// Ends that, and acts like [`Self::NetworkChanged`].
    Foreground,
}

/// A successful answer to a request.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Response {
    /// 1000 to 1099.
    pub code: Code,
    pub data: Option<DataKind>,
}

impl Response {
    pub(crate) const OK: Self = Self { code: Code::OK, data: None };

    /// Of what the request has created, such as a message or an upload.
    pub fn id(&self) -> Option<i64> {
        if let Some(DataKind::Long(id)) = self.data { Some(id) } else { None }
    }
}
