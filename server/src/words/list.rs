//! Reading a dictionary's text: a word on each line, and perhaps columns after it.

use anyhow::{Context, Result, anyhow, ensure};
use encoding_rs::Encoding;
use jiff::Timestamp;

use crate::config::Antispam;
use crate::model::Millis;

/// The time to find a line's quoted cells grows with the square of its length.
const MAX_LINE_BYTES: usize = 4 << 10;
/// Building the automaton can take 160 times as much.
const MAX_WORD_BYTES: usize = 4 << 20;
const COLUMNS: [&str; 10] = [
    "word",
    "id",
    "level",
    "category",
    "source",
    "create date",
    "disable date",
    "enable date",
    "update date",
    "comment",
];

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Period {
    disabled: Option<Millis>,
    enabled: Option<Millis>,
}

impl Period {
    /// The later of the dates that have passed decides. Before both, a word is in force if it is next to be disabled.
    pub(super) fn has(&self, date: Millis) -> bool {
        match (self.enabled, self.disabled) {
            (Some(enabled), Some(disabled)) if enabled > disabled => !(disabled..enabled).contains(&date),
            (enabled, disabled) => enabled.is_none_or(|it| it <= date) && disabled.is_none_or(|it| date < it),
        }
    }
}

pub(super) fn read(
    file: &[u8],
    settings: &Antispam,
    mut take: impl FnMut(&str, Period) -> Result<(), String>,
) -> Result<()> {
    let encoding =
        Encoding::for_label(settings.text_file_charset.as_bytes()).context("text-file-charset is unknown")?;
    let (text, encoding, is_garbled) = encoding.decode(file);
    let name = encoding.name();
    ensure!(!is_garbled && !text.contains('\0'), "it is not text in {name}; see dict-parsing.text-file-charset");
    let lines = || text.lines().flat_map(|line| line.split('\r')).zip(1..).filter(|(line, _)| !line.trim().is_empty());
    // As spreadsheets save it where the comma is the decimal mark.
    let has_semicolons = lines().all(|(line, _)| line.matches([',', '\t', ';']).next() == Some(";"));
    let separators: &[char] = if has_semicolons { &[';'] } else { &[',', '\t'] };
    let mut word_bytes = 0;
    for (line, number) in lines() {
        ensure!(line.len() <= MAX_LINE_BYTES, "line {number} is over 4 KiB");
        let cells = cells(line, separators);
        word_bytes += cells[0].len();
        ensure!(word_bytes <= MAX_WORD_BYTES, "line {number}: the words are over 4 MiB in all");
        let period = if settings.has_columns { period(&cells) } else { Ok(Period::default()) };
        period.and_then(|period| take(cells[0], period)).map_err(|problem| anyhow!("line {number}: {problem}"))?;
    }
    Ok(())
}

/// At least one. A separator counts as text in a cell that is quoted as a whole.
fn cells<'a>(mut line: &'a str, separators: &[char]) -> Vec<&'a str> {
    let is_paired = |cell: &str| (cell.len() - cell.trim_end_matches('"').len()).is_multiple_of(2);
    let mut cells = Vec::new();
    loop {
        line = line.trim_start_matches(' ');
        let quoted = line.strip_prefix('"').and_then(|inside| {
            let mut ends =
                inside.match_indices('"').map(|(at, _)| (&inside[..at], inside[at + 1..].trim_start_matches(' ')));
            ends.find(|(cell, rest)| is_paired(cell) && (rest.is_empty() || rest.starts_with(separators)))
        });
        let (cell, rest) = quoted.unwrap_or_else(|| line.split_at(line.find(separators).unwrap_or(line.len())));
        cells.push(cell.trim());
        match rest.strip_prefix(separators) {
            Some(rest) => line = rest,
            None => return cells,
        }
    }
}

fn period(cells: &[&str]) -> Result<Period, String> {
    let cell = |column: usize| cells.get(column).copied().filter(|cell| !cell.is_empty());
    let unfit = |column: usize, kind| format!("the {} {:?} is not {kind}", COLUMNS[column], cells[column]);
    let date = |column| {
        let date = cell(column).map(|text| text.parse().map(Timestamp::as_millisecond));
        date.transpose().map_err(|_| unfit(column, "a date like 2020-01-31T12:00:00.000Z"))
    };
    cell(2).map(str::parse::<i32>).transpose().map_err(|_| unfit(2, "a whole number, and there must be no header"))?;
    let (_, disabled, enabled, _) = (date(5)?, date(6)?, date(7)?, date(8)?);
    let is_whole = (COLUMNS.len()..cells.len()).all(|column| cell(column).is_none());
    is_whole.then_some(Period { disabled, enabled }).ok_or("it has more than ten columns".into())
}
