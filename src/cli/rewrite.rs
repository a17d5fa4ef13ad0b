//! `pivot rewrite`

use std::io;
use std::path::PathBuf;

use pivot::corpus::LineReader;
use pivot::rewrite::{RewriteFormat, RewriteOptions, RewriteReport};

use super::common::{Choices, EncodingFlag, IndexFlag, RejectFlag, ThreadsFlag, one_of};
use super::model::ModelFlag;
use super::note;
use super::summary::grouped;

const EXAMPLES: &str = "\
Examples:
  echo \"We must solve this problem quickly.\" | pivot rewrite
  pivot rewrite reviews.txt -n 3 --max-edits 1 --protect refund,\"credit card\"
  pivot rewrite reviews.txt -n 5 --seed 7 --format json
  pivot rewrite reviews.csv --column text > reviews.new.csv

Names, numbers, negations, URLs and placeholders are always left alone.";

/// Put sentences in other words, for data augmentation
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A sentence on each line, or a table with --column; `-` is standard input
    #[arg(default_value = "-")]
    file: PathBuf,

    /// The column to rewrite in CSV, TSV or JSON Lines, by name or number; may be repeated
    #[arg(long, value_name = "NAME")]
    column: Vec<String>,

    /// Rewrite whole lines, even if they look like a table
    #[arg(long, conflicts_with = "column")]
    whole_lines: bool,

    /// The most rewrites of each sentence
    #[arg(short = 'n', long, value_name = "N", default_value_t = RewriteOptions::default().count)]
    count: usize,

    /// The most phrases to replace in one rewrite
    #[arg(long, value_name = "N", default_value_t = RewriteOptions::default().max_edits)]
    max_edits: usize,

    /// The lowest chance that a rewrite is right; lower gives more rewrites, higher gives safer ones
    #[arg(long, value_name = "SCORE", default_value_t = RewriteOptions::default().min_score)]
    min_score: f32,

    /// Give the best rewrites however unlikely they are, as --min-score 0 does
    #[arg(long, conflicts_with = "min_score")]
    all: bool,

    /// Words and phrases to leave alone
    #[arg(long, value_name = "WORDS", value_delimiter = ',')]
    protect: Vec<String>,

    /// A file of words and phrases to leave alone, one on each line
    #[arg(long, value_name = "FILE")]
    protect_file: Vec<PathBuf>,

    /// Another seed gives other rewrites
    #[arg(long, value_name = "N", default_value_t = RewriteOptions::default().seed)]
    seed: u64,

    /// How to write the rewrites
    #[arg(long, default_value = "text", value_parser = one_of(FORMATS))]
    format: RewriteFormat,

    #[command(flatten)]
    reject: RejectFlag,

    #[command(flatten)]
    model: ModelFlag,

    #[command(flatten)]
    index: IndexFlag,

    #[command(flatten)]
    encoding: EncodingFlag,

    #[command(flatten)]
    threads: ThreadsFlag,
}

const FORMATS: Choices<RewriteFormat> = &[
    ("text", RewriteFormat::Text, TEXT_HELP),
    ("json", RewriteFormat::Json, "One object for each input line, with the edits"),
];

const TEXT_HELP: &str = "\
A line for each rewrite, or the sentence itself if it has none. With -n above 1, each line \
begins with its input's line number and a tab. A table gets a row for each rewrite";

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let Self { count, max_edits, protect: mut protected, seed, format, .. } = self;
        let min_score = if self.all { 0.0 } else { self.min_score };
        self.threads.apply()?;
        let index = self.index.open()?;
        if let Some(file) =
            protected.iter().find(|word| word.contains(['.', '/']) && PathBuf::from(word).is_file())
        {
            anyhow::bail!("--protect takes words, and {file} is a file; use --protect-file {file}");
        }
        for file in &self.protect_file {
            LineReader::open(file, self.encoding.encoding)?.for_each_line(|_, line| {
                protected.push(line.to_owned());
                Ok(())
            })?;
        }
        let rejected = self.reject.read(&self.encoding)?;
        let mut input = LineReader::open(&self.file, self.encoding.encoding)?;
        let model = self.model.load(&index)?;
        let options =
            RewriteOptions { count, max_edits, min_score, protected, seed, rejected, model };
        let report = if !self.column.is_empty() {
            index.rewrite_columns(input, &self.column, &options, format, io::stdout())?
        } else if !self.whole_lines
            && let Some(table) = input.table_format()?
        {
            anyhow::bail!(
                "{} is a table in {table}; say which column to rewrite with --column NAME, \
                 or pass --whole-lines if each line is a sentence",
                input.path().display()
            );
        } else {
            index.rewrite_lines(input, &options, format, io::stdout())?
        };
        explain_gaps(&report, min_score);
        Ok(())
    }
}

fn explain_gaps(report: &RewriteReport, min_score: f32) {
    for (first, what, advice) in [
        (report.first_too_long, "lines longer than 1 MiB", ""),
        (report.first_bad_row, "rows whose columns are not the table's", ""),
        (report.first_not_utf8, "lines that are not UTF-8", "; see --encoding"),
    ] {
        let Some(line) = first else { continue };
        note!("note: {what}, first line {line}, were not rewritten{advice}");
    }
    if report.unchanged > 0 {
        let [unchanged, all, held_back] =
            [report.unchanged, report.sentences, report.held_back].map(grouped);
        let advice = match report.held_back {
            0 if min_score == 0.0 => String::new(),
            0 => "; --all gives unlikely ones too".into(),
            _ => format!("; --min-score 0.5 gives one for at least {held_back} of them"),
        };
        note!("note: {unchanged} of {all} sentences got no rewrite{advice}");
    }
}
