//! `pivot align`

use std::io::stdout;
use std::path::PathBuf;

use pivot::Skipped;
use pivot::align::{Gold, Score, Settings, align_files};

use super::common::{EncodingFlag, ThreadsFlag};
use super::note;
use super::progress::Reporter;
use super::wording::reword;

const EXAMPLES: &str = "\
Examples:
  pivot align corpus.fr-en.fr corpus.fr-en.en > corpus.fr-en.align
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

    /// Also score the last lines against these links (i-j sure, i?j or ipj possible), on stderr
    #[arg(long, value_name = "FILE")]
    gold: Option<PathBuf>,

    /// Keep the links that are more probable than this
    #[arg(long, value_name = "P", value_parser = threshold)]
    #[arg(default_value_t = Settings::default().threshold)]
    threshold: f32,

    /// Do not attach left-over words to their neighbours' links
    #[arg(long)]
    no_grow: bool,

    #[command(flatten)]
    encoding: EncodingFlag,

    #[command(flatten)]
    threads: ThreadsFlag,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        self.threads.apply()?;
        let gold = self.gold.as_deref().map(Gold::read).transpose()?;
        let settings = Settings { threshold: self.threshold, grow: !self.no_grow };
        let encoding = self.encoding.encoding;
        let alignment =
            align_files(&self.first, &self.second, encoding, settings, &Reporter::default())?;
        let score = gold.map(|gold| gold.score(&alignment)).transpose()?;
        alignment.write(stdout())?;

        for Skipped { reason, count, first_line } in alignment.skipped() {
            note!("skipped {count} {reason} (first on line {first_line})");
        }
        if let Some(warning) = alignment.warning() {
            note!("warning: {}", reword(warning));
        }
        if let Some(Score { error_rate, precision, recall, lines }) = score {
            note!(
                "AER {error_rate:.4}, precision {precision:.4}, recall {recall:.4} \
                 on the last {lines} lines"
            );
        }
        Ok(())
    }
}

fn threshold(text: &str) -> Result<f32, &'static str> {
    let is_usable = |threshold: &f32| (0.01..1.0).contains(threshold);
    text.parse().ok().filter(is_usable).ok_or("give a number from 0.01 to below 1")
}
