//! Files with columns: TSV, CSV, JSON Lines, Parquet, and `a ||| b`.
//!
//! A [`TableReader`] gives the [`Row`]s of any [`Format`], and a [`Chooser`] tells from the first of
//! them which column is which. Corpora, gold files and `rewrite` all go through these two.

mod bars;
mod chooser;
mod delimited;
mod escaped;
mod format;
pub(super) mod headings;
mod json;
mod parquet;
mod reader;
mod row;
mod selection;
mod shape;
mod suspicion;

pub(super) use self::bars::split_bars;
pub(crate) use self::chooser::{Chooser, Kind, Sample, Width};
pub(crate) use self::format::Format;
pub(super) use self::format::{WHOLE_JSON, is_whole_json};
pub(crate) use self::reader::TableReader;
pub(crate) use self::row::Row;
pub(super) use self::selection::{Columns, OTHER_LANGUAGES, RowLanguages, Schema, Split, is_fault};
pub(super) use self::shape::Shape;
pub(crate) use super::file::Storage;
