//! How well the language model predicts a text.

use serde::Serialize;

use crate::corpus::LineReader;
use crate::index::lm;
use crate::lang::Tokens;
use crate::{Error, Index, Result};

/// A language model's perplexity on a text, counted as KenLM counts it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Perplexity {
    /// Over all tokens.
    pub perplexity: f64,
    /// Over the tokens that the model knows.
    pub without_unknown: f64,
    /// The words, and one end for each sentence.
    pub tokens: u64,
    /// The words that the model lacks.
    pub unknown_tokens: u64,
}

impl Index {
    /// Scores `text`, which has a sentence on each line.
    ///
    /// # Errors
    ///
    /// If the index has no language model, or the text is empty.
    pub fn perplexity(&self, text: LineReader) -> Result<Perplexity> {
        let Some(model) = &self.language_model else {
            let problem = "the index has no language model; `pivot build` adds one if it is given text or --lm, and not --no-lm";
            return Err(Error::index(self.path(), problem));
        };
        let (path, mut tokens, mut weight) =
            (text.path().to_owned(), Tokens::default(), lm::Perplexity::default());
        text.for_each_line(|_, sentence| {
            self.tokenizer.tokenize(sentence, &mut tokens);
            weight += self.checked(model.perplexity(&self.vocabulary, &tokens))?;
            Ok(())
        })?;
        if weight.tokens == 0 {
            return Err(Error::input(&path, None, "the file is empty"));
        }
        Ok(Perplexity {
            perplexity: weight.with_unknown(),
            without_unknown: weight.without_unknown(),
            tokens: weight.tokens,
            unknown_tokens: weight.unknown_tokens,
        })
    }
}
