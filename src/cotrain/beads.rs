//! The best way to pair off the clauses of two texts, by dynamic programming in a narrow band.
//!
//! As in Gale and Church (1993), a bead is a few clauses of each text. It is scored by the words
//! that its sides share, as well as by their lengths.

use std::ops::Range;

use itertools::Itertools;

use super::anchors::Anchor;
use crate::Result;
use crate::lang::Symbol;
use crate::parallel::checkpoint;

/// How many clauses a bead may take from each text, and what that shape costs.
#[rustfmt::skip]
const SHAPES: [([usize; 2], f32); 14] = [
    ([1, 1], 0.0), ([1, 0], 2.5), ([0, 1], 2.5),
    ([1, 2], 1.5), ([2, 1], 1.5), ([1, 3], 3.0), ([3, 1], 3.0), ([1, 4], 4.5), ([4, 1], 4.5),
    ([1, 5], 6.0), ([5, 1], 6.0), ([2, 2], 4.0), ([2, 3], 6.0), ([3, 2], 6.0),
];
/// Clauses by which the path may stray from the anchors.
const SLACK: usize = 2;
/// Clauses by which it may stray from the diagonal where there is no anchor.
const REACH: usize = 30;
/// The chance that a translation repeats a word which both texts use equally often.
const REPEATED: f32 = 0.65;
/// The words of a typical clause, among which a word may recur by chance.
const CLAUSE_WORDS: f32 = 12.0;
/// One shared name must not outweigh a clause of differences.
const MAX_GAIN: f32 = 5.0;

/// A text as the aligner sees it.
#[derive(Clone, Copy)]
pub(super) struct Clauses<'a> {
    pub roots: &'a [Symbol],
    /// Where each clause starts, and where the last one ends.
    pub bounds: &'a [usize],
}

impl Clauses<'_> {
    fn count(&self) -> usize {
        self.bounds.len() - 1
    }

    fn containing(&self, word: usize) -> usize {
        self.bounds.partition_point(|&start| start <= word) - 1
    }
}

/// Returns the words of each bead that has two sides, in order.
pub(super) fn pair_off(texts: [Clauses; 2], anchors: &[Anchor]) -> Result<Vec<[Range<usize>; 2]>> {
    let band = band(texts, anchors);
    let mut scorer = Scorer::new(texts);
    let words = |end: [usize; 2], shape: [usize; 2]| {
        [0, 1]
            .map(|side| texts[side].bounds[end[side] - shape[side]]..texts[side].bounds[end[side]])
    };

    // For each cell of the band, the best score of a path to it, and the shape of its last bead.
    let mut table: Vec<Vec<(f64, u8)>> = Vec::with_capacity(band.len());
    let cell = |table: &[Vec<(f64, u8)>], [row, column]: [usize; 2]| {
        table[row].get(column.checked_sub(band[row].start)?).copied()
    };
    for (row, columns) in band.iter().enumerate() {
        checkpoint()?;
        table.push(Vec::with_capacity(columns.len()));
        for column in columns.clone() {
            let mut best = (if row + column == 0 { 0.0 } else { f64::NEG_INFINITY }, 0);
            for (number, &(shape, cost)) in (0..).zip(&SHAPES) {
                if row >= shape[0]
                    && column >= shape[1]
                    && let Some((before, _)) = cell(&table, [row - shape[0], column - shape[1]])
                {
                    let score =
                        before + f64::from(scorer.score(words([row, column], shape)) - cost);
                    if score > best.0 {
                        best = (score, number);
                    }
                }
            }
            table[row].push(best);
        }
    }

    let mut beads = Vec::new();
    let mut end = texts.map(|text| text.count());
    while end != [0, 0] {
        let (_, number) = cell(&table, end).expect("a path stays in the band");
        let (shape, _) = SHAPES[usize::from(number)];
        if !shape.contains(&0) {
            beads.push(words(end, shape));
        }
        end = [end[0] - shape[0], end[1] - shape[1]];
    }
    beads.reverse();
    Ok(beads)
}

/// For each clause boundary of the first text, those of the second that it may meet.
/// The ranges overlap from corner to corner, and their total size is linear in the texts'.
fn band(texts: [Clauses; 2], anchors: &[Anchor]) -> Vec<Range<usize>> {
    let last = texts.map(|text| text.count());
    let anchors = anchors.iter().map(|at| [0, 1].map(|side| texts[side].containing(at[side])));
    let corners = itertools::chain!([[0, 0]], anchors.dedup(), [last]);

    let mut band = vec![Range { start: last[1], end: 0 }; last[0] + 1];
    for (from, to) in corners.tuple_windows() {
        let from = from.map(|at| at.saturating_sub(SLACK));
        let to = [0, 1].map(|side| last[side].min(to[side] + 1 + SLACK));
        let (height, width) = (to[0] - from[0] + 1, to[1] - from[1] + 1);
        let reach = REACH * width.div_ceil(height);
        for (step, columns) in band[from[0]..=to[0]].iter_mut().enumerate() {
            let diagonal = from[1] + step * width / height;
            columns.start = columns.start.min(diagonal.saturating_sub(reach).max(from[1]));
            columns.end = columns.end.max((diagonal + reach).min(to[1]) + 1);
        }
    }
    band
}

/// The log odds that two stretches say the same thing.
struct Scorer<'a> {
    texts: [Clauses<'a>; 2],
    /// For each text, running totals of what its words cost when the other side lacks them.
    losses: [Vec<f64>; 2],
    /// For each root, what sharing it earns. That includes taking back its losses in both texts.
    gains: Vec<f32>,
    /// For each root, how many of its occurrences are not matched yet. All 0 between calls.
    unmatched: Vec<u16>,
}

