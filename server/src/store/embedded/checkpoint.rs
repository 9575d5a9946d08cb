//! Moving a tail into the tables.

use fjall::Slice;
use xxhash_rust::xxh3::xxh3_64;

use super::Limits;
use super::postings::{Posting, Run, RunSeries, decode_run, encode_run, flag};
use super::tables::{Series, Tables, key, to_slice};
use super::tail::Tail;
use crate::model::{Map, Millis, Party, UserId};
use crate::store::Result;
use crate::store::record::Key;

/// Reading a run costs about as much as decoding this many postings.
const RUN_WEIGHT: u64 = 64;

/// Records go first. If a crash parts the two steps, the replay writes the same records again.
pub(super) fn write(tables: &Tables, tail: &Tail, limits: &Limits) -> Result {
    if !tail.records.is_empty() {
        tables.ingest(&tables.records, |put| {
            tail.records.iter().try_for_each(|(key, value)| put(key, value.clone().map(|value| value.0)))
        })?;
    }
    let mut feeds: Vec<_> = tail.feeds.iter().collect();
    feeds.sort_unstable_by_key(|(owner, _)| **owner);
    tables.ingest(&tables.index, |put| {
        for (&owner, feed) in feeds {
            let runs: Vec<_> = feed.runs().collect();
            let summary = match owner {
                Party::User(user) if is_time_to_regroup(user, feed, tail, limits) => {
                    Some((key::summary(user), regroup(tables, user, &runs, put)?))
                }
                _ => None,
            };
            for run in runs {
                put(&key::run(Series::Feed(owner), run.last), Some(run.bytes))?;
            }
            if let Some((key, run)) = summary {
                put(&key, Some(run.bytes))?;
            }
        }
        for (id, offset) in &tail.signposts {
            put(&key::signpost(*id), Some(to_slice(offset)))?;
        }
        put(&key::progress(), Some(to_slice(&tail.progress)))
    })
}

/// By lot, with odds that grow with what was added. Counting instead would cost a read for every active user.
fn is_time_to_regroup(user: UserId, feed: &RunSeries, tail: &Tail, limits: &Limits) -> bool {
    let lot = xxh3_64(&(user as u64 ^ tail.start.rotate_left(32)).to_le_bytes());
    lot % limits.regroup_postings < feed.count() as u64 + RUN_WEIGHT
}

/// Writes the user's postings since the last time by conversation, and returns the new summary.
///
/// Doing so at every checkpoint would cost a key for nearly every message of a user with many peers.
fn regroup(
    tables: &Tables,
    user: UserId,
    new_runs: &[Run],
    put: &mut dyn FnMut(&Key, Option<Slice>) -> Result,
) -> Result<Run> {
    let summary = tables.summary(user)?;
    let through = summary.last().map(|posting| posting.position).unwrap_or_default();
    let stored = tables.runs(Series::Feed(Party::User(user)), &(through.time..Millis::MAX))?;
    let mut conversations = Map::<Party, Regrouped>::default();
    for posting in summary {
        conversations.entry(posting.peer).or_default().note(posting);
    }
    for run in stored.chain(new_runs.iter().map(|run| decode_run(&run.bytes))) {
        for posting in run?.into_iter().filter(|posting| posting.position > through) {
            let conversation = conversations.entry(posting.peer).or_default();
            conversation.added.push(&posting);
            conversation.note(posting);
        }
    }

    let mut changed: Vec<_> = conversations.iter().filter(|(_, it)| it.added.count() > 0).collect();
    changed.sort_unstable_by_key(|(peer, _)| **peer);
    for (&peer, conversation) in changed {
        let Party::User(peer) = peer else { continue };
        for run in conversation.added.runs() {
            put(&key::run(Series::Conversation { user, peer }, run.last), Some(run.bytes))?;
        }
    }
    let mut summary: Vec<_> = conversations.values().flat_map(|it| it.latest).flatten().collect();
    summary.sort_unstable_by_key(|posting| posting.position);
    Ok(encode_run(&summary))
}

#[derive(Default)]
struct Regrouped {
    added: RunSeries,
    /// The latest posting that does not mark the conversation as read, and the latest that does.
    latest: [Option<Posting>; 2],
}

impl Regrouped {
    fn note(&mut self, posting: Posting) {
        self.latest[usize::from(posting.is(flag::MARKS_READ))] = Some(posting);
    }
}
