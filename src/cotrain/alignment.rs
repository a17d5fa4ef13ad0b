//! Which sentences of the translations say the same thing.

use std::fmt;
use std::ops::Range;

use indicatif::HumanCount;
use itertools::Itertools;
use rayon::prelude::*;

use super::anchors::Runs;
use super::beads::{self, Clauses};
use super::lexicon::Translation;
use super::lines;
use crate::lang::Symbol;
use crate::parallel::checkpoint;
use crate::{Progress, Result, Stage};

/// Translations of one text share more of their words than this, rare ones weighing more.
const MIN_SHARED: f32 = 0.2;
/// A word that makes up more than one in so many of the words weighs next to nothing.
const COMMON_WORD: f32 = 20.0;

/// A sentence, or a few, in each of two translations.
#[derive(Clone, Debug)]
pub(super) struct SentencePair {
    /// The translations, the earlier first.
    pub texts: [usize; 2],
    pub words: [Range<usize>; 2],
}

/// How two translations were aligned.
pub(super) struct Alignment {
    /// Their positions among the files, from 0.
    pub files: [usize; 2],
    /// Their lines turned out to correspond one to one, and were used as they are.
    by_line: bool,
    /// The aligned sentence pairs: none if they are not translations of one text.
    pub sentence_pairs: usize,
    /// The share of each one's words that are in those pairs.
    pub coverage: [f32; 2],
}

impl fmt::Display for Alignment {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "texts {} and {}: ", self.files[0] + 1, self.files[1] + 1)?;
        let [first, second] = self.coverage.map(|share| 100.0 * share);
        let how = if self.by_line { "line by line" } else { "by content" };
        match HumanCount(self.sentence_pairs as u64) {
            HumanCount(0) => write!(f, "not translations of one text, so not compared"),
            pairs => write!(
                f,
                "{pairs} sentence pairs, aligned {how}, with {first:.0}% and {second:.0}% of their words"
            ),
        }
    }
}

/// Aligns each translation with every other.
pub(super) fn align_all(
    translations: &[Translation],
    progress: &dyn Progress,
) -> Result<(Vec<SentencePair>, Vec<Alignment>)> {
    let couples = (0..translations.len()).array_combinations().collect_vec();
    progress.stage(Stage::AligningSentences, Some(couples.len() as u64));
    let runs_of = |text: &Translation| checkpoint().map(|()| Runs::of(&text.roots));
    let runs: Vec<_> = translations.par_iter().map(runs_of).collect::<Result<_>>()?;
    let align_couple = |files: [usize; 2]| {
        let texts = files.map(|file| &translations[file]);
        let anchors = runs[files[0]].chain_with(&runs[files[1]]);
        let clauses = texts.map(|text| Clauses { roots: &text.roots, bounds: &text.text.clauses });
        let (by_line, mut pairs) = match lines::pair_off(texts, &anchors) {
            Some(pairs) => (true, pairs),
            None => (false, beads::pair_off(clauses, &anchors)?),
        };
        let is_one_text = shared_weight(texts.map(|text| &text.roots[..]), &pairs) >= MIN_SHARED;
        pairs.retain(|_| is_one_text);
        let coverage = [0, 1].map(|side| {
            let aligned: usize = pairs.iter().map(|words| words[side].len()).sum();
            aligned as f32 / texts[side].roots.len() as f32
        });
        let alignment = Alignment { files, by_line, sentence_pairs: pairs.len(), coverage };
        progress.step(1)?;
        let pairs = pairs.into_iter().map(|words| SentencePair { texts: files, words });
        Ok((pairs.collect_vec(), alignment))
    };
    let (pairs, alignments): (Vec<_>, _) =
        couples.into_par_iter().map(align_couple).collect::<Result<_>>()?;
    Ok((pairs.concat(), alignments))
}

/// The share of a text's words that their sentence's counterpart has too, for the text where it
/// is greater: an excerpt still matches its book. Words weigh by their rarity.
fn shared_weight(texts: [&[Symbol]; 2], pairs: &[[Range<usize>; 2]]) -> f32 {
    let words = (texts[0].len() + texts[1].len()) as f32;
    let rarity =
        |[first, second]: [f32; 2]| f64::from(words / (first + second) / COMMON_WORD).ln_1p();
    let weights = beads::root_counts(texts).into_iter().map(rarity).collect_vec();
    let share = |side: usize| {
        let shared = pairs.iter().flat_map(|words| {
            let other = &texts[1 - side][words[1 - side].clone()];
            texts[side][words[side].clone()].iter().filter(|root| other.contains(root))
        });
        let weight = |&root: &Symbol| weights[root as usize];
        shared.map(weight).sum::<f64>() / texts[side].iter().map(weight).sum::<f64>()
    };
    share(0).max(share(1)) as f32
}
