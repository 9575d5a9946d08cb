//! Checking, backing up and restoring the embedded store. A backup is a data folder that has passed the check.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use smol::future::block_on;

use super::budget;
use super::tools::ensure_store;
use crate::config::Settings;
use crate::health::Probe;
use crate::runtime::{Compute, allow_waiting, create_dir_durably, raise_open_file_limit, sync_dir};
use crate::store::{Census, Store};

/// A further one is for a file that was deleted just as the store was taken.
const MAX_PASSES: usize = 20;

fn with_store<T>(settings: &Settings, work: impl AsyncFnOnce(&Store) -> Result<T>) -> Result<T> {
    let (compute, _threads) = Compute::start(2, 1)?;
    let store = Store::open(settings, budget(settings, &Probe::new())?, compute)?;
    allow_waiting();
    block_on(work(&store))
}

fn ensure_embedded(settings: &Settings) -> Result<()> {
    ensure!(!settings.is_clustered(), "this is for the embedded store; MongoDB has its own tools");
    ensure_store(settings)
}

pub fn check_store(settings: &Settings, report: impl Fn(&str)) -> Result<Census> {
    ensure_embedded(settings)?;
    with_store(settings, async |store| Ok(store.check(|part| report(&format!("checking the {part}"))).await?))
}

pub fn restore(settings: Settings, backup: PathBuf, report: impl Fn(&str)) -> Result<Census> {
    let target = settings.data_dir.clone();
    self::backup(Settings { data_dir: backup, ..settings }, &target, report)
}

/// The target gets a store only once that is whole.
pub fn backup(settings: Settings, target: &Path, report: impl Fn(&str)) -> Result<Census> {
    ensure_embedded(&settings)?;
    ensure!(!Store::exists(target) && !target.join("files").exists(), "{} holds a store already", target.display());
    raise_open_file_limit()?;
    create_dir_durably(target).with_context(|| target.display().to_string())?;
    let draft = tempfile::Builder::new()
        .prefix("unfinished-")
        .tempdir_in(target)
        .with_context(|| target.display().to_string())?;
    let (source, copy) = (settings.data_dir.clone(), Settings { data_dir: draft.path().into(), ..settings });
    copy_whole(&source, &copy, &report)?;
    let census = check_store(&copy, &report).context("the copy has failed its check")?;
    for name in ["files", "store"].into_iter().filter(|name| draft.path().join(name).exists()) {
        fs::rename(draft.path().join(name), target.join(name)).and_then(|()| sync_dir(target))?;
    }
    Ok(census)
}

fn copy_whole(source: &Path, copy: &Settings, report: &impl Fn(&str)) -> Result<()> {
    let (mut lacked, mut shown) = (BTreeSet::new(), 0);
    for _ in 0..MAX_PASSES {
        Store::snapshot(source, &copy.data_dir, |count, total, what| {
            if std::mem::replace(&mut shown, 10 * count / total) != shown {
                report(&format!("copied {count} of {total} {what}"));
            }
        })?;
        let prune = async |store: &Store| {
            let (needed, there) = (store.blob_list().await?, BTreeSet::from_iter(store.blobs.ids()?));
            let needed = BTreeSet::from_iter(needed.iter().map(|blob| blob.id));
            // Twice, so it was not just deleted.
            if let Some(id) = needed.difference(&there).find(|id| !lacked.insert(**id)) {
                bail!("the file {id:016x} is missing from {}", source.display());
            }
            for id in there.difference(&needed) {
                store.blobs.remove(*id).await?;
            }
            Ok(needed.is_subset(&there))
        };
        if with_store(copy, prune)? {
            return Ok(());
        }
        fs::remove_dir_all(copy.data_dir.join("store"))?;
    }
    bail!("files are deleted faster than they can be copied")
}
