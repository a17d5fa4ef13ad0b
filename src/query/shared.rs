//! The pivots that a phrase shares with each of its paraphrases.

use crate::index::graph::{PhraseId, PhraseSet, Pivot};
use crate::rank::pair::Join;

/// A translation of both the phrase and a paraphrase.
#[derive(Clone, Copy)]
pub(crate) struct Shared<'a> {
    /// Its position among the phrase's pivots.
    pub number: usize,
    pub pivot: Pivot<'a>,
    /// How often it translates the phrase, and the paraphrase.
    pub counts: [f32; 2],
    /// What it adds to the paraphrase's probability.
    pub weight: f32,
}

/// For each of the `paraphrases`, the pivots of `join` that translate it too, the weightiest first.
pub(crate) fn shared_pivots<'a>(join: &Join<'a>, paraphrases: &[PhraseId]) -> Vec<Vec<Shared<'a>>> {
    let mut wanted = PhraseSet::default();
    wanted.set(paraphrases.iter().copied());
    let mut lists = vec![Vec::new(); wanted.len()];
    for (number, term) in join.terms.iter().enumerate().filter(|(_, term)| term.is_admitted) {
        term.pivot.select(&wanted, |at, edge| {
            let (counts, weight) = ([term.edge.count, edge.count], term.share(edge.count));
            lists[at].push(Shared { number, pivot: term.pivot, counts, weight });
        });
    }
    lists.iter_mut().for_each(|list| list.sort_by(|a, b| b.weight.total_cmp(&a.weight)));
    let list = |&id: &PhraseId| wanted.place_of(id).map(|at| std::mem::take(&mut lists[at]));
    paraphrases.iter().filter_map(list).collect()
}
