//! Parquet, of which only the columns of strings are read.

use std::cell;
use std::fs::File;
use std::io::{self, Read};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use itertools::Itertools;
use parquet::basic::{ConvertedType, LogicalType, Type};
use parquet::column::reader::{ColumnReaderImpl, get_typed_column_reader};
use parquet::data_type::{ByteArray, ByteArrayType};
use parquet::errors::ParquetError;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::schema::types::ColumnDescriptor;

use super::row::{Cell, Row};
use crate::corpus::file::{Location, MAX_LINE_BYTES, decompress};
use crate::{Error, Result};

pub(super) const MAGIC: &str = "PAR1";

const ROWS_PER_READ: usize = 64;

pub(super) struct Reader {
    file: SerializedFileReader<File>,
    pub names: Vec<String>,
    /// For each name, the column's number in the file, if it is to be read.
    leaves: Vec<Option<usize>>,
    next_group: usize,
    /// The current row group's, one for each name.
    columns: Vec<Option<Column>>,
    rows_left: usize,
    rows_read: u64,
}

struct Column {
    reader: ColumnReaderImpl<ByteArrayType>,
    /// The definition level of a value that is not null.
    present: i16,
}

impl Reader {
    /// The cells of columns that are not `needed` are empty.
    pub fn open(location: &Location, needed: Option<&[usize]>) -> Result<Self> {
        let path = location.path();
        let file = seekable(location).map_err(Error::io("read", &path))?;
        let file = contained(|| SerializedFileReader::new(file)).map_err(|cause| {
            let problem = format!(
                "it is truncated or no Parquet file ({cause}); get it again, or run `git lfs pull`"
            );
            Error::input(&path, None, problem)
        })?;
        let schema = file.metadata().file_metadata().schema_descr();
        let texts = schema.columns().iter().positions(|column| is_text(column)).collect_vec();
        let names = texts.iter().map(|&leaf| schema.column(leaf).path().string()).collect();
        let is_needed = |at| needed.is_none_or(|needed| needed.contains(&at));
        let leaves = texts.into_iter().enumerate().map(|(at, leaf)| is_needed(at).then_some(leaf));
        let leaves = leaves.collect();
        let (next_group, columns, rows_left, rows_read) = Default::default();
        Ok(Self { file, names, leaves, next_group, columns, rows_left, rows_read })
    }

    /// Some more rows, or `None` at the end.
    pub fn next_rows(&mut self) -> Result<Option<Vec<Row>>, ParquetError> {
        contained(|| self.read_rows())
    }

    fn read_rows(&mut self) -> Result<Option<Vec<Row>>, ParquetError> {
        while self.rows_left == 0 {
            if self.next_group == self.file.num_row_groups() || self.names.is_empty() {
                return Ok(None);
            }
            self.open_group()?;
        }
        let count = self.rows_left.min(ROWS_PER_READ);
        let lines = (self.rows_read + 1..).take(count);
        let mut rows = lines.map(|line| Row { line, ..Row::default() }).collect_vec();
        for column in &mut self.columns {
            let values = column.as_mut().map(|column| column.read(count)).transpose()?;
            for (at, row) in rows.iter_mut().enumerate() {
                let value = values.as_ref().and_then(|values| values[at].as_ref());
                let value = value.map_or(&[][..], ByteArray::data);
                if value.len() > MAX_LINE_BYTES {
                    let problem = format!("row {} has a cell past the limit of 1 MiB", row.line);
                    return Err(ParquetError::General(problem));
                }
                let start = row.bytes.len();
                row.cells.push(Cell::plain(start..start + value.len()));
                row.bytes.extend_from_slice(value);
                row.bytes.push(b'\t');
            }
        }
        self.rows_left -= count;
        self.rows_read += count as u64;
        Ok(Some(rows))
    }

    fn open_group(&mut self) -> Result<(), ParquetError> {
        let group = self.file.get_row_group(self.next_group)?;
        let open = |leaf| -> Result<_, ParquetError> {
            let reader = get_typed_column_reader(group.get_column_reader(leaf)?);
            Ok(Column {
                reader,
                present: group.metadata().schema_descr().column(leaf).max_def_level(),
            })
        };
        self.columns = self.leaves.iter().map(|leaf| leaf.map(open).transpose()).try_collect()?;
        self.rows_left = group.metadata().num_rows().try_into()?;
        self.next_group += 1;
        Ok(())
    }
}

impl Column {
    fn read(&mut self, rows: usize) -> Result<Vec<Option<ByteArray>>, ParquetError> {
        let (mut levels, mut values) = (Vec::new(), Vec::new());
        if self.reader.read_records(rows, Some(&mut levels), None, &mut values)?.0 < rows {
            return Err(ParquetError::General("a column has fewer rows than stated".into()));
        }
        // A column that cannot be null has no levels.
        levels.resize(rows, self.present);
        let mut values = values.into_iter();
        Ok(levels
            .into_iter()
            .map(|level| (level == self.present).then(|| values.next())?)
            .collect())
    }
}

/// The `parquet` crate panics on some damaged files. That becomes an error, and prints nothing.
fn contained<T>(read: impl FnOnce() -> Result<T, ParquetError>) -> Result<T, ParquetError> {
    thread_local!(static IS_READING: cell::Cell<bool> = const { cell::Cell::new(false) });
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !IS_READING.get() {
                usual(info);
            }
        }));
    });
    IS_READING.set(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(read));
    IS_READING.set(false);
    outcome.unwrap_or_else(|_| Err(ParquetError::General("its data is damaged".into())))
}

/// Whether a column has one string in each row.
fn is_text(column: &ColumnDescriptor) -> bool {
    let is_string = column.converted_type() == ConvertedType::UTF8
        || column.logical_type_ref() == Some(&LogicalType::String);
    is_string && column.physical_type() == Type::BYTE_ARRAY && column.max_rep_level() == 0
}

/// The file itself, or a temporary copy of one that is compressed or in an archive.
fn seekable(location: &Location) -> io::Result<File> {
    if let Location::File(path) = location {
        let (file, mut start) = (File::open(path)?, Vec::new());
        (&file).take(MAGIC.len() as u64).read_to_end(&mut start)?;
        if start == MAGIC.as_bytes() {
            return Ok(file);
        }
    }
    let mut copy = tempfile::tempfile()?;
    io::copy(&mut decompress(location.open()?)?, &mut copy)?;
    Ok(copy)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_while_reading_is_an_error() {
        let error = contained::<()>(|| panic!("out of range")).unwrap_err();
        assert!(error.to_string().contains("damaged"));
    }
}
