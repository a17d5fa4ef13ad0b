//! Gives links to the corpora that came without, and takes them from lines that are out of step.

use fearless_simd::Level;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::fingerprint::fingerprint;
use super::verdict::seems_out_of_step;
use super::{Aligned, Aligner, ParallelText, Settings};
use crate::build::read::{self, Bitext, Corpora, PivotLanguage, Warning};
use crate::build::work::Work;
use crate::lang::Vocabulary;
use crate::store::{Checked, Scratch};
use crate::{Progress, Result, Stage};

/// Chosen by paraphrase scores. It differs from what is best for alignment error.
const SETTINGS: Settings = Settings { threshold: 0.2, grow: true };

/// With more languages, aligning them all is one stage.
const MAX_LANGUAGES_SHOWN: usize = 4;

/// A pivot language that must be aligned.
#[derive(Serialize, Deserialize)]
struct Plan {
    language: usize,
    /// The bitexts that need links. The others are only learnt from.
    due: Vec<usize>,
    /// What its links are called in a work folder.
    name: String,
}

/// Aligns each language's corpora together, and returns all warnings about them.
pub(crate) fn link_corpora(
    corpora: &mut Corpora,
    verbatim: bool,
    work: &Work,
) -> Result<Vec<String>> {
    let plans = work.step("alignments", |work| plan(corpora, verbatim, work.has_folder()))?;
    let (outer, inner): (&dyn Progress, &dyn Progress) =
        if plans.len() > MAX_LANGUAGES_SHOWN { (work.progress, &()) } else { (&(), work.progress) };
    let stage = Stage::AligningLanguages(plans.len());
    outer.stage(stage, Some(plans.len() as u64));
    let (names, mut results) = (plans.iter().map(|it| it.name.clone()).collect_vec(), Vec::new());
    let align = |at| link(corpora, &plans[at], work.scratch, inner).inspect(|_| outer.advance(1));
    work.shared("links").tasks(stage, &names, align, |aligned| {
        results.extend(aligned);
        Ok(())
    })?;

    let due = plans.iter().flat_map(|plan| plan.due.iter().map(|&bitext| (plan.language, bitext)));
    let mut misaligned = Vec::new();
    for ((language, bitext), Aligned { links, verdicts }) in due.zip(results) {
        let bitext = &mut corpora.pivots[language].bitexts[bitext];
        bitext.links = Some(links);
        for verdict in verdicts {
            let Some(row) = verdict.first_bad_row() else { continue };
            let (corpus, line) = bitext.origins.locate(row);
            if verdict.is_alarming() {
                let problem = verdict.warning(line);
                misaligned.push(Warning { path: corpus.path.clone(), line: None, problem });
            } else {
                let links = &mut corpora.reports[corpus.report].links;
                *links = Some(links.take().into_iter().chain([verdict.note(line)]).join("; "));
            }
        }
    }
    Ok(corpora.warnings.drain(..).chain(read::summarize(&misaligned)).collect())
}

fn plan(corpora: &Corpora, verbatim: bool, needs_names: bool) -> Result<Vec<Plan>> {
    let mut plans = Vec::new();
    for (language, PivotLanguage { vocabulary, bitexts, .. }) in corpora.pivots.iter().enumerate() {
        let texts = bitexts.iter().map(text).collect_vec();
        let (mut due, mut name) = (Vec::new(), String::new());
        for (at, text) in texts.iter().enumerate() {
            due.extend(
                (text.supplied.is_none() || !verbatim && seems_out_of_step(text)?).then_some(at),
            );
        }
        if needs_names && !due.is_empty() {
            let words = [words(&corpora.source)?, words(vocabulary)?];
            name = format!("{:032x}", fingerprint(&texts, [&words[0], &words[1]], &due)?);
        }
        plans.extend((!due.is_empty()).then_some(Plan { language, due, name }));
    }
    Ok(plans)
}

/// The links of each bitext that is due.
fn link(
    corpora: &Corpora,
    plan: &Plan,
    scratch: &Scratch,
    progress: &dyn Progress,
) -> Result<Vec<Aligned>> {
    let language = &corpora.pivots[plan.language];
    let texts = language.bitexts.iter().map(text).collect_vec();
    let words = [words(&corpora.source)?, words(&language.vocabulary)?];
    let aligner = Aligner::train(&texts, [&words[0], &words[1]], Level::new(), scratch, progress)?;
    let due = || plan.due.iter().map(|&bitext| &texts[bitext]);
    progress.stage(Stage::LinkingWords, Some(due().map(|text| text.len() as u64).sum()));
    due().map(|text| aligner.link(text, SETTINGS, scratch, progress)).collect()
}

fn text(Bitext { source, pivot, links, origins, .. }: &Bitext) -> ParallelText {
    let files = origins.corpora().iter().map(|corpus| corpus.rows.clone()).collect();
    ParallelText { sides: [source.clone(), pivot.clone()], files, supplied: links.clone() }
}

fn words(vocabulary: &Vocabulary) -> Checked<Vec<&str>> {
    vocabulary.ids().map(|id| vocabulary.word(id)).collect()
}
