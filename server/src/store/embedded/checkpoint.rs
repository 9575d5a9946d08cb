//! Moving a tail into the tables.

use std::sync::atomic::Ordering::Relaxed;

use xxhash_rust::xxh3::xxh3_64;

use super::Limits;
use super::layout::{Series, Space, key};
use super::overview::Summary;
use super::postings::{Run, RunSeries, decode_run, encode_run};
use super::tables::{Put, Tables, to_slice};
use super::tail::Tail;
use crate::model::{Map, Millis, Party, UserId};
use crate::store::Result;
use crate::store::record::{FIRST_INDEX_TABLE, Key};

/// Reading a run costs about as much as decoding this many postings.
const RUN_WEIGHT: u64 = 64;

/// The progress goes last. If a crash parts the steps, the replay writes the same again.
pub(super) fn write(tables: &Tables, tail: &Tail, limits: &Limits) -> Result {
    let border = Key::new(FIRST_INDEX_TABLE, ());
    for mut part in [tail.records.range(..&border), tail.records.range(&border..)].map(Iterator::peekable) {
        let Some(space) = part.peek().map(|(key, _)| Space::of(key)) else { continue };
        ingest_once(tables, tail, space, |put| {
            part.try_for_each(|(key, value)| put(key, value.clone().map(|it| it.0)))
        })?;
    }
    if !tail.keys.is_empty() {
        ingest_once(tables, tail, Space::Keys, |put| tail.keys.write(put))?;
    }
    let mut feeds: Vec<_> = tail.feeds.iter().collect();
    feeds.sort_unstable_by_key(|(owner, _)| **owner);
    ingest_once(tables, tail, Space::Index, |put| {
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
        for (key, value) in tail.signposts.iter().map(|signpost| signpost.to_stored()) {
            put(&key, Some(value.into()))?;
        }
        put(&key::progress(), Some(to_slice(&tail.progress)))
    })
}

/// Or each new try would write the earlier spaces again, to a disk that may be nearly full.
fn ingest_once(tables: &Tables, tail: &Tail, space: Space, fill: impl FnOnce(Put) -> Result) -> Result {
    let is_stored = &tail.is_stored[space as usize];
    if is_stored.load(Relaxed) { Ok(()) } else { tables.ingest(space, fill).map(|()| is_stored.store(true, Relaxed)) }
}

/// At every so many checkpoints, and the fewer the more was added. Counting would cost a read for every active user.
fn is_time_to_regroup(user: UserId, feed: &RunSeries, tail: &Tail, limits: &Limits) -> bool {
    let period = (limits.regroup_postings / (feed.count() as u64 + RUN_WEIGHT)).next_power_of_two();
    xxh3_64(&user.to_le_bytes()).wrapping_add(tail.progress.checkpoints).is_multiple_of(period)
}

/// Writes the user's postings since the last time by conversation, and returns the new summary.
///
/// Doing so at every checkpoint would cost a key for nearly every message of a user with many peers.
fn regroup(tables: &Tables, user: UserId, new_runs: &[Run], put: Put) -> Result<Run> {
    let summary = tables.summary(user)?;
    let through = summary.last().map(|posting| posting.position).unwrap_or_default();
    let stored = tables.runs(Series::Feed(Party::User(user)), &(through.time..Millis::MAX), u64::MAX)?;
    let mut conversations = Map::<UserId, Regrouped>::default();
    for posting in summary {
        conversations.entry(posting.peer.id()).or_default().summary.note(posting);
    }
    for run in stored.chain(new_runs.iter().map(|run| decode_run(&run.bytes))) {
        for posting in run?.into_iter().filter(|posting| posting.position > through) {
            let Some(peer) = posting.private_peer() else { continue };
            let conversation = conversations.entry(peer).or_default();
            conversation.added.push(&posting);
            conversation.summary.note(posting);
        }
    }

    let mut changed: Vec<_> = conversations.iter().filter(|(_, it)| it.added.count() > 0).collect();
    changed.sort_unstable_by_key(|(peer, _)| **peer);
    for (&peer, conversation) in changed {
        for run in conversation.added.runs() {
            put(&key::run(Series::Conversation { user, peer }, run.last), Some(run.bytes))?;
        }
    }
    let mut summary: Vec<_> = conversations.values().flat_map(|it| it.summary.postings()).copied().collect();
    summary.sort_unstable_by_key(|posting| posting.position);
    Ok(encode_run(&summary))
}

#[derive(Default)]
struct Regrouped {
    added: RunSeries,
    summary: Summary,
}
