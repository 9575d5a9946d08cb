//! What a handler is given, and what it returns.

use std::borrow::Cow;
use std::net::IpAddr;

use turms_proto::{Code, DataKind, DeviceType, RequestKind, TurmsRequest, Value};

use crate::model::{Draft, Member, MessageHead, UserId};
use crate::runtime::Busy;
use crate::store::{self, Family};

pub type Result<T = ()> = std::result::Result<T, Refusal>;

/// A code other than success, and why.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{reason}")]
pub struct Refusal {
    pub code: Code,
    pub reason: Cow<'static, str>,
}

impl Refusal {
    pub fn new(code: Code, reason: impl Into<Cow<'static, str>>) -> Self {
        Self { code, reason: reason.into() }
    }

    pub fn illegal(reason: impl Into<Cow<'static, str>>) -> Self {
        Self::new(Code::ILLEGAL_ARGUMENT, reason)
    }
}

impl From<store::Error> for Refusal {
    fn from(error: store::Error) -> Self {
        let code = match error {
            store::Error::Conflict | store::Error::Unavailable(_) => Code::SERVER_UNAVAILABLE,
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

/// The parts of a request around its kind, which a relay repeats.
pub(super) struct Envelope {
    pub request_id: Option<i64>,
    pub custom_attributes: Vec<Value>,
}

impl Envelope {
    pub(super) fn around(self, kind: RequestKind) -> TurmsRequest {
        TurmsRequest { request_id: self.request_id, custom_attributes: self.custom_attributes, kind: Some(kind) }
    }
}

pub enum Handled {
    Done(Outcome),
    /// A message that has passed its checks. Nobody hears of it until it is stored. The dispatcher stores many at
    /// once, and then calls [`Relay::stored_as`].
    Unstored(Draft, Relay),
}

pub struct Outcome {
    pub code: Code,
    pub data: Option<DataKind>,
    pub relay: Option<Relay>,
}

impl Handled {
    pub(super) fn data(data: DataKind) -> Self {
        Self::Done(Outcome { code: Code::OK, data: Some(data), relay: None })
    }

    pub(super) fn no_content() -> Self {
        Self::Done(Outcome { code: Code::NO_CONTENT, data: None, relay: None })
    }
}

/// A request to pass on. Each session gets it once, and the caller's never.
pub struct Relay {
    pub request: TurmsRequest,
    /// The caller does not count as one of them.
    pub recipients: Recipients,
    pub to_own_devices: bool,
}

pub enum Recipients {
    Nobody,
    User(UserId),
    Members(Family<Member>),
}

impl Recipients {
    #[inline]
    pub fn users(&self) -> impl Iterator<Item = UserId> {
        let (user, members): (_, &[Member]) = match self {
            Self::Nobody => (None, &[]),
            Self::User(user) => (Some(*user), &[]),
            Self::Members(members) => (None, members),
        };
        user.into_iter().chain(members.iter().map(|member| member.user_id))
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
