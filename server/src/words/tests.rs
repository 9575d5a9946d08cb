use super::*;
use crate::config::TextParsing;

fn dictionary(file: impl AsRef<[u8]>) -> Dictionary {
    Dictionary::parse(file.as_ref(), &Antispam::default()).unwrap()
}

fn masked(words: &Dictionary, text: &str) -> String {
    mask(text, &words.find(text), '*')
}

#[test]
fn characters_fold_as_in_turms_and_none_that_is_a_letter_vanishes() {
    let (latin, plain) = (Folder::new(TextParsing::Transliteration), Folder::new(TextParsing::Normalization));
    for (text, folded) in
        [("①一壹١Ⅷ十万", "111181010000"), ("ＡαあéЖ가你", "aaaezgani"), ("ßđⓐ𝐛", "ssdab"), (" .-😀\u{200b}", "")]
    {
        assert_eq!(latin.fold(text), folded.as_bytes());
    }
    assert_eq!(plain.fold("你A一⼈"), "你a1人".as_bytes());
}

#[test]
fn exactly_the_stretch_of_a_word_is_masked() {
    let words = dictionary("bad\nbadger\nabadx\n你好\nerk");
    assert_eq!(masked(&words, "a B.a😀d day"), "a ****** day");
    assert_eq!(masked(&words, "aba tub adapter"), "aba tu****apter");
    assert_eq!(masked(&words, "badgerk! 尼豪"), "*******! **");
    assert_eq!(masked(&words, "all is well"), "all is well");
}

#[test]
fn the_sieve_lets_no_word_through() {
    let (mut random, letters) = (fastrand::Rng::with_seed(8), Vec::from_iter("abcdp0 é你妮万𝐚兆😀".chars()));
    let mut text = |length| String::from_iter((0..random.usize(length)).map(|_| random.choice(&letters).unwrap()));
    let (mut clean, mut hit) = (0, 0);
    for (shortest, text_parsing_strategy) in
        [(1, TextParsing::Normalization), (3, TextParsing::Normalization), (4, TextParsing::Transliteration)]
    {
        let list = Vec::from_iter((0..6 * shortest * shortest).map(|_| text(shortest..12)));
        let words =
            Dictionary::parse(list.join("\n").as_bytes(), &Antispam { text_parsing_strategy, ..Antispam::default() })
                .unwrap();
        for (round, word) in list.iter().cycle().take(1000).enumerate() {
            let padding = "z".repeat(round % 300);
            let sample = [padding.as_str(), &text(0..20), if round % 2 == 0 { word } else { "" }].concat();
            assert_eq!(words.find(&sample), words.search(&sample), "{sample}");
            *if words.find(&sample).is_empty() { &mut clean } else { &mut hit } += 1;
        }
    }
    assert!(clean > 500 && hit > 1500, "{clean} {hit}");
}

#[test]
fn a_list_reads_the_same_however_it_was_saved() {
    let clean = "bad,1,2,rude\nvery worse,2,3,rude\n";
    let utf_16 = Vec::from_iter(format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes));
    let texts = [
        clean.into(),
        format!("\u{feff}{clean}"),
        clean.replace('\n', "\r\n\r\n,,,\r\n"),
        clean.replace('\n', "\r"),
        clean.replace(',', "\t"),
        clean.replace(',', ";"),
        clean.replace(',', " , ").to_uppercase(),
        "\"bad\",\"1\",\"2\"\n\"very, \"\"worse\"\"\",2".into(),
    ];
    for file in texts.map(String::into_bytes).into_iter().chain([utf_16]) {
        assert_eq!(masked(&dictionary(&file), "bad, very worse; very rude"), "***, **********; very rude");
    }
}

#[test]
fn a_faulty_list_is_refused_with_its_cause() {
    let problem = |file: &[u8]| Dictionary::parse(file, &Antispam::default()).err().unwrap().to_string();
    assert!(problem(b"word,id,level\nbad,1,1").starts_with("line 1: the level \"level\""));
    assert!(problem(b"a\n\nb,,,,,yesterday").starts_with("line 3: the create date"));
    assert!(problem(b"a,,,,,,,,,,x").contains("ten columns"));
    assert!(problem(b"caf\xe9").contains("text-file-charset") && problem(b"\0\0\0\x01").contains("not text"));
    assert!(problem(b"\n...\n").contains("no word"));
    let strict = Antispam { skip_invalid_character: false, ..Antispam::default() };
    assert!(Dictionary::parse(b"a b", &strict).err().unwrap().to_string().contains("' ' is never matched"));
}

#[test]
fn a_word_counts_only_between_its_dates() {
    let (past, later, future) = ("2020-01-31T12:00:00.000Z", "2021-01-01T00:00:00Z", "2999-01-01T00:00:00Z");
    let periods = [
        ("off", past, ""),
        ("soon", "", future),
        ("until", future, past),
        ("again", past, later),
        ("over", later, past),
    ];
    let words =
        dictionary(periods.map(|(word, disabled, enabled)| format!("{word},,,,,,{disabled},{enabled}\n")).concat());
    assert_eq!(masked(&words, "off soon until again over"), "off soon ***** ***** over");
}

#[test]
fn a_list_is_refused_past_its_bounds() {
    let parse = |lines, length| {
        Dictionary::parse(format!("{}\n", "a".repeat(length)).repeat(lines).as_bytes(), &Antispam::default())
    };
    assert!(parse(1024, 4096).is_ok());
    assert!(parse(1, 4097).is_err_and(|it| it.to_string().contains("line 1 is over 4 KiB")));
    assert!(parse(1025, 4096).is_err_and(|it| it.to_string().contains("line 1025: the words are over 4 MiB")));
}
