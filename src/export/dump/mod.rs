//! The whole table, in order of key and in other tools' formats.

mod earlier;
mod filter;
mod gzip;
mod layout;
mod meteor;
mod options;
mod output;
mod parquet;
mod ppdb;
mod selection;
mod sink;
mod solr;

use std::io::Write;
use std::ops::Range;

use self::filter::Filter;
use self::layout::{Entry, Layout};
use self::meteor::Meteor;
pub use self::options::{DumpFormat, DumpOptions};
use self::ppdb::Ppdb;
use self::selection::Selection;
use self::sink::{Packing, Sink};
use self::solr::{Solr, StopWords};
use super::{AnswerFormat, phrases_per_task};
use crate::corpus::Skipped;
use crate::index::Index;
use crate::index::graph::PhraseId;
use crate::parallel::{chunks, try_map_in_order};
use crate::query::{Lookup, QueryOptions, Searcher};
use crate::store::Checked;
use crate::{Error, Progress, Result, Stage};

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
    /// Its stray bad lines.
    pub skipped_lines: Vec<Skipped>,
}

impl Index {
    /// Writes each phrase with the answer that a query for it gets, less the rows that the options
    /// or the format leave out. Text is not compressed. The bytes are the same on any number of threads.
    ///
    /// # Errors
    ///
    /// If an option is out of range or has no meaning here, or a list can't be read. Nothing has
    /// been written then.
    pub fn dump(&self, options: &DumpOptions, out: impl Write + Send) -> Result<DumpReport> {
        Dump::new(self, options)?.write(out, options.format.packing(), &())
    }
}

/// A dump whose options are checked and whose lists are read.
struct Dump<'a> {
    index: &'a Index,
    format: DumpFormat,
    query: QueryOptions,
    filter: Filter<'a>,
    selection: Selection,
    stop_words: StopWords,
}

/// One task's part of the output.
#[derive(Default)]
struct Piece {
    bytes: Vec<u8>,
    phrases: u64,
    paraphrases: u64,
    held_back: u64,
}

impl<'a> Dump<'a> {
    fn new(index: &'a Index, options: &DumpOptions) -> Result<Self> {
        options.check()?;
        index.check_unchanged()?;
        let query = options.query();
        // Bad options are refused before any output.
        index.searcher(&query)?;
        Ok(Self {
            index,
            format: options.format,
            query,
            filter: Filter::new(index, options)?,
            selection: Selection::new(index, options)?,
            stop_words: StopWords::new(options)?,
        })
    }

    fn write(
        &self,
        mut out: impl Write + Send,
        packing: Packing,
        progress: &dyn Progress,
    ) -> Result<DumpReport> {
        progress.stage(Stage::WritingParaphrases, Some(self.selection.len() as u64));
        let mut report = self.selection.report();
        let mut sink = Sink::begin(packing, &mut out).map_err(Error::Output)?;
        try_map_in_order(
            chunks(self.selection.len(), phrases_per_task(self.query.top)),
            || self.index.searcher(&self.query),
            |searcher, places| {
                let mut piece =
                    self.index.while_unchanged(|| self.piece(searcher, places.clone()))?;
                let packed = packing.pack(std::mem::take(&mut piece.bytes));
                progress.advance(places.len() as u64);
                Ok((piece, packed))
            },
            |(piece, packed)| {
                report.phrases += piece.phrases;
                report.paraphrases += piece.paraphrases;
                report.held_back += piece.held_back;
                sink.append(packed, &mut out).map_err(Error::Output)
            },
        )?;
        sink.finish(&mut out).map_err(Error::Output)?;
        Ok(report)
    }

    fn piece(&self, searcher: &mut Searcher, places: Range<usize>) -> Result<Piece> {
        let index = self.index;
        let (mut layout, mut filter) = (self.layout()?, self.filter.clone());
        let (mut piece, mut text, mut lookup) =
            (Piece::default(), String::new(), Lookup::new(index));
        for id in places.map(|place| self.selection.phrase(place)) {
            text.clear();
            index.checked(index.spell(id, &mut text))?;
            if !index.checked(filter.admits_phrase(id, &text))? || !layout.takes(&text) {
                continue;
            }
            let rows = searcher.answer_for(id)?;
            if rows.is_empty() || !index.checked(self.finds(&mut lookup, &text, id))? {
                continue;
            }
            let paraphrases = &*index.checked(filter.apply(id, rows))?;
            if !paraphrases.is_empty() {
                let entry = Entry { id, text: &text, paraphrases };
                let written = index.checked(layout.write(&mut piece.bytes, entry))?;
                piece.phrases += u64::from(written > 0);
                piece.paraphrases += written as u64;
            }
        }
        Ok(Piece { held_back: filter.held_back, ..piece })
    }

    fn layout(&self) -> Result<Box<dyn Layout + '_>> {
        Ok(match self.format {
            DumpFormat::Tsv => Box::new(AnswerFormat::Tsv),
            DumpFormat::Json => Box::new(AnswerFormat::Json),
            DumpFormat::Parquet => Box::new(parquet::Packer),
            DumpFormat::Ppdb => Box::new(Ppdb::new(self.index)?),
            DumpFormat::Nlpaug => Box::new(Ppdb::for_nlpaug(self.index)?),
            DumpFormat::Meteor => Box::new(Meteor::new(self)?),
            DumpFormat::Solr => Box::new(Solr::new(&self.stop_words)),
        })
    }

    /// Whether a query for a phrase's `text` finds that phrase, and not a variant of it.
    fn finds(&self, lookup: &mut Lookup, text: &str, id: PhraseId) -> Checked<bool> {
        let is_usual = id == 0 || !self.index.graph.phrases.get(id - 1)?.has_variant;
        Ok(is_usual || lookup.find(text)? == Some(id))
    }
}
