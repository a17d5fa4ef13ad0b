//! Reads one translation, plain or CoNLL-U, and cuts it into words and clauses.

use std::io::Cursor;
use std::ops::Range;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::corpus::conllu::{self, Heads};
use crate::corpus::{BadLines, Encoding, LineReader, Skips};
use crate::text::{Interner, Kind, Tokenizer, Tokens, WordId};
use crate::{Error, Result};

/// The most text that one file may hold, in bytes. Offsets into it are 32 bits wide.
const MAX_FILE_BYTES: usize = 1 << 30;

/// Translators place full stops differently, so colons and semicolons end clauses too.
const CLAUSE_ENDS: &[char] = &[
    '.', '!', '?', ';', ':', '…', '。', '！', '？', '；', '：', '।', '॥', '؟', '؛', '۔', '։', '።',
    '׃', '។', '။',
];
/// A clause with so many words ends at the next punctuation, and one with twice as many anyway.
const LONG_CLAUSE: usize = 50;

/// A word of a text. Punctuation is no word: translators differ in it for no reason.
#[derive(Clone, Debug)]
pub(super) struct Word {
    /// Its number in [`Text::strings`], in the case it was written in.
    pub spelling: WordId,
    /// Its place in [`Text::written`].
    pub bytes: Range<u32>,
    pub gap: Gap,
}

/// What parts a word from the one before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    Space,
    /// The word leans on that one, so no phrase starts with it.
    Bond,
    /// Punctuation, which no phrase crosses.
    Pause,
    /// The end of a clause.
    #[default]
    Stop,
}

/// A word's columns in CoNLL-U, as numbers in [`Text::strings`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Annotation {
    pub lemma: WordId,
    pub upos: WordId,
    pub xpos: WordId,
}

/// One translation as its file has it.
#[derive(Default)]
pub(super) struct Text {
    pub path: PathBuf,
    /// The normalised text, on one line.
    pub written: String,
    pub strings: Interner,
    pub words: Vec<Word>,
    /// One for each word, or none for plain text.
    pub annotations: Vec<Annotation>,
    /// The word at which each line (or CoNLL-U sentence) starts, and the number of words.
    pub lines: Vec<usize>,
    /// Likewise for clauses, none of which is empty.
    pub clauses: Vec<usize>,
    pub skips: Skips,
}

impl Text {
    pub fn read(path: &Path, encoding: Option<Encoding>, tokenizer: Tokenizer) -> Result<Self> {
        let mut reader = LineReader::open(path, encoding)?;
        let (mut content, mut bad_lines) = (String::new(), BadLines::default());
        while let Some(block) = reader.next_block()? {
            for (number, line) in block.lines() {
                content.extend([bad_lines.admit(number, line).unwrap_or_default(), "\n"]);
            }
            if content.len() > MAX_FILE_BYTES {
                return Err(too_long(path));
            }
        }
        bad_lines.check(path)?;
        let mut text = Self::parse(path, content, tokenizer)?;
        text.skips.merge(bad_lines.skips());
        Ok(text)
    }

    pub fn parse(path: &Path, content: String, tokenizer: Tokenizer) -> Result<Self> {
        let text = Self { path: path.to_owned(), ..Self::default() };
        let mut cutter = Cutter { text, tokenizer, gap: Gap::Stop, leans_right: false };
        if is_conllu(&content) {
            cutter.add_conllu(content)?;
        } else {
            cutter.add_plain(&content);
        }
        let mut text = cutter.text;
        if text.words.is_empty() {
            return Err(Error::input(path, None, "the file has no words"));
        }
        // Normalising can lengthen a text.
        u32::try_from(text.written.len()).map_err(|_| too_long(path))?;
        // Blank lines at the end are no lines.
        text.lines.retain(|&start| start < text.words.len());
        text.lines.push(text.words.len());
        text.clauses.push(text.words.len());
        Ok(text)
    }

    /// The bytes from the first of some words to the last.
    pub fn bytes(&self, words: &Range<usize>) -> Range<usize> {
        self.words[words.start].bytes.start as usize..self.words[words.end - 1].bytes.end as usize
    }

    /// As [`Self::bytes`], with the punctuation that belongs to them.
    pub fn bytes_with_punctuation(&self, words: &Range<usize>) -> Range<usize> {
        // The last space between two words parts closing marks from opening ones.
        let cut_before = |word: usize| match (word.checked_sub(1), self.words.get(word)) {
            (None, _) => 0..0,
            (_, None) => self.written.len()..self.written.len(),
            (Some(before), Some(word)) => {
                let (start, end) =
                    (self.words[before].bytes.end as usize, word.bytes.start as usize);
                self.written[start..end]
                    .rfind(' ')
                    .map_or(end..end, |at| start + at..start + at + 1)
            }
        };
        cut_before(words.start).end..cut_before(words.end).start
    }
}

fn too_long(path: &Path) -> Error {
    Error::input(path, None, "the text is longer than the limit of 1 GiB")
}

fn is_conllu(content: &str) -> bool {
    let mut lines =
        content.lines().filter(|line| !line.starts_with('#') && !line.trim().is_empty());
    lines.next().is_some_and(|line| line.starts_with('1') && line.split('\t').count() >= 8)
}

/// Whether lines end where they are full, not where a sentence does.
fn is_hard_wrapped(content: &str) -> bool {
    let lines = content.lines().map(str::trim_end);
    let continued =
        lines.tuple_windows().filter(|(line, next)| !line.is_empty() && !next.is_empty());
    let widths = continued.map(|(line, _)| line.chars().count()).sorted_unstable().collect_vec();
    let decile = |tenths: usize| widths.get(widths.len() * tenths / 10).copied().unwrap_or(0);
    decile(5) * 10 > decile(9) * 8
}

