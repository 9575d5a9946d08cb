//! Turning batches into the writes of one transaction. Later batches see what earlier ones have written.

use std::collections::BTreeMap;

use mongodb::bson::{DateTime, Document};

use super::clock::{Clock, HORIZON, NODE_MASK};
use super::lease::Roll;
use super::lease::node_bits;
use super::rows::*;
use crate::model::*;
use crate::store::batch::{Entries, Writes};
use crate::store::record::{Key, decode, to_bytes};
use crate::store::schema::DRIVER_TABLES;
use crate::store::{Batch, Committed, Error, KEY_LIFETIME, Receipt, Record, Result, Subject, rules};

/// MongoDB's limit, less a row's other fields.
const MAX_MESSAGE_BYTES: usize = (16 << 20) - 1024;

/// Whoever chooses an id writes this too, so two who choose the same conflict.
fn claim_of(id: MessageId) -> Key {
    Key::new(DRIVER_TABLES.start, id)
}

/// What must be read before some batches can be staged.
#[derive(Default)]
pub(super) struct Needs {
    pub records: Vec<Key>,
    pub client_keys: Vec<Vec<u8>>,
    pub messages: Vec<MessageId>,
    pub restores: bool,
}

impl Needs {
    pub(super) fn of(batches: &[Batch]) -> Self {
        let mut needs = Self::default();
        for batch in batches {
            match batch {
                Batch::Message(draft) => needs.add(draft),
                Batch::KeyProbe(sender, key) => needs.client_keys.push(KeyRow::name(*sender, key)),
                Batch::Writes(writes) => {
                    needs.records.extend(writes.preconditions.iter().map(|(key, _)| key.clone()));
                    needs.messages.extend(writes.revisions.iter().map(|it| it.head.id));
                    writes.drafts.iter().for_each(|draft| needs.add(draft));
                    let keys = writes
                        .restored
                        .iter()
                        .filter_map(|(it, _)| Some((it.head.sender_id, it.body.client_key.as_ref()?)));
                    needs.client_keys.extend(keys.map(|(sender, key)| KeyRow::name(sender, key)));
                    needs.restores |= !writes.restored.is_empty();
                }
                Batch::Nothing | Batch::Expiry(_) => {}
            }
        }
        needs
    }

    fn add(&mut self, draft: &Draft) {
        self.client_keys.extend(draft.body.client_key.as_ref().map(|key| KeyRow::name(draft.sender_id, key)));
        self.records.extend(rules::sequence_of(draft).map(Key::of::<Sequence>));
        self.records.extend(rules::earlier_read_of(draft).map(Key::of::<GroupRead>));
        self.records.extend(draft.id.map(claim_of));
        self.messages.extend(draft.id);
    }
}

#[derive(Default)]
struct Slot {
    /// With its version.
    value: Option<(i64, Vec<u8>)>,
    /// `None` if it was not read.
    was_there: Option<bool>,
    /// It was written, or a write rests on it.
    is_held: bool,
    is_written: bool,
}

/// In the order of writing. A record that a write merely rests on is written again as it was, and an absent one is
/// made and removed, because MongoDB notices only the conflicts between writes.
#[derive(Default)]
pub(super) struct Plan {
    pub old_messages: Option<Document>,
    pub old_records: Vec<Key>,
    pub records: Vec<RecordRow>,
    pub absent_records: Vec<Key>,
    pub keys: Vec<KeyRow>,
    pub messages: Vec<MessageRow>,
    pub notes: Vec<NoteRow>,
    pub stale: StaleKeys,
    pub lag: Millis,
    pub bytes: usize,
}

pub(super) struct Stage<'a> {
    clock: &'a mut Clock,
    keeps_journal: bool,
    now: Millis,
    roll: Roll,
    records: BTreeMap<Key, Slot>,
    client_keys: Map<Vec<u8>, MessageId>,
    /// Of the messages that were asked for, and exist.
    versions: Map<MessageId, u64>,
    revised: Vec<MessageRow>,
    plan: Plan,
}

impl<'a> Stage<'a> {
    pub(super) fn new(clock: &'a mut Clock, keeps_journal: bool) -> Self {
        let (records, client_keys, versions, revised, plan) = Default::default();
        Self { clock, keeps_journal, now: now(), roll: Roll(Vec::new()), records, client_keys, versions, revised, plan }
    }

