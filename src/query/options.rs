//! What a query may ask for.

use std::convert::Infallible;
use std::str::FromStr;

use crate::lang::subtags;
use crate::rank::{Combine, Keep};

/// The most paraphrases that one query may ask for.
pub const MAX_TOP: usize = 1_000_000;

/// How to answer. Set what you need, and take the rest from `..Default::default()`.
#[derive(Clone, Debug, PartialEq)]
pub struct QueryOptions {
    /// The most paraphrases to give, up to [`MAX_TOP`]. The default is 10.
    pub top: usize,
    /// Go on past the best guesses of [`Rank::Best`].
    pub all: bool,
    /// Stop a list at this score instead, whether that is sooner or later.
    pub min_score: Option<f32>,
    /// The order of a list.
    pub rank: Rank,
    /// What [`Rank::Best`] should not hide.
    pub keep: Keep,
    /// How pivot languages merge. The default is pooled, if the index has counts to pool.
    pub combine: Option<Combine>,
    /// The pivot languages to use. The default, none, means all.
    pub pivots: Vec<String>,
    /// Count only this pivot phrase.
    pub via: Option<Foreign>,
    /// Translations of the sentence. If there are any, only the pivots in them count.
    pub translations: Vec<Foreign>,
    /// Give each paraphrase an [`Explanation`](crate::Explanation).
    pub explain: bool,
}

impl Default for QueryOptions {
    fn default() -> Self {
        Self {
            top: 10,
            all: false,
            min_score: None,
            rank: Rank::default(),
            keep: Keep::default(),
            combine: None,
            pivots: Vec::new(),
            via: None,
            translations: Vec::new(),
            explain: false,
        }
    }
}

/// The order of a list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Rank {
    /// By the chance that each paraphrase is right, without the phrase's own forms and parts.
    #[default]
    Best,
    /// By p(e2|e1) alone, with nothing hidden.
    Probability,
}

/// Text in a pivot language. It parses from `de:unter Kontrolle`, or from the text alone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Foreign {
    /// The language's code. `None` means any.
    pub language: Option<String>,
    /// The phrase or sentence.
    pub text: String,
}

impl FromStr for Foreign {
    type Err = Infallible;

    fn from_str(input: &str) -> Result<Self, Infallible> {
        let is_code = |code: &str| {
            let mut parts = subtags(code);
            parts.next().is_some_and(|base| {
                matches!(base.len(), 2 | 3) && base.bytes().all(|byte| byte.is_ascii_alphabetic())
            }) && parts.all(|part| part.bytes().all(|byte| byte.is_ascii_alphanumeric()))
        };
        Ok(match input.split_once(':') {
            Some((code, text)) if is_code(code) => {
                Self { language: Some(code.into()), text: text.into() }
            }
            _ => Self { language: None, text: input.into() },
        })
    }
}
