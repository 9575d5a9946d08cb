//! Sending and forwarding messages.

use bytes::Bytes;
use turms_proto::{Code, CreateMessageRequest, RequestKind};

use super::check::{ensure, is_ahead, legal, max_length};
use super::user::Regard;
use super::{Caller, Envelope, Handled, Outcome, Recipients, Refusal, Relay, Result, Service};
use crate::config::TimeType;
use crate::model::*;
use crate::store::Family;

impl Service {
    /// Request 8.
    pub(super) async fn create_message(
        &self,
        me: Caller,
        envelope: Envelope,
        mut request: CreateMessageRequest,
    ) -> Result<Handled> {
        let settings = &self.settings.message;
        legal(request.is_system_message != Some(true), "a user cannot send a system message")?;
        let target = request.group_id.map(Party::Group).or(request.recipient_id.map(Party::User));
        let target = target.ok_or(Refusal::illegal("a message needs a group_id or a recipient_id"))?;
        let reference_id = request.message_id.take();
        if let Some(source) = reference_id {
            // Boxed, so that a plain send does not pay for the size of this future.
            Box::pin(self.fill_from_source(me.user, source, &mut request)).await?;
        }
        self.check_content(request.text.as_deref(), &request.records)?;
        let recipients = match target {
            Party::User(user) => self.check_private(me.user, user).await.map(|()| Recipients::User(user))?,
            Party::Group(group) => Recipients::Members(self.check_group(me.user, group).await?),
        };

        // Recipients never see the sender's key.
        request.client_key = None;
        let client_date = request.delivery_date.filter(|_| settings.time_type == TimeType::Client);
        if !settings.persist_message {
            request.delivery_date = Some(client_date.unwrap_or(Millis::MAX).min(now()));
            return Ok(self.relay_only(me, self.relay(me, envelope, request, recipients)));
        }
        legal(request.burn_after.is_none_or(|seconds| seconds >= 0), "burn_after is negative")?;
        let draft = Draft {
            sender_id: me.user,
            target,
            delivery_date: client_date,
            is_system: false,
            marks_read: self.settings.read_receipt.update_read_date_after_message_sent,
            is_numbered: match target {
                Party::User(_) => settings.use_sequence_id_for_private_conversation,
                Party::Group(_) => settings.use_sequence_id_for_group_conversation,
            },
            body: MessageBody {
                text: request.text.clone(),
                records: if settings.persist_record { request.records.clone() } else { Vec::new() },
                burn_after: request.burn_after,
                pre_message_id: request.pre_message_id.filter(|_| settings.persist_pre_message_id),
                reference_id,
                sender_ip: settings.persist_sender_ip.then_some(me.address),
            },
        };
        Ok(Handled::Unstored(draft, self.relay(me, envelope, request, recipients)))
    }

    /// Replaces the request's content by that of the message that it forwards.
    async fn fill_from_source(&self, me: UserId, id: MessageId, request: &mut CreateMessageRequest) -> Result {
        let refusal =
            || Refusal::new(Code::NOT_MESSAGE_RECIPIENT_OR_SENDER_TO_FORWARD_MESSAGE, "no such message of yours");
        let Message { head, body } = self.store.messages(vec![id]).await?.pop().ok_or_else(refusal)?;
        let is_party = match head.target {
            Party::User(recipient) => me == recipient || me == head.sender_id,
            Party::Group(group) => self.store.cached::<Member>(group).await?.by_id((group, me)).is_some(),
        };
        if !is_party {
            return Err(refusal());
        }
        (request.text, request.records, request.burn_after) = (body.text, body.records, body.burn_after);
        (request.is_system_message, request.delivery_date, request.pre_message_id) = (Some(false), None, None);
        Ok(())
    }

