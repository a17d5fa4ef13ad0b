//! Turns lines into sentences, and skips those that are not well formed.

use itertools::Itertools;

use super::{FileCounts, Heads, Token, WordRange};

/// Longer sentences are skipped.
const MAX_SENTENCE_WORDS: usize = 2000;

/// How the line of a range starts, if that holds a sentence's first word.
pub(super) const FIRST_RANGE: &str = "1-";

pub(super) const NOT_A_WORD_LINE: &str = "a line without CoNLL-U's tab-separated columns";
pub(super) const OUT_OF_ORDER: &str = "a word ID out of order";
pub(super) const NO_HEAD: &str = "a word without a HEAD (the text must be parsed, not only tagged)";
pub(super) const NO_TREE: &str = "heads that form no tree";
pub(super) const TOO_LONG: &str = "a sentence of more than 2,000 words";

/// Calls `visit` with each good sentence of some numbered lines.
pub(super) fn parse<'a>(
    lines: impl Iterator<Item = (u64, Result<&'a str, &'a [u8]>)>,
    heads: Heads,
    mut visit: impl FnMut(&[Token]),
) -> FileCounts {
    let mut parser = Parser::default();
    let mut previous = "";
    for (number, line) in lines {
        let Some(line) = parser.counts.bad_lines.admit(number, line) else {
            parser.is_bad = true;
            continue;
        };
        if ends_sentence(std::mem::replace(&mut previous, line), line) {
            parser.end_sentence(&mut visit);
        }
        if has_content(line)
            && let Err(reason) = parser.word_line(number, line, heads)
        {
            parser.reject(number, reason);
        }
    }
    parser.end_sentence(&mut visit);
    parser.counts
}

/// A first word or its range ends the sentence before it too, in case the blank line was lost.
pub(super) fn ends_sentence(previous: &str, line: &str) -> bool {
    let is_first_range = |line: &str| line.starts_with(FIRST_RANGE);
    is_blank(line) || is_first_range(line) || (line.starts_with("1\t") && !is_first_range(previous))
}

pub(super) fn has_content(line: &str) -> bool {
    !line.starts_with('#') && !is_blank(line)
}

fn is_blank(line: &str) -> bool {
    line.trim_ascii_start().is_empty()
}

/// The counts so far, and the sentence that is being read.
#[derive(Default)]
struct Parser<'a> {
    counts: FileCounts,
    tokens: Vec<Token<'a>>,
    first_line: u64,
    /// A range that waits for its first word.
    range: Option<WordRange<'a>>,
    /// The sentence has a bad line, and will be skipped.
    is_bad: bool,
    /// Working space of `is_forest`.
    walks: Vec<usize>,
}

impl<'a> Parser<'a> {
    fn word_line(&mut self, number: u64, line: &'a str, heads: Heads) -> Result<(), &'static str> {
        let [id, form, lemma, upos, xpos, features, head, relation, _, misc] =
            columns(line).ok_or(NOT_A_WORD_LINE)?;
        let Ok(id) = id.parse::<usize>() else {
            if let Some(ids) = two_numbers(id, '-') {
                self.range = Some(WordRange { ids, form, misc });
                return Ok(());
            }
            let empty_node = two_numbers(id, '.');
            return empty_node.map(drop).ok_or(NOT_A_WORD_LINE);
        };
        let range = self.range.take().filter(|range| range.ids[0] == id);
        let head = match heads {
            Heads::Required => head.parse::<usize>().map_err(|_| NO_HEAD)?.checked_sub(1),
            Heads::Ignored => None,
        };
        match self.tokens.len() {
            _ if self.is_bad => return Ok(()),
            before if id != before + 1 => return Err(OUT_OF_ORDER),
            MAX_SENTENCE_WORDS => return Err(TOO_LONG),
            0 => self.first_line = number,
            _ => {}
        }
        let [lemma, upos, xpos, features, relation] =
            [lemma, upos, xpos, features, relation].map(|text| if text == "_" { "" } else { text });
        self.counts.has_lemmas |= !lemma.is_empty();
        let lemma = if lemma.is_empty() { form } else { lemma };
        self.tokens.push(Token { form, lemma, upos, xpos, features, head, relation, misc, range });
        Ok(())
    }

    fn reject(&mut self, line: u64, reason: &'static str) {
        self.counts.bad_lines.note(line, reason);
        self.is_bad = true;
    }

    fn end_sentence(&mut self, visit: &mut impl FnMut(&[Token])) {
        if !self.is_bad && !self.is_forest() {
            self.reject(self.first_line, NO_TREE);
        }
        if !self.is_bad && !self.tokens.is_empty() {
            self.counts.sentences += 1;
            self.counts.words += self.tokens.len() as u64;
            visit(&self.tokens);
        }
        self.tokens.clear();
        (self.range, self.is_bad) = (None, false);
    }

    /// Walks up from each word until a root, or a word that an earlier walk has cleared.
    fn is_forest(&mut self) -> bool {
        const UNSEEN: usize = usize::MAX;
        self.walks.clear();
        self.walks.resize(self.tokens.len(), UNSEEN);
        (0..self.tokens.len()).all(|start| {
            let mut next = Some(start);
            while let Some(word) = next {
                match self.walks.get_mut(word) {
                    Some(walk) if *walk == UNSEEN => *walk = start,
                    Some(walk) => return *walk != start,
                    None => return false,
                }
                next = self.tokens[word].head;
            }
            true
        })
    }
}

/// The ten columns, of which the last two may be missing.
pub(super) fn columns(line: &str) -> Option<[&str; 10]> {
    let mut columns = [""; 10];
    let mut start = 0;
    let mut found = 0;
    // Columns are too short for `memchr` to pay.
    let ends = line.bytes().positions(|byte| byte == b'\t').chain([line.len()]);
    for (column, end) in columns.iter_mut().zip(ends) {
        *column = line[start..end].trim_ascii_end();
        (start, found) = (end + 1, found + 1);
    }
    (found >= 8).then_some(columns)
}

fn two_numbers(id: &str, separator: char) -> Option<[usize; 2]> {
    let (first, second) = id.split_once(separator)?;
    Some([first.parse().ok()?, second.parse().ok()?])
}
