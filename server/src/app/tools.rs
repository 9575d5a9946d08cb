//! The commands that work on a store without serving.

use anyhow::{Context, Result, ensure};
use smol::future::block_on;

use super::{budget, open_service};
use crate::config::Settings;
use crate::health::Probe;
#[cfg(feature = "cluster")]
use crate::import;
use crate::runtime::{Budget, allow_waiting};
use crate::service::Service;
use crate::store::Store;

fn with_service<T>(settings: Settings, work: impl AsyncFnOnce(&Service, Budget) -> Result<T>) -> Result<T> {
    let budget = budget(&settings, &Probe::new())?;
    let (service, _, _compute) = open_service(settings, budget)?;
    allow_waiting();
    let result = block_on(work(&service, budget));
    drop(service);
    result
}

pub(super) fn ensure_store(settings: &Settings) -> Result<()> {
    ensure!(Store::exists(&settings.data_dir), "{} holds no store; see --data-dir", settings.data_dir.display());
    Ok(())
}

/// Returns the password, which is made up if none is given.
pub fn reset_root_password(settings: Settings, given: Option<String>) -> Result<String> {
    if !settings.is_clustered() {
        ensure_store(&settings)?;
    }
    with_service(settings, async |service, _| Ok(service.reset_root_password(given).await?))
}

#[cfg(feature = "cluster")]
pub fn import(mut settings: Settings, options: &import::Options) -> Result<()> {
    // What Turms has stored is no news.
    settings.events.enabled = false;
    with_service(settings, async |service, _| {
        import::import(options, service, crate::runtime::Backend::start()?.into()).await
    })
}

#[cfg(feature = "cluster")]
pub fn migrate(settings: Settings) -> Result<()> {
    ensure!(settings.is_clustered(), "give the cluster's turms.mongo.uri and turms.redis.uri");
    ensure_store(&settings)?;
    with_service(settings, async |service, budget| {
        let source = Store::open(&service.settings(), budget, service.compute.clone());
        import::migrate(&source.context("cannot open the embedded store")?, service).await
    })
}
