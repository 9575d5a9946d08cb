//! What a record is to the store: a table, a key that sorts like its id, and indexes.

use std::collections::BTreeSet;
use std::net::IpAddr;
use std::ops::Deref;

use serde::Serialize;
use serde::de::DeserializeOwned;
use smallvec::SmallVec;

use super::{Error, Result};
use crate::model::{Client, Party};

/// The tables of index entries start here.
pub(super) const FIRST_INDEX_TABLE: u8 = 128;
/// UTF-8 never has it.
const END_OF_TEXT: u8 = 0xFF;

/// A kind of record. `schema.rs` declares them all.
pub trait Record: Clone + PartialEq + Serialize + DeserializeOwned + Send + Sync + 'static {
    const TABLE: u8;
    const INDEXES: &'static [Index<Self>];
    /// It starts with an `i64`, which names the record's family.
    type Id: KeyPart + Ord + Clone + Send + Sync;

    fn id(&self) -> Self::Id;
}

/// An entry is a key alone: the table, a term, the record's own key, and that key's length.
pub struct Index<R> {
    pub(super) table: u8,
    /// Each as a key in the given table.
    pub(super) terms: fn(&R, u8) -> Vec<Key>,
}

impl<R> Clone for Index<R> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<R> Copy for Index<R> {}

#[inline]
pub(super) fn encode(value: &impl Serialize, out: &mut Vec<u8>) {
    postcard::serialize_with_flavor(value, Appender(out)).expect("stored types have known lengths");
}

/// Most writes are varints, which are too short to be worth a call of `memcpy`.
struct Appender<'a>(&'a mut Vec<u8>);

impl postcard::ser_flavors::Flavor for Appender<'_> {
    type Output = ();
    type PushError = !;
    type FinalizeError = !;

    #[inline]
    fn try_push(&mut self, byte: u8) -> std::result::Result<(), !> {
        self.0.push(byte);
        Ok(())
    }

    #[inline]
    fn try_extend(&mut self, bytes: &[u8]) -> std::result::Result<(), !> {
        match bytes.len() {
            ..=10 => bytes.iter().for_each(|byte| self.0.push(*byte)),
            _ => self.0.extend_from_slice(bytes),
        }
        Ok(())
    }

    fn finalize(self) -> std::result::Result<(), !> {
        Ok(())
    }
}

/// What all of its indexes list a record under.
pub(super) fn index_terms<R: Record>(record: &R) -> BTreeSet<Key> {
    R::INDEXES.iter().flat_map(|index| (index.terms)(record, index.table)).collect()
}

pub(super) fn to_bytes(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    encode(value, &mut bytes);
    bytes
}

pub(super) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let damaged = |error| Error::Damaged(format!("a {} is unreadable: {error}", std::any::type_name::<T>()).into());
    postcard::from_bytes(bytes).map_err(damaged)
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(SmallVec<u8, 32>);

impl Key {
    pub(super) fn new(table: u8, parts: impl KeyPart) -> Self {
        Self(SmallVec::inline([table])).and(parts)
    }

    pub(super) fn and(mut self, parts: impl KeyPart) -> Self {
        parts.append_to(&mut self);
        self
    }

    pub(super) fn of<R: Record>(id: R::Id) -> Self {
        Self::new(R::TABLE, id)
    }

    pub(super) fn entry(term: &[u8], record: &[u8]) -> Self {
        Self::from(term).and((record, record.len() as u8))
    }

    /// The key of the record that an index entry stands for.
    pub(super) fn subject(entry: &[u8]) -> Self {
        let (length, rest) = entry.split_last().unwrap_or((&0, &[]));
        rest[rest.len().saturating_sub(usize::from(*length))..].into()
    }

    /// The `i64` that is the id's part of that number, counted from 0.
    pub(super) fn part(&self, number: usize) -> Option<i64> {
        Some(i64::from_be_bytes(*self.get(1 + 8 * number..)?.first_chunk()?) ^ i64::MIN)
    }
}

impl From<&[u8]> for Key {
    fn from(bytes: &[u8]) -> Self {
        Self(bytes.into())
    }
}

impl Deref for Key {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

/// Its bytes sort as its values do.
pub trait KeyPart {
    fn append_to(self, key: &mut Key);
}

impl KeyPart for () {
    fn append_to(self, _: &mut Key) {}
}

impl KeyPart for &[u8] {
    fn append_to(self, key: &mut Key) {
        key.0.extend(self);
    }
}

impl KeyPart for u8 {
    fn append_to(self, key: &mut Key) {
        key.0.push(self);
    }
}

impl KeyPart for i32 {
    fn append_to(self, key: &mut Key) {
        (self ^ i32::MIN).to_be_bytes().append_to(key);
    }
}

impl KeyPart for i64 {
    fn append_to(self, key: &mut Key) {
        (self ^ i64::MIN).to_be_bytes().append_to(key);
    }
}

impl KeyPart for String {
    fn append_to(self, key: &mut Key) {
        (self.as_bytes(), END_OF_TEXT).append_to(key);
    }
}

impl KeyPart for Party {
    fn append_to(self, key: &mut Key) {
        (u8::from(matches!(self, Self::Group(_))), self.id()).append_to(key);
    }
}

impl KeyPart for Client {
    fn append_to(self, key: &mut Key) {
        match self {
            Self::Address(IpAddr::V4(address)) => (0_u8, &address.octets()[..]).append_to(key),
            Self::Address(IpAddr::V6(address)) => (1_u8, &address.octets()[..]).append_to(key),
            Self::User(user) => (2_u8, user).append_to(key),
        }
    }
}

impl<A: KeyPart, B: KeyPart> KeyPart for (A, B) {
    fn append_to(self, key: &mut Key) {
        self.0.append_to(key);
        self.1.append_to(key);
    }
}
