//! Sending and forwarding.

use bytes::Bytes;
use futures_util::FutureExt;
use turms_proto::{Code, CreateMessageRequest, Proto, RequestKind, TurmsRequest};

use crate::config::{Settings, TimeType};
use crate::model::*;
use crate::service::check::{ensure, is_ahead, legal, max_length};
use crate::service::contact::Regard;
use crate::service::{Caller, Handled, Handling, Recipients, Refusal, Relay, Result, Service};
use crate::store::Located;

const MAX_KEY_BYTES: usize = 32;

pub(super) fn check_size(settings: &Settings, text: Option<&str>, records: &[Bytes]) -> Result {
    max_length("text", text, settings.message.max_text_limit)?;
    let limit = usize::try_from(settings.message.max_records_size_bytes).unwrap_or(usize::MAX);
    legal(records.iter().map(Bytes::len).sum::<usize>() <= limit, "the records are too large")
}

#[inline]
pub(super) fn check_content(settings: &Settings, text: Option<&str>, records: &[Bytes]) -> Result {
    legal(text.is_some_and(|text| !text.is_empty()) || !records.is_empty(), "a message needs text or records")?;
    check_size(settings, text, records)
}

/// It keeps of the body what the settings say.
#[inline]
pub(super) fn draft(
    settings: &Settings,
    sender_id: UserId,
    target: Party,
    kind: MessageKind,
    mut body: MessageBody,
) -> Draft {
    let rules = &settings.message;
    if !rules.persist_record && kind == MessageKind::User {
        body.records = Vec::new();
    }
    body.pre_message_id.take_if(|_| !rules.persist_pre_message_id);
    body.sender_ip.take_if(|_| !rules.persist_sender_ip);
    let marks_read = settings.conversation.update_read_date_after_message_sent && kind != MessageKind::RecallNotice;
    let is_numbered = match target {
        Party::User(_) => rules.use_sequence_id_for_private_conversation,
        Party::Group(_) => rules.use_sequence_id_for_group_conversation,
    };
    Draft { id: None, sender_id, target, delivery_date: None, kind, marks_read, is_numbered, body }
}

/// A send with a fit key.
#[inline]
fn send_in(request: &mut TurmsRequest) -> Result<&mut CreateMessageRequest> {
    let Some(RequestKind::CreateMessage(send)) = &mut request.kind else { return Err(Code::INVALID_REQUEST.into()) };
    send.client_key.take_if(|key| key.is_empty());
    legal(send.client_key.as_ref().is_none_or(|key| key.len() <= MAX_KEY_BYTES), "client_key is over 32 bytes")?;
    Ok(send)
}

/// What follows from the checks.
#[inline]
fn conclude(
    settings: &Settings,
    me: Caller,
    mut request: TurmsRequest,
    checked: Result<(Party, Recipients)>,
) -> Result<Handled> {
    let send = send_in(&mut request)?;
    let (target, recipients) = match checked {
        Ok(checked) => checked,
        Err(refusal) => return Handled::refuse_send(send.client_key.take(), refusal),
    };
    let reference_id = send.message_id.take();
    let delivery_date = send.delivery_date.filter(|_| settings.message.time_type == TimeType::Client);
    let draft = settings.message.persist_message.then(|| {
        let &mut CreateMessageRequest { burn_after, pre_message_id, .. } = send;
        let (client_key, text, records) = (send.client_key.clone(), send.text.clone(), send.records.clone());
        let sender_ip = Some(me.address);
        let body = MessageBody { client_key, text, records, burn_after, pre_message_id, reference_id, sender_ip };
        Draft { delivery_date, ..draft(settings, me.user, target, MessageKind::User, body) }
    });
    if draft.is_none() {
        send.delivery_date = Some(delivery_date.unwrap_or(Millis::MAX).min(now()));
    }
    let notice = settings.notices.message_created;
    let recipients = if notice.party { recipients } else { Recipients::Nobody };
    let to_own_devices = notice.own || matches!(recipients, Recipients::User(user) if user == me.user);
    let relay = Relay { request, recipients, to_own_devices };
    match (draft, &relay.recipients) {
        (Some(draft), _) => Ok(Handled::Unstored(draft, relay)),
        (None, Recipients::Nobody) => Ok(Handled::no_content()),
        (None, Recipients::Members(roster)) if roster.users.iter().all(|user| *user == me.user) => {
            Ok(Handled::no_content())
        }
        (None, _) => Ok(Handled::Fleeting(relay)),
    }
}

