//! The source language's words and phrases, which every index has.

use super::graph::{Keys, PhraseId, Phrases};
use super::spelling::Spelling;
use crate::lang::{Profile, Tokenizer, Vocabulary, WordId};
use crate::store::{Checked, Sections};

/// The name of the source language's vocabulary.
pub(crate) const SOURCE_WORDS: &str = "source";

/// Turns text into phrases, and phrases into text.
pub(crate) struct Phrasebook {
    /// The language's code.
    pub language: String,
    /// What is known of that language.
    pub profile: &'static Profile,
    /// The rules that made the keys, which may be older than today's for the language.
    pub tokenizer: Tokenizer,
    pub vocabulary: Vocabulary,
    pub spelling: Spelling,
    pub keys: Keys,
    pub phrases: Phrases,
}

impl Phrasebook {
    pub fn open(sections: &Sections, language: &str, verbatim: bool) -> Checked<Self> {
        let vocabulary = Vocabulary::open(sections, SOURCE_WORDS)?;
        Ok(Self {
            language: language.to_owned(),
            profile: Profile::of(language),
            tokenizer: vocabulary.tokenizer().with_verbatim(verbatim),
            vocabulary,
            spelling: Spelling::open(sections)?,
            keys: Keys::open(sections)?,
            phrases: Phrases::open(sections)?,
        })
    }

    /// Appends a phrase as people write it.
    #[inline]
    pub fn spell(&self, phrase: PhraseId, text: &mut String) -> Checked<()> {
        self.vocabulary.spell(self.phrases.get(phrase)?.words, text)
    }

    /// A phrase as people write it.
    pub fn text(&self, phrase: PhraseId) -> Checked<String> {
        let mut text = String::new();
        self.spell(phrase, &mut text).map(|()| text)
    }

    /// The phrase with these words, or else the usual one that differs from it in case or spacing.
    /// `key` is a buffer.
    pub fn find(&self, words: &[WordId], key: &mut String) -> Checked<Option<PhraseId>> {
        key.clear();
        self.vocabulary.key(words.iter().copied(), key)?;
        let Some(usual) = self.keys.find(key)? else { return Ok(None) };
        for id in usual..=self.phrases.last_variant(usual)? {
            if self.phrases.get(id)?.words.eq(words.iter().copied()) {
                return Ok(Some(id));
            }
        }
        Ok(Some(usual))
    }
}
