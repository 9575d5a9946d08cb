//! Finding records by any part of their name.
//!
//! A name is indexed under each run of up to three characters, and under the start of each of its longer endings. A
//! short text is then one term, whose entries are in the order of the ids. A long and rare one starts a few terms. A
//! long and common one is soon met among the entries of its rarest run of three.

use super::record::Key;
use super::{Index, Record, Result, Source, Store};
use crate::model::fold_case;

const RUN: usize = 3;
const ENDING: usize = 10;
/// Only so many characters of a name are indexed.
const MAX_CHARACTERS: usize = 256;
/// A text with more matches is common.
const MAX_RARE: usize = 512;
const SAMPLE: usize = 24;
const MAX_SAMPLED_RUNS: usize = 8;

pub(super) fn terms(name: Option<&String>) -> Vec<String> {
    let letters: Vec<_> = fold_case(name.map_or("", |name| name)).take(MAX_CHARACTERS).collect();
    let runs = (1..=RUN).flat_map(|length| letters.windows(length));
    let endings = (0..letters.len().saturating_sub(RUN)).map(|at| &letters[at..letters.len().min(at + ENDING)]);
    runs.chain(endings).map(String::from_iter).collect()
}

impl Store {
    /// At least the records whose name contains the text, whatever the case.
    pub async fn named<R: Record>(&self, index: Index<R>, text: &str) -> Result<Source<R>> {
        let letters: Vec<_> = fold_case(text).collect();
        if letters.len() <= RUN {
            return Ok(Source::index(index, [String::from_iter(letters)]));
        }
        let mut parts = vec![&letters[letters.len().saturating_sub(ENDING)..], &letters[..letters.len().min(ENDING)]];
        parts.dedup();
        for part in parts {
            let start = Key::new(index.table, String::from_iter(part).as_bytes());
            if let (keys, None) = self.entries(start, None, MAX_RARE).await? {
                return Ok(Source::keys(keys));
            }
        }
        let mut rarest = None;
        for run in letters.windows(RUN).rev().step_by(letters.len().div_ceil(MAX_SAMPLED_RUNS)).map(String::from_iter) {
            match self.entries(Key::new(index.table, run.clone()), None, SAMPLE).await? {
                (keys, None) => return Ok(Source::keys(keys)),
                // The further its first entries reach, the rarer it is.
                (_, reach) => rarest = rarest.max(Some((reach, run))),
            }
        }
        Ok(Source::index(index, rarest.map(|(_, run)| run)))
    }
}
