//! The two grains at which words are counted: whole but without case, and by their beginning.
//!
//! Stems let a rare inflection learn from its relatives, with no knowledge of the language.

use hashbrown::HashMap;
use icu_normalizer::DecomposingNormalizerBorrowed;
use icu_properties::CodePointMapData;
use icu_properties::props::{EastAsianWidth, GeneralCategory, GeneralCategoryGroup};

use super::Sides;

/// The length of a stem, in letters.
const STEM_LEN: usize = 4;

/// The words of one language, numbered at both grains.
pub(super) struct Lexicon {
    /// By the caller's id: the word's form, which is the word without its case.
    pub forms: Vec<u32>,
    /// By form.
    pub stems: Vec<u32>,
    /// By stem: its letters without accents.
    spellings: Vec<String>,
}

impl Lexicon {
    /// Words that never occur all get form 0, which is also stem 0.
    pub fn new(words: &[&str], frequencies: &[u64]) -> Self {
        let mut lexicon =
            Self { forms: Vec::new(), stems: vec![0], spellings: vec![String::new()] };
        let (mut forms, mut stems) = (HashMap::new(), HashMap::<String, u32>::new());
        let len = STEM_LEN;
        for (word, &frequency) in words.iter().zip(frequencies) {
            if frequency == 0 {
                lexicon.forms.push(0);
                continue;
            }
            let form = *forms.entry(word.to_lowercase()).or_insert_with_key(|form| {
                let stem = stem(form, len);
                lexicon.stems.push(*stems.entry_ref(stem).or_insert_with(|| {
                    lexicon.spellings.push(without_accents(stem));
                    lexicon.spellings.len() as u32 - 1
                }));
                lexicon.stems.len() as u32 - 1
            });
            lexicon.forms.push(form);
        }
        lexicon
    }

    pub fn form_count(&self) -> usize {
        self.stems.len()
    }

    pub fn stem_count(&self) -> usize {
        self.spellings.len()
    }

    /// Adds up numbers that are given by the caller's ids.
    pub fn sum_by_form(&self, by_word: &[u64]) -> Vec<u64> {
        sum_by(&self.forms, self.form_count(), by_word)
    }

    pub fn sum_by_stem(&self, by_form: &[u64]) -> Vec<u64> {
        sum_by(&self.stems, self.stem_count(), by_form)
    }
}

fn sum_by(groups: &[u32], len: usize, values: &[u64]) -> Vec<u64> {
    let mut sums = vec![0; len];
    groups.iter().zip(values).for_each(|(&group, value)| sums[group as usize] += value);
    sums
}

/// The pairs of stems that are spelt alike: names, numbers, punctuation and many cognates.
pub(super) fn look_alikes([source, pivot]: &Sides<Lexicon>) -> Vec<Sides<u32>> {
    /// More stems than this with one spelling mean that accents tell words apart.
    const MOST_VARIANTS: usize = 4;
    let mut by_spelling: HashMap<&str, Vec<u32>> = HashMap::new();
    for (stem, spelling) in (0..).zip(&pivot.spellings).skip(1) {
        by_spelling.entry(spelling).or_default().push(stem);
    }
    let mut pairs = Vec::new();
    for (stem, spelling) in (0..).zip(&source.spellings) {
        let others = by_spelling.get(spelling.as_str()).into_iter().flatten();
        pairs.extend(others.take(MOST_VARIANTS).map(|&other| [stem, other]));
    }
    pairs
}

/// The first letters of `word` with their marks. A number stays whole, and a wide character, which
/// is a syllable or a morpheme, counts as two letters.
fn stem(word: &str, len: usize) -> &str {
    if word.starts_with(char::is_numeric) {
        return word;
    }
    let mut letters = 0;
    for (at, character) in word.char_indices().filter(|&(_, character)| !is_mark(character)) {
        if letters >= len {
            return &word[..at];
        }
        let width = CodePointMapData::<EastAsianWidth>::new().get(character);
        letters += if width == EastAsianWidth::Wide { 2 } else { 1 };
    }
    word
}

fn without_accents(stem: &str) -> String {
    let decomposed = DecomposingNormalizerBorrowed::new_nfd().normalize_iter(stem.chars());
    decomposed.filter(|character| !('\u{300}'..='\u{36f}').contains(character)).collect()
}

fn is_mark(character: char) -> bool {
    GeneralCategoryGroup::Mark.contains(CodePointMapData::<GeneralCategory>::new().get(character))
}
