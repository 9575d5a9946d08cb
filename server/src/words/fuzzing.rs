//! The parts of a dictionary, for `fuzz/`. A whole one takes too long to make for each input.

use std::sync::LazyLock;

use super::fold::Folder;
use super::list;
use super::sieve::Sieve;
use crate::config::{Antispam, TextParsing};

/// The sieve must pass a text that holds a word of the list.
pub fn check(file: &[u8], text: &str) {
    static FOLDERS: LazyLock<[Folder; 2]> =
        LazyLock::new(|| [TextParsing::Normalization, TextParsing::Transliteration].map(Folder::new));
    let (folder, mut words) = (&FOLDERS[file.len() % 2], Vec::new());
    let _ = list::read(file, &Antispam::default(), |word, _| (words.push(folder.fold(word)), Ok(())).1);
    words.retain(|word| !word.is_empty());
    let folded = folder.fold(text);
    if words.iter().any(|word| folded.windows(word.len()).any(|it| it == word)) {
        let sieve = Sieve::new(words.iter().map(Vec::as_slice));
        let mut scan = sieve.scan();
        assert!(folder.any_piece(text, |piece| scan.may_hold_word(piece)));
    }
}
