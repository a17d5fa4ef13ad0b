//! Reads CoNLL-U: tagged, and perhaps parsed, sentences with a line for each word.

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;

use super::{BadLines, LineBlock, LineReader, Skips};
use crate::parallel::map_in_order;
use crate::{Error, Result};

/// Longer sentences are skipped.
pub(crate) const MAX_SENTENCE_WORDS: usize = 2000;

/// A file that goes on for so long without starting a sentence is something else.
const MAX_SENTENCE_LINES: u64 = 50_000;

/// The lines that a worker takes at a time, roughly.
const BATCH_LINES: u64 = 20_000;

const NOT_A_WORD_LINE: &str = "a line without CoNLL-U's tab-separated columns";
const OUT_OF_ORDER: &str = "a word ID out of order";
const NO_HEAD: &str = "a word without a HEAD (the text must be parsed, not only tagged)";
const NO_TREE: &str = "heads that form no tree";
const TOO_LONG: &str = "a sentence of more than 2,000 words";
const REMEDY: &str = "scripts/to_conllu.py makes CoNLL-U from plain text";

/// A word line. A column that the file leaves open (`_`) is empty here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Token<'a> {
    pub form: &'a str,
    /// The form, if the file gives no lemma.
    pub lemma: &'a str,
    pub upos: &'a str,
    pub xpos: &'a str,
    pub features: &'a str,
    /// The position of the governing word, from 0. `None` for a root, or if heads are ignored.
    pub head: Option<usize>,
    pub relation: &'a str,
    misc: &'a str,
}

impl Token<'_> {
    /// Whether the features include `feature`, such as `Number=Plur`.
    pub fn has(&self, feature: &str) -> bool {
        self.features.split('|').any(|own| own == feature)
    }

    /// Whether a space followed the word in the original text.
    pub fn space_after(&self) -> bool {
        !self.misc.split('|').any(|note| note == "SpaceAfter=No")
    }
}

/// What a reader wants of the HEAD column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Heads {
    /// Every head is in range and leads to a root; other sentences are skipped.
    Required,
    Ignored,
}

/// What a file held.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tally {
    pub sentences: u64,
    pub words: u64,
    pub words_with_lemma: u64,
    pub skipped_sentences: u64,
    bad_lines: BadLines,
}

impl Tally {
    /// The lines for which sentences were skipped.
    pub fn skips(&self) -> &Skips {
        self.bad_lines.skips()
    }

    fn merge(&mut self, other: &Self) {
        self.sentences += other.sentences;
        self.words += other.words;
        self.words_with_lemma += other.words_with_lemma;
        self.skipped_sentences += other.skipped_sentences;
        self.bad_lines.merge(&other.bad_lines);
    }
}

/// Parses a file on all threads. `visit` gathers consecutive sentences, never empty ones, into a
/// `B`, and `sink` gets those in the order of the file. Where one `B` ends is arbitrary.
///
/// Comments, ranges and empty nodes are passed over. A sentence with a bad line is skipped and
/// counted; too many bad lines, or no good sentence, is an error.
pub(crate) fn read<B: Default + Send>(
    reader: LineReader,
    heads: Heads,
    visit: impl Fn(&mut B, &[Token]) + Sync,
    mut sink: impl FnMut(B) -> Result<()> + Send,
) -> Result<Tally> {
    let path = reader.path().to_owned();
    let mut batches = Batches { reader, blocks: Vec::new(), first_line: 1 };
    let mut total = Tally::default();
    map_in_order(
        std::iter::from_fn(|| batches.next().transpose()),
        || (),
        |(), batch| {
            let mut gathered = B::default();
            let tally = batch?.parse(heads, |sentence| visit(&mut gathered, sentence));
            Ok((gathered, tally))
        },
        |(gathered, tally)| {
            total.merge(&tally);
            sink(gathered)
        },
    )?;
    if total.sentences == 0 {
        let first = total.skips().as_slice().first();
        let found = first.map_or("no sentences", |skipped| &skipped.reason);
        let line = first.map(|skipped| skipped.first_line);
        return Err(Error::input(&path, line, format!("{found}; {REMEDY}")));
    }
    total.bad_lines.check(&path)?;
    Ok(total)
}

