//! Where a phrase stands in a user's sentence.

use std::ops::Range;
use std::sync::Arc;

use hashbrown::HashMap;

use super::tokenizer::Tokenizer;
use super::tokens::Tokens;
use crate::{Error, Result};

/// Text with more tokens has no paraphrase, and is looked for only as it is written. That keeps the
/// search linear in the sentence.
const MAX_TOKENS: usize = 40;

/// A sentence cut around one occurrence of a phrase, without the brackets that picked it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Occurrence<'a> {
    pub before: &'a str,
    pub phrase: &'a str,
    pub after: &'a str,
}

impl<'a> Occurrence<'a> {
    /// The occurrence in `[[brackets]]`, or else the first, in any case or spacing.
    pub fn find(language: &str, phrase: &str, sentence: &'a str) -> Result<Self> {
        // Not a verbatim index's tokeniser, to which "control." does not hold "control".
        let tokenizer = Tokenizer::new(language, false);
        let key = key_of(tokenizer, phrase);
        let mut marked = bracketed(sentence).peekable();
        if let Some(&first) = marked.peek() {
            return marked.find(|found| key_of(tokenizer, found.phrase) == key).ok_or_else(|| {
                let other = first.phrase;
                Error::Request(format!(
                    "the brackets in the sentence hold \"{other}\", and not the phrase \"{phrase}\""
                ))
            });
        }
        let mut tokens = Tokens::default();
        tokenizer.tokenize(phrase, &mut tokens);
        let is_short = tokens.len() <= MAX_TOKENS;
        tokenizer.tokenize(sentence, &mut tokens);
        (0..if is_short { tokens.len() } else { 0 })
            .map(|first| first..tokens.len().min(first + MAX_TOKENS))
            .find_map(|window| Self::at_start_of(tokenizer, &key, sentence, &tokens, window))
            .or_else(|| Self::within_tokens(phrase.trim(), sentence))
            .ok_or_else(|| {
                Error::Request(format!("the phrase \"{phrase}\" is not in the sentence"))
            })
    }

    /// The occurrence of the phrase with this `key` at the start of a `window` of tokens, if any.
    fn at_start_of(
        tokenizer: Tokenizer,
        key: &str,
        sentence: &'a str,
        tokens: &Tokens,
        window: Range<usize>,
    ) -> Option<Self> {
        let (first, mut rest) = (window.start, key);
        for token in window.map(|at| tokens.get(at)) {
            rest = rest.trim_start();
            let len = rest.chars().take(token.text.chars().count()).map(char::len_utf8).sum();
            if !tokenizer.same_but_for_case(&rest[..len], token.text) {
                break;
            }
            rest = &rest[len..];
            if rest.is_empty() {
                let found = Self::at(sentence, tokens.get(first).span.start..token.span.end);
                // "a part" is not "apart".
                return (key_of(tokenizer, found.phrase) == key).then_some(found);
            }
        }
        None
    }

    /// For a part of "high-flying", or of unspaced text that is cut otherwise in this sentence.
    fn within_tokens(phrase: &str, sentence: &'a str) -> Option<Self> {
        let continues_word = |c: char| c.is_lowercase() || c.is_uppercase() || c.is_numeric();
        let stands_alone = |found: &Self| {
            !(found.before.ends_with(continues_word) && phrase.starts_with(continues_word)
                || found.after.starts_with(continues_word) && phrase.ends_with(continues_word))
        };
        let places = sentence.match_indices(phrase).filter(|_| !phrase.is_empty());
        places.map(|(at, _)| Self::at(sentence, at..at + phrase.len())).find(stands_alone)
    }

    pub fn at(sentence: &'a str, bytes: Range<usize>) -> Self {
        let (before, after) = (&sentence[..bytes.start], &sentence[bytes.end..]);
        Self { before, phrase: &sentence[bytes], after }
    }

    /// Where the phrase lies in the sentence without its brackets.
    pub fn bytes(&self) -> Range<usize> {
        self.before.len()..self.before.len() + self.phrase.len()
    }
}

/// Finds any of many phrases in sentences, in any case or spacing. Each thread has a clone.
#[derive(Clone)]
pub(crate) struct Finder {
    tokenizer: Tokenizer,
    /// Each phrase's position and key, by its first token in folded case.
    phrases: Arc<HashMap<String, Vec<(usize, String)>>>,
    tokens: Tokens,
    folded: String,
}

