//! Reads the corpora as word numbers: tokenised, filtered and truecased.
//!
//! Reading gives each word a provisional number, and each side of the text becomes a *draft*. Once
//! all drafts of a language are in, they decide its compounds and capitals, and are renumbered.

mod batch;
mod casing;
mod check;
mod compounds;
mod corpora;
mod draft;
mod filter;
mod group;
mod labels;
mod links;
mod numbering;
mod reading;
mod repair;
mod report;
mod request;
mod save;
mod saved;
mod sizes;
mod source_text;
mod style;
#[cfg(test)]
mod tests;
mod warning;

use itertools::Itertools;

pub(crate) use self::corpora::{
    Bitext, Corpora, PhraseTable, PivotLanguage, TableRow, WrittenPair,
};
use self::reading::Reading;
use self::request::Job;
pub(crate) use self::request::Request;
pub(crate) use self::save::SaveFolder;
pub(crate) use self::sizes::{PivotSizes, Sizes, VocabularySize};
pub(crate) use self::warning::{Warning, summarize};
use super::work::Work;
use crate::{Result, Stage};

/// Reads everything that `request` names, on all threads.
///
/// A corpus without a usable pair is only reported, unless that leaves a requested language, or
/// the whole build, with none. Before words are numbered, `admit` may refuse corpora as too large.
pub(crate) fn ingest(
    request: Request,
    work: &Work,
    admit: impl FnOnce(&Sizes) -> Result<()>,
) -> Result<(Corpora, Sizes)> {
    let &Work { scratch, progress, .. } = work;
    let job = Job { request, scratch, progress };
    let Reading { mut source, pivots, mut reports, warnings } = Reading::run(job, work)?;
    for path in request.monolingual {
        progress.stage(Stage::Reading("monolingual text"), None);
        reports.push(source_text::read_monolingual(path, &mut source, job)?);
    }
    let sizes = Sizes::new(&source, &pivots);
    admit(&sizes)?;

    progress.stage(Stage::NumberingWords, None);
    let (source, mut source_texts) = source.number(job)?;
    let pivots: Vec<_> =
        pivots.into_iter().map(|pivot| pivot.number(&mut source_texts, job)).try_collect()?;
    let source_text = source_text::gather(&pivots, source_texts.map(|text| text.words), job)?;
    let (language, warnings) = (request.source.into(), summarize(&warnings));
    Ok((Corpora { language, source, pivots, source_text, reports, warnings }, sizes))
}
