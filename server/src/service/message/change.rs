//! Editing, recalling, deleting and reacting.

use std::collections::BTreeSet;
use std::net::IpAddr;

use bytes::Bytes;
use bytestring::ByteString;
use turms_proto::*;

use super::Post;
use super::send::check_size;
use crate::model::*;
use crate::service::check::{ensure, legal, set_of};
use crate::service::tell::Reach;
use crate::service::{Caller, Result, Service, Tx};
use crate::store::Located;

const MAX_REACTION_TYPES: usize = 20;
pub(super) const MAX_SHOWN_REACTORS: usize = 100;

/// What is absent or empty stays as it is.
#[derive(Clone, Default, PartialEq)]
pub struct MessageEdit {
    pub text: Option<ByteString>,
    pub records: Vec<Bytes>,
    pub burn_after: Option<i32>,
    pub is_system: Option<bool>,
    pub sender_ip: Option<IpAddr>,
    pub recall_date: Option<Millis>,
}

impl Service {
    /// An admin's edit of those that exist. A recall notice comes from `notifier`. Returns how many there were.
    pub async fn edit_messages(
        &self,
        ids: Vec<MessageId>,
        edit: &MessageEdit,
        notifier: (UserId, Option<DeviceType>),
    ) -> Result<usize> {
        check_size(&self.settings(), edit.text.as_deref(), &edit.records)?;
        legal(edit.burn_after.is_none_or(|seconds| seconds >= 0), "burnAfter is negative")?;
        self.for_messages(ids, |tx, message| tx.edit(message, edit, notifier)).await
    }

    /// Returns how many there were.
    pub async fn delete_messages(&self, ids: Vec<MessageId>, is_logical: bool) -> Result<usize> {
        let delete = |tx: &mut Tx<'_>, mut message: Located| {
            message.changes.deletion_date.get_or_insert_with(now);
            if !is_logical {
                (message.body, message.changes) =
                    (MessageBody::default(), Changes { is_erased: true, ..Changes::default() });
            }
            tx.report(|| Some(Happening::Message(MessageNews::Deleted, message.head, MessageBody::default())));
            tx.records.revise(message);
        };
        let count = self.for_messages(ids.clone(), delete).await?;
        self.delete_reactions(if is_logical { Vec::new() } else { ids }).await.map(|()| count)
    }

    async fn for_messages(&self, ids: Vec<MessageId>, change: impl Fn(&mut Tx<'_>, Located)) -> Result<usize> {
        let step = async |tx: &mut Tx<'_>, id: &MessageId| {
            Ok(self.store.messages(vec![*id]).await?.into_iter().map(|message| change(tx, message)).count())
        };
        Ok(self.in_steps(&Vec::from_iter(BTreeSet::from_iter(ids)), step).await?.into_iter().sum())
    }
}

