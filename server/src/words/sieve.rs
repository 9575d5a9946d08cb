//! Telling quickly that a text holds no word. With 100,000 words, the automaton misses the CPU's caches at most bytes.
//!
//! A word's tail is its last eight bytes, or all of a shorter one. A table says where in some tail each run of four
//! bytes stands, and shifting and masking follows all those places at once. What passes is looked up among the tails.

use foldhash::HashSet;

const RUN: usize = 4;
const TAIL: usize = 8;
/// Of each byte, only so many bits index the table.
const BITS: usize = 5;
const RUNS: usize = 1 << (RUN * BITS);
/// Tails of up to 4, and of 5, 6, 7 and 8 bytes, have 1 to 5 places. These are the bits of the first and of the last.
const FIRST: u16 = 1 << 0 | 1 << 1 | 1 << 3 | 1 << 6 | 1 << 10;
const LAST: u16 = 1 << 0 | 1 << 2 | 1 << 5 | 1 << 9 | 1 << 14;

pub(super) struct Sieve {
    places: Box<[u16; RUNS]>,
    /// Big-endian. No byte of a word is 0.
    tails: HashSet<u64>,
    /// One for each length that a tail has.
    masks: Vec<u64>,
}

#[inline]
fn next_run(run: usize, byte: u8) -> usize {
    ((run << BITS) | (usize::from(byte) % (1 << BITS))) % RUNS
}

impl Sieve {
    pub(super) fn new<'a>(words: impl Iterator<Item = &'a [u8]>) -> Self {
        let places = vec![0; RUNS].try_into().expect("it has that length");
        let mut sieve = Self { places, tails: HashSet::default(), masks: Vec::new() };
        for tail in words.map(|word| &word[word.len().saturating_sub(TAIL)..]) {
            let (longer, mask) = (tail.len().saturating_sub(RUN), u64::MAX >> (8 * (TAIL - tail.len())));
            for (place, bytes) in tail.windows(RUN.min(tail.len())).enumerate() {
                // Anything may come before a word that is shorter than a run.
                let runs = (bytes.iter().copied().fold(0, next_run)..RUNS).step_by(1 << (BITS * bytes.len()));
                runs.for_each(|run| sieve.places[run] |= 1 << (longer * (longer + 1) / 2 + place));
            }
            sieve.tails.insert(tail.iter().fold(0, |bytes, byte| bytes << 8 | u64::from(*byte)));
            sieve.masks.extend((!sieve.masks.contains(&mask)).then_some(mask));
        }
        sieve
    }

    pub(super) fn scan(&self) -> Scan<'_> {
        Scan { sieve: self, run: 0, last_bytes: 0, places: 0 }
    }
}

pub(super) struct Scan<'a> {
    sieve: &'a Sieve,
    run: usize,
    last_bytes: u64,
    places: u16,
}

impl Scan<'_> {
    /// Takes the next bytes of a folded text.
    #[inline]
    pub(super) fn may_hold_word(&mut self, piece: &[u8]) -> bool {
        let Self { sieve, mut run, mut last_bytes, mut places } = *self;
        for &byte in piece {
            (run, last_bytes) = (next_run(run, byte), last_bytes << 8 | u64::from(byte));
            places = (places << 1 | FIRST) & sieve.places[run];
            if places & LAST != 0 && sieve.has_tail(last_bytes, places) {
                return true;
            }
        }
        *self = Self { sieve, run, last_bytes, places };
        false
    }
}

impl Sieve {
    #[inline(never)]
    fn has_tail(&self, last_bytes: u64, places: u16) -> bool {
        let has_passed = |mask: u64| {
            let longer = (mask.count_ones() as usize / 8).saturating_sub(RUN);
            places & 1 << (longer * (longer + 3) / 2) != 0
        };
        self.masks.iter().any(|mask| has_passed(*mask) && self.tails.contains(&(last_bytes & mask)))
    }
}
