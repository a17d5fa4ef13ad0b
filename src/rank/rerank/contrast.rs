//! Asks the model for a word's opposites and siblings, which fit a sentence as well as the word does.
//!
//! They are what it expects after "whether small or" (a pattern of Lin et al. 2003).

use crate::index::Tables;
use crate::index::graph::PhraseId;
use crate::model::{Blank, Filling};
use crate::store::Checked;

/// The likeliest words that are looked at.
const DEPTH: usize = 8;

/// Most opposites reach this ln p, and few synonyms do.
const MIN_LIKELIHOOD: f32 = -3.5;

/// A word, and the language's pattern around it.
pub(super) struct Contrast {
    word: String,
    before: String,
    after: &'static str,
}

impl Contrast {
    /// `None` if the language has no such pattern.
    pub fn new(tables: &Tables, word: PhraseId) -> Checked<Option<Self>> {
        let Some([opening, between, after]) = tables.phrasebook.profile.contrast else {
            return Ok(None);
        };
        let word = tables.phrasebook.text(word)?;
        Ok(Some(Self { before: [opening, &word, between].concat(), word, after }))
    }

    pub fn blank(&self) -> Blank<'_> {
        let Self { word, before, after } = self;
        Blank { before, text: word, after, candidates: vec![], proposals: DEPTH, is_primed: false }
    }
}

/// Whether the `filling` of a [`Contrast`] sets `text` against its word.
pub(super) fn is_opposite(filling: &Filling, text: &str) -> bool {
    let mut likely = filling.proposals.iter().filter(|(_, it)| it.mean > MIN_LIKELIHOOD);
    likely.any(|(word, _)| word.to_lowercase() == text.to_lowercase())
}
