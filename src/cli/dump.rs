//! `pivot dump`

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use clap::ValueEnum;
use pivot::QueryOptions;
use pivot::export::{DumpFormat, DumpOptions, DumpReport};

use super::common::{EncodingFlag, IndexFlag, RankingFlags, ThreadsFlag, clean_up_on_interrupt};
use super::note;
use super::progress::Reporter;

const EXAMPLES: &str = "\
Examples:
  pivot dump -o paraphrases.tsv.gz
  pivot dump --format json --phrases vocabulary.txt
  pivot dump --format solr --stopwords stopwords.txt -o synonyms.txt
  pivot dump --format meteor -o paraphrase-en.gz

Solr, Meteor and nlpaug ignore scores, so their formats get only the likelier rows, and solr \
has --top 3. --all, --min-score, --min-prob and --top change that.";

/// Write the whole table of paraphrases, in other tools' formats
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The form of the output
    #[arg(long, default_value = "tsv")]
    format: Format,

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
    index: IndexFlag,

    #[command(flatten)]
    encoding: EncodingFlag,

    #[command(flatten)]
    threads: ThreadsFlag,

    #[command(flatten)]
    ranking: RankingFlags,

    /// Leave out rows with a lower probability [default: 0.01 for solr, meteor and nlpaug]
    #[arg(long, value_name = "P", allow_negative_numbers = true)]
    min_prob: Option<f32>,

    /// Leave out rows with a lower score [default: 0.6 for solr, 0.5 for meteor and nlpaug]
    #[arg(long, value_name = "SCORE", allow_negative_numbers = true)]
    min_score: Option<f32>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    /// Rows of phrase, paraphrase, score and probability
    Tsv,
    /// One object per phrase, on one line
    Json,
    /// The Paraphrase Database's rules
    Ppdb,
    /// A paraphrase table for the Meteor metric; a file is always gzipped
    Meteor,
    /// Synonyms for Solr, Elasticsearch and OpenSearch
    Solr,
    /// Word-for-word rules for nlpaug's SynonymAug
    Nlpaug,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        self.threads.apply()?;
        let (index, options) = (self.index.open()?, self.options());
        let file = self.output.as_ref().filter(|&path| path != "-" && path != "/dev/stdout");
        let Some(path) = file else {
            let report = index.dump(&options, io::stdout())?;
            if self.format == Format::Meteor && !io::stdout().is_terminal() {
                note!("note: this is plain text, and Meteor reads only gzip; -o FILE compresses");
            }
            explain_gaps(&report);
            return Ok(());
        };
        clean_up_on_interrupt()?;
        let report = index.dump_to_path(&options, path, &Reporter::default())?;
        let DumpReport { phrases, paraphrases, .. } = report;
        let how = if self.format == Format::Meteor { ", gzipped" } else { "" };
        note!("Wrote {}{how}: phrases {phrases}, paraphrases {paraphrases}", path.display());
        explain_gaps(&report);
        Ok(())
    }

    fn options(&self) -> DumpOptions {
        let QueryOptions { all, rank, keep, .. } = self.ranking.options();
        DumpOptions {
            format: match self.format {
                Format::Tsv => DumpFormat::Tsv,
                Format::Json => DumpFormat::Json,
                Format::Ppdb => DumpFormat::Ppdb,
                Format::Meteor => DumpFormat::Meteor,
                Format::Solr => DumpFormat::Solr,
                Format::Nlpaug => DumpFormat::Nlpaug,
            },
            top: self.ranking.top,
            all,
            rank,
            keep,
            min_probability: self.min_prob,
            min_score: self.min_score,
            phrases: self.phrases.clone(),
            stop_words: self.stopwords.clone(),
            encoding: self.encoding.encoding,
        }
    }
}

fn explain_gaps(report: &DumpReport) {
    for skipped in &report.skipped_lines {
        let (reason, count, first) = (&skipped.reason, skipped.count, skipped.first_line);
        note!("note: lines of --phrases skipped for {reason}: {count}, first at line {first}");
    }
    if report.unknown_lines > 0 {
        note!("note: lines of --phrases that are not in the index: {}", report.unknown_lines);
    }
    if report.phrases == 0 {
        note!("note: the dump is empty; --all, or a lower --min-score or --min-prob, keeps more");
    }
}
