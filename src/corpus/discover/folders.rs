//! Lists a folder's files, and if need be those below it.

use std::collections::{HashSet, VecDeque};
use std::path::{Path, PathBuf};
use std::{fs, io};

use itertools::Itertools;

use super::search::Search;
use super::unused::Unused;
use crate::{Error, Result};

/// Files that mark a folder of other people's packages or of built files: a Python environment,
/// a Conda one, or a cache such as Cargo's `target`.
const FOREIGN_MARKS: [&str; 3] = ["pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"];

/// A folder to search.
pub(super) struct Folder<'a> {
    pub path: &'a Path,
    /// Whether to search below it too.
    pub is_deep: bool,
    /// Whether to search below it if it holds no corpus itself.
    pub may_descend: bool,
}

impl Folder<'_> {
    /// Its files. Everything else in it is noted in `search`.
    pub fn files(&self, search: &mut Search) -> Result<Vec<PathBuf>> {
        let &Self { path: root, is_deep, .. } = self;
        let mut files = Vec::new();
        let mut waiting = VecDeque::from(entries(root).map_err(Error::io("read", root))?);
        // Symbolic links may lead to a folder twice, or in a circle.
        let mut visited = HashSet::from([fs::canonicalize(root).unwrap_or_default()]);
        while let Some(path) = waiting.pop_front() {
            let (kind, reason) = match fs::metadata(&path) {
                Ok(it) if it.is_file() => {
                    files.push(path);
                    continue;
                }
                Ok(it) if !it.is_dir() => (Unused::NoCorpus, "no regular file".to_owned()),
                Ok(_) if !is_deep => {
                    (Unused::Subfolder, "a subfolder; `recursive` searches it".into())
                }
                Ok(_) if is_foreign(&path) => (
                    Unused::Subfolder,
                    "installed packages or a cache; name it to search it".into(),
                ),
                Ok(_) if !visited.insert(fs::canonicalize(&path).unwrap_or_default()) => continue,
                Ok(_) => match entries(&path) {
                    Ok(inside) => {
                        waiting.extend(inside);
                        continue;
                    }
                    Err(cause) => (Unused::Problem, format!("it cannot be read: {cause}")),
                },
                Err(cause) => (Unused::Problem, format!("it cannot be read: {cause}")),
            };
            search.pass_over(path, kind, reason);
        }
        Ok(files)
    }

    /// Whether it has subfolders that were not searched, and is not among the `used` folders.
    pub fn has_only_subfolders(&self, used: &HashSet<PathBuf>) -> bool {
        let inside = || entries(self.path).unwrap_or_default();
        !self.is_deep
            && !used.contains(&fs::canonicalize(self.path).unwrap_or_default())
            && inside().iter().any(|path| path.is_dir())
    }
}

/// What a folder holds that is not hidden.
pub(super) fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let names: Vec<_> = fs::read_dir(folder)?.map_ok(|entry| entry.file_name()).try_collect()?;
    let visible = names.into_iter().filter(|name| !name.as_encoded_bytes().starts_with(b"."));
    let prefix = folder.strip_prefix(".").unwrap_or(folder);
    Ok(visible.sorted().map(|name| prefix.join(name)).collect())
}

fn is_foreign(folder: &Path) -> bool {
    folder.ends_with("node_modules") || FOREIGN_MARKS.iter().any(|mark| folder.join(mark).exists())
}
