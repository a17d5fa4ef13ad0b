//! Reads CoNLL-U: tagged, and perhaps parsed, sentences with a line for each word.

mod batches;
mod parser;
#[cfg(test)]
mod tests;

use std::path::Path;

use self::batches::Batches;
use super::file::{BadLines, LineBlock, Skips};
use crate::parallel::map_in_order;
use crate::{Error, Result};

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
    /// The range line that starts at this word.
    range: Option<WordRange<'a>>,
}

/// A line such as `1-2 du`, which gives the written form of the words "de" and "le".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct WordRange<'a> {
    /// The IDs of its first word and of its last.
    ids: [usize; 2],
    form: &'a str,
    misc: &'a str,
}

impl Token<'_> {
    /// Whether the features include `feature`, such as `Number=Plur`.
    pub fn has(&self, feature: &str) -> bool {
        self.features.split('|').any(|own| own == feature)
    }
}

/// A token as the original text had it, and the one or more words that it holds.
pub(crate) struct Written<'a> {
    pub form: &'a str,
    pub words: &'a [Token<'a>],
    pub space_after: bool,
}

/// The tokens of a sentence as they were written. A range that does not fit its words is ignored.
pub(crate) fn as_written<'a>(mut rest: &'a [Token<'a>]) -> impl Iterator<Item = Written<'a>> {
    std::iter::from_fn(move || {
        let word = rest.first()?;
        let (form, misc, len) = match word.range {
            Some(WordRange { ids: [first, last], form, misc })
                if first < last && last - first < rest.len() && !matches!(form, "" | "_") =>
            {
                (form, misc, last - first + 1)
            }
            _ => (word.form, word.misc, 1),
        };
        let space_after = !misc.split('|').any(|note| note == "SpaceAfter=No");
        Some(Written { form, words: rest.split_off(..len)?, space_after })
    })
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
pub(crate) struct FileCounts {
    pub sentences: u64,
    pub words: u64,
    pub has_lemmas: bool,
    bad_lines: BadLines,
}

impl FileCounts {
    /// The lines for which sentences were skipped.
    pub fn skips(&self) -> &Skips {
        self.bad_lines.skips()
    }

    fn merge(&mut self, other: &Self) {
        self.sentences += other.sentences;
        self.words += other.words;
        self.has_lemmas |= other.has_lemmas;
        self.bad_lines.merge(&other.bad_lines);
    }
}

/// Whether the first line that is no comment and not blank looks like a sentence's first word.
pub(crate) fn is_conllu<'a>(lines: impl IntoIterator<Item = &'a str>) -> bool {
    let first = lines.into_iter().find(|line| parser::has_content(line));
    first.is_some_and(|line| line.starts_with('1') && parser::columns(line).is_some())
}

/// Parses the `blocks` of the file at `path` on all threads. `visit` gathers consecutive sentences,
/// never empty ones, into a `B`, and `sink` gets those in order. Where one `B` ends is arbitrary.
///
/// Comments and empty nodes are passed over, and ranges show only in [`as_written`]. A sentence
/// with a bad line is skipped and counted; too many bad lines, or no good sentence, is an error.
pub(crate) fn read<B: Default + Send>(
    path: &Path,
    blocks: impl Iterator<Item = Result<LineBlock>> + Send,
    heads: Heads,
    visit: impl Fn(&mut B, &[Token]) + Sync,
    mut sink: impl FnMut(B) -> Result<()> + Send,
) -> Result<FileCounts> {
    let mut batches = Batches::new(path, blocks);
    let mut total = FileCounts::default();
    map_in_order(
        std::iter::from_fn(|| batches.next_batch().transpose()),
        || (),
        |(), batch| {
            let mut gathered = B::default();
            let counts = parser::parse(batch?.lines(), heads, |words| visit(&mut gathered, words));
            Ok((gathered, counts))
        },
        |(gathered, counts)| {
            total.merge(&counts);
            sink(gathered)
        },
    )?;
    if total.sentences == 0 {
        let first = total.skips().as_slice().first();
        let found = first.map_or("no sentences", |skipped| &skipped.reason);
        let line = first.map(|skipped| skipped.first_line);
        return Err(Error::input(path, line, format!("{found}; {REMEDY}")));
    }
    total.bad_lines.check(path)?;
    Ok(total)
}
