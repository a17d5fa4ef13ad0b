//! Lin and Pantel's similarity, and the search for similar paths.

use super::features::{FeatureVector, Postings};
use super::reading::{List, Reading};

/// The share of two slots' mutual information that their common fillers have.
pub(super) fn slot_similarity(one: &FeatureVector, other: &FeatureVector) -> f32 {
    share(one.shared(other).map(|(_, ours, theirs)| ours + theirs).sum(), one.sum(), other.sum())
}

/// The geometric mean of the similarities of the X slots and of the Y slots.
pub(super) fn path_similarity(
    [x, y]: [&FeatureVector; 2],
    [other_x, other_y]: [&FeatureVector; 2],
) -> f32 {
    (slot_similarity(x, other_x) * slot_similarity(y, other_y)).sqrt()
}

fn share(shared: f32, ours: f32, theirs: f32) -> f32 {
    if shared > 0.0 { shared / (ours + theirs) } else { 0.0 }
}

/// The slots of some paths, two each, with the slots that each word fills.
pub(super) struct SlotIndex<'a> {
    slots: Vec<&'a FeatureVector>,
    /// The total weight of each slot, copied here so that the search reads one array.
    sums: Vec<f32>,
    postings: Postings,
}

/// A thread's working space for [`SlotIndex::similar`]: the information that each slot shares
/// with the query's X slot, and with its Y slot.
pub(super) type Search = [Vec<f32>; 2];

impl<'a> SlotIndex<'a> {
    pub fn new(paths: impl Iterator<Item = &'a [FeatureVector; 2]>) -> Self {
        let slots: Vec<_> = paths.flatten().collect();
        let sums = slots.iter().map(|slot| slot.sum()).collect();
        Self { postings: Postings::new(slots.iter().copied()), sums, slots }
    }

    pub fn similarity(&self, path: usize, other: Reading) -> f32 {
        path_similarity(self.slots_of(Reading::of(path)), self.slots_of(other))
    }

    /// The readings of other paths that are at all similar to `path`.
    pub fn similar(&self, path: usize, search: &mut Search) -> List {
        let [x, y] = self.slots_of(Reading::of(path));
        let [with_x, with_y] = search;
        self.postings.overlap(x, |ours, theirs| ours + theirs, with_x);
        self.postings.overlap(y, |ours, theirs| ours + theirs, with_y);
        let mut found = Vec::new();
        let by_path = with_x.as_chunks().0.iter().zip(with_y.as_chunks().0).enumerate();
        for (other, (&[first_x, second_x], &[first_y, second_y])) in by_path {
            // Most paths match in neither reading, and one branch rules out both.
            if first_x * second_y + second_x * first_y == 0.0 || other == path {
                continue;
            }
            let as_it_is = Reading::of(other);
            for (reading, shared_x, shared_y) in
                [(as_it_is, first_x, second_y), (as_it_is.reversed(), second_x, first_y)]
            {
                if shared_x * shared_y > 0.0 {
                    let of_x = share(shared_x, x.sum(), self.sums[reading.index()]);
                    let of_y = share(shared_y, y.sum(), self.sums[reading.reversed().index()]);
                    found.push((reading, (of_x * of_y).sqrt()));
                }
            }
        }
        found
    }

