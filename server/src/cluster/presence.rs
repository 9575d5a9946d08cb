//! Who is online, and where a push for them goes.

use std::collections::VecDeque;
use std::sync::Arc;

use parking_lot::{RwLock, RwLockReadGuard};
use smallvec::SmallVec;
use turms_proto::{DeviceType, UserStatus};

use super::Workers;
use super::attendance::Attendance;
use super::watch::Watches;
use crate::model::{Map, Millis, Note, UserId};
use crate::runtime::Key;
use crate::store::Roster;

/// A group of up to this many is looked through whole.
const SMALL_GROUP: usize = 1024;
const REMEMBERED_ARRIVALS: usize = 4096;

/// One session's place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Seat {
    pub worker: u16,
    pub key: Key,
    pub device: DeviceType,
}

impl Seat {
    pub(super) const FIRST: Self = Self { worker: 0, key: Key::FIRST, device: DeviceType(i32::MIN) };
}

#[derive(Default)]
pub struct Online {
    pub status: UserStatus,
    /// Never empty.
    pub seats: SmallVec<[Seat; 1]>,
}

pub struct Presence(RwLock<Crowd>);

pub struct Crowd {
    users: Map<UserId, Online>,
    /// The last few who came online, and how many ever have.
    arrivals: (VecDeque<UserId>, u64),
    watches: Watches,
    hides_invisible: bool,
    attendance: Option<Box<Attendance>>,
}

impl Crowd {
    pub fn len(&self) -> usize {
        self.users.len()
    }

    #[inline]
    pub fn seats(&self, user: UserId) -> &[Seat] {
        self.users.get(&user).map_or(&[], |online| &online.seats)
    }

    pub fn status(&self, user: UserId) -> UserStatus {
        self.users.get(&user).map_or(UserStatus::OFFLINE, |online| online.status)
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

    fn refresh_watches(&mut self, user: UserId) {
        let status = self.status(user);
        self.attendance.iter_mut().for_each(|attendance| attendance.note(user, status));
        self.watches.refresh(user, shown(user, status, self.hides_invisible));
    }
}

fn shown(user: UserId, status: UserStatus, hides_invisible: bool) -> impl Fn(UserId, bool) -> UserStatus {
    move |viewer, is_blocked| {
        let is_hidden = is_blocked || hides_invisible && status == UserStatus::INVISIBLE;
        if is_hidden && viewer != user { UserStatus::OFFLINE } else { status }
    }
}

impl Presence {
    pub fn new(workers: Arc<Workers>) -> Self {
        let (users, arrivals) = Default::default();
        Self(RwLock::new(Crowd {
            users,
            arrivals,
            watches: Watches::new(workers),
            hides_invisible: true,
            attendance: None,
        }))
    }

    /// Seats a session and returns those that it displaces, or `None` if it has rivals and may not displace them.
    /// No status leaves the user's as it is.
    pub fn claim(
        &self,
        user: UserId,
        seat: Seat,
        status: Option<UserStatus>,
        is_rival: impl Fn(DeviceType) -> bool,
        may_displace: bool,
    ) -> Option<Vec<Seat>> {
        let crowd = &mut *self.0.write();
        let online = crowd.users.entry(user).or_default();
        let rivals: Vec<_> = online.seats.iter().filter(|seat| is_rival(seat.device)).copied().collect();
        if !rivals.is_empty() && !may_displace {
            return None;
        }
        if online.seats.is_empty() {
            let (arrivals, count) = &mut crowd.arrivals;
            arrivals.drain(..usize::from(arrivals.len() == REMEMBERED_ARRIVALS));
            arrivals.push_back(user);
            *count += 1;
        }
        online.seats.retain(|seat| !rivals.contains(seat));
        online.seats.push(seat);
        online.status = status.unwrap_or(online.status);
        crowd.refresh_watches(user);
        Some(rivals)
    }

    /// Returns false for a seat that was displaced.
    pub fn leave(&self, user: UserId, seat: Seat) -> bool {
        let crowd = &mut *self.0.write();
        crowd.watches.replace(seat, user, Vec::new());
        let Some(online) = crowd.users.get_mut(&user).filter(|online| online.seats.contains(&seat)) else {
            return false;
        };
        online.seats.retain(|other| *other != seat);
        if online.seats.is_empty() {
            crowd.users.remove(&user);
            crowd.refresh_watches(user);
        }
        true
    }

    /// Does nothing for a user who is offline.
    pub fn set_status(&self, user: UserId, status: UserStatus) {
        let crowd = &mut *self.0.write();
        crowd.users.entry(user).and_modify(|online| online.status = status);
        crowd.refresh_watches(user);
    }

    pub fn hide_invisible(&self, hides: bool) {
        let crowd = &mut *self.0.write();
        crowd.hides_invisible = hides;
        let invisible = crowd.users.iter().filter(|(_, online)| online.status == UserStatus::INVISIBLE);
        Vec::from_iter(invisible.map(|(user, _)| *user)).into_iter().for_each(|user| crowd.refresh_watches(user));
    }

    /// Replaces a session's watch list. It stays silent until [`Self::start_watching`].
    pub fn watch(&self, viewer: UserId, seat: Seat, targets: Vec<UserId>) {
        let crowd = &mut *self.0.write();
        if crowd.seats(viewer).contains(&seat) {
            crowd.watches.replace(seat, viewer, targets);
        }
    }

    /// Takes each target with whether it has blocked the viewer. `answer` gets what the session starts from.
    pub fn start_watching(
        &self,
        seat: Seat,
        targets: &[(UserId, bool)],
        mut answer: impl FnMut(&Crowd, UserId, UserStatus),
    ) {
        let crowd = &mut *self.0.write();
        for &target @ (user, _) in targets {
            let status = crowd.watches.start(seat, target, shown(user, crowd.status(user), crowd.hides_invisible));
            answer(crowd, user, status);
        }
    }

    pub fn note_block(&self, owner: UserId, other: UserId, is_blocked: bool) {
        let crowd = &mut *self.0.write();
        let Some(viewer) = crowd.users.get(&other) else { return };
        crowd.watches.note_block(owner, &viewer.seats, is_blocked);
        crowd.refresh_watches(owner);
    }

    /// From now on it keeps what chat events need.
    pub fn take_attendance(&self) {
        self.0.write().attendance = Some(Attendance::new().into());
    }

    pub fn take_unreported(&self) -> Vec<Note> {
        self.0.write().attendance.as_mut().map(|it| std::mem::take(&mut it.unreported)).unwrap_or_default()
    }

    pub fn seats(&self, user: UserId) -> SmallVec<[Seat; 1]> {
        self.0.read().seats(user).into()
    }

    /// Gives back the memory of a crowd that has left.
    pub fn trim(&self) {
        let users = &mut self.0.write().users;
        if users.len() < users.capacity() / 4 {
            users.shrink_to_fit();
        }
    }

    /// Logins wait while it is held.
    pub fn crowd(&self) -> RwLockReadGuard<'_, Crowd> {
        self.0.read()
    }
}
