//! Shares the entries among threads, and joins what they write.

use std::io::Write;
use std::sync::Mutex;

use super::layout::Layout;
use super::meteor::Meteor;
use super::options::{DumpFormat, DumpOptions};
use super::parquet::ParquetRows;
use super::ppdb::Ppdb;
use super::sink::{Sink, Wrapper};
use super::solr::{Solr, StopWords};
use crate::corpus::{BadLines, LineReader, Skipped};
use crate::export::answers::AnswerFormat;
use crate::export::lines::phrases_per_task;
use crate::parallel::{chunks, lock, try_map_in_order};
use crate::{Entries, EntryOptions, Error, Index, Progress, Result, Stage};

/// What a dump wrote.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct DumpReport {
    /// The phrases that have a paraphrase in it.
    pub phrases: u64,
    /// Their paraphrases.
    pub paraphrases: u64,
    /// The rows that a query would show, and that are too unlikely for a dump by default.
    /// See [`DumpOptions::DEFAULT_MIN_SCORE`].
    pub held_back: u64,
    /// The lines of [`DumpOptions::phrases`] that name no phrase of the index.
    pub unknown_lines: u64,
    /// The lines of that file that could not be read.
    pub skipped_lines: Vec<Skipped>,
}

/// A dump whose options are checked and whose lists are read.
pub(in crate::export) struct Dump<'a> {
    index: &'a Index,
    format: DumpFormat,
    top: usize,
    entries: Entries,
    stop_words: StopWords,
    report: DumpReport,
}

impl<'a> Dump<'a> {
    pub fn new(index: &'a Index, options: &DumpOptions) -> Result<Self> {
        options.check()?;
        let (mut wanted, mut report) = (options.entries(), DumpReport::default());
        if let Some(path) = &options.phrases {
            // A list may be long, so bad options are refused first.
            index.entries(&wanted)?;
            let (phrases, skipped) = read_phrases(LineReader::open(path, options.encoding)?)?;
            (wanted, report.skipped_lines) =
                (EntryOptions { phrases: Some(phrases), ..wanted }, skipped);
        }
        let entries = index.while_unchanged(|| index.entries(&wanted))?;
        report.unknown_lines = entries.unknown_phrases();
        let (format, stop_words) = (options.format, StopWords::new(options)?);
        Ok(Self { index, format, top: wanted.query.top, entries, stop_words, report })
    }

    /// The default `wrapper` is for an output that has no name to go by.
    pub fn write(
        self,
        mut out: impl Write + Send,
        wrapper: Option<Wrapper>,
        progress: &dyn Progress,
    ) -> Result<DumpReport> {
        let Self { index, format, top, entries, stop_words, mut report } = self;
        let usual = if format == DumpFormat::Parquet { Wrapper::Parquet } else { Wrapper::Plain };
        let (wrapper, phrases) = (wrapper.unwrap_or(usual), entries.remaining().len());
        progress.stage(Stage::WritingParaphrases, Some(phrases as u64));
        let mut sink = Sink::begin(wrapper, &mut out).map_err(Error::Output)?;
        let entries = Mutex::new(entries);
        let fork = || lock(&entries).fork();
        try_map_in_order(
            chunks(phrases, phrases_per_task(top)),
            || Ok((fork()?, layout(index, format, &stop_words, fork)?)),
            |(entries, layout), positions| {
                progress.step(positions.len() as u64)?;
                entries.seek(positions);
                let (bytes, part) = index.while_unchanged(|| write_part(entries, &mut **layout))?;
                Ok((wrapper.prepare(bytes), part))
            },
            |(piece, part)| {
                report.phrases += part.phrases;
                report.paraphrases += part.paraphrases;
                report.held_back += part.held_back;
                sink.append(piece, &mut out).map_err(Error::Output)
            },
        )?;
        sink.finish(&mut out).map_err(Error::Output)?;
        Ok(report)
    }
}

/// The phrase of each line, which ends at a tab as in a batch of queries, and the stray bad lines.
fn read_phrases(mut lines: LineReader) -> Result<(Vec<String>, Vec<Skipped>)> {
    let (mut phrases, mut bad_lines) = (Vec::new(), BadLines::default());
    for block in lines.blocks() {
        for (number, line) in block?.lines() {
            let line = bad_lines.admit(number, line).filter(|line| !line.trim().is_empty());
            phrases.extend(line.and_then(|line| line.split('\t').next()).map(String::from));
        }
    }
    bad_lines.check(lines.path())?;
    Ok((phrases, bad_lines.skips().as_slice().to_vec()))
}

fn layout<'a>(
    index: &Index,
    format: DumpFormat,
    stop_words: &'a StopWords,
    entries: impl FnOnce() -> Result<Entries>,
) -> Result<Box<dyn Layout + 'a>> {
    Ok(match format {
        DumpFormat::Tsv => Box::new(AnswerFormat::Tsv),
        DumpFormat::Json => Box::new(AnswerFormat::Json),
        DumpFormat::Parquet => Box::new(ParquetRows),
        DumpFormat::Ppdb | DumpFormat::Nlpaug => Box::new(Ppdb::new(format, index.manifest())),
        DumpFormat::Meteor => Box::new(Meteor::new(index.manifest(), entries()?)),
        DumpFormat::Solr => Box::new(Solr::new(stop_words)),
    })
}

/// Writes what is left of `entries`.
fn write_part(entries: &mut Entries, layout: &mut dyn Layout) -> Result<(Vec<u8>, DumpReport)> {
    let (mut bytes, mut report, held_before) =
        (Vec::new(), DumpReport::default(), entries.held_back());
    while let Some((phrase, paraphrases)) = entries.next_where(|phrase| layout.takes(phrase))? {
        let written = layout.write(&mut bytes, phrase, paraphrases)?;
        report.phrases += u64::from(written > 0);
        report.paraphrases += written as u64;
    }
    Ok((bytes, DumpReport { held_back: entries.held_back() - held_before, ..report }))
}
