//! Gives links to the corpora that came without.

use std::path::PathBuf;

use super::{BuildOptions, LanguageModelSource};
use crate::align::{self, Settings};
use crate::corpus::Found;
use crate::ingest::{self, Bitext, Corpora, CorpusReport, Doubt, PivotLanguage, SaveFolder};
use crate::store::{Checked, Scratch};
use crate::text::{Vocabulary, WordId};
use crate::{Progress, Result};

/// Chosen by paraphrase scores. It differs from what is best for alignment error.
const SETTINGS: Settings = Settings { threshold: 0.2, grow: true };

/// With more languages, aligning them all is one stage.
const MAX_LANGUAGES_SHOWN: usize = 4;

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

/// Aligns each language's corpora together, and returns all warnings about them.
pub(super) fn complete(
    corpora: &mut Corpora,
    scratch: &Scratch,
    progress: &dyn Progress,
) -> Result<Vec<String>> {
    let Corpora { source, pivots, reports, warnings, .. } = corpora;
    let languages: Vec<_> = pivots.iter_mut().filter(|language| lacks_links(language)).collect();
    let (outer, inner): (&dyn Progress, &dyn Progress) =
        if languages.len() > MAX_LANGUAGES_SHOWN { (progress, &()) } else { (&(), progress) };
    outer.stage(&format!("Aligning {} languages", languages.len()), Some(languages.len() as u64));
    let mut doubts = Vec::new();
    for language in languages {
        doubts.extend(link(language, source, reports, scratch, inner)?);
        outer.advance(1);
    }
    warnings.extend(ingest::warnings(&doubts));
    Ok(std::mem::take(warnings))
}

/// Returns doubts about the lines that seem not to be translations. Strays go into `reports`.
fn link(
    language: &mut PivotLanguage,
    source: &Vocabulary,
    reports: &mut [CorpusReport],
    scratch: &Scratch,
    progress: &dyn Progress,
) -> Result<Vec<Doubt>> {
    let rows =
        |bitext: &Bitext| bitext.origins.corpora().iter().map(|it| it.rows.clone()).collect();
    let files: Vec<Vec<_>> = language.bitexts.iter().map(rows).collect();
    let texts = language.bitexts.iter().zip(&files).map(|(bitext, files)| align::Corpus {
        source: &bitext.source,
        pivot: &bitext.pivot,
        files,
        needs_links: bitext.links.is_none(),
    });
    let texts: Vec<_> = texts.collect();
    let words = [words(source)?, words(&language.vocabulary)?];
    let results = align::align(&texts, [&words[0], &words[1]], SETTINGS, scratch, progress)?;
    let mut doubts = Vec::new();
    for (bitext, aligned) in language.bitexts.iter_mut().zip(results) {
        let Some(aligned) = aligned else { continue };
        for verdict in &aligned.verdicts {
            let Some(row) = verdict.first_bad_row() else { continue };
            let (corpus, line) = bitext.origins.locate(row);
            if verdict.is_alarming() {
                let problem = verdict.warning(line);
                doubts.push(Doubt { path: corpus.path.clone(), line: None, problem });
            } else {
                reports[corpus.report].links = Some(verdict.note(line));
            }
        }
        bitext.links = Some(aligned.links);
    }
    Ok(doubts)
}

fn lacks_links(language: &PivotLanguage) -> bool {
    language.bitexts.iter().any(|bitext| bitext.links.is_none())
}

fn words(vocabulary: &Vocabulary) -> Checked<Vec<&str>> {
    (0..vocabulary.len() as WordId).map(|id| vocabulary.word(id)).collect()
}
