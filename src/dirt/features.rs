//! Sparse vectors of weighted words, and the inverted index that finds those which overlap.

use itertools::Itertools;

use super::lexicon::Word;

/// How often each word occurs in all the vectors of one kind together.
#[derive(Default)]
pub(super) struct Totals {
    by_word: Vec<u64>,
    all: u64,
}

impl FromIterator<Word> for Totals {
    fn from_iter<Words: IntoIterator<Item = Word>>(words: Words) -> Self {
        let mut totals = Self::default();
        for word in words {
            totals.by_word.resize(totals.by_word.len().max(word.index() + 1), 0);
            totals.by_word[word.index()] += 1;
            totals.all += 1;
        }
        totals
    }
}

impl Totals {
    pub fn of(&self, word: Word) -> u64 {
        self.by_word.get(word.index()).copied().unwrap_or(0)
    }

    /// How often two words would meet, if the words were paired off at random.
    pub fn expected_together(&self, one: Word, other: Word) -> f32 {
        self.of(one) as f32 * self.of(other) as f32 / self.all.max(1) as f32
    }

    /// Each distinct word of `seen`, with its count and its mutual information with `seen`.
    fn weigh(&self, seen: impl Iterator<Item = Word>) -> impl Iterator<Item = (Word, usize, f32)> {
        let seen = seen.sorted_unstable();
        let scale = self.all as f64 / seen.len() as f64;
        seen.dedup_with_count().map(move |(count, word)| {
            let surprise = count as f64 * scale / self.by_word[word.index()] as f64;
            (word, count, surprise.ln() as f32)
        })
    }
}

/// Words with positive weights, in order of word.
#[derive(Clone, Debug, Default)]
pub(super) struct FeatureVector {
    weights: Vec<(Word, f32)>,
    sum: f32,
}

impl FeatureVector {
    pub fn new(weights: impl Iterator<Item = (Word, f32)>) -> Self {
        let weights = weights.filter(|&(_, weight)| weight > 0.0).collect_vec();
        Self { sum: weights.iter().map(|entry| entry.1).sum(), weights }
    }

    /// Weighs by mutual information. `seen` has each word as often as it was seen.
    pub fn weighed(seen: impl Iterator<Item = Word>, totals: &Totals) -> Self {
        Self::new(totals.weigh(seen).map(|(word, _, information)| (word, information)))
    }

    /// A vector of length 1, in which a word seen once counts for less than its information.
    pub fn normalised(seen: impl Iterator<Item = Word>, totals: &Totals) -> Self {
        let damp = |(word, count, information)| (word, information * (count as f32).ln_1p());
        let Self { weights, .. } = Self::new(totals.weigh(seen).map(damp));
        let length = weights.iter().map(|entry| entry.1 * entry.1).sum::<f32>().sqrt();
        Self::new(weights.into_iter().map(|(word, weight)| (word, weight / length)))
    }

    pub fn sum(&self) -> f32 {
        self.sum
    }

    /// The words of both vectors, with both weights.
    pub fn shared(&self, other: &Self) -> impl Iterator<Item = (Word, f32, f32)> {
        let (mut ours, mut theirs) = (&self.weights[..], &other.weights[..]);
        std::iter::from_fn(move || {
            loop {
                let (&(our_word, our_weight), &(word, weight)) = (ours.first()?, theirs.first()?);
                ours = &ours[usize::from(our_word <= word)..];
                theirs = &theirs[usize::from(word <= our_word)..];
                if our_word == word {
                    return Some((word, our_weight, weight));
                }
            }
        })
    }

    pub fn dot(&self, other: &Self) -> f32 {
        self.shared(other).map(|(_, ours, theirs)| ours * theirs).sum()
    }
}

/// For each word, the numbers of the vectors that have it, and its weight there.
pub(super) struct Postings {
    by_word: Vec<Vec<(u32, f32)>>,
    vectors: usize,
}

impl Postings {
    pub fn new<'a>(vectors: impl IntoIterator<Item = &'a FeatureVector>) -> Self {
        let mut postings = Self { by_word: Vec::new(), vectors: 0 };
        for (number, vector) in (0..).zip(vectors) {
            for &(word, weight) in &vector.weights {
                let words = postings.by_word.len().max(word.index() + 1);
                postings.by_word.resize_with(words, Vec::new);
                postings.by_word[word.index()].push((number, weight));
            }
            postings.vectors += 1;
        }
        postings
    }

    /// Sets `sums`, for each vector, to the sum of `term` over the words it shares with `query`,
    /// which must be among the vectors.
    pub fn overlap(
        &self,
        query: &FeatureVector,
        term: impl Fn(f32, f32) -> f32,
        sums: &mut Vec<f32>,
    ) {
        sums.clear();
        sums.resize(self.vectors, 0.0);
        for &(word, ours) in &query.weights {
            for &(other, theirs) in &self.by_word[word.index()] {
                sums[other as usize] += term(ours, theirs);
            }
        }
    }
}