/// Cuts a file between sentences.
struct Batches {
    reader: LineReader,
    /// They hold every line from `first_line` on that has been read.
    blocks: Vec<Arc<LineBlock>>,
    first_line: u64,
}

impl Batches {
    fn next(&mut self) -> Result<Option<Batch>> {
        while let Some(block) = self.reader.next_block()? {
            let block = Arc::new(block);
            self.blocks.push(Arc::clone(&block));
            let waiting = self.reader.lines_read() + 1 - self.first_line;
            if waiting < BATCH_LINES {
                continue;
            }
            let end = block.lines().find(|(_, line)| line.is_ok_and(ends_sentence));
            if let Some((cut, _)) = end {
                return Ok(Some(self.cut(cut, vec![block])));
            }
            if waiting > BATCH_LINES + MAX_SENTENCE_LINES {
                let problem = format!("no sentence ends, so this is not CoNLL-U; {REMEDY}");
                return Err(Error::input(self.reader.path(), None, problem));
            }
        }
        Ok((!self.blocks.is_empty()).then(|| self.cut(self.reader.lines_read() + 1, Vec::new())))
    }

    fn cut(&mut self, line: u64, kept: Vec<Arc<LineBlock>>) -> Batch {
        let lines = std::mem::replace(&mut self.first_line, line)..line;
        Batch { blocks: std::mem::replace(&mut self.blocks, kept), lines }
    }
}

/// A first word ends the sentence before it too, in case the blank line was lost.
fn ends_sentence(line: &str) -> bool {
    line.starts_with("1\t") || line.trim_ascii_start().is_empty()
}

/// Whole sentences, not yet parsed.
struct Batch {
    blocks: Vec<Arc<LineBlock>>,
    lines: Range<u64>,
}

impl Batch {
    fn parse(&self, heads: Heads, mut visit: impl FnMut(&[Token])) -> Tally {
        let mut parser = Parser::default();
        let lines = self.blocks.iter().flat_map(|block| block.lines());
        let lines = lines.skip_while(|&(number, _)| number < self.lines.start);
        for (number, line) in lines.take_while(|&(number, _)| number < self.lines.end) {
            let Some(line) = parser.tally.bad_lines.admit(number, line) else {
                parser.spoilt = true;
                continue;
            };
            if ends_sentence(line) {
                parser.end_sentence(&mut visit);
            }
            if !line.starts_with('#')
                && !line.trim_ascii_start().is_empty()
                && let Err(reason) = parser.word_line(number, line, heads)
            {
                parser.spoil(number, reason);
            }
        }
        parser.end_sentence(&mut visit);
        parser.tally
    }
}

