//! The whole table, in order of key and in other tools' formats.

mod earlier;
mod gzip;
mod layout;
mod meteor;
mod options;
mod output;
mod ppdb;
mod selection;
mod solr;

use std::io::Write;
use std::ops::Range;

use self::gzip::{Deflated, GzipStream};
use self::layout::{Entry, Layout};
use self::meteor::Meteor;
use self::options::Floor;
pub use self::options::{DumpFormat, DumpOptions};
use self::ppdb::Ppdb;
use self::selection::Selection;
use self::solr::{Solr, StopWords};
use super::{AnswerFormat, phrases_per_task};
use crate::corpus::Skipped;
use crate::graph::PhraseId;
use crate::index::Index;
use crate::parallel::{chunks, try_map_in_order};
use crate::query::{Lookup, Paraphrase, QueryOptions, Searcher};
use crate::store::Checked;
use crate::{Error, Progress, Result};

/// What a dump wrote.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct DumpReport {
    /// The phrases that have a paraphrase in it.
    pub phrases: u64,
    /// Their paraphrases.
    pub paraphrases: u64,
    /// The lines of [`DumpOptions::phrases`] that name no phrase of the index.
    pub unknown_lines: u64,
    /// Its stray bad lines.
    pub skipped_lines: Vec<Skipped>,
}

impl Index {
    /// Writes each phrase with the answer that a query for it gets, less the rows that the options
    /// or the format leave out. The text is not compressed, and is the same on any number of threads.
    ///
    /// # Errors
    ///
    /// If an option is out of range or has no meaning here, or a list can't be read. Nothing has
    /// been written then.
    pub fn dump(&self, options: &DumpOptions, out: impl Write + Send) -> Result<DumpReport> {
        Dump::new(self, options)?.write(out, false, &())
    }
}

/// A dump whose options are checked and whose lists are read.
struct Dump<'a> {
    index: &'a Index,
    format: DumpFormat,
    query: QueryOptions,
    floor: Floor,
    selection: Selection,
    stop_words: StopWords,
}

/// One task's part of the output.
#[derive(Default)]
struct Piece {
    text: Vec<u8>,
    phrases: u64,
    paraphrases: u64,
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
            floor: options.floor(index.manifest().method),
            selection: Selection::new(index, options)?,
            stop_words: StopWords::new(options)?,
        })
    }

    fn write(
        &self,
        mut out: impl Write + Send,
        compress: bool,
        progress: &dyn Progress,
    ) -> Result<DumpReport> {
        progress.stage("Writing paraphrases", Some(self.selection.len() as u64));
        let mut report = self.selection.report();
        let mut gzip =
            compress.then(|| GzipStream::begin(&mut out)).transpose().map_err(Error::Output)?;
        try_map_in_order(
            chunks(self.selection.len(), phrases_per_task(self.query.top)),
            || self.index.searcher(&self.query),
            |searcher, places| {
                let piece = self.index.while_unchanged(|| self.piece(searcher, places.clone()))?;
                let deflated = compress.then(|| Deflated::new(&piece.text));
                progress.advance(places.len() as u64);
                Ok((piece, deflated))
            },
            |(piece, deflated)| {
                report.phrases += piece.phrases;
                report.paraphrases += piece.paraphrases;
                match gzip.as_mut().zip(deflated) {
                    Some((gzip, deflated)) => gzip.append(&deflated, &mut out),
                    None => out.write_all(&piece.text),
                }
                .map_err(Error::Output)
            },
        )?;
        let finished = gzip.map_or(Ok(()), |gzip| gzip.finish(&mut out));
        finished.and_then(|()| out.flush()).map_err(Error::Output)?;
        Ok(report)
    }

    fn piece(&self, searcher: &mut Searcher, places: Range<usize>) -> Result<Piece> {
        let index = self.index;
        let (mut layout, mut lookup) = (self.layout()?, Lookup::new(index));
        let (mut piece, mut text, mut spare) = (Piece::default(), String::new(), Vec::new());
        for id in places.map(|place| self.selection.phrase(place)) {
            text.clear();
            index.checked(index.spell(id, &mut text))?;
            if !layout.takes(&text) {
                continue;
            }
            let paraphrases = above(self.floor, searcher.answer_for(id)?, &mut spare);
            if !paraphrases.is_empty() && index.checked(self.finds(&mut lookup, &text, id))? {
                let entry = Entry { id, text: &text, paraphrases };
                let written = index.checked(layout.write(&mut piece.text, entry))?;
                piece.phrases += u64::from(written > 0);
                piece.paraphrases += written as u64;
            }
        }
        Ok(piece)
    }

    fn layout(&self) -> Result<Box<dyn Layout + '_>> {
        Ok(match self.format {
            DumpFormat::Tsv => Box::new(AnswerFormat::Tsv),
            DumpFormat::Json => Box::new(AnswerFormat::Json),
            DumpFormat::Ppdb => Box::new(Ppdb::new(self.index)?),
            DumpFormat::Nlpaug => Box::new(Ppdb::for_nlpaug(self.index)?),
            DumpFormat::Meteor => Box::new(Meteor::new(self)?),
            DumpFormat::Solr => Box::new(Solr::new(&self.stop_words)),
        })
    }

    /// Whether a query for a phrase's `text` finds that phrase, and not a variant of it.
    fn finds(&self, lookup: &mut Lookup, text: &str, id: PhraseId) -> Checked<bool> {
        let is_usual = id == 0 || !self.index.graph.phrase(id - 1)?.has_variant;
        Ok(is_usual || lookup.find(text)? == Some(id))
    }
}

/// The rows that reach `floor`. If they must be copied, that reuses the strings in `spare`.
fn above<'a>(
    floor: Floor,
    rows: &'a [Paraphrase],
    spare: &'a mut Vec<Paraphrase>,
) -> &'a [Paraphrase] {
    let admits = |row: &Paraphrase| floor.admits(row.score, row.probability);
    if rows.iter().all(admits) {
        return rows;
    }
    spare.resize_with(spare.len().max(rows.len()), Paraphrase::default);
    let mut count = 0;
    for (row, copy) in rows.iter().filter(|row| admits(row)).zip(spare.iter_mut()) {
        *copy = Paraphrase { text: std::mem::take(&mut copy.text), explanation: None, ..*row };
        copy.text.clone_from(&row.text);
        count += 1;
    }
    &spare[..count]
}
