//! Turns the pairs into what an index holds: a list for each phrase, with the evidence.

use std::hash::Hash;

use itertools::Itertools;

use super::corpus::Corpus;
use super::examples::{Examples, Instance};
use super::phrase::Span;
use super::support::Candidate;
use super::training::Classifier;
use crate::build::finish::{Listed, Listing};
use crate::lang::{IndexSet, Symbol};

/// The most contexts that an explanation shows for a pair.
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
    let mut listings: Vec<(Listing, Vec<Span>)> = Vec::new();
    for pair in pairs {
        let numbers = pair.phrases.map(|phrase| phrases.insert_full(phrase).0);
        listings.resize_with(phrases.len(), Default::default);
        let contexts = describe_contexts(corpus, classifier, pair);
        let clearest = clearest_instance(corpus, examples, pair);
        for (side, other) in [(0, 1), (1, 0)] {
            let (listing, spans) = &mut listings[numbers[side]];
            spans.extend(pair.instances.iter().map(|instance| instance.spans[side]));
            listing.count = pair.occurrences[side] as u64;
            let evidence = format!(
                "in place of {} of {} occurrences, between {} different neighbours\n{contexts}\n{}\n{}",
                pair.replacements[side],
                pair.occurrences[side],
                pair.count,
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
    let name = |(listing, spans): (Listing, Vec<Span>)| {
        let spellings = spans.iter().map(|&span| corpus.spell(span));
        let (phrase, _) = by_frequency(spellings).next().expect("every pair has an instance");
        Listing { phrase, aliases: lemmas(corpus, spans[0]).into_iter().collect(), ..listing }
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
    let rules = pair.instances.iter().filter_map(|instance| classifier.accepting(instance.context));
    let describe = |(number, count): (usize, usize)| {
        let rule = &classifier.rules[number];
        let context = rule.context.describe(&corpus.lexicon);
        format!("context: {context}  (strength {:.3}, seen {count}×)", rule.strength)
    };
    by_frequency(rules).take(SHOWN_CONTEXTS).map(describe).join("\n")
}

/// The instance with the context that differs least, and then the one whose sentences differ least.
fn clearest_instance<'a>(
    corpus: &Corpus,
    examples: &Examples,
    pair: &'a Candidate,
) -> &'a Instance {
    let differing_words = |instance: &Instance| {
        let pair = &corpus.pairs[instance.sentence_pair];
        let [one, other] = [0, 1]
            .map(|side| &corpus.translations[pair.texts[side]].roots[pair.words[side].clone()]);
        let lacking = |words: &[Symbol], other: &[Symbol]| {
            words.iter().filter(|root| !other.contains(root)).count()
        };
        lacking(one, other) + lacking(other, one)
    };
    let firmest =
        pair.instances.iter().min_set_by_key(|instance| examples.context(instance).differences());
    firmest
        .into_iter()
        .min_by_key(|instance| differing_words(instance))
        .expect("every pair has an instance")
}

/// One sentence of an instance, with its phrase in double brackets.
fn quote(corpus: &Corpus, instance: &Instance, side: usize) -> String {
    let (span, pair) = (instance.spans[side], &corpus.pairs[instance.sentence_pair]);
    let text = &corpus.translations[span.text()].text;
    let sentence =
        text.bytes_with_punctuation(&pair.words[usize::from(pair.texts[1] == span.text())]);
    let phrase = text.bytes(&span.words());
    let [before, phrase, after] =
        [sentence.start..phrase.start, phrase.clone(), phrase.end..sentence.end]
            .map(|bytes| &text.written[bytes]);
    format!("text {}: {before}[[{phrase}]]{after}", span.text() + 1)
}

/// A phrase in its base form, if the text has lemmas.
fn lemmas(corpus: &Corpus, span: Span) -> Option<String> {
    let text = &corpus.translations[span.text()].text;
    let annotations = text.annotations.get(span.words())?;
    Some(annotations.iter().map(|annotation| text.strings.word(annotation.lemma)).join(" "))
}
