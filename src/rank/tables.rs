//! The parts of an index that the ranking reads.

use super::Scope;
use super::lists::Lists;
use crate::index::graph::{Graph, Keys, PhraseId};
use crate::index::words::Associates;
use crate::index::words::Words;
use crate::lang::{Vocabulary, WordId};
use crate::store::Checked;

/// A view of an open index, or of one that is being built.
#[derive(Clone, Copy)]
pub(crate) struct Tables<'a> {
    /// The source language's code, without a region or script.
    pub base_language: &'a str,
    pub graph: &'a Graph,
    pub keys: &'a Keys,
    pub vocabulary: &'a Vocabulary,
    /// By [`LanguageId`](crate::index::graph::LanguageId).
    pub pivot_vocabularies: &'a [Vocabulary],
    pub words: &'a Words,
    /// `None` without the corpus' text.
    pub associates: Option<&'a Associates>,
    /// The lists that are finished.
    pub lists: Option<&'a Lists>,
    /// The scope of a query without options, and so of those lists.
    pub default_scope: &'a Scope,
}

impl Tables<'_> {
    /// The phrase with these words, or else the usual one that differs from it in case or spacing.
    pub fn find(&self, words: &[WordId], key: &mut String) -> Checked<Option<PhraseId>> {
        key.clear();
        self.vocabulary.key(words.iter().copied(), key)?;
        let Some(usual) = self.keys.find(key)? else { return Ok(None) };
        for id in usual..=self.graph.phrases.last_variant(usual)? {
            if self.graph.phrases.get(id)?.words.eq(words.iter().copied()) {
                return Ok(Some(id));
            }
        }
        Ok(Some(usual))
    }
}
