//! Finds corpora: lists files, tells their roles, puts them together, and keeps one form of each.

mod catalogues;
mod choose;
mod classify;
mod files;
mod folders;
mod form;
mod given;
mod link_files;
mod locales;
mod names;
mod phrase_tables;
mod rows;
mod sample;
mod search;
mod texts;
mod unused;

use std::collections::HashSet;
use std::path::{Component, Path};

use itertools::Itertools;

use self::folders::Folder;
use self::form::Form;
use self::search::Search;
pub use self::unused::{PassedOver, Unused};
use super::file::Location;
use super::input::{Given, Input};
use super::language::{Languages, canonical};
use super::options::ReadOptions;
use super::read::{Content, Corpus};
use crate::Result;

/// The outcome of a search.
#[derive(Debug)]
pub(crate) struct Found {
    /// One at least for each requested pivot, ordered by language, name and content.
    pub corpora: Vec<Corpus>,
    /// Whatever else was named or seen, ordered by path.
    pub passed_over: Vec<PassedOver>,
    /// Whether the only input is the built-in sample.
    pub is_sample: bool,
}

impl Found {
    /// All that the corpora are read from.
    pub fn locations(&self) -> impl Iterator<Item = &Location> {
        used_locations(&self.corpora)
    }

    /// Every file that is or may be a corpus, used or not. No output may replace one.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let is_corpus = |it: &&PassedOver| !matches!(it.kind, Unused::NoCorpus | Unused::Subfolder);
        let unused = self.passed_over.iter().filter(is_corpus).map(|file| file.path.as_path());
        used_locations(&self.corpora).filter_map(Location::file).chain(unused)
    }
}

/// The corpora's own files, and the catalogues that they are joined with, each set once.
fn used_locations(corpora: &[Corpus]) -> impl Iterator<Item = &Location> {
    let contents = corpora.iter().map(|corpus| &corpus.content);
    let joined = contents.clone().map(Content::joined).unique_by(|files| files.as_ptr());
    contents.flat_map(Content::locations).chain(joined.flatten())
}

/// Finds the corpora that pair `source` with each of `pivots`, or else with any language.
///
/// If no input could be a corpus in any language, the error is [`NoCorpus`](crate::Error::NoCorpus).
pub(crate) fn discover(
    inputs: &[Input],
    source: &str,
    pivots: &[String],
    options: &ReadOptions,
) -> Result<Found> {
    let wanted = Languages::new(source, pivots)?;
    let (mut named, mut folders) = (Vec::new(), Vec::new());
    for Input(given) in inputs {
        match *given {
            Given::Path { ref path, may_descend } if path.is_dir() => {
                folders.push(Folder { path, is_deep: options.recursive, may_descend });
            }
            Given::Path { ref path, .. } => named.push(path.as_path()),
            _ => {}
        }
    }
    let mut search = Search::new(wanted, options, &named);
    let mut corpora = find(inputs, &named, &folders, &mut search)?;

    // Search again, below each folder that holds no corpus itself.
    let used = used_locations(&corpora).filter_map(Location::file).unique();
    let used = used.map(files::real_folder).collect();
    let unused = folders.iter_mut().filter(|it| it.may_descend && it.has_only_subfolders(&used));
    if unused.map(|folder| folder.is_deep = true).count() > 0 {
        search = Search::new(wanted, options, &named);
        corpora = find(inputs, &named, &folders, &mut search)?;
    }

    let mut listed: HashSet<_> = used_locations(&corpora).map(Location::path).collect();
    let searched: HashSet<_> = folders.iter().map(|it| files::identity(it.path)).collect();
    search.passed_over.retain(|it| {
        let is_searched =
            it.kind == Unused::Subfolder && searched.contains(&files::identity(&it.path));
        !is_searched && listed.insert(it.path.clone())
    });
    search.passed_over.sort_by(|a, b| a.path.cmp(&b.path));

    let is_found = |pivot| corpora.iter().any(|it| canonical(&it.pivot) == canonical(pivot));
    let missing = pivots.iter().filter(|pivot| !is_found(pivot)).collect_vec();
    if corpora.is_empty() || !missing.is_empty() {
        return Err(search.not_found(&missing));
    }
    corpora.iter_mut().for_each(|it| it.origin = origin(it.content.main_location(), &folders));
    let is_sample = inputs.iter().all(|input| matches!(input.0, Given::Sample));
    Ok(Found { corpora, passed_over: search.passed_over, is_sample })
}

fn find(
    inputs: &[Input],
    named: &[&Path],
    folders: &[Folder],
    search: &mut Search,
) -> Result<Vec<Corpus>> {
    let given = inputs.iter().map(|input| given::forms(input, search));
    let mut forms: Vec<Form> = given.flatten_ok().try_collect()?;
    let taken = forms.iter().flat_map(|form| form.content.locations());
    let files = files::list(named, folders, taken.filter_map(Location::file), search)?;
    forms.extend(texts::forms(&files, search)?);
    link_files::add_links(&mut forms, &files, search);
    let texts = forms.len();
    for file in &files {
        let table = phrase_tables::form(file, &forms[..texts], search)?;
        forms.extend(table);
    }
    search.languages.extend(forms.iter().map(|form| form.languages.iter().sorted().join("-")));
    let corpora = choose::corpora(forms, search);
    // Every file gets this reason last, so that none goes unmentioned.
    files.iter().for_each(|file| search.pass_over_other(file.location.path()));
    Ok(corpora)
}

/// The path of a file below the nearest of the `folders`, or else from its own name on.
fn origin(location: &Location, folders: &[Folder]) -> String {
    let path = location.path();
    let below = |folder: &Path| {
        let rest = path.strip_prefix(folder.strip_prefix(".").unwrap_or(folder));
        let rest = rest.or(path.strip_prefix(folder)).ok()?;
        rest.components().all(|part| matches!(part, Component::Normal(_))).then_some(rest)
    };
    let nearest = folders.iter().filter_map(|it| below(it.path)).min_by_key(|it| it.iter().count());
    let relative = location.file().and_then(|file| nearest.or_else(|| below(file.parent()?)));
    relative.unwrap_or(&path).iter().map(|part| part.display()).join("/")
}
