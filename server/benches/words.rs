//! How fast clean text is checked against 100,000 words: `cargo bench --bench words [-- TEXT_FILE...]`.

#![allow(clippy::unwrap_used)]

use std::collections::BTreeSet;
use std::hint::black_box;
use std::time::Instant;

use turms_server::config::{Antispam, TextParsing};
use turms_server::words::Dictionary;

/// Letters about as often as in English.
const LETTERS: &str =
    "eeeeeeeeeeeetttttttttaaaaaaaaoooooooiiiiiiinnnnnnnsssssshhhhhhrrrrrrddddllllcccuuummwwffggyyppbvkjxqz";
const WORDS: usize = 100_000;

fn latin(random: &mut fastrand::Rng, length: usize) -> String {
    (0..length).map(|_| char::from(*random.choice(LETTERS.as_bytes()).unwrap())).collect()
}

fn chinese(random: &mut fastrand::Rng, length: usize) -> String {
    (0..length).map(|_| char::from_u32(0x4e00 + 7 * random.u32(..2900)).unwrap()).collect()
}

fn main() {
    let random = &mut fastrand::Rng::with_seed(1);
    let word =
        |n: usize| if n.is_multiple_of(2) { latin(random, 6 + n / 2 % 8) } else { chinese(random, 3 + n / 2 % 4) };
    let words = Vec::from_iter((0..WORDS).map(word));
    let english = Vec::from_iter((0..400_000).map(|n| latin(random, 2 + n % 6))).join(" ");
    let mut texts = vec![("Latin".to_owned(), english), ("Chinese".into(), chinese(random, 700_000))];
    let files = std::env::args().skip(1).filter(|argument| !argument.starts_with('-'));
    texts.extend(files.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())));
    for text_parsing_strategy in [TextParsing::Transliteration, TextParsing::Normalization] {
        let (settings, start) = (Antispam { text_parsing_strategy, ..Antispam::default() }, Instant::now());
        let dictionary = Dictionary::parse(words.join("\n").as_bytes(), &settings).unwrap();
        println!(
            "{text_parsing_strategy:?}: {} words load in {:.2?}",
            BTreeSet::from_iter(&words).len(),
            start.elapsed()
        );
        for (name, text) in &texts {
            let messages = Vec::from_iter(Vec::from_iter(text.chars()).chunks(100).map(String::from_iter));
            let (clean, others): (Vec<_>, Vec<_>) = messages.into_iter().partition(|it| dictionary.find(it).is_empty());
            let rate = |messages: &[String]| {
                let start = Instant::now();
                (0..20).for_each(|_| messages.iter().for_each(|it| drop(black_box(dictionary.find(it)))));
                20.0 * messages.iter().map(String::len).sum::<usize>() as f64 / start.elapsed().as_secs_f64() / 1e6
            };
            println!(
                "  {name}: {} clean at {:.0} MB/s, {} others at {:.0}",
                clean.len(),
                rate(&clean),
                others.len(),
                rate(&others)
            );
        }
    }
}
