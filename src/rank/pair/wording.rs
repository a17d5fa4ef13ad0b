//! The signals that need only the words of a phrase and a candidate.

use std::iter::zip;

use itertools::{Itertools, iproduct};

use super::difference::Difference;
use super::signals::Signals;
use crate::index::words::{Traits, Word, WordFlags};
use crate::lang::{function_words, is_negation_of};
use crate::rank::flag;

/// Shorter words are a letter apart by chance.
const MIN_LETTERS_FOR_TYPO: u8 = 3;

/// The weights were fitted to no longer phrases.
const MAX_WORDS: usize = 5;

/// Measures the signals that need only the words of two phrases. All other signals stay 0.
pub(crate) fn compare_wording(traits: &Traits, phrase: &[Word], candidate: &[Word]) -> Signals {
    signals(traits, &Difference::new(phrase, candidate))
}

/// As [`compare_wording`].
#[inline]
pub(super) fn signals(traits: &Traits, difference: &Difference) -> Signals {
    let &Difference { phrase, candidate, cores: [old, new] } = difference;
    let (mut derived, mut prefixed, mut has_negating_prefix) = (false, false, false);
    for (word, other) in iproduct!(lacking(new, old), old) {
        derived |= word.start == other.start;
        for (long, short) in [(word, other), (other, word)] {
            if long.unprefixed == short.stem {
                prefixed = true;
                has_negating_prefix |= is_negation_of(traits.text(long), traits.text(short));
            }
        }
    }
    let differ = |trait_| has(old, trait_) != has(new, trait_);
    let either = |trait_| flag(has(old, trait_) || has(new, trait_));
    let one_is_negated = differ(WordFlags::NEGATION);
    let ratio = |measure: fn(&Word) -> u8| (sum(candidate, measure) / sum(phrase, measure)).ln();
    let information = ratio(|word| word.rarity);
    let have_figures = has(old, WordFlags::NUMBER) && has(new, WordFlags::NUMBER);
    let rarity = |core: &[Word]| core.iter().map(Word::surprise).fold(0.0, f32::max);
    let ([function_lost, content_lost], [function_added, content_added]) =
        (count_by_kind(lacking(old, new)), count_by_kind(lacking(new, old)));
    let [[first_swapped, first_dropped, first_added], [last_swapped, last_dropped, last_added]] =
        edges(difference);
    let kept = || iproduct!(old, new).filter(|(one, other)| one.stem == other.stem);
    Signals {
        multiword: flag(phrase.len() > 1),
        phrase_words: phrase.len().min(MAX_WORDS) as f32,
        framed: flag(difference.is_framed()),
        several_words: flag(candidate.len() > 1),
        fewer_words: phrase.len().saturating_sub(candidate.len()) as f32,
        more_letters: ratio(|word| word.letters),
        information_lost: (-information).max(0.0),
        information_gained: information.max(0.0),
        shared_words: 1.0 - (function_added + content_added) / candidate.len() as f32,
        function_words: flag(new.iter().all(is_short_function_word)),
        core_rarity: rarity(old),
        candidate_rarity: rarity(new),
        core_words: old.len().max(new.len()).min(MAX_WORDS) as f32,
        function_lost,
        function_added,
        content_lost,
        content_added,
        content_imbalance: (content_lost - content_added).abs(),
        first_swapped,
        first_dropped,
        first_added,
        last_swapped,
        last_dropped,
        last_added,
        reordered: flag(kept().any(|(one, _)| !is_short_function_word(one))),
        other_form: flag(kept().any(|(one, other)| one.folded != other.folded)),
        stutter: flag(has_repeat(candidate) && !has_repeat(phrase)),
        name: either(WordFlags::CAPITALISED),
        figure: either(WordFlags::NUMBER),
        hyphenated: flag(has(new, WordFlags::HYPHENATED) && !has(old, WordFlags::HYPHENATED)),
        derived: flag(derived),
        acronym: flag(abbreviates(traits, old, new) || abbreviates(traits, new, old)),
        prefixed: flag(prefixed),
        opposite: flag(has_negating_prefix && !one_is_negated),
        other_inflection: flag(endings(old) != endings(new)),
        other_case: flag(differ(WordFlags::CAPITALISED)),
        other_number: flag(have_figures && !numbers(old).eq(numbers(new))),
        other_negation: flag(one_is_negated && !has_negating_prefix),
        ..Signals::default()
    }
}

/// The rarest word of each core that the other lacks, if both have one.
#[inline]
pub(super) fn rarest_differing<'a>(difference: &Difference<'a>) -> Option<[&'a Word; 2]> {
    let [old, new] = difference.cores;
    let rarest = |words, others| lacking(words, others).max_by_key(|word| word.id);
    Some([rarest(old, new)?, rarest(new, old)?])
}

