//! What is asked.

use std::ops::Range;

use crate::lang::Occurrence;
use crate::{Error, Result};

/// A phrase, alone or in a sentence. Any string converts into one.
///
/// ```
/// use pivot::Query;
///
/// let sentence = "They fished from the bank.";
/// let by_text = Query::new("bank").in_context(sentence);
/// let by_span = Query::at(sentence, 21..25);
/// assert_eq!(by_text.phrase, by_span.phrase);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Query<'a> {
    /// Its case and spacing don't matter.
    pub phrase: &'a str,
    /// The sentence that it stands in.
    pub sentence: Option<&'a str>,
    /// The bytes of the sentence that are the phrase. Without them it is the occurrence in
    /// `[[brackets]]`, or else the first.
    pub span: Option<Range<usize>>,
}

impl<'a> Query<'a> {
    /// A phrase alone.
    pub fn new(phrase: &'a str) -> Self {
        Self { phrase, sentence: None, span: None }
    }

    /// The same phrase as it stands in `sentence`.
    pub fn in_context(self, sentence: &'a str) -> Self {
        Self { sentence: Some(sentence), span: None, ..self }
    }

    /// The phrase at these bytes of `sentence`.
    pub fn at(sentence: &'a str, span: Range<usize>) -> Self {
        let phrase = sentence.get(span.clone()).unwrap_or_default();
        Self { phrase, sentence: Some(sentence), span: Some(span) }
    }

    /// Where the phrase stands in its sentence, if it has one.
    pub(crate) fn occurrence(&self, language: &str) -> Result<Option<Occurrence<'a>>> {
        let Some(sentence) = self.sentence else { return Ok(None) };
        match self.span.clone() {
            None => Occurrence::find(language, self.phrase, sentence).map(Some),
            Some(span) if sentence.get(span.clone()).is_some() => {
                Ok(Some(Occurrence::at(sentence, span)))
            }
            Some(span) => Err(Error::Request(format!(
                "the span {span:?} is not a run of whole characters in a sentence of {} bytes",
                sentence.len()
            ))),
        }
    }
}

impl<'a, S: AsRef<str> + ?Sized> From<&'a S> for Query<'a> {
    fn from(phrase: &'a S) -> Self {
        Self::new(phrase.as_ref())
    }
}
