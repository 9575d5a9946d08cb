//! An admin's walk over messages, a bounded number at a time.

use std::ops::Range;

use super::Embedded;
use super::best::{self, Best, Order};
use super::marks::Lens;
use super::postings::flag;
use super::reader::Reader;
use crate::model::{MessageId, Millis, Party, Position, id};
use crate::store::{AuditScope, Located, Result};

const CHUNK_MESSAGES: usize = 512;
/// At least two, since the first may hold no tick that is left.
const CHUNK_SIGNPOSTS: usize = 4;

pub(in crate::store) struct Audit<'a> {
    driver: &'a Embedded,
    /// `None` at the end.
    rest: Option<Rest>,
    newest_first: bool,
    pub max_lag: u64,
}

enum Rest {
    Log(Range<MessageId>),
    Ids(Vec<MessageId>),
    /// The postings with that flag.
    Feeds(Vec<Party>, u8, Range<Position>),
}

impl<'a> Audit<'a> {
    pub(super) fn new(driver: &'a Embedded, scope: AuditScope, dates: Range<Millis>, newest_first: bool) -> Self {
        let progress = driver.reader.progress();
        let window = best::window(&dates, progress.max_lag);
        let window = window.start.max(progress.expiry)..window.end.min(progress.position());
        let rest = match scope {
            AuditScope::Ids(ids) => Rest::Ids(ids),
            AuditScope::All => Rest::Log(id::first_at(window.start.time)..id::first_at(best::times(&window).end)),
            AuditScope::Targets(targets) => Rest::Feeds(targets, flag::RECEIVED, window.clone()),
            AuditScope::Senders(ids) => {
                Rest::Feeds(ids.into_iter().map(Party::User).collect(), flag::SENT, window.clone())
            }
        };
        Self { driver, rest: (!window.is_empty()).then_some(rest), newest_first, max_lag: progress.max_lag }
    }

    pub(in crate::store) async fn next(&mut self) -> Result<Option<Vec<Located>>> {
        let (Some(rest), newest_first) = (self.rest.take(), self.newest_first) else { return Ok(None) };
        crate::runtime::give_way().await;
        let (messages, rest) = self.driver.read(move |reader| rest.step(reader, newest_first)).await?;
        self.rest = rest;
        Ok(Some(messages))
    }
}

impl Rest {
    fn step(self, reader: &Reader, newest_first: bool) -> Result<(Vec<Located>, Option<Self>)> {
        let (mut lens, mut messages) = (Lens::new(reader), Vec::new());
        let rest = match self {
            Self::Ids(ids) => {
                messages = reader.messages(ids)?;
                if newest_first {
                    messages.reverse();
                }
                None
            }
            Self::Feeds(owners, side, window) => {
                let mut best = Best::new(CHUNK_MESSAGES, Order { newest_first, max_lag: None });
                for owner in &owners {
                    let runs = reader.feed(*owner, &best::times(&window))?;
                    best.collect(runs, &window, |posting| Ok(posting.is(side) && !posting.is(flag::CHANGE)))?;
                }
                let last = best.cutoff();
                for position in best.into_positions() {
                    messages.extend(lens.read(position.offset)?);
                }
                let after = |last: Position| Position { offset: last.offset + 1, ..last };
                let window = last.map(|last| if newest_first { window.start..last } else { after(last)..window.end });
                window.map(|window| Self::Feeds(owners, side, window))
            }
            Self::Log(mut ticks) => {
                let first = reader.signpost_before(ticks.start)?.map_or(ticks.start, |it| it.tick);
                let signposts = reader.signposts(first..ticks.end, newest_first, CHUNK_SIGNPOSTS)?;
                for signpost in &signposts {
                    let mut sent = reader.sent_after(*signpost, &ticks)?;
                    if newest_first {
                        sent.reverse();
                    }
                    for (tick, message) in sent {
                        ticks = if newest_first { ticks.start..tick } else { tick + 1..ticks.end };
                        messages.extend(lens.update(message)?);
                    }
                }
                (signposts.len() == CHUNK_SIGNPOSTS && !ticks.is_empty()).then_some(Self::Log(ticks))
            }
        };
        Ok((messages, rest))
    }
}
