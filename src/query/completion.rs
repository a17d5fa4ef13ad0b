//! Phrases that begin with what a user has typed.

use itertools::Itertools;

use crate::index::Phrasebook;
use crate::index::graph::PhraseId;
use crate::store::Checked;

/// The keys that are read, in order, from the prefix on.
const MAX_KEYS: usize = 512;

/// The frequent words that are tried as the prefix's last one.
const MAX_WORDS: usize = 256;

/// Some phrases that begin with `prefix`, the most frequent first.
///
/// A short prefix has millions, and its first keys are not its frequent ones. Those end in a
/// frequent word.
pub(super) fn completions(phrasebook: &Phrasebook, prefix: &str) -> Checked<Vec<PhraseId>> {
    let Phrasebook { tokenizer, vocabulary, spelling, keys, phrases, .. } = phrasebook;
    let mut key = String::new();
    tokenizer.key(prefix, &mut key);
    if !key.is_empty() && prefix.ends_with(char::is_whitespace) {
        key.push(' ');
    }
    let mut found: Vec<_> =
        keys.starting_with(&key).take(MAX_KEYS).map_ok(|(_, phrase)| phrase).try_collect()?;

    let last_word = key.rfind(' ').map_or(0, |space| space + 1);
    for word in spelling.completions(&key[last_word..], MAX_WORDS)? {
        key.truncate(last_word);
        let mut word_key = String::new();
        vocabulary.key([word], &mut word_key)?;
        key.push_str(&word_key);
        found.extend(keys.find(&key)?);
    }
    let with_count = |phrase| Ok((phrases.get(phrase)?.count()?, phrase));
    let mut found: Vec<_> = found.into_iter().unique().map(with_count).collect::<Checked<_>>()?;
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    Ok(found.into_iter().map(|(_, phrase)| phrase).collect())
}
