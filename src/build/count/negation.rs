//! Links for the negations that an aligner leaves out. Without one, "not aware" beside "ignorent"
//! teaches that "aware" means "ignorent", and so "unaware".

use crate::corpus::Link;

/// How far a negation may stand from its other half, or from the word that it negates.
const MAX_DISTANCE: u16 = 3;

/// Replaces the contents of `all` with the `given` links, and one for each negation that has none.
/// That joins a linked negation nearby, as "pas" does "ne", or else the next linked word.
///
/// `source` and `pivot` are the positions of the negations in each sentence.
pub(super) fn complete(source: &[u16], pivot: &[u16], given: &[Link], all: &mut Vec<Link>) {
    all.clear();
    all.extend_from_slice(given);
    let from_source = given.iter().map(|link| (link.source, link.pivot));
    all.extend(missing(source, from_source).map(|(source, pivot)| Link { source, pivot }));
    let from_pivot = given.iter().map(|link| (link.pivot, link.source));
    all.extend(missing(pivot, from_pivot).map(|(pivot, source)| Link { source, pivot }));
}

/// The new links of one side. Each link is a position there, then one in the other sentence.
fn missing(
    negations: &[u16],
    links: impl Iterator<Item = (u16, u16)> + Clone,
) -> impl Iterator<Item = (u16, u16)> {
    negations.iter().filter_map(move |&at| {
        let near = links.clone().filter(|&(from, _)| from.abs_diff(at) <= MAX_DISTANCE);
        let hosts = near.filter(|&(from, _)| from > at || negations.contains(&from));
        let (host, to) =
            hosts.min_by_key(|&(from, to)| (!negations.contains(&from), from.abs_diff(at), to))?;
        (host != at).then_some((at, to))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The links that are added.
    fn added(source: &[u16], pivot: &[u16], links: &[[u16; 2]]) -> Vec<[u16; 2]> {
        let given: Vec<_> = links.iter().map(|&[source, pivot]| Link { source, pivot }).collect();
        let mut all = Vec::new();
        complete(source, pivot, &given, &mut all);
        all[given.len()..].iter().map(|link| [link.source, link.pivot]).collect()
    }

    #[test]
    fn a_negation_without_a_counterpart_joins_the_word_that_it_negates() {
        // "they are not fully aware", "ils ignorent"
        assert_eq!(added(&[2], &[], &[[0, 0], [4, 1]]), [[2, 1]]);
    }

    #[test]
    fn half_a_negation_joins_the_other_half() {
        // "not agree", "ne suis pas d'accord"
        assert_eq!(added(&[0], &[0, 2], &[[0, 0], [1, 3]]), [[0, 2]]);
    }

    #[test]
    fn a_linked_or_lone_negation_stays_as_it_is() {
        assert!(added(&[0], &[], &[[0, 0], [1, 1]]).is_empty());
        assert!(added(&[1], &[], &[[0, 0]]).is_empty());
    }
}
