//! Gives links to the corpora that came without.

use crate::align::{self, Settings};
use crate::ingest::Corpora;
use crate::store::{Checked, Scratch};
use crate::text::{Vocabulary, WordId};
use crate::{Progress, Result};

/// Chosen by paraphrase scores. It differs from what is best for alignment error.
const SETTINGS: Settings = Settings { threshold: 0.35, grow: true };

/// Aligns each language's corpora together, and returns warnings about them.
pub(super) fn complete(
    corpora: &mut Corpora,
    scratch: &Scratch,
    progress: &dyn Progress,
) -> Result<Vec<String>> {
    let warnings = Vec::new();
    for language in &mut corpora.pivots {
        if language.bitexts.iter().all(|bitext| bitext.links.is_some()) {
            continue;
        }
        let texts = language.bitexts.iter().map(|bitext| align::Corpus {
            source: &bitext.source,
            pivot: &bitext.pivot,
            needs_links: bitext.links.is_none(),
        });
        let words = [words(&corpora.source)?, words(&language.vocabulary)?];
        let results = align::align(
            &texts.collect::<Vec<_>>(),
            [&words[0], &words[1]],
            SETTINGS,
            scratch,
            progress,
        )?;
        for (bitext, aligned) in language.bitexts.iter_mut().zip(results) {
            if let Some(aligned) = aligned {
                bitext.links = Some(aligned.links);
            }
        }
    }
    Ok(warnings)
}

fn words(vocabulary: &Vocabulary) -> Checked<Vec<&str>> {
    (0..vocabulary.len() as WordId).map(|id| vocabulary.word(id)).collect()
}
