//! What a rewrite must leave alone.

use std::ops::Range;

use crate::index::Index;
use crate::paraphrase::Word;
use crate::query::Lookup;
use crate::query::context::{Finder, Sentence};
use crate::store::{Checked, Damaged};

/// What opens and closes markup or a placeholder.
const ENCLOSURES: [(char, char); 4] = [('{', '}'), ('<', '>'), ('[', ']'), ('`', '`')];

/// ASCII text without spaces is an address, a path or code if it has one of these.
const CODE_MARKS: [char; 10] = ['/', '\\', '@', '_', '#', '$', '%', '=', '&', '|'];

/// Marks the tokens of one sentence at a time, reusing its memory.
pub(super) struct Frozen<'a> {
    index: &'a Index,
    protected: Finder,
    lookup: Lookup<'a>,
    /// Whether each byte of the sentence is protected or code.
    bytes: Vec<bool>,
}

impl<'a> Frozen<'a> {
    pub fn new(index: &'a Index, protected: &[String]) -> Self {
        let protected = Finder::new(&index.manifest().language, protected);
        Self { index, protected, lookup: Lookup::new(index), bytes: Vec::new() }
    }

    /// Replaces the contents of `words` with those of `sentence`: `None` for each that must stay.
    pub fn free_words(
        &mut self,
        text: &str,
        sentence: &Sentence,
        words: &mut Vec<Option<Word>>,
    ) -> Checked<()> {
        self.bytes.clear();
        self.bytes.resize(text.len(), false);
        self.protected.find_all(text, |_, found| self.bytes[found.bytes()].fill(true));
        code_in(text).for_each(|span| self.bytes[span].fill(true));

        words.clear();
        for (at, id) in sentence.ids.iter().enumerate() {
            let is_covered = self.bytes[sentence.tokens.get(at).span].contains(&true);
            let word = id.filter(|_| !is_covered).map(|id| self.index.words.get(id)).transpose()?;
            words.push(match word {
                Some(word)
                    if !self.stays(word)? && !self.is_written_as_name(sentence, at, word)? =>
                {
                    Some(word)
                }
                _ => None,
            });
        }
        Ok(())
    }

    /// Whether an edit may bring these words in.
    pub fn admits(&mut self, words: &[Word]) -> Checked<bool> {
        words.iter().try_fold(true, |so_far, &word| Ok(so_far && !self.stays(word)?))
    }

    /// Whether a word is of a kind that no edit may take away or bring in.
    fn stays(&mut self, word: Word) -> Checked<bool> {
        let text = self.index.vocabulary.word(word.id)?;
        Ok(word.is(Word::PUNCTUATION | Word::NUMBER | Word::NEGATION)
            || text.contains(char::is_numeric)
            || text.contains(char::is_uppercase) && !self.is_common_noun(text)?)
    }

    /// Whether the sentence gives a capital to a word that has none of its own: "Mr Brown".
    fn is_written_as_name(&self, sentence: &Sentence, at: usize, word: Word) -> Checked<bool> {
        let Sentence { tokens, is_shouted, .. } = sentence;
        let written = tokens.get(at).text;
        if *is_shouted
            || !written.contains(char::is_uppercase)
            || written == self.index.vocabulary.word(word.id)?
        {
            return Ok(false);
        }
        let begins_name = !capitalises_nouns(self.index)
            && tokens
                .texts()
                .nth(at + 1)
                .is_some_and(|next| next.len() > 1 && next.starts_with(char::is_uppercase));
        Ok(!sentence.starts_at(at)
            || begins_name
            || written.chars().skip(1).any(char::is_uppercase))
    }

    /// Where all nouns have a capital, a name is one whose usual translation has a capital too.
    fn is_common_noun(&mut self, word: &str) -> Checked<bool> {
        let Index { graph, pivot_vocabularies, .. } = self.index;
        if !capitalises_nouns(self.index) {
            return Ok(false);
        }
        let Some(phrase) = self.lookup.find(word)? else { return Ok(false) };
        let usual = graph.pivots_of(phrase)?.max_by(|a, b| a.tally.count.total_cmp(&b.tally.count));
        let Some(pivot) = usual.map(|edge| graph.pivot(edge.to)).transpose()? else {
            return Ok(false);
        };
        let vocabulary = pivot_vocabularies.get(usize::from(pivot.language)).ok_or(Damaged)?;
        let mut translation = String::new();
        vocabulary.spell(pivot.words, &mut translation)?;
        Ok(!translation.contains(char::is_uppercase))
    }
}

fn capitalises_nouns(index: &Index) -> bool {
    let primary = index.manifest().language.split(['-', '_']).next().unwrap_or_default();
    ["de", "deu", "ger", "lb", "ltz"].iter().any(|code| code.eq_ignore_ascii_case(primary))
}

/// The bytes of markup, placeholders, addresses and code. Spans may overlap.
fn code_in(text: &str) -> impl Iterator<Item = Range<usize>> {
    let enclosed = ENCLOSURES.into_iter().flat_map(move |(open, close)| {
        let mut done = 0;
        std::iter::from_fn(move || {
            let start = done + text[done..].find(open)?;
            done = start + 2 + text[start + 1..].find(close)?;
            Some(start..done)
        })
    });
    let mut start = 0;
    let runs = text.split_inclusive(|c: char| !c.is_ascii_graphic()).filter_map(move |piece| {
        let run = piece.trim_end_matches(|c: char| !c.is_ascii_graphic());
        let span = start..start + run.len();
        start += piece.len();
        (run.contains(CODE_MARKS)
            || run.contains("()")
            || run.starts_with([':', '-']) && run.len() > 1)
            .then_some(span)
    });
    enclosed.chain(runs)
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
