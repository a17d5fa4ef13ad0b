//! Places where two translations very likely say the same thing, found without comparing sentences.

use std::cmp::Reverse;
use std::hash::BuildHasher;

use foldhash::quality::FixedState;
use itertools::{EitherOrBoth, Itertools};

use crate::lang::Symbol;

/// Single words catch names in free translations; triples are rare enough in any text.
const RUN_LENGTHS: [usize; 2] = [1, 3];

/// A position in each of two texts.
pub(super) type Anchor = [usize; 2];

/// Every short run of a text's words, as its hash and position, sorted.
pub(super) struct Runs(Vec<(u64, usize)>);

impl Runs {
    pub fn of(roots: &[Symbol]) -> Self {
        let hasher = FixedState::default();
        let runs = RUN_LENGTHS.iter().flat_map(|&len| roots.windows(len).enumerate());
        Self(runs.map(|(at, run)| (hasher.hash_one(run), at)).sorted_unstable().collect())
    }

    /// The longest chain of anchors that advances in both texts.
    ///
    /// A run that is equally frequent in both has its occurrences paired off in order. Wrong
    /// pairs, hash collisions included, lie scattered and so miss the chain.
    pub fn chain_with(&self, other: &Self) -> Vec<Anchor> {
        let [ours, theirs] = [self, other].map(|runs| runs.0.chunk_by(|a, b| a.0 == b.0));
        let mut anchors = Vec::new();
        for occurrences in ours.merge_join_by(theirs, |a, b| a[0].0.cmp(&b[0].0)) {
            if let EitherOrBoth::Both(ours, theirs) = occurrences
                && ours.len() == theirs.len()
            {
                anchors.extend(ours.iter().zip(theirs).map(|(a, b)| [a.1, b.1]));
            }
        }
        longest_chain(anchors)
    }
}

/// Patience sorting, in O(n log n).
fn longest_chain(mut anchors: Vec<Anchor>) -> Vec<Anchor> {
    anchors.sort_unstable_by_key(|&[first, second]| (first, Reverse(second)));
    // `ends[k]` is the anchor that ends a chain of k + 1 earliest in the second text.
    let mut ends: Vec<usize> = Vec::new();
    let mut previous = Vec::with_capacity(anchors.len());
    for (number, anchor) in anchors.iter().enumerate() {
        let len = ends.partition_point(|&end| anchors[end][1] < anchor[1]);
        previous.push(len.checked_sub(1).map(|last| ends[last]));
        match ends.get_mut(len) {
            Some(end) => *end = number,
            None => ends.push(number),
        }
    }
    let backwards = std::iter::successors(ends.last().copied(), |&number| previous[number]);
    let mut chain = backwards.map(|number| anchors[number]).collect_vec();
    chain.reverse();
    chain
}

#[cfg(test)]
mod tests {
    use super::*;

    fn precedes(a: &Anchor, b: &Anchor) -> bool {
        a[0] < b[0] && a[1] < b[1]
    }

    #[test]
    fn the_chain_is_as_long_as_quadratic_search_finds() {
        let mut random = fastrand::Rng::with_seed(1);
        for len in 0..60 {
            let anchors = (0..len).map(|_| [random.usize(..20), random.usize(..20)]).collect_vec();
            let mut longest: Vec<(Anchor, usize)> = Vec::new();
            for anchor in anchors.iter().sorted() {
                let before = longest.iter().filter(|(other, _)| precedes(other, anchor));
                longest.push((*anchor, 1 + before.map(|&(_, len)| len).max().unwrap_or(0)));
            }
            let chain = longest_chain(anchors);
            assert!(chain.is_sorted_by(precedes));
            assert_eq!(chain.len(), longest.iter().map(|&(_, len)| len).max().unwrap_or(0));
        }
    }

    #[test]
    fn a_repeated_passage_is_anchored_each_time() {
        let chain = Runs::of(&[1, 2, 1, 2]).chain_with(&Runs::of(&[1, 2, 9, 1, 2]));
        assert_eq!(chain, [[0, 0], [1, 1], [2, 3], [3, 4]]);
    }
}
