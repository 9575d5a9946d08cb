//! Taking and leaving a seat, and which of a user's sessions exclude each other.

use std::sync::atomic::{AtomicU32, Ordering::SeqCst};

use turms_proto::{CloseStatus, Code, DeviceType};

use super::check::ensure;
use super::{Admission, Refusal, Result, Service};
use crate::cluster::{HERE, News, Seat};
use crate::config::{LoginConflict, LoginStrategy};
use crate::model::UserId;

/// A seat that is given up again unless it is kept.
pub struct Claim<'a> {
    service: &'a Service,
    user: UserId,
    seat: Option<Seat>,
}

impl Claim<'_> {
    /// In a cluster it may have been displaced while the other nodes were told.
    pub fn keep(mut self, is_wanted: bool) -> Result {
        let is_held =
            |seat| !self.service.workers.links.are_on() || self.service.presence.seats(self.user).contains(&seat);
        ensure(self.seat.is_some_and(is_held), Code::SESSION_SIMULTANEOUS_CONFLICTS_DECLINE)?;
        ensure(is_wanted, Code::LOGIN_TIMEOUT).map(|()| self.seat = None)
    }
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        self.seat.inspect(|seat| self.service.leave(self.user, *seat));
    }
}

/// Counts the closings of users' sessions, so that a login which was checked before one cannot sit down after it.
pub(super) struct ShutOuts([AtomicU32; 1021]);

impl Default for ShutOuts {
    fn default() -> Self {
        Self(std::array::from_fn(|_| AtomicU32::new(0)))
    }
}

impl ShutOuts {
    pub(super) fn of(&self, user: UserId) -> &AtomicU32 {
        &self.0[user as usize % self.0.len()]
    }
}

impl Service {
    /// Closes the sessions that this one displaces.
    pub fn seat(&self, admission: &Admission, seat: Seat) -> Result<Claim<'_>> {
        let (user, (rivals, may_displace)) = (admission.user, self.rivals(seat.device));
        let displaced = self.presence.claim(user, seat, admission.status, |it| rivals.contains(&it), may_displace);
        let displaced = displaced.ok_or(Code::SESSION_SIMULTANEOUS_CONFLICTS_DECLINE)?;
        displaced.iter().for_each(|old| self.locations.set(self.spot(user, old.device), None));
        self.workers
            .close(displaced.into_iter().filter(|it| it.node == HERE), CloseStatus::DISCONNECTED_BY_OTHER_DEVICE);
        let claim = Claim { service: self, user, seat: Some(seat) };
        // Only now, when a closing that comes later is sure to find the seat.
        let is_current = self.shut_outs.of(user).load(SeqCst) == admission.shut_outs;
        let overtaken = Refusal::new(Code::SERVER_UNAVAILABLE, "the login was overtaken; try again");
        self.ensure_unblocked(user).and((is_current && !self.health.is_overdue()).then_some(()).ok_or(overtaken))?;
        if let Some((point, ..)) = admission.details.location.as_ref().filter(|_| self.settings().location.enabled) {
            self.place(user, seat.device, *point);
        }
        Ok(claim)
    }

    pub fn leave(&self, user: UserId, seat: Seat) {
        if self.presence.leave(user, seat) && self.presence.seats(user).iter().all(|it| it.device != seat.device) {
            self.locations.set(self.spot(user, seat.device), None);
        }
    }

    pub(super) fn close_sessions(&self, user: UserId, devices: &[DeviceType], why: CloseStatus) {
        self.close_sessions_here(user, devices, why);
        self.workers.links.tell_all(|_| News::End(user, devices.iter().map(|it| it.0).collect(), why));
    }

    pub(super) fn close_sessions_here(&self, user: UserId, devices: &[DeviceType], why: CloseStatus) {
        self.shut_outs.of(user).fetch_add(1, SeqCst);
        let seats = self.presence.seats(user).into_iter().filter(|it| it.node == HERE && devices.contains(&it.device));
        seats.for_each(|seat| self.unseat(user, seat, why));
    }

    /// It is offline for all others at once, and gets its close status from its worker.
    pub(super) fn unseat(&self, user: UserId, seat: Seat, why: CloseStatus) {
        self.workers.close([seat], why);
        self.leave(user, seat);
    }

    pub(super) fn permits(&self, device: DeviceType) -> bool {
        let settings = &self.settings().gateway.simultaneous_login;
        match device {
            DeviceType::UNKNOWN => settings.allow_device_type_unknown_login,
            DeviceType::OTHERS => settings.allow_device_type_others_login,
            DeviceType::BROWSER => {
                !matches!(settings.strategy, LoginStrategy::DesktopAndMobile | LoginStrategy::DesktopOrMobile)
            }
            _ => true,
        }
    }

    /// The device types that this one excludes, and whether it may displace them.
    pub(super) fn rivals(&self, device: DeviceType) -> (Vec<DeviceType>, bool) {
        let settings = &self.settings().gateway.simultaneous_login;
        let set = exclusive_sets(settings.strategy).iter().find(|set| set.contains(&device));
        (
            set.map_or(vec![device], |set| set.to_vec()),
            settings.login_conflict_strategy == LoginConflict::DisconnectLoggedIn,
        )
    }
}

/// At most one device of each set is online.
fn exclusive_sets(strategy: LoginStrategy) -> &'static [&'static [DeviceType]] {
    use DeviceType as D;
    const MOBILE: &[D] = &[D::ANDROID, D::IOS];
    match strategy {
        LoginStrategy::EachType => &[],
        LoginStrategy::OneForAll => &[D::ALL_KNOWN],
        LoginStrategy::DesktopAndMobile | LoginStrategy::DesktopAndBrowserAndMobile => &[MOBILE],
        LoginStrategy::DesktopOrBrowserAndMobile => &[&[D::DESKTOP, D::BROWSER], MOBILE],
        LoginStrategy::DesktopOrMobile => &[&[D::DESKTOP, D::ANDROID, D::IOS]],
        LoginStrategy::DesktopOrBrowserOrMobile => &[&[D::DESKTOP, D::BROWSER, D::ANDROID, D::IOS]],
    }
}
