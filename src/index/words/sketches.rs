//! Small vectors for each word, which add up to those of phrases. A rare phrase has little
//! evidence of its own, and its words have plenty.

use std::iter::zip;

use bytemuck::{Pod, Zeroable};
use itertools::izip;

use super::{Word, table};
use crate::lang::WordId;
use crate::store::{Checked, Section, Sections};

/// Only so many words of a phrase are summed. More could overflow.
const MAX_SUMMED: usize = 16;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Sketch {
    /// Its translations, reduced so that words with related ones lie close.
    pub meaning: [i8; Sketch::DIMENSIONS],
    /// The square roots of the shares of its neighbours, on the left and on the right.
    pub neighbours: [[i8; Sketch::NEIGHBOURS]; 2],
    /// How much it says of a phrase's meaning.
    pub weight: i16,
}

impl Sketch {
    pub const DIMENSIONS: usize = 128;
    /// The sentence's edge and the commonest words. As neighbours they show a part of speech.
    pub const NEIGHBOURS: usize = 31;
    /// The Euclidean length of each stored vector.
    pub const LENGTH: f32 = 127.0;
    /// The weight of a rare word.
    pub const FULL_WEIGHT: f32 = 16.0;
}

/// A [`Sketch`] for each of the commoner words. The oldest indexes have none.
pub(crate) struct Sketches(Option<Section>);

impl Sketches {
    pub(super) fn open(sections: &Sections) -> Self {
        Self(sections.get(table::SKETCHES).ok())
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
        Ok(both
            .map_or(0.0, |(one, other)| dot(&one.meaning, &other.meaning) / Sketch::LENGTH.powi(2)))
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
                let weight = self.get(word.id)?.map_or(Sketch::FULL_WEIGHT, |it| it.weight.into());
                *most = most.max(weight / Sketch::FULL_WEIGHT * (1.0 - nearest));
            }
        }
        Ok(most)
    }

    #[inline]
    fn get(&self, word: WordId) -> Checked<Option<&Sketch>> {
        self.0.as_ref().map_or(Ok(None), |table| table.get(word.index()))
    }
}

/// The sketch of a phrase.
pub(crate) struct Meaning<'a> {
    sum: [i16; Sketch::DIMENSIONS],
    square: f32,
    /// What stands to the left of its first word, and to the right of its last.
    edges: [Option<&'a [i8; Sketch::NEIGHBOURS]>; 2],
}

impl Default for Meaning<'_> {
    fn default() -> Self {
        Self { sum: [0; Sketch::DIMENSIONS], square: 0.0, edges: [None; 2] }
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
            product.filter(|&it| it > 0.0).map_or(0.0, |it| 1.0 - it / Sketch::LENGTH.powi(2))
        })
    }
}

#[inline]
fn dot<T: Copy + Into<i32>, const N: usize>(one: &[T; N], other: &[T; N]) -> f32 {
    zip(one, other).fold(0_i32, |sum, (&a, &b)| sum.wrapping_add(a.into() * b.into())) as f32
}
