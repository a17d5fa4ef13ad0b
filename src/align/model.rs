//! What a pass has learnt, in the form that the next one reads.

use super::Sides;
use super::counts::{Batch, Counts, ONE, Tally};
use super::hmm::{Jumps, REACH, TAPS};
use super::lexicon::{Lexicon, look_alikes};
use super::sample::Sample;
use super::table::Table;

/// What a pass counts links between.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Grain {
    Stems,
    Forms,
}

/// Both directions share their counts, and differ in which total they divide by.
pub(super) struct Model {
    pub stems: Table,
    pub forms: Option<Table>,
    /// By the caller's id.
    pub words: Sides<Vec<Word>>,
    pub jumps: Option<Jumps>,
    pub smoothing: f32,
}

/// All that inference needs to know of a word.
///
/// An origin `o` emits `w` with a probability proportional to
/// `(stem count + SMOOTHING) * o.stem_weight + form count * o.form_weight * w.rarity`.
#[derive(Clone, Copy)]
pub(super) struct Word {
    pub stem: u32,
    pub form: u32,
    pub stem_weight: f32,
    pub form_weight: f32,
    /// The occurrences of its stem for each of its own.
    pub rarity: f32,
    /// The probability that it appears with no origin.
    pub unlinked: f32,
}

impl Model {
    pub fn from_cooccurrences(counts: Counts, lexicons: &Sides<Lexicon>, sample: &Sample) -> Self {
        let mut model = Self::new(counts, None, lexicons, sample, false);
        model.jumps = None;
        model
    }

    pub fn from_links(
        tally: Tally,
        grain: Grain,
        lexicons: &Sides<Lexicon>,
        sample: &Sample,
    ) -> Self {
        let (stems, forms) = match grain {
            Grain::Stems => (tally, None),
            Grain::Forms => {
                let stems = tally.regroup(lexicons.each_ref().map(|side| &side.stems[..]));
                let totals = tally.totals(lexicons.each_ref().map(Lexicon::form_count));
                let table = tally.into_table(totals[0].len(), 0.02);
                (stems, Some(Counts { table, totals }))
            }
        };
        let shape = lexicons.each_ref().map(Lexicon::stem_count);
        let totals = stems.totals(shape);
        let mut batch = Batch::new();
        let bonus = (5.0 * ONE) as u64;
        look_alikes(lexicons).into_iter().for_each(|pair| batch.add(pair, bonus));
        stems.absorb(&mut batch);
        let table = stems.into_table(shape[0], 0.0);
        Self::new(Counts { table, totals }, forms, lexicons, sample, true)
    }

    fn new(
        stems: Counts,
        forms: Option<Counts>,
        lexicons: &Sides<Lexicon>,
        sample: &Sample,
        linked: bool,
    ) -> Self {
        let backoff = 20.0;
        let beta = 5.0;
        let p0 = if linked { 0.15 } else { 0.1 };
        let nullmix = if linked { 0.9 } else { 0.0 };
        let words = [0, 1].map(|side| {
            let lexicon = &lexicons[side];
            let form_frequencies = lexicon.sum_by_form(&sample.frequencies[side]);
            let stem_frequencies = lexicon.sum_by_stem(&form_frequencies);
            let unlinked =
                |frequency: u64, links: f32| (frequency as f32 - nullmix * links).max(0.0) + 0.1;
            let all_unlinked: f64 = stem_frequencies
                .iter()
                .zip(&stems.totals[side])
                .map(|(&f, &l)| f64::from(unlinked(f, l)))
                .sum();
            let word = |&form: &u32| {
                let stem = lexicon.stems[form as usize];
                let (stem_frequency, stem_links) =
                    (stem_frequencies[stem as usize], stems.totals[side][stem as usize]);
                let form_frequency = form_frequencies[form as usize];
                let mut word = Word {
                    stem,
                    form,
                    stem_weight: 1.0 / (stem_links + beta),
                    form_weight: 0.0,
                    rarity: stem_frequency.max(1) as f32 / form_frequency.max(1) as f32,
                    unlinked: unlinked(stem_frequency, stem_links),
                };
                if let Some(forms) = &forms {
                    let links = forms.totals[side][form as usize];
                    word.form_weight = 1.0 / (links + backoff);
                    word.stem_weight *= backoff * word.form_weight;
                    let own = form_frequency as f32 / (form_frequency as f32 + backoff);
                    word.unlinked = own * unlinked(form_frequency, links) * word.rarity
                        + (1.0 - own) * word.unlinked;
                }
                word.unlinked *= p0 / (1.0 - p0) / all_unlinked as f32;
                word
            };
            lexicon.forms.iter().map(word).collect()
        });
        let mut near = [0.0; TAPS];
        let (stay, fwd, back, decay) = (0.15, 0.25, 0.1, 1.5);
        for (tap, weight) in near.iter_mut().enumerate() {
            let d = tap as f32 - REACH as f32;
            *weight = if d == 1.0 {
                1.0
            } else if d == 0.0 {
                stay
            } else if d > 1.0 {
                fwd / (d - 1.0).powf(decay)
            } else {
                back / (-d).powf(decay)
            };
        }
        let far = 0.05;
        let sum: f32 = near.iter().sum();
        let jumps = Jumps { near: near.map(|weight| weight / sum * (1.0 - far)), far };
        let smoothing = 0.002;
        Self {
            stems: stems.table,
            forms: forms.map(|forms| forms.table),
            words,
            jumps: Some(jumps),
            smoothing,
        }
    }
}
