//! Writes aligned text as a corpus, so that a later build need not align it again.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use hashbrown::{HashMap, HashSet};
use itertools::Itertools;

use super::Corpora;
use super::origins::Origin;
use crate::corpus::{Corpus, Link};
use crate::lang::{Vocabulary, WordId};
use crate::parallel::{ROWS_PER_TASK, chunks_of, map_in_order};
use crate::store::{AtomicFile, Ragged};
use crate::{Error, Result};

/// In a corpus' name, says that its fields are tokens of ours. Tokenising and truecasing them a
/// second time would have other evidence to go by, and could come out differently.
const SETTLED: &str = "pivot_tokens";

pub(super) fn has_settled_tokens(name: &str) -> bool {
    name.split('.').any(|part| part == SETTLED)
}

/// Where `--save-links` writes. Of the files that are there, it replaces only its own.
pub(crate) struct SaveFolder {
    folder: PathBuf,
    source: String,
    verbatim: bool,
    /// The files that the build reads or has seen, by their canonical paths.
    inputs: HashSet<PathBuf>,
}

/// One of the three files of a saved corpus.
struct Target {
    path: PathBuf,
    /// The file exists, and its name does not show who wrote it. It must hold our text already.
    must_match: bool,
}

impl SaveFolder {
    /// Creates `folder`, and refuses now if another file is in the way of one of the `corpora`.
    pub fn prepare<'a>(
        folder: &Path,
        source: &str,
        verbatim: bool,
        corpora: &[Corpus],
        inputs: impl Iterator<Item = &'a Path>,
    ) -> Result<Self> {
        fs::create_dir_all(folder).map_err(Error::io("create", folder))?;
        let inputs = inputs.filter_map(|path| path.canonicalize().ok()).collect();
        let this = Self { folder: folder.into(), source: source.into(), verbatim, inputs };
        let mut taken = HashMap::new();
        for corpus in corpora {
            this.targets(&corpus.name, &corpus.pivot, &mut taken)?;
        }
        Ok(this)
    }

    /// Writes each corpus that has links as `STEM.xx-en.{xx,en,align}`, where `en` is the source.
    pub fn save(&self, corpora: &Corpora) -> Result<()> {
        let mut taken = HashMap::new();
        for language in &corpora.pivots {
            for bitext in &language.bitexts {
                let Some(links) = &bitext.links else { continue };
                for Origin { name, rows, .. } in bitext.origins.corpora() {
                    let targets = self.targets(name, &language.code, &mut taken)?;
                    // No file appears until all three are written.
                    let files = [
                        targets[0].write_text(&bitext.pivot, rows, &language.vocabulary)?,
                        targets[1].write_text(&bitext.source, rows, &corpora.source)?,
                        targets[2].write_lines(links, rows, |link: Link, line| {
                            write!(line, "{}-{}", link.pivot, link.source).map_err(Error::Output)
                        })?,
                    ];
                    files.into_iter().try_for_each(AtomicFile::commit)?;
                }
            }
        }
        Ok(())
    }

    /// The files for a corpus' pivot text, source text and links.
    fn targets(&self, name: &str, pivot: &str, taken: &mut Taken) -> Result<[Target; 3]> {
        let base = self.base_name(name, pivot, taken);
        let paths = [pivot, &self.source, "align"]
            .map(|extension| self.folder.join(format!("{base}.{extension}")));
        // An earlier run leaves three plain files.
        let is_whole = paths.iter().all(|it| it.symlink_metadata().is_ok_and(|it| it.is_file()));
        for path in &paths {
            match path.canonicalize() {
                Ok(file) if self.inputs.contains(&file) => return Err(refusal(path, "input")),
                Ok(_) if !is_whole => return Err(refusal(path, "file")),
                _ => {}
            }
        }
        Ok(paths.map(|path| Target { path, must_match: is_whole && self.verbatim }))
    }

    /// Gives each corpus a name of its own.
    fn base_name(&self, name: &str, pivot: &str, taken: &mut Taken) -> String {
        let (pair, reversed) =
            (format!("{pivot}-{}", self.source), format!("{}-{pivot}", self.source));
        let is_added_here = |part: &str| {
            [SETTLED, &pair, &reversed, ""].iter().any(|own| own.eq_ignore_ascii_case(part))
        };
        let stem = name.split('.').filter(|part| !is_added_here(part)).join("_");
        let stem = stem.replace(|c: char| !c.is_alphanumeric() && c != '-', "_");
        let stem = if stem.is_empty() { "corpus" } else { &stem };
        let marker = if self.verbatim { String::new() } else { format!(".{SETTLED}") };
        let plain = format!("{stem}{marker}.{pair}");
        let mut base = plain.clone();
        while taken.contains_key(&base.to_lowercase()) {
            let number = taken.entry(plain.to_lowercase()).or_default();
            *number += 1;
            base = format!("{stem}_{number}{marker}.{pair}");
        }
        taken.insert(base.to_lowercase(), 1);
        base
    }
}

/// The names given so far, each with the last number that was added to it. They are in lower case,
/// as some file systems compare names.
type Taken = HashMap<String, usize>;

fn refusal(path: &Path, what: &str) -> Error {
    Error::input(path, None, format!("--save-links would replace this {what}; name another folder"))
}

impl Target {
    fn write_text(
        &self,
        text: &Ragged<WordId>,
        rows: &Range<usize>,
        vocabulary: &Vocabulary,
    ) -> Result<AtomicFile> {
        self.write_lines(text, rows, |id, line| {
            line.extend_from_slice(vocabulary.word(id)?.as_bytes());
            Ok(())
        })
    }

    /// Writes a line for each of the `rows`, with spaces between its items.
    fn write_lines<T: bytemuck::Pod + Sync>(
        &self,
        all: &Ragged<T>,
        rows: &Range<usize>,
        write_item: impl Fn(T, &mut Vec<u8>) -> Result<()> + Sync,
    ) -> Result<AtomicFile> {
        let format = |(): &mut (), chunk| {
            let mut lines = Vec::new();
            for row in chunk {
                for (at, &item) in all[row].iter().enumerate() {
                    lines.extend((at > 0).then_some(b' '));
                    write_item(item, &mut lines)?;
                }
                lines.push(b'\n');
            }
            Ok(lines)
        };
        let (path, failed) = (&self.path, Error::io("write", &self.path));
        let old = self.must_match.then(|| File::open(path)).transpose().map_err(&failed)?;
        let expect = |len: usize, expected: &[u8]| match &old {
            Some(old) if next_bytes(old, len).map_err(&failed)? != expected => {
                Err(refusal(path, "file"))
            }
            _ => Ok(()),
        };
        let mut file = AtomicFile::create(path)?;
        let append = |lines: Vec<u8>| {
            expect(lines.len(), &lines)?;
            file.write_all(&lines).map_err(&failed)
        };
        map_in_order(chunks_of(rows.clone(), ROWS_PER_TASK), || (), format, append)?;
        expect(1, &[])?;
        Ok(file)
    }
}

/// Fewer than `len` only at the end of the file.
fn next_bytes(file: &File, len: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(len);
    file.take(len as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}
