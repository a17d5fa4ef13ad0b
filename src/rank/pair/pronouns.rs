//! The gender of pronouns, which pivots often lose: French "son" is both "his" and "her".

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
