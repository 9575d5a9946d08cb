//! What a record is to the store: a table, a key that sorts like its id, and indexes.

use std::net::IpAddr;
use std::ops::Deref;

use serde::Serialize;
use serde::de::DeserializeOwned;
use smallvec::SmallVec;

use super::{Error, Result};
use crate::model::{Client, Party};

/// A kind of record. `schema.rs` declares them all.
pub trait Record: Serialize + DeserializeOwned + Send + Sync + 'static {
    const TABLE: u8;
    const INDEXES: &'static [Index<Self>];
    /// It starts with an `i64`, by which records are cached.
    type Id: KeyPart + Ord;

    fn id(&self) -> Self::Id;
}

pub struct Index<R> {
    pub(super) table: u8,
    pub(super) value: fn(&R) -> i64,
}

impl<R: Record> Index<R> {
    pub(super) fn prefix(&self, value: i64) -> Key {
        Key::new(self.table, value)
    }

    /// An index entry is a key alone: the indexed value, then the record's own key.
    pub(super) fn entry(&self, record: &R) -> Key {
        let mut key = self.prefix((self.value)(record));
        key.0.extend_from_slice(&Key::of::<R>(record.id()));
        key
    }
}

/// A record as it was read. Its version lets a batch insist that it has not changed since.
#[derive(Clone, Debug)]
pub struct Stored<R> {
    pub record: R,
    pub(super) version: u64,
}

impl<R: Record> Stored<R> {
    pub(super) fn decode(version: u64, bytes: &[u8]) -> Result<Self> {
        let damaged = |error| Error::Damaged(format!("a record of table {} is unreadable: {error}", R::TABLE).into());
        Ok(Self { record: postcard::from_bytes(bytes).map_err(damaged)?, version })
    }
}

#[inline]
pub(super) fn encode(value: &impl Serialize, out: &mut Vec<u8>) {
    postcard::to_io(value, out).expect("stored types have known lengths, and a Vec takes every write");
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(SmallVec<[u8; 24]>);

impl Key {
    pub(super) fn new(table: u8, parts: impl KeyPart) -> Self {
        let mut key = Self(SmallVec::from_slice(&[table]));
        parts.append_to(&mut key);
        key
    }

    pub(super) fn of<R: Record>(id: R::Id) -> Self {
        Self::new(R::TABLE, id)
    }

    pub(super) fn family<R: Record>(first: i64) -> Self {
        Self::new(R::TABLE, first)
    }

    /// The table, and the first part of the id.
    pub(super) fn head(&self) -> Option<(u8, i64)> {
        let (table, rest) = self.split_first()?;
        Some((*table, i64::from_be_bytes(*rest.first_chunk()?) ^ i64::MIN))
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

impl KeyPart for u8 {
    fn append_to(self, key: &mut Key) {
        key.0.push(self);
    }
}

impl KeyPart for i64 {
    fn append_to(self, key: &mut Key) {
        key.0.extend_from_slice(&(self ^ i64::MIN).to_be_bytes());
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
            Self::Address(IpAddr::V4(address)) => key.0.extend([0].into_iter().chain(address.octets())),
            Self::Address(IpAddr::V6(address)) => key.0.extend([1].into_iter().chain(address.octets())),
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
