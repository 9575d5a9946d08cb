//! Who is online, and where a push for them goes.

use parking_lot::{RwLock, RwLockReadGuard};
use smallvec::SmallVec;
use turms_proto::{DeviceType, UserStatus};

use crate::model::{Map, UserId};
use crate::runtime::Key;

/// One session's place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Seat {
    pub worker: u16,
    pub key: Key,
    pub device: DeviceType,
}

#[derive(Default)]
pub struct Online {
    pub status: UserStatus,
    /// Never empty.
    pub seats: SmallVec<[Seat; 1]>,
}

#[derive(Default)]
pub struct Presence(RwLock<Map<UserId, Online>>);

impl Presence {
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
        let mut users = self.0.write();
        let online = users.entry(user).or_default();
        let rivals: Vec<_> = online.seats.iter().filter(|seat| is_rival(seat.device)).copied().collect();
        if !rivals.is_empty() && !may_displace {
            return None;
        }
        online.seats.retain(|seat| !rivals.contains(seat));
        online.seats.push(seat);
        online.status = status.unwrap_or(online.status);
        Some(rivals)
    }

    /// Does nothing for a seat that was displaced.
    pub fn leave(&self, user: UserId, seat: Seat) {
        let mut users = self.0.write();
        if let Some(online) = users.get_mut(&user) {
            online.seats.retain(|other| *other != seat);
            if online.seats.is_empty() {
                users.remove(&user);
            }
        }
    }

    pub fn seats(&self, user: UserId) -> SmallVec<[Seat; 1]> {
        self.0.read().get(&user).map(|online| online.seats.clone()).unwrap_or_default()
    }

    /// Gives back the memory of a crowd that has left.
    pub fn trim(&self) {
        let mut users = self.0.write();
        if users.len() < users.capacity() / 4 {
            users.shrink_to_fit();
        }
    }

    /// Logins wait while it is held.
    pub fn users(&self) -> RwLockReadGuard<'_, Map<UserId, Online>> {
        self.0.read()
    }
}
