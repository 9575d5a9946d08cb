//! All records of one store into another, as bytes.

use super::batch::Writes;
use super::record::{Key, decode, to_bytes};
use super::schema::DRIVER_TABLES;
use super::{Batch, Record, Result, Store};
use crate::model::*;

const CHUNK: usize = 1024;

fn tables() -> impl Iterator<Item = u8> {
    (0..=u8::MAX).filter(|table| !DRIVER_TABLES.contains(table) && *table != Importing::TABLE)
}

/// A store's positions mean nothing to another, so each moves to the end of its millisecond.
fn translate(key: &[u8], bytes: &[u8]) -> Result<(Key, Option<Vec<u8>>)> {
    fn with<R: Record>(bytes: &[u8], change: impl FnOnce(R) -> R) -> Result<Vec<u8>> {
        Ok(to_bytes(&change(decode(bytes)?)))
    }
    let moved = |it: Position| if it == Position::at(it.time) { it } else { Position::at(it.time + 1) };
    let read = |it: Read| Read { end: it.end.map(moved), ..it };
    let bytes = match key[0] {
        Membership::TABLE => with(bytes, |it: Membership| Membership { since: moved(it.since), ..it })?,
        GroupRead::TABLE => with(bytes, |it: GroupRead| GroupRead { read: read(it.read), ..it })?,
        PrivateRead::TABLE => {
            with(bytes, |it: PrivateRead| PrivateRead { read: it.read.map(read), set_at: moved(it.set_at), ..it })?
        }
        Reported::TABLE => with(bytes, |it: Reported| Reported { position: Position::default(), ..it })?,
        _ => bytes.into(),
    };
    Ok((key.into(), Some(bytes)))
}

impl Store {
    /// Index entries too. Returns how many there are, and tells `on_progress` as it goes.
    pub async fn copy_records(&self, source: &Self, mut on_progress: impl FnMut(u64)) -> Result<u64> {
        let mut count = 0;
        let copy = async |records: Vec<_>| {
            count += records.len() as u64;
            on_progress(count);
            let writes = Writes { records, ..Writes::default() };
            self.commit_all(vec![Batch::Writes(writes.into())]).await.remove(0).map(drop)
        };
        source.each_chunk(copy).await.map(|()| count)
    }

    pub async fn count_records(&self) -> Result<u64> {
        let mut count = 0;
        self.each_chunk(async |records| (count += records.len() as u64, Ok(())).1).await.map(|()| count)
    }

    async fn each_chunk(&self, mut visit: impl AsyncFnMut(Vec<(Key, Option<Vec<u8>>)>) -> Result) -> Result {
        for table in tables() {
            self.driver.each_chunk(table, CHUNK, translate, &mut visit).await?;
        }
        Ok(())
    }
}
