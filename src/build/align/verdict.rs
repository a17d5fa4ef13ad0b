//! Whether the lines of a corpus translate each other at all.
//!
//! The share of linked words cannot tell, since the model links whatever it is trained on. Two
//! things can: translations have similar lengths, and their links recur in other pairs. Enough of
//! either clears a stretch of lines.

use std::ops::Range;

use indicatif::HumanCount;
use serde::{Deserialize, Serialize};

use super::inference::Inference;
use super::matrix::Cell;
use super::{ParallelText, Sides};
use crate::Result;
use crate::parallel::{checkpoint, chunks_of};

/// The rows that are judged together.
pub(super) const STRETCH: usize = 100;

/// A stretch is judged only if it has so many pairs, with so many informative words in each.
const MIN_PAIRS: usize = 60;
const MIN_WORDS: usize = 3;

/// Either of these clears a stretch, as does half of each: a correlation of the lengths, or a share
/// of the informative words whose links are confirmed.
const ENOUGH_CORRELATION: f64 = 0.8;
const ENOUGH_CONFIRMED: f64 = 0.27;

/// A word is informative if its unit occurs less often than this, per sentence pair. A commoner one
/// meets every other by chance.
const MAX_INFORMATIVE_RATE: f32 = 0.4;

/// Real corpora have stray bad stretches. Something is wrong with the files from this share on, or
/// with so many bad rows in a row. A missing line spoils all rows after it, so a shorter run is
/// enough if it reaches the end.
const ALARMING_SHARE: f64 = 0.1;
const ALARMING_RUN: usize = 5 * STRETCH;
const ALARMING_LAST_RUN: usize = STRETCH;

/// How much of some files seems not to be translation.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Verdict {
    pub rows: Range<usize>,
    files: usize,
    /// The pairs in stretches that show no sign of translation. They get no links.
    pub unrelated: usize,
    /// Runs of such stretches, each from the row at which the text turns bad.
    longest_run: Range<usize>,
    current_run: Option<Range<usize>>,
    /// The evidence of the last stretch.
    #[serde(skip)]
    last: Evidence,
}

impl Verdict {
    /// An empty verdict for each file. Those that are too small to judge share one with their like.
    pub fn for_files(files: &[Range<usize>]) -> Vec<Self> {
        let groups = files.chunk_by(|a, b| a.len().max(b.len()) < MIN_PAIRS);
        let verdict = |group: &[Range<usize>]| Self {
            rows: group[0].start..group[group.len() - 1].end,
            files: group.len(),
            ..Self::default()
        };
        groups.map(verdict).collect()
    }

    /// Where the longest run of unrelated rows begins, if there are any.
    pub fn first_bad_row(&self) -> Option<usize> {
        (self.unrelated > 0).then_some(self.longest_run.start)
    }

    /// Whether the files seem shuffled, shifted or no translations at all.
    pub fn is_alarming(&self) -> bool {
        self.unrelated as f64 >= (ALARMING_SHARE * self.rows.len() as f64).max(1.0)
            || self.longest_run.len() >= ALARMING_RUN
            || self.current_run.as_ref().is_some_and(|run| run.len() > ALARMING_LAST_RUN)
    }

    /// What to say of an alarming verdict, given the `line` of [`Self::first_bad_row`].
    pub fn warning(&self, line: u64) -> String {
        let [unrelated, pairs] = [self.unrelated, self.rows.len()].map(|n| HumanCount(n as u64));
        let scope = match self.files - 1 {
            0 => String::new(),
            others => format!(" of this and {others} other small corpora"),
        };
        format!(
            "{unrelated} of the {pairs} pairs{scope} seem not to be translations of each other, and \
             get no links; check that the files belong together, and that no line is missing or \
             extra near line {line}"
        )
    }

    /// What to say of a few stray stretches.
    pub fn note(&self, line: u64) -> String {
        let unrelated = HumanCount(self.unrelated as u64);
        format!("no links for {unrelated} pairs that seem out of step (as from line {line})")
    }

    /// Adds the next stretch, and returns whether it is unrelated.
    pub fn add(&mut self, rows: Range<usize>, evidence: Evidence) -> bool {
        let judged = evidence.is_unrelated();
        let turn = (judged == Some(true)).then(|| self.last.turn_before(&evidence)).flatten();
        self.last = if rows.end < self.rows.end { evidence } else { Evidence::default() };
        self.count(rows, judged, turn)
    }

    /// If a stretch was not `judged` for lack of rows, it counts as the one before. A new run begins
    /// at `turn`, if that is known.
    fn count(&mut self, rows: Range<usize>, judged: Option<bool>, turn: Option<usize>) -> bool {
        let is_unrelated = judged.unwrap_or(rows.len() < MIN_PAIRS && self.current_run.is_some());
        if is_unrelated {
            let start = self.current_run.as_ref().map(|run| run.start).or(turn);
            let run = start.unwrap_or(rows.start)..rows.end;
            if run.len() > self.longest_run.len() {
                self.longest_run = run.clone();
            }
            self.unrelated += rows.len();
            self.current_run = Some(run);
        } else {
            self.current_run = None;
        }
        is_unrelated
    }
}

