//! Keeping an outbox in order. After a keyed send gets 1201, so do its connection's later ones, until that key comes
//! again.

use crate::model::Map;
use crate::runtime::Key;

#[derive(Clone, Default)]
pub(super) struct Stalls(Map<Key, Box<[u8]>>);

impl Stalls {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn bars(&self, connection: Key, client_key: &[u8]) -> bool {
        self.0.get(&connection).is_some_and(|awaited| **awaited != *client_key)
    }

    /// Takes each keyed send's outcome, in the order sent.
    #[inline]
    pub(super) fn note(&mut self, connection: Key, client_key: &[u8], is_unavailable: bool) {
        if is_unavailable {
            self.0.entry(connection).or_insert_with(|| client_key.into());
        } else if !self.is_empty() && !self.bars(connection, client_key) {
            self.forget(connection);
        }
    }

    pub(super) fn forget(&mut self, connection: Key) {
        self.0.remove(&connection);
    }
}
