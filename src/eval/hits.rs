//! How often an index gives the substitutes that people gave.

use std::path::Path;

use itertools::Itertools;
use serde::Serialize;

use super::gold::{Item, plain_key};
use crate::lang::Occurrence;
use crate::{Index, Paraphrase, Query, QueryOptions, Rank, Result};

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

/// Scores the `items` of the file at `path` alone, and then those that have one in context.
pub(super) fn hits(
    index: &Index,
    path: &Path,
    items: &[Item],
    options: &QueryOptions,
) -> Result<(Hits, Option<Hits>)> {
    let alone = items.iter().map(|item| (item, Query::new(&item.phrase))).collect_vec();
    let takes_context = options.rank == Rank::Best && index.manifest().has_pivots();
    let mut placed = Vec::new();
    for item @ Item { phrase, context, line, .. } in items {
        if takes_context && !context.is_empty() {
            let found = Occurrence::find(&index.manifest().language, phrase, context);
            found.map_err(|error| error.on_line(path, *line))?;
            placed.push((item, Query::new(phrase).in_context(context)));
        }
    }
    let in_context = (!placed.is_empty()).then(|| score(index, &placed, options));
    Ok((score(index, &alone, options)?, in_context.transpose()?))
}

fn score(index: &Index, asked: &[(&Item, Query)], options: &QueryOptions) -> Result<Hits> {
    let key = plain_key(index);
    let right_rows = |((item, _), rows): (&(&Item, _), Vec<Paraphrase>)| {
        let gold = item.substitutes.iter().map(|text| key(text)).collect_vec();
        rows.iter().map(|row| gold.contains(&key(&row.text))).collect_vec()
    };
    let ask = |options| -> Result<Vec<_>> {
        let answers = index.query_many(asked.iter().map(|(_, query)| query.clone()), options)?;
        Ok(asked.iter().zip(answers).map(right_rows).collect())
    };
    let uncut = QueryOptions { all: true, ..options.clone() };
    Ok(Hits::count(&ask(&uncut)?, &ask(options)?, options.top))
}

impl Hits {
    /// From the right rows of each item's list, without the cut-off and with it.
    fn count(uncut: &[Vec<bool>], shown: &[Vec<bool>], depth: usize) -> Self {
        let share = |lists: &[Vec<bool>], test: fn(&[bool]) -> bool| {
            lists.iter().filter(|rows| test(rows)).count() as f64 / lists.len() as f64
        };
        Self {
            items: uncut.len(),
            depth,
            first: share(uncut, |rows| rows.starts_with(&[true])),
            any: share(uncut, |rows| rows.contains(&true)),
            any_shown: share(shown, |rows| rows.contains(&true)),
            answered: share(shown, |rows| !rows.is_empty()),
        }
    }
}
