//! Learns the tables by source word, which [`crate::index::words`] reads.

mod associates;
mod classes;
mod coordination;
mod morphology;
mod neighbourhoods;
mod sample;
mod sketches;
mod subspace;
#[cfg(test)]
mod tests;
mod traits;
mod translations;

use self::sample::Sample;
use crate::build::read::Corpora;
use crate::index::words::Traits;
use crate::store::{Scratch, Sections};
use crate::{Progress, Result, Stage};

/// Adds the tables that the ranking reads. `sections` already holds the graph of the `corpora`.
pub(crate) fn describe_words(
    corpora: &Corpora,
    scratch: &Scratch,
    sections: &mut Sections,
) -> Result<()> {
    let Corpora { language, source, source_text, .. } = corpora;
    traits::write(language, source, sections)?;
    sketches::write(corpora, sections)?;
    if source_text.items().is_empty() {
        return Ok(());
    }
    coordination::write(source_text, source, &Traits::open(sections, source)?, scratch, sections)
}

/// Adds the tables by which a sentence chooses, if there is any text. It follows [`describe_words`].
pub(crate) fn learn_contexts(
    corpora: &Corpora,
    scratch: &Scratch,
    progress: &dyn Progress,
    sections: &mut Sections,
) -> Result<()> {
    let Corpora { source, source_text, .. } = corpora;
    if source_text.items().is_empty() {
        return Ok(());
    }
    progress.stage(Stage::LearningContexts, None);
    let sample = Sample::new(source_text, Sample::LARGE);
    neighbourhoods::write(sample, source, sections)?;
    associates::write(sample, source, &Traits::open(sections, source)?, scratch, sections)
}
