//! Reads a corpus into drafts, on all threads.

use xxhash_rust::xxh3::xxh3_64;

use super::draft::{Content, DraftPart, DraftSpool};
use super::filter::{Fingerprint, Judge, REPEATED, Repeats};
use super::links::LinkCarrier;
use super::numbering::Language;
use super::{CorpusReport, TableRow, save};
use crate::corpus::{Corpus, Kind, Limit, Link, Pair, ReadOptions, Reader, Row, Skips, Weight};
use crate::store::{Array, Ragged, RaggedSpool, Scratch, Spool};
use crate::text::{LexiconCache, Rows, Tokenizer, Tokens};
use crate::{Progress, Result};

/// What a corpus has besides its two sides.
pub(super) enum Extra {
    Links(Option<Ragged<Link>>),
    Table { rows: Array<TableRow>, has_counts: bool },
}

/// Adds a draft to the source language and one to the pivot.
pub(super) fn corpus(
    corpus: &Corpus,
    options: &ReadOptions,
    languages: [&mut Language; 2],
    repeats: &mut Repeats,
    scratch: &Scratch,
    progress: &dyn Progress,
) -> Result<(Extra, CorpusReport)> {
    let kind = corpus.kind();
    let content = match kind {
        _ if languages[0].tokenizer.is_verbatim() => Content::Settled,
        Kind::LinkedText if save::has_settled_tokens(&corpus.name) => Content::Settled,
        Kind::Text | Kind::LinkedText => Content::Sentences,
        Kind::PhraseTable { .. } => Content::Phrases,
    };
    let worker = || Worker {
        sides: languages.each_ref().map(|language| SideReader::new(language, content)),
        limit: if kind == Kind::Text { Limit::TO_ALIGN } else { Limit::WITH_LINKS },
        judge: Judge::default(),
        carrier: LinkCarrier::default(),
    };
    let mut output = Output::new(scratch);
    let sink = |part: Part| {
        progress.advance(part.sides[0].len() as u64);
        output.append(&part, repeats)
    };
    let reading = match corpus.open(options)? {
        Reader::Pairs(reader) => reader.scan(worker, Worker::add_pair, sink)?,
        Reader::Rows(reader) => reader.scan(worker, Worker::add_row, sink)?,
    };
    let report = CorpusReport::new(corpus, reading, output.skips, output.used);
    for (language, side) in languages.into_iter().zip(output.sides) {
        language.drafts.push(side.finish(content)?);
    }
    let extra = match kind {
        Kind::Text => Extra::Links(None),
        Kind::LinkedText => Extra::Links(Some(output.links.finish()?)),
        Kind::PhraseTable { has_counts } => {
            Extra::Table { rows: output.rows.finish()?, has_counts }
        }
    };
    Ok((extra, report))
}

/// One thread's means to read one language.
pub(super) struct SideReader<'a> {
    tokenizer: Tokenizer,
    /// The tokeniser that cuts this text, which is verbatim for one whose tokens are settled.
    cutter: Tokenizer,
    pub tokens: Tokens,
    lexicon: LexiconCache<'a>,
}

impl<'a> SideReader<'a> {
    pub fn new(language: &'a Language, content: Content) -> Self {
        let tokenizer = language.tokenizer;
        let cutter = if content == Content::Settled { Tokenizer::VERBATIM } else { tokenizer };
        Self {
            tokenizer,
            cutter,
            tokens: Tokens::default(),
            lexicon: LexiconCache::new(&language.lexicon),
        }
    }

    pub fn tokenize(&mut self, text: &str) {
        self.cutter.tokenize(text, &mut self.tokens);
    }

    pub fn keep(&mut self, part: &mut DraftPart) {
        part.push(&self.tokens, &mut self.lexicon);
    }
}

/// The usable pairs of one batch.
#[derive(Default)]
struct Part {
    sides: [DraftPart; 2],
    /// A row for each pair, if the corpus has links.
    links: Rows<Link>,
    /// One for each pair, if the corpus is a phrase table.
    rows: Vec<TableRow>,
    /// With its line, one for each pair if repeats are to be skipped.
    fingerprints: Vec<(u64, Fingerprint)>,
    skips: Skips,
}

