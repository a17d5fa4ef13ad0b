//! Gives links to the corpora that came without.

use std::path::PathBuf;

use super::{BuildOptions, LanguageModelSource};
use crate::align::{self, Settings};
use crate::corpus::Found;
use crate::ingest::{Corpora, PivotLanguage, SaveFolder};
use crate::store::{Checked, Scratch};
use crate::text::{Vocabulary, WordId};
use crate::{Progress, Result};

/// Chosen by paraphrase scores. It differs from what is best for alignment error.
const SETTINGS: Settings = Settings { threshold: 0.2, grow: true };

/// The folder of `--save-links`, if there is one, ready to be written to.
pub(super) fn save_folder(options: &BuildOptions, found: &Found) -> Result<Option<SaveFolder>> {
    let Some(folder) = &options.save_links else { return Ok(None) };
    let model_files = match &options.language_model {
        LanguageModelSource::Train { extra_text, .. } => extra_text,
        LanguageModelSource::Arpa(path) => std::slice::from_ref(path),
        LanguageModelSource::None => &[],
    };
    let inputs = found.files().chain(model_files.iter().map(PathBuf::as_path));
    SaveFolder::prepare(folder, &options.source, options.verbatim, &found.corpora, inputs).map(Some)
}

/// The memory that [`complete`] needs.
pub(super) fn memory_needed(corpora: &Corpora) -> usize {
    let need = |language: &PivotLanguage| {
        let words = language
            .bitexts
            .iter()
            .map(|bitext| bitext.source.items().len() + bitext.pivot.items().len());
        align::memory_needed(words.sum(), [corpora.source.len(), language.vocabulary.len()])
    };
    corpora.pivots.iter().filter(|language| lacks_links(language)).map(need).max().unwrap_or(0)
}

/// Aligns each language's corpora together, and returns all warnings about them.
pub(super) fn complete(
    corpora: &mut Corpora,
    scratch: &Scratch,
    progress: &dyn Progress,
) -> Result<Vec<String>> {
    let mut warnings = std::mem::take(&mut corpora.warnings);
    for language in corpora.pivots.iter_mut().filter(|language| lacks_links(language)) {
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
            let Some(aligned) = aligned else { continue };
            warnings.extend(
                aligned.verdict.warning().map(|warning| format!("{}: {warning}", bitext.name)),
            );
            bitext.links = Some(aligned.links);
        }
    }
    Ok(warnings)
}

fn lacks_links(language: &PivotLanguage) -> bool {
    language.bitexts.iter().any(|bitext| bitext.links.is_none())
}

fn words(vocabulary: &Vocabulary) -> Checked<Vec<&str>> {
    (0..vocabulary.len() as WordId).map(|id| vocabulary.word(id)).collect()
}
