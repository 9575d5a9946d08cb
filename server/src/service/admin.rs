//! The root admin, and admins' logins.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use parking_lot::Mutex;
use turms_proto::Code;

use super::check::{ensure, legal};
use super::{Result, Service, password};
use crate::config::HashAlgorithm;
use crate::model::{Admin, Map, PasswordHash, now};
use crate::store::Batch;

const ROOT_ID: i64 = 0;
const ROOT_NAME: &str = "turms";

/// Every admin call carries the password, so the slow hash is paid once and a quick one stands in after that.
#[derive(Default)]
pub(super) struct Logins {
    /// By admin: the stored hash, and a quick hash of the password that matched it.
    verified: Mutex<Map<i64, (PasswordHash, PasswordHash)>>,
    /// Calls that arrive together wait for the first one's hash.
    slow_turn: smol::lock::Mutex<()>,
}

impl Service {
    /// Makes the root admin if there is none. Returns its password if that had to be made up.
    pub async fn ensure_root_admin(&self) -> Result<Option<String>> {
        if self.store.get::<Admin>(ROOT_ID).await?.is_some() {
            return Ok(None);
        }
        let settings = &self.settings.password;
        let generated = match settings.initial_root_password.as_str() {
            "" => Some(BASE64_URL_SAFE_NO_PAD.encode(password::random::<18>()?)),
            _ => None,
        };
        let text = generated.as_ref().unwrap_or(&settings.initial_root_password).clone();
        // HTTP clients disagree on how to send anything else.
        legal(text.bytes().all(|byte| byte.is_ascii_graphic()), "the root password must be ASCII, without spaces")?;
        let password = password::hash(&self.compute, settings.admin_password_encoding_algorithm, text).await?;
        let root = Admin { id: ROOT_ID, login_name: ROOT_NAME.into(), password, registration_date: now() };
        self.store.commit(Batch::default().insert(&root)).await?;
        Ok(generated)
    }

    pub async fn authenticate_admin(&self, login_name: &str, password: &str) -> Result {
        let admins = self.store.cached::<Admin>(ROOT_ID).await?;
        let is_valid = match admins.iter().find(|admin| admin.login_name == login_name) {
            Some(admin) => self.was_verified(admin, password).await? || self.verify(admin, password).await?,
            None => false,
        };
        ensure(is_valid, Code::UNAUTHORIZED, "the login name or the password is wrong")
    }

    async fn was_verified(&self, admin: &Admin, password: &str) -> Result<bool> {
        let known = self.admin_logins.verified.lock().get(&admin.id).cloned();
        match known {
            Some((stored, quick)) if stored == admin.password => {
                password::matches(&self.compute, quick, password.into()).await
            }
            _ => Ok(false),
        }
    }

    async fn verify(&self, admin: &Admin, password: &str) -> Result<bool> {
        let _turn = self.admin_logins.slow_turn.lock().await;
        if self.was_verified(admin, password).await? {
            return Ok(true);
        }
        let is_right = password::matches(&self.compute, admin.password.clone(), password.into()).await?;
        if is_right {
            let quick = password::hash(&self.compute, HashAlgorithm::SaltedSha256, password.into()).await?;
            self.admin_logins.verified.lock().insert(admin.id, (admin.password.clone(), quick));
        }
        Ok(is_right)
    }
}
