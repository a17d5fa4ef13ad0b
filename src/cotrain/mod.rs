//! Paraphrases from several translations of one text, by co-training (Barzilay and McKeown 2001).
//!
//! Different translations of a sentence mean the same, so what differs between equal surroundings
//! is a paraphrase. [`build`] aligns the sentences, learns which surroundings can be trusted, and
//! writes an ordinary index of the pairs that they enclose.
//!
//! ```no_run
//! let files = ["first.txt".into(), "second.txt".into()];
//! let options = pivot::cotrain::Options::default();
//! let report = pivot::cotrain::build(&files, "pivot.index", &options, &())?;
//! println!("{} pairs", report.pairs);
//! # Ok::<(), pivot::Error>(())
//! ```

mod alignment;
mod anchors;
mod beads;
mod comparison;
mod contexts;
mod corpus;
mod examples;
mod lexicon;
mod listings;
mod numbering;
mod patterns;
mod reading;
mod selection;
mod support;
mod training;

use std::path::{Path, PathBuf};

pub use self::alignment::Alignment;
use self::comparison::Synonyms;
use self::corpus::Corpus;
use self::examples::{Examples, Label};
pub use self::patterns::Pattern;
use self::training::Classifier;
use crate::corpus::{Encoding, Skipped};
use crate::index::write_listings;
use crate::store::{AtomicFile, Container};
use crate::{Destination, Error, Manifest, Method, Progress, Result};

/// The most translations in one build. Each is compared with every other.
pub const MAX_FILES: usize = 32;

/// Up to so many aligned words in any two texts, few pairs have had a second chance to occur.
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
    /// What the index says of itself. Its notes put most of this report in words.
    pub manifest: Manifest,
    /// The size of the index in bytes.
    pub size: u64,
    /// For each file, the lines that were skipped.
    pub skipped: Vec<Vec<Skipped>>,
    /// How every two files were aligned.
    pub alignments: Vec<Alignment>,
    /// The paraphrase pairs. The index lists each both ways.
    pub pairs: usize,
    /// The commonest morpho-syntactic patterns, if every file is CoNLL-U.
    pub patterns: Vec<Pattern>,
}

/// Learns paraphrases from two or more translations of one text, plain or CoNLL-U, and writes
/// their index. The texts are held in memory.
pub fn build(
    files: &[PathBuf],
    destination: impl Into<Destination>,
    options: &Options,
    progress: &dyn Progress,
) -> Result<Report> {
    if !(2..=MAX_FILES).contains(&files.len()) {
        let problem = format!(
            "co-training takes 2 to {MAX_FILES} translations of one text, not {}",
            files.len()
        );
        return Err(Error::Request(problem));
    }
    let destination = destination.into();
    destination.check(Method::Cotrain, false)?;
    let alignment_file = options.save_alignment.as_deref();
    let alignment_file =
        alignment_file.map(|path| create_alignment_file(path, files, &destination)).transpose()?;

    let corpus = Corpus::read(files, options, progress)?;
    if let Some((mut file, path)) = alignment_file.zip(options.save_alignment.as_deref()) {
        alignment::write_pairs(&corpus.pairs, &corpus.translations, &mut file)
            .map_err(Error::io("write", path))?;
        file.commit()?;
    }

    let learn = |stage: &str, synonyms: &Synonyms| {
        progress.stage(stage, Some(corpus.pairs.len() as u64));
        let examples = Examples::find(&corpus, synonyms, progress)?;
        let classifier = Classifier::train(&examples);
        let candidates = support::candidates(&corpus, &examples, &classifier);
        Result::<_>::Ok((examples, classifier, candidates))
    };
    // Once "thy" is known to be "your", "thy seed" / "your offspring" speaks for its nouns.
    let synonyms = selection::synonyms(&learn("Co-training", &Synonyms::default())?.2);
    let (examples, classifier, candidates) = learn("Co-training with the surest pairs", &synonyms)?;

    progress.stage("Writing the index", None);
    let min_count = options.min_count.unwrap_or_else(|| default_min_count(&corpus));
    let pairs = selection::select(&corpus, &candidates, min_count);
    if pairs.is_empty() {
        let remedy = if min_count > 1 {
            "try a lower --min-count"
        } else {
            "the texts are too short, or too much alike"
        };
        return Err(Error::Request(format!("no paraphrase was found: {remedy}")));
    }
    let patterns = patterns::find(&corpus, &candidates, min_count);

    let mut manifest = Manifest::new(Method::Cotrain, &options.language);
    manifest.notes = notes(&corpus, &classifier);
    manifest.notes.push(format!("{} paraphrase pairs, with --min-count {min_count}", pairs.len()));
    manifest.notes.extend(patterns.iter().map(|pattern| format!("pattern {pattern}")));
    let listings = listings::listings(&corpus, &examples, &classifier, &pairs);
    let size = write_listings(&destination, &mut manifest, &listings)?;

    let skipped =
        corpus.translations.iter().map(|read| read.text.skips.as_slice().to_vec()).collect();
    Ok(Report {
        manifest,
        size,
        skipped,
        alignments: corpus.alignments,
        pairs: pairs.len(),
        patterns,
    })
}

fn create_alignment_file(
    path: &Path,
    inputs: &[PathBuf],
    index: &Destination,
) -> Result<AtomicFile> {
    let resolve = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
    let mut taken = inputs.iter().map(PathBuf::as_path).chain([index.path()]);
    if taken.any(|other| resolve(other) == resolve(path)) || Container::is_at(path) {
        let problem = "the alignment does not replace an input or an index; choose another path";
        return Err(Error::input(path, None, problem));
    }
    AtomicFile::create(path)
}

fn default_min_count(corpus: &Corpus) -> usize {
    let is_short = |alignment: &Alignment| {
        let words = corpus.translations[alignment.files[0]].forms.len() as f32;
        words * alignment.coverage[0] <= SHORT_TEXT_WORDS as f32
    };
    if corpus.alignments.iter().all(is_short) { 1 } else { 2 }
}

/// What `pivot info` says of the texts and the training. An index holds no paths.
fn notes(corpus: &Corpus, classifier: &Classifier) -> Vec<String> {
    let texts = corpus.translations.iter().zip(1..).map(|(translation, number)| {
        let format = match (translation.text.annotations.is_empty(), corpus.lexicon.is_tagged) {
            (true, _) => "plain text",
            (false, true) => "CoNLL-U",
            (false, false) => "CoNLL-U, whose tags go unused because another text has none",
        };
        format!("text {number}: {} words of {format}", translation.forms.len())
    });
    let positive = classifier.rules.iter().filter(|rule| rule.label == Label::Positive).count();
    let (negative, rounds) = (classifier.rules.len() - positive, classifier.rounds);
    let training = format!("contexts: {positive} positive, {negative} negative; rounds: {rounds}");
    texts.chain(corpus.alignments.iter().map(Alignment::to_string)).chain([training]).collect()
}
