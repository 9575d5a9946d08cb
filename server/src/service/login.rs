//! Who may log in, and which of a user's sessions exclude each other.

use std::net::IpAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};

use bytes::Bytes;
use bytestring::ByteString;
use turms_proto::{CloseStatus, Code, CreateSessionRequest, DeviceType, UserStatus};

use super::check::{ensure, legal};
use super::{Refusal, Result, Service, Tx, network, password};
use crate::cluster::{LoginDetails, Point, Seat};
use crate::config::{LoginConflict, LoginStrategy};
use crate::model::{Client, User, UserId};

/// Of a login's device details, and of its location's. The entries beyond it are not kept.
const MAX_DETAIL_BYTES: usize = 1024;

/// A login that has passed its checks, and has yet to take its seat.
pub struct Admission {
    pub user: UserId,
    pub device: DeviceType,
    pub session_id: i32,
    pub resume_token: Option<Bytes>,
    pub asks_for_sync: bool,
    pub details: LoginDetails,
    /// `None` keeps the present one.
    status: Option<UserStatus>,
    shut_outs: u32,
}

/// Counts the closings of users' sessions, so that a login which was checked before one cannot sit down after it.
pub(super) struct ShutOuts([AtomicU32; 1021]);

impl Default for ShutOuts {
    fn default() -> Self {
        Self(std::array::from_fn(|_| AtomicU32::new(0)))
    }
}

impl ShutOuts {
    fn of(&self, user: UserId) -> &AtomicU32 {
        &self.0[user as usize % self.0.len()]
    }
}

struct Credentials {
    password: Option<String>,
    token: Option<Bytes>,
    wants_token: bool,
    address: IpAddr,
}

fn keep_details(details: &std::collections::BTreeMap<ByteString, ByteString>) -> Vec<(String, String)> {
    let mut room = Some(MAX_DETAIL_BYTES);
    let fitting = details.iter().take_while(|(name, value)| {
        room = room.and_then(|room| room.checked_sub(16 + name.len() + value.len()));
        room.is_some()
    });
    fitting.map(|(name, value)| (name.to_string(), value.to_string())).collect()
}

