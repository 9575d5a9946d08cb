//! Which messages have a newer state than the one they were sent in.
//!
//! Every message that a query counts or returns has to be checked, and few have one. So the marks are read and cached
//! by regions of the log, and most checks are a search of a short list.

use std::ops::Bound;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::layout::key;
use super::postings::{Posting, flag};
use super::reader::Reader;
use super::segments::Cursor;
use crate::model::{Fate, Millis};
use crate::store::record::{Key, decode};
use crate::store::{Located, Result};

pub(super) const REGION_BITS: u32 = 18;
/// Most messages fit, and copying this much costs less than a second read.
const READ_AHEAD: usize = 512;

/// What a query needs to know of a message's present state without reading it.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Mark {
    pub fate: Fate,
    pub is_system: bool,
}

/// For each marked message: where it was sent, where its present state is, and its mark.
pub(super) type Region = Arc<[(u64, u64, Mark)]>;

/// One query's view of the messages' present states.
pub(super) struct Lens<'a> {
    reader: &'a Reader,
    cursor: Cursor<'a>,
    expired_before: Millis,
    last_region: Option<(u64, Region)>,
}

impl<'a> Lens<'a> {
    pub(super) fn new(reader: &'a Reader) -> Self {
        let (cursor, expired_before) = (Cursor::new(&reader.segments, READ_AHEAD), reader.progress().expiry.time);
        Self { reader, cursor, expired_before, last_region: None }
    }

    /// Where the newer state of the message at `offset` is, if it has one.
    #[inline]
    pub(super) fn revision(&mut self, offset: u64) -> Result<Option<(u64, Mark)>> {
        let number = offset >> REGION_BITS;
        let region = match &mut self.last_region {
            Some((last, region)) if *last == number => region,
            last => &mut last.insert((number, self.reader.region(number)?)).1,
        };
        let place = region.binary_search_by_key(&offset, |(subject, ..)| *subject);
        Ok(place.ok().map(|place| (region[place].1, region[place].2)))
    }

    #[inline]
    pub(super) fn mark(&mut self, posting: &Posting) -> Result<Mark> {
        let fate = if posting.position.time < self.expired_before { Fate::Erased } else { Fate::Visible };
        let revision = if fate == Fate::Visible { self.revision(posting.subject)? } else { None };
        Ok(revision.map_or(Mark { fate, is_system: posting.is(flag::SYSTEM) }, |(_, mark)| mark))
    }

    /// As the sync requests mean it.
    #[inline]
    pub(super) fn is_visible(&mut self, posting: &Posting) -> Result<bool> {
        Ok(!posting.is(flag::CHANGE | flag::NOTICE) && self.mark(posting)?.fate == Fate::Visible)
    }

    /// The message that has a state at `offset`, unless it is erased.
    pub(super) fn read(&mut self, offset: u64) -> Result<Option<Located>> {
        let logged = self.cursor.message(offset)?;
        self.update(logged)
    }

    pub(super) fn update(&mut self, mut message: Located) -> Result<Option<Located>> {
        if let Some((newer, _)) = self.revision(message.position.offset)?.filter(|(at, _)| *at > message.version) {
            message = self.cursor.message(newer)?;
        }
        Ok(Some(message).filter(|it| !it.changes.is_erased && it.position.time >= self.expired_before))
    }
}

impl Reader {
    fn region(&self, number: u64) -> Result<Region> {
        let read = || {
            let range = key::mark(number << REGION_BITS)..key::mark((number + 1) << REGION_BITS);
            let (marks, _) = self.records(Bound::Included(range.start), range.end, usize::MAX)?;
            let subject = |key: &Key| key.part(0).unwrap_or_default() as u64;
            let marks = marks.iter().map(|(key, value)| Ok((subject(key), value.version(), decode(value.bytes())?)));
            marks.collect::<Result<Region>>().map(|region| (region.clone(), size_of_val(&*region)))
        };
        Ok(self.regions.get_or_insert_with(&number, read)?.0)
    }
}
