//! The paths that are frequent enough to compare.

use std::cmp::Reverse;

use foldhash::HashSet;
use rayon::prelude::*;

use super::counts::Counts;
use super::english;
use super::extract::Occurrence;
use super::features::{FeatureVector, Totals};
use super::inflect::Inflector;
use super::path::{Path, Wording};
use crate::Result;
use crate::parallel::checkpoint;

/// The search takes time quadratic in the number of paths, so only the most frequent are compared.
const MAX_PATHS: usize = 200_000;

/// A path, with what the whole corpus says of it.
pub(super) struct Template {
    pub path: Path,
    /// Its most frequent wording.
    pub wording: Wording,
    /// Its text, and its text with X and Y swapped.
    pub phrases: [String; 2],
    pub count: u64,
    /// The fillers of X and of Y.
    pub slots: [FeatureVector; 2],
}

impl Template {
    /// The fillers of X and of Y in one of its readings.
    pub fn slots_reversed_if(&self, condition: bool) -> [&FeatureVector; 2] {
        let [x, y] = &self.slots;
        if condition { [y, x] } else { [x, y] }
    }
}

/// The paths seen `min_count` times or more in both voices together, the most frequent first.
pub(super) fn frequent(
    counts: &Counts,
    forms: &Inflector,
    min_count: u64,
) -> Result<Vec<Template>> {
    // Each path also counts reversed, so X and Y slots have the same totals.
    let totals: Totals = counts.occurrences.iter().flat_map(|seen| seen.fillers).collect();
    let by_path = counts.occurrences.chunk_by(|a, b| a.path == b.path);
    let path_of = |seen: &[Occurrence<u32>]| counts.paths[seen[0].path as usize];
    // A passive counts with its active, if the corpus has that.
    let active_of = |seen: &[Occurrence<u32>]| {
        counts.paths.get_index_of(&path_of(seen).active().0).unwrap_or(seen[0].path as usize)
    };
    let mut in_both_voices = vec![0; counts.paths.len()];
    by_path.clone().for_each(|seen| in_both_voices[active_of(seen)] += seen.len() as u64);
    let is_frequent = |seen: &&[_]| in_both_voices[active_of(seen)] >= min_count;
    let mut paths: Vec<_> = by_path.filter(is_frequent).collect();
    paths.sort_by_key(|seen| Reverse(seen.len()));
    paths.truncate(MAX_PATHS);

    let describe = |seen: &[Occurrence<u32>]| {
        checkpoint()?;
        let path = path_of(seen);
        let by_wording = seen.chunk_by(|a, b| a.wording == b.wording);
        let wording = by_wording.min_by_key(|same| Reverse(same.len())).unwrap_or(seen)[0].wording;
        let fillers = |slot: usize| seen.iter().map(move |seen| seen.fillers[slot]);
        let phrase = english::template(&path, wording, forms);
        let reversed = english::reversed(&phrase);
        Ok(Template {
            path,
            wording,
            phrases: [phrase, reversed],
            count: seen.len() as u64,
            slots: [0, 1].map(|slot| FeatureVector::weighed(fillers(slot), &totals)),
        })
    };
    let mut templates: Vec<_> = paths.into_par_iter().map(describe).collect::<Result<_>>()?;
    // Two parses can read alike, as when "on" is a particle or a preposition. The usual one stays.
    let mut taken = HashSet::default();
    templates.retain(|template| template.phrases.iter().all(|phrase| taken.insert(phrase.clone())));
    Ok(templates)
}