/// Whether one letter added, lost or changed in one word makes all the difference.
#[inline]
pub(super) fn are_a_letter_apart(traits: &Traits, difference: &Difference) -> bool {
    let Some([one, other]) = difference.single_words() else { return false };
    let longest = one.letters.max(other.letters);
    if one.letters.abs_diff(other.letters) > 1 || longest < MIN_LETTERS_FOR_TYPO {
        return false;
    }
    let [at_start, at_end] = common_letters(traits, [one, other]);
    at_start + at_end + 1 >= usize::from(longest)
}

/// The signals `same_start` and `same_end`.
#[inline]
pub(super) fn shared_letters(traits: &Traits, words: [&Word; 2]) -> [f32; 2] {
    let [at_start, at_end] = common_letters(traits, words);
    [at_start.min(4) as f32, at_end.min(3) as f32]
}

/// With how many letters two words both begin, and both end.
#[inline]
fn common_letters(traits: &Traits, words: [&Word; 2]) -> [usize; 2] {
    let [one, other] = words.map(|word| traits.text(word).chars());
    let is_same = |(a, b): &(char, char)| a == b;
    let at_start = zip(one.clone(), other.clone()).take_while(is_same).count();
    [at_start, zip(one.rev(), other.rev()).take_while(is_same).count()]
}

/// Whether the cores differ in their spaces or hyphens.
#[inline]
pub(super) fn break_differently(&Difference { cores: [old, new], .. }: &Difference) -> bool {
    old.len() != new.len() || has(old, WordFlags::HYPHENATED) != has(new, WordFlags::HYPHENATED)
}

/// The `words` that the `others` have in no form.
#[inline]
fn lacking<'a>(words: &'a [Word], others: &[Word]) -> impl Iterator<Item = &'a Word> + Clone {
    words.iter().filter(|word| !others.iter().any(|other| other.stem == word.stem))
}

/// How many are function words, and how many are not.
#[inline]
fn count_by_kind<'a>(words: impl Iterator<Item = &'a Word>) -> [f32; 2] {
    let mut counts = [0.0; 2];
    words.for_each(|word| counts[usize::from(!is_short_function_word(word))] += 1.0);
    counts
}

/// For the first word and for the last: whether a function word there is swapped for another,
/// dropped, or added.
#[inline]
pub(super) fn edges(&Difference { phrase, candidate, .. }: &Difference) -> [[f32; 3]; 2] {
    [phrase.first().zip(candidate.first()), phrase.last().zip(candidate.last())].map(|words| {
        let changed = words.filter(|(old, new)| old.folded != new.folded);
        let kinds = changed.map(|(old, new)| [old, new].map(is_short_function_word));
        [[true, true], [true, false], [false, true]].map(|kind| flag(kinds == Some(kind)))
    })
}

#[inline]
fn is_short_function_word(word: &Word) -> bool {
    word.is(WordFlags::FUNCTION) && function_words::is_short(word.letters.into())
}

fn has_repeat(words: &[Word]) -> bool {
    words.iter().array_combinations().any(|[one, other]| one.folded == other.folded)
}

/// Whether `short` is an acronym whose letters begin as `long` does and follow its order.
#[inline]
fn abbreviates(traits: &Traits, short: &[Word], long: &[Word]) -> bool {
    let ([acronym], [_, _, ..]) = (short, long) else { return false };
    let letters = |word| traits.text(word).chars().flat_map(char::to_lowercase);
    acronym.is(WordFlags::ACRONYM) && {
        let mut wanted = letters(acronym).filter(|letter| letter.is_alphabetic());
        let mut spelt = long.iter().flat_map(letters);
        wanted.next() == spelt.next() && wanted.all(|letter| spelt.contains(&letter))
    }
}

fn has(words: &[Word], flag: WordFlags) -> bool {
    words.iter().any(|word| word.is(flag))
}

fn numbers(words: &[Word]) -> impl Iterator<Item = u32> {
    words.iter().filter(|word| word.is(WordFlags::NUMBER)).map(|word| word.folded)
}

/// A bit for each inflection that the words show.
fn endings(words: &[Word]) -> u64 {
    words.iter().fold(0, |endings, word| endings | 1 << (word.ending % 64)) >> 1
}

fn sum(words: &[Word], measure: impl Fn(&Word) -> u8) -> f32 {
    words.iter().map(|word| u32::from(measure(word))).sum::<u32>().max(1) as f32
}
