//! How much the texts say for each pair that co-training found.

use hashbrown::HashMap;
use itertools::Itertools;
use rayon::prelude::*;

use super::corpus::Corpus;
use super::examples::{Examples, Site};
use super::phrase::{MAX_PHRASE, Phrase, Place, forms, phrase};
use super::training::Classifier;
use crate::lang::Symbol;

/// The least share of a firm pair's sites that have equal words on both sides.
const FIRM_SHARE: f64 = 0.4;

/// A pair that a positive context encloses somewhere.
pub(super) struct Candidate {
    pub phrases: [Phrase; 2],
    /// Where positive contexts enclose it.
    pub sites: Vec<Site>,
    /// For each phrase, how often another translation has the other in its place.
    pub places: [usize; 2],
    /// For each phrase, how often the aligned sentences have it at all.
    pub occurrences: [usize; 2],
    /// Between how many different neighbours it stands. A repeated formula counts once.
    pub settings: usize,
    /// Some context of it agrees in every slot, and its sites often have equal words on both sides.
    /// Half of a split phrase, as in "puts an ox to death" / "kills an ox", has neither.
    pub is_firm: bool,
    /// It has one setting, where the sentences mostly differ.
    pub is_fluke: bool,
}

impl Candidate {
    /// The pair of `sites`, which are all of its sites. Its occurrences are yet to be counted.
    fn new(corpus: &Corpus, examples: &Examples, sites: &[Site], accepted: Vec<Site>) -> Self {
        let places = |side: usize| sites.iter().map(move |site| site.places[side]);
        let settings = |side| distinct(places(side).map(|place| neighbours(corpus, place)));
        let settings = settings(0).min(settings(1));
        let contexts = || sites.iter().map(|site| examples.context(site));
        let enclosed = contexts().filter(|context| context.encloses()).count();
        Self {
            phrases: examples.pairs[sites[0].pair as usize],
            sites: accepted,
            places: [0, 1].map(|side| distinct(places(side))),
            occurrences: [0; 2],
            settings,
            is_firm: contexts().any(|context| context.differences() == 0)
                && enclosed as f64 / sites.len() as f64 >= FIRM_SHARE,
            is_fluke: settings == 1 && !contexts().any(|context| context.mostly_agrees()),
        }
    }

    /// The geometric mean of the shares of each phrase's occurrences where the other replaces it.
    /// One more occurrence is assumed, so that rare phrases are not sure at once.
    pub fn score(&self) -> f32 {
        let share = |side: usize| self.places[side] as f32 / (self.occurrences[side] + 1) as f32;
        (share(0) * share(1)).sqrt()
    }
}

/// In the order in which the texts first have them.
pub(super) fn candidates(
    corpus: &Corpus,
    examples: &Examples,
    classifier: &Classifier,
) -> Vec<Candidate> {
    let candidate = |sites: &[Site]| {
        let accepted = sites.iter().filter(|site| classifier.accepting(site.context).is_some());
        let accepted = accepted.copied().collect_vec();
        (!accepted.is_empty()).then(|| Candidate::new(corpus, examples, sites, accepted))
    };
    let mut sites = examples.sites.clone();
    sites.par_sort_by_key(|site| site.pair);
    let by_pair = sites.par_chunk_by(|a, b| a.pair == b.pair);
    let mut candidates: Vec<_> = by_pair.filter_map(candidate).collect();
    let occurrences = count_phrases(corpus, candidates.iter().flat_map(|pair| pair.phrases));
    for candidate in &mut candidates {
        candidate.occurrences = candidate.phrases.map(|phrase| occurrences[&phrase]);
    }
    candidates
}

fn distinct<T: Ord>(values: impl Iterator<Item = T>) -> usize {
    values.sorted_unstable().dedup().count()
}

fn neighbours(corpus: &Corpus, place: Place) -> [Option<&Symbol>; 2] {
    let (roots, words) = (&corpus.translations[place.text()].roots, place.words());
    [roots[..words.start].last(), roots.get(words.end)]
}

/// Counts `phrases` in the aligned parts of all texts.
fn count_phrases(corpus: &Corpus, phrases: impl Iterator<Item = Phrase>) -> HashMap<Phrase, usize> {
    // With their prefixes in the table, a search can stop at the first miss.
    let mut numbers = HashMap::new();
    for words in phrases {
        for len in 1..=forms(&words).len() {
            let next = numbers.len();
            numbers.entry(phrase(&words[..len])).or_insert(next);
        }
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
            for &number in ends.map_while(|end| numbers.get(&phrase(&forms[start..end]))) {
                counts[number] += 1;
            }
        }
        counts
    };
    let counts: Vec<Vec<usize>> =
        (0..corpus.translations.len()).into_par_iter().map(count_in).collect();
    let total = |number: usize| counts.iter().map(|counts| counts[number]).sum();
    numbers.iter().map(|(&phrase, &number)| (phrase, total(number))).collect()
}
