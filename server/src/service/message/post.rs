//! Messages that no session sends: an admin's, and recall notices.

use turms_proto::{Code, CreateMessageRequest, DeviceType, RequestKind, TurmsNotification, TurmsRequest};

use super::send::{check_content, draft};
use crate::model::*;
use crate::service::check::{ensure, legal};
use crate::service::{Result, Service, Tx};

#[derive(Clone)]
pub struct Post {
    pub id: Option<MessageId>,
    pub sender_id: UserId,
    pub target: Party,
    pub kind: MessageKind,
    pub body: MessageBody,
    /// Whether it is pushed as well as stored.
    pub is_sent: bool,
    /// With one, the sender's other devices get it too.
    pub sender_device: Option<DeviceType>,
}

/// The push of a post.
pub struct Announcement {
    sender_id: UserId,
    target: Party,
    sender_device: Option<DeviceType>,
    kind: MessageKind,
    request: CreateMessageRequest,
}

impl Service {
    /// A user's message passes the checks of request 8.
    pub async fn post(&self, mut post: Post) -> Result {
        let settings = self.settings().clone();
        check_content(&settings, post.body.text.as_deref(), &post.body.records)?;
        legal(post.body.burn_after.is_none_or(|seconds| seconds >= 0), "burnAfter is negative")?;
        if let Some(source) = post.body.reference_id {
            let MessageBody { text, records, burn_after, .. } =
                self.message_of(post.sender_id, source).await?.message.body;
            (post.id, post.body) = (None, MessageBody { text, records, burn_after, ..post.body });
        }
        match (post.kind, post.target) {
            (MessageKind::User, target) => _ = self.check_permission(&settings, post.sender_id, target).await?,
            (_, Party::Group(group)) => {
                let exists = self.store.get::<Group>(group).await?.is_some_and(|it| it.deletion_date.is_none());
                ensure(exists, Code::SEND_MESSAGE_TO_INACTIVE_GROUP)?;
            }
            (_, Party::User(_)) => {}
        }
        self.workers.room().await;
        if !settings.message.persist_message {
            let Some(announcement) = post.announcement(&post.body) else { return Ok(()) };
            return self.announce(announcement, None, now()).await;
        }
        self.transact(async |tx| {
            tx.post(post.clone());
            Ok(())
        })
        .await
    }

    pub(in crate::service) async fn announce(
        &self,
        announcement: Announcement,
        id: Option<MessageId>,
        date: Millis,
    ) -> Result {
        let Announcement { sender_id, target, sender_device, kind, request } = announcement;
        let (notice, mut seats) = (self.settings().notices.message_created, Vec::new());
        let roster = match target {
            Party::Group(group) => Some(self.store.roster(group).await?),
            Party::User(_) => None,
        };
        let crowd = self.presence.crowd();
        // An admin who says to send is not bound by the switch for users' messages.
        if notice.party || kind != MessageKind::RecallNotice {
            let add = |user| seats.extend(crowd.seats(user).iter().filter(|_| user != sender_id));
            match &roster {
                Some(roster) => crowd.among(roster, add),
                None => target.user().into_iter().for_each(add),
            }
        }
        if sender_device.is_some() && notice.own || target == Party::User(sender_id) {
            seats.extend(crowd.seats(sender_id).iter().filter(|seat| Some(seat.device) != sender_device));
        }
        drop(crowd);
        let request = CreateMessageRequest { message_id: id, delivery_date: Some(date), ..request };
        let request = TurmsRequest::new(0, RequestKind::CreateMessage(request));
        self.workers.push(seats, &TurmsNotification::relay(now(), sender_id, request));
        Ok(())
    }
}

impl Post {
    pub(super) fn recall_notice(recalled: &MessageHead, sender_id: UserId, sender_device: Option<DeviceType>) -> Self {
        let records = vec![vec![turms_proto::system_record::RECALL].into(), recalled.id.to_be_bytes().to_vec().into()];
        let (kind, body) = (MessageKind::RecallNotice, MessageBody { records, ..MessageBody::default() });
        Self { id: None, sender_id, target: recalled.target, kind, body, is_sent: true, sender_device }
    }

    fn announcement(&self, body: &MessageBody) -> Option<Announcement> {
        let request = CreateMessageRequest {
            is_system_message: Some(self.kind != MessageKind::User),
            group_id: self.target.group(),
            recipient_id: self.target.user(),
            text: body.text.clone(),
            records: body.records.clone(),
            burn_after: body.burn_after,
            pre_message_id: body.pre_message_id,
            ..Default::default()
        };
        let &Self { sender_id, target, sender_device, kind, .. } = self;
        self.is_sent.then_some(Announcement { sender_id, target, sender_device, kind, request })
    }
}

impl Tx<'_> {
    pub(in crate::service) fn post(&mut self, post: Post) {
        let draft =
            Draft { id: post.id, ..draft(&self.settings, post.sender_id, post.target, post.kind, post.body.clone()) };
        let announcement = post.announcement(&draft.body);
        self.send(draft, announcement);
    }
}