struct Worker<'a> {
    sides: [SideReader<'a>; 2],
    limit: Limit,
    judge: Judge,
    carrier: LinkCarrier,
}

impl Worker<'_> {
    /// A line that has no pair has been counted by the reader.
    fn add_pair(&mut self, line: u64, pair: Result<Pair, &'static str>, part: &mut Part) {
        if let Ok(pair) = pair
            && let Err(reason) = self.try_pair(line, pair, part)
        {
            part.skips.note(line, reason);
        }
    }

    fn try_pair(&mut self, line: u64, pair: Pair, part: &mut Part) -> Result<(), &'static str> {
        self.tokenize([pair.source, pair.pivot])?;
        let [source, pivot] = &self.sides;
        if !source.tokenizer.is_verbatim() {
            let sides = [source, pivot].map(|side| (side.tokenizer, &side.tokens));
            part.fingerprints.push((line, self.judge.examine(sides)?));
        }
        if let Some(links) = pair.links {
            part.links
                .push(self.carrier.carry(links, &source.tokens, &pivot.tokens).iter().copied());
        }
        self.keep(part);
        Ok(())
    }

    fn add_row(&mut self, line: u64, row: Row, part: &mut Part) {
        match self.tokenize([row.source, row.pivot]) {
            Ok(()) => {
                part.rows.push(table_row(row));
                self.keep(part);
            }
            Err(reason) => part.skips.note(line, reason),
        }
    }

    /// The error is a reason to skip the pair.
    fn tokenize(&mut self, texts: [&str; 2]) -> Result<(), &'static str> {
        for (side, text) in self.sides.iter_mut().zip(texts) {
            side.tokenize(text);
            self.limit.check(side.tokens.len())?;
        }
        Ok(())
    }

    fn keep(&mut self, part: &mut Part) {
        for (side, part) in self.sides.iter_mut().zip(&mut part.sides) {
            side.keep(part);
        }
    }
}

fn table_row(row: Row) -> TableRow {
    let evidence = match row.weight {
        Weight::Counts { joint, source, pivot } => [joint, source, pivot],
        Weight::Probabilities { pivot_given_source, source_given_pivot } => {
            [pivot_given_source, source_given_pivot, 0.0]
        }
    };
    TableRow {
        source_origin: xxh3_64(row.written[0].as_bytes()),
        pivot_origin: xxh3_64(row.written[1].as_bytes()),
        evidence: evidence.map(|value| value as f32),
        padding: 0,
    }
}

/// The pairs that have been kept so far.
struct Output {
    sides: [DraftSpool; 2],
    links: RaggedSpool<Link>,
    rows: Spool<TableRow>,
    skips: Skips,
    used: u64,
}

impl Output {
    fn new(scratch: &Scratch) -> Self {
        Self {
            sides: [DraftSpool::new(scratch), DraftSpool::new(scratch)],
            links: RaggedSpool::new(scratch),
            rows: Spool::new(scratch),
            skips: Skips::default(),
            used: 0,
        }
    }

    fn append(&mut self, part: &Part, repeats: &mut Repeats) -> Result<()> {
        self.skips.merge(&part.skips);
        let mut kept: Vec<usize> = (0..part.sides[0].len()).collect();
        kept.retain(|&at| match part.fingerprints.get(at) {
            Some(&(line, fingerprint)) if !repeats.admit(fingerprint) => {
                self.skips.note(line, REPEATED);
                false
            }
            _ => true,
        });
        self.used += kept.len() as u64;
        for (spool, side) in self.sides.iter_mut().zip(&part.sides) {
            spool.append(side, kept.iter().copied())?;
        }
        if part.links.len() > 0 {
            kept.iter().try_for_each(|&at| self.links.push(part.links.row(at)))?;
        }
        self.rows.extend(&part.rows)
    }
}
