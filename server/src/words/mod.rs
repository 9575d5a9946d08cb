//! Finding listed words in a text, however they are spelled or spaced.

mod fold;
#[cfg(feature = "fuzzing")]
pub mod fuzzing;
mod list;
mod sieve;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::fs;
use std::ops::Range;

use anyhow::{Context, Result, anyhow, ensure};
use daachorse::DoubleArrayAhoCorasick;

use self::fold::Folder;
use self::list::Period;
use self::sieve::Sieve;
use crate::config::Antispam;
use crate::model::now;

pub struct Dictionary {
    folder: Folder,
    sieve: Sieve,
    /// Its values are places in `periods`.
    automaton: DoubleArrayAhoCorasick<u32>,
    /// For each word, one for each line that lists it. None if a line lists it for all time.
    periods: Vec<Box<[Period]>>,
}

impl Dictionary {
    pub fn load(settings: &Antispam) -> Result<Option<Self>> {
        let Some(path) = settings.text_file_path.as_ref().filter(|_| settings.enabled) else {
            let is_lacking = settings.enabled && settings.bin_file_path.is_some();
            ensure!(!is_lacking, "a binary dictionary cannot be read; give its text as dict-parsing.text-file-path");
            return Ok(None);
        };
        let read = fs::read(path).map_err(Into::into).and_then(|file| Self::parse(&file, settings));
        read.map(Some).with_context(|| path.display().to_string())
    }

    pub fn parse(file: &[u8], settings: &Antispam) -> Result<Self> {
        let (folder, mut words) = (Folder::new(settings.text_parsing_strategy), BTreeMap::<_, Vec<_>>::new());
        list::read(file, settings, |word, period| {
            let (folded, dropped) =
                (folder.fold(word), word.chars().find(|it| folder.fold(&it.to_string()).is_empty()));
            if let Some(dropped) = dropped.filter(|_| !settings.skip_invalid_character) {
                return Err(format!("{dropped:?} is never matched"));
            }
            words.entry(folded).or_default().push(period);
            Ok(())
        })?;
        words.remove(&Vec::new());
        ensure!(!words.is_empty(), "it has no word");
        let automaton =
            DoubleArrayAhoCorasick::new(words.keys()).map_err(|error| anyhow!("it is too large: {error}"))?;
        let sieve = Sieve::new(words.keys().map(Vec::as_slice));
        let dated =
            |periods: Vec<Period>| if periods.contains(&Period::default()) { Box::default() } else { periods.into() };
        Ok(Self { folder, sieve, automaton, periods: words.into_values().map(dated).collect() })
    }

    pub fn word_count(&self) -> usize {
        self.periods.len()
    }

    /// The stretches that hold a word, in the order of their ends. Of those that end together, only the longest.
    #[inline]
    pub fn find(&self, text: &str) -> Vec<Range<usize>> {
        let mut scan = self.sieve.scan();
        if self.folder.any_piece(text, |piece| scan.may_hold_word(piece)) { self.search(text) } else { Vec::new() }
    }

    #[cold]
    fn search(&self, text: &str) -> Vec<Range<usize>> {
        let (mut folded, mut origins, date) = (Vec::new(), Vec::new(), now());
        for (at, letter) in text.char_indices() {
            self.folder.push(letter, &mut folded);
            origins.resize(folded.len(), at..at + letter.len_utf8());
        }
        let mut found: Vec<Range<usize>> = Vec::new();
        for word in self.automaton.find_overlapping_iter(&folded) {
            let (periods, span) =
                (&self.periods[word.value() as usize], origins[word.start()].start..origins[word.end() - 1].end);
            match found.last_mut() {
                _ if !periods.is_empty() && !periods.iter().any(|period| period.has(date)) => {}
                Some(last) if last.end == span.end => last.start = last.start.min(span.start),
                _ => found.push(span),
            }
        }
        found
    }
}

/// It keeps the length in UTF-16 units. `spans` are as [`Dictionary::find`] gives them.
pub fn mask(text: &str, spans: &[Range<usize>], mask: char) -> String {
    let mut is_masked = vec![false; text.len()];
    spans.iter().rev().fold(text.len(), |done, span| {
        is_masked[span.start.min(done)..span.end.min(done)].fill(true);
        done.min(span.start)
    });
    let shown = |(at, letter): (usize, char)| match is_masked[at] {
        true => std::iter::repeat_n(mask, letter.len_utf16()),
        false => std::iter::repeat_n(letter, 1),
    };
    text.char_indices().flat_map(shown).collect()
}
