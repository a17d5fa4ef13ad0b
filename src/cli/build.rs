//! `pivot build`

use std::path::{Path, PathBuf};
use std::time::Instant;

use bytesize::ByteSize;
use pivot::corpus::{Input, LinkBase, LinkOrder, ReadOptions, Symmetrization};
use pivot::{BuildOptions, Built, Destination, Edges, Error, LanguageModelSource};

use super::common::{Choices, EncodingFlag, IndexFlag, ThreadsFlag, clean_up_on_interrupt, one_of};
use super::note;
use super::pair::PairFlag;
use super::progress::Reporter;
use super::summary::Facts;
use super::wording::reword;

/// Where corpora are looked for if none is named, besides the current folder.
const USUAL_FOLDERS: [&str; 4] = ["corpus", "po", "locale", "locales"];

const EXAMPLES: &str = "\
Examples:
  pivot build --src en --pivot de,fr             from . and corpus/, or else the built-in sample
  pivot build --src en --pivot de memory.tmx
  pivot build --src en locale/
  pivot build --src en --pair en:english.txt de:german.txt
  pivot build --src en --pivot fr --verbatim --edges loose --max-phrase-len 7 moses-run/";

/// Learn paraphrases from translations, and write an index
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Files or folders of translations: line-aligned text, TSV, TMX, XLIFF, PO, MO, OPUS zips,
    /// tarballs, or a Moses run [default: ., corpus/, po/, locale/ and locales/]
    #[arg(value_name = "CORPUS")]
    corpora: Vec<PathBuf>,

    /// The language to paraphrase
    #[arg(long, value_name = "LANG")]
    src: String,

    /// The languages to pivot through [default: all that are found]
    #[arg(long, value_name = "LANGS", value_delimiter = ',')]
    pivot: Vec<String>,

    #[command(flatten)]
    index: IndexFlag,

    /// List every corpus, unused file and warning, however many there are
    #[arg(short, long)]
    verbose: bool,

    /// Keep text and links in DIR, as a corpus that needs no aligning
    #[arg(long, value_name = "DIR")]
    save_links: Option<PathBuf>,

    #[command(flatten, next_help_heading = "Input")]
    encoding: EncodingFlag,

    /// Search below every folder [default: below those that hold no corpus themselves]
    #[arg(short, long)]
    recursive: bool,

    #[command(flatten)]
    pairs: PairFlag,

    /// Which side is first in links: pivot-first or src-first [default: detected]
    #[arg(long, value_name = "ORDER")]
    link_order: Option<LinkOrder>,

    /// The number of a sentence's first word in links: 0 or 1 [default: detected]
    #[arg(long, value_name = "N")]
    link_base: Option<LinkBase>,

    /// How two directional link files merge: intersection, union, grow, grow-diag,
    /// grow-diag-final or grow-diag-final-and
    #[arg(long, value_name = "HEURISTIC", default_value_t)]
    symmetrize: Symmetrization,

    /// The most tokens in a phrase, on both sides
    #[arg(long, value_name = "N", help_heading = "Model", default_value_t = BuildOptions::default().max_phrase_len)]
    max_phrase_len: usize,

    /// What may stand at the edges of a phrase pair
    #[arg(long, help_heading = "Model", default_value = "mixed", value_parser = one_of(EDGES))]
    edges: Edges,

    /// Keep tokens as they are written and filter nothing, as Moses does
    #[arg(long, help_heading = "Model")]
    verbatim: bool,

    /// Keep the sentences and where they came from, for `query --examples` and `terms`
    #[arg(long, help_heading = "Model")]
    examples: bool,

    /// The order of the language model, from 2 to 5
    #[arg(long, value_name = "N", help_heading = "Model", default_value_t = 3)]
    lm_order: usize,

    /// More text in the source language for the language model, a sentence a line
    #[arg(long, value_name = "FILE", help_heading = "Model")]
    lm_text: Vec<PathBuf>,

    /// Take the language model from an ARPA file
    #[arg(long, value_name = "ARPA", help_heading = "Model", conflicts_with_all = ["lm_order", "lm_text"])]
    lm: Option<PathBuf>,

    /// Leave the language model out
    #[arg(long, help_heading = "Model", conflicts_with_all = ["lm_order", "lm_text", "lm"])]
    no_lm: bool,

    #[command(flatten, next_help_heading = "Resources")]
    threads: ThreadsFlag,

    /// The memory to stay within, such as 1G or 800M [default: half of the machine's or the cgroup's]
    #[arg(long, value_name = "SIZE")]
    memory: Option<ByteSize>,

    /// Where data goes that exceeds the memory [default: the folder of the index]
    #[arg(long, value_name = "DIR")]
    temp_dir: Option<PathBuf>,

    /// Keep each stage's result in DIR, so that a stopped or changed build can use it
    #[arg(long, value_name = "DIR")]
    work_dir: Option<PathBuf>,
}

