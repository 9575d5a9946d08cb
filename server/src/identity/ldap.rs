//! Finding the user's entry in a directory, and binding as it.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, anyhow, ensure};
use ldap3::{Ldap, LdapConnAsync, LdapConnSettings, Scope, SearchEntry, ldap_escape};
use smol::lock::{Mutex, Semaphore};
use turms_proto::Code;

use super::{Denial, vouch};
use crate::config::{self, LdapServer, USER_ID};
use crate::model::UserId;
use crate::outbound::Outbound;
use crate::runtime::Backend;

const TIMEOUT: Duration = Duration::from_secs(10);
/// Each has a connection. Further ones wait, within their timeout.
const MAX_LOGINS_AT_ONCE: usize = 64;
/// The result codes that speak of the user: constraint violation, inappropriate authentication, invalid credentials,
/// insufficient rights, and unwilling to perform. Directories report locked accounts with the first and the last.
const REFUSALS: [u32; 5] = [19, 48, 49, 50, 53];

pub struct Directory {
    backend: Arc<Backend>,
    shared: Arc<Shared>,
}

struct Shared {
    settings: config::Ldap,
    connecting: LdapConnSettings,
    /// Bound as the admin, and used by all logins at once.
    searcher: Mutex<Option<Ldap>>,
    places: Semaphore,
}

fn filter(settings: &config::Ldap, user: UserId) -> String {
    settings.search_filter.replace(USER_ID, &ldap_escape(user.to_string()))
}

impl Directory {
    pub(super) fn new(settings: &config::Ldap, outbound: &Outbound) -> anyhow::Result<Self> {
        ensure!(!settings.base_dn.is_empty(), "it needs a base-dn");
        let is_filter = settings.search_filter.contains(USER_ID) && ldap3::parse_filter(filter(settings, 1)).is_ok();
        ensure!(is_filter, "user.search-filter must be an LDAP filter with {USER_ID} in it");
        let mut connecting = LdapConnSettings::new();
        if settings.search_server.is_secure || settings.bind_server.is_secure {
            connecting = connecting.set_config(outbound.tls()?);
        }
        let (settings, places) = (settings.clone(), Semaphore::new(MAX_LOGINS_AT_ONCE));
        let shared = Arc::new(Shared { settings, connecting, searcher: Mutex::default(), places });
        Ok(Self { backend: outbound.backend()?, shared })
    }

    pub(super) async fn check(&self, user: UserId, password: &str) -> Result<(), Denial> {
        // A bind without one is anonymous, and succeeds.
        vouch(!password.trim().is_empty(), "the password is blank")?;
        let (shared, password) = (self.shared.clone(), password.to_owned());
        let checked = self.backend.run(async move {
            let checked = tokio::time::timeout(TIMEOUT, shared.check(user, &password)).await;
            // It may be a connection that has silently died.
            checked.inspect_err(|_| drop(shared.searcher.try_lock().map(|mut searcher| searcher.take())))?
        });
        checked.await.context("the LDAP client has failed")?
    }
}

impl Shared {
    async fn check(&self, user: UserId, password: &str) -> Result<(), Denial> {
        let _place = self.places.acquire().await;
        let names = match self.search(user, false).await {
            Ok(names) => names,
            // The directory may have closed the kept connection.
            Err(_) => self.search(user, true).await?,
        };
        let name = match &names[..] {
            [] => return Err(Denial::Refused(Code::LOGGING_IN_USER_NOT_ACTIVE, "the directory has no such user")),
            [name] => name,
            _ => return Err(anyhow!("several entries match user {user}").into()),
        };
        let mut connection = self.connect(&self.settings.bind_server).await?;
        let result = connection.simple_bind(name, password).await?;
        let _ = connection.unbind().await;
        vouch(!REFUSALS.contains(&result.rc), "the directory has refused the password")?;
        Ok(result.success().map(drop)?)
    }

    async fn search(&self, user: UserId, must_reconnect: bool) -> anyhow::Result<Vec<String>> {
        let mut kept = self.searcher.lock().await;
        let mut searcher = match kept.take().filter(|_| !must_reconnect) {
            Some(searcher) => searcher,
            None => {
                let mut searcher = self.connect(&self.settings.search_server).await?;
                let bound = searcher.simple_bind(&self.settings.username, &self.settings.password.0).await?;
                bound.success().map(|_| searcher).context("cannot bind as admin.username")?
            }
        };
        *kept = Some(searcher.clone());
        drop(kept);
        // "1.1" asks for no attributes.
        let found =
            searcher.search(&self.settings.base_dn, Scope::Subtree, &filter(&self.settings, user), ["1.1"]).await;
        Ok(found?.success()?.0.into_iter().map(|entry| SearchEntry::construct(entry).dn).collect())
    }

    async fn connect(&self, LdapServer { host, port, is_secure }: &LdapServer) -> anyhow::Result<Ldap> {
        let host = if host.contains(':') { format!("[{host}]") } else { host.clone() };
        let url = format!("ldap{}://{host}:{port}", if *is_secure { "s" } else { "" });
        let (driver, connection) = LdapConnAsync::with_settings(self.connecting.clone(), &url).await.context(url)?;
        // It ends with the last handle.
        tokio::spawn(driver.drive());
        Ok(connection)
    }
}
