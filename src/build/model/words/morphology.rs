//! Which words are forms of one another, and which form each is in.

use hashbrown::HashMap;
use itertools::Itertools;
use rayon::prelude::*;

use crate::lang::{Interner, Profile, Symbol};

/// The longest ending, in characters.
const MAX_ENDING_LEN: usize = 4;

/// The shortest stem from which endings are learned, in characters. A known ending may leave one
/// fewer, and a prefix must leave one more.
const MIN_STEM_LEN: usize = 3;

/// An ending counts if it is at least this productive beside the most productive one.
const MIN_PRODUCTIVITY: f32 = 0.2;

/// A word's stem, and the inflection that it shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Form {
    /// Equal for forms of one word.
    pub stem: u32,
    /// Equal for forms whose vowels differ too, and for some unrelated words.
    pub skeleton: u32,
    /// The stem without its prefix, if it has one.
    pub unprefixed: u32,
    /// Equal for words that begin alike, as derivations do.
    pub start: u32,
    /// Equal for words with the same inflection, and 0 for those with none.
    pub ending: u8,
    /// Whether it is another word with an adverb's suffix.
    pub is_adverb: bool,
}

/// Analyses distinct words in folded case, the most frequent first.
///
/// Endings are learned from the words themselves. Stems come from Snowball where it has the
/// language, and from those endings elsewhere.
pub(super) fn analyse(profile: &Profile, words: &Interner) -> Vec<Form> {
    let endings = productive_endings(words);
    let ending_of = |word: &str| endings.iter().position(|ending| has_ending(word, ending));
    let stemmer = profile.stemmer();
    let all: Vec<&str> = words.words().collect();
    let regular_stem = |word| match &stemmer {
        Some(stemmer) => stemmer.stem(word),
        None => {
            let ending = endings.iter().rev().find(|ending| has_ending(word, ending));
            word[..word.len() - ending.map_or(0, |ending| ending.len())].into()
        }
    };
    // By stem, so that "founded" stays a form of "found".
    let irregular: HashMap<_, _> = profile
        .irregular_verbs()
        .flat_map(|[base, forms @ ..]| forms.map(|form| (regular_stem(form), regular_stem(base))))
        .collect();
    let stems: Vec<_> = all
        .par_iter()
        .map(|&word| regular_stem(without_participle_prefix(profile, words, word)))
        .map(|stem| irregular.get(&stem).cloned().unwrap_or(stem))
        .collect();

    let mut numbers = Interner::default();
    let mut skeleton_numbers = Interner::default();
    let skeletons: Vec<_> =
        stems.iter().map(|stem| skeleton_numbers.intern(&skeleton(stem))).collect();
    let stems: Vec<_> = stems.iter().map(|stem| numbers.intern(stem)).collect();
    // "news" and "need" only look inflected: no shorter word of theirs lacks the ending.
    let mut families = vec![Vec::new(); numbers.len()];
    stems.iter().zip(&all).for_each(|(&stem, &word)| families[stem as usize].push(word));
    let form = |(id, word): (usize, &&str)| {
        let stem = stems[id];
        let is_inflected = |&ending: &usize| {
            let lacks_it =
                |other: &&str| other.len() <= word.len() && !other.ends_with(&endings[ending]);
            families[stem as usize].iter().any(lacks_it)
        };
        let adjective = profile.adverb_suffix.and_then(|it| words.find(word.strip_suffix(it)?));
        Form {
            stem,
            is_adverb: adjective.is_some_and(|adjective| stems[adjective as usize] == stem),
            start: xxhash_rust::xxh3::xxh3_64(
                word.chars().take(MIN_STEM_LEN + 1).collect::<String>().as_bytes(),
            ) as u32,
            skeleton: skeletons[id],
            unprefixed: unprefixed(words, id as Symbol).map_or(stem, |rest| stems[rest as usize]),
            ending: ending_of(word).filter(is_inflected).map_or(0, |ending| ending as u8 + 1),
        }
    };
    all.par_iter().enumerate().map(form).collect()
}

/// Some languages inflect at the front too: "geplant" is a form of "plant".
fn without_participle_prefix<'a>(profile: &Profile, words: &Interner, word: &'a str) -> &'a str {
    let rest = profile.participle_prefix.and_then(|prefix| word.strip_prefix(prefix));
    rest.filter(|rest| rest.len() > MIN_STEM_LEN && words.find(rest).is_some()).unwrap_or(word)
}

fn has_ending(word: &str, ending: &str) -> bool {
    word.strip_suffix(ending).is_some_and(|stem| stem.chars().nth(MIN_STEM_LEN - 2).is_some())
}

/// The endings that often turn one common word into another, the shortest first.
fn productive_endings(words: &Interner) -> Vec<String> {
    const COMMON_WORDS: usize = 20_000;
    let mut productivity = HashMap::<&str, usize>::new();
    for word in
        words.words().take(COMMON_WORDS).filter(|word| word.chars().all(|c| !c.is_numeric()))
    {
        for (cut, _) in word
            .char_indices()
            .skip(MIN_STEM_LEN)
            .collect_vec()
            .into_iter()
            .rev()
            .take(MAX_ENDING_LEN)
        {
            if words.find(&word[..cut]).is_some() {
                *productivity.entry(&word[cut..]).or_default() += 1;
            }
        }
    }
    let most = productivity.values().copied().max().unwrap_or(0);
    let productive = productivity
        .into_iter()
        .filter(|&(_, n)| n as f32 >= 2_f32.max(most as f32 * MIN_PRODUCTIVITY));
    let endings = productive
        .map(|(ending, _)| ending.to_owned())
        .sorted_by_key(|ending| (ending.len(), ending.clone()));
    endings.take(u8::MAX.into()).collect()
}

/// A stem without its inner vowels, which is what ablaut leaves alone: "give" and "gave".
fn skeleton(stem: &str) -> String {
    const VOWELS: &str = "aeiouàáâãäåæèéêëìíîïòóôõöøùúûüаеёиоуыэюя";
    let is_inner = |at: usize, letter: char| at > 0 && at + letter.len_utf8() < stem.len();
    let marked = stem.char_indices().map(|(at, letter)| {
        if is_inner(at, letter) && VOWELS.contains(letter) { '_' } else { letter }
    });
    marked.dedup_by(|a, b| (*a, *b) == ('_', '_')).collect()
}

/// The word that is left without a short prefix: "fair" of "unfair".
fn unprefixed(words: &Interner, id: Symbol) -> Option<Symbol> {
    let word = words.word(id);
    let rests = word.char_indices().skip(2).take(4).map(|(at, _)| &word[at..]);
    rests.filter(|rest| rest.chars().count() > MIN_STEM_LEN).find_map(|rest| words.find(rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_irregular_form_has_the_stem_of_its_verb() {
        let mut words = Interner::default();
        for word in ["feel", "felt", "feeling", "took", "taken", "takes", "found", "founded"] {
            words.intern(word);
        }
        let stems = analyse(Profile::of("en"), &words).into_iter().map(|form| form.stem);
        assert_eq!(stems.collect_vec(), [0, 0, 0, 1, 1, 1, 2, 2]);
    }
}
