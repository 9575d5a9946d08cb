//! The form in which words and texts are compared: `a-z0-9`, and Chinese characters if their sound does not count.

use std::iter::once;

use unicode_normalization::UnicodeNormalization;

use crate::config::TextParsing;
use crate::model::Map;

const NUMBERS: &str = include_str!("numbers.txt");
/// The size of the pieces that a text is folded in.
const PIECE: usize = 256;
/// In the place of a length, for a character that folds to more than seven bytes.
const LONG: u8 = u8::MAX;

/// Where ICU's transliteration, which Turms follows, differs from `any_ascii`'s.
fn as_in_icu(letter: char) -> Option<&'static str> {
    Some(match letter {
        'ж' => "z",
        'х' => "h",
        'ц' | 'ч' => "c",
        'ш' | 'щ' => "s",
        'й' => "j",
        'ю' => "u",
        'я' => "a",
        'ё' | 'є' | 'η' | 'ή' => "e",
        'β' => "b",
        'φ' => "ph",
        _ => return None,
    })
}

pub(super) struct Folder {
    keeps_chinese: bool,
    numbers: Map<u32, u64>,
    /// For each character up to U+FFFF: up to seven bytes, and then their count.
    table: Vec<[u8; 8]>,
    /// 0 for what is dropped.
    ascii: [u8; 256],
}

impl Folder {
    pub(super) fn new(parsing: TextParsing) -> Self {
        let items = NUMBERS.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace);
        let run = |item: &str| {
            let (start, values) = item.split_once(':')?;
            let (first, last) = values.split_once('-').unwrap_or((values, values));
            Some((u32::from_str_radix(start, 16).ok()?..).zip(first.parse().ok()?..=last.parse().ok()?))
        };
        let ascii = std::array::from_fn(|byte| {
            Some(byte as u8).filter(u8::is_ascii_alphanumeric).unwrap_or(0).to_ascii_lowercase()
        });
        let (keeps_chinese, numbers) =
            (parsing == TextParsing::Normalization, items.filter_map(run).flatten().collect());
        let mut folder = Self { keeps_chinese, numbers, table: Vec::new(), ascii };
        let entry = |code| {
            let mut bytes = Vec::new();
            char::from_u32(code).into_iter().for_each(|letter| folder.push(letter, &mut bytes));
            let length = if bytes.len() < 8 { bytes.len() as u8 } else { LONG };
            std::array::from_fn(|at| if at < 7 { bytes.get(at).copied().unwrap_or(0) } else { length })
        };
        folder.table = (0..=0xFFFF).map(entry).collect();
        folder
    }

    /// The rule itself. The tables only remember it.
    pub(super) fn push(&self, letter: char, out: &mut Vec<u8>) {
        if let Some(entry) = self.table.get(letter as usize).filter(|entry| entry[7] != LONG) {
            return out.extend_from_slice(&entry[..entry[7].into()]);
        }
        let is_number = |letter: char| self.numbers.contains_key(&letter.into());
        let plain: Vec<_> = if is_number(letter) { vec![letter] } else { once(letter).nfkc().collect() };
        for letter in plain.into_iter().flat_map(|it| it.to_lowercase()) {
            if let Some(number) = self.numbers.get(&letter.into()) {
                out.extend(number.to_string().bytes());
            } else if self.keeps_chinese && ('\u{4e00}'..='\u{9fff}').contains(&letter) {
                out.extend(letter.encode_utf8(&mut [0; 4]).bytes());
            } else if letter.is_alphanumeric() {
                let latin = as_in_icu(letter).unwrap_or_else(|| any_ascii::any_ascii_char(letter));
                out.extend(latin.bytes().map(|byte| self.ascii[usize::from(byte)]).filter(|byte| *byte != 0));
            }
        }
    }

    pub(super) fn fold(&self, text: &str) -> Vec<u8> {
        let mut folded = Vec::new();
        text.chars().for_each(|letter| self.push(letter, &mut folded));
        folded
    }

    /// Folds without allocating, and with no branch on what is dropped.
    #[inline]
    pub(super) fn any_piece(&self, text: &str, mut test: impl FnMut(&[u8]) -> bool) -> bool {
        let (mut piece, mut length) = ([0; PIECE + 8], 0);
        if text.is_ascii() {
            return text.as_bytes().chunks(PIECE).any(|bytes| {
                let length = bytes.iter().fold(0, |length, byte| {
                    piece[length % PIECE] = self.ascii[usize::from(*byte)];
                    length + usize::from(self.ascii[usize::from(*byte)] != 0)
                });
                test(&piece[..length])
            });
        }
        for letter in text.chars() {
            let entry = self.table.get(letter as usize).filter(|entry| entry[7] != LONG);
            if (entry.is_none() || length >= PIECE) && test(&piece[..std::mem::take(&mut length)]) {
                return true;
            }
            match entry {
                Some(entry) => {
                    piece[length..length + 8].copy_from_slice(entry);
                    length += usize::from(entry[7]);
                }
                None if test(&self.fold(letter.encode_utf8(&mut [0; 4]))) => return true,
                None => {}
            }
        }
        test(&piece[..length])
    }
}
