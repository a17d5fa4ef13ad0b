//! Finds corpora: lists files, tells their roles, puts them together, and keeps one form of each.

mod catalogues;
mod choose;
mod classify;
mod files;
mod folders;
mod forms;
mod given;
mod link_files;
mod locales;
mod names;
mod rows;
mod tables;
mod unused;

use std::collections::{BTreeSet, HashSet};
use std::ffi::OsStr;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use self::files::File;
use self::folders::Folder;
use self::forms::Form;
use self::names::Stem;
pub use self::unused::{PassedOver, Unused};
use super::columns::Format;
use super::input::{Given, GivenPair};
use super::language::{Wanted, canonical};
use super::{Content, Corpus, Input, LinkOrder, Location, ReadOptions};
use crate::{Error, Result};

/// The most files that an error lists.
const FILES_SHOWN: usize = 8;

/// The outcome of a search.
#[derive(Debug)]
pub(crate) struct Found {
    /// One at least for each requested pivot, ordered by language, name and content.
    pub corpora: Vec<Corpus>,
    /// Whatever else was named or seen, ordered by path.
    pub passed_over: Vec<PassedOver>,
}

impl Found {
    /// Every file that is or may be a corpus, used or not. No output may replace one.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let is_corpus = |it: &&PassedOver| !matches!(it.kind, Unused::NoCorpus | Unused::Subfolder);
        let unused = self.passed_over.iter().filter(is_corpus).map(|file| file.path.as_path());
        used_locations(&self.corpora).filter_map(Location::file).chain(unused)
    }
}

/// The corpora's own files, and once only those that many of them are joined with.
fn used_locations(corpora: &[Corpus]) -> impl Iterator<Item = &Location> {
    let contents = corpora.iter().map(|corpus| &corpus.content);
    let joined = contents.clone().map(Content::joined).unique_by(|files| files.as_ptr());
    contents.flat_map(Content::locations).chain(joined.flatten())
}

/// Finds the corpora that pair `source` with each of `pivots`, or else with any language.
///
/// If nothing among the inputs could be a corpus in any language, the error is [`Error::NoCorpus`].
pub(crate) fn discover(
    inputs: &[Input],
    source: &str,
    pivots: &[String],
    options: &ReadOptions,
) -> Result<Found> {
    let wanted = Wanted::new(source, pivots)?;
    let (mut pairs, mut named, mut folders) = (Vec::new(), Vec::new(), Vec::new());
    for Input(given) in inputs {
        match *given {
            Given::Pair(ref pair) => pairs.push(pair),
            Given::Path { ref path, may_descend } if path.is_dir() => {
                folders.push(Folder { path, is_deep: options.recursive, may_descend });
            }
            Given::Path { ref path, .. } => named.push(path.as_path()),
        }
    }
    let mut search = Search::new(wanted, options, &named);
    let mut corpora = search.run(&pairs, &named, &folders)?;

    let homes = used_locations(&corpora)
        .filter_map(Location::file)
        .unique()
        .map(files::real_folder)
        .collect();
    let barren = folders.iter_mut().filter(|it| it.may_descend && it.is_barren(&homes));
    if barren.map(|folder| folder.is_deep = true).count() > 0 {
        search = Search::new(wanted, options, &named);
        corpora = search.run(&pairs, &named, &folders)?;
    }
    search.finish(corpora, &folders)
}

struct Search<'a> {
    wanted: Wanted<'a>,
    options: &'a ReadOptions,
    /// The files that the caller named one by one.
    named: HashSet<&'a Path>,
    /// A file may be here several times, or though it is used. Its first reason counts.
    passed_over: Vec<PassedOver>,
    /// The pairs that were found, wanted or not, as in `de-en`.
    languages: BTreeSet<String>,
    /// Whether some file might be a corpus, although we cannot tell of what.
    has_unplaced: bool,
}

