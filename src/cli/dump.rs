//! `pivot dump`

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use pivot::QueryOptions;
use pivot::export::{DumpFormat, DumpOptions, DumpReport};

use super::common::{
    Choices, EncodingFlag, IndexFlag, RankingFlags, RejectFlag, ThreadsFlag, clean_up_on_interrupt,
    one_of,
};
use super::note;
use super::progress::Reporter;

const EXAMPLES: &str = "\
Examples:
  pivot dump -o paraphrases.tsv.gz
  pivot dump --format parquet --max-words 2 --min-count 10 -o paraphrases.parquet
  pivot dump --format json --phrases vocabulary.txt
  pivot dump --format solr --stopwords stopwords.txt -o synonyms.txt
  pivot dump --format meteor -o paraphrase-en.gz

A dump has only the rows that are very likely right; --min-score and --all reach the rest. \
The format solr has --top 3. An existing FILE is replaced only if it is an earlier dump.";

/// Elasticsearch's limit for a set that is loaded through its synonyms API.
const MAX_RULES_IN_SET: u64 = 10_000;

/// Write the whole table of paraphrases, in other tools' formats
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The form of the output
    #[arg(long, default_value = "tsv", value_parser = one_of(FORMATS))]
    format: DumpFormat,

    /// Write to FILE, gzipped if it ends in .gz [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Dump only the phrases in FILE, one a line, or in standard input for `-`
    #[arg(long, value_name = "FILE")]
    phrases: Option<PathBuf>,

    /// For solr: leave out terms with a word of the search engine's stop list
    #[arg(long, value_name = "FILE")]
    stopwords: Option<PathBuf>,

    #[command(flatten)]
    reject: RejectFlag,

    #[command(flatten)]
    index: IndexFlag,

    #[command(flatten)]
    encoding: EncodingFlag,

    #[command(flatten)]
    threads: ThreadsFlag,

    #[command(flatten)]
    ranking: RankingFlags,

    #[arg(long, value_name = "SCORE", allow_negative_numbers = true, help = min_score_help())]
    min_score: Option<f32>,

    /// Leave out rows with a lower probability
    #[arg(long, value_name = "P", allow_negative_numbers = true)]
    min_prob: Option<f32>,

    /// Leave out rows with more words on either side
    #[arg(long, value_name = "N")]
    max_words: Option<usize>,

    /// Leave out rows with a side that was counted less often, over all pivot languages
    #[arg(long, value_name = "N")]
    min_count: Option<u32>,
}

fn min_score_help() -> String {
    format!("Leave out rows with a lower score [default: {}]", DumpOptions::DEFAULT_MIN_SCORE)
}

const FORMATS: Choices<DumpFormat> = &[
    ("tsv", DumpFormat::Tsv, "Rows of phrase, paraphrase, score and probability"),
    ("json", DumpFormat::Json, "One object per phrase, on one line"),
    ("parquet", DumpFormat::Parquet, "The columns of tsv and the relation, as a Parquet file"),
    ("ppdb", DumpFormat::Ppdb, "Rules in the six fields of PPDB 2.0"),
    ("meteor", DumpFormat::Meteor, "A table for the Meteor metric; a file is always gzipped"),
    ("solr", DumpFormat::Solr, "Synonyms for Solr, Elasticsearch and OpenSearch"),
    ("nlpaug", DumpFormat::Nlpaug, "Word-for-word rules for nlpaug's SynonymAug"),
];

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        self.threads.apply()?;
        let (index, options) = (self.index.open()?, self.options()?);
        let file = self.output.as_ref().filter(|&path| path != "-" && path != "/dev/stdout");
        let Some(path) = file else {
            anyhow::ensure!(
                self.format != DumpFormat::Parquet || !io::stdout().is_terminal(),
                "Parquet is not text; name a file with -o"
            );
            let report = index.dump(&options, io::stdout())?;
            if self.format == DumpFormat::Meteor && !io::stdout().is_terminal() {
                note!("note: this is plain text, and Meteor reads only gzip; -o FILE compresses");
            }
            explain_gaps(&report, &options);
            return Ok(());
        };
        clean_up_on_interrupt()?;
        let report = index.dump_to_path(&options, path, &Reporter::default())?;
        let DumpReport { phrases, paraphrases, .. } = report;
        let how = if self.format == DumpFormat::Meteor { ", gzipped" } else { "" };
        note!("Wrote {}{how}: phrases {phrases}, paraphrases {paraphrases}", path.display());
        explain_gaps(&report, &options);
        Ok(())
    }

    fn options(&self) -> pivot::Result<DumpOptions> {
        let QueryOptions { all, rank, keep, .. } = self.ranking.options();
        Ok(DumpOptions {
            format: self.format,
            top: self.ranking.top,
            all,
            rank,
            keep,
            min_probability: self.min_prob,
            min_score: self.min_score,
            max_words: self.max_words,
            min_count: self.min_count,
            rejected: self.reject.read(&self.encoding)?,
            phrases: self.phrases.clone(),
            stop_words: self.stopwords.clone(),
            encoding: self.encoding.encoding,
        })
    }
}

fn explain_gaps(report: &DumpReport, options: &DumpOptions) {
    for skipped in &report.skipped_lines {
        let (reason, count, first) = (&skipped.reason, skipped.count, skipped.first_line);
        note!("note: lines of --phrases skipped for {reason}: {count}, first at line {first}");
    }
    if report.unknown_lines > 0 {
        note!("note: lines of --phrases that are not in the index: {}", report.unknown_lines);
    }
    if report.held_back > 0 {
        let rows = report.held_back;
        note!(
            "note: rows held back as not likely enough: {rows}; --min-score or --all writes more"
        );
    } else if report.phrases == 0 {
        note!("note: the dump is empty; --all, or looser limits, may keep more");
    }
    if options.format == DumpFormat::Solr && report.phrases > MAX_RULES_IN_SET {
        note!(
            "note: an Elasticsearch synonyms set holds at most {MAX_RULES_IN_SET} rules, and these are \
             {}; load them as a file, or keep fewer with --phrases or --min-count",
            report.phrases
        );
    }
}
