//! Which swaps a rewrite may make, whatever their sentence and their score.

use std::collections::BTreeSet;
use std::iter::zip;

use itertools::Itertools;

use super::roles::{Role, Roles};
use crate::index::Tables;
use crate::lang::{Kind, WordId};
use crate::rank::pair::keeps_pronouns;
use crate::store::Checked;

/// Whether the `new` words may stand for the `old`, whatever their sentence.
pub(super) fn may_replace(
    tables: &Tables,
    roles: &mut Roles,
    old: &[WordId],
    new: &[WordId],
) -> Checked<bool> {
    let describe = |ids: &[WordId]| -> Checked<Vec<_>> {
        ids.iter().map(|&id| tables.words.traits.get(id)).collect()
    };
    Ok(!is_padded(roles, old, new)?
        && keeps_pronouns(tables, &describe(old)?, &describe(new)?)
        && !roles.any_is(new, Role::Fixed)?
        && keeps_inflection(tables, roles, old, new)?
        && keeps_tense(tables, old, new)?
        && joins_alike(tables, old, new)?
        && keeps_agreement(roles, old, new)?)
}

/// What is left of each without the words that both begin or end with.
pub(super) fn cores<'w>(old: &'w [WordId], new: &'w [WordId]) -> [&'w [WordId]; 2] {
    match (old, new) {
        ([a, old @ ..], [b, new @ ..]) | ([old @ .., a], [new @ .., b]) if a == b => {
            cores(old, new)
        }
        _ => [old, new],
    }
}

/// Whether words that both begin or end with only lend the edit a score that it lacks by itself.
/// They do if they are grammar words, or if nothing but grammar changes between them.
fn is_padded(roles: &mut Roles, old: &[WordId], new: &[WordId]) -> Checked<bool> {
    let edges = [[old.first(), new.first()], [old.last(), new.last()]];
    let shared = edges.into_iter().filter_map(|[old, new]| old.filter(|_| old == new).copied());
    let shared: Vec<_> = shared.collect();
    Ok(roles.any_is(&shared, Role::Grammar)?
        || !shared.is_empty() && !swaps_content(roles, old, new)?)
}

/// Whether a content word goes and another comes.
fn swaps_content(roles: &mut Roles, old: &[WordId], new: &[WordId]) -> Checked<bool> {
    Ok(roles.any_is(&only_in(old, new), Role::Content)?
        && roles.any_is(&only_in(new, old), Role::Content)?)
}

fn only_in(words: &[WordId], others: &[WordId]) -> Vec<WordId> {
    words.iter().copied().filter(|word| !others.contains(word)).collect()
}

/// Whether every word that agrees with the `old` ones agrees with the `new`, in a language where
/// many do. There, grammar words carry agreement themselves.
fn keeps_agreement(roles: &mut Roles, old: &[WordId], new: &[WordId]) -> Checked<bool> {
    Ok(!roles.has_agreement()
        || swaps_content(roles, old, new)? && roles.gender(old)? == roles.gender(new)?)
}

/// Whether the content words that go and those that come show the same inflections.
fn keeps_inflection(
    tables: &Tables,
    roles: &mut Roles,
    old: &[WordId],
    new: &[WordId],
) -> Checked<bool> {
    let mut endings_only_in = |one: &[WordId], other: &[WordId]| -> Checked<_> {
        let mut endings = BTreeSet::from([0]);
        for id in only_in(one, other) {
            if roles.of(id)? == Role::Content || one.len() == 1 {
                endings.insert(tables.words.traits.get(id)?.ending);
            }
        }
        Ok(endings)
    };
    Ok(endings_only_in(old, new)? == endings_only_in(new, old)?)
}

/// Whether no auxiliary goes or comes. Languages cut time and mood differently, so "took" and
/// "has taken" share their pivots, and so do "can" and "could".
fn keeps_tense(tables: &Tables, old: &[WordId], new: &[WordId]) -> Checked<bool> {
    let changed = [only_in(old, new), only_in(new, old)].concat();
    let words = changed.into_iter().map(|id| tables.vocabulary().word(id));
    let profile = tables.phrasebook.profile;
    words.process_results(|mut it| it.all(|word| profile.auxiliary(word).is_none()))
}

/// Whether the `new` words meet their neighbours as the `old` did: they neither take nor leave a
/// clitic, or a word whose form depends on the next.
fn joins_alike(tables: &Tables, old: &[WordId], new: &[WordId]) -> Checked<bool> {
    let vocabulary = tables.vocabulary();
    let if_changed = |(&old, &new): (&WordId, &WordId)| (old != new).then_some([old, new]);
    for id in zip(old, new).next().and_then(if_changed).into_iter().flatten() {
        if vocabulary.kind(id)? == Kind::Enclitic {
            return Ok(false);
        }
    }
    for id in old.last().zip(new.last()).and_then(if_changed).into_iter().flatten() {
        let is_elidable = tables.phrasebook.profile.elision.applies_to(vocabulary.word(id)?);
        if is_elidable || vocabulary.kind(id)? == Kind::Proclitic {
            return Ok(false);
        }
    }
    Ok(true)
}
