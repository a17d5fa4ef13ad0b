//! Which word numbers the corpora hold: tokenised, filtered, and in their usual spelling.
//!
//! Reading leaves each side of a language's corpora as a draft in provisional numbers. Once all drafts of a
//! language are in, they are the evidence for its compounds and capitals, and are renumbered.

mod casing;
mod check;
mod compounds;
mod doubts;
mod draft;
mod extent;
mod filter;
mod habits;
mod links;
mod mending;
mod numbering;
mod origins;
mod pivots;
mod places;
mod read;
mod report;
mod save;
mod source_text;
mod stand_ins;
#[cfg(test)]
mod tests;
mod worker;

use std::path::PathBuf;

use bytemuck::{Pod, Zeroable};
use itertools::Itertools;

pub(crate) use self::doubts::{Doubt, warnings};
pub(crate) use self::extent::{Extent, PivotExtent, VocabularySize};
use self::numbering::Language;
use self::origins::Origins;
use self::pivots::Pivots;
pub(crate) use self::save::SaveFolder;
use crate::corpus::{Corpus, Link, ReadOptions};
use crate::index::CorpusReport;
use crate::lang::{Vocabulary, WordId};
use crate::store::{Array, Ragged, Scratch};
use crate::{Progress, Result, Stage};

/// What to read, and how.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub corpora: &'a [Corpus],
    pub options: &'a ReadOptions,
    /// The code of the source language.
    pub source: &'a str,
    pub verbatim: bool,
    /// Files of source-language text for the language model, a sentence a line.
    pub monolingual: &'a [PathBuf],
}

/// Everything that a build learns from, as word numbers.
pub(crate) struct Corpora {
    /// The code of the source language.
    pub language: String,
    pub source: Vocabulary,
    /// In order of code.
    pub pivots: Vec<PivotLanguage>,
    /// The source sentences without repeats, then the monolingual text.
    pub source_text: Ragged<WordId>,
    pub reports: Vec<CorpusReport>,
    /// Doubts about the corpora, a sentence each.
    pub warnings: Vec<String>,
}

/// The corpora that pair the source language with one other.
pub(crate) struct PivotLanguage {
    pub code: String,
    pub vocabulary: Vocabulary,
    pub bitexts: Vec<Bitext>,
    pub tables: Vec<PhraseTable>,
}

/// The sentence pairs of corpora that all came with links, or all without. No sentence is empty,
/// and its positions fit a [`Link`].
#[derive(Clone)]
pub(crate) struct Bitext {
    pub source: Ragged<WordId>,
    pub pivot: Ragged<WordId>,
    /// Each pair's links, sorted and distinct, if it has any yet.
    pub links: Option<Ragged<Link>>,
    pub origins: Origins,
}

impl Bitext {
    #[cfg(test)]
    pub fn linked(links: Ragged<Link>, source: Ragged<WordId>, pivot: Ragged<WordId>) -> Self {
        let origins = Origins { corpora: Vec::new(), lines: Vec::new().into() };
        Self { source, pivot, links: Some(links), origins }
    }
}

/// Phrase pairs that another tool has extracted, a row each.
#[derive(Clone)]
pub(crate) struct PhraseTable {
    pub source: Ragged<WordId>,
    pub pivot: Ragged<WordId>,
    pub rows: Array<TableRow>,
    pub has_counts: bool,
}

/// What a phrase table says of one pair.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub(crate) struct TableRow {
    /// A hash of the source phrase as the table wrote it, so that its stated total counts once
    /// even where normalising makes several phrases one.
    pub source_origin: u64,
    /// The same for the pivot phrase.
    pub pivot_origin: u64,
    /// c(e,f), c(e) and c(f); or without counts p(f|e), p(e|f) and 0.
    pub evidence: [f32; 3],
    pub padding: u32,
}

/// Reads everything that `request` names, on all threads.
///
/// A corpus without a usable pair is only reported, unless that leaves a requested language, or
/// the whole build, with none. Before words are numbered, `admit` may refuse corpora of that extent.
pub(crate) fn ingest(
    request: Request,
    scratch: &Scratch,
    progress: &dyn Progress,
    admit: impl FnOnce(&Extent) -> Result<()>,
) -> Result<Corpora> {
    let mut source = Language::new(request.source, request.verbatim);
    let Pivots { languages: pivots, mut reports, doubts } =
        pivots::read(request, &mut source, scratch, progress)?;
    for path in request.monolingual {
        progress.stage(Stage::Reading("monolingual text"), None);
        reports.push(source_text::read_monolingual(path, request, &mut source, scratch, progress)?);
    }

    admit(&Extent::new(&source, &pivots))?;

    progress.stage(Stage::NumberingWords, None);
    let (source, source_sides) = source.number(scratch)?;
    let mut source_sides = source_sides.into_iter();
    let pivots = pivots.into_iter().map(|pivot| pivot.number(&mut source_sides, scratch));
    let pivots: Vec<_> = pivots.try_collect()?;
    let monolingual = source_sides.map(|side| side.words);
    let source_text = source_text::gather(&pivots, monolingual, request.verbatim, scratch)?;
    let (language, warnings) = (request.source.into(), warnings(&doubts));
    Ok(Corpora { language, source, pivots, source_text, reports, warnings })
}
