//! Reads the corpora into drafts, one pivot language after the other.

use itertools::Itertools;

use super::batch::{Batch, Worker};
use super::check::Check;
use super::corpora::Origin;
use super::filter::{REPEATED, Repeats};
use super::group::{GroupSpool, PivotDraft};
use super::labels::{LABEL, LabelFilter};
use super::numbering::Language;
use super::request::Job;
use super::save::has_final_tokens;
use super::style::TextKind;
use super::warning::Warning;
use crate::corpus::{Corpus, Kind, Reader, Skips};
use crate::index::CorpusReport;
use crate::{Result, Stage};

/// With more languages than this, reading them all is shown as one stage.
const MAX_STAGES: usize = 8;

/// What has been read so far.
pub(super) struct Reading<'a> {
    job: Job<'a>,
    pub source: Language,
    pub pivots: Vec<PivotDraft>,
    pub reports: Vec<CorpusReport>,
    pub warnings: Vec<Warning>,
}

/// Judges each pair of a pivot language by the pairs before it.
struct History<'a> {
    repeats: Repeats,
    labels: LabelFilter,
    check: Check<'a>,
}

impl<'a> Reading<'a> {
    /// Reads all corpora. A language without a usable pair is left out, which is an error if it
    /// was requested or if no other is left.
    pub fn run(job: Job<'a>) -> Result<Self> {
        let source = Language::new(job.request.source, job.request.verbatim);
        let mut this = Self { job, source, pivots: vec![], reports: vec![], warnings: vec![] };
        // Corpora with links come first, so that of a repeated pair the linked one is kept.
        let order = |corpus: &&'a Corpus| (&corpus.pivot, corpus.kind() != Kind::LinkedText);
        let all = job.request.corpora.iter().sorted_by_key(order).collect_vec();
        let by_language = all.chunk_by(|a, b| a.pivot == b.pivot).collect_vec();
        let stage = |name: &str| job.progress.stage(Stage::Reading(name), None);
        if by_language.len() > MAX_STAGES {
            stage(&format!("{} corpora", all.len()));
        }
        for &corpora in &by_language {
            match corpora {
                _ if by_language.len() > MAX_STAGES => {}
                [only] => stage(&only.name),
                _ => stage(&format!("{} corpora ({})", corpora.len(), corpora[0].pivot)),
            }
            let first_report = this.reports.len();
            let pivot = this.read_language(corpora)?;
            if !pivot.groups.is_empty() {
                this.pivots.push(pivot);
            } else if corpora[0].is_requested {
                return Err(this.reports[first_report].unusable(corpora[0]));
            }
        }
        match this.reports.first() {
            Some(first) if this.pivots.is_empty() => Err(first.unusable(all[0])),
            _ => Ok(this),
        }
    }

    fn read_language(&mut self, corpora: &[&'a Corpus]) -> Result<PivotDraft> {
        let (request, code) = (self.job.request, &corpora[0].pivot);
        let (mut language, mut groups) = (Language::new(code, request.verbatim), Vec::new());
        let check = Check::new(request.source, code);
        let mut history = History { repeats: <_>::default(), labels: <_>::default(), check };
        for corpora in corpora.chunk_by(|a, b| a.kind() == b.kind()) {
            let mut spool = GroupSpool::new(self.job.scratch);
            for corpus in corpora {
                self.read_corpus(corpus, &language, &mut history, &mut spool)?;
            }
            if spool.len() > 0 {
                groups.push(spool.finish(corpora[0].kind(), [&mut self.source, &mut language])?);
            }
        }
        self.warnings.extend(history.check.finish()?);
        Ok(PivotDraft { language, groups })
    }

    fn read_corpus(
        &mut self,
        corpus: &'a Corpus,
        pivot: &Language,
        history: &mut History<'a>,
        spool: &mut GroupSpool,
    ) -> Result<()> {
        let Job { request, scratch, progress } = self.job;
        let kind = match corpus.kind() {
            _ if request.verbatim => TextKind::FinalTokens,
            Kind::LinkedText if has_final_tokens(&corpus.name) => TextKind::FinalTokens,
            Kind::Text | Kind::LinkedText => TextKind::Sentences,
            Kind::PhraseTable { .. } => TextKind::Phrases,
        };
        let languages = [&self.source, pivot];
        let earlier_bytes: usize = self.pivots.iter().map(|it| it.language.lexicon_bytes()).sum();
        let (start, mut skips) = (spool.len(), Skips::default());
        let worker = || Worker::new(languages, kind, corpus, request.keeps_text);
        let sink = |mut batch: Batch| {
            progress.step(batch.pairs.len() as u64)?;
            let kept = history.select(&mut batch);
            spool.append(&batch, &kept)?;
            skips.merge(&batch.skips);
            history.check.add(corpus, batch.sample);
            let lexicon_bytes: usize = languages.iter().map(|it| it.lexicon_bytes()).sum();
            scratch.require(earlier_bytes + lexicon_bytes + history.repeats.peak_bytes())
        };
        let read = match corpus.open(request.options)? {
            Reader::Pairs(reader) => reader.scan(worker, Worker::add_pair, sink)?,
            Reader::PhraseTable(reader) => reader.scan(worker, Worker::add_row, sink)?,
        };
        let (rows, report) = (start..spool.len(), self.reports.len());
        self.reports.push(CorpusReport {
            name: corpus.name.clone(),
            language: corpus.pivot.clone(),
            format: corpus.format().to_owned(),
            path: Some(corpus.path()),
            ..CorpusReport::counted(read, skips, rows.len() as u64)
        });
        let (name, file) = (corpus.name.clone(), corpus.origin.clone());
        spool.end_corpus(kind, Origin { name, path: corpus.path(), file, rows, report });
        history.check.end_corpus()
    }
}

impl History<'_> {
    /// The numbers of the pairs that are neither repeats nor labels. The others count as skipped.
    fn select(&mut self, Batch { pairs, skips, sample, .. }: &mut Batch) -> Vec<usize> {
        let is_new = |&at: &usize| pairs[at].fingerprint.is_none_or(|it| self.repeats.admit(it));
        let (mut kept, repeated): (Vec<_>, Vec<_>) = (0..pairs.len()).partition(is_new);
        repeated.into_iter().for_each(|at| skips.note(pairs[at].line, REPEATED));
        self.labels.observe(kept.iter().map(|&at| pairs[at].clues));
        for at in kept.extract_if(.., |&mut at| self.labels.rejects(pairs[at].clues)) {
            skips.note(pairs[at].line, LABEL);
            sample.faults.note(pairs[at].line, LABEL);
        }
        kept
    }
}
