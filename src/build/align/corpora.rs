//! Gives links to the corpora that came without, and takes them from lines that are out of step.

use fearless_simd::Level;
use itertools::{Itertools, izip};

use super::verdict::seems_out_of_step;
use super::{Aligner, ParallelText, Settings};
use crate::build::read::{self, Bitext, Corpora, PivotLanguage, Warning};
use crate::index::CorpusReport;
use crate::lang::Vocabulary;
use crate::store::{Checked, Scratch};
use crate::{Progress, Result, Stage};

/// Chosen by paraphrase scores. It differs from what is best for alignment error.
const SETTINGS: Settings = Settings { threshold: 0.2, grow: true };

/// With more languages, aligning them all is one stage.
const MAX_LANGUAGES_SHOWN: usize = 4;

/// Aligns each language's corpora together, and returns all warnings about them.
pub(crate) fn link_corpora(
    corpora: &mut Corpora,
    verbatim: bool,
    scratch: &Scratch,
    progress: &dyn Progress,
) -> Result<Vec<String>> {
    let Corpora { source, pivots, reports, warnings, .. } = corpora;
    let mut languages = Vec::new();
    for language in pivots {
        let is_due = |bitext: &Bitext| {
            bitext.links.is_none() || !verbatim && seems_out_of_step(&text(bitext))
        };
        let due: Vec<_> = language.bitexts.iter().map(is_due).collect();
        languages.extend(due.contains(&true).then_some((language, due)));
    }
    let (outer, inner): (&dyn Progress, &dyn Progress) =
        if languages.len() > MAX_LANGUAGES_SHOWN { (progress, &()) } else { (&(), progress) };
    outer.stage(Stage::AligningLanguages(languages.len()), Some(languages.len() as u64));
    let mut misaligned = Vec::new();
    for (language, due) in languages {
        misaligned.extend(link(language, &due, source, reports, scratch, inner)?);
        outer.advance(1);
    }
    warnings.extend(read::summarize(&misaligned));
    Ok(std::mem::take(warnings))
}

/// Aligns the bitexts that are `due`, and returns warnings about the files that seem not to be
/// translations. A few stray lines are only noted in `reports`.
fn link(
    language: &mut PivotLanguage,
    due: &[bool],
    source: &Vocabulary,
    reports: &mut [CorpusReport],
    scratch: &Scratch,
    progress: &dyn Progress,
) -> Result<Vec<Warning>> {
    let texts = language.bitexts.iter().map(text).collect_vec();
    let words = [words(source)?, words(&language.vocabulary)?];
    let aligner = Aligner::train(&texts, [&words[0], &words[1]], Level::new(), scratch, progress)?;
    let due =
        izip!(&mut language.bitexts, &texts, due).filter(|(.., is_due)| **is_due).collect_vec();
    progress.stage(Stage::LinkingWords, Some(due.iter().map(|it| it.1.len() as u64).sum()));
    let mut misaligned = Vec::new();
    for (bitext, text, _) in due {
        let aligned = aligner.link(text, SETTINGS, scratch, progress)?;
        for verdict in &aligned.verdicts {
            let Some(row) = verdict.first_bad_row() else { continue };
            let (corpus, line) = bitext.origins.locate(row);
            if verdict.is_alarming() {
                let problem = verdict.warning(line);
                misaligned.push(Warning { path: corpus.path.clone(), line: None, problem });
            } else {
                reports[corpus.report].links = Some(verdict.note(line));
            }
        }
        bitext.links = Some(aligned.links);
    }
    Ok(misaligned)
}

fn text(Bitext { source, pivot, links, origins, .. }: &Bitext) -> ParallelText {
    let files = origins.corpora().iter().map(|corpus| corpus.rows.clone()).collect();
    ParallelText { sides: [source.clone(), pivot.clone()], files, supplied: links.clone() }
}

fn words(vocabulary: &Vocabulary) -> Checked<Vec<&str>> {
    vocabulary.ids().map(|id| vocabulary.word(id)).collect()
}
