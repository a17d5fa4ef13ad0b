//! `pivot terms`

use std::io::{self, IsTerminal};

use pivot::TermOptions;
use pivot::export::AnswerFormat;

use super::common::{Choices, EncodingFlag, IndexFlag, RejectFlag, ThreadsFlag, one_of, print};
use super::note;
use super::progress::Reporter;

const EXAMPLES: &str = "\
Examples:
  pivot build --src en --examples locale/
  pivot terms
  pivot terms --top 500 --places 20 --reject refused.tsv --format tsv";

/// List groups of terms that the corpus uses for one thing, the worst first
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// How to write the groups [default: table on a terminal, else tsv]
    #[arg(long, value_parser = one_of(FORMATS))]
    format: Option<AnswerFormat>,

    /// The most groups
    #[arg(long, value_name = "N", default_value_t = TermOptions::default().top)]
    top: usize,

    /// The most places for each term, if the index was built with --examples
    #[arg(long, value_name = "N", default_value_t = TermOptions::default().places)]
    places: usize,

    #[command(flatten)]
    reject: RejectFlag,

    #[command(flatten)]
    index: IndexFlag,

    #[command(flatten)]
    encoding: EncodingFlag,

    #[command(flatten)]
    threads: ThreadsFlag,
}

const FORMATS: Choices<AnswerFormat> = &[
    ("table", AnswerFormat::Table, "A paragraph for each group"),
    ("tsv", AnswerFormat::Tsv, "Rows of group, term, count, score, relation and places"),
    ("json", AnswerFormat::Json, "One object per group, on one line"),
];

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        self.threads.apply()?;
        let index = self.index.open()?;
        let rejected = self.reject.read(&self.encoding)?;
        let options = TermOptions { top: self.top, places: self.places, rejected };
        let groups = index.terms(&options, &Reporter::default())?;

        let usual =
            if io::stdout().is_terminal() { AnswerFormat::Table } else { AnswerFormat::Tsv };
        let mut report = Vec::new();
        self.format.unwrap_or(usual).write_terms(&mut report, &groups);
        print(report)?;
        if groups.is_empty() {
            note!(
                "No competing terms were found. More text or more pivot languages may show some."
            );
        } else if self.places > 0 && index.manifest().pivoting.iter().all(|it| it.examples == 0) {
            note!("note: to see where each term is used, build the index with --examples");
        }
        Ok(())
    }
}
