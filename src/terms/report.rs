//! Groups of terms as people read them.

use std::iter::zip;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::candidates::Term;
use super::groups::Group;
use crate::index::Relation;
use crate::index::{Index, Tables};
use crate::parallel::map_chunks;
use crate::query::{Distribution, Example, Shared, add_new, examples, shared_pivots};
use crate::rank::{Foreign, QueryOptions, Ranker};
use crate::store::{Checked, Damaged};
use crate::{Progress, Result, Stage};

/// The pivots that are tried for a term's places, beyond one for each place.
const SPARE_PIVOTS: usize = 8;

/// Which [`TermGroup`]s to give. Set what you need, and take the rest from `..Default::default()`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TermOptions {
    /// The most groups to give. The default is 100.
    pub top: usize,
    /// The most places to give for each variant, if the index has examples. The default is 3.
    pub places: usize,
    /// Pairs that a person has refused. No group has both terms of one.
    pub rejected: Vec<(String, String)>,
}

impl Default for TermOptions {
    fn default() -> Self {
        Self { top: 100, places: 3, rejected: Vec::new() }
    }
}

/// Terms that the corpus uses for one thing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TermGroup {
    /// Two or more, the most frequent first.
    pub variants: Vec<Variant>,
    /// What orders the groups. It rises with how sure a group is, and with the uses of its rarer terms.
    pub severity: f32,
    /// Up to three translations that the first two variants share, the weightiest first.
    pub pivots: Vec<Foreign>,
}

/// One of the terms of a group.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Variant {
    /// In the corpus' usual spelling.
    pub text: String,
    /// How often the corpus has it, beside the pivot language that has it most.
    pub count: u64,
    /// The chance that it and the group's first variant can replace each other. For that one it is 1.
    pub score: f32,
    /// How it stands to the first variant.
    pub relation: Relation,
    /// Sentences in which it has a translation that it shares with another variant. There are none
    /// unless the index has examples.
    pub places: Vec<Example>,
}

pub(super) fn describe(
    index: &Index,
    tables: &Tables,
    groups: &[Group],
    places: usize,
    progress: &dyn Progress,
) -> Result<Vec<TermGroup>> {
    let places = if tables.sentences.is_some() { places } else { 0 };
    progress.stage(Stage::DescribingTerms, Some(groups.len() as u64));
    let work = |ranker: &mut Ranker, groups: &[Group]| {
        progress.step(groups.len() as u64)?;
        index.checked(groups.iter().map(|it| describe_group(tables, ranker, it, places)).collect())
    };
    map_chunks(groups, 1, || Ranker::new(index, &QueryOptions::default()), work)
}

fn describe_group(
    tables: &Tables,
    ranker: &mut Ranker,
    group: &Group,
    places: usize,
) -> Checked<TermGroup> {
    let (head, others) = group.terms.split_first().ok_or(Damaged)?;
    let ids = others.iter().map(|term| term.id).collect_vec();
    let shared = shared_pivots(&ranker.scorer(head.id)?.join, &ids);
    // `side` says which of a pivot's two counts is the term's.
    let variant = |term: &Term, shared: &[Shared], side: usize, score, relation| {
        let mut found = Vec::new();
        for Shared { pivot, counts, .. } in shared.iter().take(places + SPARE_PIVOTS) {
            if found.len() < places {
                add_new(
                    &mut found,
                    examples(tables, term.id, pivot, counts[side], places)?,
                    places,
                );
            }
        }
        let (text, count) = (tables.phrasebook.text(term.id)?, term.count.round() as u64);
        Ok(Variant { text, count, score, relation, places: found })
    };
    let mut variants = vec![variant(head, &shared[0], 0, 1.0, Relation::Equivalent)?];
    for ((term, shared), pair) in zip(others, &shared).zip(&group.pairs) {
        variants.push(variant(term, shared, 1, pair.score, pair.relation)?);
    }
    let pivots = Distribution::of(tables, &shared[0])?.names(tables)?;
    Ok(TermGroup { variants, severity: group.severity, pivots })
}
