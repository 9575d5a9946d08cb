//! What can go wrong, and whose fault it is.

use std::io;
use std::sync::Arc;

use turms_proto::{ByteString, CloseStatus, Code};

pub type Result<T = (), E = Error> = std::result::Result<T, E>;

/// Why a call failed or a connection ended.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("invalid argument: {0}")]
    InvalidArgument(&'static str),
    #[error("the client is not logged in")]
    NotLoggedIn,
    #[error("the client is already logged in, or logging in")]
    AlreadyLoggedIn,
    #[error("a request of {length} bytes is over the limit of {limit}")]
    RequestTooLarge { length: usize, limit: usize },
    /// The request was not sent.
    #[error("too many requests are under way; wait for an answer first")]
    Busy,
    /// A timeout while reading was paused. The server may have carried the request out.
    #[error("the answer is stuck behind events that the app has not taken")]
    EventsNotTaken,
    /// The server may have carried the request out, unless it was a send.
    #[error("the call was cancelled")]
    Cancelled,
    /// The server lacks sync, or the send is about a day old.
    #[error("the message may or may not have arrived, and cannot safely be sent again")]
    Unconfirmed,
    #[error("the app closed the client")]
    Closed,
    #[error("cannot connect: {0}")]
    Connect(Arc<io::Error>),
    #[error("the connection was lost: {0}")]
    ConnectionLost(Arc<io::Error>),
    /// The server may have carried the request out.
    #[error("the server did not answer in time")]
    Timeout,
    #[error("the server broke the protocol: {0}")]
    Protocol(String),
    #[error("the server ended the session with {status:?}{}", suffix(.reason))]
    SessionClosed { status: CloseStatus, reason: Option<ByteString> },
    #[error("the server answered {code:?}{}", suffix(.reason))]
    Refused { code: Code, reason: Option<ByteString> },
    /// The status is from 300 to 599.
    #[error("the file store answered {status}: {reason}")]
    Http { status: u16, reason: String },
    #[error("cannot use the file: {0}")]
    File(Arc<io::Error>),
}

/// Who can mend an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The app or its user: something has to change before the same call can succeed.
    Caller,
    /// The way to the server. A later try may succeed.
    Network,
    /// The server. A later try may succeed.
    Server,
}

impl Error {
    pub fn fault(&self) -> Fault {
        match self {
            Self::InvalidArgument(_)
            | Self::NotLoggedIn
            | Self::AlreadyLoggedIn
            | Self::Cancelled
            | Self::RequestTooLarge { .. }
            | Self::Busy
            | Self::EventsNotTaken
            | Self::File(_)
            | Self::Closed => Fault::Caller,
            Self::Connect(_) | Self::ConnectionLost(_) | Self::Timeout | Self::Unconfirmed => Fault::Network,
            Self::Protocol(_) => Fault::Server,
            Self::Refused { code, .. } if code.is_server_error() => Fault::Server,
            Self::Refused { .. } => Fault::Caller,
            Self::Http { status: 408, .. } => Fault::Network,
            Self::Http { status: ..400 | 429 | 500.., .. } => Fault::Server,
            Self::Http { .. } => Fault::Caller,
            Self::SessionClosed { status, .. } => match *status {
                CloseStatus::HEARTBEAT_TIMEOUT | CloseStatus::CONNECTION_CLOSED => Fault::Network,
                CloseStatus::ILLEGAL_REQUEST | CloseStatus::LOGIN_TIMEOUT | CloseStatus(500..) => Fault::Caller,
                _ => Fault::Server,
            },
        }
    }
}

pub(crate) fn breach(what: impl ToString) -> Error {
    Error::Protocol(what.to_string())
}

fn suffix(reason: &Option<ByteString>) -> String {
    reason.as_ref().map(|reason| format!(": {reason}")).unwrap_or_default()
}
