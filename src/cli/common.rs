//! Flags and set-up that several commands share.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::ValueEnum;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use itertools::Itertools;
use pivot::corpus::{Encoding, LineReader};
use pivot::eval::read_rejected;
use pivot::{Destination, Index, Keep, QueryOptions, Rank};

pub use super::signals::clean_up_on_interrupt;
use super::summary::SAMPLE_NOTE;
use super::{escape_controls, note};

const DEFAULT_INDEX: &str = "pivot.index";

/// The values that a flag takes, each with its name and its help.
pub type Choices<T> = &'static [(&'static str, T, &'static str)];

/// Parses a flag straight into one of the library's enums.
pub fn one_of<T: Copy + Send + Sync>(choices: Choices<T>) -> impl TypedValueParser<Value = T> {
    let names = choices.iter().map(|&(name, _, help)| PossibleValue::new(name).help(help));
    let value = |name: String| choices.iter().find(|it| it.0 == name).map(|it| it.1);
    PossibleValuesParser::new(names).map(move |name| value(name).expect("clap checked the name"))
}

#[derive(clap::Args)]
pub struct IndexFlag {
    /// The index file [default: $PIVOT_INDEX, else pivot.index]
    #[arg(short, long, value_name = "PATH")]
    index: Option<PathBuf>,
}

impl IndexFlag {
    pub fn path(&self) -> PathBuf {
        let from_environment = std::env::var_os("PIVOT_INDEX").filter(|path| !path.is_empty());
        self.index.clone().unwrap_or(from_environment.unwrap_or(DEFAULT_INDEX.into()).into())
    }

    pub fn destination(&self) -> Destination {
        self.index.as_ref().map_or_else(|| Destination::by_default(self.path()), Destination::from)
    }

    /// Opens the index, and says so if it is only the sample.
    pub fn open(&self) -> pivot::Result<Index> {
        let index = Index::open(self.path())?;
        if index.manifest().is_sample {
            note!("note: this index holds {SAMPLE_NOTE}");
        }
        Ok(index)
    }
}

#[derive(clap::Args)]
pub struct EncodingFlag {
    /// The encoding of input files that have no byte order mark, such as latin1 [default: utf-8]
    #[arg(long, value_name = "LABEL")]
    pub encoding: Option<Encoding>,
}

#[derive(clap::Args)]
pub struct RejectFlag {
    /// Leave out the pairs in FILE, in both directions: phrase<TAB>paraphrase on each line
    #[arg(long, value_name = "FILE")]
    reject: Vec<PathBuf>,
}

impl RejectFlag {
    pub fn read(&self, encoding: &EncodingFlag) -> pivot::Result<Vec<(String, String)>> {
        let read = |file| read_rejected(LineReader::open(file, encoding.encoding)?);
        self.reject.iter().map(read).flatten_ok().collect()
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Ranking")]
pub struct RankingFlags {
    /// The most paraphrases for one phrase [default: 10]
    #[arg(long, value_name = "N")]
    pub top: Option<usize>,

    /// Give the unlikely paraphrases too; --top still holds
    #[arg(long)]
    all: bool,

    /// The order of a list
    #[arg(long, default_value = "best", value_parser = one_of(RANKS))]
    rank: Rank,

    /// Show what the ranking normally hides
    #[arg(long, value_name = "KINDS", value_delimiter = ',')]
    keep: Vec<Hidden>,
}

const RANKS: Choices<Rank> = &[
    ("best", Rank::Best, "By how likely people are to accept each paraphrase"),
    ("probability", Rank::Probability, "By p(paraphrase | phrase), with nothing hidden"),
];

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Hidden {
    /// Other forms of the phrase's own words
    Inflections,
    /// Parts and extensions of the phrase
    Overlaps,
}

impl RankingFlags {
    pub fn options(&self) -> QueryOptions {
        let defaults = QueryOptions::default();
        QueryOptions {
            top: self.top.unwrap_or(defaults.top),
            all: self.all,
            rank: self.rank,
            keep: Keep {
                inflections: self.keep.contains(&Hidden::Inflections),
                overlaps: self.keep.contains(&Hidden::Overlaps),
            },
            ..defaults
        }
    }
}

#[derive(clap::Args)]
pub struct ThreadsFlag {
    /// Threads to use; the result is the same with any number [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl ThreadsFlag {
    pub fn apply(&self) -> anyhow::Result<()> {
        if let Some(threads) = self.threads {
            rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global()?;
        }
        Ok(())
    }
}

/// Writes a command's whole result, with its control characters escaped.
pub fn print(result: impl AsRef<[u8]>) -> pivot::Result<()> {
    let text = escape_controls(&String::from_utf8_lossy(result.as_ref()));
    io::stdout().write_all(text.as_bytes()).map_err(pivot::Error::Output)
}
