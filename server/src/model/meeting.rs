//! Meetings.

use serde::{Deserialize, Serialize};

use super::{Millis, Party, UserId};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Meeting {
    pub id: i64,
    pub creator_id: UserId,
    pub invited: Party,
    pub name: Option<String>,
    pub intro: Option<String>,
    pub password: Option<String>,
    pub creation_date: Millis,
    pub start_date: Millis,
    /// It may lie ahead. `None` waits for LiveKit to say.
    pub end_date: Option<Millis>,
    pub cancel_date: Option<Millis>,
}

impl Meeting {
    pub fn has_ended(&self, now: Millis) -> bool {
        self.cancel_date.is_none() && self.end_date.is_some_and(|end| end <= now)
    }
}

/// At least those of a user's meetings that count against the quota.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OpenMeetings {
    pub creator_id: UserId,
    pub ids: Vec<i64>,
}
