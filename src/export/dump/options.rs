//! What a dump may ask for, and the defaults that suit each format.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::corpus::Encoding;
use crate::{EntryOptions, Error, Keep, QueryOptions, Rank, Result};

/// The form of a dump. `docs/exports.md` describes each, with its defaults.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum DumpFormat {
    /// A row for each paraphrase: phrase, paraphrase, score and probability.
    #[default]
    Tsv,
    /// One object on one line for each phrase.
    Json,
    /// PPDB 2.0's rules, with the probabilities of both directions.
    Ppdb,
    /// The rules that nlpaug's `SynonymAug` can use: a word for a word.
    Nlpaug,
    /// A paraphrase table for the Meteor metric.
    Meteor,
    /// Synonyms for Solr, Elasticsearch and OpenSearch.
    Solr,
    /// A Parquet file with the columns of [`Self::Tsv`], and the relation.
    Parquet,
}

/// What to dump. Set what you need, and take the rest from `..Default::default()`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DumpOptions {
    /// The form of the output.
    pub format: DumpFormat,
    /// The most paraphrases for one phrase. The default is 3 for Solr, and otherwise 10.
    pub top: Option<usize>,
    /// Lift the ranking's cut-off, and [`Self::DEFAULT_MIN_SCORE`]. [`Self::top`] still holds.
    pub all: bool,
    /// The order of a list.
    pub rank: Rank,
    /// What [`Rank::Best`] should not hide.
    pub keep: Keep,
    /// Leave out rows with a lower probability.
    pub min_probability: Option<f32>,
    /// Leave out rows with a lower score, in place of [`Self::DEFAULT_MIN_SCORE`] and of the
    /// ranking's cut-off.
    pub min_score: Option<f32>,
    /// Leave out rows with more words on either side.
    pub max_words: Option<usize>,
    /// Leave out rows with a side that is rarer, by its count c(e) over all pivot languages.
    pub min_count: Option<u32>,
    /// Pairs that a person has refused. See [`QueryOptions::rejected`].
    pub rejected: Vec<(String, String)>,
    /// A file with a phrase on each line, or `-` for standard input. Only these are dumped.
    pub phrases: Option<PathBuf>,
    /// For [`DumpFormat::Solr`], the search engine's stop list. Terms with such a word are left out.
    pub stop_words: Option<PathBuf>,
    /// The encoding of those two files, if it is not UTF-8 and they have no byte order mark.
    pub encoding: Option<Encoding>,
}

impl DumpOptions {
    /// See [`EntryOptions::DEFAULT_MIN_SCORE`].
    pub const DEFAULT_MIN_SCORE: f32 = EntryOptions::DEFAULT_MIN_SCORE;

    pub(super) fn check(&self) -> Result<()> {
        let problem = if self.stop_words.is_some() && self.format != DumpFormat::Solr {
            "`stop_words` is for `format: Solr` only; leave it out"
        } else if self.inputs().filter(|&(_, path)| path == "-").count() > 1 {
            "`phrases` and `stop_words` can't both read standard input; name a file"
        } else {
            return Ok(());
        };
        Err(Error::Request(problem.into()))
    }

    /// The files that the dump reads, each with its option.
    pub(super) fn inputs(&self) -> impl Iterator<Item = (&'static str, &Path)> {
        let inputs = [("`phrases`", &self.phrases), ("`stop_words`", &self.stop_words)];
        inputs.into_iter().filter_map(|(option, path)| Some((option, path.as_deref()?)))
    }

    /// The entries that it writes, but for the choice of phrases.
    pub(super) fn entries(&self) -> EntryOptions {
        let &Self {
            format, all, rank, keep, min_score, min_probability, max_words, min_count, ..
        } = self;
        let for_search = format == DumpFormat::Solr;
        let top = self.top.unwrap_or(if for_search { 3 } else { QueryOptions::default().top });
        let rejected = self.rejected.clone();
        EntryOptions {
            query: QueryOptions { top, all, rank, keep, min_score, rejected, ..Default::default() },
            min_probability,
            max_words,
            min_count,
            phrases: None,
            for_search,
            both_directions: matches!(format, DumpFormat::Ppdb | DumpFormat::Nlpaug),
        }
    }
}
