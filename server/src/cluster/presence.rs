//! Changing the [`Crowd`], and telling the other nodes.

use std::sync::Arc;

use parking_lot::{RwLock, RwLockReadGuard};
use smallvec::SmallVec;
use turms_proto::{DeviceType, UserStatus};

use super::attendance::Attendance;
use super::crowd::{Crowd, Seat, shown};
use super::news::Stamped;
use super::watch::Watches;
use super::{HERE, News, PeerId, Workers};
use crate::model::{Note, UserId};

/// Other nodes are told of a change under its lock, so they hear of all in order.
pub struct Presence(RwLock<Crowd>, Arc<Workers>);

impl Presence {
    pub fn new(workers: Arc<Workers>) -> Self {
        Self(RwLock::new(Crowd::new(Watches::new(workers.clone()))), workers)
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
