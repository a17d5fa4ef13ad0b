//! What a search is looking for, and its notes on the files that it does not use.

use std::collections::{BTreeSet, HashSet};
use std::ffi::OsStr;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::classify::File;
use super::names::Stem;
use super::unused::{PassedOver, Unused};
use crate::corpus::columns::Format;
use crate::corpus::file::Location;
use crate::corpus::language::Languages;
use crate::corpus::options::ReadOptions;
use crate::parallel::checkpoint;
use crate::{Error, Result};

/// The most files that an error lists.
const FILES_SHOWN: usize = 8;

pub(super) struct Search<'a> {
    pub wanted: Languages<'a>,
    pub options: &'a ReadOptions,
    /// The files that the caller named one by one.
    named: HashSet<&'a Path>,
    /// A file may be listed several times, and even if it is used. Its first reason counts.
    pub passed_over: Vec<PassedOver>,
    /// The pairs that were found, wanted or not, as in `de-en`.
    pub languages: BTreeSet<String>,
    /// Whether some file might be a corpus, although its languages are unknown.
    pub has_unplaced: bool,
}

impl<'a> Search<'a> {
    pub fn new(wanted: Languages<'a>, options: &'a ReadOptions, named: &[&'a Path]) -> Self {
        Self {
            wanted,
            options,
            named: named.iter().copied().collect(),
            passed_over: Vec::new(),
            languages: BTreeSet::new(),
            has_unplaced: false,
        }
    }

    pub fn is_named(&self, path: &Path) -> bool {
        self.named.contains(path)
    }

    pub fn pass_over(&mut self, path: PathBuf, kind: Unused, reason: impl Into<String>) {
        self.passed_over.push(PassedOver { path, kind, reason: reason.into() });
    }

    /// For a file that is no part of any corpus, which is a problem only if it was named.
    pub fn pass_over_other(&mut self, path: PathBuf) {
        let kind = if self.is_named(&path) { Unused::Problem } else { Unused::NoCorpus };
        self.pass_over(path, kind, "not a corpus in any format that we read");
    }

    pub fn cannot_place(&mut self, file: &File, reason: &str) {
        self.has_unplaced = true;
        self.pass_over(file.location.path(), Unused::Problem, reason);
    }

    /// Whether a file that cannot be opened was meant as a corpus. Any project may have a CSV, JSON
    /// Lines or Parquet file, so one that was only found needs languages in its path.
    pub fn is_meant(&self, location: &Location) -> bool {
        let path = location.path();
        let has_pair =
            |part: &OsStr| Stem::new(&part.to_string_lossy(), &self.wanted).pair.is_some();
        let is_json = location.file_name().contains(".json");
        !is_json && Format::of_name(&path).is_none_or(Format::is_tsv)
            || self.is_named(&path)
            || path.iter().rev().take(2).any(has_pair)
    }

    /// A file that cannot be read is an error if it `matters` and may be in the wanted languages.
    pub fn fail_or_pass(
        &mut self,
        path: &Path,
        stem: &Stem,
        matters: bool,
        error: Error,
    ) -> Result<()> {
        checkpoint()?;
        let is_wanted =
            stem.pair.as_ref().is_none_or(|[a, b]| self.wanted.orient([a, b]).is_some());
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

    pub fn not_found(&self, missing: &[&String]) -> Error {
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
             `Input::pair: {source}:FILE {pivot}:FILE`"
        );
        let has_candidate = !self.languages.is_empty() || self.has_unplaced;
        if has_candidate { Error::Request(message) } else { Error::NoCorpus(message) }
    }
}
