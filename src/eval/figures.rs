//! An index's answers, scored against gold.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::Serialize;

use super::gold::{Item, Judgments, RatedPair};
use super::{Gold, Verdicts};
use crate::parallel::map_in_order;
use crate::{Error, Index, QueryOptions, Result, Searcher};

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

/// How often lists hold a gold substitute. Every share is of all items, answered or not.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Hits {
    /// The rows of the gold file that were asked.
    pub items: usize,
    /// The rows of each list that count.
    pub depth: usize,
    /// The share with a gold substitute first, without the cut-off: P@1.
    pub first: f64,
    /// The share with one among the first [`Self::depth`], without the cut-off.
    pub any: f64,
    /// As [`Self::any`], for the lists as a query shows them.
    pub any_shown: f64,
    /// The share for which a query shows anything.
    pub answered: f64,
}

/// How well scores agree with ratings.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Agreement {
    /// The rated pairs.
    pub pairs: usize,
    /// The rows of each list that were searched, without the cut-off.
    pub depth: usize,
    /// The pairs that were found there.
    pub found: usize,
    /// Spearman's correlation over those. `None` if they are too few, or all alike.
    pub rho: Option<f64>,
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
        match &gold.judgments {
            Judgments::Substitutes(items) => {
                let options = to_depth(HIT_DEPTH);
                let takes_context = self.check_takes_context(options.rank).is_ok();
                let placed = items
                    .iter()
                    .filter(|item| takes_context && !item.context.is_empty())
                    .collect_vec();
                let hits =
                    |items: &[&Item], in_context| self.hits(gold, items, &options, in_context);
                Ok(Figures::Substitutes {
                    alone: hits(&items.iter().collect_vec(), false)?,
                    in_context: (!placed.is_empty()).then(|| hits(&placed, true)).transpose()?,
                })
            }
            Judgments::Ratings(pairs) => {
                self.agreement(pairs, to_depth(RATED_DEPTH)).map(Figures::Ratings)
            }
            Judgments::Sheet(sheet) => Ok(Figures::Sheet(sheet.verdicts())),
        }
    }

    fn hits(
        &self,
        gold: &Gold,
        items: &[&Item],
        options: &QueryOptions,
        in_context: bool,
    ) -> Result<Hits> {
        let rows_right = |searcher: &mut Searcher, item: &&Item| {
            let answer = match in_context {
                true => searcher.query_in_context(&item.phrase, &item.context),
                false => searcher.query(&item.phrase),
            };
            let answer = answer.map_err(|error| error.on_line(&gold.path, item.line))?;
            Ok(answer
                .iter()
                .map(|row| item.substitutes.contains(&row.text.to_lowercase()))
                .collect_vec())
        };
        let uncut =
            self.ask_each(items, &QueryOptions { all: true, ..options.clone() }, rows_right)?;
        let shown = self.ask_each(items, options, rows_right)?;
        let share = |lists: &[Vec<bool>], test: fn(&[bool]) -> bool| {
            lists.iter().filter(|rows| test(rows)).count() as f64 / items.len() as f64
        };
        Ok(Hits {
            items: items.len(),
            depth: options.top,
            first: share(&uncut, |rows| rows.starts_with(&[true])),
            any: share(&uncut, |rows| rows.contains(&true)),
            any_shown: share(&shown, |rows| rows.contains(&true)),
            answered: share(&shown, |rows| !rows.is_empty()),
        })
    }

    fn agreement(&self, pairs: &[RatedPair], options: QueryOptions) -> Result<Agreement> {
        let mut by_phrase = BTreeMap::<_, Vec<_>>::new();
        pairs.iter().for_each(|pair| by_phrase.entry(&pair.phrase).or_default().push(pair));
        let options = QueryOptions { all: true, ..options };
        let found = self.ask_each(
            &by_phrase.into_iter().collect_vec(),
            &options,
            |searcher, (phrase, pairs)| {
                let rows = searcher.query(phrase)?.iter();
                let scores: BTreeMap<_, _> =
                    rows.map(|row| (row.text.to_lowercase(), row.score)).collect();
                let scored = |pair: &&RatedPair| {
                    Some((f64::from(*scores.get(&pair.paraphrase)?), pair.rating))
                };
                Ok(pairs.iter().filter_map(scored).collect_vec())
            },
        )?;
        let (scores, ratings): (Vec<_>, Vec<_>) = found.into_iter().flatten().unzip();
        let rho = spearman(&scores, &ratings);
        Ok(Agreement { pairs: pairs.len(), depth: options.top, found: scores.len(), rho })
    }

    /// Maps `questions` through `ask` on all cores, in order.
    fn ask_each<Question: Sync, Answer: Send>(
        &self,
        questions: &[Question],
        options: &QueryOptions,
        ask: impl Fn(&mut Searcher, &Question) -> Result<Answer> + Sync,
    ) -> Result<Vec<Answer>> {
        self.searcher(options)?;
        let mut answers = Vec::new();
        map_in_order(
            questions.chunks(QUERIES_PER_TASK),
            || self.searcher(options).expect("the options were checked above"),
            |searcher, questions| questions.iter().map(|one| ask(searcher, one)).collect(),
            |more: Vec<_>| {
                answers.extend(more);
                Ok(())
            },
        )?;
        Ok(answers)
    }
}

impl Error {
    /// Blames a request that makes no sense on the line of a file that it came from.
    pub(super) fn on_line(self, path: &std::path::Path, line: u64) -> Self {
        match self {
            Self::Request(problem) => Self::input(path, Some(line), problem),
            other => other,
        }
    }
}

fn spearman(one: &[f64], other: &[f64]) -> Option<f64> {
    let (one, other) = (centred_ranks(one), centred_ranks(other));
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let rho = dot(&one, &other) / (dot(&one, &one) * dot(&other, &other)).sqrt();
    (one.len() > 2 && rho.is_finite()).then_some(rho)
}

/// Each value's rank less the mean rank. Equal values share the mean of theirs.
fn centred_ranks(values: &[f64]) -> Vec<f64> {
    let sorted = values.iter().copied().sorted_by(f64::total_cmp).collect_vec();
    let centred = |&value: &f64| {
        let below = sorted.partition_point(|&other| other < value);
        let above = sorted.len() - sorted.partition_point(|&other| other <= value);
        (below as f64 - above as f64) / 2.0
    };
    values.iter().map(centred).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rank_correlation_shares_ranks_among_ties() {
        assert_eq!(spearman(&[1.0, 5.0, 90.0], &[3.0, 2.0, 1.0]), Some(-1.0));
        // The ranks are 1, 2.5, 2.5, 4 and 1, 2, 3, 4.
        let rho = spearman(&[1.0, 2.0, 2.0, 3.0], &[1.0, 2.0, 3.0, 4.0]).unwrap();
        assert!((rho - 4.5 / (4.5_f64 * 5.0).sqrt()).abs() < 1e-12);
        assert_eq!(spearman(&[1.0, 1.0, 1.0], &[1.0, 2.0, 3.0]), None);
        assert_eq!(spearman(&[1.0, 2.0], &[1.0, 2.0]), None);
    }
}
