//! `pivot dirt`

use std::io::stdout;
use std::path::PathBuf;
use std::time::Instant;

use pivot::Index;
use pivot::dirt::{self, Options};

use super::common::{EncodingFlag, IndexFlag, ThreadsFlag, clean_up_on_interrupt};
use super::note;
use super::progress::Reporter;
use super::summary::Facts;

const EXAMPLES: &str = "\
Examples:
  python scripts/to_conllu.py news.txt > news.conllu
  pivot dirt news.conllu
  pivot query \"X solves Y\" --explain
  pivot dirt news.conllu --vouch europarl.index -i news.index
  pivot dirt --paths news.conllu | head";

/// Learn templates such as "X solves Y" from dependency parses (DIRT)
///
/// Paths that link the same nouns tend to mean the same. Good rules need millions of words.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// CoNLL-U with lemmas, in UD's or spaCy's labels; may be compressed, or - for stdin
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    #[command(flatten)]
    index: IndexFlag,

    /// Leave out paths seen fewer times, active and passive together [default: 1 to 5, by the size of the corpus]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    min_count: Option<u64>,

    /// List the 100 most similar paths as the published method does, noise included
    #[arg(long)]
    unfiltered: bool,

    /// Let an English index from `pivot build` confirm or rule out the verbs that it knows
    #[arg(long, value_name = "INDEX", conflicts_with = "unfiltered")]
    vouch: Option<PathBuf>,

    /// Build nothing; print each sentence's paths, with the fillers of X and Y
    #[arg(long, conflicts_with_all = ["index", "min_count", "unfiltered", "vouch"])]
    paths: bool,

    #[command(flatten)]
    encoding: EncodingFlag,

    #[command(flatten)]
    threads: ThreadsFlag,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        self.threads.apply()?;
        let encoding = self.encoding.encoding;
        if self.paths {
            return Ok(dirt::write_paths(&self.files, encoding, stdout().lock())?);
        }
        clean_up_on_interrupt()?;
        let started = Instant::now();
        let Self { min_count, unfiltered, .. } = self;
        let vouch = self.vouch.map(Index::open).transpose()?;
        let options = Options { encoding, min_count, unfiltered, vouch: vouch.as_ref() };
        let report =
            dirt::build(&self.files, self.index.destination(), &options, &Reporter::default())?;

        let mut facts = Facts::default();
        facts.describe_contents(&report.manifest);
        facts.describe_result(&self.index.path(), report.size, started);
        note!("{facts}");
        if report.manifest.phrases == 0 {
            let remedy = match self.min_count {
                Some(2..) => "try a lower --min-count",
                _ => "DIRT needs more text",
            };
            note!("note: no two of the paths compared share fillers in both slots; {remedy}");
        }
        Ok(())
    }
}
