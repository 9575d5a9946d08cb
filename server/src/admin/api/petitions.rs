//! Friend requests, invitations and join requests.

use super::prelude::*;

const STATUS: Kind = Choice(PetitionStatus::NAMES);

/// By kind: the sender's field and filter, and then the receiver's.
const PARTIES: [[&str; 4]; 3] = [
    ["requesterId", "requesterIds", "recipientId", "recipientIds"],
    ["inviterId", "inviterIds", "inviteeId", "inviteeIds"],
    ["requesterId", "requesterIds", "responderId", "responderIds"],
];

impl<const KIND: usize> Resource for Petition<KIND> {
    const PATH: &'static str =
        ["/users/relationships/friend-requests", "/groups/invitations", "/groups/join-requests"][KIND];
    const PERMISSION: &'static str = ["USER_FRIEND_REQUEST", "GROUP_INVITATION", "GROUP_JOIN_REQUEST"][KIND];
    const PLURAL: &'static str = ["friend requests", "invitations", "join requests"][KIND];
    const MAY_DELETE_ALL: bool = true;

    fn fields() -> Vec<Field<Self>> {
        let [sender, senders, receiver, receivers] = PARTIES[KIND];
        let status = |it: &Self, call: &Call| {
            json!(if call.method == "GET" { it.present_status(&call.settings) } else { it.status })
        };
        let mut fields = vec![
            field!("id", Long, id).fixed().found_by("ids", Source::ids),
            field!(sender, Long, sender_id).required().found_by(senders, |ids| Source::index(Self::BY_SENDER, ids)),
            field!(receiver, Long, receiver_id)
                .required()
                .found_by(receivers, |ids| Source::index(Self::BY_RECEIVER, ids)),
            field!("status", STATUS, status).shown_as(status).filter("statuses", Kind::List(&STATUS)),
            field!("creationDate", Date, creation_date).past().range(),
            field!("responseDate", Date, response_date).past().range(),
            Field::new("expirationDate", Date, |it: &Self, call| json!(it.expiration_date(&call.settings))).range(),
        ];
        let (content, reason) = (field!("content", Text, content), field!("reason", Text, reason));
        let group =
            field!("groupId", Long, group_id).required().found_by("groupIds", |ids| Source::index(Self::BY_GROUP, ids));
        fields.extend(if KIND == FRIEND_REQUEST {
            vec![content.required(), reason]
        } else {
            vec![group, content, reason.generated()]
        });
        fields.extend((KIND == JOIN_REQUEST).then(|| field!("responseReason", Text, reason).fixed().hidden()));
        fields
    }

    fn blank(_: &Settings) -> Result<Self> {
        Ok(Self { creation_date: now(), ..Self::default() })
    }

    async fn store(tx: &mut Tx<'_>, call: &Call, old: Option<&Self>, new: &mut Self) -> Result<bool> {
        let given = call.body.get("responseDate");
        new.group_id = old.map_or(new.group_id, |old| old.group_id);
        new.response_date = match old {
            None if KIND == INVITATION => given,
            Some(old) if call.body.value("status").is_none() => old.response_date,
            _ => new.status.is_answer().then(|| given.unwrap_or_else(now)),
        };
        tx.save(new).await
    }
}
