//! Writes aligned text as a corpus, so that a later build need not align it again.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use hashbrown::{HashMap, HashSet};
use itertools::Itertools;

use super::corpora::{Corpora, Origin};
use crate::corpus::{Corpus, Link};
use crate::lang::{Vocabulary, WordId};
use crate::parallel::{ROWS_PER_TASK, chunks_of, map_in_order};
use crate::store::{AtomicFile, Ragged};
use crate::{Error, Progress, Result};

/// In a corpus' name, this says that its fields are our own tokens. They are not tokenised and
/// truecased again, which could come out differently the second time.
const FINAL_TOKENS: &str = "pivot_tokens";

pub(super) fn has_final_tokens(name: &str) -> bool {
    name.split('.').any(|part| part == FINAL_TOKENS)
}

/// The folder that links are saved to. Only files that an earlier build saved are replaced.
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
    /// The file exists and its name does not show who wrote it, so it must already hold this text.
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
    pub fn save(&self, corpora: &Corpora, progress: &dyn Progress) -> Result<()> {
        let mut taken = HashMap::new();
        for language in &corpora.pivots {
            for bitext in &language.bitexts {
                let Some(links) = &bitext.links else { continue };
                for Origin { name, rows, .. } in bitext.origins.corpora() {
                    let [pivot, source, align] = self.targets(name, &language.code, &mut taken)?;
                    // No file appears until all three are written.
                    let files = [
                        pivot.write(&bitext.pivot, rows, progress, words(&language.vocabulary))?,
                        source.write(&bitext.source, rows, progress, words(&corpora.source))?,
                        align.write(links, rows, progress, |link: Link, line| {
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
            [FINAL_TOKENS, &pair, &reversed, ""].iter().any(|own| own.eq_ignore_ascii_case(part))
        };
        let stem = name.split('.').filter(|part| !is_added_here(part)).join("_");
        let stem = stem.replace(|c: char| !c.is_alphanumeric() && c != '-', "_");
        let stem = if stem.is_empty() { "corpus" } else { &stem };
        let marker = if self.verbatim { String::new() } else { format!(".{FINAL_TOKENS}") };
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
    Error::input(path, None, format!("`save_links` would replace this {what}; name another folder"))
}

fn words(vocabulary: &Vocabulary) -> impl Fn(WordId, &mut Vec<u8>) -> Result<()> + Sync {
    |id, line| line.write_all(vocabulary.word(id)?.as_bytes()).map_err(Error::Output)
}

impl Target {
    /// Writes a line for each of the `rows`, with spaces between its items.
    fn write<T: bytemuck::Pod + Sync>(
        &self,
        all: &Ragged<T>,
        rows: &Range<usize>,
        progress: &dyn Progress,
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
        // Fails unless the next `len` bytes of the old file are the `expected` ones.
        let compare = |len: usize, expected: &[u8]| {
            let (Some(old), mut found) = (&old, Vec::new()) else { return Ok(()) };
            old.take(len as u64).read_to_end(&mut found).map_err(&failed)?;
            if found == expected { Ok(()) } else { Err(refusal(path, "file")) }
        };
        let mut file = AtomicFile::create(path)?;
        let append = |lines: Vec<u8>| {
            progress.step(0)?;
            compare(lines.len(), &lines)?;
            file.write_all(&lines).map_err(&failed)
        };
        map_in_order(chunks_of(rows.clone(), ROWS_PER_TASK), || (), format, append)?;
        compare(1, &[])?;
        Ok(file)
    }
}
