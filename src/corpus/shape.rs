//! Tells from a file's first lines how its columns are split, and which of them hold sentences.

use itertools::Itertools;

use super::columns::{Columns, Separator, inside_quotes, split_bars};
use super::language::Wanted;
use super::links::parse_links;
use super::location::{Head, mostly};
use crate::text::is_listed;

/// A header may stand below this many lines of title.
const TITLE_LINES: usize = 5;

/// Words of a header that names no languages.
const COLUMN_WORDS: &str = "source target src tgt trg text sentence segment translation original \
    id lang language score";

/// The trimmed cells of a line of TSV.
type Row<'a> = Vec<&'a str>;

/// What the first lines of a file show of its columns.
#[derive(Clone, Debug)]
pub(super) struct Shape {
    pub separator: Separator,
    pub header_lines: usize,
    /// Column numbers and languages, if a header names two or more.
    pub languages: Vec<(usize, String)>,
    /// The first two columns that hold text.
    pub text_columns: [usize; 2],
}

impl Shape {
    /// The shape of a file that is known to have columns, if nothing else about it is.
    pub const PLAIN_TSV: Self = Self {
        separator: Separator::Tab { is_quoted: false },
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
        let rows = head.text.lines().map(|line| line.split('\t').map(str::trim).collect());
        let rows: Vec<Row> = rows.collect();
        let (header_lines, languages) = header(&rows, wanted).unwrap_or_default();
        let body = rows[header_lines..].iter().filter(|row| is_full(row)).collect_vec();
        let text_columns = text_columns(&body);
        let separator = Separator::Tab { is_quoted: is_quoted(&body, text_columns) };
        Self { separator, header_lines, languages, text_columns }
    }

    pub fn columns(&self, sentences: [usize; 2]) -> Columns {
        Columns { separator: self.separator, sentences, header_lines: self.header_lines }
    }
}

/// Whether a row is more than a title or a gap.
fn is_full(row: &Row) -> bool {
    row.iter().filter(|cell| !cell.is_empty()).count() > 1
}

/// If there is a header: the lines up to its end, and any languages that it gives to columns.
fn header(rows: &[Row], wanted: &Wanted) -> Option<(usize, Vec<(usize, String)>)> {
    let (at, row) = rows.iter().take(TITLE_LINES + 1).find_position(|row| is_full(row))?;
    let named = row.iter().map(|cell| header_language(cell, wanted)).enumerate();
    let languages = named.filter_map(|(column, language)| Some((column, language?)));
    let languages = languages.unique_by(|(_, language)| language.clone()).collect_vec();
    // `It` and `Es` are language codes too, so one must be a language that was asked for.
    if languages.len() > 1 && languages.iter().any(|(_, it)| wanted.is_requested(it)) {
        return Some((at + 1, languages));
    }
    let words = || row.iter().take(2).flat_map(|cell| header_words(cell));
    let is_header = words().all(|word| is_column_word(word) || wanted.named_by(word).is_some())
        && words().any(|word| word.len() > 1 && is_column_word(word));
    is_header.then(|| (at + 1, Vec::new()))
}

/// The first two columns that hold words, and not just numbers, keys or addresses.
fn text_columns(body: &[&Row]) -> [usize; 2] {
    let width = body.iter().map(|row| row.len()).max().unwrap_or(0);
    let first_two = |is_text: fn(&str) -> bool| {
        let holds_text = |&column: &usize| {
            let cells = body.iter().filter_map(|row| row.get(column).copied());
            mostly(cells.filter(|cell| !cell.is_empty()), is_text)
        };
        (0..width).filter(holds_text).next_array()
    };
    first_two(|cell| has_letter(cell) && !is_key(cell))
        .or_else(|| first_two(has_letter))
        .unwrap_or([0, 1])
}

fn has_letter(cell: &str) -> bool {
    cell.contains(char::is_alphabetic)
}

/// Whether a cell is like `doc1-s7`, `MENU_OPEN` or a web address.
fn is_key(cell: &str) -> bool {
    cell.bytes().all(|byte| byte.is_ascii_graphic())
        && (cell.contains(|c: char| c.is_ascii_digit() || c == '_') || cell.contains("://"))
}

/// Whether a spreadsheet has quoted the cells. A sentence may be a quotation, so that takes
/// quotation marks that are doubled, or that are around every text.
fn is_quoted(body: &[&Row], text_columns: [usize; 2]) -> bool {
    let is_wrapped = |cell: &str| inside_quotes(cell).is_some();
    let with_marks = body.iter().copied().flatten().copied().filter(|cell| cell.contains('"'));
    let mut texts = body.iter().flat_map(|row| text_columns.map(|at| row.get(at))).flatten();
    mostly(with_marks.clone(), is_wrapped)
        && (with_marks.filter_map(inside_quotes).any(|text| text.contains('"'))
            || texts.all(|cell| cell.is_empty() || is_wrapped(cell)))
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
    word.is_empty() || is_listed(COLUMN_WORDS, word)
}
