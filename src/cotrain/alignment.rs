//! Which sentences of the translations say the same thing.

use std::fmt;
use std::io::{self, Write};
use std::ops::Range;

use itertools::Itertools;
use rayon::prelude::*;

use super::anchors::{Anchor, Runs};
use super::beads::{self, Clauses};
use super::lexicon::Translation;
use crate::Progress;

/// Longer lines are paragraphs or chapters, whose sentences still need aligning.
/// A stray one is left out.
const MAX_LINE_WORDS: usize = 200;
/// So many anchored lines in a row that meet another line than their own show a shift.
const SHIFT: usize = 3;
/// By how much of its words another line must then be the better match.
const CLEARLY_BETTER: f32 = 0.25;
/// Translations of one text share more of their words than this, rare ones weighing more.
const MIN_SHARED: f32 = 0.2;

/// A sentence, or a few, in each of two translations.
#[derive(Clone, Debug)]
pub(super) struct SentencePair {
    /// The translations, the earlier first.
    pub texts: [usize; 2],
    pub words: [Range<usize>; 2],
}

/// How two translations were aligned.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Alignment {
    /// Their places among the files, from 0.
    pub files: [usize; 2],
    /// Their lines turned out to correspond one to one, and were used as they are.
    pub by_line: bool,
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
        match self.sentence_pairs {
            0 => write!(f, "not translations of one text, so not compared"),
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
) -> (Vec<SentencePair>, Vec<Alignment>) {
    let couples = (0..translations.len()).array_combinations().collect_vec();
    progress.stage("Aligning sentences", Some(couples.len() as u64));
    let runs: Vec<_> = translations.par_iter().map(|text| Runs::of(&text.roots)).collect();
    let align_couple = |files: [usize; 2]| {
        let texts = files.map(|file| &translations[file]);
        let (by_line, pairs) = align(texts, &runs[files[0]].chain_with(&runs[files[1]]));
        let coverage = [0, 1].map(|side| {
            let aligned: usize = pairs.iter().map(|words| words[side].len()).sum();
            aligned as f32 / texts[side].roots.len() as f32
        });
        let alignment = Alignment { files, by_line, sentence_pairs: pairs.len(), coverage };
        progress.advance(1);
        (
            pairs.into_iter().map(|words| SentencePair { texts: files, words }).collect_vec(),
            alignment,
        )
    };
    let (pairs, alignments): (Vec<_>, _) = couples.into_par_iter().map(align_couple).unzip();
    (pairs.concat(), alignments)
}

/// Writes a line for each pair: the two files' numbers, from 1, and their sentences.
pub(super) fn write_pairs(
    pairs: &[SentencePair],
    translations: &[Translation],
    mut output: impl Write,
) -> io::Result<()> {
    pairs.iter().try_for_each(|SentencePair { texts, words }| {
        let [first, second] = [0, 1].map(|side| {
            let text = &translations[texts[side]].text;
            &text.written[text.bytes_with_punctuation(&words[side])]
        });
        writeln!(output, "{}\t{}\t{first}\t{second}", texts[0] + 1, texts[1] + 1)
    })
}

/// Returns whether the lines correspond, and the pairs.
fn align(texts: [&Translation; 2], anchors: &[Anchor]) -> (bool, Vec<[Range<usize>; 2]>) {
    let lines = texts.map(|translation| translation.text.lines.as_slice());
    let by_line = lines_correspond(texts, anchors);
    let pairs = if by_line {
        let pairs = spans(lines[0]).zip(spans(lines[1])).map(<[_; 2]>::from);
        pairs
            .filter(|words| words.iter().all(|line| (1..=MAX_LINE_WORDS).contains(&line.len())))
            .collect()
    } else {
        let clauses = texts.map(|text| Clauses { roots: &text.roots, bounds: &text.text.clauses });
        beads::pair_off(clauses, anchors)
    };
    let is_one_text = shared_weight(texts.map(|text| &text.roots[..]), &pairs) >= MIN_SHARED;
    if is_one_text { (by_line, pairs) } else { (false, Vec::new()) }
}

fn spans(bounds: &[usize]) -> impl Iterator<Item = Range<usize>> {
    bounds.iter().tuple_windows().map(|(&start, &end)| start..end)
}

/// Equal counts are not enough: a line lost here and one gained there shift all between them.
fn lines_correspond(texts: [&Translation; 2], anchors: &[Anchor]) -> bool {
    let lines = texts.map(|translation| translation.text.lines.as_slice());
    let long_lines = lines.into_iter().flat_map(spans).filter(|line| line.len() > MAX_LINE_WORDS);
    if lines[0].len() != lines[1].len() || long_lines.count() * 500 > lines[0].len() {
        return false;
    }
    let likeness = |numbers: [usize; 2]| {
        let [first, second] = [0, 1].map(|side| {
            &texts[side].roots[lines[side][numbers[side]]..lines[side][numbers[side] + 1]]
        });
        let shared = first.iter().filter(|root| second.contains(root)).count();
        2.0 * shared as f32 / (first.len() + second.len()) as f32
    };
    // Formulas lead anchors astray, so the line that one points to must also be the better match.
    let is_shifted = |[line, other]: [usize; 2]| {
        line != other && likeness([line, other]) > likeness([line, line]) + CLEARLY_BETTER
    };
    let line_of = |side: usize, word| lines[side].partition_point(|&start| start <= word) - 1;
    let met = anchors.iter().map(|at| [0, 1].map(|side| line_of(side, at[side]))).dedup();
    let shifted = met.map(is_shifted).collect_vec();
    shifted.iter().filter(|&&is_shifted| is_shifted).count() * 50 <= shifted.len()
        && shifted.windows(SHIFT).all(|run| run.contains(&false))
}

/// The share of a text's words that their sentence's counterpart has too, for the text where it
/// is greater: an excerpt still matches its book. Words weigh by their rarity.
fn shared_weight(texts: [&[u32]; 2], pairs: &[[Range<usize>; 2]]) -> f32 {
    let words = (texts[0].len() + texts[1].len()) as f32;
    let rarity = |[first, second]: [f32; 2]| f64::from(words / (first + second) / 20.0).ln_1p();
    let weights = beads::root_counts(texts).into_iter().map(rarity).collect_vec();
    let share = |side: usize| {
        let shared = pairs.iter().flat_map(|words| {
            let other = &texts[1 - side][words[1 - side].clone()];
            texts[side][words[side].clone()].iter().filter(|root| other.contains(root))
        });
        let weight = |&root: &u32| weights[root as usize];
        shared.map(weight).sum::<f64>() / texts[side].iter().map(weight).sum::<f64>()
    };
    share(0).max(share(1)) as f32
}
