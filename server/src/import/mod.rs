//! Filling an empty store: from a Turms database, or a cluster's from an embedded one.
//!
//! Each write also says how far the work has come. So it can go on after any stop, and no server starts meanwhile.

mod migrate;
mod records;
mod row;
mod steps;
mod turms;

use std::io::{self, Write};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

pub use self::migrate::migrate;
pub use self::turms::{Options, import};
use crate::model::{Admin, Importing, Millis, User};
use crate::service::Service;
use crate::store::{AuditScope, Record, Source, Store};

/// Where an earlier try from the same origin has stopped, or else the start.
async fn begin(service: &Service, origin: String) -> Result<Importing> {
    let store = &service.store;
    if let Some(progress) = store.get::<Importing>(0).await? {
        ensure!(progress.origin == origin, "the store holds a part of {}; finish that, or empty it", progress.origin);
        say("going on where the last try stopped");
        return Ok(progress);
    }
    ensure!(
        !has_any::<Admin>(store).await? && !has_any::<User>(store).await?,
        "the store must be new, and has been used"
    );
    let progress = Importing { origin, ..Importing::default() };
    service.transact(async |tx| Ok(tx.records.put(&progress).await?)).await?;
    Ok(progress)
}

async fn finish(service: &Service) -> Result<()> {
    service.transact(async |tx| Ok(tx.records.delete::<Importing>(0).await?)).await?;
    say("done, and the counts agree");
    Ok(())
}

async fn has_any<R: Record>(store: &Store) -> Result<bool> {
    Ok(store.scan(Source::<R>::all()).next().await?.is_some_and(|some| !some.is_empty()))
}

async fn count<R: Record>(store: &Store) -> Result<u64> {
    let mut count = 0;
    store.each(|_: &R| count += 1).await?;
    Ok(count)
}

async fn count_messages(store: &Store) -> Result<u64> {
    let (mut audit, mut count) = (store.audit(AuditScope::All, Millis::MIN..Millis::MAX, false), 0);
    while let Some(some) = audit.next().await? {
        count += some.len() as u64;
    }
    Ok(count)
}

fn say(line: impl std::fmt::Display) {
    let _ = writeln!(io::stdout(), "{line}");
}

/// A line every few seconds.
struct Ticker(Instant);

impl Ticker {
    fn new() -> Self {
        Self(Instant::now())
    }

    fn tick(&mut self, line: std::fmt::Arguments<'_>) {
        if self.0.elapsed() >= Duration::from_secs(3) {
            self.0 = Instant::now();
            say(line);
        }
    }
}
