//! Lists the files that inputs name: those of folders and archives too.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::classify::{File, FileRole, archive_format, classify};
use super::folders::{Folder, entries};
use super::names::Stem;
use super::search::Search;
use crate::corpus::file::{Head, Location};
use crate::parallel::checkpoint;
use crate::{Error, Result};

struct FileList<'a, 's> {
    search: &'s mut Search<'a>,
    seen: HashSet<PathBuf>,
    files: Vec<File>,
}

/// The `named` files and those of `folders`, each once, and sorted so that the order of the inputs
/// does not matter. Those in `taken` belong to another corpus already.
pub(super) fn list<'p>(
    named: &[&Path],
    folders: &[Folder],
    taken: impl Iterator<Item = &'p Path>,
    search: &mut Search,
) -> Result<Vec<File>> {
    let mut listing = FileList { search, seen: taken.map(identity).collect(), files: Vec::new() };
    for &path in named {
        if !fs::metadata(path).map_err(Error::io("read", path))?.is_file() {
            let problem = "it is no regular file; a pipe can be read with `Input::pair`";
            return Err(Error::input(path, None, problem));
        }
        listing.add(path, true)?;
    }
    let named_files = listing.files.len();
    for folder in folders {
        for path in folder.files(listing.search)? {
            listing.add(&path, false)?;
        }
    }
    listing.add_partners(named_files)?;
    let order =
        |file: &File| (file.folder.clone(), file.location.file_name(), file.location.path());
    listing.files.sort_by_cached_key(order);
    Ok(listing.files)
}

impl FileList<'_, '_> {
    fn add(&mut self, path: &Path, named: bool) -> Result<()> {
        checkpoint()?;
        if !self.seen.insert(identity(path)) {
            return Ok(());
        }
        let location = Location::File(path.to_owned());
        let (name, folder) = (location.file_name(), real_folder(path));
        let (wanted, encoding) = (self.search.wanted, self.search.options.encoding);
        let mut found = Vec::new();
        let outcome = match archive_format(&name) {
            None => {
                found.push((classify(&name, named, &wanted, || location.head(encoding)), location));
                Ok(())
            }
            Some(format) => format.list(path, |member, bytes| {
                let location = Location::Member(member);
                let (name, path) = (location.file_name(), location.path());
                let head = || Head::read(&path, bytes, encoding);
                if !name.starts_with('.') {
                    found.push((classify(&name, false, &wanted, head), location));
                }
            }),
        };
        let stem = Stem::new(&name, &wanted);
        if let Err(cause) = outcome {
            let matters = named || stem.pair.is_some();
            return self.search.fail_or_pass(path, &stem, matters, Error::io("read", path)(cause));
        }
        let before = self.files.len();
        for (classified, location) in found {
            match classified {
                Ok((_, FileRole::Other)) => self.search.pass_over_other(location.path()),
                Ok((stem, role)) => {
                    self.files.push(File { location, folder: folder.clone(), stem, role });
                }
                Err(error) => {
                    let matters = self.search.is_meant(&location);
                    self.search.fail_or_pass(&location.path(), &stem, matters, error)?;
                }
            }
        }
        if self.files.len() == before {
            self.search.pass_over_other(path.to_owned());
        }
        Ok(())
    }

    /// One side of a text, named alone, stands for all the files with its stem. The first `named`
    /// files are those that were named.
    fn add_partners(&mut self, named: usize) -> Result<()> {
        let is_side = |file: &&File| matches!(file.role, FileRole::Side(_));
        let sides = self.files.iter().filter(is_side).counts_by(|file| &file.stem.key);
        let alone = (self.files[..named].iter().filter(is_side))
            .filter(|file| sides[&file.stem.key] == 1 && file.location.container().is_none())
            .map(|file| (folder_of(&file.location.path()).to_owned(), file.stem.text.clone()));
        for (folder, stems) in alone.into_grouping_map().collect::<HashSet<_>>() {
            for sibling in entries(&folder).map_err(Error::io("read", &folder))? {
                let name = sibling.file_name().unwrap_or_default().to_string_lossy();
                let (stem, role) =
                    classify(&name, false, &self.search.wanted, || Ok(Head::default()))?;
                let is_partner = matches!(role, FileRole::Side(_) | FileRole::Links(_));
                if is_partner && stems.contains(&stem.text) && sibling.is_file() {
                    self.add(&sibling, false)?;
                }
            }
        }
        Ok(())
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new("."))
}

pub(super) fn real_folder(path: &Path) -> PathBuf {
    fs::canonicalize(folder_of(path)).unwrap_or_default()
}

/// The same for every way of writing a path, but not for a link under another name.
pub(super) fn identity(path: &Path) -> PathBuf {
    real_folder(path).join(path.file_name().unwrap_or_default())
}
