//! `pivot eval`

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::ValueEnum;
use pivot::corpus::LineReader;
use pivot::eval::{Choice, Figures, Gold, Hits, Places, SheetOptions, Verdicts};
use pivot::{Foreign, QueryOptions};
use serde::Serialize;

use super::common::{EncodingFlag, IndexFlag, RankingFlags, ThreadsFlag};
use super::note;
use super::summary::{Facts, grouped};

const EXAMPLES: &str = "\
Examples:
  pivot eval substitutes.tsv rated-pairs.tsv
  pivot eval substitutes.tsv --rank probability
  pivot eval --perplexity held-out.txt
  pivot eval --sheet phrases.txt --sentences corpus.en > sheet.tsv
  pivot eval sheet.tsv

A FILE is tab-separated, and its kind is recognised from its content:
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

#[derive(clap::Args)]
#[command(next_help_heading = "Sheet")]
struct SheetFlags {
    /// Print a sheet to judge, for these phrases or for a gold file with contexts
    #[arg(long, value_name = "FILE", conflicts_with_all = ["files", "perplexity", "format", "top"])]
    sheet: Option<PathBuf>,

    /// Draw each phrase's sentences from this text
    #[arg(long, value_name = "FILE", requires = "sheet")]
    sentences: Option<PathBuf>,

    /// The sentences to draw for each phrase
    #[arg(long, value_name = "N", default_value_t = 3, requires = "sentences")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    per_phrase: u32,

    /// Count only the pivots in each sentence's translation, the same line of this file
    #[arg(long, value_name = "LANG:FILE", requires = "sheet")]
    translations: Vec<Foreign>,

    /// Which paraphrase to substitute [default: context, or first with --rank probability]
    #[arg(long, requires = "sheet")]
    choose: Option<Choose>,

    /// Decides the sentences that are drawn, and the order of the rows
    #[arg(long, value_name = "N", default_value_t = 0, requires = "sheet")]
    seed: u64,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// For people
    Text,
    /// One object for each file, on one line
    Json,
}

#[derive(Clone, Copy, ValueEnum)]
enum Choose {
    /// The best for the sentence, as with `query --context`
    Context,
    /// The first of the list, whatever the sentence
    First,
    /// The highest product of score and sentence probability
    Lm,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        self.threads.apply()?;
        if let Some(phrases) = &self.sheet.sheet {
            return self.write_sheet(phrases);
        }
        let verdicts =
            self.verdicts.as_deref().map(|file| Gold::read(self.open(file)?)).transpose()?;
        let verdicts = verdicts
            .as_ref()
            .map(|gold| gold.sheet().context("--verdicts takes a judged sheet"))
            .transpose()?;
        let golds: Vec<_> =
            self.files.iter().map(|file| Gold::read(self.open(file)?)).collect::<Result<_, _>>()?;
        let needs_index =
            self.perplexity.is_some() || golds.iter().any(|gold| gold.sheet().is_none());
        let index = needs_index.then(|| self.index.open()).transpose()?;

        for (file, gold) in self.files.iter().zip(&golds) {
            let figures = match (gold.sheet(), &index) {
                (Some(sheet), _) => {
                    Figures::Sheet(sheet.filled_from(verdicts.unwrap_or(sheet)).verdicts())
                }
                (None, Some(index)) => index.evaluate(gold, &self.options(), self.ranking.top)?,
                (None, None) => continue,
            };
            self.print(file, &figures, describe(&figures))?;
        }
        if let (Some(file), Some(index)) = (&self.perplexity, &index) {
            let (figures, mut facts) = (index.perplexity(self.open(file)?)?, Facts::default());
            facts.add("Perplexity", format!("{:.2}", figures.perplexity));
            facts.add("Without unknown words", format!("{:.2}", figures.without_unknown));
            facts.add("Tokens", grouped(figures.tokens));
            facts.add("Unknown words", grouped(figures.unknown_tokens));
            self.print(file, &figures, facts)?;
        }
        Ok(())
    }

    fn open(&self, file: &Path) -> pivot::Result<LineReader> {
        LineReader::open(file, self.encoding.encoding)
    }

    fn options(&self) -> QueryOptions {
        QueryOptions { pivots: self.pivot.clone(), ..self.ranking.options() }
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
        Ok(writeln!(io::stdout(), "{text}")?)
    }

    fn write_sheet(&self, phrases: &Path) -> anyhow::Result<()> {
        let SheetFlags { sentences, per_phrase, translations, choose, seed, .. } = &self.sheet;
        let (index, phrases) = (self.index.open()?, self.open(phrases)?);
        let mut places = match sentences {
            Some(text) => {
                Places::draw(&index, phrases, self.open(text)?, *per_phrase as usize, *seed)?
            }
            None => Places::from_gold(&index, phrases)?,
        };
        for Foreign { language, text: file } in translations {
            let language = language
                .as_deref()
                .context("--translations needs a language, as in de:corpus.de")?;
            places.add_translations(language, self.open(file.as_ref())?)?;
        }
        let choice = choose.map(|choose| match choose {
            Choose::Context => Choice::Context,
            Choose::First => Choice::First,
            Choose::Lm => Choice::LanguageModel,
        });
        let options = SheetOptions { query: self.options(), choice, seed: *seed };
        let unanswered = index.write_sheet(&places, &options, io::BufWriter::new(io::stdout()))?;
        if !places.absent().is_empty() {
            note!("note: no sentence has \"{}\"", places.absent().join("\", \""));
        }
        if unanswered > 0 {
            note!("note: {unanswered} of the rows have no paraphrase, and need no verdict");
        }
        Ok(())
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
