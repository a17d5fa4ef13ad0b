//! `pivot cotrain`

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Instant;

use pivot::cotrain::{self, Options};

use super::common::{EncodingFlag, IndexFlag, ThreadsFlag, clean_up_on_interrupt};
use super::note;
use super::progress::Reporter;
use super::summary::Facts;

const EXAMPLES: &str = "\
Examples:
  pivot cotrain first.txt second.txt third.txt
  pivot query comfort --explain
  pivot cotrain first.conllu second.conllu --index tagged.index
  pivot cotrain --lang de erste.txt zweite.txt --save-alignment pairs.tsv";

/// Learn paraphrases from several translations of one text
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Two or more translations into one language, as plain text in any layout or as CoNLL-U
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// The code of the translations' language, for its case rules and stemmer
    #[arg(long, value_name = "LANG", default_value = "en")]
    lang: String,

    /// Keep pairs seen between at least N different neighbours; 1 gives more pairs, and worse
    /// ones [default: 2, or 1 for a text of up to 30,000 words]
    #[arg(long, value_name = "N")]
    min_count: Option<NonZeroUsize>,

    /// Write the aligned sentences as TSV: the two files' numbers, then their sentences
    #[arg(long, value_name = "FILE")]
    save_alignment: Option<PathBuf>,

    #[command(flatten)]
    index: IndexFlag,

    #[command(flatten)]
    encoding: EncodingFlag,

    #[command(flatten)]
    threads: ThreadsFlag,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let started = Instant::now();
        self.threads.apply()?;
        clean_up_on_interrupt()?;
        let options = Options {
            language: self.lang,
            encoding: self.encoding.encoding,
            min_count: self.min_count.map(NonZeroUsize::get),
            save_alignment: self.save_alignment,
        };
        let report =
            cotrain::build(&self.files, self.index.destination(), &options, &Reporter::default())?;

        let mut facts = Facts::default();
        for (number, path) in (1..).zip(&self.files) {
            facts.add("Text", format!("{number}: {}", path.display()));
        }
        facts.describe_contents(&report.manifest);
        facts.describe_result(&self.index.path(), report.size, started);
        note!("{facts}");
        Ok(())
    }
}
