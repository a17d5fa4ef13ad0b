//! Reads a corpus into drafts, on all threads.

use std::path::Path;

use xxhash_rust::xxh3::xxh3_64;

use super::draft::{Content, DraftPart, DraftSpool};
use super::filter::{EMPTY, Fingerprint, Judge, Limit, REPEATED, Repeats};
use super::lexicon::LexiconCache;
use super::links::LinkCarrier;
use super::numbering::Language;
use super::rows::Rows;
use super::{CorpusReport, Request, TableRow, save};
use crate::corpus::{
    BadLines, Corpus, Kind, LineBlock, LineReader, Link, Pair, ReadOptions, Reader, Row, Skips,
    Weight,
};
use crate::parallel::map_in_order;
use crate::store::{Array, Ragged, RaggedSpool, Scratch, Spool};
use crate::text::{Tokenizer, Tokens};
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

/// Adds a draft of the lines of a text file that are not blank.
pub(super) fn monolingual(
    path: &Path,
    request: Request,
    language: &mut Language,
    scratch: &Scratch,
    progress: &dyn Progress,
) -> Result<CorpusReport> {
    let content = if request.verbatim { Content::Settled } else { Content::Sentences };
    let mut lines = LineReader::open(path, request.options.encoding)?;
    let read = |side: &mut SideReader, block: Result<LineBlock>| {
        let (mut part, mut bad_lines, mut blanks) = <(DraftPart, BadLines, Skips)>::default();
        for (number, line) in block?.lines() {
            let Some(line) = bad_lines.admit(number, line) else { continue };
            side.tokenize(line);
            if side.tokens.is_empty() {
                blanks.note(number, EMPTY);
            } else {
                side.keep(&mut part);
            }
        }
        Ok((part, bad_lines, blanks))
    };
    let mut spool = DraftSpool::new(scratch);
    let (mut bad_lines, mut blanks, mut used) = <(BadLines, Skips, u64)>::default();
    map_in_order(
        lines.blocks(),
        || SideReader::new(language, content),
        read,
        |(part, bad, blank)| {
            progress.advance(part.len() as u64);
            used += part.len() as u64;
            bad_lines.merge(&bad);
            blanks.merge(&blank);
            spool.append(&part, 0..part.len())
        },
    )?;
    let reading = bad_lines.report(path)?;
    language.drafts.push(spool.finish(content)?);
    Ok(CorpusReport::monolingual(path, request.source, reading, blanks, used))
}

/// One thread's means to read one language.
struct SideReader<'a> {
    tokenizer: Tokenizer,
    /// The tokeniser that cuts this text, which is verbatim for one whose tokens are settled.
    cutter: Tokenizer,
    tokens: Tokens,
    lexicon: LexiconCache<'a>,
}

impl<'a> SideReader<'a> {
    fn new(language: &'a Language, content: Content) -> Self {
        let tokenizer = language.tokenizer;
        let cutter = if content == Content::Settled { Tokenizer::VERBATIM } else { tokenizer };
        Self {
            tokenizer,
            cutter,
            tokens: Tokens::default(),
            lexicon: LexiconCache::new(&language.lexicon),
        }
    }

    fn tokenize(&mut self, text: &str) {
        self.cutter.tokenize(text, &mut self.tokens);
    }

    fn keep(&mut self, part: &mut DraftPart) {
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
        source_origin: xxh3_64(row.source.as_bytes()),
        pivot_origin: xxh3_64(row.pivot.as_bytes()),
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
