//! Tells from a file's first lines how its columns are split.

use super::bars::Bars;
use super::format::Format;
use super::headings;
use crate::corpus::file::Head;
use crate::corpus::language::Languages;

/// How a file's columns are split.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Shape {
    Bars(Bars),
    Table(Format),
    /// A table that we cannot read, and what to do about it.
    Unreadable(&'static str),
}

impl Shape {
    /// `None` unless most lines have columns. `named` is the format that the file's name claims.
    pub fn of(head: &Head, named: Option<Format>, wanted: &Languages) -> Option<Self> {
        let format = Format::of(head.text.as_bytes(), named, &|it| headings::is_header(it, wanted));
        match (format, Bars::of(head)) {
            (Some(format @ (Format::JsonLines | Format::Parquet)), _) => Some(Self::Table(format)),
            (_, Some(bars)) => Some(Self::Bars(bars)),
            (format, None) => format.map(Self::Table),
        }
    }

    /// Whether a header in `head` gives languages to two columns.
    pub fn names_languages(self, head: &Head, wanted: &Languages) -> bool {
        let Self::Table(format) = self else { return false };
        let sample = format.sample(head.text.as_bytes());
        headings::languages(&sample.chooser(&|it| headings::is_header(it, wanted)), wanted).len()
            > 1
    }
}