impl<'a> Scorer<'a> {
    fn new(texts: [Clauses<'a>; 2]) -> Self {
        let counts = root_counts(texts.map(|text| text.roots));
        let words = (texts[0].roots.len() + texts[1].roots.len()) as f32;
        // For a root on one side: the log odds gained if the other has it, and those lost if not.
        let odds = |counts: [f32; 2], side: usize| {
            let by_chance = 1.0 - (-CLAUSE_WORDS * 2.0 * counts[1 - side] / words).exp();
            let repeated = REPEATED * (counts[1 - side] / counts[side].max(1.0)).min(1.0);
            let gain = (1.0 + repeated * (1.0 - by_chance) / by_chance.max(1e-6)).ln();
            (gain.min(MAX_GAIN), -(1.0 - repeated).ln())
        };
        // Both sides give the same evidence, so each counts half.
        let losses = [0, 1].map(|side| {
            let loss = counts.iter().map(|&counts| odds(counts, side).1 / 2.0).collect_vec();
            let totals = texts[side].roots.iter().scan(0.0, |total, &root| {
                *total += f64::from(loss[root as usize]);
                Some(*total)
            });
            itertools::chain([0.0], totals).collect()
        });
        let gain = |counts, side| {
            let (gain, loss) = odds(counts, side);
            (gain + loss) / 2.0
        };
        let gains = counts.iter().map(|&counts| gain(counts, 0) + gain(counts, 1)).collect();
        Self { texts, losses, gains, unmatched: vec![0; counts.len()] }
    }

    fn score(&mut self, words: [Range<usize>; 2]) -> f32 {
        if words.iter().any(Range::is_empty) {
            return 0.0;
        }
        let [first, second] = [0, 1].map(|side| &self.texts[side].roots[words[side].clone()]);
        first.iter().for_each(|&root| self.unmatched[root as usize] += 1);
        let mut gained = 0.0;
        for &root in second {
            let unmatched = &mut self.unmatched[root as usize];
            gained += self.gains[root as usize] * f32::from(*unmatched > 0);
            *unmatched = unmatched.saturating_sub(1);
        }
        first.iter().for_each(|&root| self.unmatched[root as usize] = 0);

        let lost = |side: usize| {
            (self.losses[side][words[side].end] - self.losses[side][words[side].start]) as f32
        };
        // Lengths differ about normally, with a variance that grows with them.
        let difference = first.len().abs_diff(second.len()).pow(2) as f32;
        gained - lost(0) - lost(1) - difference / (first.len() + second.len()) as f32
    }
}

/// How often each root occurs in each text.
pub(super) fn root_counts(texts: [&[Symbol]; 2]) -> Vec<[f32; 2]> {
    let roots = texts.iter().copied().flatten().max().map_or(0, |&last| last as usize + 1);
    let mut counts = vec![[0_u32; 2]; roots];
    for (side, text) in texts.iter().enumerate() {
        text.iter().for_each(|&root| counts[root as usize][side] += 1);
    }
    counts.iter().map(|counts| counts.map(|count| count as f32)).collect()
}

#[cfg(test)]
mod tests {
    use super::super::anchors::Runs;
    use super::*;

    /// Two versions of some clauses, each of which changes a few words and loses a few clauses.
    fn versions(clauses: usize, random: &mut fastrand::Rng) -> [(Vec<u32>, Vec<usize>); 2] {
        let clause = |_| (0..random.usize(4..12)).map(|_| random.u32(..900)).collect_vec();
        let original = (0..clauses).map(clause).collect_vec();
        [1000, 2000].map(|own_words| {
            let (mut roots, mut bounds) = (Vec::new(), vec![0]);
            for clause in &original {
                if random.f32() < 0.9 {
                    roots.extend(
                        clause.iter().map(|root| root + own_words * u32::from(random.f32() < 0.1)),
                    );
                    bounds.push(roots.len());
                }
            }
            (roots, bounds)
        })
    }

    fn anchors(texts: [Clauses; 2]) -> Vec<Anchor> {
        Runs::of(texts[0].roots).chain_with(&Runs::of(texts[1].roots))
    }

    #[test]
    fn the_band_holds_the_path_that_a_full_search_finds() {
        for seed in 0..20 {
            let versions = versions(REACH - 2, &mut fastrand::Rng::with_seed(seed));
            let texts = versions.each_ref().map(|(roots, bounds)| Clauses { roots, bounds });
            assert!(band(texts, &[]).iter().all(|columns| *columns == (0..texts[1].bounds.len())));
            let beads = |anchors: &[Anchor]| pair_off(texts, anchors).unwrap();
            assert_eq!(beads(&anchors(texts)), beads(&[]));
        }
    }

    #[test]
    fn the_band_is_linear_with_anchors_or_without() {
        let versions = versions(3000, &mut fastrand::Rng::with_seed(1));
        let texts = versions.each_ref().map(|(roots, bounds)| Clauses { roots, bounds });
        let cells = |anchors: &[Anchor]| band(texts, anchors).iter().map(Range::len).sum::<usize>();
        assert!(cells(&anchors(texts)) < 3000 * 16);
        assert!(cells(&[]) < 3000 * 5 * REACH);
    }

    #[test]
    fn texts_of_any_two_lengths_have_a_path() {
        let (roots, bounds) = ((0..400).collect_vec(), (0..=400).collect_vec());
        for lengths in itertools::iproduct!([1, 2, 70, 400], [1, 2, 70, 400]) {
            let texts = <[usize; 2]>::from(lengths)
                .map(|len| Clauses { roots: &roots[..len], bounds: &bounds[..=len] });
            assert!(!pair_off(texts, &[]).unwrap().is_empty());
        }
    }
}
