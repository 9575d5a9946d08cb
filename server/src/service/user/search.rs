//! Searching users or groups by name.

use std::collections::BTreeSet;

use bytestring::ByteString;

use crate::model::fold_case;
use crate::service::Result;
use crate::service::check::legal;
use crate::store::{Index, Record, Scan, Source, Store};

const DEFAULT_LIMIT: i32 = 10;
const MAX_LIMIT: i32 = 100;
const MAX_SKIP: i32 = 10_000;

pub struct Search {
    text: String,
    to_skip: i32,
    to_take: i32,
    highlights: bool,
}

impl Search {
    /// `None` if the request is no search.
    pub fn text(name: &Option<ByteString>) -> Option<&str> {
        name.as_deref().map(str::trim).filter(|text| !text.is_empty())
    }

    pub fn new(text: &str, skip: Option<i32>, limit: Option<i32>, highlighted: &[i32]) -> Result<Self> {
        let (to_skip, limit) = (skip.unwrap_or(0), limit.unwrap_or(0));
        legal((0..=MAX_SKIP).contains(&to_skip) && limit >= 0, "skip must be from 0 to 10000, and limit not negative")?;
        let to_take = if limit == 0 { DEFAULT_LIMIT } else { limit.min(MAX_LIMIT) };
        Ok(Self { text: fold_case(text).collect(), to_skip, to_take, highlights: !highlighted.is_empty() })
    }

    /// Among the ids, if there are any.
    pub async fn scan<'a, R: Record<Id = i64>>(
        &self,
        store: &'a Store,
        names: Index<R>,
        ids: BTreeSet<i64>,
    ) -> Result<Scan<'a, R>> {
        Ok(store.scan(if ids.is_empty() { store.named(names, &self.text).await? } else { Source::ids(ids) }))
    }

    /// More candidates, while it wants more.
    pub async fn next<R: Record>(&self, scan: &mut Scan<'_, R>) -> Result<Option<Vec<R>>> {
        Ok(if self.to_take > 0 { scan.next().await? } else { None })
    }

    pub fn matches(&self, name: &str) -> bool {
        self.to_take > 0 && String::from_iter(fold_case(name)).contains(&self.text)
    }

    /// Counts a match, and returns whether it is on the page.
    pub fn takes(&mut self) -> bool {
        let is_taken = self.to_skip == 0;
        *if is_taken { &mut self.to_take } else { &mut self.to_skip } -= 1;
        is_taken
    }

    /// With each match between U+0002 and U+0003, if that was asked for.
    pub fn marked(&self, name: &str) -> String {
        if !self.highlights {
            return name.into();
        }
        let (folded, mut letters, mut marked) = (String::from_iter(fold_case(name)), name.chars(), String::new());
        for between in folded.split(&self.text) {
            marked.extend(letters.by_ref().take(between.chars().count()));
            if !letters.as_str().is_empty() {
                marked.extend(
                    ['\u{2}'].into_iter().chain(letters.by_ref().take(self.text.chars().count())).chain(['\u{3}']),
                );
            }
        }
        marked
    }
}

#[test]
fn matches_are_marked_in_the_original_spelling() {
    let marked =
        |text, name| Search::new(text, None, None, &[1]).unwrap().marked(name).replace(['\u{2}', '\u{3}'], "|");
    assert_eq!(marked("an", "Anna Banana"), "|An|na B|an||an|a");
    assert_eq!(marked("οδοσ", "İ ΟΔΟΣ οδος"), "İ |ΟΔΟΣ| |οδος|");
    assert_eq!(marked("i", "İ"), "|İ|");
}