#[derive(Default)]
struct Parser<'a> {
    tally: Tally,
    tokens: Vec<Token<'a>>,
    lemmas: u64,
    first_line: u64,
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
        self.lemmas += u64::from(!lemma.is_empty());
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
        if self.spoilt {
            self.tally.skipped_sentences += 1;
        } else if !self.tokens.is_empty() {
            self.tally.sentences += 1;
            self.tally.words += self.tokens.len() as u64;
            self.tally.words_with_lemma += self.lemmas;
            visit(&self.tokens);
        }
        self.tokens.clear();
        (self.lemmas, self.spoilt) = (0, false);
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
fn columns(line: &str) -> Option<[&str; 10]> {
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

#[cfg(test)]
mod tests {
    use super::*;

    const DOGS_BARK: &str = "1\tDogs\tdog\tNOUN\tNNS\tNumber=Plur\t2\tnsubj\t_\t_\n\
                             2\tbark\t_\tVERB\t_\t_\t0\troot\t_\tSpaceAfter=No\n";

    /// Each sentence as its lemmas.
    fn lemmas(text: impl Into<Vec<u8>>, heads: Heads) -> Result<(Vec<String>, Tally)> {
        let reader = LineReader::from_reader("a.conllu", std::io::Cursor::new(text.into()), None)?;
        let mut all = Vec::new();
        let visit = |batch: &mut Vec<String>, tokens: &[Token]| {
            batch.push(tokens.iter().map(|token| token.lemma).collect::<Vec<_>>().join(" "));
        };
        let tally = read(reader, heads, visit, |batch| {
            all.extend(batch);
            Ok(())
        })?;
        Ok((all, tally))
    }

    #[test]
    fn only_words_count_however_the_file_was_saved() {
        let text = format!(
            "\u{feff}# text = Dogs bark\n1-2\tDogsbark\t_\t_\t_\t_\t_\t_\t_\t_\n{DOGS_BARK}\
             2.1\tbite\tbite\tVERB\t_\t_\t_\t_\t_\t_\n \n\n{DOGS_BARK}{DOGS_BARK}"
        );
        for text in [text.trim_end().to_owned(), text.replace('\n', "\r\n")] {
            let (sentences, tally) = lemmas(text, Heads::Required).unwrap();
            assert_eq!(sentences, ["dog bark"; 3]);
            assert_eq!((tally.words, tally.words_with_lemma, tally.skipped_sentences), (6, 3, 0));
        }
    }

    #[test]
    fn batches_lose_and_reorder_nothing() {
        let names = (0..30_000).map(|n| format!("dog{n}"));
        let text: String =
            names.clone().map(|name| DOGS_BARK.replace("dog", &name) + "\n").collect();
        let (sentences, _) = lemmas(text, Heads::Required).unwrap();
        assert!(sentences.into_iter().eq(names.map(|name| name + " bark")));
    }

    #[test]
    fn a_stray_bad_sentence_is_skipped_and_counted() {
        let long = (1..=2001).map(|id| format!("{id}\ta\ta\tX\t_\t_\t0\troot\t_\t_\n")).collect();
        for (bad, reason, line) in [
            (DOGS_BARK.replace("\t0\t", "\t1\t"), NO_TREE, 4),
            (DOGS_BARK.replace("\t0\t", "\t2\t"), NO_TREE, 4),
            (DOGS_BARK.replace("\t0\t", "\t9\t"), NO_TREE, 4),
            (DOGS_BARK.replace("\t0\t", "\t_\t"), NO_HEAD, 5),
            (DOGS_BARK.replace("2\tbark", "3\tbark"), OUT_OF_ORDER, 5),
            (DOGS_BARK.replace("\t_\tVERB\t_\t_", ""), NOT_A_WORD_LINE, 5),
            (long, TOO_LONG, 2004),
        ] {
            let text = format!("{DOGS_BARK}\n{bad}\n{DOGS_BARK}");
            let (sentences, tally) = lemmas(text, Heads::Required).unwrap();
            assert_eq!((sentences.len(), tally.skipped_sentences), (2, 1));
            let skipped = &tally.skips().as_slice()[0];
            assert_eq!((&*skipped.reason, skipped.first_line), (reason, line));
        }
    }

    #[test]
    fn a_file_of_another_kind_is_explained() {
        let tagged = DOGS_BARK.replace("\t0\t", "\t_\t").replace("\t2\t", "\t_\t");
        assert_eq!(lemmas(tagged.clone(), Heads::Ignored).unwrap().0, ["dog bark"]);
        for (text, cause) in [
            (tagged, "line 1: a word without a HEAD"),
            ("Dogs bark.\n".to_owned(), "line 1: a line without CoNLL-U's"),
            ("Dogs bark.\n".repeat(200_000), "this is not CoNLL-U"),
            (DOGS_BARK.to_owned() + "\n" + &"Dogs bark.\n".repeat(9), "too many to skip"),
            (String::new(), "no sentences"),
        ] {
            let error = lemmas(text, Heads::Required).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
