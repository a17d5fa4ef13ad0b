//! Synonyms for Solr, Elasticsearch and OpenSearch: `phrase => phrase, paraphrase, ...`.
//!
//! Lucene sends each term through the field's analyser, and rejects the whole file if one comes out
//! empty or with a gap. So only terms that the standard analyser leaves whole are written.

use hashbrown::HashSet;
use icu_properties::CodePointMapData;
use icu_properties::props::{GeneralCategory, GeneralCategoryGroup as Group};

use super::layout::{Layout, end_word, words};
use super::options::DumpOptions;
use crate::corpus::LineReader;
use crate::lang::Tokenizer;
use crate::{Paraphrase, Result};

/// The analyser cuts or drops a longer word. It counts UTF-16 units, which never outnumber bytes.
const MAX_WORD_BYTES: usize = 255;

pub(super) struct Solr<'a> {
    stop_words: &'a StopWords,
    /// Of the last term that was analysed, the text in folded case and the places where the
    /// analyser might cut it.
    folded: String,
    cuts: Vec<usize>,
}

impl<'a> Solr<'a> {
    pub fn new(stop_words: &'a StopWords) -> Self {
        Self { stop_words, folded: String::new(), cuts: Vec::new() }
    }

    /// Whether the analyser keeps all the words of `term`.
    fn is_safe(&mut self, term: &str) -> bool {
        self.folded.clear();
        for word in words(term) {
            end_word(&mut self.folded);
            let start = self.folded.len();
            ANY_LANGUAGE.fold(word, &mut self.folded);
            if !survives(word) || self.stop_words.any_in(&self.folded[start..], &mut self.cuts) {
                return false;
            }
        }
        !self.folded.is_empty()
    }
}

impl Layout for Solr<'_> {
    fn takes(&mut self, phrase: &str) -> bool {
        self.is_safe(phrase)
    }

    fn write(&mut self, out: &mut Vec<u8>, phrase: &str, rows: &[Paraphrase]) -> Result<usize> {
        // The phrase is the first term of its own rule.
        let mut terms = HashSet::<_>::from([self.folded.clone()]);
        let mut is_wanted = |term: &str| self.is_safe(term) && terms.insert(self.folded.clone());
        let mut written = 0;
        for row in rows.iter().filter(|row| is_wanted(&row.text)) {
            if written == 0 {
                write_term(out, phrase);
                out.extend_from_slice(b" => ");
                write_term(out, phrase);
            }
            out.extend_from_slice(b", ");
            write_term(out, &row.text);
            written += 1;
        }
        out.extend((written > 0).then_some(b'\n'));
        Ok(written)
    }
}

/// Whether `line` is a rule as they are written here.
pub(super) fn is_rule(line: &str) -> bool {
    let after_phrase = line.split_once(" => ").and_then(|(left, right)| right.strip_prefix(left));
    after_phrase.is_some_and(|rest| rest.starts_with(", "))
}

/// A safe term begins with a letter or digit, so no `#` can make a comment of its line.
fn write_term(out: &mut Vec<u8>, term: &str) {
    for (place, word) in words(term).enumerate() {
        out.extend((place > 0).then_some(b' '));
        for (at, byte) in word.bytes().enumerate() {
            if matches!(byte, b'\\' | b',') || word.as_bytes()[at..].starts_with(b"=>") {
                out.push(b'\\');
            }
            out.push(byte);
        }
    }
}

/// Whether a word still means the same once the analyser has dropped its symbols. "go-ahead",
/// "U.S." and "1,000" do, while "C++", "5%" and "-" don't.
fn survives(word: &str) -> bool {
    let is_ending = |c| matches!(c, '.' | '\'') || Class::of(c) != Class::Symbol;
    word.len() <= MAX_WORD_BYTES
        && word.starts_with(|c| matches!(Class::of(c), Class::Alphabet | Class::OtherScript))
        && word.ends_with(is_ending)
}

/// What a character is to the standard analyser.
#[derive(Clone, Copy, PartialEq)]
enum Class {
    /// A letter or digit that is never cut from another of this class.
    Alphabet,
    /// A letter or digit of a script in which a token may end anywhere.
    OtherScript,
    /// It goes with the character before it.
    Mark,
    Symbol,
}

impl Class {
    #[inline]
    fn of(c: char) -> Self {
        if c.is_ascii() {
            return if c.is_ascii_alphanumeric() { Self::Alphabet } else { Self::Symbol };
        }
        let category = CodePointMapData::<GeneralCategory>::new().get(c);
        match u32::from(c) {
            _ if Group::Mark.contains(category) => Self::Mark,
            _ if !Group::Letter.union(Group::DecimalNumber).contains(category) => Self::Symbol,
            code if is_too_new(code) => Self::Symbol,
            ..0xe00 | 0x10a0..0x1100 | 0x1e00..0x2000 => Self::Alphabet,
            _ => Self::OtherScript,
        }
    }
}