impl Service {
    /// Request 8. Most sends find all in the caches, and are spared the making and moving of a future.
    #[inline]
    pub(in crate::service) fn start_send(
        &self,
        settings: &Settings,
        me: Caller,
        mut request: TurmsRequest,
    ) -> Handling<'_> {
        let checked = match send_in(&mut request) {
            Ok(send) if send.message_id.is_none() && self.parts.before_send.is_none() => {
                self.check_send(settings, me, send).now_or_never()
            }
            _ => None,
        };
        match checked {
            Some(checked) => Handling::Done(conclude(settings, me, request, checked)),
            None => Handling::Waiting(Box::pin(self.create_message(me, request))),
        }
    }

    pub(in crate::service) async fn create_message(&self, me: Caller, mut request: TurmsRequest) -> Result<Handled> {
        let settings = self.settings();
        if self.parts.before_send.is_some() {
            // A copy, which keeps no read buffer while the hook is asked.
            request = TurmsRequest::decode(&request.to_bytes()).map_err(|_| Code::INVALID_REQUEST)?;
        }
        let checked = self.check_send(&settings, me, send_in(&mut request)?).await;
        conclude(&settings, me, request, checked)
    }

    /// A forward gets its content from the source.
    #[inline]
    async fn check_send(
        &self,
        settings: &Settings,
        me: Caller,
        send: &mut CreateMessageRequest,
    ) -> Result<(Party, Recipients)> {
        legal(send.is_system_message != Some(true), "a user cannot send a system message")?;
        let target = send.group_id.map(Party::Group).or(send.recipient_id.map(Party::User));
        let target = target.ok_or(Refusal::illegal("a message needs a group_id or a recipient_id"))?;
        if let Some(source) = send.message_id {
            // Boxed, so that a plain send does not pay for the size of this future.
            let body = Box::pin(self.message_of(me.user, source)).await?.message.body;
            (send.text, send.records, send.burn_after) = (body.text, body.records, body.burn_after);
            (send.is_system_message, send.delivery_date, send.pre_message_id) = (Some(false), None, None);
        }
        check_content(settings, send.text.as_deref(), &send.records)?;
        let mut recipients = self.check_permission(settings, me.user, target).await?;
        let is_fit = !settings.message.persist_message || send.burn_after.is_none_or(|seconds| seconds >= 0);
        legal(is_fit, "burn_after is negative")?;
        if self.parts.before_send.is_some() {
            let ask = async {
                let content = (send.text.take(), std::mem::take(&mut send.records));
                (send.text, send.records) = self.ask_hook(settings, (me, target, None), content).await?;
                // A block may have come meanwhile.
                self.check_permission(settings, me.user, target).await
            };
            recipients = Box::pin(ask).await?;
        }
        Ok((target, recipients))
    }

    /// A visible message of a conversation that I am in.
    pub(super) async fn message_of(&self, me: UserId, id: MessageId) -> Result<Located> {
        let barred = Code::NOT_MESSAGE_RECIPIENT_OR_SENDER_TO_FORWARD_MESSAGE;
        let message = self.store.messages(vec![id]).await?.pop().ok_or(barred)?;
        let is_party = match message.head.target {
            Party::User(recipient) => me == recipient || me == message.head.sender_id,
            Party::Group(group) => self.store.roster(group).await?.has(me),
        };
        ensure(is_party && message.changes.fate() == Fate::Visible, barred).map(|()| message)
    }

    /// Whether I may write to the target.
    #[inline]
    pub(in crate::service) async fn check_permission(
        &self,
        settings: &Settings,
        me: UserId,
        target: Party,
    ) -> Result<Recipients> {
        match target {
            Party::User(user) => self.check_private(settings, me, user).await.map(|()| Recipients::User(user)),
            Party::Group(group) => self.check_group(settings, me, group).await,
        }
    }

    #[inline]
    async fn check_private(&self, settings: &Settings, me: UserId, recipient: UserId) -> Result {
        let rules = &settings.message;
        if recipient == me {
            return ensure(rules.allow_send_messages_to_oneself, Code::SENDING_MESSAGES_TO_ONESELF_IS_DISABLED);
        }
        if !rules.allow_send_messages_to_stranger {
            let is_contact = self.cached_regard(recipient, me).await? == Regard::Contact;
            return ensure(is_contact, Code::NOT_FRIEND_TO_SEND_PRIVATE_MESSAGE);
        }
        let reach = self.store.reach(recipient).await?;
        if rules.check_if_target_active_and_not_deleted && settings.gateway.session.checks_passwords() {
            ensure(reach.is_live, Code::MESSAGE_RECIPIENT_NOT_ACTIVE)?;
        }
        let is_blocked = reach.has_blocks && self.cached_regard(recipient, me).await? == Regard::Blocked;
        ensure(!is_blocked, Code::BLOCKED_USER_SEND_PRIVATE_MESSAGE)
    }

    #[inline]
    async fn cached_regard(&self, owner: UserId, other: UserId) -> Result<Regard> {
        Ok(Regard::of(self.store.cached::<Relationship>(owner).await?.by_id((owner, other))))
    }

    async fn check_group(&self, settings: &Settings, me: UserId, id: GroupId) -> Result<Recipients> {
        let (groups, roster) = (self.store.cached::<Group>(id).await?, self.store.roster(id).await?);
        let is_muted = groups.first().is_some_and(|group| is_ahead(group.mute_end_date));
        let live = groups.first().filter(|group| group.is_live()).ok_or(Code::SEND_MESSAGE_TO_INACTIVE_GROUP);

        if let Some(standing) = roster.standing(me) {
            ensure(!is_muted, Code::SEND_MESSAGE_TO_MUTED_GROUP)?;
            if settings.message.check_if_target_active_and_not_deleted {
                live?;
            }
            ensure(!is_ahead(standing.mute_end_date), Code::MUTED_GROUP_MEMBER_SEND_MESSAGE)?;
        } else {
            let may_speak = self.store.cached::<GroupType>(live?.type_id).await?.iter().any(|it| it.guest_speakable);
            ensure(may_speak, Code::NOT_SPEAKABLE_GROUP_GUEST_TO_SEND_MESSAGE)?;
            ensure(!is_muted, Code::SEND_MESSAGE_TO_MUTED_GROUP)?;
            let is_barred = self.store.cached::<GroupBlock>(id).await?.by_id((id, me)).is_some();
            ensure(!is_barred, Code::BLOCKED_USER_SEND_GROUP_MESSAGE)?;
        }
        Ok(Recipients::Members(roster))
    }
}
