//! `pivot eval --sheet`

use std::io;
use std::path::{Path, PathBuf};

use anyhow::Context;
use pivot::corpus::{Encoding, LineReader};
use pivot::eval::{Choice, Places, SheetOptions};
use pivot::{Foreign, Index, QueryOptions};

use super::common::{Choices, one_of};
use super::note;

#[derive(clap::Args)]
#[command(next_help_heading = "Sheet")]
pub struct SheetFlags {
    /// Print a sheet to judge, for these phrases or for a gold file with contexts
    #[arg(long, value_name = "FILE", conflicts_with_all = ["files", "perplexity", "format", "top"])]
    pub sheet: Option<PathBuf>,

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
    #[arg(long, requires = "sheet", value_parser = one_of(CHOICES))]
    choose: Option<Choice>,

    /// Decides the sentences that are drawn, and the order of the rows
    #[arg(long, value_name = "N", default_value_t = 0, requires = "sheet")]
    seed: u64,
}

const CHOICES: Choices<Choice> = &[
    ("context", Choice::Context, "The best for the sentence, as with `query --context`"),
    ("first", Choice::First, "The first of the list, whatever the sentence"),
    ("lm", Choice::LanguageModel, "The highest product of score and sentence probability"),
];

impl SheetFlags {
    /// Prints the sheet for `phrases`.
    pub fn write(
        &self,
        index: &Index,
        phrases: &Path,
        query: QueryOptions,
        encoding: Option<Encoding>,
    ) -> anyhow::Result<()> {
        let Self { sentences, per_phrase, translations, choose, seed, .. } = self;
        let open = |file: &Path| LineReader::open(file, encoding);
        let phrases = open(phrases)?;
        let mut places = match sentences {
            Some(text) => Places::draw(index, phrases, open(text)?, *per_phrase as usize, *seed)?,
            None => Places::from_gold(index, phrases)?,
        };
        for Foreign { language, text: file } in translations {
            let language = language
                .as_deref()
                .context("--translations needs a language, as in de:corpus.de")?;
            places.add_translations(language, open(file.as_ref())?)?;
        }
        let options = SheetOptions { query, choice: *choose, seed: *seed };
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
