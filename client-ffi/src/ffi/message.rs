//! Messages and conversations as C structs.

use std::ptr;

use libc::{c_char, size_t};
use turms_proto::{ConversationSummary, Message};

use super::pointer::turms_bytes;

/// `turms_event_protobuf` has its other fields, such as reactions.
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
    /// Of the last edit, or 0.
    pub modification_date: i64,
    /// Not 0 if it is recalled or deleted, and then it has no content.
    pub recall_date: i64,
    pub is_group: bool,
    pub is_system: bool,
    /// It has been edited, recalled or reacted to. Add it, or replace the one with its id.
    pub is_changed: bool,
    /// UTF-8 with a NUL after it, or NULL if the message has no text.
    pub text: *const c_char,
    /// In bytes, without the final NUL. The text itself may contain NULs.
    pub text_length: size_t,
    /// Binary attachments, `record_count` of them.
    pub records: *const turms_bytes,
    pub record_count: size_t,
}

#[repr(C)]
pub struct turms_conversation {
    /// The group's id if `is_group`, else the other user's.
    pub target_id: i64,
    pub is_group: bool,
    /// 1000 means 1,000 or more.
    pub unread_count: i32,
    /// Unix milliseconds, or 0.
    pub read_date: i64,
    pub last_message: turms_message,
}

/// What the structs point into, besides their source. Its parts never move.
#[derive(Default)]
pub(super) struct Views {
    texts: Vec<Vec<u8>>,
    records: Vec<Vec<turms_bytes>>,
    pub messages: Vec<turms_message>,
    pub conversations: Vec<turms_conversation>,
}

fn keep<T>(list: &mut Vec<Vec<T>>, items: Vec<T>) -> *const T {
    if items.is_empty() {
        return ptr::null();
    }
    list.push(items);
    list[list.len() - 1].as_ptr()
}

impl Views {
    pub fn text(&mut self, text: &str) -> *const c_char {
        keep(&mut self.texts, [text.as_bytes(), b"\0"].concat()).cast()
    }

    fn message(&mut self, message: &Message) -> turms_message {
        turms_message {
            id: message.id.unwrap_or(0),
            sender_id: message.sender_id.unwrap_or(0),
            target_id: message.group_id.or(message.recipient_id).unwrap_or(0),
            delivery_date: message.delivery_date.unwrap_or(0),
            modification_date: message.modification_date.unwrap_or(0),
            recall_date: message.recall_date.unwrap_or(0),
            is_group: message.group_id.is_some(),
            is_system: message.is_system_message == Some(true),
            is_changed: message.is_changed,
            text: message.text.as_ref().map_or(ptr::null(), |text| self.text(text)),
            text_length: message.text.as_ref().map_or(0, |text| text.len()),
            records: keep(&mut self.records, message.records.iter().map(|record| record[..].into()).collect()),
            record_count: message.records.len(),
        }
    }

    pub fn show_messages(&mut self, messages: &[Message]) {
        self.messages = messages.iter().map(|message| self.message(message)).collect();
    }

    pub fn show_conversations(&mut self, conversations: &[ConversationSummary]) {
        let view = |it: &ConversationSummary| turms_conversation {
            target_id: it.group_id.or(it.user_id).unwrap_or(0),
            is_group: it.group_id.is_some(),
            unread_count: it.unread_count,
            read_date: it.read_date.unwrap_or(0),
            last_message: self.message(it.last_message.as_ref().unwrap_or(&Message::default())),
        };
        self.conversations = conversations.iter().map(view).collect();
    }
}
