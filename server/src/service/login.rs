//! Who may log in.

use std::net::IpAddr;
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;

use bytes::Bytes;
use bytestring::ByteString;
use turms_proto::{Code, CreateSessionRequest, DeviceType, Proto, UserStatus};

use super::check::{ensure, legal};
use super::{Refusal, Result, Service, Tx, network, password};
use crate::cluster::{LoginDetails, Point};
use crate::config::{Identity, IdentityKind};
use crate::identity::{Denial, Provider};
use crate::model::{Client, PasswordHash, Policy, User, UserId};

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
    pub policy: Policy,
    /// `None` keeps the present one.
    pub(super) status: Option<UserStatus>,
    pub(super) shut_outs: u32,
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
    /// The future has a copy of the request, so a login that waits for its hash holds no read buffer.
    pub fn admit<'a>(
        self: &'a Arc<Self>,
        request: &CreateSessionRequest,
        address: IpAddr,
    ) -> impl Future<Output = Result<Admission>> + use<'a> {
        let copy = CreateSessionRequest::decode(&request.to_bytes());
        async move {
            let request = copy.map_err(password::internal)?;
            let admission = self.begin_admission(&request)?;
            let is_checked = |it: &Identity| it.enabled && it.kind != IdentityKind::Noop;
            if !is_checked(&self.settings().gateway.session.identity) {
                return self.check_admission(admission);
            }
            let service = self.clone();
            self.compute.run_async(async move { service.authenticate(admission, request, address).await }).await?
        }
    }

    /// All that comes before the credentials.
    fn begin_admission(&self, request: &CreateSessionRequest) -> Result<Admission> {
        let device = Some(request.device_type).filter(|it| it.name().is_some()).unwrap_or(DeviceType::UNKNOWN);
        ensure(request.version == 1, Code::UNSUPPORTED_CLIENT_VERSION)?;
        ensure(self.permits(device), Code::LOGIN_FROM_FORBIDDEN_DEVICE_TYPE)?;
        ensure(request.user_id != 0, Code::LOGIN_AUTHENTICATION_FAILED)?;
        let location = request.location.as_ref().map(|it| {
            (Point { latitude: it.latitude, longitude: it.longitude }, it.timestamp, keep_details(&it.details))
        });
        Ok(Admission {
            user: request.user_id,
            device,
            session_id: (i32::from_le_bytes(password::random()?) & i32::MAX).max(1),
            resume_token: None,
            asks_for_sync: request.asks_for_sync,
            details: LoginDetails { device: keep_details(&request.device_details), location },
            policy: Policy::ALL,
            status: Some(request.user_status.unwrap_or(UserStatus::AVAILABLE)).filter(|it| it.name().is_some()),
            shut_outs: 0,
        })
    }

    /// All that comes after the credentials.
    fn check_admission(&self, admission: Admission) -> Result<Admission> {
        legal(admission.status != Some(UserStatus::OFFLINE), "a user cannot log in as OFFLINE")?;
        let is_on_earth = admission.details.location.as_ref().is_none_or(|(point, ..)| point.is_on_earth());
        legal(is_on_earth, "the longitude or latitude is out of range")?;
        self.ensure_unblocked(admission.user)?;
        Ok(Admission { shut_outs: self.shut_outs.of(admission.user).load(SeqCst), ..admission })
    }

    pub(super) fn ensure_unblocked(&self, user: UserId) -> Result {
        let blocked = || Refusal::new(Code::LOGGING_IN_USER_NOT_ACTIVE, "the user is blocked");
        self.block_of(Client::User(user)).map_or(Ok(()), |_| Err(blocked()))
    }

    async fn authenticate(
        &self,
        admission: Admission,
        login: CreateSessionRequest,
        address: IpAddr,
    ) -> Result<Admission> {
        let (user, device) = (admission.user, admission.device);
        if let Some(provider) = &self.parts.identity {
            let policy = self.limit_guesses(user, address, ask(provider, &login, address)).await?;
            return self.check_admission(Admission { policy, ..admission });
        }
        if let Some(token) = login.resume_token.filter(|it| !it.is_empty()) {
            let shut_outs = self.shut_outs.of(user).load(SeqCst);
            self.check_token(user, device, &token).await?;
            // The same one again, so that a wave of reconnects writes nothing.
            let resume_token = login.wants_resume_token.then_some(token);
            return Ok(Admission { resume_token, shut_outs, ..self.check_admission(admission)? });
        }
        let given = login.password.as_deref();
        let mut checked = self.limit_guesses(user, address, self.check_password(user, given)).await?;
        let mut upgraded = match checked.as_ref().zip(given) {
            Some((stored, given)) => {
                let algorithm = self.settings().password.user_password_encoding_algorithm;
                password::upgrade(&self.compute, algorithm, stored, given).await
            }
            None => None,
        };
        let mut admission = self.check_admission(admission)?;
        let (rivals, may_displace) = self.rivals(device);
        // A login that is going to fail must leave the token of the session that it cannot displace.
        let is_declined = !may_displace && self.presence.seats(user).iter().any(|seat| rivals.contains(&seat.device));
        ensure(!is_declined, Code::SESSION_SIMULTANEOUS_CONFLICTS_DECLINE)?;
        let mut tx = Tx::new(self, None);
        loop {
            // The hash may have waited for long.
            let present = tx.get::<User>(user).await?.filter(User::is_live).ok_or(Code::LOGGING_IN_USER_NOT_ACTIVE)?;
            if present.password != checked {
                // Another device's login may have upgraded it.
                (checked, upgraded) = (self.check_password(user, given).await?, None);
                tx = Tx::new(self, None);
                continue;
            }
            if upgraded.is_some() {
                // Not by `save`: the password is the same, so the other devices keep their tokens.
                tx.records.put(&User { password: upgraded.clone(), ..present }).await?;
            }
            tx.revoke_tokens(user, if may_displace { &rivals } else { std::slice::from_ref(&device) }).await?;
            if login.wants_resume_token {
                admission.resume_token = Some(tx.issue_token(user, device).await?);
            }
            if tx.commit_without_sweep().await? {
                return Ok(admission);
            }
        }
    }

    /// Failures for one user from one address share a bucket, so that nobody else can lock the owner out.
    async fn limit_guesses<T>(&self, id: UserId, address: IpAddr, check: impl Future<Output = Result<T>>) -> Result<T> {
        let (guesser, limit) = ((id, network(address)), self.settings().gateway.client_api.rate_limiting.clone());
        let too_many = Refusal::new(Code::CLIENT_REQUESTS_TOO_FREQUENT, "too many failed logins");
        self.guard.guesses.take(&limit, guesser).then_some(()).ok_or(too_many)?;
        let checked = check.await;
        if !checked.as_ref().is_err_and(|refusal| refusal.code == Code::LOGIN_AUTHENTICATION_FAILED) {
            self.guard.guesses.give_back(&limit, guesser);
        }
        checked
    }

    /// Returns the hash that matched. It reads past the cache, which is for the users who get messages and not for all
    /// who are online.
    async fn check_password(&self, id: UserId, given: Option<&str>) -> Result<Option<PasswordHash>> {
        let user = self.store.get::<User>(id).await?.filter(User::is_live).ok_or(Code::LOGGING_IN_USER_NOT_ACTIVE)?;
        let is_right = match (user.password.clone(), given) {
            (Some(stored), Some(given)) => password::matches(&self.compute, stored, given.into()).await?,
            (stored, given) => stored.is_none() && given.is_none(),
        };
        ensure(is_right, Code::LOGIN_AUTHENTICATION_FAILED).map(|()| user.password)
    }
}

async fn ask(provider: &Provider, login: &CreateSessionRequest, address: IpAddr) -> Result<Policy> {
    provider.check(login, address).await.map_err(|denial| match denial {
        Denial::Refused(code, reason) => Refusal::new(code, reason),
        Denial::Failed(error) => Refusal::failed("the identity service", error),
    })
}
