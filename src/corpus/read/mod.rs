//! Reads a corpus that has been found: as sentence pairs, or as the entries of a phrase table.

mod content;
mod limit;
mod linker;
mod lockstep;
mod pairs;
mod partition;
mod phrase_table;
mod records;
mod report;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

pub(super) use self::content::{Content, LinkFile, Text};
pub(crate) use self::limit::{EMPTY, LengthLimit};
pub(crate) use self::pairs::{Pair, PairReader};
pub(super) use self::partition::Partition;
pub(super) use self::phrase_table::PhraseTable;
pub(crate) use self::phrase_table::{PhrasePair, PhraseTableReader, Weight};
pub(crate) use self::report::ReadReport;
use super::file::Location;
use super::options::ReadOptions;
use crate::Result;

/// Translations between the source language and one pivot language, ready to be read.
#[derive(Clone, Debug)]
pub(crate) struct Corpus {
    /// Free of folders and extensions, such as `europarl-v7.de-en`. Not always unique.
    pub name: String,
    /// The pivot language's code, as it was requested.
    pub pivot: String,
    /// Whether the caller named that language, rather than taking all that are found.
    pub is_requested: bool,
    /// The path of its first file, below the folder that was given as input.
    pub origin: String,
    pub(in crate::corpus) content: Content,
    /// Set if many corpora come from its file.
    pub(in crate::corpus) partition: Option<Partition>,
}

/// What a corpus holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Kind {
    Text,
    LinkedText,
    PhraseTable { has_counts: bool },
}

/// A corpus being read.
pub(crate) enum Reader {
    Pairs(PairReader),
    PhraseTable(PhraseTableReader),
}

impl Corpus {
    pub fn kind(&self) -> Kind {
        match &self.content {
            Content::Table(table) => Kind::PhraseTable { has_counts: table.has_counts },
            Content::Pairs(text, links) if text.has_links() || !links.is_empty() => {
                Kind::LinkedText
            }
            Content::Pairs(..) => Kind::Text,
        }
    }

    /// The name of the file format, for people.
    pub fn format(&self) -> &'static str {
        self.content.format()
    }

    /// Its own files, without the catalogues that it is joined with. Supplied text has none.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.content.locations().filter_map(Location::file)
    }

    /// What messages call its first file, which may be in an archive.
    pub fn path(&self) -> PathBuf {
        self.content.main_location().path()
    }

    /// Starts to read. With links, it first reads as far as it takes to tell their order and base.
    pub fn open(&self, options: &ReadOptions) -> Result<Reader> {
        if let Some(partition) = &self.partition {
            let batches = partition.batches(options.encoding)?;
            return Ok(Reader::Pairs(PairReader::of_units(self.content.main_location(), batches)));
        }
        Ok(match &self.content {
            Content::Pairs(text, links) => Reader::Pairs(PairReader::open(text, links, options)?),
            Content::Table(table) => Reader::PhraseTable(PhraseTableReader::open(table, options)?),
        })
    }
}