/// What one stretch of pairs shows.
#[derive(Clone, Debug, Default)]
pub(super) struct Evidence(Vec<PairEvidence>);

#[derive(Clone, Copy, Debug)]
struct PairEvidence {
    row: usize,
    lens: Sides<usize>,
    informative: usize,
    confirmed: usize,
}

impl Evidence {
    /// Adds the pair that `inference` has just seen, and returns whether others confirm any of its links.
    pub fn add(&mut self, row: usize, inference: &Inference) -> bool {
        let Inference { aligner, units, counts, agreed, .. } = inference;
        let (model, pairs) = (&aligner.model, aligner.pairs);
        let frequency =
            |side: usize, at: usize| model.units[side][units[side][at] as usize].frequency;
        let informative = |side: usize| {
            let is_informative =
                |&at: &usize| frequency(side, at) < MAX_INFORMATIVE_RATE * pairs as f32;
            (0..units[side].len()).filter(is_informative).count()
        };
        let is_confirmed = |&&Cell { at: [source, pivot], .. }: &&Cell| {
            // Without this pair's own link, the count must be well above what chance would give.
            let elsewhere = counts[0][(source, pivot)] - 1.0;
            let by_chance = frequency(0, source) * frequency(1, pivot) / pairs as f32;
            elsewhere > 0.5 + 2.0 * by_chance
        };
        let confirmed = agreed.iter().filter(is_confirmed).count();
        let (lens, informative) =
            (units.each_ref().map(Vec::len), informative(0).min(informative(1)));
        self.0.push(PairEvidence { row, lens, informative, confirmed });
        confirmed > 0
    }

    /// `None` if it says too little.
    fn is_unrelated(&self) -> Option<bool> {
        (self.0.len() >= MIN_PAIRS && self.informative() >= MIN_WORDS * self.0.len()).then(|| {
            let correlation = correlation(self.0.iter().map(|pair| pair.lens)).unwrap_or(0.0);
            let signs = correlation.max(0.0) / ENOUGH_CORRELATION
                + self.confirmed_share() / ENOUGH_CONFIRMED;
            signs < 1.0
        })
    }

    /// The row at which the text most likely turns bad: where the share of confirmed links drops,
    /// in this stretch or in the `bad` one after it.
    fn turn_before(&self, bad: &Self) -> Option<usize> {
        self.0.first()?;
        let between = self.confirmed_share().midpoint(bad.confirmed_share());
        let surplus_before = self.0.iter().chain(&bad.0).scan(0.0, |surplus: &mut f64, pair| {
            let before = *surplus;
            *surplus += pair.confirmed as f64 - between * pair.informative as f64;
            Some((before, pair.row))
        });
        surplus_before.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, row)| row)
    }

    fn informative(&self) -> usize {
        self.0.iter().map(|pair| pair.informative).sum()
    }

    fn confirmed_share(&self) -> f64 {
        self.0.iter().map(|pair| pair.confirmed).sum::<usize>() as f64
            / self.informative().max(1) as f64
    }
}

/// The correlation of the square roots of the lengths, which a few long sentences cannot sway.
/// `None` if the sentences of a side are equally long.
fn correlation(lens: impl ExactSizeIterator<Item = Sides<usize>> + Clone) -> Option<f64> {
    let roots = || lens.clone().map(|pair| pair.map(|len| (len as f64).sqrt()));
    let means = [0, 1].map(|side| roots().map(|pair| pair[side]).sum::<f64>() / lens.len() as f64);
    let moment = |a: usize, b: usize| -> f64 {
        roots().map(|pair| (pair[a] - means[a]) * (pair[b] - means[b])).sum()
    };
    let spread = (moment(0, 0) * moment(1, 1)).sqrt();
    (spread > 1e-6).then(|| moment(0, 1) / spread)
}

/// Whether the lengths alone are alarming. It costs next to nothing, and only aligning can confirm it.
pub(super) fn seems_out_of_step(text: &ParallelText) -> Result<bool> {
    let mut verdicts = Verdict::for_files(&text.files);
    for verdict in &mut verdicts {
        for rows in chunks_of(verdict.rows.clone(), STRETCH) {
            checkpoint()?;
            let lens = rows.clone().map(|row| text.pair(row).map(<[_]>::len));
            let signs = correlation(lens).filter(|_| rows.len() >= MIN_PAIRS);
            let is_unrelated = signs.map(|signs| signs < ENOUGH_CORRELATION / 2.0);
            verdict.count(rows, is_unrelated, None);
        }
    }
    Ok(verdicts.iter().any(Verdict::is_alarming))
}