impl Finder {
    pub fn new(language: &str, phrases: &[String]) -> Self {
        let (tokenizer, mut tokens) = (Tokenizer::new(language, false), Tokens::default());
        let mut by_first_token = HashMap::<_, Vec<_>>::new();
        for (at, phrase) in phrases.iter().enumerate() {
            tokenizer.tokenize(phrase, &mut tokens);
            if let Some(first) = tokens.texts().next() {
                let entry = (at, key_of(tokenizer, phrase));
                by_first_token.entry(key_of(tokenizer, first)).or_default().push(entry);
            }
        }
        Self { tokenizer, phrases: Arc::new(by_first_token), tokens, folded: String::new() }
    }

    /// Visits each occurrence from left to right, with its phrase's position in the list.
    pub fn find_all<'a>(
        &mut self,
        sentence: &'a str,
        mut visit: impl FnMut(usize, Occurrence<'a>),
    ) {
        let Self { tokenizer, phrases, tokens, folded } = self;
        if phrases.is_empty() {
            return;
        }
        tokenizer.tokenize(sentence, tokens);
        for (first, token) in tokens.texts().enumerate() {
            folded.clear();
            tokenizer.fold(token, folded);
            for (at, key) in phrases.get(folded.as_str()).into_iter().flatten() {
                if let Some(found) =
                    Occurrence::at_start_of(*tokenizer, key, sentence, tokens, first..tokens.len())
                {
                    visit(*at, found);
                }
            }
        }
    }
}

fn key_of(tokenizer: Tokenizer, phrase: &str) -> String {
    let mut key = String::new();
    tokenizer.key(phrase, &mut key);
    key
}

/// Whatever stands between `[[` and `]]`.
fn bracketed(sentence: &str) -> impl Iterator<Item = Occurrence<'_>> {
    let mut searched = 0;
    sentence.match_indices("]]").filter_map(move |(close, _)| {
        let from = std::mem::replace(&mut searched, close + 2);
        let open = from + sentence[from..close].rfind("[[")?;
        let Occurrence { before, after, .. } = Occurrence::at(sentence, open..close + 2);
        Some(Occurrence { before, phrase: &sentence[open + 2..close], after })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn find(language: &str, phrase: &str, sentence: &str) -> String {
        match Occurrence::find(language, phrase, sentence) {
            Ok(Occurrence { before, phrase, after }) => format!("{before}<{phrase}>{after}"),
            Err(error) => error.to_string(),
        }
    }

    #[test]
    fn the_first_occurrence_is_found_in_any_case_or_spacing() {
        assert_eq!(find("en", "bank", "Banks and a BANK, a bank"), "Banks and a <BANK>, a bank");
        assert_eq!(find("en", "go - ahead", "The go-ahead came."), "The <go-ahead> came.");
        assert_eq!(find("en", "don't", "I don ’t know"), "I <don ’t> know");
        assert_eq!(find("en", "apart", "a part set apart"), "a part set <apart>");
        assert_eq!(find("en", "flying", "a high-flying firm"), "a high-<flying> firm");
        assert_eq!(find("fr", "école", "À l'École."), "À l'<École>.");
        assert_eq!(find("zh", "国", "我爱中国人"), "我爱中<国>人");
    }

    #[test]
    fn a_long_phrase_is_found_among_its_near_misses() {
        let (phrase, before) = ("la ".repeat(20_000) + "di", "la ".repeat(40_000));
        assert!(find("en", &phrase, &format!("{before}{phrase}")) == format!("{before}<{phrase}>"));
        assert!(find("en", &phrase, &before).ends_with("not in the sentence"));
    }

    #[test]
    fn brackets_pick_the_occurrence() {
        assert_eq!(find("en", "bank", "a bank by a [[Bank]]."), "a bank by a <Bank>.");
        assert_eq!(find("en", "b", "[[a]] [[[b]]]"), "[[a]] [<b>]");
        assert_eq!(find("en", "bank", "an open [[ bank"), "an open [[ <bank>");
    }

    #[test]
    fn a_sentence_without_the_phrase_is_an_error() {
        assert!(find("en", "ban", "the bank").contains("not in the sentence"));
        assert!(find("hi", "पुल", "नदी").contains("\"पुल\""));
        assert!(find("en", "", "the bank").contains("not in the sentence"));
        assert!(
            find("en", "bank", "[[the]] bank").contains("brackets in the sentence hold \"the\"")
        );
    }
}
