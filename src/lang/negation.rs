//! Prefixes that negate a word.

/// One list serves all languages, since it is asked only about words that share a translation.
const PREFIXES: &str = "anti des dis dé dés epä il im in ir mis miss ne nie non on un без бес не";

/// Whether `word` is a form of `plain` with a negating prefix.
pub(crate) fn is_negation_of(word: &str, plain: &str) -> bool {
    let [word, plain] = [word, plain].map(str::to_lowercase);
    let mut rests = PREFIXES.split(' ').filter_map(|prefix| word.strip_prefix(prefix));
    rests.any(|rest| rest.trim_start_matches('-').chars().take(3).eq(plain.chars().take(3)))
}
