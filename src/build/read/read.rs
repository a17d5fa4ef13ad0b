//! Reads the corpora of one pivot language into drafts, on all threads.

use super::check::Check;
use super::draft::{Content, DraftSpool};
use super::filter::{REPEATED, Repeats};
use super::numbering::Language;
use super::origins::{Origin, Origins};
use super::pivots::Pivots;
use super::stand_ins::{STAND_IN, StandIns};
use super::worker::{Note, Part, Worker};
use super::{CorpusReport, Doubt, Request, TableRow, save};
use crate::corpus::{Corpus, Kind, Link, Reader, Skips};
use crate::store::{Array, Ragged, RaggedSpool, Scratch, Spool};
use crate::{Progress, Result};

/// What a draft's corpora have besides their two sides.
pub(super) enum Extra {
    Text { links: Option<Ragged<Link>>, origins: Origins },
    Table { rows: Array<TableRow>, has_counts: bool },
}

/// The reading of one pivot language.
pub(super) struct Reading<'a> {
    request: Request<'a>,
    scratch: &'a Scratch,
    progress: &'a dyn Progress,
    /// The bytes that the words of earlier pivot languages take.
    earlier_words: usize,
    earlier_reports: usize,
    repeats: Repeats,
    stand_ins: StandIns,
    check: Check<'a>,
    reports: Vec<CorpusReport>,
}

impl<'a> Reading<'a> {
    pub fn new(
        request: Request<'a>,
        pivot: &str,
        earlier: &Pivots,
        scratch: &'a Scratch,
        progress: &'a dyn Progress,
    ) -> Self {
        let (repeats, stand_ins, reports) = Default::default();
        let check = Check::new(request.source, pivot);
        let earlier_words = earlier.languages.iter().map(|it| it.language.lexicon_bytes()).sum();
        let earlier_reports = earlier.reports.len();
        Self {
            request,
            scratch,
            progress,
            earlier_words,
            earlier_reports,
            repeats,
            stand_ins,
            check,
            reports,
        }
    }

    /// Reads `corpora` of one kind into one draft for the source language and one for the pivot.
    /// Later stages then cost the same however many files the text came in.
    pub fn read(&mut self, corpora: &[&'a Corpus], languages: [&mut Language; 2]) -> Result<Extra> {
        let mut output = Output::new(self.scratch);
        for corpus in corpora {
            self.read_corpus(corpus, languages.each_ref().map(|it| &**it), &mut output)?;
        }
        for (language, side) in languages.into_iter().zip(output.sides) {
            language.drafts.push(side.finish()?);
        }
        let origins = Origins { corpora: output.origins, lines: output.lines.finish()? };
        Ok(match corpora[0].kind() {
            Kind::Text => Extra::Text { links: None, origins },
            Kind::LinkedText => Extra::Text { links: Some(output.links.finish()?), origins },
            Kind::PhraseTable { has_counts } => {
                Extra::Table { rows: output.rows.finish()?, has_counts }
            }
        })
    }

    /// A report for each corpus, and the doubts about them.
    pub fn finish(self) -> Result<(Vec<CorpusReport>, Vec<Doubt>)> {
        Ok((self.reports, self.check.finish()?))
    }

    fn read_corpus(
        &mut self,
        corpus: &'a Corpus,
        languages: [&Language; 2],
        output: &mut Output,
    ) -> Result<()> {
        let content = match corpus.kind() {
            _ if self.request.verbatim => Content::Settled,
            Kind::LinkedText if save::has_settled_tokens(&corpus.name) => Content::Settled,
            Kind::Text | Kind::LinkedText => Content::Sentences,
            Kind::PhraseTable { .. } => Content::Phrases,
        };
        let worker = || Worker::new(languages, content, corpus);
        let reader = corpus.open(self.request.options)?;
        let (start, mut skips) = (output.lines.len(), Skips::default());
        let sink = |mut part: Part| {
            self.progress.advance(part.notes.len() as u64);
            let kept = self.select(&mut part);
            output.append(&part, &kept)?;
            skips.merge(&part.skips);
            self.check.add(corpus, part.sample);
            let words: usize = languages.iter().map(|language| language.lexicon_bytes()).sum();
            self.scratch.require(self.earlier_words + words + self.repeats.peak_bytes())
        };
        let reading = match reader {
            Reader::Pairs(reader) => reader.scan(worker, Worker::add_pair, sink)?,
            Reader::Rows(reader) => reader.scan(worker, Worker::add_row, sink)?,
        };

        let (rows, report) = (start..output.lines.len(), self.earlier_reports + self.reports.len());
        self.reports.push(CorpusReport::new(corpus, reading, skips, rows.len() as u64));
        output.sides.iter_mut().for_each(|side| side.end_corpus(content));
        if !rows.is_empty() {
            output.origins.push(Origin {
                name: corpus.name.clone(),
                path: corpus.path(),
                rows,
                report,
            });
        }
        self.check.end_corpus()
    }

    /// The numbers of the pairs that are neither repeats nor stand-ins. The others become skips.
    fn select(&mut self, Part { notes, skips, sample, .. }: &mut Part) -> Vec<usize> {
        let mut kept: Vec<usize> = (0..notes.len()).collect();
        kept.retain(|&at| {
            let Note { line, fingerprint, .. } = notes[at];
            let is_new = fingerprint.is_none_or(|fingerprint| self.repeats.admit(fingerprint));
            if !is_new {
                skips.note(line, REPEATED);
            }
            is_new
        });
        self.stand_ins.observe(kept.iter().map(|&at| notes[at].suspicion));
        for at in kept.extract_if(.., |&mut at| self.stand_ins.confirm(notes[at].suspicion)) {
            skips.note(notes[at].line, STAND_IN);
            sample.retract(notes[at].line, STAND_IN);
        }
        kept
    }
}

/// The pairs that have been kept so far.
struct Output {
    sides: [DraftSpool; 2],
    lines: Spool<u32>,
    links: RaggedSpool<Link>,
    rows: Spool<TableRow>,
    origins: Vec<Origin>,
}

impl Output {
    fn new(scratch: &Scratch) -> Self {
        Self {
            sides: [DraftSpool::new(scratch), DraftSpool::new(scratch)],
            lines: Spool::new(scratch),
            links: RaggedSpool::new(scratch),
            rows: Spool::new(scratch),
            origins: Vec::new(),
        }
    }

    fn append(&mut self, part: &Part, kept: &[usize]) -> Result<()> {
        for (spool, side) in self.sides.iter_mut().zip(&part.sides) {
            spool.append(side, kept.iter().copied())?;
        }
        for &at in kept {
            self.lines.push(part.notes[at].line.try_into().unwrap_or(u32::MAX))?;
        }
        if part.links.len() > 0 {
            kept.iter().try_for_each(|&at| self.links.push(&part.links[at]))?;
        }
        self.rows.extend(&part.rows)
    }
}
