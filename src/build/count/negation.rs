//! Links for the negations that an aligner leaves out. Without one, "not aware" beside "ignorent"
//! teaches that "aware" means "ignorent", and so "unaware".

use super::{Edges, Rules};
use crate::corpus::Link;
use crate::lang::{Profile, Vocabulary, WordId};
use crate::store::Checked;

/// How far a negation may stand from its other half, or from the word that it negates.
const REACH: u16 = 3;

/// For each word of a language, whether it is a negation that `rules` want linked.
pub(super) fn negations(language: &str, words: &Vocabulary, rules: Rules) -> Checked<Vec<bool>> {
    let are_wanted = rules.edges == Edges::Mixed && !rules.keeps_punctuation;
    let profile = Profile::of(language);
    words.ids().map(|id| Ok(are_wanted && profile.is_negation(words.word(id)?))).collect()
}

/// One sentence of a pair, with its language's [`negations`].
#[derive(Clone, Copy)]
pub(super) struct Side<'a> {
    pub words: &'a [WordId],
    pub negations: &'a [bool],
}

impl Side<'_> {
    fn negates(self, at: u16) -> bool {
        self.negations[self.words[usize::from(at)].index()]
    }
}

/// Replaces the contents of `all` with the `given` links, and one for each negation that has none.
/// That joins a linked negation nearby, as "pas" does "ne", or else the next linked word.
pub(super) fn complete(source: Side, pivot: Side, given: &[Link], all: &mut Vec<Link>) {
    all.clear();
    all.extend_from_slice(given);
    let from_source = given.iter().map(|link| (link.source, link.pivot));
    all.extend(missing(source, from_source).map(|(source, pivot)| Link { source, pivot }));
    let from_pivot = given.iter().map(|link| (link.pivot, link.source));
    all.extend(missing(pivot, from_pivot).map(|(pivot, source)| Link { source, pivot }));
}

/// The new links of one side. Each link is a position there, then one in the other sentence.
fn missing(
    side: Side,
    links: impl Iterator<Item = (u16, u16)> + Clone,
) -> impl Iterator<Item = (u16, u16)> {
    let negations = (0..side.words.len() as u16).filter(move |&at| side.negates(at));
    negations.filter_map(move |at| {
        let near = links.clone().filter(|&(from, _)| from.abs_diff(at) <= REACH);
        let hosts = near.filter(|&(from, _)| from > at || side.negates(from));
        let (host, to) =
            hosts.min_by_key(|&(from, to)| (!side.negates(from), from.abs_diff(at), to))?;
        (host != at).then_some((at, to))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The links that are added. Word 0 is a negation.
    fn added(source: &[u32], pivot: &[u32], links: &[[u16; 2]]) -> Vec<[u16; 2]> {
        let side = |ranks| Side { words: bytemuck::cast_slice(ranks), negations: &[true, false] };
        let given: Vec<_> = links.iter().map(|&[source, pivot]| Link { source, pivot }).collect();
        let mut all = Vec::new();
        complete(side(source), side(pivot), &given, &mut all);
        all[given.len()..].iter().map(|link| [link.source, link.pivot]).collect()
    }

    #[test]
    fn a_negation_without_a_counterpart_joins_the_word_that_it_negates() {
        // "they are not fully aware", "ils ignorent"
        assert_eq!(added(&[1, 1, 0, 1, 1], &[1, 1], &[[0, 0], [4, 1]]), [[2, 1]]);
    }

    #[test]
    fn half_a_negation_joins_the_other_half() {
        // "not agree", "ne suis pas d'accord"
        assert_eq!(added(&[0, 1], &[0, 1, 0, 1], &[[0, 0], [1, 3]]), [[0, 2]]);
    }

    #[test]
    fn a_linked_or_lone_negation_stays_as_it_is() {
        assert!(added(&[0, 1], &[1, 1], &[[0, 0], [1, 1]]).is_empty());
        assert!(added(&[1, 0], &[1], &[[0, 0]]).is_empty());
    }
}
