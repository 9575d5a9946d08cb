//! The pages of the sync extension, which `docs/sync.md` defines.

use bytes::Bytes;
use serde::{Deserialize, Serialize};
use turms_proto::*;
use xxhash_rust::xxh3::xxh3_64;

use crate::model::{Fate, Party, Position, UserId};
use crate::service::check::{MAX_LIST, legal};
use crate::service::{Refusal, Result, Tx};
use crate::store::{Bookmark, Changed, Located, PageSize};

const DEFAULT_ENTRIES: usize = 100;
const MAX_PAGE_BYTES: usize = 1 << 20;

#[derive(Serialize, Deserialize)]
enum Cursor {
    Changes(Bookmark),
    Conversations(Position),
    History(Position),
}

impl Cursor {
    /// The checksum tells a mistake from a cursor. Forging one gains nothing, since it grants no access.
    fn encode(&self) -> Bytes {
        let mut bytes = postcard::to_vec(self).unwrap_or_default();
        bytes.extend((xxh3_64(&bytes) as u32).to_le_bytes());
        bytes.into()
    }

    /// An empty one is `start`.
    fn decode<T>(bytes: &[u8], start: T, pick: fn(Self) -> Option<T>) -> Result<T> {
        if bytes.is_empty() {
            return Ok(start);
        }
        let checked =
            bytes.split_last_chunk().filter(|(body, checksum)| u32::from_le_bytes(**checksum) == xxh3_64(body) as u32);
        let cursor = checked.and_then(|(body, _)| postcard::from_bytes(body).ok());
        cursor.and_then(pick).ok_or(Refusal::illegal("that is no cursor of this request"))
    }
}

fn page_size(max_count: Option<i32>) -> Result<PageSize> {
    let count = usize::try_from(max_count.unwrap_or(0)).map_err(|_| Refusal::illegal("max_count is negative"))?;
    Ok(PageSize { entries: if count == 0 { DEFAULT_ENTRIES } else { count.min(MAX_LIST) }, bytes: MAX_PAGE_BYTES })
}

impl Tx<'_> {
    /// Request 2000.
    pub(in crate::service) async fn sync_messages(
        &mut self,
        me: UserId,
        request: &SyncMessagesRequest,
    ) -> Result<DataKind> {
        let size = page_size(request.max_count)?;
        let from_now = async |reset| {
            let cursor = Cursor::Changes(self.store.bookmark().await?).encode();
            Result::Ok(MessagePage { cursor, reset, ..Default::default() })
        };
        let Some(cursor) = &request.cursor else { return Ok(DataKind::MessagePage(from_now(false).await?)) };
        let from =
            Cursor::decode(
                cursor,
                Bookmark::default(),
                |it| if let Cursor::Changes(it) = it { Some(it) } else { None },
            )?;
        Ok(DataKind::MessagePage(match self.store.changes(me, from, size).await? {
            None => from_now(true).await?,
            Some(Changed { page, next }) => {
                let (messages, cursor) = (self.show_page(me, page.entries).await?, Cursor::Changes(next).encode());
                MessagePage { messages, cursor, has_more: page.has_more, reset: false }
            }
        }))
    }

    /// Request 2001.
    pub(in crate::service) async fn query_conversation_list(
        &mut self,
        me: UserId,
        request: &QueryConversationListRequest,
    ) -> Result<DataKind> {
        let cursor = request.cursor.as_deref().unwrap_or_default();
        let end =
            Cursor::decode(
                cursor,
                Position::END,
                |it| if let Cursor::Conversations(it) = it { Some(it) } else { None },
            )?;
        let page = self.store.conversations(me, end, page_size(request.max_count)?).await?;
        let cursor = Cursor::Conversations(page.entries.last().map_or(end, |it| it.last_message.position)).encode();
        let mut conversations = Vec::new();
        for entry in page.entries {
            conversations.push(ConversationSummary {
                user_id: entry.party.user(),
                group_id: entry.party.group(),
                last_message: self.show_page(me, vec![entry.last_message]).await?.pop(),
                unread_count: entry.unread_count as i32,
                read_date: entry.read_date,
            });
        }
        Ok(DataKind::ConversationList(ConversationList { conversations, cursor, has_more: page.has_more }))
    }

    /// Request 2002.
    pub(in crate::service) async fn query_history(
        &mut self,
        me: UserId,
        request: &QueryHistoryRequest,
    ) -> Result<DataKind> {
        legal(request.user_id.is_some() != request.group_id.is_some(), "give exactly one of user_id and group_id")?;
        let with = request.group_id.map_or(Party::User(request.user_id.unwrap_or_default()), Party::Group);
        let (cursor, size) = (request.cursor.as_deref().unwrap_or_default(), page_size(request.max_count)?);
        let end =
            Cursor::decode(cursor, Position::END, |it| if let Cursor::History(it) = it { Some(it) } else { None })?;
        if let Party::Group(group) = with {
            self.readable_groups(me, [group].into()).await?;
        }
        let page = self.store.history(me, with, end, size).await?;
        let cursor = Cursor::History(page.entries.last().map_or(end, |it| it.position)).encode();
        let messages = self.show_page(me, page.entries).await?;
        Ok(DataKind::MessagePage(MessagePage { messages, cursor, has_more: page.has_more, reset: false }))
    }

    /// One that is recalled or deleted loses its content.
    async fn show_page(&self, me: UserId, entries: Vec<Located>) -> Result<Vec<Message>> {
        let strip = |Located { mut message, .. }| {
            if message.changes.fate() != Fate::Visible {
                (message.body.text, message.body.records, message.changes.reactions) = Default::default();
            }
            message
        };
        let are_changed = Vec::from_iter(entries.iter().map(Located::is_revised));
        let mut shown = self.show(me, entries.into_iter().map(strip).collect()).await?;
        shown.iter_mut().zip(are_changed).for_each(|(message, is_changed)| message.is_changed = is_changed);
        Ok(shown)
    }
}