impl<'a> Search<'a> {
    fn new(wanted: Wanted<'a>, options: &'a ReadOptions, named: &[&'a Path]) -> Self {
        Self {
            wanted,
            options,
            named: named.iter().copied().collect(),
            passed_over: Vec::new(),
            languages: BTreeSet::new(),
            has_unplaced: false,
        }
    }

    fn run(
        &mut self,
        pairs: &[&GivenPair],
        named: &[&Path],
        folders: &[Folder],
    ) -> Result<Vec<Corpus>> {
        let given = pairs.iter().map(|pair| given::forms(pair, self));
        let mut forms: Vec<Form> = given.flatten_ok().try_collect()?;
        let taken = forms.iter().flat_map(|form| form.content.locations());
        let files = files::list(named, folders, taken.filter_map(Location::file), self)?;
        forms.extend(forms::texts(&files, self)?);
        link_files::add_links(&mut forms, &files, self);
        let texts = forms.len();
        for file in &files {
            let table = tables::form(file, &forms[..texts], self)?;
            forms.extend(table);
        }
        self.languages.extend(forms.iter().map(|form| form.languages.iter().sorted().join("-")));
        let corpora = choose::corpora(forms, self);
        // Whatever has no better reason by now has this one, so that no file goes unmentioned.
        files.iter().for_each(|file| self.pass_over_other(file.location.path()));
        Ok(corpora)
    }

    fn finish(mut self, corpora: Vec<Corpus>, searched: &[Folder]) -> Result<Found> {
        let mut listed: HashSet<_> = used_locations(&corpora).map(Location::path).collect();
        let searched: HashSet<_> = searched.iter().map(|it| files::identity(it.path)).collect();
        self.passed_over.retain(|it| {
            let is_searched =
                it.kind == Unused::Subfolder && searched.contains(&files::identity(&it.path));
            !is_searched && listed.insert(it.path.clone())
        });
        self.passed_over.sort_by(|a, b| a.path.cmp(&b.path));

        let is_missing =
            |pivot: &&String| !corpora.iter().any(|it| canonical(&it.pivot) == canonical(pivot));
        let missing = self.wanted.pivots.iter().filter(is_missing).collect_vec();
        if corpora.is_empty() || !missing.is_empty() {
            return Err(self.not_found(&missing));
        }
        Ok(Found { corpora, passed_over: self.passed_over })
    }

    fn is_named(&self, path: &Path) -> bool {
        self.named.contains(path)
    }

    fn place(&self, form: &Form) -> Option<(LinkOrder, String)> {
        self.wanted.place(form.languages.each_ref().map(String::as_str))
    }

    fn pass_over(&mut self, path: PathBuf, kind: Unused, reason: impl Into<String>) {
        self.passed_over.push(PassedOver { path, kind, reason: reason.into() });
    }

    /// For a file that is no part of any corpus, which is a problem only if it was named.
    fn pass_over_other(&mut self, path: PathBuf) {
        let kind = if self.is_named(&path) { Unused::Problem } else { Unused::NoCorpus };
        self.pass_over(path, kind, "not a corpus in any format that we read");
    }

    fn cannot_place(&mut self, file: &File, reason: &str) {
        self.has_unplaced = true;
        self.pass_over(file.location.path(), Unused::Problem, reason);
    }

    /// Whether a file that cannot be opened was meant as a corpus. Any project may have a CSV, JSON
    /// Lines or Parquet file, so one that was only found needs languages in its path.
    fn is_meant(&self, location: &Location) -> bool {
        let path = location.path();
        let has_pair =
            |part: &OsStr| Stem::new(&part.to_string_lossy(), &self.wanted).pair.is_some();
        let is_json = location.file_name().contains(".json");
        !is_json && Format::of_name(&path).is_none_or(Format::is_tsv)
            || self.is_named(&path)
            || path.iter().rev().take(2).any(has_pair)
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
        let (reason, own_path) = (error.to_string(), path.display().to_string());
        let reason = reason
            .strip_prefix(&own_path)
            .map_or(&*reason, |it| it.trim_start_matches([':', ',', ' ']));
        self.pass_over(path.to_owned(), Unused::Problem, reason);
        Ok(())
    }

    fn not_found(&self, missing: &[&String]) -> Error {
        let source = self.wanted.source;
        let pivots = if missing.is_empty() {
            "another language".into()
        } else {
            missing.iter().join(" or ")
        };
        let mut message = format!("found no corpus that pairs {source} with {pivots}");
        if !self.languages.is_empty() {
            let _ =
                write!(message, "; the languages found are {}", self.languages.iter().join(", "));
        }
        for file in self.passed_over.iter().sorted_by_key(|file| file.kind).take(FILES_SHOWN) {
            let _ = write!(message, "\n  {file}");
        }
        let pivot = missing.first().map_or("de", |pivot| pivot.as_str());
        let _ = write!(
            message,
            "\nname files as in train.{source} and train.{pivot}, or state their languages with \
             --pair {source}:FILE {pivot}:FILE"
        );
        let has_candidate = !self.languages.is_empty() || self.has_unplaced;
        if has_candidate { Error::Request(message) } else { Error::NoCorpus(message) }
    }
}
