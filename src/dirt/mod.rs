//! DIRT (Lin and Pantel 2001): dependency paths that link the same nouns tend to mean the same.
//!
//! ```no_run
//! use pivot::dirt::{Options, build};
//!
//! let report = build(&["news.conllu"], "news.index", &Options::default(), &())?;
//! println!("{} templates", report.manifest.phrases);
//! # Ok::<(), pivot::Error>(())
//! ```

mod counts;
mod english;
mod extract;
mod inflect;
mod lexicon;
mod listings;
mod path;
mod profile;
mod restate;
mod rows;
mod select;
mod shape;
mod similarity;
mod syntax;
mod templates;
mod usage;

use std::io::{BufWriter, Write};
use std::path::Path;

use indicatif::HumanCount;

use self::counts::Counts;
use self::inflect::Inflector;
use self::usage::Usages;
use crate::corpus::Encoding;
use crate::index::write_listings;
use crate::{Destination, Error, Manifest, Method, Progress, Result};

/// How to read the parses, and which paths to list.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// The encoding of files without a byte order mark. UTF-8 if `None`.
    pub encoding: Option<Encoding>,
    /// Rarer paths are not compared. If `None`, it grows with the corpus from 1 to 5.
    pub min_count: Option<u64>,
    /// Lists each path's 100 most similar paths, without a second opinion on them.
    pub unfiltered: bool,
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
/// If a file is not CoNLL-U or lacks lemmas or heads, or if the index cannot be written.
pub fn build(
    files: &[impl AsRef<Path>],
    destination: impl Into<Destination>,
    options: &Options,
    progress: &dyn Progress,
) -> Result<Report> {
    let destination = destination.into();
    destination.check(Method::Dirt, false)?;
    let mut counts = Counts::read(files, options.encoding, progress)?;
    let by = counts.lexicon.word("by");

    progress.stage("Weighing fillers", None);
    counts.sort();
    let forms = Inflector::new(&counts.lexicon, &counts.forms);
    let min_count = options.min_count.unwrap_or(match counts.words {
        ..100_000 => 1,
        100_000..1_000_000 => 2,
        1_000_000..5_000_000 => 3,
        _ => 5,
    });
    let templates = templates::frequent(&counts, &forms, min_count, by);

    progress.stage("Comparing paths", Some(templates.len() as u64));
    let lists = match options.unfiltered {
        true => select::unfiltered(&templates, progress),
        false => select::filtered(
            &templates,
            &Usages::new(&counts),
            &counts.lexicon,
            by,
            min_count,
            progress,
        )?,
    };

    progress.stage("Writing the index", None);
    let listings = listings::listings(&templates, &lists, &forms);
    let [sentences, words, paths, compared, rules] = [
        counts.sentences,
        counts.words,
        counts.paths.items().len() as u64,
        templates.len() as u64,
        lists.iter().map(|list| 2 * list.len() as u64).sum(),
    ]
    .map(HumanCount);
    let filter = if options.unfiltered { "unfiltered" } else { "filtered" };
    let mut manifest = Manifest::new(Method::Dirt, lexicon::LANGUAGE);
    manifest.notes = vec![
        format!("{sentences} sentences of {words} words read"),
        format!("{paths} distinct paths; {compared} compared, at --min-count {min_count}"),
        format!("{rules} paraphrases, {filter}"),
    ];
    manifest.notes.extend_from_slice(&counts.skips);
    let size = write_listings(&destination, &mut manifest, &listings)?;
    Ok(Report { manifest, size })
}

/// Writes every path of every sentence, in order, as its template and the fillers of X and of Y,
/// with tabs between them.
pub fn write_paths(
    files: &[impl AsRef<Path>],
    encoding: Option<Encoding>,
    out: impl Write,
) -> Result<()> {
    let counts = Counts::read(files, encoding, &())?;
    let forms = Inflector::new(&counts.lexicon, &counts.forms);
    let mut out = BufWriter::new(out);
    for sighting in &counts.sightings {
        let path = &counts.paths.items()[sighting.path as usize];
        let template = english::template(path, sighting.wording, &forms);
        let flip = usize::from(template.find('Y') < template.find('X'));
        let template = if flip == 1 { english::reversed(&template) } else { template };
        let [x, y] = [flip, 1 - flip].map(|slot| forms.base(sighting.fillers[slot]));
        writeln!(out, "{template}\t{x}\t{y}").map_err(Error::Output)?;
    }
    out.flush().map_err(Error::Output)
}
