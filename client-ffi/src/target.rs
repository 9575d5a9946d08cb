//! The everyday requests about one conversation.

use bytes::Bytes;
use turms_proto::{ByteString, CreateMessageRequest, QueryHistoryRequest, RequestKind, UpdateConversationRequest};

use crate::engine::Now;

/// The other side of a conversation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    User(i64),
    Group(i64),
}

impl Target {
    fn ids(self) -> (Option<i64>, Option<i64>) {
        match self {
            Self::User(id) => (Some(id), None),
            Self::Group(id) => (None, Some(id)),
        }
    }

    pub fn message(self, text: impl Into<ByteString>) -> RequestKind {
        self.message_with(Some(text.into()), Vec::new())
    }

    /// Records are binary attachments, whose meaning is the app's own.
    pub fn message_with(self, text: Option<ByteString>, records: Vec<Bytes>) -> RequestKind {
        let (recipient_id, group_id) = self.ids();
        RequestKind::CreateMessage(CreateMessageRequest { recipient_id, group_id, text, records, ..Default::default() })
    }

    /// Newest first. An empty cursor starts, and a count of 0 means 100.
    pub fn history(self, cursor: Bytes, max_count: i32) -> RequestKind {
        let ((user_id, group_id), cursor, max_count) = (self.ids(), Some(cursor), Some(max_count));
        RequestKind::QueryHistory(QueryHistoryRequest { user_id, group_id, cursor, max_count })
    }

    pub fn mark_read(self) -> RequestKind {
        let ((user_id, group_id), read_date) = (self.ids(), Now::read().date);
        RequestKind::UpdateConversation(UpdateConversationRequest {
            user_id,
            group_id,
            read_date,
            ..Default::default()
        })
    }
}
