//! Turning batches into the entries of one block. Later batches see what earlier ones have written.

use std::collections::BTreeSet;
use std::ops::Bound;

use super::change::{Change, Sent};
use super::entry::Block;
use super::keys::{KeyKind, Keys, Verdict};
use super::layout::key;
use super::marks::Mark;
use super::reader::Reader;
use crate::model::*;
use crate::store::batch::{Entries, Writes};
use crate::store::driver::Value;
use crate::store::record::{Key, decode, encode, to_bytes};
use crate::store::{Batch, Committed, Error, Receipt, Record, Result, Subject, rules};

pub(super) struct Stage {
    pub block: Block,
    /// The records in `block`.
    pub records: Map<Key, Option<Value>>,
    pub keys: Keys,
    last_id: MessageId,
    /// Ids that admins have chosen, and that the clock has yet to pass.
    reserved_ids: BTreeSet<MessageId>,
    now: Millis,
}

impl Stage {
    pub(super) fn new(reader: &Reader) -> Result<Self> {
        let last_id = reader.progress().last_id;
        let (ahead, _) =
            reader.records(Bound::Excluded(key::reserved_id(last_id)), key::reserved_id(i64::MAX), usize::MAX)?;
        let reserved_ids = ahead.iter().filter_map(|(key, _)| key.part(0)).collect();
        let block = Block::new(reader.segments.checksum);
        Ok(Self { block, records: Map::default(), keys: Keys::new(), last_id, reserved_ids, now: 0 })
    }

    pub(super) fn begin(&mut self, offset: u64) {
        self.block.reset(offset);
        self.records.clear();
        self.keys.end_block();
        self.now = now();
    }

    pub(super) fn log(&mut self, change: &Change<'_>) {
        self.block.push(|out| encode(change, out));
    }

    /// A batch that its receipt refuses has left nothing in the block. After any other error the block is void.
    #[inline]
    pub(super) fn add(&mut self, reader: &Reader, batch: &Batch) -> Result<Receipt> {
        Ok(Ok(match batch {
            Batch::Message(draft) => self.send(reader, draft)?,
            Batch::Writes(writes) => return self.write(reader, writes),
            Batch::KeyProbe(sender, key) => match self.keys.judge(reader, *sender, key, self.now)? {
                Verdict::Used(id) => Committed::Before(id),
                Verdict::New(_) => Committed::Other(Vec::new()),
            },
            Batch::Expiry(expiry) => {
                self.last_id = self.last_id.max(id::first_at(expiry.time));
                self.log(&Change::Expiry(*expiry));
                Committed::Other(Vec::new())
            }
            Batch::Nothing => Committed::Other(Vec::new()),
        }))
    }

    fn write(&mut self, reader: &Reader, writes: &Writes) -> Result<Receipt> {
        for (key, version) in &writes.preconditions {
            if self.has_changed(reader, key, *version, writes.since)? {
                return Ok(Err(Error::Conflict(Subject::record(key))));
            }
        }
        for message in &writes.revisions {
            let (key, version) = (key::mark(message.position.offset), message.is_revised().then_some(message.version));
            if self.has_changed(reader, &key, version, writes.since)? {
                return Ok(Err(Error::Conflict(Subject::Message(message.head.id))));
            }
        }
        for id in writes.drafts.iter().filter_map(|draft| draft.id) {
            let is_staged = self.records.contains_key(&key::chosen_id(id))
                || id::is_generable(id) && (reader.progress().last_id + 1..=self.last_id).contains(&id);
            if is_staged || !reader.messages([id])?.is_empty() {
                return Ok(Err(Error::Duplicate));
            }
        }

        writes.records.iter().for_each(|(key, value)| self.set(key, value.as_deref()));
        for Entries { is_added, record, terms } in &writes.entries {
            let terms = &to_bytes(&terms.iter().map(|term| &term[..]).collect::<Vec<_>>());
            self.log(&Change::Entries { is_added: *is_added, record, terms });
        }
        writes.revisions.iter().for_each(|message| self.revise(message, &message.position));
        writes.restored.iter().for_each(|(message, time)| self.restore(message, *time));
        writes.notes.iter().for_each(|note| self.block.push(|out| encode(&(Change::Note, note), out)));
        let heads = writes.drafts.iter().map(|draft| self.store(reader, draft, KeyKind::None));
        Ok(Ok(Committed::Other(heads.collect::<Result<_>>()?)))
    }

