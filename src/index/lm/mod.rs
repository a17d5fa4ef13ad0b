//! How likely a sentence is: an n-gram model, trained here or imported, and read in place.

pub(crate) mod layout;
mod lookup;
mod score;

use bytemuck::{Pod, Zeroable};

pub use score::Likelihood;
pub(crate) use score::{State, Step, Substitution};

use crate::lang::{Vocabulary, WordId};
use crate::store::{Checked, Damaged, Sections};
use layout::{HEADER, Header, Slots, WORD_LIST};

/// The highest order that an imported model may have.
pub(crate) const MAX_ORDER: usize = 10;

/// A word as a model numbers it: three of its own, then those of a vocabulary.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
pub(crate) struct Word(pub u32);

impl Word {
    /// Any word that the model has not seen.
    pub const UNKNOWN: Self = Self(0);
    pub const BEGIN: Self = Self(1);
    /// The end of a sentence.
    pub const END: Self = Self(2);
    pub const RESERVED: usize = 3;
    /// Marks a slot that holds no n-gram. Stored, it is the greatest number that its field holds.
    pub const VACANT: Self = Self(u32::MAX);

    #[inline]
    pub fn ordinary(id: WordId) -> Self {
        Self(id.rank().saturating_add(Self::RESERVED as u32))
    }

    pub fn is_reserved(self) -> bool {
        self.index() < Self::RESERVED
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// An index's language model. It is immutable, and cheap to clone.
#[derive(Clone)]
pub(crate) struct LanguageModel {
    /// Indexed by word.
    unigrams: Slots,
    /// The tables of each order, from the bigrams up.
    ngrams: Vec<Slots>,
    /// An imported model's words. A trained one has the index's.
    word_list: Option<Vocabulary>,
    /// The probability of the least likely known word.
    rarest: f64,
}

impl LanguageModel {
    /// The model in `sections`, if they have one. Reads no n-gram yet.
    pub fn open(sections: &Sections) -> Checked<Option<Self>> {
        if !sections.contains(HEADER) {
            return Ok(None);
        }
        let Header { order, imported, rarest } = sections.get(HEADER)?.item(0)?;
        let order = order as usize;
        if !(1..=MAX_ORDER).contains(&order) || imported > 1 || rarest <= 0.0 {
            return Err(Damaged);
        }
        let slots = |len| Slots::open(sections, len, len == order);
        Ok(Some(Self {
            unigrams: slots(1)?,
            ngrams: (2..=order).map(slots).collect::<Checked<_>>()?,
            word_list: (imported == 1)
                .then(|| Vocabulary::open(sections, WORD_LIST))
                .transpose()?,
            rarest: rarest.into(),
        }))
    }

    /// The most words in one of its n-grams.
    pub fn order(&self) -> usize {
        self.ngrams.len() + 1
    }

    /// Whether it came from an ARPA file.
    pub fn is_imported(&self) -> bool {
        self.word_list.is_some()
    }
}
