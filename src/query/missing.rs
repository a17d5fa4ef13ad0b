//! Why a phrase got no answer, and what to try instead.

use std::fmt;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::completion::completions;
use super::worker::Worker;
use crate::index::graph::PhraseId;
use crate::index::spelling::near;
use crate::index::{Lookup, Method, Phrasebook};
use crate::lang::Tokens;
use crate::rank::Cutoff;
use crate::store::Checked;

const SUGGESTIONS: usize = 5;

/// The corrections that are tried for one word.
const CORRECTIONS: usize = 4;

/// Text with more tokens is no attempt at a phrase.
const MAX_TOKENS: usize = 40;

/// Why a query found nothing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Missing {
    /// The cause.
    pub reason: Reason,
    /// Similar phrases that do have an answer.
    pub near: Vec<String>,
}

/// The cause of an empty answer. It prints as a sentence.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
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
                "it has no paraphrase that is likely to be right; `all` without `min_score` shows the weak ones"
            ),
            Self::AllFiltered => write!(
                out,
                "no paraphrase is left after the filters and any refused pairs; `rank: Probability` without `via` or `pivots` lifts the filters"
            ),
        }
    }
}

/// Why `worker` finds nothing for `text`.
pub(super) fn diagnose(worker: &mut Worker, text: &str) -> Checked<Missing> {
    let Worker { index, lookup, ranker, .. } = worker;
    let (phrasebook, manifest, mut tokens) =
        (index.phrasebook(), index.manifest(), Tokens::default());
    phrasebook.tokenizer.tokenize(text, &mut tokens);
    let mut unknown = Vec::new();
    for (at, token) in tokens.texts().enumerate() {
        unknown.extend(phrasebook.vocabulary.find_usual(token)?.is_none().then_some(at));
    }
    let limit = manifest.pivoting.as_ref().map_or(usize::MAX, |it| it.max_phrase_len);
    let has = |slot: &&str| tokens.texts().any(|token| token.eq_ignore_ascii_case(slot));
    let reason = match (lookup.find_query(text)?, unknown.first()) {
        (Some(it), _) if ranker.rank_down_to(it, Cutoff::NONE)?.is_empty() => Reason::AllFiltered,
        (Some(_), _) => Reason::OnlyWeak,
        _ if tokens.is_empty() => Reason::Empty,
        _ if manifest.method == Method::Dirt && !["X", "Y"].iter().all(has) => Reason::NoSlots,
        _ if tokens.len() > limit => Reason::TooLong { words: tokens.len(), limit },
        (None, Some(&at)) => Reason::UnknownWord(tokens.get(at).text.to_owned()),
        (None, None) => Reason::NoParaphrase,
    };

    let mut candidates = Vec::new();
    if (1..=MAX_TOKENS).contains(&tokens.len()) {
        let mut words: Vec<&str> = tokens.texts().collect();
        for &at in unknown.iter().take(2) {
            candidates.extend(correct_word(phrasebook, lookup, &mut words, at)?);
        }
        candidates.extend(misspelt(phrasebook, text)?);
        candidates.extend(longest_parts(lookup, &words)?);
        candidates.extend(completions(phrasebook, text)?.into_iter().take(SUGGESTIONS));
    }
    let mut near = Vec::new();
    for phrase in candidates.into_iter().unique() {
        if near.len() < SUGGESTIONS && !ranker.rank(phrase)?.is_empty() {
            near.push(phrasebook.text(phrase)?);
        }
    }
    Ok(Missing { reason, near })
}

/// The phrases that corrections of the word `at` this place give. The likeliest correction stays
/// in `words`.
fn correct_word<'w>(
    phrasebook: &'w Phrasebook,
    lookup: &mut Lookup,
    words: &mut [&'w str],
    at: usize,
) -> Checked<Vec<PhraseId>> {
    let (mut key, mut found) = (String::new(), Vec::new());
    phrasebook.tokenizer.key(words[at], &mut key);
    for &word in phrasebook.spelling.corrections(&key)?.iter().take(CORRECTIONS).rev() {
        words[at] = phrasebook.vocabulary.word(word)?;
        found.extend(lookup.find(&words.join(" "))?);
    }
    found.reverse();
    Ok(found)
}

/// Phrases within two edits of `text`.
fn misspelt(phrasebook: &Phrasebook, text: &str) -> Checked<Vec<PhraseId>> {
    let mut key = String::new();
    phrasebook.tokenizer.key(text, &mut key);
    let near = phrasebook.keys.part_for(&key)?.into_iter().flat_map(|part| near(part, &key));
    Ok(near.take(SUGGESTIONS).map(|(_, phrase)| phrase).collect())
}

/// The longest parts of a phrase that are phrases themselves.
fn longest_parts(lookup: &mut Lookup, words: &[&str]) -> Checked<Vec<PhraseId>> {
    for len in (1..words.len()).rev() {
        let parts = words.windows(len).filter_map(|part| lookup.find(&part.join(" ")).transpose());
        let found: Vec<_> = parts.take(SUGGESTIONS).try_collect()?;
        if !found.is_empty() {
            return Ok(found);
        }
    }
    Ok(Vec::new())
}
