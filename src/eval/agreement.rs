//! How well an index's scores agree with people's ratings.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::Serialize;

use super::gold::{RatedPair, plain_key};
use crate::{Index, QueryOptions, Result};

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

pub(super) fn agreement(
    index: &Index,
    pairs: &[RatedPair],
    options: QueryOptions,
) -> Result<Agreement> {
    let by_phrase = pairs.iter().sorted_by_key(|pair| &pair.phrase).collect_vec();
    let by_phrase = by_phrase.chunk_by(|a, b| a.phrase == b.phrase).collect_vec();
    let (options, key) = (QueryOptions { all: true, ..options }, plain_key(index));
    let answers = index.query_many(by_phrase.iter().map(|pairs| &pairs[0].phrase), &options)?;
    let mut found = Vec::new();
    for (pairs, rows) in by_phrase.into_iter().zip(answers) {
        // From the end, so that of two rows that differ only in case the better one stays.
        let scores: BTreeMap<_, _> =
            rows.iter().rev().map(|it| (key(&it.text), it.score)).collect();
        let score = |pair: &RatedPair| scores.get(&key(&pair.paraphrase)).copied().map(f64::from);
        found.extend(pairs.iter().filter_map(|pair| Some((score(pair)?, pair.rating))));
    }
    let (scores, ratings): (Vec<_>, Vec<_>) = found.into_iter().unzip();
    let rho = spearman(&scores, &ratings);
    Ok(Agreement { pairs: pairs.len(), depth: options.top, found: scores.len(), rho })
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
