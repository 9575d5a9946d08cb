//! Admins: the root one, and their logins.

mod access;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use parking_lot::Mutex;
use turms_proto::Code;

pub use self::access::{Operator, expand_permissions, permissions, root_role};
use super::check::{ensure, legal};
use super::{Entity, Refusal, Result, Service, Tx, password};
use crate::config::{HashAlgorithm, Settings};
use crate::model::{Admin, AdminName, Map, PasswordHash, now};

/// The id of the root admin, and of its role.
const ROOT: i64 = 0;
const ROOT_NAME: &str = "turms";
const MAX_WORD: usize = 32;

/// Every admin call carries the password, so the slow hash is paid once and a quick one stands in after that.
#[derive(Default)]
pub(super) struct Logins {
    /// By admin: the stored hash, and a quick hash of the password that matched it.
    verified: Mutex<Map<i64, (PasswordHash, PasswordHash)>>,
    /// Calls that arrive together wait for the first one's hash.
    slow_turn: smol::lock::Mutex<()>,
}

fn check_word(text: &str) -> Result {
    let is_word = (1..=MAX_WORD).contains(&text.encode_utf16().count()) && !text.contains(char::is_whitespace);
    legal(is_word, "a name or a password has 1 to 32 characters, and no whitespace")
}

impl Entity for Admin {
    fn check(&self, _: &Settings) -> Result {
        check_word(&self.login_name)?;
        legal(
            (1..=MAX_WORD).contains(&self.display_name.encode_utf16().count()),
            "a display name has 1 to 32 characters",
        )
    }

    async fn follow(tx: &mut Tx<'_>, old: Option<&Self>, new: Option<&Self>) -> Result {
        match (old, new) {
            (None, Some(Self { id, login_name, .. })) => {
                ensure(!tx.has::<AdminName>((0, login_name.clone())).await?, Code::RECORD_CONTAINS_DUPLICATE_KEY)?;
                tx.records.put(&AdminName { login_name: login_name.clone(), admin_id: *id }).await?;
            }
            (Some(old), None) => tx.records.delete::<AdminName>((0, old.login_name.clone())).await?,
            _ => {}
        }
        Ok(())
    }
}

impl Service {
    /// Makes the root admin if there is none. Returns its password if that had to be made up.
    pub async fn ensure_root_admin(&self) -> Result<Option<String>> {
        if self.store.get::<Admin>(ROOT).await?.is_some() {
            return Ok(None);
        }
        let given = self.settings().password.initial_root_password.0.clone();
        let generated = given.is_empty().then(random_word).transpose()?;
        let text = generated.clone().unwrap_or(given);
        let root = Admin {
            id: ROOT,
            login_name: ROOT_NAME.into(),
            password: Some(self.hash_for_root(text).await?),
            display_name: ROOT_NAME.into(),
            role_ids: [ROOT].into(),
            registration_date: now(),
        };
        // Another node may have been quicker.
        let is_new = self.transact(async |tx| Ok(!tx.has::<Admin>(ROOT).await? && tx.save(&root).await?)).await?;
        Ok(generated.filter(|_| is_new))
    }

    /// Returns the new password, which is made up if none is given.
    pub async fn reset_root_password(&self, given: Option<String>) -> Result<String> {
        let text = given.map_or_else(random_word, Ok)?;
        let password = Some(self.hash_for_root(text.clone()).await?);
        let reset = async |tx: &mut Tx<'_>| {
            let root = tx.get::<Admin>(ROOT).await?.ok_or(Refusal::illegal("the store has no root admin yet"))?;
            tx.save(&Admin { password: password.clone(), ..root }).await
        };
        self.transact(reset).await.map(|_| text)
    }

    async fn hash_for_root(&self, text: String) -> Result<PasswordHash> {
        // HTTP clients disagree on how to send anything else.
        let is_plain = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_graphic());
        legal(is_plain, "the root password must be ASCII, without spaces")?;
        self.hash_for_admin(text).await
    }

    /// A new admin with a random name, whose password nobody knows.
    pub fn blank_admin() -> Result<Admin> {
        let name = random_word()?;
        Ok(Admin { login_name: name.clone(), display_name: name, registration_date: now(), ..Admin::default() })
    }

    pub async fn hash_admin_password(&self, text: String) -> Result<PasswordHash> {
        check_word(&text)?;
        self.hash_for_admin(text).await
    }

    async fn hash_for_admin(&self, text: String) -> Result<PasswordHash> {
        let algorithm = self.settings().password.admin_password_encoding_algorithm;
        password::hash(&self.compute, algorithm, text).await
    }

    pub async fn authenticate_admin(&self, login_name: &str, password: &str) -> Result<Operator> {
        // A longer name is nobody's, and may be more than a key can hold.
        if login_name.chars().count() <= MAX_WORD
            && let Some(name) = self.store.get::<AdminName>((0, login_name.into())).await?
            && let Some(admin) = self.store.get::<Admin>(name.admin_id).await?
            && let Some(stored) = &admin.password
            && (self.was_verified(admin.id, stored, password).await? || self.verify(&admin, stored, password).await?)
        {
            return self.operator(&admin).await;
        }
        Err(Refusal::new(Code::UNAUTHORIZED, "the login name or the password is wrong"))
    }

    async fn was_verified(&self, id: i64, stored: &PasswordHash, password: &str) -> Result<bool> {
        let known = self.admin_logins.verified.lock().get(&id).cloned();
        match known {
            Some((verified, quick)) if verified == *stored => {
                password::matches(&self.compute, quick, password.into()).await
            }
            _ => Ok(false),
        }
    }

    async fn verify(&self, admin: &Admin, stored: &PasswordHash, password: &str) -> Result<bool> {
        let (id, _turn) = (admin.id, self.admin_logins.slow_turn.lock().await);
        if self.was_verified(id, stored, password).await? {
            return Ok(true);
        }
        let is_right = password::matches(&self.compute, stored.clone(), password.into()).await?;
        if is_right {
            let quick = password::hash(&self.compute, HashAlgorithm::SaltedSha256, password.into()).await?;
            self.admin_logins.verified.lock().insert(id, (stored.clone(), quick));
            let algorithm = self.settings().password.admin_password_encoding_algorithm;
            if let password @ Some(_) = password::upgrade(&self.compute, algorithm, stored, password).await {
                let upgraded = Admin { password, ..admin.clone() };
                let replace =
                    async |tx: &mut Tx<'_>| Ok(tx.get(id).await?.as_ref() == Some(admin) && tx.save(&upgraded).await?);
                // A store that refuses writes must not lock its admins out.
                let _ = self.transact(replace).await;
            }
        }
        Ok(is_right)
    }
}

fn random_word() -> Result<String> {
    Ok(BASE64_URL_SAFE_NO_PAD.encode(password::random::<18>()?))
}
