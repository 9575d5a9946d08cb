//! Request 9, and messages as clients see them.

use std::collections::{BTreeMap, BTreeSet};

use turms_proto::{self as proto, *};

use super::change::MAX_SHOWN_REACTORS;
use crate::model::{GroupId, Member, Message, Millis, Party, Reaction, UserId};
use crate::service::check::{ensure, legal, set_of};
use crate::service::{Refusal, Result, Tx};
use crate::store::{Found, MessageQuery, Scope};

impl Tx<'_> {
    pub(in crate::service) async fn query_messages(
        &mut self,
        me: UserId,
        request: &QueryMessagesRequest,
    ) -> Result<DataKind> {
        let dates =
            request.delivery_date_start.unwrap_or(Millis::MIN)..request.delivery_date_end.unwrap_or(Millis::MAX);
        legal(dates.start <= dates.end, "delivery_date_end is before delivery_date_start")?;
        let unsaid = Refusal::new(Code::INVALID_REQUEST, "are_group_messages must be given");
        let from_ids = set_of(&request.from_ids)?;
        let scope = match request.are_group_messages.ok_or(unsaid)? {
            true => Scope::Groups(self.readable_groups(me, from_ids).await?),
            false if from_ids.is_empty() => Scope::Inbox,
            false => Scope::Peers { ids: from_ids, both_ways: self.settings.message.use_conversation_id },
        };
        let rules = &self.settings.message;
        let asked =
            usize::try_from(request.max_count.unwrap_or(0)).map_err(|_| Refusal::illegal("max_count is negative"))?;
        let (default, most) = match request.with_total {
            true => {
                (rules.default_available_messages_number_with_total, rules.max_available_messages_number_with_total)
            }
            false => (
                rules.default_available_messages_number_without_total,
                rules.max_available_messages_number_without_total,
            ),
        };
        let count = if asked == 0 { default.0 } else { asked }.min(most.0);

        let query = MessageQuery {
            reader: me,
            scope,
            ids: set_of(&request.ids)?,
            is_system: request.are_system_messages,
            with_recalled: rules.recalled_message_visible,
            dates,
            newest_first: request.descending == Some(true),
            limit: if request.with_total { most.0 } else { count },
            limit_each: request.with_total.then_some(count),
        };
        let Found { messages, totals } = self.store.search(query).await?;
        ensure(!messages.is_empty(), Code::NO_CONTENT)?;
        let conversations = Vec::from_iter(messages.iter().map(|message| message.head.conversation(me)));
        if self.settings.conversation.update_read_date_when_user_querying_message {
            self.mark_read(me, conversations.iter().copied().collect()).await?;
        }
        let messages = self.show(me, messages).await?;
        if !request.with_total {
            return Ok(DataKind::Messages(Messages { messages }));
        }
        let mut entries = BTreeMap::new();
        for (party, message) in conversations.into_iter().zip(messages) {
            let entry = entries.entry(party).or_insert_with(|| MessagesWithTotal {
                total: totals.get(&party).map_or(0, |total| i32::try_from(*total).unwrap_or(i32::MAX)),
                is_group_message: matches!(party, Party::Group(_)),
                from_id: party.id(),
                messages: Vec::new(),
            });
            entry.messages.push(message);
        }
        Ok(DataKind::MessagesWithTotalList(MessagesWithTotalList {
            messages_with_total_list: entries.into_values().collect(),
        }))
    }

    /// The listed groups, or with none listed all of the user's.
    pub(super) async fn readable_groups(&mut self, me: UserId, listed: BTreeSet<GroupId>) -> Result<BTreeSet<GroupId>> {
        self.records.prefetch::<Member>(listed.iter().map(|group| (*group, me))).await?;
        for &group in &listed {
            ensure(self.has::<Member>((group, me)).await?, Code::NOT_GROUP_MEMBER_TO_QUERY_GROUP_MESSAGES)?;
        }
        Ok(if listed.is_empty() { self.joined_groups(me).await?.into_iter().collect() } else { listed })
    }

    pub(super) async fn show(&self, me: UserId, messages: Vec<Message>) -> Result<Vec<proto::Message>> {
        let mut shown = Vec::with_capacity(messages.len());
        for mut message in messages {
            let reactions = &mut message.changes.reactions;
            if reactions.values().any(|it| it.count as usize > it.shown.len())
                && let Some(mine) = self.store.get::<Reaction>((message.head.id, me)).await?
            {
                for (_, reactors) in
                    reactions.iter_mut().filter(|(it, all)| mine.types.contains(it) && !all.shown.contains(&me))
                {
                    reactors.shown.truncate(MAX_SHOWN_REACTORS - 1);
                    reactors.shown.push(me);
                }
            }
            shown.push(to_wire(me, message));
        }
        Ok(shown)
    }
}

fn to_wire(me: UserId, Message { head, body, changes }: Message) -> proto::Message {
    let reactions = changes.reactions.into_iter().map(|(reaction_type, reactors)| MessageReactionGroup {
        reaction_type,
        reaction_count: reactors.count,
        user_infos: reactors.shown.into_iter().map(|id| UserInfo { id: Some(id), ..Default::default() }).collect(),
        ..Default::default()
    });
    proto::Message {
        id: Some(head.id),
        delivery_date: Some(head.delivery_date),
        modification_date: changes.modification_date,
        sender_id: Some(head.sender_id),
        is_system_message: Some(head.is_system()),
        recipient_id: Some(head.target.id()),
        group_id: head.target.group(),
        sequence_id: head.sequence_id,
        text: body.text,
        records: body.records,
        pre_message_id: body.pre_message_id,
        reaction_groups: reactions.collect(),
        client_key: body.client_key.filter(|_| head.sender_id == me),
        recall_date: changes.recall_date.or(changes.deletion_date),
        ..Default::default()
    }
}