impl Service {
    /// The future keeps nothing of the request, so a login that waits for its hash holds no read buffer.
    pub fn admit<'a>(
        self: &'a Arc<Self>,
        request: &CreateSessionRequest,
        address: IpAddr,
    ) -> impl Future<Output = Result<Admission>> + use<'a> {
        let (version, user, asks_for_sync) = (request.version, request.user_id, request.asks_for_sync);
        let device = Some(request.device_type).filter(|it| it.name().is_some()).unwrap_or(DeviceType::UNKNOWN);
        let status = Some(request.user_status.unwrap_or(UserStatus::AVAILABLE)).filter(|it| it.name().is_some());
        let credentials = Credentials {
            password: request.password.as_deref().map(String::from),
            token: request.resume_token.as_deref().filter(|it| !it.is_empty()).map(Bytes::copy_from_slice),
            wants_token: request.wants_resume_token,
            address,
        };
        let location = request.location.as_ref().map(|it| {
            (Point { latitude: it.latitude, longitude: it.longitude }, it.timestamp, keep_details(&it.details))
        });
        let details = LoginDetails { device: keep_details(&request.device_details), location };
        async move {
            ensure(version == 1, Code::UNSUPPORTED_CLIENT_VERSION)?;
            ensure(self.permits(device), Code::LOGIN_FROM_FORBIDDEN_DEVICE_TYPE)?;
            ensure(user != 0, Code::LOGIN_AUTHENTICATION_FAILED)?;
            let session_id = (i32::from_le_bytes(password::random()?) & i32::MAX).max(1);
            let admission = Admission {
                user,
                device,
                session_id,
                resume_token: None,
                asks_for_sync,
                details,
                status,
                shut_outs: 0,
            };
            if !self.settings().gateway.session.checks_passwords() {
                return self.check_admission(admission);
            }
            let service = self.clone();
            self.compute.run_async(async move { service.authenticate(admission, credentials).await }).await?
        }
    }

    /// All that comes after the credentials.
    fn check_admission(&self, admission: Admission) -> Result<Admission> {
        legal(admission.status != Some(UserStatus::OFFLINE), "a user cannot log in as OFFLINE")?;
        let is_on_earth = admission.details.location.as_ref().is_none_or(|(point, ..)| point.is_on_earth());
        legal(is_on_earth, "the longitude or latitude is out of range")?;
        self.ensure_unblocked(admission.user)?;
        Ok(Admission { shut_outs: self.shut_outs.of(admission.user).load(SeqCst), ..admission })
    }

    fn ensure_unblocked(&self, user: UserId) -> Result {
        let blocked = || Refusal::new(Code::LOGGING_IN_USER_NOT_ACTIVE, "the user is blocked");
        self.block_of(Client::User(user)).map_or(Ok(()), |_| Err(blocked()))
    }

    async fn authenticate(&self, admission: Admission, credentials: Credentials) -> Result<Admission> {
        let (user, device) = (admission.user, admission.device);
        if let Some(token) = credentials.token {
            let shut_outs = self.shut_outs.of(user).load(SeqCst);
            self.check_token(user, device, &token).await?;
            // The same one again, so that a wave of reconnects writes nothing.
            let resume_token = credentials.wants_token.then_some(token);
            return Ok(Admission { resume_token, shut_outs, ..self.check_admission(admission)? });
        }
        let checked = self.check_password(user, credentials.password, credentials.address).await?;
        let mut admission = self.check_admission(admission)?;
        let (rivals, may_displace) = self.rivals(device);
        // A login that is going to fail must leave the token of the session that it cannot displace.
        let is_declined = !may_displace && self.presence.seats(user).iter().any(|seat| rivals.contains(&seat.device));
        ensure(!is_declined, Code::SESSION_SIMULTANEOUS_CONFLICTS_DECLINE)?;
        let mut tx = Tx::new(self, None);
        loop {
            // The hash may have waited for long.
            let present = tx.get::<User>(user).await?.filter(User::is_live).ok_or(Code::LOGGING_IN_USER_NOT_ACTIVE)?;
            ensure(present.password == checked.password, Code::LOGIN_AUTHENTICATION_FAILED)?;
            match credentials.wants_token {
                true => admission.resume_token = Some(tx.issue_token(user, device).await?),
                false => tx.revoke_tokens(user, &[device]).await?,
            }
            if tx.commit_without_sweep().await? {
                return Ok(admission);
            }
        }
    }

    /// It reads past the cache, which is for the users who get messages and not for all who are online.
    async fn check_password(&self, id: UserId, given: Option<String>, address: IpAddr) -> Result<User> {
        let (guesser, limit) = ((id, network(address)), self.settings().gateway.client_api.rate_limiting.clone());
        let too_many = Refusal::new(Code::CLIENT_REQUESTS_TOO_FREQUENT, "too many failed logins");
        self.guard.guesses.take(&limit, guesser).then_some(()).ok_or(too_many)?;
        let check = async {
            let user =
                self.store.get::<User>(id).await?.filter(User::is_live).ok_or(Code::LOGGING_IN_USER_NOT_ACTIVE)?;
            let is_right = match (user.password.clone(), given) {
                (Some(stored), Some(given)) => password::matches(&self.compute, stored, given).await?,
                (stored, given) => stored.is_none() && given.is_none(),
            };
            ensure(is_right, Code::LOGIN_AUTHENTICATION_FAILED).map(|()| user)
        };
        let checked = check.await;
        if !checked.as_ref().is_err_and(|refusal| refusal.code == Code::LOGIN_AUTHENTICATION_FAILED) {
            self.guard.guesses.give_back(&limit, guesser);
        }
        checked
    }

    /// Closes the sessions that this one displaces.
    pub fn seat(&self, admission: &Admission, seat: Seat) -> Result {
        let (user, (rivals, may_displace)) = (admission.user, self.rivals(seat.device));
        let displaced = self.presence.claim(user, seat, admission.status, |it| rivals.contains(&it), may_displace);
        let displaced = displaced.ok_or(Code::SESSION_SIMULTANEOUS_CONFLICTS_DECLINE)?;
        displaced.iter().for_each(|old| self.locations.set(self.spot(user, old.device), None));
        self.workers.close(displaced, CloseStatus::DISCONNECTED_BY_OTHER_DEVICE);
        // Only now, when a closing that comes later is sure to find the seat.
        let is_current = self.shut_outs.of(user).load(SeqCst) == admission.shut_outs;
        let overtaken = Refusal::new(Code::SERVER_UNAVAILABLE, "the login was overtaken; try again");
        self.ensure_unblocked(user)
            .and(is_current.then_some(()).ok_or(overtaken))
            .inspect_err(|_| self.leave(user, seat))?;
        if let Some((point, ..)) = admission.details.location.as_ref().filter(|_| self.settings().location.enabled) {
            self.place(user, seat.device, *point);
        }
        Ok(())
    }

    pub fn leave(&self, user: UserId, seat: Seat) {
        if self.presence.leave(user, seat) {
            self.locations.set(self.spot(user, seat.device), None);
        }
    }

    /// They are offline for all others at once, and get their close status from their workers.
    pub(super) fn close_sessions(&self, user: UserId, devices: &[DeviceType], why: CloseStatus) {
        self.shut_outs.of(user).fetch_add(1, SeqCst);
        for seat in self.presence.seats(user).into_iter().filter(|seat| devices.contains(&seat.device)) {
            self.workers.close([seat], why);
            self.leave(user, seat);
        }
    }

    fn permits(&self, device: DeviceType) -> bool {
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
    fn rivals(&self, device: DeviceType) -> (Vec<DeviceType>, bool) {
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
