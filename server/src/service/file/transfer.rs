//! Files' bytes coming and going, and the removal of those that nothing has.

use turms_proto::Code;
use wildmatch::WildMatch;

use super::Ticket;
use crate::config::Settings;
use crate::model::{Blob, Bucket, Group, Litter, Millis, StoredFile, now};
use crate::service::check::ensure;
use crate::service::{Refusal, Result, Service, Tx, password};
use crate::store::{BlobReader, BlobWriter, Record, Source};

const DAY: Millis = 86_400_000;
/// For a finished upload to be synced and recorded.
const TIME_TO_CLAIM: Millis = 600_000;

/// An attachment that is not uploaded within a day of its URL's end has expired too.
fn has_expired(file: &StoredFile, settings: &Settings) -> bool {
    let (rules, age) = (settings.storage.rules(file.bucket as usize), now() - file.creation_date);
    match file.blob {
        Some(_) => rules.expire_after_days > 0 && age >= Millis::from(rules.expire_after_days) * DAY,
        None => age >= Millis::from(rules.upload_url_expire_after_seconds) * 1000 + DAY,
    }
}

fn forbidden(reason: &'static str) -> Refusal {
    Refusal::new(Code::UNAUTHORIZED, reason)
}

impl Tx<'_> {
    /// The file that the upload is to become.
    async fn awaited(&mut self, &Ticket { bucket, id, ref media_type, .. }: &Ticket) -> Result<StoredFile> {
        if bucket == Bucket::Attachment {
            let file =
                self.get::<StoredFile>((id, bucket as u8)).await?.ok_or(forbidden("the attachment is deleted"))?;
            let uploaded = Refusal::new(Code::RECORD_CONTAINS_DUPLICATE_KEY, "the attachment has been uploaded");
            return if file.blob.is_none() { Ok(file) } else { Err(uploaded) };
        }
        let is_there = match bucket {
            Bucket::GroupPicture => self.get::<Group>(id).await?.is_some_and(|group| group.deletion_date.is_none()),
            _ => self.is_user(id).await?,
        };
        let picture =
            StoredFile { bucket, id, media_type: media_type.clone(), creation_date: now(), blob: None, sharing: None };
        is_there.then_some(picture).ok_or(forbidden("the picture's owner is deleted"))
    }

    async fn claim(&mut self, ticket: &Ticket, blob: Blob) -> Result {
        let is_kept = self.get::<Litter>(blob.id).await?.is_some_and(|litter| litter.kept_until.is_some());
        ensure(is_kept, Code::SERVER_UNAVAILABLE)?;
        self.records.delete::<Litter>(blob.id).await?;
        let file = StoredFile { blob: Some(blob), ..self.awaited(ticket).await? };
        self.save(&file).await.map(drop)
    }
}

impl Service {
    pub async fn begin_upload(&self, bucket: Bucket, token: &str) -> Result<(Ticket, BlobWriter<'_>)> {
        let ticket = self.redeem(token, bucket, true)?;
        Tx::new(self, None).awaited(&ticket).await?;
        Ok((ticket, self.store.blobs.create(password::random_id()?).await?))
    }

    /// Success means that the bytes and the record are on disk.
    pub async fn finish_upload(&self, ticket: &Ticket, writer: BlobWriter<'_>) -> Result {
        let (blob, mut tx) = (writer.blob(), Tx::new(self, None));
        tx.records.put(&Litter { blob_id: blob.id, kept_until: Some(now() + TIME_TO_CLAIM) }).await?;
        ensure(tx.commit().await?, Code::SERVER_UNAVAILABLE)?;
        let claim = async {
            writer.keep().await?;
            while !(tx.claim(ticket, blob).await?, tx.commit().await?).1 {}
            Ok(())
        };
        let claimed = claim.await;
        if claimed.is_err() {
            // Or else a later sweep does it.
            let _ = self.discard(blob.id).await;
        }
        claimed
    }

    pub async fn download(
        &self,
        (bucket, id): (Bucket, i64),
        token: &str,
        referrer: &str,
    ) -> Result<(StoredFile, Blob, BlobReader)> {
        let settings = self.settings().clone();
        if bucket == Bucket::Attachment && !settings.storage.allow_unsigned_download {
            (self.redeem(token, bucket, false)?.id == id)
                .then_some(())
                .ok_or(forbidden("the token is another file's"))?;
        }
        let referrers = &settings.storage.rules(bucket as usize).allowed_referrers;
        let is_allowed = referrers.is_empty() || referrers.iter().any(|it| WildMatch::new(it).matches(referrer));
        is_allowed.then_some(()).ok_or(forbidden("that referrer is not allowed"))?;
        let mut missing = None;
        loop {
            let file = self.store.get::<StoredFile>((id, bucket as u8)).await?.filter(|it| !has_expired(it, &settings));
            let (blob, file) = file.and_then(|file| Some((file.blob?, file))).ok_or(Code::RESOURCE_NOT_FOUND)?;
            match self.store.blobs.read(blob).await? {
                Some(reader) => return Ok((file, blob, reader)),
                None if missing == Some(blob) => return Err(self.store.blobs.missing(blob).into()),
                // It may just have been replaced or deleted.
                None => missing = Some(blob),
            }
        }
    }

    pub(in crate::service) async fn clear_litter(&self) -> Result {
        for Litter { blob_id, kept_until } in self.store.list(Source::all()).await? {
            if kept_until.is_none_or(|end| end <= now()) {
                self.discard(blob_id).await?;
            }
        }
        Ok(())
    }

    /// Unless an upload has claimed it. The first write sees to it that none can any more.
    async fn discard(&self, blob_id: i64) -> Result {
        let mut tx = Tx::new(self, None);
        let was_litter = tx.records.set(blob_id, Some(&Litter { blob_id, kept_until: None })).await?.is_some();
        if was_litter && tx.commit_without_sweep().await? {
            self.store.blobs.remove(blob_id).await?;
            tx.records.delete::<Litter>(blob_id).await?;
            tx.commit_without_sweep().await?;
        }
        Ok(())
    }

    pub async fn delete_expired_files(&self) -> Result {
        let settings = self.settings().clone();
        let do_age = Bucket::ALL.iter().any(|bucket| settings.storage.rules(*bucket as usize).expire_after_days > 0);
        let mut scan = self.store.scan(if do_age { Source::all() } else { Source::index(StoredFile::AWAITED, [0_u8]) });
        while let Some(chunk) = scan.next().await? {
            let remove = async |tx: &mut Tx<'_>, id: &(i64, u8)| {
                Ok(tx.get(*id).await?.is_some_and(|it| has_expired(&it, &settings))
                    && tx.remove::<StoredFile>(*id).await?)
            };
            let expired = chunk.iter().filter(|file| has_expired(file, &settings)).map(Record::id);
            self.in_steps(&Vec::from_iter(expired), remove).await?;
        }
        Ok(())
    }
}
