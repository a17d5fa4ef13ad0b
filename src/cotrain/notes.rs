//! The notes that an index keeps on its build. They name texts by number, never by path.

use indicatif::HumanCount;

use super::corpus::Corpus;
use super::examples::Label;
use super::patterns::Pattern;
use super::training::Classifier;
use crate::lang::Profile;

pub(super) fn on_texts(corpus: &Corpus, language: &str) -> Vec<String> {
    let mut notes = Vec::new();
    for (number, translation) in (1..).zip(&corpus.translations) {
        let format = match (translation.text.annotations.is_empty(), corpus.lexicon.is_tagged) {
            (true, _) => "plain text",
            (false, true) => "CoNLL-U",
            (false, false) => "CoNLL-U, whose tags go unused because another text has none",
        };
        let words = HumanCount(translation.forms.len() as u64);
        notes.push(format!("text {number}: {words} words of {format}"));
        let skips = translation.text.skips.as_slice().iter();
        notes.extend(skips.map(|skipped| format!("text {number}: {skipped}")));
    }
    if !corpus.lexicon.is_tagged && Profile::of(language).stemmer().is_none() {
        notes.push(format!(
            "no stemmer has the language code \"{language}\", so inflections may pass for paraphrases"
        ));
    }
    notes.extend(corpus.alignments.iter().map(ToString::to_string));
    notes
}

pub(super) fn on_results(
    classifier: &Classifier,
    pairs: usize,
    min_count: usize,
    patterns: &[Pattern],
) -> Vec<String> {
    let Classifier { rules, rounds, .. } = classifier;
    let [positive, negative] = [Label::Positive, Label::Negative]
        .map(|label| rules.iter().filter(|rule| rule.label == label).count());
    let mut notes = vec![
        format!("contexts: {positive} positive, {negative} negative; rounds: {rounds}"),
        format!("{} paraphrase pairs, with `min_count: {min_count}`", HumanCount(pairs as u64)),
    ];
    notes.extend(patterns.iter().map(|pattern| format!("pattern {pattern}")));
    notes
}
