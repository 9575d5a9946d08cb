//! Telling quickly that a text holds no word. With 100,000 words, the automaton misses the CPU's caches at most bytes.
//!
//! At each byte, two tables say whether a word may end there. For short words, one says where in some word each run of
//! four bytes stands, and shifting and masking follows all those places at once. For long words, the other has a bit
//! for the hash of their last eight bytes. What passes is looked up among the words' last sixteen.

use foldhash::{HashMap, HashSet};

const RUN: usize = 4;
const LONG: usize = 8;
const TAIL: usize = 16;
/// Of each byte in a run, only so many bits count.
const BITS: usize = 5;
const RUNS: usize = 1 << (RUN * BITS);
/// Words of up to 4, and of 5, 6 and 7 bytes, have 1 to 4 places. These are the bits of the first and of the last.
const FIRST: u16 = 1 << 0 | 1 << 1 | 1 << 3 | 1 << 6;
const LAST: u16 = 1 << 0 | 1 << 2 | 1 << 5 | 1 << 9;
const HASH_BITS: u32 = 23;

pub(super) struct Sieve {
    places: Box<[u16; RUNS]>,
    long_endings: Box<[u64; 1 << (HASH_BITS - 6)]>,
    /// By their last eight bytes, a bit for each length that long words' tails have.
    long_lengths: HashMap<u64, u32>,
    short_lengths: u32,
    /// Big-endian. No byte of a word is 0.
    tails: HashSet<u128>,
}

#[inline]
fn next_run(run: usize, byte: u8) -> usize {
    ((run << BITS) | (usize::from(byte) % (1 << BITS))) % RUNS
}

#[inline]
fn hash(last_eight: u64) -> usize {
    (last_eight.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (u64::BITS - HASH_BITS)) as usize
}

fn zeros<T: Clone + Default + std::fmt::Debug, const N: usize>() -> Box<[T; N]> {
    vec![T::default(); N].try_into().expect("it has that length")
}

impl Sieve {
    pub(super) fn new<'a>(words: impl Iterator<Item = &'a [u8]>) -> Self {
        let (long_lengths, short_lengths, tails) = Default::default();
        let mut sieve = Self { places: zeros(), long_endings: zeros(), long_lengths, short_lengths, tails };
        words.for_each(|word| sieve.add(&word[word.len().saturating_sub(TAIL)..]));
        sieve
    }

    fn add(&mut self, tail: &[u8]) {
        let packed = tail.iter().fold(0, |bytes, byte| bytes << 8 | u128::from(*byte));
        self.tails.insert(packed);
        if tail.len() >= LONG {
            self.long_endings[hash(packed as u64) / 64] |= 1 << (hash(packed as u64) % 64);
            *self.long_lengths.entry(packed as u64).or_default() |= 1 << tail.len();
            return;
        }
        self.short_lengths |= 1 << tail.len();
        let longer = tail.len().saturating_sub(RUN);
        for (place, bytes) in tail.windows(RUN.min(tail.len())).enumerate() {
            // Anything may come before a word that is shorter than a run.
            let runs = (bytes.iter().copied().fold(0, next_run)..RUNS).step_by(1 << (BITS * bytes.len()));
            runs.for_each(|run| self.places[run] |= 1 << (longer * (longer + 1) / 2 + place));
        }
    }

    pub(super) fn scan(&self) -> Scan<'_> {
        Scan { sieve: self, run: 0, last_bytes: 0, places: 0 }
    }

    #[inline(never)]
    fn has_tail(&self, last_bytes: u128, places: u16, may_be_long: bool) -> bool {
        let long = may_be_long.then(|| self.long_lengths.get(&(last_bytes as u64))).flatten();
        let short = [(0, 0b11110), (2, 1 << 5), (5, 1 << 6), (9, 1 << 7)]
            .map(|(last, lengths)| u32::from(places >> last & 1) * lengths);
        let mut lengths = long.copied().unwrap_or(0) | short.iter().sum::<u32>() & self.short_lengths;
        while lengths != 0 {
            if self.tails.contains(&(last_bytes & u128::MAX >> (8 * (TAIL as u32 - lengths.trailing_zeros())))) {
                return true;
            }
            lengths &= lengths - 1;
        }
        false
    }
}

pub(super) struct Scan<'a> {
    sieve: &'a Sieve,
    run: usize,
    last_bytes: u128,
    places: u16,
}

impl Scan<'_> {
    /// Takes the next bytes of a folded text.
    #[inline]
    pub(super) fn may_hold_word(&mut self, piece: &[u8]) -> bool {
        let Self { sieve, mut run, mut last_bytes, mut places } = *self;
        for &byte in piece {
            (run, last_bytes) = (next_run(run, byte), last_bytes << 8 | u128::from(byte));
            places = (places << 1 | FIRST) & sieve.places[run];
            let hash = hash(last_bytes as u64);
            let (may_be_short, may_be_long) =
                (places & LAST != 0, sieve.long_endings[hash / 64] & 1 << (hash % 64) != 0);
            if (may_be_short | may_be_long) && sieve.has_tail(last_bytes, places, may_be_long) {
                return true;
            }
        }
        *self = Self { sieve, run, last_bytes, places };
        false
    }
}
