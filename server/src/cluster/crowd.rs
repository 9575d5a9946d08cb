//! Who is online, and where a push for them goes.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use turms_proto::{DeviceType, UserStatus};

use super::attendance::Attendance;
use super::news::Stamped;
use super::watch::Watches;
use super::{HERE, PeerId};
use crate::model::{Map, Millis, Roster, UserId, now};
use crate::runtime::Key;

/// A group of up to this many is looked through whole.
const SMALL_GROUP: usize = 1024;
const REMEMBERED_ARRIVALS: usize = 4096;

/// One session's place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Seat {
    #[serde(skip)]
    pub node: PeerId,
    pub worker: u16,
    pub key: Key,
    #[serde(with = "super::news::Device")]
    pub device: DeviceType,
}

impl Seat {
    pub(super) const FIRST: Self = Self { node: HERE, worker: 0, key: Key::FIRST, device: DeviceType(i32::MIN) };
}

#[derive(Default)]
pub(super) struct Online {
    pub(super) stamped: Stamped,
    /// Never empty.
    pub(super) seats: SmallVec<Seat, 1>,
}

impl Online {
    pub(super) fn set_status(&mut self, status: UserStatus) {
        self.stamped = Stamped { seconds: ((now() / 1000) as u32).max(self.stamped.seconds.saturating_add(1)), status };
    }

    fn is_here(&self) -> bool {
        self.seats.iter().any(|seat| seat.node == HERE)
    }
}

pub struct Crowd {
    pub(super) users: Map<UserId, Online>,
    /// How many of them have a session on this node.
    here: usize,
    /// The last few who came online, and how many ever have.
    arrivals: (VecDeque<UserId>, u64),
    /// In a cluster: a Lamport clock for logins, and the turn of each seat here.
    pub(super) turns: (u64, Map<Seat, u64>),
    pub(super) watches: Watches,
    pub(super) hides_invisible: bool,
    pub(super) attendance: Option<Box<Attendance>>,
}

impl Crowd {
    pub(super) fn new(watches: Watches) -> Self {
        let (users, here, arrivals, turns, attendance) = Default::default();
        Self { users, here, arrivals, turns, watches, hides_invisible: true, attendance }
    }

    pub fn len(&self) -> usize {
        self.users.len()
    }

    pub fn len_here(&self) -> usize {
        self.here
    }

    /// It looks at every user.
    pub fn len_by_node(&self) -> Map<PeerId, usize> {
        let mut counts = Map::default();
        for seats in self.users.values().map(|online| &online.seats) {
            let firsts = (0..seats.len()).filter(|at| seats[..*at].iter().all(|it| it.node != seats[*at].node));
            firsts.for_each(|at| *counts.entry(seats[at].node).or_default() += 1);
        }
        counts
    }

    /// It looks at every user.
    pub fn seats_on(&self, node: PeerId) -> Vec<(UserId, Seat)> {
        let all = self.users.iter().flat_map(|(user, online)| online.seats.iter().map(|seat| (*user, *seat)));
        all.filter(|(_, seat)| seat.node == node).collect()
    }

    /// The one way in which a user's seats or status change.
    pub(super) fn change<T>(&mut self, user: UserId, change: impl FnOnce(&mut Online) -> T) -> T {
        let online = self.users.entry(user).or_default();
        let (was_online, was_here, result) = (!online.seats.is_empty(), online.is_here(), change(online));
        self.here = self.here + usize::from(online.is_here()) - usize::from(was_here);
        if online.seats.is_empty() {
            self.users.remove(&user);
        } else if !was_online {
            let (arrivals, count) = &mut self.arrivals;
            arrivals.drain(..usize::from(arrivals.len() == REMEMBERED_ARRIVALS));
            arrivals.push_back(user);
            *count += 1;
        }
        self.refresh_watches(user);
        result
    }

    #[inline]
    pub fn seats(&self, user: UserId) -> &[Seat] {
        self.users.get(&user).map_or(&[], |online| &online.seats)
    }

    /// Of a seat on this node.
    pub fn turn(&self, seat: &Seat) -> u64 {
        self.turns.1.get(seat).copied().unwrap_or_default()
    }

    pub fn status(&self, user: UserId) -> UserStatus {
        self.users.get(&user).map_or(UserStatus::OFFLINE, |online| online.stamped.status)
    }

    /// `is_blocked` says that the user has blocked the viewer.
    pub fn status_for(&self, user: UserId, viewer: UserId, is_blocked: bool) -> UserStatus {
        shown(user, self.status(user), self.hides_invisible)(viewer, is_blocked)
    }

    /// Visits at least the members who are online. In a large group it costs what they and the latest logins cost.
    #[inline]
    pub fn among(&self, roster: &Roster, visit: impl FnMut(UserId)) {
        if roster.users.len() <= SMALL_GROUP {
            return roster.users.iter().copied().for_each(visit);
        }
        let ((arrivals, count), mut known) = (&self.arrivals, roster.online.lock());
        let seen = known.as_ref().and_then(|(as_of, _)| arrivals.len().checked_sub((count - as_of) as usize));
        let mut users = match (known.take(), seen) {
            (Some((_, mut users)), Some(seen)) => {
                users.extend(arrivals.range(seen..).filter(|user| roster.has(**user)));
                users.sort();
                users.dedup();
                users
            }
            _ => roster.users.clone(),
        };
        users.retain(|user| self.users.contains_key(user));
        users.shrink_to(2 * users.len());
        known.insert((*count, users)).1.iter().copied().for_each(visit);
    }

    /// False if that is not known.
    pub fn was_online(&self, user: UserId, date: Millis) -> bool {
        self.attendance.as_ref().is_some_and(|attendance| attendance.was_online(user, date))
    }

    pub(super) fn refresh_watches(&mut self, user: UserId) {
        let status = self.status(user);
        self.attendance.iter_mut().for_each(|attendance| attendance.note(user, status));
        self.watches.refresh(user, shown(user, status, self.hides_invisible));
    }
}

pub(super) fn shown(user: UserId, status: UserStatus, hides_invisible: bool) -> impl Fn(UserId, bool) -> UserStatus {
    move |viewer, is_blocked| {
        let is_hidden = is_blocked || hides_invisible && status == UserStatus::INVISIBLE;
        if is_hidden && viewer != user { UserStatus::OFFLINE } else { status }
    }
}
