//! Writers who have met at a record go on there one at a time, in the order in which they first lost.
//!
//! Each waits only for earlier ones, so they cannot wait in a circle.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use parking_lot::Mutex;
use smol::channel::{Receiver, Sender, bounded};

use crate::store::Subject;

#[derive(Default)]
pub(super) struct Turns {
    tickets: AtomicU64,
    /// By ticket. The channel closes when its writer is done.
    claims: Mutex<BTreeMap<(Subject, u64), Receiver<()>>>,
}

/// A writer's place in line, at each record where it has lost.
pub(super) struct Turn<'a> {
    turns: &'a Turns,
    ticket: u64,
    subjects: Vec<Subject>,
    done: (Sender<()>, Receiver<()>),
}

impl Turns {
    pub(super) fn join(&self) -> Turn<'_> {
        Turn { turns: self, ticket: self.tickets.fetch_add(1, Relaxed), subjects: Vec::new(), done: bounded(1) }
    }

    /// One of the subjects at which another writer comes first, and the end of the last such writer's turn.
    pub(super) fn ahead(
        &self,
        own: Option<&Turn<'_>>,
        mut subjects: impl Iterator<Item = Subject>,
    ) -> Option<(Subject, Receiver<()>)> {
        let (claims, ticket) = (self.claims.lock(), own.map_or(u64::MAX, |turn| turn.ticket));
        claims.first_key_value()?;
        subjects.find_map(|it| Some((it, claims.range((it, 0)..(it, ticket)).next_back()?.1.clone())))
    }
}

impl Turn<'_> {
    pub(super) async fn wait_at(&mut self, subject: Subject) {
        self.subjects.push(subject);
        self.turns.claims.lock().insert((subject, self.ticket), self.done.1.clone());
        while let Some((_, done)) = self.turns.ahead(Some(self), self.subjects.iter().copied()) {
            _ = done.recv().await;
        }
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        let mut claims = self.turns.claims.lock();
        self.subjects.iter().for_each(|subject| _ = claims.remove(&(*subject, self.ticket)));
    }
}
