//! The ways in which links may be written and merged.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantNames};

use crate::Error;

/// Which language the `i` of a link `i-j` counts in.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantNames, Serialize, Deserialize,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case", parse_err_ty = Error, parse_err_fn = unknown::<Self>)]
pub enum LinkOrder {
    /// `pivot-first`, as Moses writes links when the source language is its target.
    PivotFirst,
    /// `src-first`
    #[strum(serialize = "src-first")]
    #[serde(rename = "src-first")]
    SourceFirst,
}

/// The number of a sentence's first word.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantNames, Serialize, Deserialize,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case", parse_err_ty = Error, parse_err_fn = unknown::<Self>)]
pub enum LinkBase {
    /// `0`
    #[strum(serialize = "0")]
    #[serde(rename = "0")]
    Zero,
    /// `1`
    #[strum(serialize = "1")]
    #[serde(rename = "1")]
    One,
}

/// A heuristic that merges the links of two directions (Koehn, Och and Marcu 2003).
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Display,
    EnumString,
    VariantNames,
    Serialize,
    Deserialize,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case", parse_err_ty = Error, parse_err_fn = unknown::<Self>)]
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
    pub(crate) fn reversed(self) -> Self {
        if self == Self::SourceFirst { Self::PivotFirst } else { Self::SourceFirst }
    }

    /// Turns `[first, second]` into `[source, pivot]`, and back.
    pub(crate) fn orient<T>(self, [first, second]: [T; 2]) -> [T; 2] {
        match self {
            Self::SourceFirst => [first, second],
            Self::PivotFirst => [second, first],
        }
    }
}

fn unknown<T: VariantNames>(_: &str) -> Error {
    Error::Request(format!("expected one of: {}", T::VARIANTS.join(", ")))
}
