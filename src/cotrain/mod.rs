//! Paraphrases from several translations of one text, by co-training (Barzilay and McKeown 2001).
//!
//! Different translations of a sentence mean the same, so what differs between equal surroundings
//! is a paraphrase. [`build`] aligns the sentences, learns which surroundings can be trusted, and
//! writes an ordinary index of the pairs that they enclose.
//!
//! ```no_run
//! let files = ["first.txt", "second.txt"];
//! let options = pivot::cotrain::Options::default();
//! let report = pivot::cotrain::build(&files, "pivot.index", &options, &())?;
//! println!("{} pairs", report.pairs);
//! # Ok::<(), pivot::Error>(())
//! ```

mod alignment;
mod anchors;
mod beads;
mod builder;
mod comparison;
mod contexts;
mod corpus;
mod examples;
mod lexicon;
mod lines;
mod listings;
mod notes;
mod patterns;
mod phrase;
mod reading;
mod saving;
mod selection;
mod support;
mod text;
mod training;

use std::path::{Path, PathBuf};

use self::alignment::Alignment;
use self::comparison::{Synonyms, find_examples};
use self::corpus::Corpus;
pub use self::patterns::Pattern;
use self::saving::AlignmentFile;
use self::training::Classifier;
use crate::build::finish::write_listings;
use crate::corpus::Encoding;
use crate::parallel::cancellable;
use crate::{Destination, Error, Manifest, Method, Progress, Result, Stage};

/// The most translations in one build. Each is compared with every other.
const MAX_FILES: usize = 32;

/// In texts with no more aligned words than this, few pairs occur twice.
const SHORT_TEXT_WORDS: usize = 30_000;

/// The settings of a build.
#[derive(Clone, Debug)]
pub struct Options {
    /// The code of the texts' language, which chooses the case rules and the stemmer.
    pub language: String,
    /// The encoding of files without a byte order mark, if it is not UTF-8.
    pub encoding: Option<Encoding>,
    /// Between how many different neighbours a pair must stand. By default that is 2, or 1 for a
    /// text of up to 30,000 words.
    pub min_count: Option<usize>,
    /// Where to write the aligned sentences: a line for each pair, with the two files' numbers
    /// and their sentences, parted by tabs.
    pub save_alignment: Option<PathBuf>,
}

impl Default for Options {
    fn default() -> Self {
        Self { language: "en".to_owned(), encoding: None, min_count: None, save_alignment: None }
    }
}

/// What a build did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// What the index says of itself. Its notes tell what was read, skipped and aligned.
    pub manifest: Manifest,
    /// The size of the index in bytes.
    pub size: u64,
    /// The paraphrase pairs. The index lists each both ways.
    pub pairs: usize,
    /// The commonest morpho-syntactic patterns, if every file is CoNLL-U.
    pub patterns: Vec<Pattern>,
}

/// Learns paraphrases from 2 to 32 translations of one text, plain or CoNLL-U, and writes their
/// index. The texts are held in memory.
///
/// # Errors
///
/// If a file cannot be read, repeats another or translates another text, if no paraphrase is
/// found, if an output cannot be written, or if `progress` cancels the job.
pub fn build(
    files: &[impl AsRef<Path>],
    destination: impl Into<Destination>,
    options: &Options,
    progress: &dyn Progress,
) -> Result<Report> {
    let files: Vec<&Path> = files.iter().map(AsRef::as_ref).collect();
    if !(2..=MAX_FILES).contains(&files.len()) {
        let problem = format!(
            "co-training takes 2 to {MAX_FILES} translations of one text, not {}",
            files.len()
        );
        return Err(if files.len() < 2 { Error::Request(problem) } else { Error::Limit(problem) });
    }
    let destination = destination.into();
    cancellable(progress, || run(&files, &destination, options, progress))
}

fn run(
    files: &[&Path],
    destination: &Destination,
    options: &Options,
    progress: &dyn Progress,
) -> Result<Report> {
    destination.check(Method::Cotrain, false)?;
    let create = |path| AlignmentFile::create(path, files, destination.path());
    let alignment_file = options.save_alignment.as_deref().map(create).transpose()?;

    let corpus = Corpus::read(files, &options.language, options.encoding, progress)?;

    let learn = |round, synonyms: &Synonyms| {
        progress.stage(Stage::Cotraining(round), Some(corpus.pairs.len() as u64));
        let examples = find_examples(&corpus, synonyms, progress)?;
        let classifier = Classifier::train(&examples)?;
        let candidates = support::candidates(&corpus, &examples, &classifier);
        Result::<_>::Ok((examples, classifier, candidates))
    };
    // Once "thy" is known to be "your", "thy seed" / "your offspring" is evidence for its nouns.
    let (_, _, first_candidates) = learn(1, &Synonyms::default())?;
    let synonyms = selection::synonyms(first_candidates);
    let (examples, classifier, candidates) = learn(2, &synonyms)?;

    progress.stage(Stage::WritingIndex, None);
    let min_count = options.min_count.unwrap_or_else(|| default_min_count(&corpus));
    let pairs = selection::select(&corpus, &candidates, min_count);
    let listings = listings::listings(&corpus, &examples, &classifier, &pairs);
    // Nothing is written before this last chance to cancel.
    progress.step(0)?;
    alignment_file.map(|file| file.write(&corpus)).transpose()?;
    if pairs.is_empty() {
        let remedy = if min_count > 1 {
            "try a lower `min_count`"
        } else {
            "the texts are too short, or too much alike"
        };
        return Err(Error::Request(format!("no paraphrase was found: {remedy}")));
    }
    let patterns = patterns::find(&corpus, &candidates, min_count);

    let mut manifest = Manifest::new(Method::Cotrain, &options.language);
    manifest.notes = notes::on_texts(&corpus, &options.language);
    manifest.notes.extend(notes::on_results(&classifier, pairs.len(), min_count, &patterns));
    let size = write_listings(destination, &mut manifest, &listings)?;
    Ok(Report { manifest, size, pairs: pairs.len(), patterns })
}

fn default_min_count(corpus: &Corpus) -> usize {
    let is_short = |alignment: &Alignment| {
        let words = corpus.translations[alignment.files[0]].forms.len() as f32;
        words * alignment.coverage[0] <= SHORT_TEXT_WORDS as f32
    };
    if corpus.alignments.iter().all(is_short) { 1 } else { 2 }
}
