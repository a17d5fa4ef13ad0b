//! How often an index gives the substitutes that people gave.

use std::path::Path;

use itertools::Itertools;
use serde::Serialize;

use super::gold::Item;
use crate::{Index, QueryOptions, Result, Searcher};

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

impl Index {
    /// Scores the `items` of the file at `path` alone, and then those that have one in context.
    pub(super) fn hits(
        &self,
        path: &Path,
        items: &[Item],
        options: &QueryOptions,
    ) -> Result<(Hits, Option<Hits>)> {
        let score = |items: &[&Item], in_context| {
            let ask = |searcher: &mut Searcher, item: &&Item| {
                let rows = self.right_rows(searcher, item, in_context);
                rows.map_err(|error| error.on_line(path, item.line))
            };
            let uncut =
                self.ask_each(items, &QueryOptions { all: true, ..options.clone() }, ask)?;
            Ok(Hits::count(&uncut, &self.ask_each(items, options, ask)?, options.top))
        };
        let placed = items.iter().filter(|item| !item.context.is_empty()).collect_vec();
        let takes_context = !placed.is_empty() && self.check_takes_context(options.rank).is_ok();
        let alone: Result<_> = score(&items.iter().collect_vec(), false);
        Ok((alone?, takes_context.then(|| score(&placed, true)).transpose()?))
    }

    /// For each row of the item's answer, whether it is a gold substitute.
    fn right_rows(
        &self,
        searcher: &mut Searcher,
        item: &Item,
        in_context: bool,
    ) -> Result<Vec<bool>> {
        let answer = if in_context {
            searcher.query_in_context(&item.phrase, &item.context)?
        } else {
            searcher.query(&item.phrase)?
        };
        let gold = item.substitutes.iter().map(|text| self.plain_key(text)).collect_vec();
        Ok(answer.iter().map(|row| gold.contains(&self.plain_key(&row.text))).collect())
    }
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
