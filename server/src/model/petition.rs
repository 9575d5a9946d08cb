//! Friend requests, invitations and join requests, which are all asked, answered, recalled and left to expire alike.

use serde::{Deserialize, Serialize};

use super::{GroupId, Millis, UserId};

pub const FRIEND_REQUEST: usize = 0;
pub const INVITATION: usize = 1;
pub const JOIN_REQUEST: usize = 2;

pub type FriendRequest = Petition<FRIEND_REQUEST>;
pub type Invitation = Petition<INVITATION>;
pub type JoinRequest = Petition<JOIN_REQUEST>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Petition<const KIND: usize> {
    pub id: i64,
    pub sender_id: UserId,
    /// Who is asked. For a join request, who answered it, once somebody has.
    pub receiver_id: Option<UserId>,
    /// A friend request has none.
    pub group_id: Option<GroupId>,
    pub content: String,
    pub status: PetitionStatus,
    pub reason: Option<String>,
    pub creation_date: Millis,
    pub response_date: Option<Millis>,
}

named! {
    PetitionStatus {
        Pending = "PENDING",
        Accepted = "ACCEPTED",
        AcceptedWithoutConfirm = "ACCEPTED_WITHOUT_CONFIRM",
        Declined = "DECLINED",
        Ignored = "IGNORED",
        Expired = "EXPIRED",
        Canceled = "CANCELED",
    }
}

impl PetitionStatus {
    pub fn is_answer(self) -> bool {
        matches!(self, Self::Accepted | Self::Declined | Self::Ignored)
    }
}

impl<const KIND: usize> Petition<KIND> {
    /// Petitions with the same one ask the same thing.
    pub fn subject(&self) -> (UserId, (GroupId, UserId)) {
        let asked = self.receiver_id.filter(|_| KIND != JOIN_REQUEST);
        (self.sender_id, (self.group_id.unwrap_or(0), asked.unwrap_or(0)))
    }
}
