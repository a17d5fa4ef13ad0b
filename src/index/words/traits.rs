//! What each source word's spelling and frequency say of it.

use bytemuck::{Pod, Zeroable};

use super::table;
use crate::index::graph::Code;
use crate::lang::{Vocabulary, WordId};
use crate::store::{Checked, Section, Sections};

/// Shorter words that differ in their last letter are often unrelated.
const MIN_LETTERS: usize = 5;

/// One word's row in the table.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Word {
    /// Equal for words that differ in case alone.
    pub folded: u32,
    /// Equal for forms of one word.
    pub stem: u32,
    /// Equal for irregular forms too, and for some unrelated words.
    pub skeleton: u32,
    /// The stem without its prefix, if it has one.
    pub unprefixed: u32,
    /// Equal for words that begin alike, as derivations do.
    pub start: u32,
    pub id: WordId,
    /// Equal for words with the same inflection, and 0 for those with none.
    pub ending: u8,
    /// -log2 of its share of the corpus, in quarters of a bit.
    pub rarity: u8,
    pub letters: u8,
    pub flags: WordFlags,
}

#[repr(transparent)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct WordFlags(u8);

bitflags::bitflags! {
    impl WordFlags: u8 {
        const PUNCTUATION = 1;
        const NUMBER = 2;
        const CAPITALISED = 4;
        const NEGATION = 8;
        const FUNCTION = 16;
        const HYPHENATED = 32;
        /// Made from another word by a suffix such as "-ly".
        const ADVERB = 64;
        /// In capitals, as "WHO" is.
        const ACRONYM = 128;
    }
}

impl Word {
    /// Whether it has any of the `flags`.
    #[inline]
    pub fn is(&self, flags: WordFlags) -> bool {
        self.flags.intersects(flags)
    }

    /// A number that is equal for phrases whose words are forms of one another.
    #[inline]
    pub fn family(words: &[Self]) -> u64 {
        const MIXER: u64 = 0x9e37_79b9_7f4a_7c15;
        words
            .iter()
            .fold(0, |hash, word| (hash + 1 + u64::from(word.skeleton)).wrapping_mul(MIXER) >> 1)
    }

    /// Its rarity in tens of bits: about 0.5 for "the", and 2.5 for a word seen once.
    #[inline]
    pub fn surprise(&self) -> f32 {
        f32::from(self.rarity) / 40.0
    }

    /// Its share of the corpus.
    #[inline]
    pub fn frequency(&self) -> f32 {
        (f32::from(self.rarity) / -4.0).exp2()
    }
}

/// The table of [`Word`]s, by number.
pub(crate) struct Traits {
    table: Section,
    vocabulary: Vocabulary,
}

impl Traits {
    pub fn open(sections: &Sections, vocabulary: &Vocabulary) -> Checked<Self> {
        Ok(Self { table: sections.get(table::TRAITS)?, vocabulary: vocabulary.clone() })
    }

    #[inline]
    pub fn get(&self, id: WordId) -> Checked<Word> {
        self.table.item(id.index())
    }

    #[inline]
    pub fn text(&self, word: &Word) -> &str {
        self.vocabulary.word(word.id).unwrap_or_default()
    }

    /// Whether two words that share a translation are forms of one. Stemmers miss some, so it is
    /// enough that they differ in the last letter alone.
    #[inline]
    pub fn are_forms(&self, one: &Word, other: &Word) -> bool {
        let longest = usize::from(one.letters.max(other.letters));
        let trunk = |word: &Word| self.text(word).chars().take(longest - 1).skip(1);
        one.skeleton == other.skeleton
            || one.start == other.start
                && longest >= MIN_LETTERS
                && !one.is(WordFlags::NUMBER)
                && trunk(one).eq(trunk(other))
    }

    /// Replaces the contents of `words` with those of a phrase.
    #[inline]
    pub fn of(&self, phrase: Code, words: &mut Vec<Word>) -> Checked<()> {
        words.clear();
        for id in phrase {
            words.push(self.get(id)?);
        }
        Ok(())
    }
}
