//! The corpora of each pivot language, from their files to bitexts and tables.

use itertools::{Itertools, izip};

use super::filter::Repeats;
use super::links::after_joins;
use super::numbering::{Language, Side};
use super::read::{self, Extra};
use super::{Bitext, CorpusReport, PhraseTable, PivotLanguage, Request};
use crate::corpus::Kind;
use crate::store::Scratch;
use crate::{Progress, Result};

/// A pivot language whose corpora have been read.
pub(super) struct Unnumbered {
    code: String,
    language: Language,
    /// For each of its drafts, the name of the corpus and what else that has.
    corpora: Vec<(String, Extra)>,
}

/// Reads the corpora in order of language, and adds the source side of each to `source`.
///
/// A language without a usable pair is left out. That is an error if it was requested, or if no
/// other is left.
pub(super) fn read(
    request: Request,
    source: &mut Language,
    scratch: &Scratch,
    progress: &dyn Progress,
) -> Result<(Vec<Unnumbered>, Vec<CorpusReport>)> {
    let (mut pivots, mut reports, mut first_unusable) = (Vec::new(), Vec::new(), None);
    for code in request.corpora.iter().map(|corpus| &corpus.pivot).sorted().dedup() {
        let mut inputs = request.corpora.iter().filter(|it| it.pivot == *code).collect_vec();
        // Of a pair that two corpora have, the one with links is kept.
        inputs.sort_by_key(|corpus| corpus.kind() != Kind::LinkedText);

        let mut language = Language::new(code, request.verbatim);
        let (mut repeats, mut corpora) = (Repeats::default(), Vec::new());
        let (drafts_before, reports_before) = (source.drafts.len(), reports.len());
        for corpus in &inputs {
            progress.stage(&format!("Reading {}", corpus.name), None);
            let languages = [&mut *source, &mut language];
            let (extra, report) =
                read::corpus(corpus, request.options, languages, &mut repeats, scratch, progress)?;
            corpora.push((corpus.name.clone(), extra));
            reports.push(report);
        }

        if reports[reports_before..].iter().any(|report| report.pairs_used > 0) {
            pivots.push(Unnumbered { code: code.clone(), language, corpora });
            continue;
        }
        let error = reports[reports_before].unusable(inputs[0]);
        if inputs[0].is_requested {
            return Err(error);
        }
        first_unusable.get_or_insert(error);
        source.drafts.truncate(drafts_before);
    }
    match first_unusable {
        Some(error) if pivots.is_empty() => Err(error),
        _ => Ok((pivots, reports)),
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
        for ((name, extra), pivot, source) in izip!(self.corpora, pivot_sides, source_sides) {
            match extra {
                // It had no usable pair, or earlier corpora had them all.
                _ if source.words.len() == 0 => {}
                Extra::Links(links) => {
                    let links = links.map(|links| after_joins(links, &source, &pivot, scratch));
                    let (source, pivot) = (source.words, pivot.words);
                    bitexts.push(Bitext { name, source, pivot, links: links.transpose()? });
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
