//! Which side a link file puts first, and where it starts counting: the reading that fits best.

use std::fmt;

use itertools::Itertools;

use super::parse::{LinkText, WrittenLink, count_fields};
use super::{Link, LinkBase, LinkOrder};
use crate::corpus::file::fault::LINK_OUT_OF_RANGE;
use crate::corpus::file::too_many;
use crate::lang::fields;

/// A reading is ruled out once it has four times the best one's misfits, and this many more.
const DECISIVE_MISFITS: u64 = 100;

/// From this many linked lines on, it is odd that none links a first or a last word.
const LINES_TO_SHOW_BASE: u64 = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Convention {
    pub order: LinkOrder,
    pub base: LinkBase,
}

impl Convention {
    /// Replaces `links` with `written`, checked against the lengths of source and pivot and sorted.
    pub fn apply(
        self,
        written: &[WrittenLink],
        lengths: [usize; 2],
        links: &mut Vec<Link>,
    ) -> Result<(), &'static str> {
        links.clear();
        for link in written {
            links.push(self.resolve(link, lengths).ok_or(LINK_OUT_OF_RANGE)?);
        }
        links.sort_unstable_by_key(|link| u32::from(link.source) << 16 | u32::from(link.pivot));
        links.dedup();
        Ok(())
    }

    fn resolve(self, link: &WrittenLink, [source_len, pivot_len]: [usize; 2]) -> Option<Link> {
        let position = |written: u32, len: usize| {
            let position = u16::try_from(written.checked_sub(self.base as u32)?).ok()?;
            (usize::from(position) < len).then_some(position)
        };
        let [source, pivot] = self.order.orient([link.first, link.second]);
        Some(Link { source: position(source, source_len)?, pivot: position(pivot, pivot_len)? })
    }
}

impl fmt::Display for Convention {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {}-based", self.order, self.base)
    }
}

/// What the lines of one link file have shown so far.
pub(crate) struct ConventionEvidence {
    /// Each possible reading and the lines it does not fit, the likeliest beforehand first.
    misfits: Vec<(Convention, u64)>,
    presumed: Option<LinkOrder>,
    linked_lines: u64,
    order_matters: bool,
    /// How many lines give several links to one word of the first sentence, and of the second.
    one_to_many_lines: [i64; 2],
    written: Vec<WrittenLink>,
}

impl ConventionEvidence {
    /// `order` and `base` are what is known for certain.
    pub fn new(
        order: Option<LinkOrder>,
        base: Option<LinkBase>,
        presumed: Option<LinkOrder>,
    ) -> Self {
        let orders = [LinkOrder::PivotFirst, LinkOrder::SourceFirst];
        let misfits = itertools::iproduct!([LinkBase::Zero, LinkBase::One], orders)
            .map(|(base, order)| Convention { order, base })
            .filter(|it| order.is_none_or(|order| order == it.order))
            .filter(|it| base.is_none_or(|base| base == it.base))
            .sorted_by_key(|it| (it.base != LinkBase::Zero, Some(it.order) != presumed))
            .map(|convention| (convention, 0))
            .collect();
        Self {
            misfits,
            presumed,
            linked_lines: 0,
            order_matters: false,
            one_to_many_lines: [0; 2],
            written: Vec::new(),
        }
    }

    pub fn observe(&mut self, sentences: [&str; 2], text: LinkText) {
        let lengths = sentences.map(count_fields);
        let written = &mut self.written;
        if lengths.contains(&0) || text.parse(written).is_err() || written.is_empty() {
            return;
        }
        self.linked_lines += 1;
        for (convention, misfits) in &mut self.misfits {
            let in_range = written.iter().all(|link| convention.resolve(link, lengths).is_some());
            let [first, second] = convention.order.orient(sentences);
            let quotes_the_other_side = matches!(text, LinkText::Giza { sentence, .. }
                if first != second && fields(sentence).eq(fields(second)));
            *misfits += u64::from(!in_range || quotes_the_other_side);
        }
        let sorted = |order: LinkOrder| {
            let links = written.iter().map(|link| order.orient([link.first, link.second]));
            links.sorted_unstable().dedup().collect_vec()
        };
        let both_ways = [LinkOrder::SourceFirst, LinkOrder::PivotFirst].map(sorted);
        self.order_matters |= both_ways[0] != both_ways[1];
        for (lines, links) in self.one_to_many_lines.iter_mut().zip(both_ways) {
            *lines += i64::from(links.windows(2).any(|two| two[0][0] == two[1][0]));
        }
    }

    /// Whether further lines need not be looked at.
    pub fn is_settled(&self) -> bool {
        let (best, fewest) = self.best();
        let ruled_out = |misfits| misfits >= 4 * fewest + DECISIVE_MISFITS;
        self.misfits.iter().all(|&(other, misfits)| other == best || ruled_out(misfits))
    }

    /// The best reading, or why there is none.
    pub fn verdict(&self) -> Result<Convention, &'static str> {
        let (best, fewest) = self.best();
        // If nothing fits, reading the file says more about it than we could here.
        let fits = !too_many(fewest, self.linked_lines);
        for &(rival, _) in self.misfits.iter().filter(|&&(_, misfits)| fits && misfits == fewest) {
            if rival.base != best.base && self.linked_lines >= LINES_TO_SHOW_BASE {
                return Err("the links fit whether words are counted from 0 or from 1; \
                            say which with `link_base: 0` or `link_base: 1`");
            }
            if rival.order != best.order && self.presumed.is_none() && self.order_matters {
                return Err("the links fit with either language first; say which with \
                            `link_order: PivotFirst` or `link_order: SourceFirst`");
            }
        }
        Ok(best)
    }

    /// Of two directional files, this is lower for the one with at most one link a source word.
    pub fn direction_rank(&self) -> impl Ord + use<> {
        let order = self.best().0.order;
        let [source, pivot] = order.orient(self.one_to_many_lines);
        (source - pivot, order != LinkOrder::SourceFirst)
    }

    fn best(&self) -> (Convention, u64) {
        *self.misfits.iter().min_by_key(|(_, misfits)| misfits).expect("one reading is allowed")
    }
}
