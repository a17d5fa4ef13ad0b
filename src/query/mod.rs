//! What the answer is for a phrase, or for a sentence.

pub(crate) mod context;
mod explain;
mod lookup;
mod missing;
mod options;
mod pivots;
mod ranking;
mod reasons;

pub use explain::{Explanation, SharedPivot, Signal};
pub(crate) use lookup::Lookup;
pub use missing::{Missing, Reason};
pub use options::{Foreign, MAX_TOP, QueryOptions, Rank};
pub(crate) use ranking::Ranking;
use serde::Serialize;

use crate::index::Index;
use crate::index::graph::PhraseId;
use crate::rank::{Ranked, Relation, Relations};
use crate::store::Checked;
use crate::{Error, Result};

/// Another way to say a phrase.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Paraphrase {
    /// In the corpus' usual spelling.
    pub text: String,
    /// The chance that it is right, from 0 to 1. For [`Rank::Probability`] it is the probability,
    /// and `dirt` and `cotrain` have scales of their own.
    pub score: f32,
    /// p(e2|e1). For `dirt` and `cotrain`, the pair's share of its phrase's scores.
    pub probability: f32,
    /// How it stands to the phrase.
    pub relation: Relation,
    /// Present if [`QueryOptions::explain`] asked for it.
    #[serde(flatten)]
    pub explanation: Option<Box<Explanation>>,
    #[serde(skip)]
    pub(crate) id: PhraseId,
}

impl Index {
    /// The best paraphrases of `phrase`, whose case and spacing don't matter.
    ///
    /// For options, or for many queries in a row, use a [`Searcher`].
    pub fn query(&self, phrase: &str) -> Result<Vec<Paraphrase>> {
        let mut searcher = self.searcher(&QueryOptions::default())?;
        searcher.query(phrase)?;
        Ok(searcher.answer.paraphrases)
    }

    /// Prepares for queries with `options`.
    ///
    /// # Errors
    ///
    /// If an option names a language that the index lacks, or has no meaning for its method.
    pub fn searcher(&self, options: &QueryOptions) -> Result<Searcher<'_>> {
        Ok(Searcher {
            index: self,
            options: options.clone(),
            lookup: Lookup::new(self),
            ranking: Ranking::new(self, options)?,
            answer: Answer::new(self, options.rank),
            context: context::Workspace::new(self),
        })
    }

    /// The error for a flag that only an index made by pivoting can honour.
    pub(crate) fn meaningless(&self, flag: &str) -> Error {
        let method = self.manifest().method;
        Error::Request(format!(
            "{flag} has no meaning for an index made by `{method}`; leave it out"
        ))
    }
}

/// Answers queries with fixed options, and reuses its memory between them. Make one per thread.
pub struct Searcher<'a> {
    index: &'a Index,
    options: QueryOptions,
    lookup: Lookup<'a>,
    ranking: Ranking<'a>,
    answer: Answer<'a>,
    context: context::Workspace<'a>,
}

impl Searcher<'_> {
    /// The paraphrases of `phrase`, best first. If there are none, [`Self::why_missing`] says why.
    pub fn query(&mut self, phrase: &str) -> Result<&[Paraphrase]> {
        match self.index.checked(self.lookup.find_query(phrase))? {
            Some(phrase) => self.answer_for(phrase),
            None => Ok(&[]),
        }
    }

    #[inline]
    pub(crate) fn answer_for(&mut self, phrase: PhraseId) -> Result<&[Paraphrase]> {
        let Self { index, options, ranking, answer, .. } = self;
        let paraphrases =
            index.checked(ranking.list(phrase).and_then(|rows| answer.spell(phrase, rows)))?;
        if options.explain {
            index.checked(explain::explain(index, ranking, phrase, paraphrases))?;
        }
        Ok(paraphrases)
    }
}

/// The paraphrases of the latest query, and spare ones whose strings are kept for the next.
struct Answer<'a> {
    index: &'a Index,
    rank: Rank,
    /// `None` for an index without pivots, which stores whether each row is sure.
    relations: Option<Relations<'a>>,
    paraphrases: Vec<Paraphrase>,
}

impl<'a> Answer<'a> {
    fn new(index: &'a Index, rank: Rank) -> Self {
        let relations = index.manifest().pivoting.is_some().then(|| Relations::new(index.tables()));
        Self { index, rank, relations, paraphrases: Vec::new() }
    }

    #[inline]
    fn spell(&mut self, phrase: PhraseId, rows: &[Ranked]) -> Checked<&mut [Paraphrase]> {
        let Index { graph, vocabulary, .. } = self.index;
        graph.phrases.warm(rows.iter().map(|row| row.phrase));
        if self.paraphrases.len() < rows.len() {
            self.paraphrases.resize_with(rows.len(), Paraphrase::default);
        }
        let own_words = graph.phrases.get(phrase)?.words;
        for (row, (paraphrase, &Ranked { phrase: id, score, probability })) in
            self.paraphrases.iter_mut().zip(rows).enumerate()
        {
            let words = graph.phrases.get(id)?.words;
            (paraphrase.id, paraphrase.score, paraphrase.probability) = (id, score, probability);
            paraphrase.text.clear();
            vocabulary.spell(words, &mut paraphrase.text)?;
            paraphrase.relation = match &mut self.relations {
                Some(relations) => {
                    // The plain formula gives no chance of being right.
                    let chance = if self.rank == Rank::Best { score } else { 0.0 };
                    relations.between(own_words, words)?.unwrap_or(Relation::by_chance(chance))
                }
                None if self.index.is_sure(phrase, row)? => Relation::Equivalent,
                None => Relation::Related,
            };
        }
        Ok(&mut self.paraphrases[..rows.len()])
    }
}