    pub(super) fn take_records(&mut self, asked: &[Key], found: Vec<RecordRow>) -> Result {
        self.records.extend(asked.iter().map(|key| (key.clone(), Slot { was_there: Some(false), ..Slot::default() })));
        for row in found {
            let (key, value) = (row.key()?, Some((row.version, row.body.bytes)));
            self.records.insert(key, Slot { value, was_there: Some(true), ..Slot::default() });
        }
        Ok(())
    }

    pub(super) fn take_keys(&mut self, found: Vec<KeyRow>) {
        self.client_keys.extend(found.into_iter().map(|row| (row.name.bytes, row.message)));
    }

    pub(super) fn take_messages(&mut self, found: &[MessageRow]) -> Result {
        found.iter().try_for_each(|row| row.locate().map(|it| _ = self.versions.insert(it.head.id, it.version)))
    }

    pub(super) fn take_roll(&mut self, roll: Roll) {
        self.clock.pass(roll.last());
        (self.roll, self.now) = (roll, now());
    }

    /// A batch that its receipt refuses has left nothing behind.
    pub(super) fn add(&mut self, batch: &Batch) -> Result<Receipt> {
        let used =
            |sender, key: &[u8]| self.client_keys.get(&KeyRow::name(sender, key)).copied().map(Committed::Before);
        Ok(match batch {
            Batch::Message(draft) => match draft.body.client_key.as_ref().and_then(|key| used(draft.sender_id, key)) {
                Some(before) => Ok(before),
                None => match fits(&draft.body) {
                    Ok(()) => Ok(Committed::Message(self.store(draft)?)),
                    Err(error) => Err(error),
                },
            },
            Batch::Writes(writes) => match self.check(writes) {
                Ok(()) => Ok(Committed::Other(self.write(writes)?)),
                Err(error) => Err(error),
            },
            Batch::KeyProbe(sender, key) => Ok(used(*sender, key).unwrap_or(Committed::Other(Vec::new()))),
            Batch::Nothing | Batch::Expiry(_) => Ok(Committed::Other(Vec::new())),
        })
    }

    fn check(&self, writes: &Writes) -> Result {
        let version = |key| self.records.get(key).and_then(|slot| slot.value.as_ref()).map(|(it, _)| *it as u64);
        if let Some((key, _)) = writes.preconditions.iter().find(|(key, read)| version(key) != *read) {
            return Err(Error::Conflict(Subject::record(key)));
        }
        if let Some(stale) = writes.revisions.iter().find(|it| self.versions.get(&it.head.id) != Some(&it.version)) {
            return Err(Error::Conflict(Subject::Message(stale.head.id)));
        }
        // A node that has looked ahead already may be about to give that id out.
        let soon = self.roll.floor()..self.clock.last().max(id::first_at(self.now)) + 2 * HORIZON;
        let is_due = |id| soon.contains(&id) && self.roll.0.iter().any(|it| node_bits(it.number) == id & NODE_MASK);
        if writes.drafts.iter().filter_map(|draft| draft.id).any(|id| self.versions.contains_key(&id) || is_due(id)) {
            return Err(Error::Duplicate);
        }
        let revised = writes.revisions.iter().map(|it| &it.body);
        writes.drafts.iter().map(|it| &it.body).chain(revised).try_for_each(fits)
    }

    fn write(&mut self, writes: &Writes) -> Result<Vec<MessageHead>> {
        let version = self.clock.tick(self.now);
        writes.preconditions.iter().for_each(|(key, _)| self.records.entry(key.clone()).or_default().is_held = true);
        writes.records.iter().for_each(|(key, bytes)| self.set(key.clone(), version, bytes.clone()));
        for Entries { is_added, record, terms } in &writes.entries {
            terms.iter().for_each(|term| self.set(Key::entry(term, record), version, is_added.then(Vec::new)));
        }
        for message in &writes.revisions {
            let change = self.clock.tick(self.now);
            self.versions.insert(message.head.id, change as u64);
            self.revised.extend(MessageRow::copies(message, tick_at(message.position), change));
        }
        for note in &writes.notes {
            let tick = self.clock.tick(self.now);
            self.plan.notes.push(NoteRow { tick, body: binary(to_bytes(note)) });
        }
        for (message, time) in &writes.restored {
            let tick = id::next(self.clock.last_restored, *time);
            self.clock.last_restored = if message.changes == Changes::default() { tick } else { id::next(tick, *time) };
            self.insert(message, tick, self.clock.last_restored);
        }
        writes.drafts.iter().map(|draft| self.store(draft)).collect()
    }

