//! What a rewrite must leave alone.

use super::roles::{Role, Roles};
use crate::index::Tables;
use crate::lang::markup::protected_spans;
use crate::lang::{Finder, Vocabulary, WordId};
use crate::rank::context::Sentence;
use crate::store::Checked;

/// A word at a sentence's start may be a name if the corpus has it as one this often, for each
/// time that it has the ordinary word.
const NAME_SHARE: f64 = 0.1;

/// Marks the tokens of one sentence at a time, reusing its memory.
pub(super) struct Frozen<'a> {
    vocabulary: &'a Vocabulary,
    protected: Finder,
    /// Whether each byte of the sentence is protected or code.
    bytes: Vec<bool>,
}

impl<'a> Frozen<'a> {
    pub fn new(tables: &'a Tables, protected: &[String]) -> Self {
        let protected = Finder::new(&tables.phrasebook.language, protected);
        Self { vocabulary: tables.vocabulary(), protected, bytes: Vec::new() }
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
        protected_spans(text).for_each(|span| self.bytes[span].fill(true));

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
        let (Sentence { tokens, is_shouted, .. }, vocabulary) = (sentence, self.vocabulary);
        let written = tokens.get(at).text;
        if *is_shouted || !written.contains(char::is_uppercase) || written == vocabulary.word(id)? {
            return Ok(false);
        }
        let next = if at + 1 < tokens.len() { tokens.get(at + 1).text } else { "" };
        let as_name = vocabulary.find(written)?.map_or(Ok(0), |name| vocabulary.count(name))?;
        let is_often_a_name = as_name as f64 > vocabulary.count(id)? as f64 * NAME_SHARE;
        let has_inner_capital = written.chars().skip(1).any(char::is_uppercase);
        // The length leaves out "I".
        let precedes_name = !roles.profile.capitalises_nouns
            && next.len() > 1
            && next.starts_with(char::is_uppercase);
        Ok(!sentence.starts_at(at) || has_inner_capital || precedes_name || is_often_a_name)
    }
}
