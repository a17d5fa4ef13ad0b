//! What a dump may ask for, and the defaults that suit each format.

use std::path::{Path, PathBuf};

use super::sink::Packing;
use crate::corpus::Encoding;
use crate::query::{QueryOptions, Rank};
use crate::rank::Keep;
use crate::{Error, Result};

/// The form of a dump. `docs/exports.md` describes each, with its defaults.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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

impl DumpFormat {
    /// For an output that has no name to go by.
    pub(super) fn packing(self) -> Packing {
        if self == Self::Parquet { Packing::Parquet } else { Packing::Plain }
    }

    fn top(self) -> usize {
        if self == Self::Solr { 3 } else { QueryOptions::default().top }
    }
}

/// What to dump. Set what you need, and take the rest from `..Default::default()`.
#[derive(Clone, Debug, Default, PartialEq)]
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
    /// A file with a phrase on each line, or `-` for standard input. Only these are dumped.
    pub phrases: Option<PathBuf>,
    /// For [`DumpFormat::Solr`], the search engine's stop list. Terms with such a word are left out.
    pub stop_words: Option<PathBuf>,
    /// The encoding of those two files, if it is not UTF-8 and they have no byte order mark.
    pub encoding: Option<Encoding>,
}

impl DumpOptions {
    /// A dump is used unread, so by default it has only rows that are very likely right.
    ///
    /// The floor applies where a score is such a chance: to [`Rank::Best`] on an index made by
    /// pivoting. From `dirt` and `cotrain`, a dump takes the rows that they hold to be equivalent.
    pub const DEFAULT_MIN_SCORE: f32 = 0.75;

    pub(super) fn check(&self) -> Result<()> {
        let problem = match self.min_probability {
            Some(floor) if !(0.0..=1.0).contains(&floor) => {
                format!("--min-prob is {floor}, and must be from 0 to 1")
            }
            _ if self.max_words == Some(0) => "--max-words is 0, and must be 1 or more".into(),
            _ if self.stop_words.is_some() && self.format != DumpFormat::Solr => {
                "--stopwords is for --format solr only; leave it out".into()
            }
            _ if self.inputs().filter(|&(_, path)| path == "-").count() > 1 => {
                "--phrases and --stopwords can't both read standard input; name a file".into()
            }
            _ => return Ok(()),
        };
        Err(Error::Request(problem))
    }

    /// The files that the dump reads, each with its flag.
    pub(super) fn inputs(&self) -> impl Iterator<Item = (&'static str, &Path)> {
        let inputs = [("--phrases", &self.phrases), ("--stopwords", &self.stop_words)];
        inputs.into_iter().filter_map(|(flag, path)| Some((flag, path.as_deref()?)))
    }

    pub(super) fn query(&self) -> QueryOptions {
        let &Self { format, top, all, rank, keep, min_score, .. } = self;
        let top = top.unwrap_or(format.top());
        QueryOptions { top, all, rank, keep, min_score, ..Default::default() }
    }
}
