//! Why a phrase got no answer, and what to try instead.

use std::fmt;

use fst::automaton::Str;
use fst::{Automaton, IntoStreamer, Streamer};
use itertools::Itertools;

use super::Searcher;
use crate::Result;
use crate::index::graph::PhraseId;
use crate::index::{Method, near};
use crate::lang::Tokens;
use crate::store::Checked;

const SUGGESTIONS: usize = 5;

/// The corrections that are tried for one word.
const CORRECTIONS: usize = 4;

/// The keys that are weighed as completions.
const COMPLETIONS: usize = 40;

/// Text with more tokens is no attempt at a phrase.
const MAX_TOKENS: usize = 40;

/// Why a query found nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Missing {
    /// The cause.
    pub reason: Reason,
    /// Similar phrases that do have an answer.
    pub near: Vec<String>,
}

/// The cause of an empty answer. It prints as a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// The query has no words.
    Empty,
    /// The index has no phrases this long.
    TooLong {
        /// The words in the query.
        words: usize,
        /// The most words in a phrase of the index.
        limit: usize,
    },
    /// The index has templates, and the query is not one.
    NoSlots,
    /// The corpus lacks this word.
    UnknownWord(String),
    /// The words are known, and nothing means the same.
    NoParaphrase,
    /// There are paraphrases, but the ranking's cut-off hides them.
    OnlyWeak,
    /// The phrase is in the index, but the ranking or the choice of pivots leaves nothing.
    AllFiltered,
}

impl fmt::Display for Reason {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Empty => write!(out, "the query is empty"),
            Self::TooLong { words, limit } => {
                write!(
                    out,
                    "it is too long: it has {words} words, and this index has phrases of up to {limit}"
                )
            }
            Self::NoSlots => {
                write!(out, "this index has templates; ask with both slots, as in \"X solves Y\"")
            }
            Self::UnknownWord(word) => write!(out, "unknown word: \"{word}\" is not in the index"),
            Self::NoParaphrase => {
                write!(out, "its words are known, but the corpus has no paraphrase for it")
            }
            Self::OnlyWeak => write!(
                out,
                "it has no paraphrase that is likely to be right; --all shows the weak ones"
            ),
            Self::AllFiltered => write!(
                out,
                "no paraphrase is left after the filters; --rank probability without --via or --pivot shows all"
            ),
        }
    }
}

impl Searcher<'_> {
    /// Says why [`Self::query`] finds nothing for `phrase`, and suggests phrases near it.
    pub fn why_missing(&mut self, phrase: &str) -> Result<Missing> {
        let missing = self.diagnose(phrase);
        self.index.checked(missing)
    }

    fn diagnose(&mut self, text: &str) -> Checked<Missing> {
        let index = self.index;
        let mut tokens = Tokens::default();
        index.tokenizer.tokenize(text, &mut tokens);
        let mut unknown = Vec::new();
        for (at, token) in tokens.texts().enumerate() {
            if index.vocabulary.find_usual(token)?.is_none() {
                unknown.push(at);
            }
        }
        let limit = index
            .manifest()
            .pivoting
            .as_ref()
            .map_or(usize::MAX, |pivoting| pivoting.max_phrase_len);
        let has = |slot: &&str| tokens.texts().any(|token| token.eq_ignore_ascii_case(slot));
        let reason = match (self.lookup.find_query(text)?, unknown.first()) {
            (Some(phrase), _) if self.ranking.uncut(phrase, 1)?.is_empty() => Reason::AllFiltered,
            (Some(_), _) => Reason::OnlyWeak,
            _ if tokens.is_empty() => Reason::Empty,
            _ if index.manifest().method == Method::Dirt && !["X", "Y"].iter().all(has) => {
                Reason::NoSlots
            }
            _ if tokens.len() > limit => Reason::TooLong { words: tokens.len(), limit },
            (None, Some(&at)) => Reason::UnknownWord(tokens.get(at).text.to_owned()),
            (None, None) => Reason::NoParaphrase,
        };

        let mut candidates = Vec::new();
        if (1..=MAX_TOKENS).contains(&tokens.len()) {
            let mut words: Vec<&str> = tokens.texts().collect();
            self.correct_words(&mut words, &unknown, &mut candidates)?;
            let (misspelt, completed) = self.keys_near(text)?;
            candidates.extend(misspelt);
            self.find_parts(&words, &mut candidates)?;
            candidates.extend(completed);
        }
        let mut near = Vec::new();
        for phrase in candidates.into_iter().unique() {
            if near.len() < SUGGESTIONS && !self.ranking.list(phrase)?.is_empty() {
                let mut spelling = String::new();
                index.spell(phrase, &mut spelling)?;
                near.push(spelling);
            }
        }
        Ok(Missing { reason, near })
    }

    /// Tries corrections of each unknown word, and leaves the likeliest in `words`.
    fn correct_words<'w>(
        &mut self,
        words: &mut [&'w str],
        unknown: &[usize],
        found: &mut Vec<PhraseId>,
    ) -> Checked<()>
    where
        Self: 'w,
    {
        let index = self.index;
        for &at in unknown.iter().take(2) {
            let mut key = String::new();
            index.tokenizer.key(words[at], &mut key);
            let corrections = index.spelling.corrections(&key)?;
            let before = found.len();
            for &word in corrections.iter().take(CORRECTIONS).rev() {
                words[at] = index.vocabulary.word(word)?;
                found.extend(self.lookup.find(&words.join(" "))?);
            }
            found[before..].reverse();
        }
        Ok(())
    }

    /// Phrases within two edits of `text`, and the most frequent of some that begin with it.
    fn keys_near(&self, text: &str) -> Checked<(Vec<PhraseId>, Vec<PhraseId>)> {
        let mut key = String::new();
        self.index.tokenizer.key(text, &mut key);
        let Some(part) = self.index.keys.part_for(&key)? else { return Ok(Default::default()) };
        let mut completions = Vec::new();
        let mut stream = part.search(Str::new(&key).starts_with()).into_stream();
        while let Some((_, phrase)) = stream.next().filter(|_| completions.len() < COMPLETIONS) {
            completions.push((
                self.index.graph.phrases.get(phrase as PhraseId)?.count()?,
                phrase as PhraseId,
            ));
        }
        completions.sort_by(|a, b| b.0.total_cmp(&a.0));
        let misspelt = near(part, &key).into_iter().take(SUGGESTIONS).map(|(_, phrase)| phrase);
        Ok((
            misspelt.collect(),
            completions.into_iter().take(SUGGESTIONS).map(|(_, phrase)| phrase).collect(),
        ))
    }

    /// The longest parts of the phrase that are phrases themselves.
    fn find_parts(&mut self, words: &[&str], found: &mut Vec<PhraseId>) -> Checked<()> {
        let before = found.len();
        for len in (1..words.len()).rev() {
            for part in words.windows(len) {
                found.extend(self.lookup.find(&part.join(" "))?);
            }
            if found.len() > before {
                found.truncate(before + SUGGESTIONS);
                break;
            }
        }
        Ok(())
    }
}
