//! Where the files are, and what sentence pairs they hold.
//!
//! An [`Input`] names files, a folder or text in memory, and [`ReadOptions`] settle what files
//! leave open. Every text file, corpus or not, is read through a [`LineReader`].

mod archive;
mod background;
mod bad_lines;
pub(crate) mod columns;
pub(crate) mod conllu;
mod convention;
mod decode;
mod discover;
pub mod fetch;
mod input;
mod language;
mod limit;
mod lines;
mod linker;
mod links;
mod location;
mod options;
mod pairs;
mod records;
mod shape;
mod spread;
mod symmetrize;
mod table;
#[cfg(test)]
mod tests;
mod tracks;
mod units;

use std::path::{Path, PathBuf};

use bytemuck::{Pod, Zeroable};

pub use crate::index::Skipped;
pub(crate) use bad_lines::{BadLines, Skips};
use columns::Columns;
pub use decode::Encoding;
pub(crate) use discover::{Found, discover};
pub use discover::{PassedOver, Unused};
pub use input::Input;
pub(crate) use limit::{EMPTY, Limit};
pub use lines::LineReader;
pub(crate) use lines::{LINE_TOO_LONG, LineBlock, MAX_LINE_BYTES, Part, Stretch};
pub(crate) use links::{WrittenLink, parse_links};
use location::Location;
pub use options::{LinkBase, LinkOrder, ReadOptions, Symmetrization};
pub(crate) use pairs::{Pair, PairReader};
use spread::Share;
use table::Table;
pub(crate) use table::{Row, RowReader, Weight};
use units::{Markup, Selection};

use crate::Result;

/// Says that the words at two positions of a sentence pair translate each other.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
pub(crate) struct Link {
    pub source: u16,
    pub pivot: u16,
}

/// Translations between the source language and one pivot language, ready to be read.
#[derive(Clone, Debug)]
pub(crate) struct Corpus {
    /// Free of folders and extensions, such as `europarl-v7.de-en`. Not always unique.
    pub name: String,
    /// The pivot language's code, as it was requested.
    pub pivot: String,
    /// Whether the caller named that language, rather than taking all that are found.
    pub is_requested: bool,
    content: Content,
    /// Set if many corpora come from its file.
    share: Option<Share>,
}

/// What a corpus holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Text,
    LinkedText,
    PhraseTable { has_counts: bool },
}

/// A corpus being read.
pub(crate) enum Reader {
    Pairs(PairReader),
    Rows(RowReader),
}

/// What reading a corpus to its end came to.
#[derive(Clone, Debug, Default)]
pub(crate) struct ReadReport {
    /// Pairs or table rows, the skipped ones included.
    pub read: u64,
    pub skips: Skips,
    /// How links or a table's columns were understood, as a phrase for the summary.
    pub reading: Option<String>,
}

#[derive(Clone, Debug)]
enum Content {
    /// No link file, one, or one for each direction.
    Pairs(Text, Vec<LinkFile>),
    Table(Table),
}

/// Where sentence pairs are. In each array the source language is first.
#[derive(Clone, Debug)]
enum Text {
    Sides([Location; 2]),
    /// The plain sentences of two `A3.final` files.
    GizaSides([Location; 2]),
    Rows(Location, Columns),
    Units(Location, Markup, Selection),
}

#[derive(Clone, Debug)]
struct LinkFile {
    location: Location,
    /// What names suggest. The links themselves can overrule it.
    presumed: Option<LinkOrder>,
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

    /// Its own files, without the catalogues that it is joined with. Text in memory has none.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.content.locations().filter_map(Location::file)
    }

    /// What messages call its first file, which may be in an archive.
    pub fn path(&self) -> PathBuf {
        self.content.main_location().path()
    }

    /// Starts to read. With links, it first reads as far as it takes to tell their order and base.
    pub fn open(&self, options: &ReadOptions) -> Result<Reader> {
        if let Some(share) = &self.share {
            return Ok(Reader::Pairs(PairReader::shared(share, options)));
        }
        Ok(match &self.content {
            Content::Pairs(text, links) => Reader::Pairs(PairReader::open(text, links, options)?),
            Content::Table(table) => Reader::Rows(RowReader::open(table, options)?),
        })
    }
}

impl Content {
    fn format(&self) -> &'static str {
        match self {
            Self::Table(_) => "phrase table",
            Self::Pairs(Text::Sides(_), _) => "line-aligned text",
            Self::Pairs(Text::GizaSides(_), _) => "GIZA++ output",
            Self::Pairs(Text::Rows(_, columns), _) => columns.format(),
            Self::Pairs(Text::Units(_, markup, _), _) => markup.name(),
        }
    }

    /// The other catalogues that give it the source language's text.
    fn joined(&self) -> &[Location] {
        match self {
            Self::Pairs(Text::Units(.., Selection { join: Some(join), .. }), _) => {
                &join.texts.files
            }
            _ => &[],
        }
    }

    fn main_location(&self) -> &Location {
        self.locations().next().expect("a corpus has a file")
    }

    fn locations(&self) -> impl Iterator<Item = &Location> {
        let (main, links) = match self {
            Self::Pairs(text, links) => (text.locations(), links.as_slice()),
            Self::Table(table) => (std::slice::from_ref(&table.location), [].as_slice()),
        };
        main.iter().chain(links.iter().map(|file| &file.location))
    }
}

impl Text {
    fn locations(&self) -> &[Location] {
        match self {
            Self::Sides(sides) | Self::GizaSides(sides) => sides,
            Self::Rows(location, _) | Self::Units(location, ..) => std::slice::from_ref(location),
        }
    }

    /// Whether a link file can go with it, line by line.
    fn takes_links(&self) -> bool {
        !self.has_links() && !matches!(self, Self::Units(..))
    }

    fn has_links(&self) -> bool {
        matches!(self, Self::Rows(_, columns) if columns.has_links())
    }
}
