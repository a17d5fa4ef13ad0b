//! How large the corpora are, which is known before their words are numbered.

use serde::{Deserialize, Serialize};

use super::group::PivotDraft;
use super::numbering::Language;
use crate::corpus::Kind;

/// What the memory of the later stages depends on.
#[derive(Serialize, Deserialize)]
pub(crate) struct Sizes {
    pub source: VocabularySize,
    pub pivots: Vec<PivotSizes>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct PivotSizes {
    pub vocabulary: VocabularySize,
    /// The words on both sides of its sentence pairs, if any of those lack links.
    pub words_to_align: Option<usize>,
}

/// Distinct words, and the bytes of their text.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct VocabularySize {
    pub words: usize,
    pub bytes: usize,
}

impl Sizes {
    pub(super) fn new(source: &Language, pivots: &[PivotDraft]) -> Self {
        let vocabulary = |language: &Language| {
            let lexicon = language.lexicon.read();
            VocabularySize { words: lexicon.len(), bytes: lexicon.text_len() }
        };
        let sizes = |PivotDraft { language, groups }: &PivotDraft| {
            let texts = groups.iter().filter(|it| !matches!(it.kind, Kind::PhraseTable { .. }));
            let lacks_links = groups.iter().any(|group| group.kind == Kind::Text);
            let words_to_align = lacks_links.then(|| texts.map(|group| group.tokens).sum());
            PivotSizes { vocabulary: vocabulary(language), words_to_align }
        };
        Self { source: vocabulary(source), pivots: pivots.iter().map(sizes).collect() }
    }
}
