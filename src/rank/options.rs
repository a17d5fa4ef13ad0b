//! What a query may ask for.

use std::convert::Infallible;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::cutoff::Cutoff;
use super::pair::{Combine, Keep};
use crate::index::{Index, Method};
use crate::lang::subtags;
use crate::{Error, Model, Result};

/// The most paraphrases that one query may ask for.
pub const MAX_TOP: usize = 1_000_000;

/// The most [examples](QueryOptions::examples) for one paraphrase.
pub const MAX_EXAMPLES: usize = 100;

/// The longest list that may have examples or senses, which take milliseconds a row.
const MAX_TOP_WITH_EVIDENCE: usize = 1000;

/// How to answer. Set what you need, and take the rest from `..Default::default()`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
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
    /// Give each paraphrase up to this many [`Example`](crate::Example)s. The index must have been
    /// built with them.
    pub examples: usize,
    /// Give each paraphrase its [`Sense`](crate::Sense).
    pub senses: bool,
    /// Pairs that a person has refused. Neither phrase is given for the other, in any case or spacing.
    pub rejected: Vec<(String, String)>,
    /// Reranks the answers to queries that have a sentence. Serde leaves it out.
    #[serde(skip)]
    pub model: Option<Model>,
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
            examples: 0,
            senses: false,
            rejected: Vec::new(),
            model: None,
        }
    }
}

impl QueryOptions {
    /// Fails if an option is out of range, or needs pivots that `index` lacks.
    pub(super) fn check(&self, index: &Index) -> Result<()> {
        let &Self { top, min_score, .. } = self;
        if !(1..=MAX_TOP).contains(&top) {
            return Err(Error::Request(format!("`top` is {top}, and must be from 1 to {MAX_TOP}")));
        }
        if let Some(floor) = min_score.filter(|floor| !(0.0..f32::INFINITY).contains(floor)) {
            let problem = format!("`min_score` is {floor}, and must be a number from 0 up");
            return Err(Error::Request(problem));
        }
        if self.examples > MAX_EXAMPLES {
            let problem =
                format!("`examples` is {}, and must be {MAX_EXAMPLES} at most", self.examples);
            return Err(Error::Request(problem));
        }
        if (self.examples > 0 || self.senses) && top > MAX_TOP_WITH_EVIDENCE {
            let problem = format!(
                "with `examples` or `senses`, `top` must be {MAX_TOP_WITH_EVIDENCE} at most"
            );
            return Err(Error::Limit(problem));
        }
        if self.examples > 0 && index.tables("`examples`")?.sentences.is_none() {
            let problem = "the index has no example sentences; run `build` again with `examples`, \
                           on sentence pairs and not only phrase tables";
            return Err(Error::Unsupported(problem.into()));
        }
        if self.model.is_some() && self.rank == Rank::Probability {
            let problem = "`rank: Probability` is the plain formula, which `model` can't change";
            return Err(Error::Request(format!("{problem}; leave one out")));
        }
        let packing = index.manifest().packing;
        let is_below_pack =
            packing.is_some_and(|it| min_score.is_some_and(|own| own < it.min_score));
        let need_pivots = [
            ("`senses`", self.senses),
            ("`pivots`", !self.pivots.is_empty()),
            ("`via`", self.via.is_some()),
            ("`translations`", !self.translations.is_empty()),
            ("`combine`", self.combine.is_some()),
            ("`model`", self.model.is_some()),
            ("`keep`", self.keep != Keep::default()),
            ("a `min_score` so low", is_below_pack),
            ("`all`", packing.is_some() && self.all),
            ("`explain`", packing.is_some() && self.explain),
            ("`rank: Probability`", packing.is_some() && self.rank == Rank::Probability),
        ];
        let given = need_pivots.into_iter().find(|&(_, is_given)| is_given);
        given.map_or(Ok(()), |(option, _)| index.tables(option).map(drop))
    }

    /// Where the lists of `index` stop. Only a score that is a chance tells a good guess.
    pub(super) fn cutoff(&self, index: &Index) -> Cutoff {
        let is_chance = self.rank == Rank::Best && index.manifest().method == Method::Pivot;
        match self.min_score {
            Some(floor) => Cutoff::MinScore(floor),
            None if is_chance && !self.all => Cutoff::BestGuesses,
            None => Cutoff::NONE,
        }
    }
}

/// The order of a list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Rank {
    /// By the chance that each paraphrase is right, without the phrase's own forms and parts.
    #[default]
    Best,
    /// By p(e2|e1) alone, with nothing hidden.
    Probability,
}

/// Text in a pivot language. It parses from `de:unter Kontrolle`, or from the text alone.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
