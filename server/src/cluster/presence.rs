//! Who is online, and where a push for them goes.

use std::collections::VecDeque;
use std::sync::Arc;

use parking_lot::{RwLock, RwLockReadGuard};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use turms_proto::{DeviceType, UserStatus};

use super::attendance::Attendance;
use super::news::Stamped;
use super::watch::Watches;
use super::{HERE, News, PeerId, Workers};
use crate::model::{Map, Millis, Note, Roster, UserId, now};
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
struct Online {
    stamped: Stamped,
    /// Never empty.
    seats: SmallVec<Seat, 1>,
}

impl Online {
    fn set_status(&mut self, status: UserStatus) {
        self.stamped = Stamped { seconds: ((now() / 1000) as u32).max(self.stamped.seconds.saturating_add(1)), status };
    }

    fn is_here(&self) -> bool {
        self.seats.iter().any(|seat| seat.node == HERE)
    }
}

/// Other nodes are told of a change under its lock, so they hear of all in order.
pub struct Presence(RwLock<Crowd>, Arc<Workers>);

pub struct Crowd {
    users: Map<UserId, Online>,
    /// How many of them have a session on this node.
    here: usize,
    /// The last few who came online, and how many ever have.
    arrivals: (VecDeque<UserId>, u64),
    /// In a cluster: a Lamport clock for logins, and the turn of each seat here.
    turns: (u64, Map<Seat, u64>),
    watches: Watches,
    hides_invisible: bool,
    attendance: Option<Box<Attendance>>,
}

impl Crowd {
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
    fn change<T>(&mut self, user: UserId, change: impl FnOnce(&mut Online) -> T) -> T {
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
        let (users, here, arrivals, turns, attendance) = Default::default();
        let watches = Watches::new(workers.clone());
        Self(RwLock::new(Crowd { users, here, arrivals, turns, watches, hides_invisible: true, attendance }), workers)
    }

    /// Seats a session of this node and returns those that it displaces, or `None` if it has rivals and may not displace them.
    /// No status leaves the user's as it is.
    pub fn claim(
        &self,
        user: UserId,
        seat: Seat,
        status: Option<UserStatus>,
        is_rival: impl Fn(DeviceType) -> bool,
        may_displace: bool,
    ) -> Option<Vec<Seat>> {
        let (crowd, links) = (&mut *self.0.write(), &self.1.links);
        let (rivals, stamped) = crowd.change(user, |online| {
            let rivals: Vec<_> = online.seats.iter().filter(|seat| is_rival(seat.device)).copied().collect();
            if !rivals.is_empty() && !may_displace {
                return None;
            }
            online.seats.retain(|seat| !rivals.contains(seat));
            online.seats.push(seat);
            status.into_iter().for_each(|status| online.set_status(status));
            Some((rivals, online.stamped))
        })?;
        if links.are_on() {
            let (clock, turns) = &mut crowd.turns;
            *clock += 1;
            links.tell_all(|_| News::Seated(user, seat, stamped, *clock));
            for old in rivals.iter().filter(|old| old.node == HERE) {
                turns.remove(old);
                links.tell_all(|_| News::Left(user, *old));
            }
            turns.insert(seat, *clock);
        }
        Some(rivals)
    }

    /// Another node's session with its turn, or else its word of the status.
    pub fn learn(&self, user: UserId, seated: Option<(Seat, u64)>, stamped: Stamped) {
        let crowd = &mut *self.0.write();
        crowd.turns.0 = seated.map_or(0, |(_, turn)| turn).max(crowd.turns.0);
        crowd.change(user, |online| {
            online.seats.extend(seated.map(|(seat, _)| seat));
            online.stamped = online.stamped.max(stamped);
        });
    }

    /// Opens a link, and tells it of this node's sessions, which it returns.
    pub fn introduce(&self, token: i64, number: i32) -> (PeerId, Vec<(UserId, Seat)>) {
        let (crowd, links) = (self.0.read(), &self.1.links);
        let (peer, seats) = (links.open(token, number), crowd.seats_on(HERE));
        let stamped = |user| crowd.users.get(user).map(|online| online.stamped).unwrap_or_default();
        for (user, seat) in &seats {
            links.tell(peer, &News::Seated(*user, *seat, stamped(user), crowd.turn(seat)));
        }
        (peer, seats)
    }

    /// Returns false for a seat that was displaced.
    pub fn leave(&self, user: UserId, seat: Seat) -> bool {
        let crowd = &mut *self.0.write();
        crowd.watches.replace(seat, user, Vec::new());
        let is_held = crowd.seats(user).contains(&seat);
        if is_held {
            crowd.change(user, |online| online.seats.retain(|other| *other != seat));
        }
        if is_held && seat.node == HERE {
            crowd.turns.1.remove(&seat);
            self.1.links.tell_all(|_| News::Left(user, seat));
        }
        is_held
    }

    /// Does nothing for a user who is offline.
    pub fn set_status(&self, user: UserId, status: UserStatus) {
        self.0.write().change(user, |online| {
            online.set_status(status);
            self.1.links.tell_all(|_| News::Status(user, online.stamped));
        });
    }

    pub fn hide_invisible(&self, hides: bool) {
        let crowd = &mut *self.0.write();
        crowd.hides_invisible = hides;
        let invisible = crowd.users.iter().filter(|(_, online)| online.stamped.status == UserStatus::INVISIBLE);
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

    pub fn seats(&self, user: UserId) -> SmallVec<Seat, 1> {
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