    fn check_content(&self, text: Option<&str>, records: &[Bytes]) -> Result {
        let settings = &self.settings.message;
        legal(text.is_some_and(|text| !text.is_empty()) || !records.is_empty(), "a message needs text or records")?;
        max_length("text", text, settings.max_text_limit)?;
        let limit = usize::try_from(settings.max_records_size_bytes).unwrap_or(usize::MAX);
        legal(records.iter().map(Bytes::len).sum::<usize>() <= limit, "the records are too large")
    }

    async fn check_private(&self, me: UserId, recipient: UserId) -> Result {
        let settings = &self.settings.message;
        if recipient == me {
            let is_allowed = settings.allow_send_messages_to_oneself;
            return ensure(is_allowed, Code::SENDING_MESSAGES_TO_ONESELF_IS_DISABLED, "you cannot write to yourself");
        }
        if !settings.allow_send_messages_to_stranger {
            let is_contact = self.regard(recipient, me).await? == Regard::Contact;
            return ensure(is_contact, Code::NOT_FRIEND_TO_SEND_PRIVATE_MESSAGE, "you are not the recipient's contact");
        }
        let reach = self.store.reach(recipient).await?;
        if settings.check_if_target_active_and_not_deleted && self.settings.gateway.session.checks_passwords() {
            ensure(reach.is_live, Code::MESSAGE_RECIPIENT_NOT_ACTIVE, "the recipient is unknown or not active")?;
        }
        let is_blocked = reach.has_blocks && self.regard(recipient, me).await? == Regard::Blocked;
        ensure(!is_blocked, Code::BLOCKED_USER_SEND_PRIVATE_MESSAGE, "the recipient has blocked you")
    }

    /// Returns the members.
    async fn check_group(&self, me: UserId, id: GroupId) -> Result<Family<Member>> {
        let (groups, members) = (self.store.cached::<Group>(id).await?, self.store.cached::<Member>(id).await?);
        let group = groups.first();
        let is_muted = group.is_some_and(|group| is_ahead(group.mute_end_date));
        let unmuted = ensure(!is_muted, Code::SEND_MESSAGE_TO_MUTED_GROUP, "the group is muted");
        let inactive = Refusal::new(Code::SEND_MESSAGE_TO_INACTIVE_GROUP, "the group is unknown or not active");
        let live = group.filter(|group| group.is_live()).ok_or(inactive);

        if let Some(member) = members.by_id((id, me)) {
            unmuted?;
            if self.settings.message.check_if_target_active_and_not_deleted {
                live?;
            }
            ensure(!is_ahead(member.mute_end_date), Code::MUTED_GROUP_MEMBER_SEND_MESSAGE, "you are muted")?;
        } else {
            let may_speak = self.store.cached::<GroupType>(live?.type_id).await?.iter().any(|it| it.guest_speakable);
            ensure(may_speak, Code::NOT_SPEAKABLE_GROUP_GUEST_TO_SEND_MESSAGE, "only members may write here")?;
            unmuted?;
            let is_barred = self.store.cached::<GroupBlock>(id).await?.by_id((id, me)).is_some();
            ensure(!is_barred, Code::BLOCKED_USER_SEND_GROUP_MESSAGE, "the group has blocked you")?;
        }
        Ok(members)
    }

    #[inline]
    fn relay(&self, me: Caller, envelope: Envelope, request: CreateMessageRequest, recipients: Recipients) -> Relay {
        let settings = &self.settings.message_created;
        let recipients = if settings.notify_message_recipients { recipients } else { Recipients::Nobody };
        let is_to_myself = matches!(recipients, Recipients::User(user) if user == me.user);
        let to_own_devices = settings.notify_requester_other_online_sessions || is_to_myself;
        Relay { request: envelope.around(RequestKind::CreateMessage(request)), recipients, to_own_devices }
    }

    fn relay_only(&self, me: Caller, relay: Relay) -> Handled {
        if matches!(relay.recipients, Recipients::User(_)) || relay.recipients.users().any(|user| user != me.user) {
            Handled::Done(Outcome { code: Code::OK, data: None, relay: Some(relay) })
        } else {
            Handled::no_content()
        }
    }
}
