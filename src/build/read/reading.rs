//! Reads the corpora into drafts, one pivot language after the other.

use std::cell::Cell;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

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
use crate::build::work::Work;
use crate::corpus::{Corpus, Kind, Reader, Skips};
use crate::index::CorpusReport;
use crate::{Result, Stage};

/// With more languages than this, reading them all is shown as one stage.
const MAX_STAGES: usize = 8;

/// What has been read of all languages.
pub(super) struct Reading {
    pub source: Language,
    pub pivots: Vec<PivotDraft>,
    pub reports: Vec<CorpusReport>,
    pub warnings: Vec<Warning>,
}

/// What has been read of the corpora of one pivot language. It needs nothing from the others.
#[derive(Serialize, Deserialize)]
struct LanguageReading {
    source: Language,
    pivot: PivotDraft,
    #[serde(with = "super::saved::reports")]
    reports: Vec<CorpusReport>,
    warnings: Vec<Warning>,
}

/// Judges each pair of a pivot language by the pairs before it.
struct History<'a> {
    repeats: Repeats,
    labels: LabelFilter,
    check: Check<'a>,
}

impl Reading {
    /// Reads all corpora, with a task for each language. A language without a usable pair is left
    /// out, which is an error if it was requested or if no other is left.
    pub fn run<'a>(job: Job<'a>, work: &Work) -> Result<Self> {
        // Corpora with links come first, so that of a repeated pair the linked one is kept.
        let order = |corpus: &&'a Corpus| (&corpus.pivot, corpus.kind() != Kind::LinkedText);
        let all = job.request.corpora.iter().sorted_by_key(order).collect_vec();
        let by_language = all.chunk_by(|a, b| a.pivot == b.pivot).collect_vec();
        let everything = format!("{} corpora", all.len());
        let stage = |name: &str| job.progress.stage(Stage::Reading(name), None);
        if by_language.len() > MAX_STAGES {
            stage(&everything);
        }
        let earlier_bytes = Cell::new(0);
        let read = |at: usize| {
            match by_language[at] {
                _ if by_language.len() > MAX_STAGES => {}
                [only] => stage(&only.name),
                corpora => stage(&format!("{} corpora ({})", corpora.len(), corpora[0].pivot)),
            }
            LanguageReading::run(by_language[at], earlier_bytes.get(), job)
        };
        let source = Language::new(job.request.source, job.request.verbatim);
        let mut this = Self { source, pivots: vec![], reports: vec![], warnings: vec![] };
        let names = by_language.iter().map(|corpora| task_name(corpora)).collect_vec();
        work.tasks(Stage::Reading(&everything), &names, read, |language| {
            this.add(language, job)?;
            let languages = this.pivots.iter().map(|it| &it.language).chain([&this.source]);
            earlier_bytes.set(languages.map(Language::lexicon_bytes).sum());
            Ok(())
        })?;
        match this.reports.first() {
            Some(first) if this.pivots.is_empty() => Err(first.unusable(all[0])),
            _ => Ok(this),
        }
    }

    fn add(&mut self, mut language: LanguageReading, job: Job) -> Result<()> {
        self.source.merge(language.source, job)?;
        for origin in language.pivot.groups.iter_mut().flat_map(|it| &mut it.origins.corpora) {
            origin.report += self.reports.len();
        }
        self.pivots.extend((!language.pivot.groups.is_empty()).then_some(language.pivot));
        self.reports.extend(language.reports);
        self.warnings.extend(language.warnings);
        Ok(())
    }
}

/// A worker looks for the corpora again. If it finds others, it thus knows no task of this name.
fn task_name(corpora: &[&Corpus]) -> String {
    let listed = corpora.iter().map(|it| (&it.pivot, it.kind(), it.path())).collect_vec();
    format!("read-{:016x}", xxh3_64(format!("{listed:?}").as_bytes()))
}

impl LanguageReading {
    /// `earlier_bytes` is the memory that the words of other languages take.
    fn run(corpora: &[&Corpus], earlier_bytes: usize, job: Job) -> Result<Self> {
        let (request, code) = (job.request, &corpora[0].pivot);
        let [source, language] =
            [request.source, code].map(|it| Language::new(it, request.verbatim));
        let pivot = PivotDraft { language, groups: Vec::new() };
        let mut this = Self { source, pivot, reports: Vec::new(), warnings: Vec::new() };
        let check = Check::new(request.source, code);
        let mut history = History { repeats: <_>::default(), labels: <_>::default(), check };
        for corpora in corpora.chunk_by(|a, b| a.kind() == b.kind()) {
            let mut spool = GroupSpool::new(job.scratch);
            for corpus in corpora {
                this.read_corpus(corpus, &mut history, &mut spool, earlier_bytes, job)?;
            }
            if spool.len() > 0 {
                let languages = [&mut this.source, &mut this.pivot.language];
                this.pivot.groups.push(spool.finish(corpora[0].kind(), languages)?);
            }
        }
        this.warnings = history.check.finish()?;
        if this.pivot.groups.is_empty() && corpora[0].is_requested {
            return Err(this.reports[0].unusable(corpora[0]));
        }
        Ok(this)
    }

    fn read_corpus<'a>(
        &mut self,
        corpus: &'a Corpus,
        history: &mut History<'a>,
        spool: &mut GroupSpool,
        earlier_bytes: usize,
        Job { request, scratch, progress }: Job,
    ) -> Result<()> {
        let kind = match corpus.kind() {
            _ if request.verbatim => TextKind::FinalTokens,
            Kind::LinkedText if has_final_tokens(&corpus.name) => TextKind::FinalTokens,
            Kind::Text | Kind::LinkedText => TextKind::Sentences,
            Kind::PhraseTable { .. } => TextKind::Phrases,
        };
        let languages = [&self.source, &self.pivot.language];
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
