//! A user's sentence, as words of the index.

use std::borrow::Cow;
use std::ops::Range;

use crate::index::{Phrasebook, Tables, lm};
use crate::lang::{Occurrence, Tokens, WordId};
use crate::store::Checked;

/// A sentence's tokens, and what the index knows of each.
#[derive(Clone, Default)]
pub(crate) struct Sentence {
    pub tokens: Tokens,
    /// `None` for a word that the corpus lacks.
    pub ids: Vec<Option<WordId>>,
    /// All in capitals, so that a capital says nothing.
    pub is_shouted: bool,
    pub(super) has_curly_apostrophes: bool,
    /// Empty without a language model.
    pub(super) model_words: Vec<lm::Word>,
}

impl Sentence {
    pub fn load(&mut self, tables: &Tables, text: &str) -> Checked<()> {
        let Phrasebook { tokenizer, vocabulary, .. } = &tables.phrasebook;
        tokenizer.tokenize(text, &mut self.tokens);
        let in_capitals = self.tokens.texts().filter(|token| token.starts_with(char::is_uppercase));
        self.is_shouted = !text.contains(char::is_lowercase) && in_capitals.count() > 2;
        self.has_curly_apostrophes = text.contains('’');
        if self.is_shouted {
            let usual = self.tokens.texts().map(|token| vocabulary.find_usual(token));
            self.ids = usual.collect::<Checked<_>>()?;
        } else {
            vocabulary.find_sentence(&self.tokens, &mut self.ids)?;
        }

        self.model_words.clear();
        match &tables.language_model {
            // It may know words that the corpus lacks.
            Some(model) if model.is_imported() => {
                self.model_words = model.sentence(vocabulary, &self.tokens)?;
            }
            Some(model) => {
                for id in &self.ids {
                    let word = id.map(|id| model.word(vocabulary, id)).transpose()?;
                    self.model_words.push(word.unwrap_or(lm::Word::UNKNOWN));
                }
            }
            None => {}
        }
        Ok(())
    }

    /// Loads the sentence of an occurrence, and returns the tokens of its phrase.
    pub fn load_around(&mut self, tables: &Tables, found: &Occurrence) -> Checked<Range<usize>> {
        // The spaces give the phrase tokens of its own.
        let Occurrence { before, phrase, after } = found;
        self.load(tables, &format!("{before} {phrase} {after}"))?;
        let (start, end) = (before.len() + 1, before.len() + 1 + phrase.len());
        let first = self.tokens.iter().take_while(|token| token.span.end <= start).count();
        let len = self.tokens.iter().skip(first).take_while(|token| token.span.start < end).count();
        Ok(first..first + len)
    }

    /// Whether the token at `at` would have a capital whatever word it were.
    pub fn starts_at(&self, at: usize) -> bool {
        let mut before = (0..at).rev().map(|at| self.tokens.get(at).text);
        let is_end = |token: &str| matches!(token, "." | "!" | "?");
        before
            .find(|token| is_end(token) || token.contains(char::is_alphanumeric))
            .is_none_or(is_end)
    }

    /// `phrase`, which begins at token `first`, without the capitals that only the sentence gave it.
    pub fn in_own_case<'p>(
        &self,
        tables: &Tables,
        first: usize,
        phrase: &'p str,
    ) -> Checked<Cow<'p, str>> {
        if let Some(&Some(id)) = self.ids.get(first)
            && let Some(rest) = phrase.trim_start().strip_prefix(self.tokens.get(first).text)
            && (self.is_shouted || self.starts_at(first))
        {
            return Ok(format!("{}{rest}", tables.vocabulary().word(id)?).into());
        }
        Ok(phrase.into())
    }
}
