//! What each source word's spelling and frequency say of it.

use bytemuck::{Pod, Zeroable};

use super::morphology;
use crate::index::graph::Code;
use crate::lang::{Interner, Kind, Negators, Tokenizer, Vocabulary, WordId};
use crate::store::{Checked, Section, Sections};

const SECTION: &str = "traits";

/// A word this frequent carries grammar more than meaning.
const FUNCTION_WORD_SHARE: f64 = 0.001;

/// In a small corpus topic words are frequent too, so only this many words can be function words.
const MAX_FUNCTION_WORDS: u32 = 100;

/// In a tiny one even those are mostly topic words, unless they occur this often or are this short.
const FUNCTION_WORD_COUNT: u64 = 300;
const FUNCTION_WORD_LETTERS: usize = 2;

/// These first words are function words in any corpus.
const MIN_FUNCTION_WORDS: u32 = 10;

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
    /// The word's surprise, in quarters of a bit.
    pub rarity: u8,
    pub letters: u8,
    flags: u8,
}

impl Word {
    pub const PUNCTUATION: u8 = 1;
    pub const NUMBER: u8 = 2;
    pub const CAPITALISED: u8 = 4;
    pub const NEGATION: u8 = 8;
    pub const FUNCTION: u8 = 16;
    pub const HYPHENATED: u8 = 32;
    /// Made from another word by a suffix such as "-ly".
    pub const ADVERB: u8 = 64;
    /// In capitals, as "WHO" is.
    pub const ACRONYM: u8 = 128;

    #[inline]
    pub fn is(&self, flag: u8) -> bool {
        self.flags & flag != 0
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
    pub fn write(language: &str, vocabulary: &Vocabulary, sections: &mut Sections) -> Checked<()> {
        let ids = vocabulary.ids();
        // Not the vocabulary's own tokeniser: a verbatim word is judged by what it stands for.
        let tokenizer = Tokenizer::new(language, false);
        let (mut distinct, mut key) = (Interner::default(), String::new());
        let (mut folded, mut tokens) = (Vec::new(), 0);
        for id in ids.clone() {
            key.clear();
            tokenizer.key(vocabulary.word(id)?, &mut key);
            folded.push(distinct.intern(&key));
            tokens += vocabulary.count(id)?;
        }
        let (forms, negators) = (morphology::analyse(language, &distinct), Negators::new(language));

        let word = |(id, folded): (WordId, u32)| {
            let (text, kind) = (vocabulary.word(id)?, vocabulary.kind(id)?);
            let count = vocabulary.count(id)?;
            let share = count.max(1) as f64 / tokens.max(1) as f64;
            let is_clitic = matches!(kind, Kind::Enclitic | Kind::Proclitic);
            let morphology::Form { stem, skeleton, unprefixed, start, ending, is_adverb } =
                forms[folded as usize];
            let capitals = text.chars().filter(|letter| letter.is_uppercase()).count();
            let flags = [
                (Word::ADVERB, is_adverb),
                (Word::ACRONYM, capitals > 1 && !text.contains(char::is_lowercase)),
                (Word::PUNCTUATION, kind == Kind::Punctuation),
                (Word::NUMBER, kind == Kind::Number),
                (Word::CAPITALISED, text.starts_with(char::is_uppercase)),
                (Word::HYPHENATED, kind == Kind::Word && text.contains('-')),
                (Word::NEGATION, negators.contains(distinct.word(folded))),
                (Word::FUNCTION, is_clitic || is_function_word(id.rank(), text, count, share)),
            ];
            let flags = flags.iter().filter(|(_, is_set)| *is_set).map(|(flag, _)| flag).sum();
            Ok(Word {
                folded,
                stem,
                skeleton,
                unprefixed,
                start,
                id,
                ending,
                letters: u8::try_from(text.chars().count()).unwrap_or(u8::MAX),
                rarity: (-4.0 * share.log2()) as u8,
                flags,
            })
        };
        sections.insert(SECTION, ids.zip(folded).map(word).collect::<Checked<Vec<_>>>()?);
        Ok(())
    }

    pub fn open(sections: &Sections, vocabulary: &Vocabulary) -> Self {
        Self { table: sections.get(SECTION).unwrap_or_default(), vocabulary: vocabulary.clone() }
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
                && !one.is(Word::NUMBER)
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

fn is_function_word(rank: u32, text: &str, count: u64, share: f64) -> bool {
    let is_proven = rank < MIN_FUNCTION_WORDS
        || count >= FUNCTION_WORD_COUNT
        || text.chars().count() <= FUNCTION_WORD_LETTERS;
    rank < MAX_FUNCTION_WORDS && share >= FUNCTION_WORD_SHARE && is_proven
}
