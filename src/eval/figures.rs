//! An index's answers, scored against gold.

use serde::Serialize;

use super::gold::Judgments;
use super::{Agreement, Gold, Hits, Verdicts};
use crate::lang::Tokenizer;
use crate::parallel::try_map_in_order;
use crate::{Index, QueryOptions, Result, Searcher};

/// The rows of a list in which a gold substitute is a hit, unless the caller says otherwise.
const HIT_DEPTH: usize = 5;

/// The rows of a list in which a rated pair is looked for, unless the caller says otherwise.
const RATED_DEPTH: usize = 100;

const QUERIES_PER_TASK: usize = 64;

/// The figures for one [`Gold`] file.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Figures {
    /// For gold substitutes.
    Substitutes {
        /// Each phrase asked on its own.
        alone: Hits,
        /// Each phrase that has a context, asked with it. `None` if there is none, or if the
        /// ranking takes none.
        in_context: Option<Hits>,
    },
    /// For rated pairs.
    Ratings(Agreement),
    /// For a filled sheet.
    Sheet(Verdicts),
}

impl Index {
    /// Scores the answers that `options` give against `gold`.
    ///
    /// `depth` takes the place of [`QueryOptions::top`]. The default is 5 for substitutes, and 100
    /// for rated pairs.
    pub fn evaluate(
        &self,
        gold: &Gold,
        options: &QueryOptions,
        depth: Option<usize>,
    ) -> Result<Figures> {
        let to_depth = |default| QueryOptions { top: depth.unwrap_or(default), ..options.clone() };
        Ok(match &gold.judgments {
            Judgments::Substitutes(items) => {
                let (alone, in_context) = self.hits(&gold.path, items, &to_depth(HIT_DEPTH))?;
                Figures::Substitutes { alone, in_context }
            }
            Judgments::Ratings(pairs) => {
                Figures::Ratings(self.agreement(pairs, to_depth(RATED_DEPTH))?)
            }
            Judgments::Sheet(sheet) => Figures::Sheet(sheet.verdicts()),
        })
    }

    /// What an answer is compared with gold by: the same for any case, spacing and apostrophe.
    pub(super) fn plain_key(&self, text: &str) -> String {
        let mut key = String::new();
        Tokenizer::new(&self.manifest().language, false).key(text, &mut key);
        key
    }

    /// Maps `questions` through `ask` on all cores, in order.
    pub(super) fn ask_each<Question: Sync, Answer: Send>(
        &self,
        questions: &[Question],
        options: &QueryOptions,
        ask: impl Fn(&mut Searcher, &Question) -> Result<Answer> + Sync,
    ) -> Result<Vec<Answer>> {
        let mut answers = Vec::new();
        try_map_in_order(
            questions.chunks(QUERIES_PER_TASK),
            || self.searcher(options),
            |searcher, questions| questions.iter().map(|one| ask(searcher, one)).collect(),
            |more: Vec<_>| {
                answers.extend(more);
                Ok(())
            },
        )?;
        Ok(answers)
    }
}
