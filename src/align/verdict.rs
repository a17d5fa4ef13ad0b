//! Whether the lines of a corpus translate each other at all.
//!
//! The share of linked words cannot tell, since the model links whatever it is trained on. Two
//! things can: translations have similar lengths, and their links recur in other pairs. Enough of
//! either clears a stretch of lines.

use super::Sides;
use super::inference::Inference;
use super::matrix::Cell;

/// The rows that are judged together.
pub(super) const STRETCH: usize = 100;

/// Fewer pairs say too little, and so do fewer telling words to a pair.
const FEWEST_PAIRS: usize = 60;
const FEWEST_WORDS: usize = 3;

/// Either of these clears a stretch, as does half of each: a correlation of the lengths, or a share
/// of the telling words whose links are confirmed.
const ENOUGH_CORRELATION: f64 = 0.8;
const ENOUGH_CONFIRMED: f64 = 0.27;

/// A unit with more occurrences to a pair than this meets every other by chance.
const COMMONEST_TELLING: f32 = 0.4;

/// Real corpora have stray bad stretches. From this share on, something is wrong with the files.
const ALARMING_SHARE: f64 = 0.1;

/// How much of a corpus seems not to be translation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Verdict {
    /// The sentence pairs in the corpus.
    pub pairs: usize,
    /// Those in stretches that show no sign of translation. They get no links.
    pub unrelated: usize,
    /// Where the longest run of such stretches begins, counted from 0.
    longest_run_start: usize,
    longest_run: usize,
    current_run: usize,
}

impl Verdict {
    /// What to tell the user, if the files seem shuffled, shifted or no translations at all.
    pub fn warning(&self) -> Option<String> {
        let share = self.unrelated as f64 / self.pairs.max(1) as f64;
        (share >= ALARMING_SHARE).then(|| {
            format!(
                "about {:.0}% of the lines seem not to be translations of each other, and get no \
                 links; check that the files belong together, and that no line is missing or extra \
                 near pair {}",
                100.0 * share,
                self.longest_run_start + 1
            )
        })
    }

    /// Adds the next stretch of `pairs` rows.
    pub(super) fn add(&mut self, pairs: usize, is_unrelated: bool) {
        self.pairs += pairs;
        self.current_run = if is_unrelated { self.current_run + pairs } else { 0 };
        self.unrelated += if is_unrelated { pairs } else { 0 };
        if self.current_run > self.longest_run {
            self.longest_run = self.current_run;
            self.longest_run_start = self.pairs - self.current_run;
        }
    }
}

/// What one stretch of pairs shows.
#[derive(Default)]
pub(super) struct Evidence {
    lens: Vec<Sides<usize>>,
    telling: usize,
    confirmed: usize,
}

impl Evidence {
    /// Adds the pair that `inference` has just seen, of the `pairs` that its model has counted.
    /// Returns whether other pairs confirm any of its links.
    pub fn add(&mut self, inference: &Inference, pairs: usize) -> bool {
        let Inference { model, units, counts, agreed, .. } = inference;
        let frequency =
            |side: usize, at: usize| model.units[side][units[side][at] as usize].frequency;
        let telling = |side: usize| {
            let is_telling = |&at: &usize| frequency(side, at) < COMMONEST_TELLING * pairs as f32;
            (0..units[side].len()).filter(is_telling).count()
        };
        let is_confirmed = |&&Cell { at: [source, pivot], .. }: &&Cell| {
            // Without this pair's own link, the count must be well above what chance would give.
            let elsewhere = counts[0][(source, pivot)] - 1.0;
            let by_chance = frequency(0, source) * frequency(1, pivot) / pairs as f32;
            elsewhere > 0.5 + 2.0 * by_chance
        };
        let confirmed = agreed.iter().filter(is_confirmed).count();
        self.lens.push(units.each_ref().map(Vec::len));
        self.telling += telling(0).min(telling(1));
        self.confirmed += confirmed;
        confirmed > 0
    }

    pub fn is_unrelated(&self) -> bool {
        if self.lens.len() < FEWEST_PAIRS || self.telling < FEWEST_WORDS * self.lens.len() {
            return false;
        }
        let confirmed = self.confirmed as f64 / self.telling as f64;
        self.correlation().max(0.0) / ENOUGH_CORRELATION + confirmed / ENOUGH_CONFIRMED < 1.0
    }

    /// That of the square roots of the lengths, which a few long sentences cannot sway.
    fn correlation(&self) -> f64 {
        let roots = || self.lens.iter().map(|lens| lens.map(|len| (len as f64).sqrt()));
        let mean =
            |side: usize| roots().map(|pair| pair[side]).sum::<f64>() / self.lens.len() as f64;
        let means = [mean(0), mean(1)];
        let moment = |a: usize, b: usize| -> f64 {
            roots().map(|pair| (pair[a] - means[a]) * (pair[b] - means[b])).sum()
        };
        moment(0, 1) / (moment(0, 0) * moment(1, 1)).sqrt().max(1e-6)
    }
}
