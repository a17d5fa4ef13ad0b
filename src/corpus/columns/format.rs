//! Tells a table's format from its name and first lines.

use std::path::Path;

use itertools::Itertools;

use super::chooser::{Chooser, Sample, most_common};
use super::delimited::Dialect;
use super::row::{Row, first_line};
use super::{json, parquet};
use crate::lang::is_listed;

/// The later ones win a tie, since sentences hold fewer of them.
const DELIMITERS: [u8; 4] = *b",|;\t";

/// The problem with a file that [`is_whole_json`].
pub(crate) const WHOLE_JSON: &str =
    "it is JSON, but not JSON Lines; save it with one object on each line";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Delimited(Dialect),
    JsonLines,
    Parquet,
}

impl Format {
    /// With commas, until a file's lines show another delimiter.
    pub const CSV: Self = Self::Delimited(Dialect::quoted(b','));

    /// The format that a name claims, if any. A suffix for compression may follow the extension.
    pub fn of_name(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy().to_ascii_lowercase();
        let mut suffixes = name.split('.').skip(1).collect_vec();
        suffixes.pop_if(|suffix| is_listed("gz gzip xz zst zstd bz2 snappy", suffix));
        match *suffixes.last()? {
            "tsv" | "tab" => Some(Self::tsv(b"")),
            "csv" => Some(Self::CSV),
            "jsonl" | "ndjson" => Some(Self::JsonLines),
            "parquet" | "pq" => Some(Self::Parquet),
            _ => None,
        }
    }

    /// The format of a file that begins with `head`, or else the `named` one.
    ///
    /// Prose has commas too. So they separate only in a file named as CSV, or below a header.
    pub fn of(
        head: &[u8],
        named: Option<Self>,
        is_header: &dyn Fn(&Chooser) -> bool,
    ) -> Option<Self> {
        if head.starts_with(parquet::MAGIC.as_bytes()) && head.contains(&0) {
            return Some(Self::Parquet);
        }
        if is_mostly(&json::Splitter::default().split(head), |row| row.flaw.is_none()) {
            return Some(Self::JsonLines);
        }
        let is_csv = named == Some(Self::CSV);
        let tsv = Dialect::of_tsv(head);
        if !is_csv && is_mostly(&tsv.rows(head), |row| row.width() > 1) {
            return Some(Self::Delimited(tsv));
        }
        let readings =
            DELIMITERS.into_iter().filter(|it| head.contains(it)).filter_map(|delimiter| {
                let dialect = Dialect::quoted(delimiter);
                let (format, rows) = (Self::Delimited(dialect), dialect.rows(head));
                let widths = rows.iter().map(Row::width).filter(|&width| width > 1);
                let width = most_common(widths.clone());
                let regular_rows = widths.filter(|&it| it == width).count();
                let has_header =
                    Sample::new(Some(delimiter), None, &rows).chooser(is_header).names().len() > 1;
                let is_table = has_header || is_csv && is_mostly(&rows, |row| row.width() > 1);
                is_table.then_some(((has_header, regular_rows), format))
            });
        let best = readings.max_by_key(|(merit, _)| *merit).map(|(_, format)| format);
        best.or(named.map(|named| if named.is_tsv() { Self::Delimited(tsv) } else { named }))
    }

    pub fn tsv(head: &[u8]) -> Self {
        Self::Delimited(Dialect::of_tsv(head))
    }

    pub fn delimiter(self) -> Option<u8> {
        if let Self::Delimited(dialect) = self { Some(dialect.delimiter) } else { None }
    }

    pub fn is_tsv(self) -> bool {
        self.delimiter() == Some(b'\t')
    }

    pub fn name(self) -> &'static str {
        match self {
            _ if self.is_tsv() => "TSV",
            Self::Delimited(_) => "CSV",
            Self::JsonLines => "JSON Lines",
            Self::Parquet => "Parquet",
        }
    }

    /// The bytes for `text` in the place of cell `at` of `row`.
    pub fn write_cell(self, row: &Row, at: usize, text: &str) -> String {
        match self {
            Self::Delimited(dialect) => dialect.write(row, at, text),
            Self::JsonLines => serde_json::Value::from(text).to_string(),
            Self::Parquet => text.to_owned(),
        }
    }

    /// The rows of `head`, by which to choose columns.
    pub fn sample(self, head: &[u8]) -> Sample {
        match self {
            Self::Delimited(dialect) => Sample::new(self.delimiter(), None, &dialect.rows(head)),
            Self::JsonLines => {
                let mut splitter = json::Splitter::default();
                let rows = splitter.split(head);
                Sample::new(None, Some(&splitter.names()), &rows)
            }
            Self::Parquet => Sample::new(None, Some(&[]), []),
        }
    }
}

/// Whether a file begins like a list of objects, or like an object that spans lines.
pub(crate) fn is_whole_json(head: &[u8]) -> bool {
    let start = head.iter().filter(|byte| !byte.is_ascii_whitespace()).take(3).collect_vec();
    start == [&b'[', &b'{', &b'"']
        || start.starts_with(&[&b'{', &b'"']) && first_line(head).trim_ascii() == b"{"
}

/// Whether `test` holds for more than half of the rows that are not blank.
fn is_mostly(rows: &[Row], test: impl Fn(&Row) -> bool) -> bool {
    let filled = rows.iter().filter(|row| !row.is_blank());
    filled.clone().filter(|row| test(row)).count() * 2 > filled.count()
}