const EDGES: Choices<Edges> = &[
    ("loose", Edges::Loose, "Any word, as in Moses"),
    ("tight", Edges::Tight, "Only linked words"),
    ("mixed", Edges::Mixed, "As loose, without the pairs that are likely noise"),
];

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let started = Instant::now();
        self.threads.apply()?;
        clean_up_on_interrupt()?;
        let destination = self.index.destination();
        let mut facts = Facts::new(self.verbose);
        let built = build(self.into_options()?, &destination)?;

        facts.describe_contents(&built.manifest);
        facts.describe_unused(&built.passed_over);
        facts.describe_result(destination.path(), built.size, started);
        note!("\n{facts}");
        facts.shortened(&built.warnings).for_each(|it| note!("warning: {}", reword(it)));
        Ok(())
    }

    fn into_options(self) -> pivot::Result<BuildOptions> {
        let mut inputs: Vec<_> = self.corpora.into_iter().map(Input::path).collect();
        inputs.extend(self.pairs.inputs()?);
        Ok(BuildOptions {
            source: self.src,
            pivots: self.pivot,
            inputs,
            read: ReadOptions {
                recursive: self.recursive,
                encoding: self.encoding.encoding,
                link_order: self.link_order,
                link_base: self.link_base,
                symmetrization: self.symmetrize,
            },
            max_phrase_len: self.max_phrase_len,
            edges: self.edges,
            verbatim: self.verbatim,
            examples: self.examples,
            language_model: match self.lm {
                Some(path) => LanguageModelSource::Arpa(path),
                None if self.no_lm => LanguageModelSource::None,
                None => {
                    LanguageModelSource::Train { order: self.lm_order, extra_text: self.lm_text }
                }
            },
            save_links: self.save_links,
            memory: self.memory.map(|size| size.as_u64()),
            temp_dir: self.temp_dir,
            work_dir: self.work_dir,
        })
    }
}

/// Without inputs it builds from the usual folders or, if they hold no corpus, from the sample.
fn build(options: BuildOptions, destination: &Destination) -> pivot::Result<Built> {
    let from = |inputs| {
        let options = BuildOptions { inputs, ..options.clone() };
        pivot::build(&options, destination.clone(), &Reporter::default())
    };
    if !options.inputs.is_empty() {
        return from(options.inputs.clone());
    }
    let folders = USUAL_FOLDERS.into_iter().filter(|it| Path::new(it).is_dir()).map(Input::path);
    match from([Input::shallow(".")].into_iter().chain(folders).collect()) {
        Err(Error::NoCorpus(_)) => from(vec![Input::sample()]).map_err(|error| match error {
            Error::NoCorpus(_) => Error::NoCorpus(
                "there is no corpus here or in corpus/, and the built-in sample has only de, en \
                 and fr; name a corpus, or download one with `fetch`"
                    .into(),
            ),
            other => other,
        }),
        outcome => outcome,
    }
}
