//! Interpolated modified Kneser-Ney estimation (Chen and Goodman 1998).
//!
//! With a the adjusted count and D its discount,
//!
//! ```text
//! p(w | c) = (a(cw) - D) / Σ a(cx)  +  backoff(c) p(w | c without its first word)
//! ```
//!
//! The first term is stored as the n-gram's weight, and the sum is left to scoring, which looks at
//! every order anyway. That spares training a second sort.

use std::iter;
use std::ops::RangeInclusive;

use super::count::{count, windows_in};
use super::trie::{Estimator, Piece};
use crate::index::lm::Word;
use crate::index::lm::layout::{Field, HEADER, Header};
use crate::lang::WordId;
use crate::store::{Ragged, Scratch, Sections};
use crate::{Error, Progress, Result, Stage};

/// The orders that [`train`] takes.
pub(crate) const TRAINED_ORDERS: RangeInclusive<usize> = 2..=5;

/// The most tokens to train on, sentence ends included: counts have 32 bits.
const MAX_TOKENS: usize = 4_000_000_000;

/// Trains a model on `sentences`, and adds it to `sections`.
///
/// `vocabulary_len` is that of the index's vocabulary, whose ids the sentences use.
pub(crate) fn train(
    sentences: &Ragged<WordId>,
    vocabulary_len: usize,
    order: usize,
    scratch: &Scratch,
    progress: &dyn Progress,
    sections: &mut Sections,
) -> Result<()> {
    let count = match order {
        2 => count::<2>,
        3 => count::<3>,
        4 => count::<4>,
        5 => count::<5>,
        _ => return Err(Error::Request(format!("`order` must be from 2 to 5, not {order}"))),
    };
    let tokens = windows_in(sentences);
    if tokens.max(vocabulary_len) > MAX_TOKENS {
        return Err(Error::Limit(format!(
            "a language model is trained on at most {MAX_TOKENS} tokens, and this text has {tokens}; bring one with `LanguageModelSource::Arpa`, or use `LanguageModelSource::None`"
        )));
    }
    progress.stage(Stage::TrainingLanguageModel, Some(2 * tokens as u64));

    let words = Word::RESERVED + vocabulary_len;
    let mut unigrams = vec![0; words];
    let mut counts_of_counts = vec![CountOfCounts::default(); order];
    let trie = count(sentences, words, scratch, progress, &mut |piece: &Piece<u32>| {
        piece.ngrams(2).0.iter().for_each(|last| unigrams[last.index()] += 1);
        for (order, count_of_counts) in iter::zip(2.., &mut counts_of_counts[1..]) {
            count_of_counts.add(piece.ngrams(order).1);
        }
    })?;
    counts_of_counts[0].add(&unigrams);

    let known: Vec<_> = iter::zip((0..).map(Word), &unigrams)
        .map(|(word, &count)| if count > 0 || word.is_reserved() { word } else { Word::VACANT })
        .collect();
    // The start of a sentence is never predicted.
    let outcomes = known.iter().filter(|&&word| word != Word::VACANT).count() - 1;
    let discounts = counts_of_counts.iter().map(CountOfCounts::discounts).collect();
    let estimator = KneserNey { discounts, uniform: 1.0 / outcomes as f64 };
    let rarest = iter::zip(estimator.weights(1, &unigrams), &unigrams)
        .filter_map(|(probability, &count)| (count > 0).then_some(probability))
        .fold(1.0, f32::min);

    sections.insert(HEADER, vec![Header { order: order as u32, imported: 0, rarest }]);
    trie.finish(known, unigrams)?.store(&estimator, scratch, sections)
}

/// How many n-grams of one order have each count up to 4, and how many have more.
#[derive(Clone, Default)]
struct CountOfCounts([u64; 6]);

impl CountOfCounts {
    fn add(&mut self, counts: &[u32]) {
        counts.iter().for_each(|&count| self.0[count.min(5) as usize] += 1);
    }

    /// Chen and Goodman's equation 26, or fixed discounts where a small text makes it meaningless.
    fn discounts(&self) -> Discounts {
        let n = self.0.map(|ngrams| ngrams as f64);
        let y = n[1] / (n[1] + 2.0 * n[2]);
        let [one, two, more] = [1, 2, 3].map(|k| k as f64 - (k + 1) as f64 * y * n[k + 1] / n[k]);
        let usable = !self.0[1..=4].contains(&0) && two > 0.0 && more > 0.0;
        Discounts(if usable { [0.0, one, two, more] } else { [0.0, 0.5, 1.0, 1.5] })
    }
}

/// What is taken from counts of 0, 1, 2, and 3 or more.
struct Discounts([f64; 4]);

impl Discounts {
    #[inline]
    fn of(&self, count: u32) -> f64 {
        self.0[count.min(3) as usize]
    }

    /// The share of `counts` that goes to the lower orders.
    #[inline]
    fn share(&self, counts: &[u32]) -> f64 {
        match total(counts) {
            0 => 1.0,
            total => counts.iter().map(|&count| self.of(count)).sum::<f64>() / f64::from(total),
        }
    }
}

#[inline]
fn total(counts: &[u32]) -> u32 {
    counts.iter().sum()
}

struct KneserNey {
    /// From the unigrams up.
    discounts: Vec<Discounts>,
    uniform: f64,
}

impl Estimator<u32> for KneserNey {
    /// Numbers from 2⁻³¹ to 2, each to within one part in 4,096.
    const FIELD: Field =
        Field { width: 16, shift: 12, base: (0.5_f32 / (1 << 30) as f32).to_bits() };

    #[inline]
    fn weights(&self, order: usize, counts: &[u32]) -> impl Iterator<Item = f32> {
        let discounts = &self.discounts[order - 1];
        // Unigrams have no stored order below them, so their weight is all of their probability.
        let floor = if order == 1 { discounts.share(counts) * self.uniform } else { 0.0 };
        let scale = 1.0 / f64::from(total(counts).max(1));
        let weight = move |&count| (f64::from(count) - discounts.of(count)) * scale + floor;
        counts.iter().map(move |count| weight(count) as f32)
    }

    #[inline]
    fn backoff(&self, order: usize, _: u32, continuations: &[u32]) -> f32 {
        self.discounts[order].share(continuations) as f32
    }
}
