//! The grammar that pivots often lose: French "son" is both "his" and "her", and "doit" is both
//! "must" and "should".

use itertools::Itertools;

use crate::index::Tables;
use crate::index::words::{Word, WordFlags};

/// Whether the pronouns of two phrases show the same genders, in the same order.
#[inline]
pub(crate) fn keeps_pronouns(tables: &Tables, old: &[Word], new: &[Word]) -> bool {
    let gender = |word| tables.phrasebook.profile.pronoun_gender(tables.words.traits.text(word));
    let [old, new] = [old, new].map(|words| {
        words.iter().filter(|word| !word.is(WordFlags::ACRONYM)).filter_map(gender).dedup()
    });
    old.eq(new)
}

/// For each of two runs of words, whether it has an auxiliary that the other lacks.
#[inline]
pub(super) fn own_auxiliaries(tables: &Tables, phrases: [&[Word]; 2]) -> [bool; 2] {
    let kind = |word| tables.phrasebook.profile.auxiliary(tables.words.traits.text(word));
    let [old, new] =
        phrases.map(|words| words.iter().filter_map(kind).fold(0_u64, |all, it| all | 1 << it));
    [old & !new != 0, new & !old != 0]
}
