//! Merges the links of two directions, visiting them in the order that Moses does.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Link, Symmetrization};

/// Steps in (source, pivot): four adjacent, then four diagonal.
const NEIGHBOURS: [(i16, i16); 8] =
    [(-1, 0), (0, -1), (1, 0), (0, 1), (-1, -1), (-1, 1), (1, -1), (1, 1)];

/// Working space that is reused from one sentence pair to the next.
#[derive(Default)]
pub(crate) struct Symmetrizer {
    union: Vec<Link>,
    chosen: Chosen,
    this_pass: BinaryHeap<Reverse<Link>>,
    next_pass: Vec<Reverse<Link>>,
}

#[derive(Default)]
struct Chosen {
    links: Vec<Link>,
    sources: Vec<bool>,
    pivots: Vec<bool>,
}

impl Symmetrizer {
    /// Both directions are sorted, and the first is the one with at most one link a source word.
    pub fn merge(
        &mut self,
        heuristic: Symmetrization,
        directions: &[Vec<Link>; 2],
        [source_len, pivot_len]: [usize; 2],
    ) -> &[Link] {
        use Symmetrization::*;
        let [forward, backward] = directions;
        self.union.clear();
        self.union.extend(itertools::merge(forward, backward));
        self.chosen.reset(source_len, pivot_len);
        for twins in self.union.windows(2).filter(|twins| twins[0] == twins[1]) {
            self.chosen.add(twins[0]);
        }
        self.union.dedup();
        match heuristic {
            Union => return &self.union,
            Intersection => {}
            Grow => self.grow(&NEIGHBOURS[..4]),
            GrowDiag | GrowDiagFinal | GrowDiagFinalAnd => self.grow(&NEIGHBOURS),
        }
        if matches!(heuristic, GrowDiagFinal | GrowDiagFinalAnd) {
            let needed = if heuristic == GrowDiagFinal { 1 } else { 2 };
            for &link in forward.iter().chain(backward) {
                if self.chosen.unlinked_ends(link) >= needed {
                    self.chosen.add(link);
                }
            }
        }
        self.chosen.links.sort_unstable();
        &self.chosen.links
    }

    /// Sweeps the chosen links in order until nothing is added. A second visit to a link could add
    /// nothing, so each is visited once: in this sweep if it lies ahead, else in the next.
    fn grow(&mut self, steps: &[(i16, i16)]) {
        self.next_pass.extend(self.chosen.links.iter().copied().map(Reverse));
        while !self.next_pass.is_empty() {
            self.this_pass.extend(self.next_pass.drain(..));
            while let Some(Reverse(link)) = self.this_pass.pop() {
                for &(down, right) in steps {
                    let neighbour = Link {
                        source: link.source.wrapping_add_signed(down),
                        pivot: link.pivot.wrapping_add_signed(right),
                    };
                    if self.chosen.unlinked_ends(neighbour) > 0
                        && self.union.binary_search(&neighbour).is_ok()
                    {
                        self.chosen.add(neighbour);
                        if neighbour > link {
                            self.this_pass.push(Reverse(neighbour));
                        } else {
                            self.next_pass.push(Reverse(neighbour));
                        }
                    }
                }
            }
        }
    }
}

impl Chosen {
    fn reset(&mut self, source_len: usize, pivot_len: usize) {
        self.links.clear();
        for (linked, len) in [(&mut self.sources, source_len), (&mut self.pivots, pivot_len)] {
            linked.clear();
            linked.resize(len, false);
        }
    }

    fn add(&mut self, link: Link) {
        self.links.push(link);
        self.sources[usize::from(link.source)] = true;
        self.pivots[usize::from(link.pivot)] = true;
    }

    fn unlinked_ends(&self, link: Link) -> u8 {
        let unlinked = |linked: &[bool], at: u16| linked.get(usize::from(at)) == Some(&false);
        u8::from(unlinked(&self.sources, link.source))
            + u8::from(unlinked(&self.pivots, link.pivot))
    }
}
