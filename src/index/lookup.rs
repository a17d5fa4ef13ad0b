//! Finds the phrase that a user's text means.

use super::graph::{Phrase, PhraseId};
use super::phrasebook::Phrasebook;
use crate::store::Checked;

/// A form with fewer occurrences may be a slip, if another is [`DOMINANCE`] times as frequent.
const ESTABLISHED: f32 = 3.0;
const DOMINANCE: f32 = 20.0;

/// Looks phrases up, reusing its memory.
pub(crate) struct Lookup<'a> {
    phrasebook: &'a Phrasebook,
    key: String,
    typed: String,
    stored: String,
}

impl<'a> Lookup<'a> {
    pub fn new(phrasebook: &'a Phrasebook) -> Self {
        Self { phrasebook, key: String::new(), typed: String::new(), stored: String::new() }
    }

    /// The phrase for `text`, whatever its case and spacing. Where the corpus has the phrase in
    /// several cases, the text's own is preferred.
    #[inline]
    pub fn find(&mut self, text: &str) -> Checked<Option<PhraseId>> {
        let Phrasebook { tokenizer, keys, phrases, .. } = self.phrasebook;
        self.key.clear();
        tokenizer.key(text, &mut self.key);
        let Some(usual) = keys.find(&self.key)? else { return Ok(None) };
        if phrases.get(usual)?.has_variant {
            self.choose_variant(text, usual).map(Some)
        } else {
            Ok(Some(usual))
        }
    }

    /// As [`Self::find`], for what a user asked: it may have stray punctuation around it, and a
    /// word in a case of its own ("us") is not taken for another ("US").
    #[inline]
    pub fn find_query(&mut self, text: &str) -> Checked<Option<PhraseId>> {
        if let Some(phrase) = self.find(text)? {
            return Ok((!self.is_another_word(text.trim(), phrase)?).then_some(phrase));
        }
        let bare = text
            .trim_matches(|c: char| c.is_whitespace() || ".,;:!?\"'“”„‘’«»()。、！？".contains(c));
        if bare.len() < text.trim().len() && !self.phrasebook.tokenizer.is_verbatim() {
            return self.find_query(bare);
        }
        Ok(None)
    }

    fn choose_variant(&mut self, text: &str, usual: PhraseId) -> Checked<PhraseId> {
        let Phrasebook { tokenizer, phrases, vocabulary, .. } = self.phrasebook;
        self.typed.clear();
        tokenizer.cased_key(text, &mut self.typed);
        for id in usual..=phrases.last_variant(usual)? {
            let variant = phrases.get(id)?;
            self.stored.clear();
            vocabulary.cased_key(variant.words, &mut self.stored)?;
            if self.stored == self.typed {
                let is_slip = id != usual
                    && !tokenizer.is_verbatim()
                    && is_slip(variant, phrases.get(usual)?)?;
                return Ok(if is_slip { usual } else { id });
            }
        }
        Ok(usual)
    }

    /// Whether `text` is a word that the corpus keeps apart from `phrase`, and merely has no
    /// paraphrase for.
    #[inline]
    fn is_another_word(&self, text: &str, phrase: PhraseId) -> Checked<bool> {
        let Phrasebook { phrases, vocabulary, .. } = self.phrasebook;
        let mut words = phrases.get(phrase)?.words;
        let (Some(found), None) = (words.next(), words.next()) else { return Ok(false) };
        if vocabulary.tokenizer().is_verbatim() || vocabulary.word(found)? == text {
            return Ok(false);
        }
        let Some(typed) = vocabulary.find(text)? else { return Ok(false) };
        let [typed, found] = [vocabulary.count(typed)? as f32, vocabulary.count(found)? as f32];
        Ok(typed >= ESTABLISHED && typed * DOMINANCE > found)
    }
}

/// Whether `variant` is only a rare miscapitalisation of `usual`. A single word that is seen a few
/// times is not: "turkey" is not "Turkey".
fn is_slip(variant: Phrase, usual: Phrase) -> Checked<bool> {
    let (count, is_one_word) = (variant.count()?, variant.words.count() == 1);
    Ok(usual.count()? >= count * DOMINANCE && !(is_one_word && count >= ESTABLISHED))
}
