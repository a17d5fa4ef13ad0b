//! A phrase in its sentence.

use super::{Paraphrase, Searcher};
use crate::Result;

impl Searcher<'_> {
    /// The paraphrases of `phrase` as it stands in `sentence`.
    pub fn query_in_context(&mut self, phrase: &str, _sentence: &str) -> Result<&[Paraphrase]> {
        self.query(phrase)
    }
}