    fn store(&mut self, draft: &Draft) -> Result<MessageHead> {
        let tick = self.clock.tick(self.now);
        let sequence =
            rules::sequence_of(draft).map(|id| Result::Ok(rules::next_sequence(id, self.get(id)?))).transpose()?;
        let head = rules::head(draft, tick, id::time(tick), sequence.as_ref());
        let earlier = rules::earlier_read_of(draft).map(|id| self.get(id)).transpose()?.flatten();
        sequence.into_iter().for_each(|it| self.put(&it, tick));
        rules::read_by_sending(&head, position(tick), earlier).into_iter().for_each(|it| self.put(&it, tick));
        if let Some(id) = draft.id {
            self.records.entry(claim_of(id)).or_default().is_held = true;
            self.versions.insert(id, tick as u64);
        }
        if self.keeps_journal {
            let happening = Happening::Message(MessageNews::Sent, head, draft.body.clone());
            self.plan.notes.push(NoteRow { tick, body: binary(to_bytes(&Note { date: id::time(tick), happening })) });
        }
        self.insert(&Message { head, body: draft.body.clone(), changes: Changes::default() }, tick, tick);
        Ok(head)
    }

    fn insert(&mut self, message: &Message, tick: i64, change: i64) {
        let (Message { head, body, .. }, time) = (message, id::time(tick));
        if let Some(key) = body.client_key.as_ref().filter(|_| self.now - time < KEY_LIFETIME) {
            let name = KeyRow::name(head.sender_id, key);
            if self.client_keys.insert(name.clone(), head.id).is_none() {
                self.plan.keys.push(KeyRow { name: binary(name), message: head.id, date: DateTime::from_millis(time) });
            }
        }
        self.plan.lag = self.plan.lag.max(time.saturating_sub(head.delivery_date));
        self.plan.bytes += rules::content_bytes(body);
        self.plan.messages.extend(MessageRow::copies(message, tick, change));
    }

    fn get<R: Record>(&self, id: R::Id) -> Result<Option<R>> {
        let value = self.records.get(&Key::of::<R>(id)).and_then(|slot| slot.value.as_ref());
        value.map(|(_, bytes)| decode(bytes)).transpose()
    }

    fn put<R: Record>(&mut self, record: &R, version: i64) {
        self.set(Key::of::<R>(record.id()), version, Some(to_bytes(record)));
    }

    fn set(&mut self, key: Key, version: i64, bytes: Option<Vec<u8>>) {
        let slot = self.records.entry(key).or_default();
        (slot.value, slot.is_held, slot.is_written) = (bytes.map(|bytes| (version, bytes)), true, true);
    }

    pub(super) fn into_plan(self) -> Plan {
        let Self { records, revised, mut plan, .. } = self;
        plan.old_messages = (!revised.is_empty()).then(|| MessageRow::among(revised.iter().map(MessageRow::address)));
        plan.messages.extend(revised);
        for (key, Slot { value, was_there, is_written, .. }) in records.into_iter().filter(|(_, slot)| slot.is_held) {
            plan.old_records.extend((was_there != Some(false)).then(|| key.clone()));
            if is_written {
                plan.stale.add(&key);
            }
            let needs_a_stand_in = value.is_none() && was_there == Some(false);
            if let Some((version, bytes)) = value.or(needs_a_stand_in.then(Default::default)) {
                plan.bytes += key.len() + bytes.len();
                plan.records.push(RecordRow::new(&key, version, bytes));
            }
            plan.absent_records.extend(needs_a_stand_in.then_some(key));
        }
        plan
    }
}

fn fits(body: &MessageBody) -> Result {
    let too_large = || Error::Unavailable("a message over 16 MB does not fit into MongoDB".into());
    (rules::content_bytes(body) <= MAX_MESSAGE_BYTES).then_some(()).ok_or_else(too_large)
}
