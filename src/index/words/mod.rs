//! What is known of each source word: its form, what it means, and which words it is listed with.

mod coordination;
mod meaning;
mod morphology;
mod pair_table;
mod sample;
mod subspace;
mod topics;
mod traits;
mod translations;

pub(crate) use coordination::Coordination;
pub(crate) use meaning::{Meaning, Sketches};
pub(crate) use pair_table::{PairTable, STEP};
pub(crate) use sample::Sample;
pub(crate) use topics::{Associates, Direction, Neighbourhoods, Topic, Topics};
pub(crate) use traits::{Traits, Word};

use crate::Result;
use crate::build::read::Corpora;
use crate::lang::Vocabulary;
use crate::store::{Checked, Scratch, Sections};

/// An index's tables by source word. They are empty unless it was made by pivoting.
pub(crate) struct Words {
    pub traits: Traits,
    pub sketches: Sketches,
    pub coordination: Coordination,
}

impl Words {
    /// `sections` already holds the graph of the `corpora`.
    pub fn write(corpora: &Corpora, scratch: &Scratch, sections: &mut Sections) -> Result<()> {
        let Corpora { language, source, source_text, .. } = corpora;
        Traits::write(language, source, sections)?;
        Sketches::write(corpora, sections)?;
        let traits = Traits::open(sections, source);
        Coordination::write(source_text, source, &traits, scratch, sections)
    }

    pub fn open(sections: &Sections, vocabulary: &Vocabulary) -> Checked<Self> {
        Ok(Self {
            traits: Traits::open(sections, vocabulary),
            sketches: Sketches::open(sections),
            coordination: Coordination::open(sections)?,
        })
    }
}
