//! Sessions that follow other users' statuses.

use std::collections::BTreeMap;
use std::sync::Arc;

use turms_proto::*;

use super::{Seat, Workers};
use crate::model::{Map, UserId, now};

pub(super) struct Watches {
    workers: Arc<Workers>,
    by_target: BTreeMap<(UserId, Seat), Watch>,
    lists: Map<Seat, Vec<UserId>>,
}

struct Watch {
    viewer: UserId,
    /// `None` until it has been read.
    is_blocked: Option<bool>,
    /// `None` until the session has its first answer.
    told: Option<UserStatus>,
}

impl Watches {
    pub(super) fn new(workers: Arc<Workers>) -> Self {
        Self { workers, by_target: BTreeMap::new(), lists: Map::default() }
    }

    /// The new watches are silent until they are started.
    pub(super) fn replace(&mut self, seat: Seat, viewer: UserId, targets: Vec<UserId>) {
        for target in self.lists.remove(&seat).unwrap_or_default() {
            self.by_target.remove(&(target, seat));
        }
        if !targets.is_empty() {
            self.by_target
                .extend(targets.iter().map(|it| ((*it, seat), Watch { viewer, is_blocked: None, told: None })));
            self.lists.insert(seat, targets);
        }
    }

    /// `is_blocked` was read after [`Self::replace`], so a block that has been noted since then is newer.
    pub(super) fn start(
        &mut self,
        seat: Seat,
        (target, is_blocked): (UserId, bool),
        shown: impl FnOnce(UserId, bool) -> UserStatus,
    ) -> UserStatus {
        let Some(watch) = self.by_target.get_mut(&(target, seat)) else { return UserStatus::OFFLINE };
        *watch.told.insert(shown(watch.viewer, *watch.is_blocked.get_or_insert(is_blocked)))
    }

    pub(super) fn note_block(&mut self, owner: UserId, viewers_seats: &[Seat], is_blocked: bool) {
        for seat in viewers_seats {
            self.by_target.entry((owner, *seat)).and_modify(|watch| watch.is_blocked = Some(is_blocked));
        }
    }

    /// Tells those for whom the target's status has changed. `shown` gets a viewer, and whether that one is blocked.
    pub(super) fn refresh(&mut self, target: UserId, shown: impl Fn(UserId, bool) -> UserStatus) {
        let mut changed = BTreeMap::<UserStatus, Vec<Seat>>::new();
        let watches = self.by_target.range_mut((target, Seat::FIRST)..).take_while(|((it, _), _)| *it == target);
        for ((_, seat), watch) in watches {
            let status = shown(watch.viewer, watch.is_blocked == Some(true));
            if watch.told.is_some_and(|told| told != status) {
                watch.told = Some(status);
                changed.entry(status).or_default().push(*seat);
            }
        }
        for (user_status, seats) in changed {
            let update = UpdateUserOnlineStatusRequest { user_status, ..Default::default() };
            let request =
                TurmsRequest { kind: Some(RequestKind::UpdateUserOnlineStatus(update)), ..Default::default() };
            self.workers.push(seats, &TurmsNotification::relay(now(), target, request));
        }
    }
}
