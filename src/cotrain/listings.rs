//! Turns the pairs into what an index holds: a list for each phrase, with the evidence.

use std::hash::Hash;

use itertools::Itertools;

use super::corpus::Corpus;
use super::examples::{Examples, Site};
use super::phrase::Place;
use super::support::Candidate;
use super::training::Classifier;
use crate::build::finish::{Listed, Listing};
use crate::lang::{IndexSet, Symbol};

/// The most contexts that `--explain` shows for a pair.
const SHOWN_CONTEXTS: usize = 3;
/// A pair with a lower score often holds only in the sentences where it was seen.
const MIN_SURE_SCORE: f32 = 0.4;

pub(super) fn listings(
    corpus: &Corpus,
    examples: &Examples,
    classifier: &Classifier,
    pairs: &[&Candidate],
) -> Vec<Listing> {
    let mut phrases = IndexSet::default();
    let mut listings: Vec<(Listing, Vec<Place>)> = Vec::new();
    for pair in pairs {
        let numbers = pair.phrases.map(|phrase| phrases.insert_full(phrase).0);
        listings.resize_with(phrases.len(), Default::default);
        let contexts = describe_contexts(corpus, classifier, pair);
        let clearest = clearest_site(corpus, examples, pair);
        for (side, other) in [(0, 1), (1, 0)] {
            let (listing, places) = &mut listings[numbers[side]];
            places.extend(pair.sites.iter().map(|site| site.places[side]));
            listing.count = pair.occurrences[side] as u64;
            let evidence = format!(
                "in place of {} of {} occurrences, between {} different neighbours\n{contexts}\n{}\n{}",
                pair.places[side],
                pair.occurrences[side],
                pair.settings,
                quote(corpus, clearest, side),
                quote(corpus, clearest, other),
            );
            listing.paraphrases.push(Listed {
                target: numbers[other] as u32,
                score: pair.score(),
                is_sure: pair.score() >= MIN_SURE_SCORE,
                evidence,
            });
        }
    }
    let name = |(listing, places): (Listing, Vec<Place>)| {
        let spellings = places.iter().map(|&place| corpus.spell(place));
        let (phrase, _) = by_frequency(spellings).next().expect("every pair has a site");
        Listing { phrase, aliases: lemmas(corpus, places[0]).into_iter().collect(), ..listing }
    };
    listings.into_iter().map(name).collect()
}

/// Distinct values with their counts, the most frequent first.
fn by_frequency<T: Ord + Hash>(
    values: impl Iterator<Item = T>,
) -> impl Iterator<Item = (T, usize)> {
    values.counts().into_iter().sorted_by(|a, b| b.1.cmp(&a.1).then_with(|| a.0.cmp(&b.0)))
}

fn describe_contexts(corpus: &Corpus, classifier: &Classifier, pair: &Candidate) -> String {
    let rules = pair.sites.iter().filter_map(|site| classifier.accepting(site.context));
    let describe = |(number, count): (usize, usize)| {
        let rule = &classifier.rules[number];
        let context = rule.context.describe(&corpus.lexicon);
        format!("context: {context}  (strength {:.3}, seen {count}×)", rule.strength)
    };
    by_frequency(rules).take(SHOWN_CONTEXTS).map(describe).join("\n")
}

/// The site with the firmest context, and then the one whose sentences differ least.
fn clearest_site<'a>(corpus: &Corpus, examples: &Examples, pair: &'a Candidate) -> &'a Site {
    let differing_words = |site: &Site| {
        let pair = &corpus.pairs[site.sentence_pair];
        let [one, other] = [0, 1]
            .map(|side| &corpus.translations[pair.texts[side]].roots[pair.words[side].clone()]);
        let lacking = |words: &[Symbol], other: &[Symbol]| {
            words.iter().filter(|root| !other.contains(root)).count()
        };
        lacking(one, other) + lacking(other, one)
    };
    let firmest = pair.sites.iter().min_set_by_key(|site| examples.context(site).differences());
    firmest.into_iter().min_by_key(|site| differing_words(site)).expect("every pair has a site")
}

/// One sentence of a site, with its phrase in double brackets.
fn quote(corpus: &Corpus, site: &Site, side: usize) -> String {
    let (place, pair) = (site.places[side], &corpus.pairs[site.sentence_pair]);
    let text = &corpus.translations[place.text()].text;
    let sentence =
        text.bytes_with_punctuation(&pair.words[usize::from(pair.texts[1] == place.text())]);
    let phrase = text.bytes(&place.words());
    let [before, phrase, after] =
        [sentence.start..phrase.start, phrase.clone(), phrase.end..sentence.end]
            .map(|bytes| &text.written[bytes]);
    format!("text {}: {before}[[{phrase}]]{after}", place.text() + 1)
}

/// A phrase in its base form, if the text has lemmas.
fn lemmas(corpus: &Corpus, place: Place) -> Option<String> {
    let text = &corpus.translations[place.text()].text;
    let annotations = text.annotations.get(place.words())?;
    Some(annotations.iter().map(|annotation| text.strings.word(annotation.lemma)).join(" "))
}