impl Tx<'_> {
    fn edit(&mut self, mut message: Located, edit: &MessageEdit, (notifier, device): (UserId, Option<DeviceType>)) {
        let crate::model::Message { head, body, changes } = &mut message.message;
        if let Some(is_system) = edit.is_system.filter(|_| head.kind != MessageKind::RecallNotice) {
            head.kind = if is_system { MessageKind::System } else { MessageKind::User };
        }
        if !edit.records.is_empty() && (self.settings.message.persist_record || head.is_system()) {
            body.records.clone_from(&edit.records);
        }
        body.text = edit.text.clone().or(body.text.take());
        body.burn_after = edit.burn_after.or(body.burn_after);
        body.sender_ip = edit.sender_ip.or(body.sender_ip);
        changes.modification_date = Some(now());
        self.report(|| match edit.recall_date.or(changes.recall_date) {
            Some(_) => Some(Happening::Message(MessageNews::Recalled, *head, MessageBody::default())),
            None => Some(Happening::Message(MessageNews::Changed, *head, body.clone())),
        });
        if edit.recall_date.is_some() {
            changes.recall_date = edit.recall_date;
            self.post(Post::recall_notice(head, notifier, device));
        }
        self.records.revise(message);
    }

    /// Request 10.
    pub(in crate::service) async fn update_message(&mut self, me: Caller, request: &UpdateMessageRequest) -> Result {
        let (is_edit, is_recall) =
            (request.text.is_some() || !request.records.is_empty(), request.recall_date.is_some());
        let mine = self.store.messages(vec![request.message_id]).await?.pop();
        let mine = mine
            .filter(|it| it.head.sender_id == me.user && !it.head.is_system() && it.changes.deletion_date.is_none());
        if is_edit {
            self.check_edit(mine.as_ref()).await?;
        }
        let is_due = is_recall && self.check_recall(mine.as_ref()).await?;
        let Some(message) = mine.filter(|_| is_edit || is_due) else { return Ok(()) };
        check_size(&self.settings, request.text.as_deref(), &request.records)?;

        let (target, recall_date) = (message.head.target, is_recall.then(now));
        let (mut text, mut records) = (request.text.clone(), request.records.clone());
        if is_edit {
            (text, records) =
                self.service.ask_hook(&self.settings, (me, target, Some(message.head.id)), (text, records)).await?;
        }
        let relayed =
            UpdateMessageRequest { text: text.clone(), records: records.clone(), recall_date, ..request.clone() };
        self.tell(|it| it.message_updated, |it| it.recipients(target).saying(RequestKind::UpdateMessage(relayed)));
        self.edit(
            message,
            &MessageEdit { text, records, recall_date, ..Default::default() },
            (me.user, Some(me.device)),
        );
        Ok(())
    }

    async fn check_edit(&mut self, mine: Option<&Located>) -> Result {
        ensure(self.settings.message.allow_edit_message_by_sender, Code::UPDATING_MESSAGE_BY_SENDER_IS_DISABLED)?;
        let head = mine.filter(|it| it.changes.recall_date.is_none()).ok_or(Code::NOT_SENDER_TO_UPDATE_MESSAGE)?.head;
        if let Party::Group(group) = head.target {
            let (_, rules) = self.live_group(group, Code::UPDATE_MESSAGE_OF_NONEXISTENT_GROUP).await?;
            ensure(rules.message_editable, Code::UPDATING_GROUP_MESSAGE_BY_SENDER_IS_DISABLED)?;
        }
        self.service.check_permission(&self.settings, head.sender_id, head.target).await.map(drop)
    }

    /// False if it is recalled already.
    async fn check_recall(&mut self, mine: Option<&Located>) -> Result<bool> {
        ensure(self.settings.message.allow_recall_message, Code::RECALLING_MESSAGE_IS_DISABLED)?;
        let message = mine.ok_or(Code::NOT_SENDER_TO_RECALL_MESSAGE)?;
        if message.changes.recall_date.is_some() {
            return Ok(false);
        }
        let window = Millis::from(self.settings.message.available_recall_duration_seconds) * 1000;
        ensure(now().saturating_sub(message.head.delivery_date) <= window, Code::MESSAGE_RECALL_TIMEOUT)?;
        if let Party::Group(group) = message.head.target {
            self.live_group(group, Code::RECALL_MESSAGE_OF_NONEXISTENT_GROUP).await?;
        }
        Ok(true)
    }

    /// Request 1200.
    pub(in crate::service) async fn add_reactions(
        &mut self,
        me: UserId,
        request: &CreateMessageReactionsRequest,
    ) -> Result {
        self.react(me, request.message_id, &request.reaction_types, true).await
    }

    /// Request 1201.
    pub(in crate::service) async fn remove_reactions(
        &mut self,
        me: UserId,
        request: &DeleteMessageReactionsRequest,
    ) -> Result {
        self.react(me, request.message_id, &request.reaction_types, false).await
    }

    async fn react(&mut self, me: UserId, message_id: MessageId, types: &[i32], is_added: bool) -> Result {
        legal(!types.is_empty(), "there are no reaction types")?;
        let (given, mut message) = (set_of(types)?, self.service.message_of(me, message_id).await?);
        let conversation = message.head.conversation(me);
        if is_added {
            self.service.check_permission(&self.settings, me, conversation).await?;
        }
        let old = self.get::<Reaction>((message_id, me)).await?.map(|it| it.types).unwrap_or_default();
        let types = if is_added { &old | &given } else { &old - &given };
        if types == old {
            return Ok(());
        }
        let reactions = &mut message.changes.reactions;
        for changed in &types ^ &old {
            let reactors = reactions.entry(changed).or_default();
            reactors.count += if is_added { 1 } else { -1 };
            reactors.shown.retain(|user| *user != me);
            reactors.shown.extend((is_added && reactors.shown.len() < MAX_SHOWN_REACTORS).then_some(me));
        }
        reactions.retain(|_, reactors| reactors.count > 0);
        legal(reactions.len() <= MAX_REACTION_TYPES, "a message has at most 20 types of reaction")?;
        let mine = (!types.is_empty()).then_some(Reaction { message_id, user_id: me, types });
        self.records.set((message_id, me), mine.as_ref()).await?;
        self.records.revise(message);
        self.tell(|it| it.message_updated, |it| it.recipients(conversation).reach(Reach::BySwitch));
        Ok(())
    }
}
