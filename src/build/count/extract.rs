//! The phrase pairs of one sentence pair: spans that no link leaves.

use std::ops::Range;

use crate::corpus::Link;
use crate::index::Edges;
use crate::index::graph::BEST_QUALITY;

/// The lowest and highest position in the other sentence that a word or a span links to.
#[derive(Clone, Copy)]
struct Projection {
    low: usize,
    high: usize,
}

impl Projection {
    const NONE: Self = Self { low: usize::MAX, high: 0 };

    fn is_linked(self) -> bool {
        self.low <= self.high
    }

    fn join(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }
}

/// The links of one side of a sentence pair.
#[derive(Default)]
struct WordLinks {
    words: Vec<Projection>,
    linked_before: Vec<u32>,
}

impl WordLinks {
    fn load(&mut self, len: usize, links: impl Iterator<Item = (u16, u16)>) {
        self.words.clear();
        self.words.resize(len, Projection::NONE);
        for (from, to) in links {
            let word = &mut self.words[usize::from(from)];
            *word = word.join(Projection { low: to.into(), high: to.into() });
        }
        self.linked_before.clear();
        self.linked_before.push(0);
        self.linked_before.extend(self.words.iter().scan(0, |linked, word| {
            *linked += u32::from(word.is_linked());
            Some(*linked)
        }));
    }

    /// The linked words in and beside `span`, and all the words there.
    fn linked_around(&self, span: &Range<usize>) -> (u32, u32) {
        let (start, end) = (span.start.saturating_sub(1), self.words.len().min(span.end + 1));
        (self.linked_before[end] - self.linked_before[start], (end - start) as u32)
    }
}

/// Finds phrase pairs, one sentence pair at a time.
pub(super) struct Extractor {
    max_len: usize,
    edges: Edges,
    source: WordLinks,
    pivot: WordLinks,
    sentence_quality: f32,
}

impl Extractor {
    pub fn new(max_len: usize, edges: Edges) -> Self {
        Self {
            max_len,
            edges,
            source: WordLinks::default(),
            pivot: WordLinks::default(),
            sentence_quality: 0.0,
        }
    }

    pub fn load(&mut self, source_len: usize, pivot_len: usize, links: &[Link]) {
        self.source.load(source_len, links.iter().map(|link| (link.source, link.pivot)));
        self.pivot.load(pivot_len, links.iter().map(|link| (link.pivot, link.source)));
        self.sentence_quality = self.linked_share(&(0..source_len), &(0..pivot_len));
    }

    /// Visits each source span that begins at `start` and is in a pair, with the shortest pivot span
    /// that it pairs with.
    #[inline]
    pub fn spans_from<E>(
        &self,
        start: usize,
        mut visit: impl FnMut(Range<usize>, Range<usize>) -> Result<(), E>,
    ) -> Result<(), E> {
        let tight = self.edges == Edges::Tight;
        if tight && !self.source.words[start].is_linked() {
            return Ok(());
        }
        let mut core = Projection::NONE;
        for (last, &word) in self.source.words.iter().enumerate().skip(start).take(self.max_len) {
            core = core.join(word);
            let may_end_here = if tight { word.is_linked() } else { core.is_linked() };
            if !may_end_here {
                continue;
            }
            if core.high - core.low >= self.max_len {
                break;
            }
            let back = self.pivot.words[core.low..=core.high]
                .iter()
                .copied()
                .fold(Projection::NONE, Projection::join);
            // A longer span can take in a link that leaves to the right, but not one to the left.
            if back.low < start {
                break;
            }
            if back.high <= last {
                visit(start..last + 1, core.low..core.high + 1)?;
            }
        }
        Ok(())
    }

    /// Visits `core` and, unless edges are tight, each way to widen it over unlinked words.
    #[inline]
    pub fn widenings(&self, core: Range<usize>, mut visit: impl FnMut(Range<usize>)) {
        if self.edges == Edges::Tight {
            return visit(core);
        }
        let room = self.max_len - core.len();
        let unlinked = |word: &&Projection| !word.is_linked();
        let left =
            self.pivot.words[..core.start].iter().rev().take(room).take_while(unlinked).count();
        let right = self.pivot.words[core.end..].iter().take(room).take_while(unlinked).count();
        for before in 0..=left {
            for after in 0..=right.min(room - before) {
                visit(core.start - before..core.end + after);
            }
        }
    }

