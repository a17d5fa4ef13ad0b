//! What the answer is for a phrase, or for a sentence.

pub(crate) mod context;
mod explain;
mod lookup;
mod missing;
mod options;
mod pivots;
mod ranking;

pub use explain::{Explanation, SharedPivot, Signal};
pub(crate) use lookup::Lookup;
pub use missing::{Missing, Reason};
pub use options::{Foreign, MAX_TOP, QueryOptions, Rank};
pub(crate) use ranking::Ranking;
use serde::Serialize;

use crate::graph::PhraseId;
use crate::index::Index;
use crate::paraphrase::Ranked;
use crate::store::Checked;
use crate::{Error, Result};

/// Another way to say a phrase.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Paraphrase {
    /// In the corpus' usual spelling.
    pub text: String,
    /// Orders a list, higher first, and is comparable between phrases.
    pub score: f32,
    /// p(e2|e1). For `dirt` and `cotrain`, the pair's share of its phrase's scores.
    pub probability: f32,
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
            answer: Answer::default(),
            context: context::Workspace::default(),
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
    answer: Answer,
    context: context::Workspace,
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
            index.checked(ranking.list(phrase).and_then(|rows| answer.spell(index, rows)))?;
        if options.explain {
            index.checked(explain::explain(index, ranking, options.rank, phrase, paraphrases))?;
        }
        Ok(paraphrases)
    }
}

/// The paraphrases of the latest query, and spare ones whose strings are kept for the next.
#[derive(Default)]
struct Answer {
    paraphrases: Vec<Paraphrase>,
}

impl Answer {
    #[inline]
    fn spell(&mut self, index: &Index, rows: &[Ranked]) -> Checked<&mut [Paraphrase]> {
        index.graph.warm_phrases(rows.iter().map(|row| row.phrase));
        if self.paraphrases.len() < rows.len() {
            self.paraphrases.resize_with(rows.len(), Paraphrase::default);
        }
        for (paraphrase, &Ranked { phrase, score, probability }) in
            self.paraphrases.iter_mut().zip(rows)
        {
            (paraphrase.id, paraphrase.score, paraphrase.probability) =
                (phrase, score, probability);
            paraphrase.text.clear();
            index.spell(phrase, &mut paraphrase.text)?;
        }
        Ok(&mut self.paraphrases[..rows.len()])
    }
}
