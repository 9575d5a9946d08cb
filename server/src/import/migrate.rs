//! From the embedded store into MongoDB.

use anyhow::{Context, Result, ensure};

use super::{Ticker, begin, count_messages, finish, say};
use crate::model::*;
use crate::service::{Service, Tx};
use crate::store::{AuditScope, Source, Store};

const WRITE_BYTES: usize = 1 << 20;

pub async fn migrate(source: &Store, service: &Service) -> Result<()> {
    ensure!(source.get::<Importing>(0).await?.is_none(), "the import into the embedded store is unfinished");
    let (target, mut ticker) = (&service.store, Ticker::new());
    // It tells that store from any other, and from itself after further writes.
    let mut progress = begin(service, format!("the embedded store at {:?}", source.position().await?)).await?;
    progress.counts.resize(1, Default::default());

    // These two are simply done again after a stop.
    let records =
        target.copy_records(source, |count| ticker.tick(format_args!("{count} records and index entries"))).await?;
    let files = copy_files(source, target, &mut ticker).await?;

    let (mut audit, mut messages) = (source.audit(AuditScope::All, Millis::MIN..Millis::MAX, false), 0);
    while let Some(chunk) = audit.next().await? {
        let done = progress.counts[0].read.saturating_sub(messages).min(chunk.len() as u64) as usize;
        messages += chunk.len() as u64;
        for some in chunk[done..].chunks(512) {
            progress.counts[0].read += some.len() as u64;
            let restore = async |tx: &mut Tx<'_>| {
                some.iter().for_each(|it| tx.records.restore(it.message.clone(), it.position.time));
                Ok(tx.records.put(&progress).await?)
            };
            service.transact(restore).await?;
        }
        ticker.tick(format_args!("{messages} messages"));
    }
    copy_unreported(source, service).await?;

    let found = (target.count_records().await?, count_messages(target).await?);
    ensure!(
        found == (records, messages),
        "{records} records and {messages} messages were read, but {found:?} are stored"
    );
    say(format_args!("{records} records and index entries, {messages} messages and {files} files"));
    finish(service).await
}

async fn copy_files(source: &Store, target: &Store, ticker: &mut Ticker) -> Result<u64> {
    let (mut scan, mut count) = (source.scan(Source::<StoredFile>::all()), 0);
    while let Some(files) = scan.next().await? {
        for blob in files.iter().filter_map(|file| file.blob) {
            count += 1;
            if target.blobs.read(blob).await?.is_some() {
                continue;
            }
            target.blobs.remove(blob.id).await?;
            let reader = source.blobs.read(blob).await?.with_context(|| source.blobs.missing(blob))?;
            let mut writer = target.blobs.create(blob.id).await?;
            while writer.blob().size < blob.size {
                writer.write(&reader.read_at(writer.blob().size).await?).await?;
            }
            writer.keep().await?;
            ticker.tick(format_args!("{count} files"));
        }
    }
    Ok(count)
}

/// The chat events that no sink has yet.
async fn copy_unreported(source: &Store, service: &Service) -> Result<()> {
    let reported = source.get::<Reported>(0).await?.filter(|_| service.settings().events.enabled);
    let mut next = reported.map(|it| it.position);
    while let Some(from) = next {
        let journal = source.journal(from, WRITE_BYTES).await?;
        let copy = async |tx: &mut Tx<'_>| {
            journal.notes.iter().for_each(|(_, note)| tx.records.note(note.clone()));
            Ok(())
        };
        service.transact(copy).await?;
        next = (!journal.is_at_end).then_some(journal.next);
    }
    Ok(())
}
