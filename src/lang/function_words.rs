//! Which words carry grammar rather than meaning. It goes by frequency, so it needs no word list.
//!
//! [`is_function_word`] is the definition, and an index stores its verdict on each word. The other
//! tests are for uses that know less, or where a mistake in one direction costs more.

use super::{Kind, WordId};

/// Only so many of the most frequent words can be function words.
pub(crate) const MAX_RANK: u32 = 100;

/// A longer word that is as frequent belongs to the corpus's subject: "Commission", or "delete".
const MAX_SHORT_LETTERS: usize = 5;

/// A clitic, or a word near the top that makes up a thousandth of the corpus. In a tiny corpus
/// topic words do that too, so it must also be in the top ten, be seen often, or be very short.
pub(crate) fn is_function_word(id: WordId, kind: Kind, text: &str, count: u64, share: f64) -> bool {
    let is_proven = id.rank() < 10 || count >= 300 || text.chars().count() <= 2;
    matches!(kind, Kind::Enclitic | Kind::Proclitic)
        || has_function_rank(id) && share >= 0.001 && is_proven
}

/// The test by rank alone, for pivot languages, whose words an index does not describe.
#[inline]
pub(crate) fn has_function_rank(id: WordId) -> bool {
    id.rank() < MAX_RANK
}

/// Narrows function words for the ranking, which must notice when a frequent topic word is lost.
#[inline]
pub(crate) fn is_short(letters: usize) -> bool {
    letters <= MAX_SHORT_LETTERS
}

/// Narrows function words for the topic model, which drops them. In a small corpus "river" is as
/// frequent as "the", so only a high count or a very short spelling leaves no doubt.
pub(crate) fn is_beyond_doubt(text: &str, count: u64) -> bool {
    count >= 2000 || text.len() <= 3 && text.is_ascii()
}

/// Widens function words for a rewrite, which must be wary of all closed-class words. It adds the
/// short words of the top 300, such as "under", but trusts no longer word that is seldom seen.
pub(crate) fn is_closed_class(id: WordId, text: &str, count: u64, is_function_word: bool) -> bool {
    let is_frequent = id.rank() < 3 * MAX_RANK && count >= 200;
    is_frequent && (is_function_word || is_short(text.chars().count()))
        || is_function_word && text.len() <= 2
}
