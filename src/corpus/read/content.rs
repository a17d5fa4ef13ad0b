//! Which files make up a corpus, and what each of them holds.

use super::phrase_table::PhraseTable;
use crate::corpus::columns::Columns;
use crate::corpus::file::Location;
use crate::corpus::links::LinkOrder;
use crate::corpus::units::{Selection, UnitFormat};

#[derive(Clone, Debug)]
pub(crate) enum Content {
    /// No link file, one, or one for each direction.
    Pairs(Text, Vec<LinkFile>),
    Table(PhraseTable),
}

/// Where sentence pairs are. In each array the source language is first.
#[derive(Clone, Debug)]
pub(crate) enum Text {
    /// Two line-aligned files.
    Sides([Location; 2]),
    /// The plain sentences of two `A3.final` files.
    GizaSides([Location; 2]),
    Rows(Location, Columns),
    Units(Location, UnitFormat, Selection),
}

#[derive(Clone, Debug)]
pub(crate) struct LinkFile {
    pub location: Location,
    /// What names suggest. The links themselves can overrule it.
    pub presumed: Option<LinkOrder>,
}

impl Content {
    pub fn format(&self) -> &'static str {
        match self {
            Self::Table(_) => "phrase table",
            Self::Pairs(Text::Sides(_), _) => "line-aligned text",
            Self::Pairs(Text::GizaSides(_), _) => "GIZA++ output",
            Self::Pairs(Text::Rows(_, columns), _) => columns.format(),
            Self::Pairs(Text::Units(_, format, _), _) => format.into(),
        }
    }

    /// The other catalogues that give it the source language's text.
    pub fn joined(&self) -> &[Location] {
        match self {
            Self::Pairs(Text::Units(.., Selection { join: Some(join), .. }), _) => {
                &join.texts.files
            }
            _ => &[],
        }
    }

    pub fn main_location(&self) -> &Location {
        self.locations().next().expect("a corpus has a file")
    }

    pub fn locations(&self) -> impl Iterator<Item = &Location> {
        let (main, links) = match self {
            Self::Pairs(text, links) => (text.locations(), links.as_slice()),
            Self::Table(table) => (std::slice::from_ref(&table.location), [].as_slice()),
        };
        main.iter().chain(links.iter().map(|file| &file.location))
    }
}

impl Text {
    pub fn locations(&self) -> &[Location] {
        match self {
            Self::Sides(sides) | Self::GizaSides(sides) => sides,
            Self::Rows(location, _) | Self::Units(location, ..) => std::slice::from_ref(location),
        }
    }

    /// Whether a link file can go with it, line by line.
    pub fn takes_links(&self) -> bool {
        !self.has_links() && !matches!(self, Self::Units(..))
    }

    pub fn has_links(&self) -> bool {
        matches!(self, Self::Rows(_, columns) if columns.has_links())
    }
}