/// Letters that Lucene 8, with its tables of Unicode 9, takes for symbols, and some rare ones
/// between them. `scripts/check_exports.py` tries every character: run it after updating ICU.
#[rustfmt::skip]
fn is_too_new(code: u32) -> bool {
    matches!(
        code,
        0x558 | 0x560 | 0x588..=0x58c | 0x5ef | 0x860..=0x8c9 | 0x9fc | 0xc5c | 0xc5d | 0xcdc
            | 0xcdd | 0xd04 | 0xe86 | 0xe89 | 0xe8c | 0xe8e..=0xe93 | 0xe98 | 0xea0 | 0xea8 | 0xea9
            | 0xeac | 0x170d | 0x171f | 0x1878 | 0x1b4c | 0x1c89..=0x1cfa | 0x208f..=0x209f
            | 0x2c2f | 0x2c5f | 0x3006 | 0x312e | 0x312f | 0x31bb..=0x31bf | 0x4db6..=0x4dbf
            | 0x9fd6..=0x9fff | 0xa7af..=0xa7f6 | 0xa8fe | 0xab66..=0xab6f | 0xff9e | 0xff9f
            | 0x1_0000..=0x1_ffff | 0x2_a6d7..
    )
}

/// The analyser lowers case without regard to the language.
const ANY_LANGUAGE: Tokenizer = Tokenizer::GENERAL;

/// The user's stop list, in folded case.
#[derive(Default)]
pub(super) struct StopWords {
    words: HashSet<String>,
    longest: usize,
}

impl StopWords {
    /// Reads Solr's lists, with `#` comments, and Snowball's, with `|` comments.
    pub fn new(options: &DumpOptions) -> Result<Self> {
        let mut list = Self::default();
        let Some(path) = &options.stop_words else { return Ok(list) };
        LineReader::open(path, options.encoding)?.for_each_line(|_, line| {
            let line = line.split_once(['#', '|']).map_or(line, |(words, _)| words);
            words(line).flat_map(|word| word.split(',')).for_each(|word| list.insert(word));
            Ok(())
        })?;
        Ok(list)
    }

    /// Adds the word as it is written, and in the plain spelling that an index has.
    fn insert(&mut self, word: &str) {
        for spell in [Tokenizer::fold, Tokenizer::key] {
            let mut spelling = String::new();
            spell(&ANY_LANGUAGE, word, &mut spelling);
            self.longest = self.longest.max(spelling.len());
            self.words.insert(spelling);
        }
    }

    /// Whether any token that the analyser might make of `word` is listed: "of" in "out-of-date".
    fn any_in(&self, word: &str, cuts: &mut Vec<usize>) -> bool {
        if self.words.is_empty() {
            return false;
        }
        cuts.clear();
        let mut before = Class::Symbol;
        for (at, c) in word.char_indices() {
            let class = Class::of(c);
            if class != Class::Mark {
                cuts.extend((before != Class::Alphabet || class != before).then_some(at));
                before = class;
            }
        }
        cuts.push(word.len());
        cuts.iter().enumerate().any(|(place, &start)| {
            let mut ends = cuts[place + 1..].iter().take_while(|&&end| end - start <= self.longest);
            ends.any(|&end| self.words.contains(&word[start..end]))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_terms_that_the_analyser_leaves_whole_are_safe() {
        let mut stop_words = StopWords::default();
        ["Of", "don’t", "の", "के"].iter().for_each(|word| stop_words.insert(word));
        let mut solr = Solr::new(&stop_words);
        for term in ["go-ahead", "U.S. offer", "1,000", "a=>b", "中文", "केला", "roof", "states'"]
        {
            assert!(solr.is_safe(term), "{term}");
        }
        let long = "a".repeat(256);
        for term in ["", "\u{1}", "a , b", "C++", "5%", "#1", "😀", "²", "\u{1c90}", &long] {
            assert!(!solr.is_safe(term), "{term}");
        }
        for term in ["out OF date", "out-of-date", "I don't", "don't-care", "私の本", "राम के"]
        {
            assert!(!solr.is_safe(term), "{term}");
        }
    }

    #[test]
    fn the_parser_s_own_symbols_are_escaped() {
        let mut out = Vec::new();
        write_term(&mut out, "1,5 a\\b\u{85}c==>d e=f");
        assert_eq!(out, br"1\,5 a\\b c=\=>d e=f");
    }
}
