//! A sketch of each word, from which those of phrases are put together. A rare phrase has little
//! evidence of its own, and its words have plenty.

use std::iter::zip;

use bytemuck::{Pod, Zeroable};
use itertools::{Itertools, izip};

use super::Word;
use super::subspace::{DIMENSIONS, embed, unit};
use super::translations::{phrases_of_words, translation_matrix};
use crate::build::read::Corpora;
use crate::index::graph::{Graph, PhraseId};
use crate::lang::WordId;
use crate::store::{Checked, Section, Sections};

/// A [`Sketch`] for each of the commoner words.
const SECTION: &str = "sketches";

const MAX_WORDS: usize = 1 << 16;
const MIN_COUNT: u64 = 2;

/// The sentence's edge and the commonest words, whose places show a word's part of speech.
const NEIGHBOURS: usize = 31;

/// The length of a stored vector.
const LENGTH: f32 = 127.0;

/// A word with this share of the corpus weighs half as much as a rare one (Arora et al. 2017).
const HALF_WEIGHT_SHARE: f32 = 0.001;
const FULL_WEIGHT: f32 = 16.0;

/// The words of a phrase that count. More could overflow the sums.
const MAX_SUMMED: usize = 16;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Sketch {
    /// Its translations, reduced so that words with related ones lie close.
    meaning: [i8; DIMENSIONS],
    /// The roots of the shares of its neighbours, on the left and on the right.
    neighbours: [[i8; NEIGHBOURS]; 2],
    /// How much it says of a phrase's meaning.
    weight: i16,
}

pub(crate) struct Sketches(Section);

impl Sketches {
    pub(super) fn write(corpora: &Corpora, sections: &mut Sections) -> Checked<()> {
        let graph = Graph::open(sections)?;
        let words = corpora.source.ids().take(MAX_WORDS);
        let mut counts: Vec<_> = words.map(|word| corpora.source.count(word)).try_collect()?;
        let tokens = counts.iter().sum::<u64>() as f32;
        counts.truncate(counts.partition_point(|&count| count >= MIN_COUNT));

        let phrases = phrases_of_words(&graph, counts.len())?;
        let (rows, columns) = translation_matrix(&graph, &corpora.pivots, &phrases)?;
        let sketch = |(meaning, count, phrase): (_, u64, Option<PhraseId>)| {
            let neighbours = phrase.map(|phrase| graph.phrase(phrase)?.details(|_, _| {}));
            let weight = HALF_WEIGHT_SHARE / (HALF_WEIGHT_SHARE + count as f32 / tokens);
            Ok(Sketch {
                meaning: stored(meaning),
                neighbours: neighbours
                    .transpose()?
                    .unwrap_or_default()
                    .commonest_classes()
                    .map(stored),
                weight: (FULL_WEIGHT * weight).ceil() as i16,
            })
        };
        let sketches = izip!(embed(&rows, columns), counts, phrases).map(sketch);
        sections.insert(SECTION, sketches.collect::<Checked<Vec<_>>>()?);
        Ok(())
    }

    pub(super) fn open(sections: &Sections) -> Self {
        Self(sections.get(SECTION).unwrap_or_default())
    }

    /// The sketch of a phrase.
    #[inline]
    pub fn of(&self, words: &[Word]) -> Checked<Meaning<'_>> {
        let mut meaning = Meaning::default();
        for (at, word) in words.iter().enumerate().take(MAX_SUMMED) {
            let Some(sketch) = self.get(word.id)? else { continue };
            zip(&mut meaning.sum, sketch.meaning).for_each(|(sum, value)| {
                *sum = sum.wrapping_add(sketch.weight.wrapping_mul(value.into()));
            });
            if at == 0 {
                meaning.edges[0] = Some(&sketch.neighbours[0]);
            }
            if at + 1 == words.len() {
                meaning.edges[1] = Some(&sketch.neighbours[1]);
            }
        }
        meaning.square = dot(&meaning.sum, &meaning.sum);
        Ok(meaning)
    }

    /// The cosine of two words' meanings, or 0 if one is unknown.
    #[inline]
    pub fn cosine(&self, one: WordId, other: WordId) -> Checked<f32> {
        let both = self.get(one)?.zip(self.get(other)?);
        Ok(both.map_or(0.0, |(one, other)| dot(&one.meaning, &other.meaning) / (LENGTH * LENGTH)))
    }

    /// For each of two phrases, from 0 to 1: the most meaning that one of its words has and no word
    /// of the other comes near.
    #[inline]
    pub fn unmatched(&self, one: &[Word], other: &[Word]) -> Checked<[f32; 2]> {
        let phrases = [one, other].map(|words| &words[..words.len().min(MAX_SUMMED)]);
        let mut nearest = [[0.0_f32; MAX_SUMMED]; 2];
        for (row, first) in phrases[0].iter().enumerate() {
            for (column, second) in phrases[1].iter().enumerate() {
                let cosine = self.cosine(first.id, second.id)?;
                nearest[0][row] = nearest[0][row].max(cosine);
                nearest[1][column] = nearest[1][column].max(cosine);
            }
        }
        let mut most = [0.0_f32; 2];
        for (most, words, nearest) in izip!(&mut most, phrases, &nearest) {
            for (word, nearest) in zip(words, nearest) {
                let weight = self.get(word.id)?.map_or(FULL_WEIGHT, |it| it.weight.into());
                *most = most.max(weight / FULL_WEIGHT * (1.0 - nearest));
            }
        }
        Ok(most)
    }

    #[inline]
    fn get(&self, word: WordId) -> Checked<Option<&Sketch>> {
        let at = word.index();
        Ok(if at < self.0.count::<Sketch>() { self.0.slice(at..at + 1)?.first() } else { None })
    }
}

/// The sketch of a phrase.
pub(crate) struct Meaning<'a> {
    sum: [i16; DIMENSIONS],
    square: f32,
    /// What stands to the left of its first word, and to the right of its last.
    edges: [Option<&'a [i8; NEIGHBOURS]>; 2],
}

impl Default for Meaning<'_> {
    fn default() -> Self {
        Self { sum: [0; DIMENSIONS], square: 0.0, edges: [None; 2] }
    }
}

impl Meaning<'_> {
    /// The cosine of the two meanings, or 0 if one is unknown.
    #[inline]
    pub fn cosine(&self, other: &Self) -> f32 {
        dot(&self.sum, &other.sum) / (self.square * other.square).sqrt().max(1.0)
    }

    /// From 0 to 1, how unlike in kind their first words are, and their last.
    #[inline]
    pub fn edge_distances(&self, other: &Self) -> [f32; 2] {
        [0, 1].map(|edge| {
            let product = self.edges[edge].zip(other.edges[edge]).map(|(a, b)| dot(a, b));
            // A word without neighbours, as in a phrase table, is not unlike anything.
            product.filter(|&it| it > 0.0).map_or(0.0, |it| 1.0 - it / (LENGTH * LENGTH))
        })
    }
}

#[inline]
fn dot<T: Copy + Into<i32>, const N: usize>(one: &[T; N], other: &[T; N]) -> f32 {
    zip(one, other).fold(0_i32, |sum, (&a, &b)| sum.wrapping_add(a.into() * b.into())) as f32
}

fn stored<const N: usize>(vector: [f32; N]) -> [i8; N] {
    unit(vector).map(|value| (value * LENGTH).round() as i8)
}
