//! The unit of writing: all of it is stored, or none.

use super::record::{Key, Record, Stored, encode};
use crate::model::Draft;

#[derive(Debug, Default)]
pub struct Batch {
    /// The version that each key must have. `None` says that it must be absent.
    pub(super) preconditions: Vec<(Key, Option<u64>)>,
    /// In order. `None` deletes.
    pub(super) writes: Vec<(Key, Option<Vec<u8>>)>,
    pub(super) message: Option<Draft>,
}

impl From<Draft> for Batch {
    fn from(message: Draft) -> Self {
        Self { message: Some(message), ..Self::default() }
    }
}

impl Batch {
    /// The commit conflicts if the record exists.
    pub fn insert<R: Record>(self, record: &R) -> Self {
        self.replace(None, record)
    }

    /// The commit conflicts unless the record is still `old`.
    pub fn replace<R: Record>(mut self, old: Option<&Stored<R>>, record: &R) -> Self {
        let key = Key::of::<R>(record.id());
        match old {
            Some(old) => self = self.delete(old),
            None => self.preconditions.push((key.clone(), None)),
        }
        let mut bytes = Vec::new();
        encode(record, &mut bytes);
        let entries = R::INDEXES.iter().map(|index| (index.entry(record), Vec::new()));
        for (key, value) in entries.chain([(key, bytes)]) {
            // A deletion just above, of a key that stays, need not be logged.
            let mut latest = self.writes.iter_mut().rev().take(R::INDEXES.len() + 1);
            match latest.find(|(written, _)| *written == key) {
                Some(write) => write.1 = Some(value),
                None => self.writes.push((key, Some(value))),
            }
        }
        self
    }

    /// The commit conflicts unless the record is still `old`.
    pub fn delete<R: Record>(mut self, old: &Stored<R>) -> Self {
        let key = Key::of::<R>(old.record.id());
        self.preconditions.push((key.clone(), Some(old.version)));
        let entries = R::INDEXES.iter().map(|index| index.entry(&old.record));
        self.writes.extend(entries.chain([key]).map(|key| (key, None)));
        self
    }
}
