//! How an index can be measured.

use std::io::Write;

use serde::Serialize;

use super::agreement::{Agreement, agreement};
use super::gold::{Gold, Judgments};
use super::hits::{Hits, hits};
use super::judged::Verdicts;
use super::places::Places;
use super::sheet::{SheetOptions, write_sheet};
use crate::corpus::LineReader;
use crate::{Error, Index, Likelihood, QueryOptions, Result};

/// The rows of a list in which a gold substitute is a hit, unless the caller says otherwise.
const HIT_DEPTH: usize = 5;

/// The rows of a list in which a rated pair is looked for, unless the caller says otherwise.
const RATED_DEPTH: usize = 100;

/// The figures for one [`Gold`] file.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Figures {
    /// For gold substitutes.
    Substitutes {
        /// Each phrase asked on its own.
        alone: Hits,
        /// Each phrase that has a context, asked with it. `None` if there is none, or if the
        /// ranking takes none.
        in_context: Option<Hits>,
    },
    /// For rated pairs.
    Ratings(Agreement),
    /// For a filled sheet.
    Sheet(Verdicts),
}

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
    /// Scores the answers that `options` give against `gold`.
    ///
    /// `depth` takes the place of [`QueryOptions::top`]. The default is 5 for substitutes, and 100
    /// for rated pairs.
    pub fn evaluate(
        &self,
        gold: &Gold,
        options: &QueryOptions,
        depth: Option<usize>,
    ) -> Result<Figures> {
        let to_depth = |default| QueryOptions { top: depth.unwrap_or(default), ..options.clone() };
        Ok(match &gold.judgments {
            Judgments::Substitutes(items) => {
                let (alone, in_context) = hits(self, &gold.path, items, &to_depth(HIT_DEPTH))?;
                Figures::Substitutes { alone, in_context }
            }
            Judgments::Ratings(pairs) => {
                Figures::Ratings(agreement(self, pairs, to_depth(RATED_DEPTH))?)
            }
            Judgments::Sheet(sheet) => Figures::Sheet(sheet.verdicts()),
        })
    }

    /// Scores `text`, which has a sentence on each line.
    ///
    /// # Errors
    ///
    /// If the index has no language model, or the text is empty.
    pub fn perplexity(&self, text: LineReader) -> Result<Perplexity> {
        let (path, mut total) = (text.path().to_owned(), Likelihood::default());
        text.for_each_line(|_, sentence| self.likelihood(sentence).map(|it| total += it))?;
        if total.tokens == 0 {
            return Err(Error::input(&path, None, "the file is empty"));
        }
        Ok(Perplexity {
            perplexity: total.perplexity(),
            without_unknown: total.perplexity_without_unknown(),
            tokens: total.tokens,
            unknown_tokens: total.unknown_tokens,
        })
    }

    /// Writes a row of TSV for each of `places`, with its top paraphrase substituted and empty
    /// columns for meaning and grammar. Returns how many places have no paraphrase.
    ///
    /// Rows are in order of id, which is a hash of the seed and the two sentences. So nothing shows
    /// how a row was made, and sheets with one seed can be merged and judged together.
    pub fn write_sheet(
        &self,
        places: &Places,
        options: &SheetOptions,
        out: impl Write,
    ) -> Result<usize> {
        write_sheet(self, places, options, out)
    }
}
