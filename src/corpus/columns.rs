//! Files with both sentences on a line: TSV, and `a ||| b [||| links]`.

use itertools::Itertools;
use memchr::memchr_iter;

use super::LinkOrder;
use super::language::Wanted;
use super::links::{LinkText, parse_links};
use super::location::Head;
use super::records::Record;

pub(super) const MISSING_COLUMN: &str = "a missing column";
const EXTRA_BARS: &str = "an extra `|||`";

/// A header may stand below this many lines of title.
const TITLE_LINES: usize = 5;

/// Words of a header that names no languages.
const COLUMN_WORDS: [&str; 14] = [
    "source",
    "target",
    "src",
    "tgt",
    "trg",
    "text",
    "sentence",
    "segment",
    "translation",
    "original",
    "id",
    "lang",
    "language",
    "score",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Separator {
    Tab,
    Bars { with_links: bool },
}

/// Which columns hold the source and the pivot sentence.
#[derive(Clone, Copy, Debug)]
pub(super) struct Columns {
    pub separator: Separator,
    pub sentences: [usize; 2],
    pub header_lines: usize,
}

/// What the first lines of a file show of its columns.
#[derive(Clone, Debug)]
pub(super) struct Shape {
    pub separator: Separator,
    pub header_lines: usize,
    /// Column numbers and languages, if a header names two or more.
    pub languages: Vec<(usize, String)>,
    /// The first two columns that hold more than numbers.
    pub text_columns: [usize; 2],
}

impl Columns {
    pub fn format(&self) -> &'static str {
        if self.separator == Separator::Tab { "TSV" } else { "||| bitext" }
    }

    pub fn has_links(&self) -> bool {
        self.separator == Separator::Bars { with_links: true }
    }

    pub fn order(&self) -> LinkOrder {
        if self.sentences.is_sorted() { LinkOrder::SourceFirst } else { LinkOrder::PivotFirst }
    }

    pub fn split<'a>(&self, line: &'a str) -> Result<Record<'a>, &'static str> {
        if line.trim_start().is_empty() {
            return Ok(Record::without_links([""; 2]));
        }
        let Separator::Bars { with_links } = self.separator else {
            let [source, pivot] = self.sentences.map(|column| line.split('\t').nth(column));
            let (source, pivot) = source.zip(pivot).ok_or(MISSING_COLUMN)?;
            return Ok(Record::without_links([source, pivot]));
        };
        let mut columns = split_bars(line);
        let (first, second) = columns.next_tuple().ok_or(MISSING_COLUMN)?;
        let mut record = Record::without_links(self.order().orient([first, second]));
        if with_links {
            record.links[0] = LinkText::Pairs(columns.next().ok_or(MISSING_COLUMN)?);
        }
        if columns.all(str::is_empty) { Ok(record) } else { Err(EXTRA_BARS) }
    }
}

/// Splits at each `|||` that stands alone as a word, and trims the columns.
pub(super) fn split_bars(line: &str) -> impl Iterator<Item = &str> {
    let bytes = line.as_bytes();
    let is_edge = |at: usize| matches!(bytes.get(at), None | Some(b' ' | b'\t'));
    let bars = memchr_iter(b'|', bytes).filter(move |&at| {
        is_edge(at.wrapping_sub(1)) && bytes[at..].starts_with(b"|||") && is_edge(at + 3)
    });
    let mut start = 0;
    bars.chain([line.len()])
        .map(move |end| line[std::mem::replace(&mut start, end + 3)..end].trim_matches([' ', '\t']))
}

impl Shape {
    /// The shape of a file that is known to have columns, if nothing else about it is.
    pub const PLAIN_TSV: Self = Self {
        separator: Separator::Tab,
        header_lines: 0,
        languages: vec![],
        text_columns: [0, 1],
    };

    /// `None` unless most lines have columns.
    pub fn of(head: &Head, wanted: &Wanted) -> Option<Self> {
        let tabs = head.lines().filter(|line| line.contains('\t')).count();
        let bars = head.lines().filter(|line| split_bars(line).nth(1).is_some()).count();
        if tabs.max(bars) * 2 <= head.lines().count() {
            return None;
        }
        Some(if bars > tabs { Self::of_bars(head) } else { Self::of_tsv(head, wanted) })
    }

    fn of_bars(head: &Head) -> Self {
        let are_links = |column| parse_links(column, &mut Vec::new()).is_ok();
        let mut thirds = head.lines().filter_map(|line| split_bars(line).nth(2));
        let with_links = thirds.any(|column| !column.is_empty() && are_links(column))
            && head.mostly(|line| split_bars(line).nth(2).is_some());
        Self { separator: Separator::Bars { with_links }, ..Self::PLAIN_TSV }
    }

    fn of_tsv(head: &Head, wanted: &Wanted) -> Self {
        let rows = head.text.lines().map(|line| line.split('\t').map(str::trim).collect_vec());
        let rows = rows.collect_vec();
        let is_full = |row: &Vec<&str>| row.iter().filter(|cell| !cell.is_empty()).count() > 1;
        let mut shape = Self::PLAIN_TSV;
        if let Some((at, row)) = rows.iter().take(TITLE_LINES + 1).find_position(|row| is_full(row))
        {
            let named = row.iter().map(|cell| header_language(cell, wanted)).enumerate();
            let languages = named.filter_map(|(at, language)| Some((at, language?)));
            let languages = languages.unique_by(|(_, language)| language.clone()).collect_vec();
            let is_label = |cell: &&str| {
                header_words(cell)
                    .all(|word| is_column_word(word) || wanted.named_by(word).is_some())
            };
            // `It` and `Es` are language codes too, so one must be a language that was asked for.
            if languages.len() > 1 && languages.iter().any(|(_, it)| wanted.is_requested(it)) {
                (shape.header_lines, shape.languages) = (at + 1, languages);
            } else if row.iter().take(2).all(is_label) && has_column_word(row) {
                shape.header_lines = at + 1;
            }
        }
        let body = &rows[shape.header_lines..];
        let holds_text = |&column: &usize| {
            let mut cells =
                body.iter().filter(|row| is_full(row)).filter_map(|row| row.get(column));
            cells.any(|cell| !cell.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.'))
        };
        shape.text_columns = (0..4).filter(holds_text).next_array().unwrap_or([0, 1]);
        shape
    }

    pub fn columns(&self, sentences: [usize; 2]) -> Columns {
        Columns { separator: self.separator, sentences, header_lines: self.header_lines }
    }
}

/// The language of a column headed `de`, `German`, `text_de` or `Source (de-AT)`.
fn header_language(cell: &str, wanted: &Wanted) -> Option<String> {
    // Alone, `id` is far more often a number than Indonesian.
    if cell.eq_ignore_ascii_case("id") && !wanted.is_requested("id") {
        return None;
    }
    let whole = wanted.named_by(cell.trim_matches(['#', '"', ' ']));
    whole
        .or_else(|| wanted.named_by(&header_words(cell).filter(|it| !is_column_word(it)).join("-")))
}

fn header_words(cell: &str) -> impl Iterator<Item = &str> {
    cell.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

fn is_column_word(word: &str) -> bool {
    let word = word.trim_end_matches(['1', '2']);
    word.is_empty() || COLUMN_WORDS.iter().any(|known| known.eq_ignore_ascii_case(word))
}

fn has_column_word(row: &[&str]) -> bool {
    let words = row.iter().take(2).flat_map(|cell| header_words(cell));
    words.filter(|word| word.len() > 1).any(is_column_word)
}
