//! Moving a tail into the tables.

use std::collections::BTreeMap;

use fjall::Slice;
use xxhash_rust::xxh3::xxh3_64;

use super::Limits;
use super::postings::{Posting, RUN_LENGTH, Run, decode_run, encode_run, flag};
use super::tables::{Series, Tables, key, to_slice};
use super::tail::{Feed, Tail};
use crate::model::{Millis, Party, UserId};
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
fn is_time_to_regroup(user: UserId, feed: &Feed, tail: &Tail, limits: &Limits) -> bool {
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
    let mut postings = Vec::new();
    for run in stored.chain(new_runs.iter().map(|run| decode_run(&run.bytes))) {
        postings.extend(run?.into_iter().filter(|posting| posting.position > through));
    }
    postings.sort_by_key(|posting| posting.peer);

    let mut latest = BTreeMap::new();
    let mut note = |posting: &Posting| latest.insert((posting.peer, posting.is(flag::MARKS_READ)), *posting);
    summary.iter().for_each(|posting| _ = note(posting));
    for conversation in postings.chunk_by(|a, b| a.peer == b.peer) {
        for marks_read in [false, true] {
            conversation.iter().rfind(|posting| posting.is(flag::MARKS_READ) == marks_read).map(&mut note);
        }
        if let Party::User(peer) = conversation[0].peer {
            for run in conversation.chunks(RUN_LENGTH).map(encode_run) {
                put(&key::run(Series::Conversation { user, peer }, run.last), Some(run.bytes))?;
            }
        }
    }
    let mut summary: Vec<_> = latest.into_values().collect();
    summary.sort_unstable_by_key(|posting| posting.position);
    Ok(encode_run(&summary))
}
