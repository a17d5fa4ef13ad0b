//! Which of a model's words a token, or a word of the index, stands for.

use super::{LanguageModel, Word};
use crate::lang::{Tokens, Vocabulary, WordId};
use crate::store::Checked;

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
        Ok(if self.unigrams.get(word.index())?.word == word { word } else { Word::UNKNOWN })
    }
}
