//! DIRT (Lin and Pantel 2001): dependency paths that join the same nouns tend to mean the same.
//!
//! [`build`] finds the paths of each sentence, weighs the nouns that fill their two slots, compares
//! the frequent paths by those, and writes the closest as English templates into an ordinary index.
//!
//! ```no_run
//! use pivot::dirt::{Options, build};
//!
//! let report = build(&["news.conllu"], "news.index", &Options::default(), &())?;
//! println!("{} templates", report.manifest.phrases);
//! # Ok::<(), pivot::Error>(())
//! ```

mod agents;
mod closeness;
mod counts;
mod english;
mod extract;
mod features;
mod frames;
mod inflect;
mod lexicon;
mod listings;
mod opposites;
mod path;
mod reading;
mod restate;
mod select;
mod shape;
mod similarity;
mod sure;
mod syntax;
mod templates;
mod usage;
mod verbs;
mod vouch;

use std::io::{BufWriter, Write};
use std::path::Path;

use indicatif::HumanCount;

use self::counts::Counts;
use self::inflect::Inflector;
use self::vouch::Voucher;
use crate::build::finish::write_listings;
use crate::corpus::Encoding;
use crate::parallel::cancellable;
use crate::{Destination, Error, Index, Manifest, Method, Progress, Result, Stage};

/// How to read the parses, and which paths to list. Take what you don't set from
/// `..Default::default()`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options<'a> {
    /// The encoding of files without a byte order mark. UTF-8 if `None`.
    pub encoding: Option<Encoding>,
    /// Rarer paths are not compared. If `None`, it grows with the corpus from 1 to 5.
    pub min_count: Option<u64>,
    /// Lists each path's 100 most similar paths, without a second opinion on them.
    pub unfiltered: bool,
    /// An English index made by pivoting. Its translations decide between the verbs that it knows.
    pub vouch: Option<&'a Index>,
}

/// What a build made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// What the index says of itself. Its notes tell what was read and skipped.
    pub manifest: Manifest,
    /// The size of the index, in bytes.
    pub size: u64,
}

/// Learns templates from CoNLL-U files, in UD's or spaCy's labels, and writes them as an index.
///
/// # Errors
///
/// If a file is not CoNLL-U or lacks lemmas or heads, if [`Options::vouch`] cannot serve, if the
/// index cannot be written, or if `progress` cancels the job.
pub fn build(
    files: &[impl AsRef<Path>],
    destination: impl Into<Destination>,
    options: &Options,
    progress: &dyn Progress,
) -> Result<Report> {
    let files: Vec<&Path> = files.iter().map(AsRef::as_ref).collect();
    let destination = destination.into();
    cancellable(progress, || run(&files, &destination, options, progress))
}

fn run(
    files: &[&Path],
    destination: &Destination,
    options: &Options,
    progress: &dyn Progress,
) -> Result<Report> {
    destination.check(Method::Dirt, false)?;
    if let Some(index) = options.vouch {
        if options.unfiltered {
            return Err(Error::Request("`vouch` is part of the filter; drop `unfiltered`".into()));
        }
        Voucher::check(index, destination)?;
    }
    let mut counts = Counts::read(files, options.encoding, progress)?;

    progress.stage(Stage::WeighingFillers, None);
    counts.sort()?;
    let forms = Inflector::new(&counts.lexicon, &counts.forms);
    let min_count = options.min_count.unwrap_or_else(|| default_min_count(counts.words));
    let templates = templates::frequent(&counts, &forms, min_count)?;

    let voucher = options.vouch.map(|index| {
        progress.stage(Stage::LookingUpTranslations, None);
        Voucher::new(index, &templates, &forms)
    });
    let voucher = voucher.transpose()?.unwrap_or_default();

    progress.stage(Stage::ComparingPaths, Some(templates.len() as u64));
    let (lists, filter) = if options.unfiltered {
        (select::unfiltered(&templates, progress)?, "unfiltered")
    } else {
        let filter =
            if options.vouch.is_some() { "filtered with a pivot index" } else { "filtered" };
        (select::filtered(&templates, &counts, &voucher, min_count, progress)?, filter)
    };

    progress.stage(Stage::WritingIndex, None);
    let listings = listings::listings(&templates, &lists, &forms)?;
    let [sentences, words, paths, compared, rules] = [
        counts.sentences,
        counts.words,
        counts.paths.len() as u64,
        templates.len() as u64,
        lists.iter().map(|list| 2 * list.rows.len() as u64).sum(),
    ]
    .map(HumanCount);
    let mut manifest = Manifest::new(Method::Dirt, lexicon::LANGUAGE);
    manifest.notes = vec![
        format!("{sentences} sentences of {words} words read"),
        format!("{paths} distinct paths; {compared} compared, at `min_count: {min_count}`"),
        format!("{rules} paraphrases, {filter}"),
    ];
    manifest.notes.extend_from_slice(&counts.skips);
    progress.step(0)?;
    let size = write_listings(destination, &mut manifest, &listings)?;
    Ok(Report { manifest, size })
}

fn default_min_count(words: u64) -> u64 {
    match words {
        ..100_000 => 1,
        100_000..1_000_000 => 2,
        1_000_000..5_000_000 => 3,
        _ => 5,
    }
}

/// Writes every path of every sentence, in order, as its template and the fillers of X and of Y,
/// with tabs between them.
///
/// # Errors
///
/// If a file is not CoNLL-U or lacks lemmas or heads, or if `out` fails.
pub fn write_paths(
    files: &[impl AsRef<Path>],
    encoding: Option<Encoding>,
    out: impl Write,
) -> Result<()> {
    let counts = Counts::read(files, encoding, &())?;
    let forms = Inflector::new(&counts.lexicon, &counts.forms);
    let mut out = BufWriter::new(out);
    for seen in &counts.occurrences {
        let path = &counts.paths[seen.path as usize];
        let mut template = english::template(path, seen.wording, &forms);
        let [mut x, mut y] = seen.fillers.map(|filler| forms.base(filler));
        if template.find('Y') < template.find('X') {
            (template, x, y) = (english::reversed(&template), y, x);
        }
        writeln!(out, "{template}\t{x}\t{y}").map_err(Error::Output)?;
    }
    out.flush().map_err(Error::Output)
}
