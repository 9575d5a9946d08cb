//! Querying messages.

use std::collections::{BTreeMap, BTreeSet};

use turms_proto::{self as proto, Code, DataKind, MessagesWithTotal, MessagesWithTotalList, QueryMessagesRequest};

use super::check::{ensure, legal};
use super::{Caller, Handled, Refusal, Result, Service};
use crate::model::{GroupId, Map, Member, Message, Millis, Party, ReadMark, UserId, now};
use crate::store::{Batch, Found, MessageQuery, Scope};

impl Service {
    /// Request 9.
    pub(super) async fn query_messages(&self, me: Caller, request: QueryMessagesRequest) -> Result<Handled> {
        let settings = &self.settings.message;
        let dates =
            request.delivery_date_start.unwrap_or(Millis::MIN)..request.delivery_date_end.unwrap_or(Millis::MAX);
        legal(dates.start <= dates.end, "delivery_date_end is before delivery_date_start")?;
        let unsaid = Refusal::new(Code::INVALID_REQUEST, "are_group_messages must be given");
        let from_ids = BTreeSet::from_iter(request.from_ids);
        let scope = match request.are_group_messages.ok_or(unsaid)? {
            true => Scope::Groups(self.readable_groups(me.user, from_ids).await?),
            false if from_ids.is_empty() => Scope::Inbox,
            false => Scope::Peers { ids: from_ids, both_ways: settings.use_conversation_id },
        };
        let asked =
            usize::try_from(request.max_count.unwrap_or(0)).map_err(|_| Refusal::illegal("max_count is negative"))?;
        let (default, most) = if request.with_total {
            (
                settings.default_available_messages_number_with_total.0,
                settings.max_available_messages_number_with_total.0,
            )
        } else {
            (
                settings.default_available_messages_number_without_total.0,
                settings.max_available_messages_number_without_total.0,
            )
        };
        let count = if asked == 0 { default } else { asked }.min(most);

        let query = MessageQuery {
            reader: me.user,
            scope,
            ids: request.ids.into_iter().collect(),
            is_system: request.are_system_messages,
            dates,
            newest_first: request.descending == Some(true),
            limit: if request.with_total { most } else { count },
            limit_each: request.with_total.then_some(count),
        };
        let found = self.store.search(query).await?;
        if found.messages.is_empty() {
            return Ok(Handled::no_content());
        }
        if self.settings.read_receipt.update_read_date_when_user_querying_message {
            self.mark_read(me.user, found.messages.iter().map(|it| it.head.conversation(me.user)).collect()).await?;
        }
        Ok(Handled::data(if request.with_total {
            DataKind::MessagesWithTotalList(by_conversation(me.user, found))
        } else {
            DataKind::Messages(proto::Messages { messages: found.messages.into_iter().map(to_wire).collect() })
        }))
    }

    /// The listed groups, or with none listed all of the user's.
    async fn readable_groups(&self, me: UserId, listed: BTreeSet<GroupId>) -> Result<BTreeSet<GroupId>> {
        if listed.is_empty() {
            return Ok(self.store.find(&Member::BY_USER, me).await?.iter().map(|it| it.record.group_id).collect());
        }
        let memberships = self.store.get_all::<Member>(listed.iter().map(|group| (*group, me))).await?;
        let is_in_all = memberships.len() == listed.len();
        ensure(is_in_all, Code::NOT_GROUP_MEMBER_TO_QUERY_GROUP_MESSAGES, "you are not in all of those groups")?;
        Ok(listed)
    }

    async fn mark_read(&self, user_id: UserId, conversations: BTreeSet<Party>) -> Result {
        self.transact(|| async {
            let marks = self.store.get_all::<ReadMark>(conversations.iter().map(|it| (user_id, *it))).await?;
            let marks: Map<_, _> = marks.iter().map(|mark| (mark.record.conversation, mark)).collect();
            let batch = conversations.iter().fold(Batch::default(), |batch, &conversation| {
                let old = marks.get(&conversation).copied();
                let read_date = now().max(old.map_or(Millis::MIN, |old| old.record.read_date));
                batch.replace(old, &ReadMark { user_id, conversation, read_date })
            });
            Ok((batch, ()))
        })
        .await
    }
}

fn by_conversation(me: UserId, Found { messages, totals }: Found) -> MessagesWithTotalList {
    let mut entries = BTreeMap::new();
    for message in messages {
        let party = message.head.conversation(me);
        let entry = entries.entry(party).or_insert_with(|| MessagesWithTotal {
            total: totals.get(&party).map_or(0, |total| i32::try_from(*total).unwrap_or(i32::MAX)),
            is_group_message: matches!(party, Party::Group(_)),
            from_id: party.id(),
            messages: Vec::new(),
        });
        entry.messages.push(to_wire(message));
    }
    MessagesWithTotalList { messages_with_total_list: entries.into_values().collect() }
}

fn to_wire(Message { head, body }: Message) -> proto::Message {
    proto::Message {
        id: Some(head.id),
        delivery_date: Some(head.delivery_date),
        sender_id: Some(head.sender_id),
        is_system_message: Some(head.is_system),
        recipient_id: Some(head.target.id()),
        group_id: matches!(head.target, Party::Group(_)).then_some(head.target.id()),
        sequence_id: head.sequence_id,
        text: body.text,
        records: body.records,
        pre_message_id: body.pre_message_id,
        ..Default::default()
    }
}
