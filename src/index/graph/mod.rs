//! How the pivot graph is stored: phrases, pivots, and the counted edges between them.

mod code;
mod edges;
mod fields;
mod keys;
mod neighbours;
mod phrase;
mod phrase_set;
mod pivot;
mod weight;
#[cfg(feature = "build")]
mod write;

pub(crate) use code::Code;
pub(crate) use edges::{Edge, EdgeList};
pub(crate) use keys::{KeyPrefix, Keys};
pub(crate) use neighbours::{Likeness, NeighbourClass, NeighbourProfile, Neighbours};
pub(crate) use phrase::{Phrase, Phrases};
pub(crate) use phrase_set::PhraseSet;
pub(crate) use pivot::Pivot;
pub(crate) use weight::{BEST_QUALITY, EdgeWeight};
#[cfg(feature = "build")]
pub(crate) use write::{KeyPart, KeysSpool, NeighbourCounter, PackedKeys};

use self::fields::Fields;
use crate::store::{Checked, Records, Sections};

/// A phrase's position in the order of keys.
pub(crate) type PhraseId = u32;

/// A pivot language's position in the index's list of them.
pub(crate) type LanguageId = u8;

/// The names of the graph's tables.
pub(crate) mod table {
    pub const PHRASES: &str = "phrases";
    pub const PHRASE_EDGES: &str = "phrase-edges";
    pub const PIVOTS: &str = "pivots";
}

/// Source phrases and the pivots they translate to.
#[derive(Clone)]
pub(crate) struct Graph {
    pub phrases: Phrases,
    phrase_edges: Records,
    pivots: Records,
}

impl Graph {
    pub fn open(sections: &Sections) -> Checked<Self> {
        Ok(Self {
            phrases: Phrases::open(sections)?,
            phrase_edges: Records::open(sections, table::PHRASE_EDGES)?,
            pivots: Records::open(sections, table::PIVOTS)?,
        })
    }

    pub fn pivot_count(&self) -> usize {
        self.pivots.len()
    }

    /// The pivots of a phrase that have another translation too.
    #[inline]
    pub fn pivots_of(&self, id: PhraseId) -> Checked<EdgeList<'_>> {
        Ok(EdgeList { rest: Fields::of(&self.phrase_edges, id)?, previous: 0 })
    }

    /// Brings the pivots that `edges` lead to into the processor's cache.
    #[inline]
    pub fn warm_pivots(&self, edges: EdgeList) {
        self.pivots.warm(edges.map(|edge| edge.to as usize));
    }

    #[inline]
    pub fn pivot(&self, id: u32) -> Checked<Pivot<'_>> {
        Pivot::read(Fields::of(&self.pivots, id)?)
    }
}
