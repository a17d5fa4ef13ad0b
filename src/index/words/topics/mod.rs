//! What company each word keeps, so that a sentence can choose among a phrase's paraphrases.
//!
//! The language model sees two words back, and knows only the n-grams that it has met. [`Associates`]
//! reach across the sentence and choose the sense. [`Neighbourhoods`] generalise over kinds of
//! neighbour and choose the part of speech.

mod associates;
mod classes;
mod neighbourhoods;
#[cfg(test)]
mod tests;

pub(crate) use self::associates::{Associates, Topic};
pub(crate) use self::neighbourhoods::{Direction, Neighbourhoods};
use crate::build::read::Corpora;
use crate::index::words::{Sample, Traits};
use crate::lang::{Vocabulary, WordId};
use crate::store::{Checked, Ragged, Scratch, Sections};
use crate::{Progress, Result, Stage};

/// Added to an observed and an expected count before they are compared, so that chance says little.
const PRIOR_COUNT: f32 = 2.0;

/// An index's tables of company.
pub(crate) struct Topics {
    pub associates: Associates,
    pub neighbourhoods: Neighbourhoods,
}

impl Topics {
    /// Learns from the source text, if there is any. `sections` already holds the words' traits.
    pub fn write(
        corpora: &Corpora,
        scratch: &Scratch,
        progress: &dyn Progress,
        sections: &mut Sections,
    ) -> Result<()> {
        if corpora.source_text.items().is_empty() {
            return Ok(());
        }
        progress.stage(Stage::LearningContexts, None);
        Self::learn(&corpora.source_text, &corpora.source, scratch, sections)
    }

    pub fn open(sections: &Sections) -> Checked<Option<Self>> {
        let open = || {
            let associates = Associates::open(sections)?;
            Ok(Self { associates, neighbourhoods: Neighbourhoods::open(sections)? })
        };
        sections.contains(associates::TOPICS).then(open).transpose()
    }

    fn learn(
        text: &Ragged<WordId>,
        vocabulary: &Vocabulary,
        scratch: &Scratch,
        sections: &mut Sections,
    ) -> Result<()> {
        let sample = Sample::new(text, Sample::LARGE);
        Neighbourhoods::write(sample, vocabulary, sections)?;
        Associates::write(
            sample,
            vocabulary,
            &Traits::open(sections, vocabulary),
            scratch,
            sections,
        )
    }
}
