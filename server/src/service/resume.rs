//! Resume tokens, and the ends of sessions that revoke them.

use bytes::Bytes;
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;
use turms_proto::{CloseStatus, Code, DeleteSessionRequest, DeviceType};

use super::check::ensure;
use super::tx::Effect;
use super::{Caller, Result, Service, Tx, password};
use crate::model::{Millis, ResumeToken, UserId, now};

impl Service {
    /// A token is random and long, so a quick hash protects it.
    pub(super) async fn check_token(&self, user: UserId, device: DeviceType, token: &[u8]) -> Result {
        let lifetime = Millis::from(self.settings().gateway.session.resume_token_seconds) * 1000;
        let stored =
            self.store.get::<ResumeToken>((user, device.0)).await?.filter(|it| now() - it.issue_date < lifetime);
        let is_right = stored.is_some_and(|it| it.sha256.ct_eq(&Sha256::digest(token)[..]).into());
        ensure(is_right, Code::LOGIN_AUTHENTICATION_FAILED)
    }
}

impl Tx<'_> {
    pub(super) async fn issue_token(&mut self, user_id: UserId, device: DeviceType) -> Result<Bytes> {
        let token = password::random::<32>()?;
        let record = ResumeToken { user_id, device: device.0, sha256: Sha256::digest(token).into(), issue_date: now() };
        self.records.put(&record).await?;
        Ok(token.to_vec().into())
    }

    pub(super) async fn revoke_tokens(&mut self, user: UserId, devices: &[DeviceType]) -> Result {
        for device in devices {
            self.records.delete::<ResumeToken>((user, device.0)).await?;
        }
        Ok(())
    }

    /// On those devices, or with none listed on all. One that is not connected just now loses its token too.
    pub async fn end_sessions(&mut self, user: UserId, devices: &[DeviceType], why: CloseStatus) -> Result {
        let is_meant = |device: &DeviceType| devices.is_empty() || devices.contains(device);
        let devices = Vec::from_iter(DeviceType::ALL_KNOWN.iter().copied().filter(is_meant));
        self.revoke_tokens(user, &devices).await?;
        self.then(Effect::Close(user, devices, why));
        Ok(())
    }

    /// Request 4. The gateway then closes the session.
    pub(super) async fn log_out(&mut self, me: Caller, _: &DeleteSessionRequest) -> Result {
        self.revoke_tokens(me.user, &[me.device]).await
    }
}
