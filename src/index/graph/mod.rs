//! How the pivot graph is stored: phrases, pivots, and the counted edges between them.
//!
//! Each kind of record has its writer and its reader side by side in one file.

mod code;
mod edges;
mod keys;
mod neighbours;
mod phrase;
mod phrase_set;
mod pivot;

pub(crate) use code::Code;
pub(crate) use edges::{BEST_QUALITY, Edge, EdgeList, EdgeWeight};
pub(crate) use keys::{KeyPart, KeyPrefix, Keys, KeysSpool};
pub(crate) use neighbours::{
    Likeness, NeighbourClass, NeighbourCounter, NeighbourProfile, Neighbours,
};
pub(crate) use phrase::Phrase;
pub(crate) use phrase_set::PhraseSet;
pub(crate) use pivot::Pivot;

use crate::store::{Checked, Records, Sections};

/// A phrase's place in the order of keys.
pub(crate) type PhraseId = u32;

/// A pivot language's place in the index's list of them.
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
    phrases: Records,
    phrase_edges: Records,
    pivots: Records,
}

impl Graph {
    pub fn open(sections: &Sections) -> Checked<Self> {
        Ok(Self {
            phrases: Records::open(sections, table::PHRASES)?,
            phrase_edges: Records::open(sections, table::PHRASE_EDGES)?,
            pivots: Records::open(sections, table::PIVOTS)?,
        })
    }

    pub fn phrase_count(&self) -> usize {
        self.phrases.len()
    }

    pub fn pivot_count(&self) -> usize {
        self.pivots.len()
    }

    #[inline]
    pub fn phrase(&self, id: PhraseId) -> Checked<Phrase<'_>> {
        Phrase::read(self.phrases.get(id as usize)?)
    }

    /// Says that these phrases are about to be read.
    #[inline]
    pub fn warm_phrases(&self, ids: impl Iterator<Item = PhraseId>) {
        self.phrases.warm(ids.map(|id| id as usize));
    }

    /// The last phrase that has the key of this one.
    pub fn last_variant(&self, mut id: PhraseId) -> Checked<PhraseId> {
        while self.phrase(id)?.has_variant {
            id += 1;
        }
        Ok(id)
    }

    /// The pivots of a phrase that have another translation too.
    #[inline]
    pub fn pivots_of(&self, id: PhraseId) -> Checked<EdgeList<'_>> {
        self.phrase_edges.get(id as usize).map(EdgeList::new)
    }

    #[inline]
    pub fn pivot(&self, id: u32) -> Checked<Pivot<'_>> {
        Pivot::read(self.pivots.get(id as usize)?)
    }
}
