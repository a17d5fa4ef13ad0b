//! What the user can say about files that don't say it themselves.

use std::fmt;
use std::str::FromStr;

use super::Encoding;
use crate::{Error, Result};

/// How to read corpora. The default works everything out from the files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ReadOptions {
    /// Search below every folder, and not only below those that hold no corpus themselves.
    pub recursive: bool,
    /// The encoding of files without a byte order mark, if it is not UTF-8.
    pub encoding: Option<Encoding>,
    /// Which side is first in links, and in a phrase table whose name has no languages.
    pub link_order: Option<LinkOrder>,
    /// The number that links give to a sentence's first word.
    pub link_base: Option<LinkBase>,
    /// How two directional link files are merged.
    pub symmetrization: Symmetrization,
}

/// Which language the `i` of a link `i-j` counts in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LinkOrder {
    /// `pivot-first`, as Moses writes links when the source language is its target.
    PivotFirst,
    /// `src-first`
    SourceFirst,
}

/// The number of a sentence's first word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LinkBase {
    /// `0`
    Zero,
    /// `1`
    One,
}

/// A heuristic that merges the links of two directions (Koehn, Och and Marcu 2003).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Symmetrization {
    /// `intersection`: the links that both directions have.
    Intersection,
    /// `union`: the links that either has.
    Union,
    /// `grow`: the intersection, and adjacent links that reach an unlinked word.
    Grow,
    /// `grow-diag`: diagonal neighbours too.
    GrowDiag,
    /// `grow-diag-final`: then any link that reaches an unlinked word.
    GrowDiagFinal,
    /// `grow-diag-final-and`: then any link between two unlinked words.
    #[default]
    GrowDiagFinalAnd,
}

impl LinkOrder {
    /// Turns `[first, second]` into `[source, pivot]`, and back.
    pub(super) fn orient<T>(self, [first, second]: [T; 2]) -> [T; 2] {
        match self {
            Self::SourceFirst => [first, second],
            Self::PivotFirst => [second, first],
        }
    }
}

/// Implements `Display` and `FromStr` from one list of names.
macro_rules! named {
    ($type:ty { $($variant:ident = $name:literal),+ }) => {
        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(match self { $(Self::$variant => $name),+ })
            }
        }

        impl FromStr for $type {
            type Err = Error;

            fn from_str(name: &str) -> Result<Self> {
                match name {
                    $($name => Ok(Self::$variant),)+
                    _ => {
                        let names = [$($name),+].join(", ");
                        Err(Error::Request(format!("expected one of: {names}")))
                    }
                }
            }
        }
    };
}

named!(LinkOrder { PivotFirst = "pivot-first", SourceFirst = "src-first" });
named!(LinkBase { Zero = "0", One = "1" });
named!(Symmetrization {
    Intersection = "intersection",
    Union = "union",
    Grow = "grow",
    GrowDiag = "grow-diag",
    GrowDiagFinal = "grow-diag-final",
    GrowDiagFinalAnd = "grow-diag-final-and"
});
