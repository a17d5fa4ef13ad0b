//! Which of a model's words a token, or a word of the index, stands for.

use hashbrown::HashSet;

use super::layout::WORD_LIST;
use super::{LanguageModel, Word};
use crate::Result;
use crate::store::{Checked, Sections};
use crate::text::{Tokenizer, Tokens, Vocabulary, WordId};

impl LanguageModel {
    /// The model's word for a word of the `index`'s vocabulary.
    #[inline]
    pub fn word(&self, index: &Vocabulary, id: WordId) -> Checked<Word> {
        self.known(match &self.word_list {
            Some(own) => own.find_token(index.word(id)?, false)?,
            None => Some(id),
        })
    }

    /// The model's word for each token of a user's sentence, in whatever case the model has it.
    pub fn sentence(&self, index: &Vocabulary, tokens: &Tokens) -> Checked<Vec<Word>> {
        let mut ids = Vec::with_capacity(tokens.len());
        self.word_list.as_ref().unwrap_or(index).find_sentence(tokens, &mut ids)?;
        ids.into_iter().map(|id| self.known(id)).collect()
    }

    /// As [`Self::sentence`], but keeping to the written case as other toolkits do, so that
    /// perplexities compare: always for a verbatim index, and where possible for an imported model.
    pub(super) fn sentence_as_written(
        &self,
        index: &Vocabulary,
        tokens: &Tokens,
    ) -> Checked<Vec<Word>> {
        let words = self.word_list.as_ref().unwrap_or(index);
        if words.tokenizer().is_verbatim() {
            tokens.texts().map(|token| self.known(words.find(token)?)).collect()
        } else if self.is_imported() {
            tokens.texts().map(|token| self.known(words.find_token(token, false)?)).collect()
        } else {
            self.sentence(index, tokens)
        }
    }

    /// A vocabulary may have words that the model's text did not.
    #[inline]
    fn known(&self, id: Option<WordId>) -> Checked<Word> {
        let Some(word) = id.map(Word::ordinary) else { return Ok(Word::UNKNOWN) };
        Ok(if self.unigram(word)?.0.word == word { word } else { Word::UNKNOWN })
    }
}

/// Stores an imported model's ordinary words, given in order, as `tokenizer` would spell them.
pub(super) fn store<'a>(
    spellings: impl Iterator<Item = &'a [u8]>,
    tokenizer: Tokenizer,
    sections: &mut Sections,
) -> Result<()> {
    let mut taken = HashSet::new();
    let mut words = Vec::new();
    for spelling in spellings {
        let mut token = String::new();
        tokenizer.cased_key(str::from_utf8(spelling).unwrap_or_default(), &mut token);
        // Of "'s" and "&apos;s" the likelier is found. The other only keeps its number, under a
        // name that no token has.
        if token.is_empty() || !taken.insert(token.clone()) {
            token = format!(" {}", words.len());
        }
        words.push(token);
    }
    let falling_counts = (0..words.len() as u64).rev();
    let (list, _) =
        Vocabulary::new(tokenizer, words.iter().map(String::as_str).zip(falling_counts))?;
    list.store(sections, WORD_LIST);
    Ok(())
}
