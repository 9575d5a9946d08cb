//! What a handler is given, and what it returns.

use std::borrow::Cow;
use std::net::IpAddr;
use std::sync::Arc;

use bytes::Bytes;
use turms_proto::{Code, DataKind, DeviceType, RequestKind, TurmsRequest};

use crate::cluster::Crowd;
use crate::model::{Draft, MessageHead, Roster, UserId};
use crate::runtime::Busy;
use crate::store;

pub type Result<T = ()> = std::result::Result<T, Refusal>;

/// Why a request ends early, with nothing written. For a query that has nothing to return, the code is a success.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{reason}")]
pub struct Refusal {
    pub code: Code,
    pub reason: Cow<'static, str>,
}

impl Refusal {
    pub(super) const UP_TO_DATE: Self = Self { code: Code::ALREADY_UP_TO_DATE, reason: Cow::Borrowed("") };

    pub fn new(code: Code, reason: impl Into<Cow<'static, str>>) -> Self {
        Self { code, reason: reason.into() }
    }

    pub fn illegal(reason: impl Into<Cow<'static, str>>) -> Self {
        Self::new(Code::ILLEGAL_ARGUMENT, reason)
    }

    /// It is logged too, since clients do not get the reason.
    pub(super) fn failed(service: &str, error: anyhow::Error) -> Self {
        let reason = format!("{service} has failed: {error:#}");
        tracing::warn!("{}", reason.escape_debug());
        Self::new(Code::SERVER_INTERNAL_ERROR, reason)
    }
}

impl From<Code> for Refusal {
    #[cold]
    fn from(code: Code) -> Self {
        Self::new(code, code.name().unwrap_or_default().to_lowercase().replace('_', " "))
    }
}

impl From<store::Error> for Refusal {
    fn from(error: store::Error) -> Self {
        let code = match error {
            store::Error::Conflict(_) | store::Error::Unavailable(_) => Code::SERVER_UNAVAILABLE,
            store::Error::Duplicate => Code::RECORD_CONTAINS_DUPLICATE_KEY,
            store::Error::Damaged(_) => {
                tracing::error!("{error}");
                Code::SERVER_INTERNAL_ERROR
            }
        };
        Self::new(code, error.to_string())
    }
}

impl From<Busy> for Refusal {
    fn from(busy: Busy) -> Self {
        Self::new(Code::SERVER_UNAVAILABLE, busy.to_string())
    }
}

/// The session that a request comes from.
#[derive(Clone, Copy, Debug)]
pub struct Caller {
    pub user: UserId,
    pub device: DeviceType,
    pub address: IpAddr,
}

#[expect(clippy::large_enum_variant, reason = "the largest is a send, which should not allocate")]
pub enum Handled {
    Done(Outcome),
    /// A message that has passed its checks. Nobody hears of it until it is stored. The dispatcher stores many at
    /// once, and then calls [`Relay::stored_as`].
    Unstored(Draft, Relay),
    /// A message that is not to be stored.
    Fleeting(Relay),
    /// A send that is refused, unless its key has been used.
    Doubtful(Bytes, Refusal),
    /// The users to watch, each with whether it has blocked the caller. The dispatcher starts the watch as it
    /// answers, so that no change is told before the answer.
    Watching(Vec<(UserId, bool)>),
}

impl Handled {
    pub(super) fn no_content() -> Self {
        Self::Done(Outcome { code: Code::NO_CONTENT, data: None })
    }

    pub fn refuse_send(key: Option<Bytes>, refusal: Refusal) -> Result<Self> {
        match key {
            Some(key) => Ok(Self::Doubtful(key, refusal)),
            None => Err(refusal),
        }
    }
}

pub struct Outcome {
    pub code: Code,
    pub data: Option<DataKind>,
}

impl From<()> for Outcome {
    fn from((): ()) -> Self {
        Self { code: Code::OK, data: None }
    }
}

impl From<DataKind> for Outcome {
    fn from(data: DataKind) -> Self {
        Self { code: Code::OK, data: Some(data) }
    }
}

/// A send to pass on. Each session gets it once, and the caller's never.
pub struct Relay {
    /// Its client key is for the caller's own devices alone.
    pub request: TurmsRequest,
    /// The caller does not count as one of them.
    pub recipients: Recipients,
    pub to_own_devices: bool,
}

pub enum Recipients {
    Nobody,
    User(UserId),
    Members(Arc<Roster>),
}

impl Recipients {
    /// At least those who are online.
    #[inline]
    pub fn visit(&self, crowd: &Crowd, mut visit: impl FnMut(UserId)) {
        match self {
            Self::Nobody => {}
            Self::User(user) => visit(*user),
            Self::Members(roster) => crowd.among(roster, visit),
        }
    }

    /// About how many are online.
    #[inline]
    pub fn estimate(&self) -> usize {
        let Self::Members(roster) = self else { return 1 };
        roster.online.lock().as_ref().map_or(roster.users.len(), |(_, online)| online.len())
    }
}

impl Relay {
    /// Completes the relay of a send, and returns the data of its answer.
    pub fn stored_as(&mut self, head: &MessageHead) -> DataKind {
        if let Some(RequestKind::CreateMessage(request)) = &mut self.request.kind {
            (request.message_id, request.delivery_date) = (Some(head.id), Some(head.delivery_date));
        }
        DataKind::Long(head.id)
    }
}
