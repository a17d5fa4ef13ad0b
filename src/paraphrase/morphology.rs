//! Which words are forms of one another, and which form each is in.

use hashbrown::HashMap;
use itertools::Itertools;
use rayon::prelude::*;
use rust_stemmers::{Algorithm, Stemmer};

use crate::text::Interner;

/// The longest ending, in characters.
const LONGEST_ENDING: usize = 4;

/// The shortest stem, in characters.
const SHORTEST_STEM: usize = 3;

/// An ending counts if it is at least this productive beside the most productive one.
const LEAST_PRODUCTIVITY: f32 = 0.2;

/// A word's stem, and the inflection that it shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Form {
    /// Equal for forms of one word.
    pub stem: u32,
    /// Equal for words with the same inflection, and 0 for those with none.
    pub ending: u8,
}

/// Analyses distinct words in folded case, the most frequent first.
///
/// Endings are learned from the words themselves. Stems come from Snowball where it has the
/// language, and from those endings elsewhere.
pub(crate) fn analyse(language: &str, words: &Interner) -> Vec<Form> {
    let endings = productive_endings(words);
    let ending_of = |word: &str| endings.iter().position(|ending| has_ending(word, ending));
    let stemmer = algorithm(language).map(Stemmer::create);
    let all: Vec<&str> = words.words().collect();
    let stems: Vec<_> = all
        .par_iter()
        .map(|&word| match &stemmer {
            Some(stemmer) => stemmer.stem(word),
            None => {
                let stem = endings.iter().rev().find(|ending| has_ending(word, ending));
                word[..word.len() - stem.map_or(0, |ending| ending.len())].into()
            }
        })
        .collect();

    let mut numbers = Interner::default();
    let stems: Vec<_> = stems.iter().map(|stem| numbers.intern(stem)).collect();
    // "news" and "need" only look inflected: no shorter word of theirs lacks the ending.
    let mut families = vec![Vec::new(); numbers.len()];
    stems.iter().zip(&all).for_each(|(&stem, &word)| families[stem as usize].push(word));
    let form = |(&stem, word): (&u32, &&str)| {
        let is_inflected = |&ending: &usize| {
            let lacks_it =
                |other: &&str| other.len() <= word.len() && !other.ends_with(&endings[ending]);
            families[stem as usize].iter().any(lacks_it)
        };
        Form {
            stem,
            ending: ending_of(word).filter(is_inflected).map_or(0, |ending| ending as u8 + 1),
        }
    };
    stems.iter().zip(&all).map(form).collect()
}

fn has_ending(word: &str, ending: &str) -> bool {
    word.strip_suffix(ending).is_some_and(|stem| stem.chars().nth(SHORTEST_STEM - 2).is_some())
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
            .skip(SHORTEST_STEM)
            .collect_vec()
            .into_iter()
            .rev()
            .take(LONGEST_ENDING)
        {
            if words.find(&word[..cut]).is_some() {
                *productivity.entry(&word[cut..]).or_default() += 1;
            }
        }
    }
    let most = productivity.values().copied().max().unwrap_or(0);
    let productive = productivity
        .into_iter()
        .filter(|&(_, n)| n as f32 >= 2_f32.max(most as f32 * LEAST_PRODUCTIVITY));
    let endings = productive
        .map(|(ending, _)| ending.to_owned())
        .sorted_by_key(|ending| (ending.len(), ending.clone()));
    endings.take(u8::MAX.into()).collect()
}

/// The Snowball stemmer for a language code.
pub(crate) fn algorithm(language: &str) -> Option<Algorithm> {
    Some(match language.split(['-', '_']).next()?.to_ascii_lowercase().as_str() {
        "ar" => Algorithm::Arabic,
        "da" => Algorithm::Danish,
        "de" => Algorithm::German,
        "el" => Algorithm::Greek,
        "en" => Algorithm::English,
        "es" => Algorithm::Spanish,
        "fi" => Algorithm::Finnish,
        "fr" => Algorithm::French,
        "hu" => Algorithm::Hungarian,
        "it" => Algorithm::Italian,
        "nb" | "nn" | "no" => Algorithm::Norwegian,
        "nl" => Algorithm::Dutch,
        "pt" => Algorithm::Portuguese,
        "ro" => Algorithm::Romanian,
        "ru" => Algorithm::Russian,
        "sv" => Algorithm::Swedish,
        "ta" => Algorithm::Tamil,
        "tr" => Algorithm::Turkish,
        _ => return None,
    })
}