/// Whether a word looks like "Mr", "Dr" or an initial, whose full stop ends no sentence.
fn is_title(word: &str) -> bool {
    let is_consonant =
        |c: char| c.is_ascii_alphabetic() && !"aeiouy".contains(c.to_ascii_lowercase());
    word.len() <= 3 && word.starts_with(char::is_uppercase) && word.chars().all(is_consonant)
}

struct Cutter {
    text: Text,
    tokenizer: Tokenizer,
    /// What has come since the last word.
    gap: Gap,
    /// The last token was one like `l'`, which no space follows.
    leans_right: bool,
}

impl Cutter {
    fn add_plain(&mut self, content: &str) {
        let is_wrapped = is_hard_wrapped(content);
        let mut tokens = Tokens::default();
        for line in content.lines() {
            self.tokenizer.tokenize(line, &mut tokens);
            self.start_line(tokens.is_empty() || !is_wrapped);
            let mut end = None;
            for token in tokens.iter() {
                self.push(token.text, end.replace(token.span.end) != Some(token.span.start));
            }
        }
    }

    fn add_conllu(&mut self, content: String) -> Result<()> {
        type Row = ([String; 4], bool);
        let tokenizer = self.tokenizer;
        let row = |token: &conllu::Token| {
            let mut form = String::new();
            tokenizer.cased_key(token.form, &mut form);
            ([form, token.lemma.into(), token.upos.into(), token.xpos.into()], token.space_after())
        };
        let gather = |sentences: &mut Vec<Vec<Row>>, tokens: &[conllu::Token]| {
            sentences.push(tokens.iter().map(row).collect());
        };
        let reader = LineReader::from_reader(&self.text.path, Cursor::new(content), None)?;
        let tally = conllu::read(reader, Heads::Ignored, gather, |sentences| {
            for sentence in sentences {
                self.start_line(true);
                let mut after_space = true;
                for ([form, columns @ ..], space_follows) in sentence {
                    if self.push(&form, std::mem::replace(&mut after_space, space_follows)) {
                        let [lemma, upos, xpos] =
                            columns.map(|text| self.text.strings.intern(&text));
                        self.text.annotations.push(Annotation { lemma, upos, xpos });
                    }
                }
            }
            Ok(())
        })?;
        self.text.skips.merge(tally.skips());
        Ok(())
    }

    fn start_line(&mut self, ends_clause: bool) {
        self.text.lines.push(self.text.words.len());
        if ends_clause {
            self.gap = Gap::Stop;
        }
    }

    /// Adds a token, and returns whether it is a word.
    fn push(&mut self, token: &str, after_space: bool) -> bool {
        let (kind, text) = (self.tokenizer.kind(token), &mut self.text);
        let last_word = text.words.last().map(|word| text.strings.word(word.spelling));
        let ends_title = token == "." && last_word.is_some_and(is_title);
        let is_bound = std::mem::replace(&mut self.leans_right, kind == Kind::Proclitic)
            || kind == Kind::Enclitic;
        if after_space && !is_bound && !text.written.is_empty() {
            text.written.push(' ');
        }
        let start = text.written.len();
        text.written.push_str(token);
        self.gap = self.gap.max(match kind {
            Kind::Punctuation if token.starts_with(CLAUSE_ENDS) && !ends_title => Gap::Stop,
            Kind::Punctuation if token != "-" || after_space => Gap::Pause,
            Kind::Punctuation | Kind::Enclitic => Gap::Bond,
            _ => Gap::Space,
        });
        if kind == Kind::Punctuation {
            return false;
        }

        let gap = std::mem::replace(&mut self.gap, Gap::Space);
        let clause = text.words.len() - text.clauses.last().unwrap_or(&0);
        if gap == Gap::Stop
            || gap == Gap::Pause && clause >= LONG_CLAUSE
            || clause >= 2 * LONG_CLAUSE
        {
            text.clauses.push(text.words.len());
        }
        let bytes = start as u32..text.written.len() as u32;
        text.words.push(Word { spelling: text.strings.intern(token), bytes, gap });
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clauses(content: &str) -> Vec<String> {
        let text =
            Text::parse(Path::new("a"), content.into(), Tokenizer::new("en", false)).unwrap();
        let clause =
            |(&start, &end)| text.written[text.bytes_with_punctuation(&(start..end))].into();
        text.clauses.iter().tuple_windows().map(clause).collect()
    }

    #[test]
    fn clauses_keep_their_own_punctuation() {
        let found = clauses("Mrs. Lind rose; she said: \"Go home.\" (He went.)");
        assert_eq!(found, ["Mrs. Lind rose;", "she said:", "\"Go home.\"", "(He went.)"]);
    }

    #[test]
    fn a_line_ends_a_clause_unless_it_is_only_full() {
        let wrapped = "One\n\nThe tide came in over\nthe flats and lifted\nthe boats.\n";
        assert_eq!(
            clauses(wrapped),
            ["One", "The tide came in over the flats and lifted the boats."]
        );
        let verse = ["the tide", "came in over the flats all night", "and lifted", "the boats"];
        assert_eq!(clauses(&verse.join("\n")), verse);
    }

    #[test]
    fn a_text_without_punctuation_is_cut_all_the_same() {
        assert_eq!(clauses(&"on and ".repeat(3 * LONG_CLAUSE)).len(), 3);
    }
}
