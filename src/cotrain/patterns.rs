//! Morpho-syntactic patterns: the tags of pairs whose phrases have the same content words.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use itertools::Itertools;

use super::corpus::Corpus;
use super::phrase::Span;
use super::support::Candidate;
use crate::lang::Symbol;

/// The most patterns that are reported.
const MAX_PATTERNS: usize = 25;

/// Two ways to arrange the same words.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pattern {
    /// Each way's tags, such as `NN0 POS NN1`. Words with one number have one root.
    pub tags: [String; 2],
    /// The distinct pairs that follow it.
    pub pairs: usize,
    /// The most frequent of them.
    pub example: [String; 2],
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { tags: [tags, other_tags], pairs, example: [phrase, other_phrase] } = self;
        let plural = if *pairs == 1 { "" } else { "s" };
        write!(f, "{tags} <-> {other_tags} ({pairs} pair{plural}: {phrase} / {other_phrase})")
    }
}

/// The commonest patterns with at least `min_count` pairs. Plain text has none.
pub(super) fn find(corpus: &Corpus, candidates: &[Candidate], min_count: usize) -> Vec<Pattern> {
    if !corpus.lexicon.is_tagged {
        return Vec::new();
    }
    let mut found = BTreeMap::new();
    for pair in candidates.iter().sorted_by_key(|pair| Reverse(pair.count)) {
        let [one, other] = pair.instances[0].spans;
        let roots = [one, other].map(|span| content_roots(corpus, span));
        if roots[0].is_empty() || !roots[0].iter().sorted().eq(roots[1].iter().sorted()) {
            continue;
        }
        // Either phrase can number the roots. The pattern that sorts first stands for both.
        let spell = |spans: [Span; 2], roots| (spans.map(|span| tags(corpus, span, roots)), spans);
        let (tags, spans) = spell([one, other], &roots[0]).min(spell([other, one], &roots[1]));
        let example = || spans.map(|span| corpus.spell(span));
        found
            .entry(tags.clone())
            .or_insert_with(|| Pattern { tags, pairs: 0, example: example() })
            .pairs += 1;
    }
    let common = found.into_values().filter(|pattern| pattern.pairs >= min_count);
    common.sorted_by_key(|pattern| Reverse(pattern.pairs)).take(MAX_PATTERNS).collect()
}

fn content_roots(corpus: &Corpus, span: Span) -> Vec<Symbol> {
    let translation = &corpus.translations[span.text()];
    let content = span.words().filter(|&at| corpus.lexicon.is_content(translation.classes[at]));
    content.map(|at| translation.roots[at]).collect()
}

/// The language's own tags where the file has them, since they tell inflections apart.
fn tags(corpus: &Corpus, span: Span, numbered: &[Symbol]) -> String {
    let translation = &corpus.translations[span.text()];
    let tag = |at: usize| {
        let tag = match translation.text.strings.word(translation.text.annotations[at].xpos) {
            "" => corpus.lexicon.class_name(translation.classes[at]),
            own => own,
        };
        let number = numbered.iter().position(|&root| root == translation.roots[at]);
        format!("{tag}{}", number.iter().format(""))
    };
    span.words().map(tag).join(" ")
}