    /// How far to trust a pair. Unlinked words in or near it are the mark of a loose translation,
    /// and one at the edge of the phrase gives 0.
    #[inline]
    pub fn quality(&self, source: &Range<usize>, pivot: &Range<usize>) -> u8 {
        if ![source.start, source.end - 1].iter().all(|&at| self.source.words[at].is_linked()) {
            return 0;
        }
        let trust = self.linked_share(source, pivot) * self.sentence_quality;
        1 + (trust * f32::from(BEST_QUALITY - 1) + 0.5) as u8
    }

    #[inline]
    pub fn is_pivot_linked(&self, at: usize) -> bool {
        self.pivot.words[at].is_linked()
    }

    #[inline]
    fn linked_share(&self, source: &Range<usize>, pivot: &Range<usize>) -> f32 {
        let (source, pivot) = (self.source.linked_around(source), self.pivot.linked_around(pivot));
        (source.0 + pivot.0) as f32 / (source.1 + pivot.1) as f32
    }
}

#[cfg(test)]
pub(super) mod tests {
    use itertools::iproduct;

    use super::*;

    type Pair = (Range<usize>, Range<usize>);

    /// The definition of a phrase pair. Mixed edges are loose until the words are looked at.
    pub fn brute_force(
        lens: [usize; 2],
        links: &[Link],
        max_len: usize,
        edges: Edges,
    ) -> Vec<Pair> {
        let spans = |len: usize| {
            let all = iproduct!(0..len, 1..=len).map(|(start, end)| start..end);
            all.filter(|span| (1..=max_len).contains(&span.len())).collect::<Vec<_>>()
        };
        let links: Vec<_> =
            links.iter().map(|link| [link.source, link.pivot].map(usize::from)).collect();
        let is_pair = |(source, pivot): &Pair| {
            let has_linked_edges = |span: &Range<usize>, side: usize| {
                [span.start, span.end - 1]
                    .iter()
                    .all(|&at| links.iter().any(|link| link[side] == at))
            };
            let is_tight = has_linked_edges(source, 0) && has_linked_edges(pivot, 1);
            links.iter().any(|link| source.contains(&link[0]))
                && links.iter().all(|link| source.contains(&link[0]) == pivot.contains(&link[1]))
                && (edges != Edges::Tight || is_tight)
        };
        iproduct!(spans(lens[0]), spans(lens[1])).filter(is_pair).collect()
    }

    fn extract(lens: [usize; 2], links: &[Link], max_len: usize, edges: Edges) -> Vec<Pair> {
        let mut extractor = Extractor::new(max_len, edges);
        extractor.load(lens[0], lens[1], links);
        let mut pairs = Vec::new();
        for start in 0..lens[0] {
            let Ok(()) = extractor.spans_from::<std::convert::Infallible>(start, |source, core| {
                extractor.widenings(core, |pivot| pairs.push((source.clone(), pivot)));
                Ok(())
            });
        }
        pairs.sort_by_key(|(source, pivot)| (source.start, source.end, pivot.start, pivot.end));
        pairs
    }

    #[test]
    fn unlinked_edges_count_towards_the_length() {
        let link = [Link { source: 1, pivot: 1 }];
        assert_eq!(extract([3, 3], &link, 2, Edges::Loose).len(), 9);
        assert_eq!(extract([3, 3], &link, 2, Edges::Tight), [(1..2, 1..2)]);
    }

    #[test]
    fn extraction_equals_the_definition() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..600 {
            let lens = [random.usize(1..9), random.usize(1..9)];
            let links: Vec<_> = (0..random.usize(..8))
                .map(|_| Link {
                    source: random.u16(..lens[0] as u16),
                    pivot: random.u16(..lens[1] as u16),
                })
                .collect();
            let max_len = random.usize(1..8);
            for edges in [Edges::Loose, Edges::Tight] {
                assert_eq!(
                    extract(lens, &links, max_len, edges),
                    brute_force(lens, &links, max_len, edges)
                );
            }
        }
    }
}
