//! Finds corpora: lists files, tells their roles, puts them together, and keeps one form of each.

mod choose;
mod classify;
mod files;
mod forms;
mod link_files;
mod names;
mod rows;
mod tables;

use std::collections::{BTreeSet, HashSet};
use std::fmt::{self, Write};
use std::path::{Path, PathBuf};

use itertools::Itertools;

use self::files::File;
use self::forms::Form;
use self::names::Stem;
use super::input::Given;
use super::language::{Wanted, canonical};
use super::{Corpus, Input, LinkOrder, Location, ReadOptions};
use crate::{Error, Result};

/// Where to look if the caller names nothing.
const DEFAULT_FOLDERS: [&str; 2] = [".", "corpus"];

/// The most files that an error lists.
const FILES_SHOWN: usize = 8;

/// A file that was found and not used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PassedOver {
    /// The file.
    pub path: PathBuf,
    /// Why not.
    pub reason: String,
}

impl fmt::Display for PassedOver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.path.display(), self.reason)
    }
}

/// The outcome of a search.
#[derive(Debug)]
pub(crate) struct Found {
    /// One at least for each requested pivot, ordered by language, name and content.
    pub corpora: Vec<Corpus>,
    pub passed_over: Vec<PassedOver>,
}

impl Found {
    /// Every file that is used or was passed over. No output may replace one.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let unused = self.passed_over.iter().map(|file| file.path.as_path());
        self.corpora.iter().flat_map(Corpus::files).chain(unused)
    }
}

/// Finds the corpora that pair `source` with each of `pivots`, or else with any language.
///
/// With no inputs it looks in the current folder and `corpus/`. Then, and only then, it returns
/// `None` if nothing there could be a corpus.
pub(crate) fn discover(
    inputs: &[Input],
    source: &str,
    pivots: &[String],
    options: &ReadOptions,
) -> Result<Option<Found>> {
    if inputs.is_empty() {
        return search_folders(&DEFAULT_FOLDERS.map(Path::new), source, pivots, options);
    }
    Search::new(source, pivots, options)?.run(inputs, false)
}

/// Looks in folders that need not exist, nor hold a corpus.
pub(super) fn search_folders(
    folders: &[&Path],
    source: &str,
    pivots: &[String],
    options: &ReadOptions,
) -> Result<Option<Found>> {
    let inputs = folders.iter().filter(|folder| folder.is_dir()).map(Input::path).collect_vec();
    Search::new(source, pivots, options)?.run(&inputs, true)
}

struct Search<'a> {
    wanted: Wanted<'a>,
    options: &'a ReadOptions,
    passed_over: Vec<PassedOver>,
    /// Whether some file might be a corpus, although we cannot tell of what.
    has_unplaced: bool,
}

impl<'a> Search<'a> {
    fn new(source: &'a str, pivots: &'a [String], options: &'a ReadOptions) -> Result<Self> {
        let wanted = Wanted::new(source, pivots)?;
        Ok(Self { wanted, options, passed_over: Vec::new(), has_unplaced: false })
    }

    fn run(mut self, inputs: &[Input], may_find_nothing: bool) -> Result<Option<Found>> {
        let (mut paths, mut forms) = (Vec::new(), Vec::new());
        for Input(given) in inputs {
            match given {
                Given::Path(path) => paths.push(path.as_path()),
                Given::Pair(pair) => forms.extend(forms::given(pair, &mut self)?),
            }
        }
        let taken = forms.iter().flat_map(|form| form.content.locations());
        let files = files::list(&paths, taken.filter_map(Location::file), &mut self)?;
        forms.extend(forms::texts(&files, &mut self)?);
        link_files::add_links(&mut forms, &files, &mut self);
        let texts = forms.len();
        for file in &files {
            let table = tables::form(file, &forms[..texts], &mut self)?;
            forms.extend(table);
        }
        if may_find_nothing && forms.is_empty() && !self.has_unplaced {
            return Ok(None);
        }

        let languages = forms.iter().map(|form| form.languages.iter().sorted().join("-")).collect();
        let corpora = choose::corpora(forms, &mut self)?;
        let used = corpora.iter().flat_map(|corpus| corpus.content.locations());
        let mut listed: HashSet<PathBuf> = used.map(Location::path).collect();
        self.passed_over.retain(|file| listed.insert(file.path.clone()));
        self.passed_over.sort_by(|a, b| a.path.cmp(&b.path));

        let is_missing =
            |pivot: &&String| !corpora.iter().any(|it| canonical(&it.pivot) == canonical(pivot));
        let missing = self.wanted.pivots.iter().filter(is_missing).collect_vec();
        if corpora.is_empty() || !missing.is_empty() {
            return Err(self.not_found(&missing, &languages));
        }
        Ok(Some(Found { corpora, passed_over: self.passed_over }))
    }

    fn place(&self, form: &Form) -> Option<(LinkOrder, String)> {
        self.wanted.place(form.languages.each_ref().map(String::as_str))
    }

    fn pass_over(&mut self, path: PathBuf, reason: impl Into<String>) {
        self.passed_over.push(PassedOver { path, reason: reason.into() });
    }

    fn cannot_place(&mut self, file: &File, reason: &str) {
        self.has_unplaced = true;
        self.pass_over(file.location.path(), reason);
    }

    /// A file that cannot be read is an error if it `matters` and may be in the wanted languages.
    fn fail_or_pass(
        &mut self,
        path: &Path,
        stem: &Stem,
        matters: bool,
        error: Error,
    ) -> Result<()> {
        let is_wanted = stem.pair.as_ref().is_none_or(|[a, b]| self.wanted.place([a, b]).is_some());
        if matters && is_wanted {
            return Err(error);
        }
        self.has_unplaced |= matters;
        self.pass_over(path.to_owned(), error.to_string());
        Ok(())
    }

    fn not_found(&self, missing: &[&String], languages: &BTreeSet<String>) -> Error {
        let source = self.wanted.source;
        let pivots = if missing.is_empty() {
            "another language".into()
        } else {
            missing.iter().join(" or ")
        };
        let mut message = format!("found no corpus that pairs {source} with {pivots}");
        if !languages.is_empty() {
            let _ = write!(message, "; the languages found are {}", languages.iter().join(", "));
        } else if self.passed_over.is_empty() {
            message += "; folders are searched without their subfolders";
        }
        for file in self.passed_over.iter().take(FILES_SHOWN) {
            let _ = write!(message, "\n  {file}");
        }
        let pivot = missing.first().map_or("de", |pivot| pivot.as_str());
        let _ = write!(
            message,
            "\nname files as in train.{source} and train.{pivot}, or state their languages with \
             --pair {source}:FILE {pivot}:FILE"
        );
        Error::Request(message)
    }
}
