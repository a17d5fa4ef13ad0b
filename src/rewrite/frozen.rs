//! What a rewrite must leave alone.

use std::ops::Range;

use super::roles::{Role, Roles};
use crate::index::Index;
use crate::query::context::{Finder, Sentence};
use crate::store::Checked;
use crate::text::WordId;

/// A word at a sentence's start may be a name if the corpus has it as one this often, for each
/// time that it has the ordinary word.
const NAME_SHARE: f64 = 0.1;

/// What opens and closes markup or a placeholder.
const ENCLOSURES: [(char, char); 4] = [('{', '}'), ('<', '>'), ('[', ']'), ('`', '`')];

/// ASCII text without spaces is an address, a path or code if it has one of these.
const CODE_MARKS: [char; 10] = ['/', '\\', '@', '_', '#', '$', '%', '=', '&', '|'];

/// Marks the tokens of one sentence at a time, reusing its memory.
pub(super) struct Frozen<'a> {
    index: &'a Index,
    protected: Finder,
    /// Whether each byte of the sentence is protected or code.
    bytes: Vec<bool>,
}

impl<'a> Frozen<'a> {
    pub fn new(index: &'a Index, protected: &[String]) -> Self {
        let protected = Finder::new(&index.manifest().language, protected);
        Self { index, protected, bytes: Vec::new() }
    }

    /// The words of `sentence`, with `None` for each that must stay.
    pub fn free_words(
        &mut self,
        text: &str,
        sentence: &Sentence,
        roles: &mut Roles,
    ) -> Checked<Vec<Option<WordId>>> {
        self.bytes.clear();
        self.bytes.resize(text.len(), false);
        self.protected.find_all(text, |_, found| self.bytes[found.bytes()].fill(true));
        code_in(text).for_each(|span| self.bytes[span].fill(true));

        let mut words = sentence.ids.clone();
        for (at, word) in words.iter_mut().enumerate() {
            if let Some(id) = *word
                && (self.bytes[sentence.tokens.get(at).span].contains(&true)
                    || roles.of(id)? == Role::Fixed
                    || self.is_written_as_name(sentence, at, id, roles)?)
            {
                *word = None;
            }
        }
        Ok(words)
    }

    /// Whether the sentence gives a capital to a word that has none of its own: "Mr Brown".
    fn is_written_as_name(
        &self,
        sentence: &Sentence,
        at: usize,
        id: WordId,
        roles: &Roles,
    ) -> Checked<bool> {
        let (Sentence { tokens, is_shouted, .. }, vocabulary) = (sentence, &self.index.vocabulary);
        let written = tokens.get(at).text;
        if *is_shouted || !written.contains(char::is_uppercase) || written == vocabulary.word(id)? {
            return Ok(false);
        }
        let next = if at + 1 < tokens.len() { tokens.get(at + 1).text } else { "" };
        let as_name = vocabulary.find(written)?.map_or(Ok(0), |name| vocabulary.count(name))?;
        let is_often_a_name = as_name as f64 > vocabulary.count(id)? as f64 * NAME_SHARE;
        let has_inner_capital = written.chars().skip(1).any(char::is_uppercase);
        // The length leaves out "I".
        let precedes_name =
            !roles.capitalises_nouns && next.len() > 1 && next.starts_with(char::is_uppercase);
        Ok(!sentence.starts_at(at) || has_inner_capital || precedes_name || is_often_a_name)
    }
}

/// The bytes of markup, placeholders, addresses and code. Spans may overlap.
fn code_in(text: &str) -> impl Iterator<Item = Range<usize>> {
    let enclosed = ENCLOSURES.into_iter().flat_map(|marks| enclosed_by(marks, text));
    enclosed.chain(ascii_runs(text).filter(|run| is_code(&text[run.clone()])))
}

/// Each span from an opening mark to the next closing one, with both.
fn enclosed_by((open, close): (char, char), text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + text[end..].find(open)?;
        let inside = start + open.len_utf8();
        end = inside + text[inside..].find(close)? + close.len_utf8();
        Some(start..end)
    })
}

/// The runs of ASCII without spaces, some of them empty.
fn ascii_runs(text: &str) -> impl Iterator<Item = Range<usize>> {
    let ends_run = |c: char| !c.is_ascii_graphic();
    text.split_inclusive(ends_run).scan(0, move |next, piece| {
        let start = std::mem::replace(next, *next + piece.len());
        Some(start..start + piece.trim_end_matches(ends_run).len())
    })
}

/// Also for a call, a `:placeholder` and a `--flag`.
fn is_code(run: &str) -> bool {
    run.contains(CODE_MARKS) || run.contains("()") || run.starts_with([':', '-']) && run.len() > 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_is_told_from_prose() {
        let text = "Sée {user name}, <b>help</b> or `run it` at http://a.org/big-problem, %(count)s \
                    times (quickly); mail me@a.org: 1 < 2 --force.";
        let code: Vec<_> = code_in(text).map(|span| &text[span]).collect();
        let enclosed = ["{user name}", "<b>", "</b>", "`run it`"];
        let runs =
            ["<b>help</b>", "http://a.org/big-problem,", "%(count)s", "me@a.org:", "--force."];
        assert_eq!(code, [&enclosed[..], &runs].concat());
    }
}
