//! The paths that are frequent enough to compare.

use std::cmp::Reverse;

use foldhash::HashSet;
use rayon::prelude::*;

use super::counts::{Counts, Sighting};
use super::english;
use super::inflect::Inflector;
use super::path::{Path, Wording};
use super::profile::{Profile, Totals};
use super::shape::active;

/// The search takes time by the square of the paths, so only the most frequent are compared.
const MAX_PATHS: usize = 200_000;

/// A path, as the whole corpus has it.
pub(super) struct Template {
    pub path: Path,
    /// The most frequent.
    pub wording: Wording,
    /// As it is, and reversed.
    pub phrases: [String; 2],
    pub count: u64,
    /// The fillers of X and of Y.
    pub slots: [Profile; 2],
}

impl Template {
    /// The fillers of X and of Y in one of its readings.
    pub fn slots_reversed_if(&self, condition: bool) -> [&Profile; 2] {
        let [x, y] = &self.slots;
        if condition { [y, x] } else { [x, y] }
    }
}

/// The paths seen `min_count` times or more in both voices together, the most frequent first.
pub(super) fn frequent(counts: &Counts, forms: &Inflector, min_count: u64) -> Vec<Template> {
    // Each path also counts reversed, so X and Y slots have the same totals.
    let totals: Totals = counts.sightings.iter().flat_map(|sighting| sighting.fillers).collect();
    let by_path = counts.sightings.chunk_by(|a, b| a.path == b.path);
    let path_of = |seen: &[Sighting]| counts.paths[seen[0].path as usize];
    // A passive counts with its active, if the corpus has that.
    let tally_of = |seen: &[Sighting]| match active(path_of(seen)) {
        (active, _) if active == path_of(seen) => seen[0].path as usize,
        (active, _) => counts.paths.get_index_of(&active).unwrap_or(seen[0].path as usize),
    };
    let mut tallies = vec![0; counts.paths.len()];
    by_path.clone().for_each(|seen| tallies[tally_of(seen)] += seen.len() as u64);
    let mut paths: Vec<_> = by_path.filter(|seen| tallies[tally_of(seen)] >= min_count).collect();
    paths.sort_by_key(|seen| Reverse(seen.len()));
    paths.truncate(MAX_PATHS);

    let describe = |seen: &[Sighting]| {
        let path = path_of(seen);
        let by_wording = seen.chunk_by(|a, b| a.wording == b.wording);
        let wording = by_wording.min_by_key(|same| Reverse(same.len())).unwrap_or(seen)[0].wording;
        let fillers = |slot: usize| seen.iter().map(move |sighting| sighting.fillers[slot]);
        let phrase = english::template(&path, wording, forms);
        let reversed = english::reversed(&phrase);
        Template {
            path,
            wording,
            phrases: [phrase, reversed],
            count: seen.len() as u64,
            slots: [0, 1].map(|slot| Profile::of_information(fillers(slot), &totals)),
        }
    };
    let mut templates: Vec<_> = paths.into_par_iter().map(describe).collect();
    // Two parses can read alike, as when "on" is a particle or a preposition. The usual one stays.
    let mut taken = HashSet::default();
    templates.retain(|template| template.phrases.iter().all(|phrase| taken.insert(phrase.clone())));
    templates
}
