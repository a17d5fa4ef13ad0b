//! Candidates that say nothing new: the phrase itself in another form, or a part of it.

use serde::{Deserialize, Serialize};

use super::difference::Difference;
use crate::index::Relation;
use crate::index::words::{Traits, Word, WordFlags};

/// What [`Rank::Best`](crate::Rank::Best) shows although it would normally hide it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Keep {
    /// The phrase in another inflection: "controlled" for "control".
    pub inflections: bool,
    /// Parts and extensions of the phrase: "control" or "is under control" for "under control".
    /// Also fragments of a better answer: "spite" after "in spite of".
    pub overlaps: bool,
}

impl Keep {
    /// Whether a candidate may be offered. `relation` is set if it has the phrase's own words.
    #[inline]
    pub(super) fn admits(
        self,
        traits: &Traits,
        difference: &Difference,
        relation: Option<Relation>,
    ) -> bool {
        let &Difference { phrase, candidate, cores } = difference;
        let is_punctuation =
            |word: Option<&Word>| word.is_none_or(|word| word.is(WordFlags::PUNCTUATION));
        let brings_punctuation = !is_punctuation(phrase.first())
            && is_punctuation(candidate.first())
            || !is_punctuation(phrase.last()) && is_punctuation(candidate.last());
        if brings_punctuation || cores.iter().all(|core| core.is_empty()) {
            return false;
        }
        if let Some(relation) = relation {
            return relation != Relation::Inflection || self.inflections;
        }
        let (short, long) =
            if phrase.len() <= candidate.len() { (phrase, candidate) } else { (candidate, phrase) };
        if !lies_within(short, long, |one, other| traits.are_forms(one, other))
            || is_adverb_for(short, long)
        {
            return true;
        }
        self.overlaps && (self.inflections || lies_within(short, long, |a, b| a.folded == b.folded))
    }
}

/// Whether `short` is an adverb and `long` says it without one: "particularly" and "in particular".
#[inline]
fn is_adverb_for(short: &[Word], long: &[Word]) -> bool {
    matches!((short, long), ([word], [first, _, ..]) if word.is(WordFlags::ADVERB) && first.is(WordFlags::FUNCTION))
        && !long.iter().any(|word| word.is(WordFlags::ADVERB))
}

/// Whether `long` is `short` with words added.
#[inline]
fn lies_within(short: &[Word], long: &[Word], same: impl Fn(&Word, &Word) -> bool) -> bool {
    let mut rest = long.iter();
    short.iter().all(|word| rest.any(|other| same(word, other)))
}
