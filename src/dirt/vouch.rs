//! Asks a pivot index about paths. Opposites share their nouns, but not their translations.

use foldhash::HashMap;
use itertools::Itertools;
use rayon::prelude::*;

use super::english;
use super::inflect::Inflector;
use super::lexicon::LANGUAGE;
use super::path::Path;
use super::templates::Template;
use crate::lang::base_language;
use crate::parallel::checkpoint;
use crate::store::would_replace;
use crate::{Destination, Error, Index, Method, QueryOptions, Result, Searcher};

/// How far down a list is read.
const ROWS: usize = 20;
/// An alignment error gives a lower probability than this.
const MIN_PROBABILITY: f32 = 0.002;
/// A phrase with so many rows is well known, so that an absence means something.
const WELL_KNOWN: usize = 10;

/// What translations say of two paths, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Verdict {
    Vouched,
    Unknown,
    /// The index knows both verbs well, and lists neither for the other.
    Denied,
}

/// What a pivot index has for each active path. The default is empty, for a build without one.
#[derive(Default)]
pub(super) struct Voucher(HashMap<Path, Entry>);

struct Entry {
    /// The words between the slots, in two forms.
    predicates: [String; 2],
    /// The paraphrases of both forms.
    paraphrases: Vec<String>,
    is_well_known_verb: bool,
}

impl Voucher {
    /// Fails if `index` cannot vouch, or if the new index would replace it.
    pub fn check(index: &Index, destination: &Destination) -> Result<()> {
        let (method, language) = (index.manifest().method, &index.manifest().language);
        let path = index.path().display();
        if method != Method::Pivot {
            let problem = "only one made by `build` can vouch";
            Err(Error::Unsupported(format!("{path}: `{method}` made this index, and {problem}")))
        } else if base_language(language) != LANGUAGE {
            let problem = "templates are English; use an index of English";
            Err(Error::Unsupported(format!(
                "{path}: this index is of \"{language}\", and {problem}"
            )))
        } else if would_replace(destination.path(), index.path()) {
            let problem =
                "this index is to vouch, so it is not replaced; set another `destination`";
            Err(Error::Request(format!("{path}: {problem}")))
        } else {
            Ok(())
        }
    }

    pub fn new(index: &Index, templates: &[Template], forms: &Inflector) -> Result<Self> {
        let options = QueryOptions { top: ROWS, all: true, ..QueryOptions::default() };
        let actives = templates.iter().map(|template| (template.path.active().0, template.wording));
        let asked = actives
            .unique_by(|(path, _)| *path)
            .filter_map(|(path, wording)| Some((path, english::predicates(path, wording, forms)?)))
            .collect_vec();
        let ask = |paths: &[(Path, [String; 2])]| {
            let mut searcher = index.searcher(&options)?;
            let entry = |(path, predicates): &(Path, [String; 2])| {
                checkpoint()?;
                Ok((*path, Entry::new(&mut searcher, path, predicates.clone())?))
            };
            paths.iter().map(entry).collect::<Result<Vec<_>>>()
        };
        let entries: Vec<_> = asked.par_chunks(256).map(ask).collect::<Result<_>>()?;
        Ok(Self(entries.into_iter().flatten().collect()))
    }

    pub fn verdict(&self, paths: [&Path; 2]) -> Verdict {
        match paths.map(|path| self.0.get(path)) {
            [Some(one), Some(other)] if one.lists(other) || other.lists(one) => Verdict::Vouched,
            [Some(one), Some(other)] if one.is_well_known_verb && other.is_well_known_verb => {
                Verdict::Denied
            }
            _ => Verdict::Unknown,
        }
    }
}

impl Entry {
    fn new(searcher: &mut Searcher, path: &Path, predicates: [String; 2]) -> Result<Self> {
        let (mut paraphrases, mut longest) = (Vec::new(), 0);
        for predicate in &predicates {
            let rows = searcher.query(predicate)?;
            let likely = rows.iter().filter(|row| row.probability >= MIN_PROBABILITY);
            paraphrases.extend(likely.map(|row| row.text.clone()));
            longest = longest.max(rows.len());
        }
        let is_well_known_verb = path.chain.steps().len() == 1 && longest >= WELL_KNOWN;
        Ok(Self { predicates, paraphrases, is_well_known_verb })
    }

    fn lists(&self, other: &Self) -> bool {
        other.predicates.iter().any(|predicate| self.paraphrases.contains(predicate))
    }
}
