//! Turns lines into sentences, and skips those that are not well formed.

use itertools::Itertools;

use super::{Heads, Tally, Token};

/// Longer sentences are skipped.
const MAX_SENTENCE_WORDS: usize = 2000;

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
) -> Tally {
    let mut parser = Parser::default();
    for (number, line) in lines {
        let Some(line) = parser.tally.bad_lines.admit(number, line) else {
            parser.spoilt = true;
            continue;
        };
        if ends_sentence(line) {
            parser.end_sentence(&mut visit);
        }
        if has_content(line)
            && let Err(reason) = parser.word_line(number, line, heads)
        {
            parser.spoil(number, reason);
        }
    }
    parser.end_sentence(&mut visit);
    parser.tally
}

/// A first word ends the sentence before it too, in case the blank line was lost.
pub(super) fn ends_sentence(line: &str) -> bool {
    line.starts_with("1\t") || is_blank(line)
}

pub(super) fn has_content(line: &str) -> bool {
    !line.starts_with('#') && !is_blank(line)
}

fn is_blank(line: &str) -> bool {
    line.trim_ascii_start().is_empty()
}

/// The tally so far, and the sentence that is being read.
#[derive(Default)]
struct Parser<'a> {
    tally: Tally,
    tokens: Vec<Token<'a>>,
    first_line: u64,
    /// The sentence has a bad line, and will be skipped.
    spoilt: bool,
    /// Working space of `is_forest`.
    walks: Vec<usize>,
}

impl<'a> Parser<'a> {
    fn word_line(&mut self, number: u64, line: &'a str, heads: Heads) -> Result<(), &'static str> {
        let [id, form, lemma, upos, xpos, features, head, relation, _, misc] =
            columns(line).ok_or(NOT_A_WORD_LINE)?;
        let id = match id.parse::<usize>() {
            Ok(id) => id,
            Err(_) if is_range_or_empty_node(id) => return Ok(()),
            Err(_) => return Err(NOT_A_WORD_LINE),
        };
        let head = match heads {
            Heads::Required => head.parse::<usize>().map_err(|_| NO_HEAD)?.checked_sub(1),
            Heads::Ignored => None,
        };
        match self.tokens.len() {
            _ if self.spoilt => return Ok(()),
            before if id != before + 1 => return Err(OUT_OF_ORDER),
            MAX_SENTENCE_WORDS => return Err(TOO_LONG),
            0 => self.first_line = number,
            _ => {}
        }
        let [lemma, upos, xpos, features, relation] =
            [lemma, upos, xpos, features, relation].map(|text| if text == "_" { "" } else { text });
        self.tally.has_lemmas |= !lemma.is_empty();
        let lemma = if lemma.is_empty() { form } else { lemma };
        self.tokens.push(Token { form, lemma, upos, xpos, features, head, relation, misc });
        Ok(())
    }

    fn spoil(&mut self, line: u64, reason: &'static str) {
        self.tally.bad_lines.note(line, reason);
        self.spoilt = true;
    }

    fn end_sentence(&mut self, visit: &mut impl FnMut(&[Token])) {
        if !self.spoilt && !self.is_forest() {
            self.spoil(self.first_line, NO_TREE);
        }
        if !self.spoilt && !self.tokens.is_empty() {
            self.tally.sentences += 1;
            self.tally.words += self.tokens.len() as u64;
            visit(&self.tokens);
        }
        self.tokens.clear();
        self.spoilt = false;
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

fn is_range_or_empty_node(id: &str) -> bool {
    id.split_once(['-', '.']).is_some_and(|(a, b)| a.parse::<u32>().and(b.parse::<u32>()).is_ok())
}
