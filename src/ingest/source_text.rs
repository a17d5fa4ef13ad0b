//! The text that the language model learns from.

use hashbrown::HashSet;
use xxhash_rust::xxh3::xxh3_64;

use super::PivotLanguage;
use crate::Result;
use crate::store::{Ragged, RaggedSpool, Scratch};
use crate::text::WordId;

/// Each source sentence once, however many languages it is translated into, and then all of the
/// `monolingual` text. With `verbatim`, a corpus' own repeats stay.
pub(super) fn gather(
    pivots: &[PivotLanguage],
    monolingual: impl Iterator<Item = Ragged<WordId>>,
    verbatim: bool,
    scratch: &Scratch,
) -> Result<Ragged<WordId>> {
    let hash = |sentence: &[WordId]| xxh3_64(bytemuck::cast_slice(sentence));
    let (mut text, mut seen) = (RaggedSpool::new(scratch), HashSet::new());
    for bitext in pivots.iter().flat_map(|language| &language.bitexts) {
        for sentence in bitext.source.iter() {
            let is_new = if verbatim {
                !seen.contains(&hash(sentence))
            } else {
                seen.insert(hash(sentence))
            };
            if is_new {
                text.push(sentence)?;
            }
        }
        if verbatim {
            seen.extend(bitext.source.iter().map(hash));
        }
    }
    for sentences in monolingual {
        sentences.iter().try_for_each(|sentence| text.push(sentence))?;
    }
    text.finish()
}
