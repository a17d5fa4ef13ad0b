//! Which of the pairs that co-training found are sure enough to keep.

use hashbrown::HashMap;
use itertools::{Itertools, iproduct};

use super::comparison::Synonyms;
use super::corpus::Corpus;
use super::phrase::{Phrase, Span, forms, phrase};
use super::support::Candidate;

/// The score score of two single words.
const MIN_WORDS_SCORE: f32 = 0.03;
/// A longer phrase may have been cut in the wrong place.
const MIN_PHRASE_SCORE: f32 = 0.05;
/// Function words replace each other all the time without meaning the same.
const MIN_FUNCTION_SCORE: f32 = 0.1;
/// A pair whose bounds are in doubt needs this many times the score, and about twice the count.
const DOUBT_FACTOR: f32 = 4.0;

/// The score and the count that two words need to be taken as equal in the second pass.
const MIN_SYNONYM_SCORE: f32 = 0.07;
const MIN_SYNONYM_COUNT: usize = 3;

/// The pairs of single words that are surest.
pub(super) fn synonyms(candidates: Vec<Candidate>) -> Synonyms {
    let is_sure = |pair: &Candidate| {
        is_single_words(pair)
            && pair.count >= MIN_SYNONYM_COUNT
            && pair.score() >= MIN_SYNONYM_SCORE
    };
    let sure =
        candidates.into_iter().filter(is_sure).map(|pair| pair.phrases.map(|words| words[0]));
    sure.flat_map(|[one, other]| [(one, other), (other, one)])
        .into_group_map()
        .into_iter()
        .collect()
}

/// Keeps the pairs that have `min_count` different neighbours, score well, and are cut in the right
/// place.
pub(super) fn select<'a>(
    corpus: &Corpus,
    candidates: &'a [Candidate],
    min_count: usize,
) -> Vec<&'a Candidate> {
    let frequency = |pair: &Candidate| pair.instances.len();
    let frequencies: HashMap<_, _> =
        candidates.iter().map(|pair| (pair.phrases, frequency(pair))).collect();
    // "asked him" / "begged" is "asked" / "begged" and a word that one translator left out.
    let holds_commoner_pair = |pair: &Candidate| {
        iproduct!(parts(&pair.phrases[0]), parts(&pair.phrases[1])).any(|(one, other)| {
            frequencies
                .get(&[one.min(other), one.max(other)])
                .is_some_and(|&part| part > frequency(pair))
        })
    };
    let is_sure = |pair: &&Candidate| {
        let doubled = min_count.saturating_mul(2).saturating_sub(1);
        pair.count >= if pair.is_well_bounded { min_count } else { doubled }
            && pair.score() >= min_score(corpus, pair)
            && !pair.is_accidental
            && !holds_commoner_pair(pair)
            && !is_part_of_compound(corpus, pair)
    };
    candidates.iter().filter(is_sure).collect()
}

fn is_single_words(pair: &Candidate) -> bool {
    pair.phrases.iter().all(|words| forms(words).len() == 1)
}

fn min_score(corpus: &Corpus, pair: &Candidate) -> f32 {
    let has_content = |span: &Span| {
        let classes = &corpus.translations[span.text()].classes[span.words()];
        classes.iter().any(|&class| corpus.lexicon.is_content(class))
    };
    let score = if !pair.instances[0].spans.iter().all(has_content) {
        MIN_FUNCTION_SCORE
    } else if is_single_words(pair) {
        MIN_WORDS_SCORE
    } else {
        MIN_PHRASE_SCORE
    };
    if pair.is_well_bounded { score } else { DOUBT_FACTOR * score }
}

/// Every phrase within a phrase.
fn parts(words: &Phrase) -> impl Iterator<Item = Phrase> + Clone {
    let words = forms(words);
    (0..=words.len()).array_combinations().map(|[start, end]| phrase(&words[start..end]))
}

/// Whether one word is a part of the other, as in "five" / "ninety-five", where the other half has
/// moved.
fn is_part_of_compound(corpus: &Corpus, pair: &Candidate) -> bool {
    let [one, other] = pair.phrases.map(|words| corpus.lexicon.usual_spelling(words[0]));
    is_single_words(pair) && (one.split('-').contains(other) || other.split('-').contains(one))
}
