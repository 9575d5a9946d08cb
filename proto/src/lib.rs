//! The Turms wire protocol: its messages, their codec, status codes and TCP framing.
//!
//! Decoding is safe on network input and copies no text: strings and bytes are slices of the frame.
//!
//! ```
//! use turms_proto::{CreateMessageRequest, Proto, RequestKind, TurmsRequest};
//!
//! let send = CreateMessageRequest { recipient_id: Some(2), text: Some("hi".into()), ..Default::default() };
//! let request = TurmsRequest::new(1, RequestKind::CreateMessage(send));
//! assert_eq!(TurmsRequest::decode(&request.to_bytes()), Ok(request));
//! ```

#[macro_use]
mod declare;

mod codec;
mod field;
pub mod framing;
mod status;
#[cfg(test)]
mod tests;

mod messages {
    use std::collections::BTreeMap;

    use bytes::Bytes;
    use bytestring::ByteString;

    include!(concat!(env!("OUT_DIR"), "/messages.rs"));
}

pub use bytestring::ByteString;
pub use codec::{DecodeError, MAX_DEPTH, Proto};
pub use messages::*;
pub use status::{CloseStatus, Code};

/// The `request_id` of the answer to a heartbeat that failed.
pub const HEARTBEAT_FAILURE_ID: i64 = -100;

/// A system message's first record is one of these bytes, which says what the second is.
pub mod system_record {
    /// The id of a recalled message, big-endian.
    pub const RECALL: u8 = 1;
    /// The [`Meeting`](super::Meeting) that the message invites to.
    pub const MEETING: u8 = 2;
}

impl TurmsNotification {
    /// Passes a user's request on.
    #[inline]
    pub fn relay(timestamp: i64, requester_id: i64, request: TurmsRequest) -> Self {
        Self { timestamp, requester_id: Some(requester_id), relayed_request: Some(request), ..Self::default() }
    }
}

impl TurmsRequest {
    pub fn new(request_id: i64, kind: RequestKind) -> Self {
        Self { request_id: Some(request_id), custom_attributes: Vec::new(), kind: Some(kind) }
    }
}
