//! Who may log in, and which of a user's sessions exclude each other.

use std::net::IpAddr;

use turms_proto::{Code, CreateSessionRequest, DeviceType, UserLocation, UserStatus};

use super::check::{ensure, legal};
use super::{Refusal, Result, Service, network, password};
use crate::cluster::Seat;
use crate::config::{LoginConflict, LoginStrategy};
use crate::model::{Client, User, UserId};

const MAX_LATITUDE: f64 = 85.051_128_78;

/// A login that has passed its checks, and has yet to take its seat.
pub struct Admission {
    pub user: UserId,
    pub device: DeviceType,
    pub session_id: i32,
    /// `None` keeps the present one.
    status: Option<UserStatus>,
}

impl Service {
    /// The future keeps nothing of the request, so a login that waits for its hash holds no read buffer.
    pub fn admit(
        &self,
        request: &CreateSessionRequest,
        address: IpAddr,
    ) -> impl Future<Output = Result<Admission>> + use<'_> {
        let (version, user, password) =
            (request.version, request.user_id, request.password.as_deref().map(String::from));
        let device = Some(request.device_type).filter(|it| it.name().is_some()).unwrap_or(DeviceType::UNKNOWN);
        let status = Some(request.user_status.unwrap_or(UserStatus::AVAILABLE)).filter(|it| it.name().is_some());
        let is_on_earth = request.location.as_ref().is_none_or(is_on_earth);
        async move {
            ensure(version == 1, Code::UNSUPPORTED_CLIENT_VERSION, "the protocol version must be 1")?;
            ensure(self.permits(device), Code::LOGIN_FROM_FORBIDDEN_DEVICE_TYPE, "this device type may not log in")?;
            ensure(user != 0, Code::LOGIN_AUTHENTICATION_FAILED, "0 is not a user id")?;
            if self.settings.gateway.session.checks_passwords() {
                let guesser = (user, network(address));
                ensure(self.guard.guesses.take(guesser), Code::CLIENT_REQUESTS_TOO_FREQUENT, "too many failed logins")?;
                let checked = self.check_password(user, password).await;
                if !checked.as_ref().is_err_and(|refusal| refusal.code == Code::LOGIN_AUTHENTICATION_FAILED) {
                    self.guard.guesses.give_back(guesser);
                }
                checked?;
            }
            legal(status != Some(UserStatus::OFFLINE), "a user cannot log in as OFFLINE")?;
            legal(is_on_earth, "the longitude or latitude is out of range")?;
            let session_id = (i32::from_le_bytes(password::random()?) & i32::MAX).max(1);
            Ok(Admission { user, device, session_id, status })
        }
    }

    /// Returns the sessions that must close for this one.
    pub fn seat(&self, admission: &Admission, seat: Seat) -> Result<Vec<Seat>> {
        let settings = &self.settings.gateway.simultaneous_login;
        ensure(
            self.block_of(Client::User(admission.user)).is_none(),
            Code::LOGGING_IN_USER_NOT_ACTIVE,
            "the user is blocked",
        )?;
        let set = exclusive_sets(settings.strategy).iter().find(|set| set.contains(&seat.device));
        let is_rival = |other| other == seat.device || set.is_some_and(|set| set.contains(&other));
        let may_displace = settings.login_conflict_strategy == LoginConflict::DisconnectLoggedIn;
        let displaced = self.presence.claim(admission.user, seat, admission.status, is_rival, may_displace);
        displaced.ok_or(Refusal::new(Code::SESSION_SIMULTANEOUS_CONFLICTS_DECLINE, "a conflicting device is online"))
    }

    fn permits(&self, device: DeviceType) -> bool {
        let settings = &self.settings.gateway.simultaneous_login;
        match device {
            DeviceType::UNKNOWN => settings.allow_device_type_unknown_login,
            DeviceType::OTHERS => settings.allow_device_type_others_login,
            DeviceType::BROWSER => {
                !matches!(settings.strategy, LoginStrategy::DesktopAndMobile | LoginStrategy::DesktopOrMobile)
            }
            _ => true,
        }
    }

    /// It reads past the cache, which is for the users who get messages and not for all who are online.
    async fn check_password(&self, user: UserId, given: Option<String>) -> Result {
        let user = self.store.get::<User>(user).await?.map(|stored| stored.record).filter(User::is_live);
        let user = user.ok_or(Refusal::new(Code::LOGGING_IN_USER_NOT_ACTIVE, "the user is unknown or not active"))?;
        let is_right = match (user.password, given) {
            (Some(stored), Some(given)) => password::matches(&self.compute, stored, given).await?,
            (stored, given) => stored.is_none() && given.is_none(),
        };
        ensure(is_right, Code::LOGIN_AUTHENTICATION_FAILED, "the password is wrong")
    }
}

/// NaN is not.
fn is_on_earth(location: &UserLocation) -> bool {
    location.longitude.abs() <= 180.0 && f64::from(location.latitude).abs() <= MAX_LATITUDE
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
