//! The corpora of each pivot language, from their files to bitexts and tables.

use itertools::{Itertools, izip};

use super::links::after_joins;
use super::numbering::{Language, Side};
use super::read::{Extra, Reading};
use super::{Bitext, CorpusReport, Doubt, PhraseTable, PivotLanguage, Request};
use crate::corpus::Kind;
use crate::store::Scratch;
use crate::{Progress, Result, Stage};

/// With more languages, reading them all is one stage.
const MAX_STAGES: usize = 8;

/// A pivot language whose corpora have been read.
pub(super) struct Unnumbered {
    code: String,
    pub language: Language,
    /// One for each of its drafts.
    pub extras: Vec<Extra>,
}

/// What reading the pivot languages has given.
#[derive(Default)]
pub(super) struct Pivots {
    pub languages: Vec<Unnumbered>,
    pub reports: Vec<CorpusReport>,
    pub doubts: Vec<Doubt>,
}

/// Reads the corpora in order of language, and adds their source sides to `source`.
///
/// A language without a usable pair is left out. That is an error if it was requested, or if no
/// other is left.
pub(super) fn read(
    request: Request,
    source: &mut Language,
    scratch: &Scratch,
    progress: &dyn Progress,
) -> Result<Pivots> {
    // Of a pair that two corpora have, the one with links is kept.
    let corpora = request.corpora.iter();
    let corpora =
        corpora.sorted_by_key(|it| (&it.pivot, it.kind() != Kind::LinkedText)).collect_vec();
    let by_language = corpora.chunk_by(|a, b| a.pivot == b.pivot).collect_vec();
    if by_language.len() > MAX_STAGES {
        progress.stage(Stage::Reading(&format!("{} corpora", corpora.len())), None);
    }
    let (mut pivots, mut first_unusable) = (Pivots::default(), None);
    for &inputs in &by_language {
        let code = &inputs[0].pivot;
        match inputs {
            _ if by_language.len() > MAX_STAGES => {}
            [only] => progress.stage(Stage::Reading(&only.name), None),
            _ => {
                progress.stage(Stage::Reading(&format!("{} corpora ({code})", inputs.len())), None)
            }
        }
        let mut reading = Reading::new(request, code, &pivots, scratch, progress);
        let (mut language, drafts_before) =
            (Language::new(code, request.verbatim), source.drafts.len());
        let by_kind = inputs.chunk_by(|a, b| a.kind() == b.kind());
        let extras =
            by_kind.map(|corpora| reading.read(corpora, [source, &mut language])).try_collect()?;
        let (reports, doubts) = reading.finish()?;

        if reports.iter().any(|report| report.pairs_used > 0) {
            pivots.languages.push(Unnumbered { code: code.clone(), language, extras });
        } else if inputs[0].is_requested {
            return Err(reports[0].unusable(inputs[0]));
        } else {
            first_unusable.get_or_insert(reports[0].unusable(inputs[0]));
            source.drafts.truncate(drafts_before);
        }
        pivots.reports.extend(reports);
        pivots.doubts.extend(doubts);
    }
    match first_unusable {
        Some(error) if pivots.languages.is_empty() => Err(error),
        _ => Ok(pivots),
    }
}

impl Unnumbered {
    /// Numbers its words, and pairs each of its sides with the next of `source_sides`.
    pub fn number(
        self,
        source_sides: impl Iterator<Item = Side>,
        scratch: &Scratch,
    ) -> Result<PivotLanguage> {
        let (vocabulary, pivot_sides) = self.language.number(scratch)?;
        let (mut bitexts, mut tables) = (Vec::new(), Vec::new());
        for (extra, pivot, source) in izip!(self.extras, pivot_sides, source_sides) {
            match extra {
                // It had no usable pair, or earlier corpora had them all.
                _ if source.words.len() == 0 => {}
                Extra::Text { links, origins } => {
                    let links = links.map(|links| after_joins(links, &source, &pivot, scratch));
                    let (source, pivot) = (source.words, pivot.words);
                    bitexts.push(Bitext { source, pivot, links: links.transpose()?, origins });
                }
                Extra::Table { rows, has_counts } => {
                    let (source, pivot) = (source.words, pivot.words);
                    tables.push(PhraseTable { source, pivot, rows, has_counts });
                }
            }
        }
        Ok(PivotLanguage { code: self.code, vocabulary, bitexts, tables })
    }
}
