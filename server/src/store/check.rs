//! Verifying a whole store: every checksum, and that the indexes agree with what they index.

use xxhash_rust::xxh3::xxh3_64;

use super::driver::Driver;
use super::record::{FIRST_INDEX_TABLE, Key, index_terms, to_bytes};
use super::schema::digest_every_kind;
use super::{AuditScope, Error, Record, Result, Source, Store};
use crate::model::*;

const CHUNK: usize = 4096;

/// Of a set, in any order.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Digest {
    count: u64,
    sum: u64,
}

impl Digest {
    fn add(&mut self, item: &[u8]) {
        *self = Self { count: self.count + 1, sum: self.sum.wrapping_add(xxh3_64(item)) };
    }

    fn agree(self, other: Self, what: impl std::fmt::Display) -> Result {
        let how =
            || format!("{what} is damaged: it has {} entries that are not the {} expected", other.count, self.count);
        if self == other { Ok(()) } else { Err(Error::Damaged(how().into())) }
    }
}

#[derive(Debug, Default)]
pub struct Census {
    pub records: u64,
    pub messages: u64,
    pub files: u64,
}

impl Store {
    /// Nothing else may be writing. It stops at the first fault.
    pub async fn check(&self, mut on_progress: impl FnMut(&str)) -> Result<Census> {
        if let Driver::Embedded(driver) = &self.driver {
            on_progress("checksums");
            driver.verify().await?;
        }
        on_progress("records");
        let records = self.check_records().await?;
        on_progress("messages");
        let messages = self.check_messages().await?;
        on_progress("files");
        let mut files = 0;
        for blob in self.blob_list().await? {
            let (reader, mut offset) = (self.blobs.read(blob).await?.ok_or_else(|| self.blobs.missing(blob))?, 0);
            while offset < blob.size {
                offset += reader.read_at(offset).await?.len() as u64;
            }
            files += 1;
        }
        Ok(Census { records, messages, files })
    }

    pub async fn blob_list(&self) -> Result<Vec<Blob>> {
        let mut blobs = Vec::new();
        self.each(|file: &StoredFile| blobs.extend(file.blob)).await.map(|()| blobs)
    }

    pub async fn each<R: Record>(&self, mut visit: impl FnMut(&R)) -> Result {
        let mut scan = self.scan(Source::<R>::all());
        while let Some(chunk) = scan.next().await? {
            chunk.iter().for_each(&mut visit);
        }
        Ok(())
    }

    /// Counts the records, and adds the index entries that they should have.
    pub(super) async fn digest<R: Record>(&self, (count, entries): &mut (u64, Digest)) -> Result {
        self.each(|record: &R| {
            index_terms(record).iter().for_each(|term| entries.add(&Key::entry(term, &Key::of::<R>(record.id()))));
            *count += 1;
        })
        .await
    }

    async fn check_records(&self) -> Result<u64> {
        let ((count, expected), mut found) = (digest_every_kind(self).await?, Digest::default());
        for table in FIRST_INDEX_TABLE..=u8::MAX {
            let add = async |entries: Vec<Key>| {
                entries.iter().for_each(|entry| found.add(entry));
                Ok(())
            };
            self.driver.each_chunk(table, CHUNK, |key, _| Ok(Key::from(key)), add).await?;
        }
        expected.agree(found, "the index of the records")?;
        let [mut members, mut memberships] = [Digest::default(); 2];
        self.each(|it: &Member| members.add(&to_bytes(&(it.group_id, it.user_id)))).await?;
        self.each(|it: &Membership| memberships.add(&to_bytes(&(it.group_id, it.user_id)))).await?;
        members.agree(memberships, "the list of users' groups").map(|()| count)
    }

    async fn check_messages(&self) -> Result<u64> {
        let expected = self.digest_messages(AuditScope::All).await?;
        for (target, digest) in &expected {
            let found = self.digest_messages(AuditScope::Targets(vec![*target])).await?;
            digest.agree(
                found.get(target).copied().unwrap_or_default(),
                format_args!("the index of the messages to {target:?}"),
            )?;
        }
        let (count, total) = (expected.values().map(|it| it.count).sum(), self.message_total().await? as u64);
        let how = || format!("the total of the messages is damaged: it is {total}, and there are {count}");
        if total == count { Ok(count) } else { Err(Error::Damaged(how().into())) }
    }

    async fn digest_messages(&self, scope: AuditScope) -> Result<Map<Party, Digest>> {
        let (mut audit, mut digests) =
            (self.audit(scope, Millis::MIN..Millis::MAX, false), Map::<_, Digest>::default());
        while let Some(chunk) = audit.next().await? {
            chunk.iter().for_each(|it| digests.entry(it.head.target).or_default().add(&it.head.id.to_le_bytes()));
        }
        Ok(digests)
    }
}
