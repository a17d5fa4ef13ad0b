//! How much evidence the texts have for each pair that co-training found.

use itertools::Itertools;
use rayon::prelude::*;

use super::corpus::Corpus;
use super::examples::{Examples, Instance};
use super::phrase::{MAX_PHRASE, Phrase, Span, forms, phrase};
use super::training::Classifier;
use crate::lang::{IndexSet, Symbol};

/// A pair is well bounded only if this share of its instances has equal words on both sides.
const MIN_ENCLOSED_SHARE: f64 = 0.4;

/// A pair that a positive context encloses somewhere.
pub(super) struct Candidate {
    pub phrases: [Phrase; 2],
    /// The instances that a positive context encloses.
    pub instances: Vec<Instance>,
    /// For each phrase, how often another translation has the other in its place.
    pub replacements: [usize; 2],
    /// For each phrase, how often the aligned sentences have it at all.
    pub occurrences: [usize; 2],
    /// Between how many different neighbours it stands. A repeated formula counts once.
    pub count: usize,
    /// Some context of it agrees in every slot, and its instances often have equal words on both
    /// sides. Half of a split phrase, as in "puts an ox to death" / "kills an ox", has neither.
    pub is_well_bounded: bool,
    /// It stands between one pair of neighbours only, in sentences that mostly differ there.
    pub is_accidental: bool,
}

impl Candidate {
    /// The pair that has exactly these `instances`. Its occurrences are yet to be counted.
    fn new(
        corpus: &Corpus,
        examples: &Examples,
        instances: &[Instance],
        accepted: Vec<Instance>,
    ) -> Self {
        let spans = |side: usize| instances.iter().map(move |instance| instance.spans[side]);
        let different = |side| distinct(spans(side).map(|span| neighbours(corpus, span)));
        let count = different(0).min(different(1));
        let contexts = || instances.iter().map(|instance| examples.context(instance));
        let enclosed = contexts().filter(|context| context.encloses()).count();
        Self {
            phrases: examples.pairs[instances[0].pair as usize],
            instances: accepted,
            replacements: [0, 1].map(|side| distinct(spans(side))),
            occurrences: [0; 2],
            count,
            is_well_bounded: contexts().any(|context| context.differences() == 0)
                && enclosed as f64 / instances.len() as f64 >= MIN_ENCLOSED_SHARE,
            is_accidental: count == 1 && !contexts().any(|context| context.mostly_agrees()),
        }
    }

    /// The geometric mean of the shares of each phrase's occurrences where the other replaces it.
    /// One more occurrence is assumed, so that rare phrases are not sure at once.
    pub fn score(&self) -> f32 {
        let share =
            |side: usize| self.replacements[side] as f32 / (self.occurrences[side] + 1) as f32;
        (share(0) * share(1)).sqrt()
    }
}

/// The pairs that the classifier accepts, in the order in which the texts first have them.
pub(super) fn candidates(
    corpus: &Corpus,
    examples: &Examples,
    classifier: &Classifier,
) -> Vec<Candidate> {
    let candidate = |instances: &[Instance]| {
        let accepted =
            instances.iter().filter(|instance| classifier.accepting(instance.context).is_some());
        let accepted = accepted.copied().collect_vec();
        (!accepted.is_empty()).then(|| Candidate::new(corpus, examples, instances, accepted))
    };
    let mut instances = examples.instances.clone();
    instances.par_sort_by_key(|instance| instance.pair);
    let by_pair = instances.par_chunk_by(|a, b| a.pair == b.pair);
    let mut candidates: Vec<_> = by_pair.filter_map(candidate).collect();
    count_occurrences(corpus, &mut candidates);
    candidates
}

fn distinct<T: Ord>(values: impl Iterator<Item = T>) -> usize {
    values.sorted_unstable().dedup().count()
}

fn neighbours(corpus: &Corpus, span: Span) -> [Option<&Symbol>; 2] {
    let (roots, words) = (&corpus.translations[span.text()].roots, span.words());
    [roots[..words.start].last(), roots.get(words.end)]
}

/// Counts the candidates' phrases in the aligned parts of all texts.
fn count_occurrences(corpus: &Corpus, candidates: &mut [Candidate]) {
    // With their prefixes in the table, a search can stop at the first miss.
    let mut numbers = IndexSet::default();
    for words in candidates.iter().flat_map(|pair| pair.phrases) {
        numbers.extend((1..=forms(&words).len()).map(|len| phrase(&words[..len])));
    }
    let count_in = |text: usize| {
        let forms = &corpus.translations[text].forms;
        let mut is_aligned = vec![false; forms.len()];
        for (pair, side) in corpus.pairs.iter().cartesian_product([0, 1]) {
            if pair.texts[side] == text {
                is_aligned[pair.words[side].clone()].fill(true);
            }
        }
        let mut counts = vec![0; numbers.len()];
        for start in is_aligned.iter().positions(|&is_aligned| is_aligned) {
            let ends = start + 1..=forms.len().min(start + MAX_PHRASE);
            for number in ends.map_while(|end| numbers.get_index_of(&phrase(&forms[start..end]))) {
                counts[number] += 1;
            }
        }
        counts
    };
    let counts: Vec<Vec<usize>> =
        (0..corpus.translations.len()).into_par_iter().map(count_in).collect();
    let total = |number: usize| counts.iter().map(|counts| counts[number]).sum();
    for pair in candidates {
        pair.occurrences =
            pair.phrases.map(|phrase| numbers.get_index_of(&phrase).map_or(0, total));
    }
}