    fn has_changed(&self, reader: &Reader, key: &Key, version: Option<u64>, since: Position) -> Result<bool> {
        let tails = reader.tails.read();
        let present = match self.records.get(key).cloned().or_else(|| tails.record(key)) {
            Some(recent) => recent,
            // Whatever was written since the reading is in the tails, so the one writer need not wait for the disk.
            None if since.offset >= tails.start() => return Ok(false),
            None => (drop(tails), reader.tables.record(key)?).1,
        };
        Ok(present.map(|value| value.version()) != version)
    }

    #[inline]
    fn send(&mut self, reader: &Reader, draft: &Draft) -> Result<Committed> {
        let Some(key) = &draft.body.client_key else {
            return self.store(reader, draft, KeyKind::None).map(Committed::Message);
        };
        Ok(match self.keys.judge(reader, draft.sender_id, key, self.now)? {
            Verdict::Used(id) => Committed::Before(id),
            Verdict::New(kind) => {
                let head = self.store(reader, draft, kind)?;
                self.keys.stage(kind, draft.sender_id, key, head.id);
                Committed::Message(head)
            }
        })
    }

    #[inline]
    fn store(&mut self, reader: &Reader, draft: &Draft, key: KeyKind) -> Result<MessageHead> {
        let sequence = rules::sequence_of(draft).map(|id| Result::Ok(rules::next_sequence(id, self.get(reader, id)?)));
        let sequence = sequence.transpose()?.inspect(|it| self.put(it));
        let head = rules::head(draft, self.tick(self.now), self.now, sequence.as_ref());
        let position = self.insert(head, &draft.body, key);
        let earlier = rules::earlier_read_of(draft).map(|id| self.get(reader, id)).transpose()?.flatten();
        rules::read_by_sending(&head, position, earlier).iter().for_each(|it| self.put(it));
        Ok(head)
    }

    #[inline]
    fn tick(&mut self, now: Millis) -> MessageId {
        self.last_id = id::next(self.last_id, now);
        while self.reserved_ids.contains(&self.last_id) {
            self.last_id = id::next(self.last_id, now);
        }
        self.last_id
    }

    /// At the last tick.
    #[inline]
    fn insert(&mut self, head: MessageHead, body: &MessageBody, key: KeyKind) -> Position {
        let generated_id = (head.id != self.last_id).then_some(self.last_id);
        if generated_id.is_some() {
            self.records.insert(key::chosen_id(head.id), Some(Value::empty()));
            if id::is_generable(head.id) && head.id > self.last_id {
                self.reserved_ids.insert(head.id);
                self.set(&key::reserved_id(head.id), Some(&[]));
            }
        }
        let position = Position { time: id::time(self.last_id), offset: self.block.end() };
        self.block.push(|out| encode(&(Change::Message(Sent { head, generated_id, key }), body), out));
        position
    }

    fn restore(&mut self, message: &Message, time: Millis) {
        self.tick(time);
        let position = self.insert(message.head, &message.body, KeyKind::None);
        if message.changes != Changes::default() {
            self.revise(message, &position);
        }
    }

    fn revise(&mut self, Message { head, body, changes }: &Message, position: &Position) {
        let mark = Mark { fate: changes.fate(), is_system: head.is_system() };
        self.records.insert(key::mark(position.offset), Some(Value::new(self.block.end(), &[])));
        self.block
            .push(|out| encode(&(Change::Revision { head: *head, subject: *position, mark }, body, changes), out));
    }

    fn get<R: Record>(&self, reader: &Reader, id: R::Id) -> Result<Option<R>> {
        match self.records.get(&Key::of::<R>(id.clone())) {
            Some(staged) => staged.as_ref().map(|value| decode(value.bytes())).transpose(),
            None => reader.get(id),
        }
    }

    fn put<R: Record>(&mut self, record: &R) {
        self.set(&Key::of::<R>(record.id()), Some(&to_bytes(record)));
    }

    fn set(&mut self, key: &Key, value: Option<&[u8]>) {
        self.records.insert(key.clone(), value.map(|bytes| Value::new(self.block.end(), bytes)));
        self.log(&Change::Record { key, value });
    }
}
