//! Candidates that say nothing new: the phrase itself in another form, or a part of it.

use crate::words::{Traits, Word};

/// What [`Rank::Best`](crate::Rank::Best) shows although it would normally hide it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Keep {
    /// The phrase in another inflection: "controlled" for "control".
    pub inflections: bool,
    /// Parts and extensions of the phrase: "control" or "is under control" for "under control".
    /// Also fragments of a better answer: "spite" after "in spite of".
    pub overlaps: bool,
}

impl Keep {
    /// Whether `candidate` may be offered for `phrase`.
    #[inline]
    pub(super) fn admits(self, traits: &Traits, phrase: &[Word], candidate: &[Word]) -> bool {
        let is_punctuation =
            |word: Option<&Word>| word.is_none_or(|word| word.is(Word::PUNCTUATION));
        let brings_punctuation = !is_punctuation(phrase.first())
            && is_punctuation(candidate.first())
            || !is_punctuation(phrase.last()) && is_punctuation(candidate.last());
        if brings_punctuation {
            return false;
        }
        let (short, long) =
            if phrase.len() <= candidate.len() { (phrase, candidate) } else { (candidate, phrase) };
        if !lies_within(short, long, |one, other| traits.are_forms(one, other))
            || is_adverb_for(short, long)
        {
            return true;
        }
        let (inflected, overlaps) = (
            !lies_within(short, long, |one, other| one.folded == other.folded),
            short.len() < long.len(),
        );
        (inflected || overlaps) && (self.inflections || !inflected) && (self.overlaps || !overlaps)
    }
}

/// Whether `short` is an adverb and `long` says it without one: "particularly" and "in particular".
#[inline]
fn is_adverb_for(short: &[Word], long: &[Word]) -> bool {
    matches!((short, long), ([word], [first, _, ..]) if word.is(Word::ADVERB) && first.is(Word::FUNCTION))
        && !long.iter().any(|word| word.is(Word::ADVERB))
}

/// Whether `long` is `short` with words added.
#[inline]
fn lies_within(short: &[Word], long: &[Word], same: impl Fn(&Word, &Word) -> bool) -> bool {
    let mut rest = long.iter();
    short.iter().all(|word| rest.any(|other| same(word, other)))
}
