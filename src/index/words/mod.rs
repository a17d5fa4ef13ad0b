//! What is known of each source word: its form, its meaning, and the words that it occurs with.

mod associates;
mod coordination;
mod neighbourhoods;
mod pair_table;
mod sketches;
mod traits;

pub(crate) use associates::{Associates, PRIOR_COUNT, Topic};
pub(crate) use coordination::Coordination;
pub(crate) use neighbourhoods::{Avoidance, Direction, Neighbourhoods, WordClass};
pub(crate) use pair_table::{Logarithm, PairEntry};
pub(crate) use sketches::{Meaning, Sketch, Sketches};
pub(crate) use traits::{Traits, Word, WordFlags};

use crate::lang::Vocabulary;
use crate::store::{Checked, Sections};

/// The names of the tables by word.
pub(crate) mod table {
    pub const TRAITS: &str = "traits";
    pub const SKETCHES: &str = "sketches";
    pub const COORDINATION: &str = "coordination";
    pub const CHANCES: &str = "coordination.chances";
    pub const TOPICS: &str = "topics";
    pub const ASSOCIATES: &str = "topics.associates";
    pub const CLASSES: &str = "neighbourhoods.classes";
    pub const AVOIDANCE: &str = "neighbourhoods";
}

/// The tables by source word of an index that was made by pivoting.
pub(crate) struct Words {
    pub traits: Traits,
    pub sketches: Sketches,
    /// `None` if the index was built from phrase tables alone.
    pub coordination: Option<Coordination>,
    /// `None` too if it was built without a language model.
    pub topics: Option<Topics>,
}

/// The tables by which a sentence chooses among a phrase's paraphrases.
///
/// The language model sees two words back, and knows only the n-grams that it has met.
pub(crate) struct Topics {
    /// These reach across the sentence, and choose the sense.
    pub associates: Associates,
    /// These generalise over classes of neighbour, and choose the part of speech.
    pub neighbourhoods: Neighbourhoods,
}

impl Words {
    pub fn open(sections: &Sections, vocabulary: &Vocabulary) -> Checked<Self> {
        Ok(Self {
            traits: Traits::open(sections, vocabulary)?,
            sketches: Sketches::open(sections),
            coordination: sections.optional(table::COORDINATION, Coordination::open)?,
            topics: sections.optional(table::TOPICS, |sections| {
                let associates = Associates::open(sections)?;
                Ok(Topics { associates, neighbourhoods: Neighbourhoods::open(sections)? })
            })?,
        })
    }
}
