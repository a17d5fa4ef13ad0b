//! The signals that need only the words of a phrase and a candidate.

use std::iter::zip;

use itertools::Itertools;

use super::signals::{Signals, flag};
use crate::text::is_negation_of;
use crate::words::{Traits, Word};

/// Shorter words are a letter apart by chance.
const LEAST_LETTERS_FOR_TYPO: u8 = 3;

/// The rest are 0.
#[inline]
pub(super) fn signals(traits: &Traits, phrase: &[Word], candidate: &[Word]) -> Signals {
    let (mut shared, mut derived, mut prefixed, mut has_negating_prefix) = (0, false, false, false);
    for word in candidate {
        if has_stem_of(phrase, word) {
            shared += 1;
            continue;
        }
        for other in phrase {
            derived |= word.start == other.start;
            for (long, short) in [(word, other), (other, word)] {
                if long.unprefixed == short.stem {
                    prefixed = true;
                    has_negating_prefix |= is_negation_of(traits.text(long), traits.text(short));
                }
            }
        }
    }
    let differ = |trait_: u8| has(phrase, trait_) != has(candidate, trait_);
    let one_is_negated = differ(Word::NEGATION);
    let ratio = |measure: fn(&Word) -> u8| (sum(candidate, measure) / sum(phrase, measure)).ln();
    let information = ratio(|word| word.rarity);
    let have_figures = has(phrase, Word::NUMBER) && has(candidate, Word::NUMBER);
    Signals {
        several_words: flag(candidate.len() > 1),
        fewer_words: phrase.len().saturating_sub(candidate.len()) as f32,
        more_letters: ratio(|word| word.letters),
        information_lost: (-information).max(0.0),
        information_gained: information.max(0.0),
        shared_words: shared as f32 / candidate.len() as f32,
        function_words: flag(candidate.iter().all(|word| word.is(Word::FUNCTION))),
        hyphenated: flag(has(candidate, Word::HYPHENATED) && !has(phrase, Word::HYPHENATED)),
        derived: flag(derived),
        acronym: flag(
            abbreviates(traits, phrase, candidate) || abbreviates(traits, candidate, phrase),
        ),
        prefixed: flag(prefixed),
        opposite: flag(has_negating_prefix && !one_is_negated),
        other_inflection: flag(endings(phrase) != endings(candidate)),
        other_case: flag(differ(Word::CAPITALISED)),
        other_number: flag(have_figures && !numbers(phrase).eq(numbers(candidate))),
        other_negation: flag(one_is_negated && !has_negating_prefix),
        ..Signals::default()
    }
}

/// The rarest word of each that the other lacks, if both have one.
#[inline]
pub(super) fn rarest_differing<'a>(one: &'a [Word], other: &'a [Word]) -> Option<[&'a Word; 2]> {
    let rarest = |words: &'a [Word], others| {
        words.iter().filter(|word| !has_stem_of(others, word)).max_by_key(|word| word.id)
    };
    Some([rarest(one, other)?, rarest(other, one)?])
}

/// Whether one letter added, lost or changed in one word makes all the difference.
#[inline]
pub(super) fn are_a_letter_apart(traits: &Traits, one: &[Word], other: &[Word]) -> bool {
    let mut changed = zip(one, other).filter(|(one, other)| one.folded != other.folded);
    let (true, Some((one, other)), None) =
        (one.len() == other.len(), changed.next(), changed.next())
    else {
        return false;
    };
    let longest = one.letters.max(other.letters);
    if one.letters.abs_diff(other.letters) > 1 || longest < LEAST_LETTERS_FOR_TYPO {
        return false;
    }
    let (one, other) = (traits.text(one), traits.text(other));
    let is_same = |(a, b): &(char, char)| a == b;
    let at_start = zip(one.chars(), other.chars()).take_while(is_same).count();
    let at_end = zip(one.chars().rev(), other.chars().rev()).take_while(is_same).count();
    at_start + at_end + 1 >= usize::from(longest)
}

/// Whether `short` is an acronym whose letters begin as `long` does and follow its order.
#[inline]
fn abbreviates(traits: &Traits, short: &[Word], long: &[Word]) -> bool {
    let ([acronym], [_, _, ..]) = (short, long) else { return false };
    let letters = |word| traits.text(word).chars().flat_map(char::to_lowercase);
    acronym.is(Word::ACRONYM) && {
        let mut wanted = letters(acronym).filter(|letter| letter.is_alphabetic());
        let mut spelt = long.iter().flat_map(letters);
        wanted.next() == spelt.next() && wanted.all(|letter| spelt.contains(&letter))
    }
}

fn has(words: &[Word], flag: u8) -> bool {
    words.iter().any(|word| word.is(flag))
}

fn has_stem_of(words: &[Word], word: &Word) -> bool {
    words.iter().any(|other| other.stem == word.stem)
}

fn numbers(words: &[Word]) -> impl Iterator<Item = u32> {
    words.iter().filter(|word| word.is(Word::NUMBER)).map(|word| word.folded)
}

/// A bit for each inflection that the words show.
fn endings(words: &[Word]) -> u64 {
    words.iter().fold(0, |endings, word| endings | 1 << (word.ending % 64)) >> 1
}

fn sum(words: &[Word], measure: impl Fn(&Word) -> u8) -> f32 {
    words.iter().map(|word| u32::from(measure(word))).sum::<u32>().max(1) as f32
}
