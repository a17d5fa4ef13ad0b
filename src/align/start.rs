//! The first guess: stems that often stand at similar places in paired sentences.

use fearless_simd::{Level, dispatch, prelude::*};
use rayon::prelude::*;

use super::Sides;
use super::counts::Counts;
use super::hmm::{closeness, relative_position, relative_positions};
use super::lexicon::Lexicon;
use super::matrix::LANES;
use super::sample::Sample;
use super::table::{SHARDS, Shard, Table};

/// A pair is dropped below this share of its rarer stem's weight.
const LEAST_SHARE: f32 = 0.005;

/// Where a source stem occurs.
#[derive(Clone, Copy, Default)]
struct Occurrence {
    /// The paired sentence, within all pivot stems of the sample.
    start: usize,
    len: u32,
    position: f32,
}

/// Counts row by row, from an inverted index, so that the pairs that are dropped take no memory.
pub(super) fn cooccurrences(sample: &Sample, lexicons: &Sides<Lexicon>) -> Counts {
    let frequencies = [0, 1].map(|side| {
        lexicons[side].sum_by_stem(&lexicons[side].sum_by_form(&sample.frequencies[side]))
    });
    let stem =
        |side: usize, word: u32| lexicons[side].stems[lexicons[side].forms[word as usize] as usize];
    let mut occurrences: Vec<Vec<Occurrence>> =
        frequencies[0].iter().map(|&frequency| Vec::with_capacity(frequency as usize)).collect();
    let mut pivot_stems = Vec::with_capacity(frequencies[1].iter().sum::<u64>() as usize);
    for [source, pivot] in sample.all_pairs() {
        let (start, len) = (pivot_stems.len(), pivot.len() as u32);
        pivot_stems.extend(pivot.iter().map(|&word| stem(1, word)));
        for (at, &word) in source.iter().enumerate() {
            let position = relative_position(at, source.len());
            occurrences[stem(0, word) as usize].push(Occurrence { start, len, position });
        }
    }

    let totals = frequencies.map(|side| side.into_iter().map(|n| n as f32).collect::<Vec<_>>());
    let least = LEAST_SHARE;
    let shard = |row: &mut Row, number: usize| {
        let mut shard = Shard::new();
        for stem in (number..occurrences.len()).step_by(SHARDS) {
            dispatch!(Level::new(), simd => row.add(simd, &occurrences[stem], &pivot_stems));
            let floor = |other: u32| least * totals[0][stem].min(totals[1][other as usize]);
            shard.push_row(&mut row.take(floor));
        }
        shard
    };
    let row = || Row { weights: vec![0.0; totals[1].len()], touched: Vec::new() };
    Counts { table: Table::new((0..SHARDS).into_par_iter().map_init(row, shard)), totals }
}

/// The weights of one source stem, by pivot stem.
struct Row {
    weights: Vec<f32>,
    touched: Vec<u32>,
}

impl Row {
    /// Each occurrence hands out a weight of about 1.
    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, occurrences: &[Occurrence], pivot_stems: &[u32]) {
        for &Occurrence { start, len, position } in occurrences {
            let sentence = &pivot_stems[start..][..len as usize];
            let scale = 1.0 / (0.3 * len as f32);
            for (at, stems) in sentence.chunks(LANES).enumerate() {
                let weights = closeness(position, relative_positions(simd, at, sentence.len()));
                for (&stem, weight) in stems.iter().zip((weights * scale).to_array()) {
                    let sum = &mut self.weights[stem as usize];
                    if *sum == 0.0 {
                        self.touched.push(stem);
                    }
                    *sum += weight;
                }
            }
        }
    }

    fn take(&mut self, floor: impl Fn(u32) -> f32) -> Vec<(u32, f32)> {
        let entry = |stem: u32| (stem, std::mem::take(&mut self.weights[stem as usize]));
        self.touched.drain(..).map(entry).filter(|&(stem, weight)| weight >= floor(stem)).collect()
    }
}
