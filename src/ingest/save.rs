//! Writes aligned text as a corpus, so that a later build need not align it again.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::Corpora;
use crate::corpus::{Found, Link};
use crate::parallel::{chunks, map_in_order};
use crate::store::{AtomicFile, Ragged, would_replace};
use crate::text::{ROWS_PER_TASK, Vocabulary, WordId};
use crate::{Error, Result};

/// In a corpus' name, says that its fields are tokens of ours. Tokenising and truecasing them a
/// second time would have other evidence to go by, and could come out differently.
const SETTLED: &str = "pivot_tokens";

pub(super) fn has_settled_tokens(name: &str) -> bool {
    name.split('.').any(|part| part == SETTLED)
}

/// Creates `folder`, and makes sure that [`save_links`] will replace no file that was `found`.
pub(crate) fn prepare_save_folder(
    folder: &Path,
    source: &str,
    verbatim: bool,
    found: &Found,
) -> Result<()> {
    fs::create_dir_all(folder).map_err(Error::io("create", folder))?;
    let mut namer = Namer { folder, source, verbatim, taken: Vec::new() };
    let mut outputs =
        found.corpora.iter().flat_map(|corpus| namer.files(&corpus.name, &corpus.pivot));
    match outputs.find(|path| found.files().any(|input| would_replace(path, input))) {
        Some(path) => Err(Error::input(
            &path,
            None,
            "--save-links would replace this input; name another folder",
        )),
        None => Ok(()),
    }
}

/// Writes each bitext that has links as `STEM.xx-en.{xx,en,align}`, where `en` is `source`.
pub(crate) fn save_links(folder: &Path, source: &str, corpora: &Corpora) -> Result<()> {
    let verbatim = corpora.source.tokenizer().is_verbatim();
    let mut namer = Namer { folder, source, verbatim, taken: Vec::new() };
    for language in &corpora.pivots {
        for bitext in &language.bitexts {
            let Some(links) = &bitext.links else { continue };
            let [pivot_path, source_path, links_path] = namer.files(&bitext.name, &language.code);
            // No file appears until all three are written.
            let files = [
                write_text(&pivot_path, &bitext.pivot, &language.vocabulary)?,
                write_text(&source_path, &bitext.source, &corpora.source)?,
                write_lines(&links_path, links, |link: Link, line| {
                    write!(line, "{}-{}", link.pivot, link.source).map_err(Error::Output)
                })?,
            ];
            files.into_iter().try_for_each(AtomicFile::commit)?;
        }
    }
    Ok(())
}

/// Gives each corpus files of its own.
struct Namer<'a> {
    folder: &'a Path,
    source: &'a str,
    verbatim: bool,
    /// In lower case, as some file systems compare names.
    taken: Vec<String>,
}

impl Namer<'_> {
    /// The paths of the pivot text, the source text and the links.
    fn files(&mut self, name: &str, pivot: &str) -> [PathBuf; 3] {
        let (pair, reversed) =
            (format!("{pivot}-{}", self.source), format!("{}-{pivot}", self.source));
        let is_added_here = |part: &str| {
            [SETTLED, &pair, &reversed, ""].iter().any(|own| own.eq_ignore_ascii_case(part))
        };
        let stem = name.split('.').filter(|part| !is_added_here(part)).join("_");
        let stem = stem.replace(|c: char| !c.is_alphanumeric() && c != '-', "_");
        let stem = if stem.is_empty() { "corpus" } else { &stem };
        let marker = if self.verbatim { String::new() } else { format!(".{SETTLED}") };
        let mut base = format!("{stem}{marker}.{pair}");
        for number in 2.. {
            if !self.taken.contains(&base.to_lowercase()) {
                break;
            }
            base = format!("{stem}_{number}{marker}.{pair}");
        }
        self.taken.push(base.to_lowercase());
        [pivot, self.source, "align"]
            .map(|extension| self.folder.join(format!("{base}.{extension}")))
    }
}

fn write_text(path: &Path, text: &Ragged<WordId>, vocabulary: &Vocabulary) -> Result<AtomicFile> {
    write_lines(path, text, |id, line| {
        line.extend_from_slice(vocabulary.word(id)?.as_bytes());
        Ok(())
    })
}

/// Writes a line for each row, with spaces between its items.
fn write_lines<T: bytemuck::Pod + Sync>(
    path: &Path,
    rows: &Ragged<T>,
    write_item: impl Fn(T, &mut Vec<u8>) -> Result<()> + Sync,
) -> Result<AtomicFile> {
    let format = |(): &mut (), chunk| {
        let mut lines = Vec::new();
        for row in chunk {
            for (at, &item) in rows[row].iter().enumerate() {
                lines.extend((at > 0).then_some(b' '));
                write_item(item, &mut lines)?;
            }
            lines.push(b'\n');
        }
        Ok(lines)
    };
    let mut file = AtomicFile::create(path)?;
    map_in_order(
        chunks(rows.len(), ROWS_PER_TASK),
        || (),
        format,
        |lines| file.write_all(&lines).map_err(Error::io("write", path)),
    )?;
    Ok(file)
}
