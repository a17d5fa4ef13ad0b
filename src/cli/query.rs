//! `pivot query`

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use pivot::corpus::LineReader;
use pivot::export::AnswerFormat;
use pivot::{Combine, Foreign, Index, Query, QueryOptions, Rank};

use super::common::{
    Choices, EncodingFlag, IndexFlag, RankingFlags, RejectFlag, ThreadsFlag, one_of, print,
};
use super::model::ModelFlag;
use super::note;
use super::wording::reword;

const EXAMPLES: &str = "\
Examples:
  pivot query \"under control\"
  pivot query \"under control\" --explain --pivot de
  pivot query bank --senses --examples 2
  pivot query bank --context \"They fished from the bank of the river.\"
  pivot query --batch phrases.txt --format json

The exit status is 1 if a single query finds nothing.";

/// Show the paraphrases of a phrase
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The phrase; its case and spacing don't matter
    #[arg(required_unless_present = "batch", conflicts_with = "batch")]
    phrase: Vec<String>,

    /// Answer each line of FILE, or of standard input for `-`: a phrase, or phrase<TAB>sentence
    #[arg(long, value_name = "FILE")]
    batch: Option<PathBuf>,

    /// How to write the answers [default: table on a terminal or for examples or senses, else tsv]
    #[arg(long, value_parser = one_of(FORMATS))]
    format: Option<AnswerFormat>,

    /// Show the pivots and reasons behind each paraphrase
    #[arg(long)]
    explain: bool,

    /// Show up to N sentences for each paraphrase, and the phrase's with the same translation
    #[arg(long, value_name = "N")]
    examples: Option<usize>,

    /// Group the paraphrases by the translations that they share with the phrase
    #[arg(long)]
    senses: bool,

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

    #[command(flatten)]
    ranking: RankingFlags,

    /// Show the paraphrases with this score or more, instead of the best guesses
    #[arg(long, value_name = "SCORE")]
    min_score: Option<f32>,

    /// Rank for this sentence; [[phrase]] picks the occurrence, or else it is the first
    #[arg(long, value_name = "SENTENCE", conflicts_with = "batch", allow_hyphen_values = true)]
    context: Option<String>,

    /// Count only the pivots in this translation of the sentence
    #[arg(long, value_name = "LANG:SENTENCE")]
    translation: Vec<Foreign>,

    /// Count only this pivot phrase
    #[arg(long, value_name = "[LANG:]PHRASE")]
    via: Option<Foreign>,

    /// Count only these pivot languages
    #[arg(long, value_name = "LANGS", value_delimiter = ',')]
    pivot: Vec<String>,

    /// How pivot languages merge [default: pooled]
    #[arg(long, value_parser = one_of(COMBINATIONS))]
    combine: Option<Combine>,
}

const FORMATS: Choices<AnswerFormat> = &[
    ("table", AnswerFormat::Table, "Aligned columns"),
    ("tsv", AnswerFormat::Tsv, "Rows of phrase, paraphrase, score and probability"),
    ("json", AnswerFormat::Json, "One object per query, on one line"),
];

const COMBINATIONS: Choices<Combine> = &[
    ("pooled", Combine::Pooled, "Add up the counts of all languages"),
    ("mean", Combine::Mean, "Average the probabilities of the languages"),
];

impl Args {
    /// Returns false if a single query finds nothing.
    pub fn run(self) -> anyhow::Result<bool> {
        self.threads.apply()?;
        let index = self.index.open()?;
        anyhow::ensure!(
            !self.model.is_given() || self.context.is_some() || self.batch.is_some(),
            "--model judges a phrase in its sentence; give one with --context"
        );
        let options = QueryOptions {
            combine: self.combine,
            pivots: self.pivot.clone(),
            via: self.via.clone(),
            translations: self.translation.clone(),
            explain: self.explain,
            examples: self.examples.unwrap_or(0),
            senses: self.senses,
            min_score: self.min_score,
            rejected: self.reject.read(&self.encoding)?,
            model: self.model.load(&index)?,
            ..self.ranking.options()
        };
        let exceeds_tsv = options.examples > 0 || options.senses;
        if exceeds_tsv && self.format == Some(AnswerFormat::Tsv) {
            note!("note: tsv has no columns for examples or senses; use --format json or table");
        }
        let wants_table = exceeds_tsv || io::stdout().is_terminal();
        let format = self.format.unwrap_or(if wants_table {
            AnswerFormat::Table
        } else {
            AnswerFormat::Tsv
        });
        let Some(batch) = &self.batch else { return self.answer_one(&index, &options, format) };
        let queries = LineReader::open(batch, self.encoding.encoding)?;
        let name = queries.path().to_owned();
        index.answer_batch(queries, &options, format, io::stdout(), |bad| {
            note!("{}, line {}: {}", name.display(), bad.line, reword(&bad.problem));
        })?;
        Ok(true)
    }

    fn answer_one(
        &self,
        index: &Index,
        options: &QueryOptions,
        format: AnswerFormat,
    ) -> anyhow::Result<bool> {
        let phrase = self.phrase.join(" ");
        let mut searcher = index.searcher(options)?;
        if self.context.is_some() && options.rank == Rank::Probability {
            note!("note: --rank probability is the plain formula, which --context does not change");
        }
        let query = Query { sentence: self.context.as_deref(), ..Query::new(&phrase) };
        let paraphrases = searcher.query(query)?;
        if !paraphrases.is_empty() || format == AnswerFormat::Json {
            let mut answer = Vec::new();
            format.write(&mut answer, &phrase, paraphrases);
            print(answer)?;
        }
        if !paraphrases.is_empty() {
            return Ok(true);
        }
        if self.context.is_some() && !searcher.query(&phrase)?.is_empty() {
            note!("Nothing found for \"{phrase}\": none of its paraphrases fits this sentence.");
            return Ok(false);
        }
        let missing = searcher.why_missing(&phrase)?;
        note!("Nothing found for \"{phrase}\": {}.", reword(&missing.reason));
        if !missing.near.is_empty() {
            note!("Near matches: \"{}\"", missing.near.join("\", \""));
        }
        Ok(false)
    }
}
