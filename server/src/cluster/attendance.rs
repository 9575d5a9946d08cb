//! Who was online when, and the changes of status that are yet to be reported. Only chat events need it.

use quick_cache::unsync::Cache;
use turms_proto::UserStatus;

use crate::model::{Happening, Map, Millis, Note, UserId, now};

/// Of users who have left.
const REMEMBERED_VISITS: usize = 65_536;
/// While the store takes no writes, changes beyond these are not reported.
const MAX_UNREPORTED: usize = 65_536;

pub(super) struct Attendance {
    /// Since when, and with which status.
    present: Map<UserId, (Millis, UserStatus)>,
    last_visits: Cache<UserId, (Millis, Millis)>,
    pub unreported: Vec<Note>,
}

impl Attendance {
    pub(super) fn new() -> Self {
        Self { present: Map::default(), last_visits: Cache::new(REMEMBERED_VISITS), unreported: Vec::new() }
    }

    pub(super) fn note(&mut self, user: UserId, status: UserStatus) {
        let date = now();
        let (since, before) = self.present.remove(&user).unwrap_or((date, UserStatus::OFFLINE));
        match status {
            UserStatus::OFFLINE if before == status => {}
            UserStatus::OFFLINE => self.last_visits.insert(user, (since, date)),
            _ => _ = self.present.insert(user, (since, status)),
        }
        if status != before && self.unreported.len() < MAX_UNREPORTED {
            self.unreported.push(Note { date, happening: Happening::presence(user, status) });
        }
    }

    /// False if that is not known.
    pub(super) fn was_online(&self, user: UserId, date: Millis) -> bool {
        self.present.get(&user).is_some_and(|(since, _)| *since <= date)
            || self.last_visits.peek(&user).is_some_and(|(since, until)| (*since..=*until).contains(&date))
    }
}
