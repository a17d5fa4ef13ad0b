//! How large the corpora have turned out, known before their words are numbered.

use super::numbering::Language;
use super::pivots::Unnumbered;
use super::read::Extra;
use crate::parallel::lock;

/// What the memory of the later stages depends on.
pub(crate) struct Extent {
    pub source: VocabularySize,
    pub pivots: Vec<PivotExtent>,
}

pub(crate) struct PivotExtent {
    pub vocabulary: VocabularySize,
    /// The words on both sides of its sentence pairs, if any of those lack links.
    pub words_to_align: Option<usize>,
}

/// Distinct words, and the bytes of their text.
#[derive(Clone, Copy)]
pub(crate) struct VocabularySize {
    pub words: usize,
    pub bytes: usize,
}

impl Extent {
    pub(super) fn new(source: &Language, pivots: &[Unnumbered]) -> Self {
        let mut source_drafts = source.drafts.iter();
        let extent = |pivot: &Unnumbered| {
            let (mut words, mut lacks_links) = (0, false);
            let drafts = pivot.extras.iter().zip(&pivot.language.drafts).zip(&mut source_drafts);
            for ((extra, own), source) in drafts {
                if let Extra::Text { links, .. } = extra {
                    words += own.words.items().len() + source.words.items().len();
                    lacks_links |= links.is_none() && own.words.len() > 0;
                }
            }
            let vocabulary = VocabularySize::of(&pivot.language);
            PivotExtent { vocabulary, words_to_align: lacks_links.then_some(words) }
        };
        Self { pivots: pivots.iter().map(extent).collect(), source: VocabularySize::of(source) }
    }
}

impl VocabularySize {
    fn of(language: &Language) -> Self {
        let lexicon = lock(&language.lexicon);
        Self { words: lexicon.len(), bytes: lexicon.text_len() }
    }
}
