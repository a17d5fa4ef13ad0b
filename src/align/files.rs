//! The aligner on its own: two line-aligned files in, links out.

use std::io::{BufWriter, Write};
use std::path::Path;

use hashbrown::HashMap;

use super::{Aligned, Corpus, Settings, align};
use crate::corpus::{Encoding, LineReader};
use crate::store::{Ragged, RaggedSpool, Scratch};
use crate::text::WordId;
use crate::{Error, Progress, Result};

/// The links between the space-separated tokens of two files.
pub struct Alignment {
    pub(super) aligned: Aligned,
}

/// Aligns two files whose lines translate each other.
pub fn align_files(
    first: &Path,
    second: &Path,
    encoding: Option<Encoding>,
    settings: Settings,
    progress: &dyn Progress,
) -> Result<Alignment> {
    let scratch = Scratch::unlimited();
    let (a, b) =
        rayon::join(|| read(first, encoding, &scratch), || read(second, encoding, &scratch));
    let ((source, source_words), (pivot, pivot_words)) = (a?, b?);
    if source.len() != pivot.len() {
        let problem =
            format!("it has {} lines, but {} has {}", source.len(), second.display(), pivot.len());
        return Err(Error::input(first, None, problem));
    }
    let words = [&source_words, &pivot_words]
        .map(|side| side.iter().map(String::as_str).collect::<Vec<_>>());
    let corpus = Corpus { source: &source, pivot: &pivot, needs_links: true };
    let mut aligned = align(&[corpus], [&words[0], &words[1]], settings, &scratch, progress)?;
    Ok(Alignment { aligned: aligned.pop().flatten().expect("the corpus needs links") })
}

fn read(
    path: &Path,
    encoding: Option<Encoding>,
    scratch: &Scratch,
) -> Result<(Ragged<WordId>, Vec<String>)> {
    let (mut ids, mut words) = (HashMap::<String, WordId>::new(), Vec::new());
    let (mut sentences, mut sentence) = (RaggedSpool::new(scratch), Vec::new());
    LineReader::open(path, encoding)?.for_each_line(|_, line| {
        sentence.clear();
        for token in line.split([' ', '\t']).filter(|token| !token.is_empty()) {
            sentence.push(*ids.entry_ref(token).or_insert_with(|| {
                words.push(token.to_owned());
                words.len() as WordId - 1
            }));
        }
        sentences.push(&sentence)
    })?;
    Ok((sentences.finish()?, words))
}

impl Alignment {
    /// Writes a line of `i-j` for each line pair.
    pub fn write(&self, out: impl Write) -> Result<()> {
        let mut out = BufWriter::new(out);
        for links in self.aligned.links.iter() {
            let links = links.iter().map(|link| format!("{}-{}", link.source, link.pivot));
            writeln!(out, "{}", itertools::join(links, " ")).map_err(Error::Output)?;
        }
        out.flush().map_err(Error::Output)
    }
}
