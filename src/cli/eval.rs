//! `pivot eval`

use std::path::{Path, PathBuf};

use clap::ValueEnum;
use pivot::corpus::LineReader;
use pivot::eval::{Figures, Gold, Hits, Perplexity, Verdicts};
use pivot::{Index, QueryOptions};
use serde::Serialize;

use super::common::{EncodingFlag, IndexFlag, RankingFlags, ThreadsFlag, print};
use super::model::ModelFlag;
use super::sheet::SheetFlags;
use super::summary::{Facts, grouped};

const EXAMPLES: &str = "\
Examples:
  pivot eval substitutes.tsv rated-pairs.tsv
  pivot eval substitutes.tsv --rank probability
  pivot eval --perplexity held-out.txt
  pivot eval --sheet phrases.txt --sentences corpus.en > sheet.tsv
  pivot eval sheet.tsv

A FILE is TSV, CSV or JSON Lines, and its kind is recognised from its content:
  phrase, context, gold        substitutes joined by `;`; the context is optional
  phrase, paraphrase, rating   rated pairs
  a sheet from --sheet         with y or n under meaning and grammar

Here --top is how far down a list counts: 5 for substitutes, 100 for rated pairs.";

/// Score an index against gold, or write a sheet of sentences to judge
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Gold substitutes, rated pairs or a judged sheet
    #[arg(value_name = "FILE", required_unless_present_any = ["perplexity", "sheet"])]
    files: Vec<PathBuf>,

    /// Score the language model on this text, a sentence on each line
    #[arg(long, value_name = "FILE")]
    perplexity: Option<PathBuf>,

    /// Take the verdicts that a sheet lacks from this one, by id
    #[arg(long, value_name = "SHEET", requires = "files")]
    verdicts: Option<PathBuf>,

    /// How to print the figures
    #[arg(long, default_value = "text")]
    format: Format,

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

    /// Count only these pivot languages
    #[arg(long, value_name = "LANGS", value_delimiter = ',')]
    pivot: Vec<String>,

    #[command(flatten)]
    sheet: SheetFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// For people
    Text,
    /// One object for each file, on one line
    Json,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        self.threads.apply()?;
        if let Some(phrases) = &self.sheet.sheet {
            let index = self.index.open()?;
            return self.sheet.write(
                &index,
                phrases,
                self.options(&index)?,
                self.encoding.encoding,
            );
        }
        let golds = self.read_golds()?;
        let needs_index =
            self.perplexity.is_some() || golds.iter().any(|gold| gold.verdicts().is_none());
        let index = needs_index.then(|| self.index.open()).transpose()?;
        let options = index.as_ref().map(|index| self.options(index)).transpose()?;

        for (file, gold) in self.files.iter().zip(&golds) {
            let figures = match index.as_ref().zip(options.as_ref()) {
                Some((index, options)) => index.evaluate(gold, options, self.ranking.top)?,
                None => Figures::Sheet(gold.verdicts().expect("only sheets need no index")),
            };
            self.print(file, &figures, describe(&figures))?;
        }
        if let (Some(file), Some(index)) = (&self.perplexity, &index) {
            let figures = index.perplexity(self.open(file)?)?;
            self.print(file, &figures, describe_perplexity(figures))?;
        }
        Ok(())
    }

    /// Reads every file first, so that a bad one stops the command before any work.
    fn read_golds(&self) -> pivot::Result<Vec<Gold>> {
        let read = |file: &PathBuf| Gold::read(self.open(file)?);
        let mut golds = self.files.iter().map(read).collect::<Result<Vec<_>, _>>()?;
        if let Some(judged) = self.verdicts.as_ref().map(read).transpose()? {
            golds.iter_mut().try_for_each(|gold| gold.fill_from(&judged))?;
        }
        Ok(golds)
    }

    fn open(&self, file: &Path) -> pivot::Result<LineReader> {
        LineReader::open(file, self.encoding.encoding)
    }

    fn options(&self, index: &Index) -> anyhow::Result<QueryOptions> {
        let model = self.model.load(index)?;
        Ok(QueryOptions { pivots: self.pivot.clone(), model, ..self.ranking.options() })
    }

    fn print(&self, file: &Path, figures: &impl Serialize, facts: Facts) -> anyhow::Result<()> {
        let text = match self.format {
            Format::Text if self.files.len() + self.perplexity.iter().len() == 1 => {
                facts.to_string()
            }
            Format::Text => format!("{}\n{facts}\n", file.display()),
            Format::Json => {
                let mut object = serde_json::to_value(figures)?;
                object["file"] = file.to_string_lossy().into();
                object.to_string()
            }
        };
        Ok(print(text + "\n")?)
    }
}

fn describe(figures: &Figures) -> Facts {
    let mut facts = Facts::default();
    match *figures {
        Figures::Substitutes { alone, in_context } => {
            let line = |Hits { items, depth, first, any, any_shown, answered, .. }| {
                let shown = format!("as shown: hit@{depth} {any_shown:.4}, answered {answered:.4}");
                format!("P@1 {first:.4}  hit@{depth} {any:.4}  items {items}  ({shown})")
            };
            facts.add("Alone", line(alone));
            in_context.into_iter().for_each(|hits| facts.add("In context", line(hits)));
        }
        Figures::Ratings(agreement) => {
            let rho = agreement.rho.map(|rho| format!("{rho:.4}"));
            facts.add("Spearman's rho", rho.as_deref().unwrap_or("none: too few pairs differ"));
            let (found, pairs, depth) = (agreement.found, agreement.pairs, agreement.depth);
            facts.add("Pairs", format!("{found} of {pairs} found in a top {depth}"));
        }
        Figures::Sheet(Verdicts {
            unanswered, unjudged, judged, meaning, grammar, right, ..
        }) => {
            for (label, count) in
                [("Both right", right), ("Meaning", meaning), ("Grammar", grammar)]
            {
                let percent = 100.0 * count as f64 / judged.max(1) as f64;
                facts.add(label, format!("{percent:.1}%  ({count} of {judged} judged)"));
            }
            facts.add("Not judged", unjudged);
            facts.add("No paraphrase", unanswered);
        }
    }
    facts
}

fn describe_perplexity(figures: Perplexity) -> Facts {
    let mut facts = Facts::default();
    facts.add("Perplexity", format!("{:.2}", figures.perplexity));
    facts.add("Without unknown words", format!("{:.2}", figures.without_unknown));
    facts.add("Tokens", grouped(figures.tokens));
    facts.add("Unknown words", grouped(figures.unknown_tokens));
    facts
}
