//! The tables of an index that was made by pivoting.

use itertools::Itertools;

use super::examples::Sentences;
use super::graph::{Edge, Graph, PhraseId, Pivot};
use super::lists::{FINGERPRINT, List, Lists, StoredRows};
use super::lm::LanguageModel;
use super::manifest::Pivoting;
use super::phrasebook::Phrasebook;
use super::words::Words;
use crate::lang::Vocabulary;
use crate::store::{Checked, Damaged, Sections};

/// The name of a pivot language's vocabulary.
pub(crate) fn pivot_words(language: usize) -> String {
    format!("pivot-{language}")
}

/// All that the ranking reads, from a file or from a build that is under way.
pub(crate) struct Tables {
    pub pivoting: Pivoting,
    pub phrasebook: Phrasebook,
    pub graph: Graph,
    /// By [`LanguageId`](super::graph::LanguageId).
    pub pivot_vocabularies: Vec<Vocabulary>,
    pub words: Words,
    /// `None` until they are made, or if another ranking made them.
    pub lists: Option<Lists>,
    pub language_model: Option<LanguageModel>,
    /// `None` unless the build kept examples.
    pub sentences: Option<Sentences>,
}

impl Tables {
    pub fn open(sections: &Sections, language: &str, pivoting: &Pivoting) -> Checked<Self> {
        let lists = (pivoting.ranking == FINGERPRINT).then(|| Lists::open(sections)).transpose()?;
        Ok(Self { lists, ..Self::without_lists(sections, language, pivoting)? })
    }

    pub fn without_lists(
        sections: &Sections,
        language: &str,
        pivoting: &Pivoting,
    ) -> Checked<Self> {
        let phrasebook = Phrasebook::open(sections, language, pivoting.verbatim)?;
        Ok(Self {
            pivoting: pivoting.clone(),
            graph: Graph::open(sections)?,
            pivot_vocabularies: (0..pivoting.languages.len())
                .map(|at| Vocabulary::open(sections, &pivot_words(at)))
                .collect::<Checked<_>>()?,
            words: Words::open(sections, &phrasebook.vocabulary)?,
            lists: None,
            sentences: (pivoting.examples > 0).then(|| Sentences::open(sections)).transpose()?,
            language_model: LanguageModel::open(sections)?,
            phrasebook,
        })
    }

    /// The source language's words.
    #[inline]
    pub fn vocabulary(&self) -> &Vocabulary {
        &self.phrasebook.vocabulary
    }

    #[inline]
    pub fn finished_list(&self, phrase: PhraseId) -> Checked<Option<List<StoredRows<'_>>>> {
        self.lists.as_ref().map_or(Ok(None), |lists| lists.get(phrase))
    }

    /// The edges to the `limit` most frequent pivots of a phrase, in that order.
    pub fn main_pivots(
        &self,
        phrase: PhraseId,
        limit: usize,
    ) -> Checked<impl Iterator<Item = Edge>> {
        Ok(self.graph.pivots_of(phrase)?.k_smallest_by(limit, Edge::by_count))
    }

    /// The words of the language that `pivot` is in.
    #[inline]
    pub fn vocabulary_of(&self, pivot: &Pivot) -> Checked<&Vocabulary> {
        self.pivot_vocabularies.get(usize::from(pivot.language)).ok_or(Damaged)
    }

    /// The code of a pivot's language, and the pivot as people write it.
    pub fn spell_pivot(&self, pivot: &Pivot) -> Checked<(&str, String)> {
        let mut text = String::new();
        self.vocabulary_of(pivot)?.spell(pivot.words, &mut text)?;
        Ok((&self.pivoting.languages[usize::from(pivot.language)], text))
    }
}
