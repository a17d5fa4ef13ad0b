//! `pivot align`

use std::io::{Write, stdout};
use std::path::PathBuf;

use pivot::align::{Gold, Settings, align_files};
use pivot::corpus::Encoding;

use super::common::ThreadsFlag;
use super::note;
use super::progress::Reporter;

const EXAMPLES: &str = "\
Examples:
  pivot align corpus.fr corpus.en > corpus.align
  pivot align corpus.fr.gz corpus.en.gz --gold last-lines.links > /dev/null";

/// Link the words of two files whose lines translate each other
///
/// Prints a line of `i-j` for each pair of lines: token i of FIRST translates token j of SECOND.
/// Tokens are what spaces separate, counted from 0. A pair that is skipped gets an empty line.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Tokenised text, a sentence to a line
    first: PathBuf,

    /// Its translation, line for line
    second: PathBuf,

    /// Score against these links for the last lines (i-j sure; i?j or ipj possible)
    #[arg(long, value_name = "FILE")]
    gold: Option<PathBuf>,

    /// Keep links that are more probable than this
    #[arg(long, value_name = "P", default_value_t = Settings::default().threshold)]
    threshold: f32,

    /// Also attach left-over words to their neighbours' links, as phrase extraction likes
    #[arg(long)]
    grow: bool,

    /// The files' encoding, such as latin1 [default: UTF-8]
    #[arg(long, value_name = "LABEL")]
    encoding: Option<Encoding>,

    #[command(flatten)]
    threads: ThreadsFlag,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        self.threads.apply()?;
        let gold = self.gold.as_deref().map(Gold::read).transpose()?;
        let settings = Settings { threshold: self.threshold, grow: self.grow };
        let alignment =
            align_files(&self.first, &self.second, self.encoding, settings, &Reporter::default())?;
        let score = gold.map(|gold| gold.score(&alignment)).transpose()?;
        alignment.write(stdout().lock())?;
        if let Some(score) = score {
            note!(
                "AER {:.4}, precision {:.4}, recall {:.4} on the last {} lines",
                score.error_rate,
                score.precision,
                score.recall,
                score.lines
            );
        }
        Ok(())
    }
}