    fn slots_of(&self, reading: Reading) -> [&FeatureVector; 2] {
        [reading, reading.reversed()].map(|reading| self.slots[reading.index()])
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use itertools::Itertools;

    use super::*;
    use crate::dirt::features::Totals;
    use crate::dirt::lexicon::{Lexicon, Word};

    #[test]
    fn the_published_slots_have_the_published_similarity() {
        let mut lexicon = Lexicon::default();
        let mut slot = |fillers: &[(&str, f32)]| {
            let fillers = fillers.iter().map(|&(word, weight)| (lexicon.word(word), weight));
            FeatureVector::new(fillers.sorted_by_key(|filler| filler.0))
        };
        let one = slot(&[
            ("driver", 2.45),
            ("equipment", 1.65),
            ("police", 2.24),
            ("rescuer", 4.84),
            ("resident", 1.60),
            ("who", 1.32),
            ("worker", 1.37),
        ]);
        let other = slot(&[("driver", 3.45), ("police", 2.65), ("dog", 2.15)]);
        assert!((slot_similarity(&one, &other) - 0.4549).abs() < 5e-5);
    }

    /// The paper's formulas as they stand, over triples in which every path also counts reversed.
    fn by_definition(triples: &[(Reading, usize, Word)], one: Reading, other: Reading) -> f64 {
        let slot = |path, slot| -> BTreeMap<Word, f64> {
            let count = |of_path: Option<Reading>, of_word: Option<Word>| {
                let counts = |&&(p, s, w): &&_| {
                    s == slot
                        && of_path.is_none_or(|of| of == p)
                        && of_word.is_none_or(|of| of == w)
                };
                triples.iter().filter(counts).count() as f64
            };
            let information = |word| {
                let above = count(Some(path), Some(word)) * count(None, None);
                (above / (count(Some(path), None) * count(None, Some(word)))).ln()
            };
            let fillers = triples.iter().filter(|triple| (triple.0, triple.1) == (path, slot));
            let weights = fillers.map(|triple| (triple.2, information(triple.2)));
            weights.filter(|filler| filler.1 > 0.0).collect()
        };
        let similarity = |s| {
            let (ours, theirs) = (slot(one, s), slot(other, s));
            let shared: f64 = ours.iter().filter_map(|(w, mi)| Some(mi + theirs.get(w)?)).sum();
            shared / ours.values().chain(theirs.values()).sum::<f64>().max(f64::MIN_POSITIVE)
        };
        (similarity(0) * similarity(1)).sqrt()
    }

    #[test]
    fn the_index_finds_what_comparing_all_pairs_finds() {
        const PATHS: usize = 9;
        let mut lexicon = Lexicon::default();
        let words = (0..25).map(|word| lexicon.word(&word.to_string())).collect_vec();
        let (mut similar_pairs, mut other_pairs) = (0, 0);
        for seed in 0..8 {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut word = || words[random.usize(..25).min(random.usize(..25))];
            let seen = (0..61).map(|at| (at * at / 7 % PATHS, [word(), word()])).collect_vec();
            let triples = seen.iter().flat_map(|&(path, [x, y])| {
                let (as_it_is, reversed) = (Reading::of(path), Reading::of(path).reversed());
                [(as_it_is, 0, x), (as_it_is, 1, y), (reversed, 0, y), (reversed, 1, x)]
            });
            let triples = triples.collect_vec();

            let totals: Totals = seen.iter().flat_map(|seen| seen.1).collect();
            let slot = |path, slot: usize| {
                let own = seen.iter().filter(|seen| seen.0 == path);
                FeatureVector::weighed(own.map(|seen| seen.1[slot]), &totals)
            };
            let paths = (0..PATHS).map(|path| [slot(path, 0), slot(path, 1)]).collect_vec();
            let (index, mut search) = (SlotIndex::new(paths.iter()), Search::default());
            for path in 0..PATHS {
                let found: BTreeMap<_, _> = index.similar(path, &mut search).into_iter().collect();
                let others = (0..PATHS).filter(|&other| other != path).map(Reading::of);
                for other in others.flat_map(|other| [other, other.reversed()]) {
                    let expected = by_definition(&triples, Reading::of(path), other);
                    assert_eq!(found.contains_key(&other), expected > 0.0);
                    let score = found.get(&other).map_or(0.0, |&score| f64::from(score));
                    assert!((score - expected).abs() < 1e-5, "{score} is not {expected}");
                    assert_eq!(f64::from(index.similarity(path, other)), score);
                    *if expected > 0.0 { &mut similar_pairs } else { &mut other_pairs } += 1;
                }
            }
        }
        assert!(similar_pairs > 100 && other_pairs > 100, "{similar_pairs}, {other_pairs}");
    }
}
