//! A Parquet file with a row for each paraphrase.
//!
//! Tasks pack their rows into bytes, as for any format, and one writer turns those into columns.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use bytes::Bytes;
use parquet::basic::Compression;
use parquet::data_type::{ByteArray, ByteArrayType, DataType, FloatType};
use parquet::errors::Result;
use parquet::file::metadata::ParquetMetaDataReader;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::{SerializedFileWriter, SerializedRowGroupWriter};
use parquet::schema::parser::parse_message_type;
use parquet::schema::types::Type;

use super::layout::Layout;
use crate::Paraphrase;
use crate::store::Checked;
use crate::store::varint::{self, Reader};

const SCHEMA: &str = "
    message pivot_dump {
        required binary phrase (STRING);
        required binary paraphrase (STRING);
        required float score;
        required float probability;
        required binary relation (STRING);
    }";

/// A row group ends with the task that brings it to so many rows.
const GROUP_ROWS: usize = 1 << 18;

fn schema() -> Type {
    parse_message_type(SCHEMA).expect("the schema is valid")
}

/// Whether the file is a Parquet file that a dump wrote.
pub(super) fn is_dump(path: &Path) -> bool {
    let footer = |file| ParquetMetaDataReader::new().parse_and_finish(&file).ok();
    let footer = File::open(path).ok().and_then(footer);
    footer.is_some_and(|footer| footer.file_metadata().schema().name() == schema().name())
}

/// Packs rows for a [`ParquetFile`].
pub(super) struct ParquetRows;

impl Layout for ParquetRows {
    fn write(
        &mut self,
        out: &mut Vec<u8>,
        phrase: &str,
        rows: &[Paraphrase],
    ) -> crate::Result<usize> {
        for row in rows {
            for text in [phrase, &row.text, row.relation.as_str()] {
                varint::put_bytes(out, text.as_bytes());
            }
            out.extend_from_slice(bytemuck::bytes_of(&[row.score, row.probability]));
        }
        Ok(rows.len())
    }
}

/// A file that has been begun.
pub(super) struct ParquetFile {
    /// It writes to memory, so that errors of the real output reach the caller as they are.
    writer: SerializedFileWriter<Vec<u8>>,
    /// The columns of the unfinished row group.
    texts: [Vec<ByteArray>; 3],
    figures: [Vec<f32>; 2],
}

impl ParquetFile {
    pub fn begin() -> io::Result<Self> {
        let properties = WriterProperties::builder().set_compression(Compression::SNAPPY).build();
        let writer =
            SerializedFileWriter::new(Vec::new(), Arc::new(schema()), Arc::new(properties))?;
        Ok(Self { writer, texts: Default::default(), figures: Default::default() })
    }

    pub fn append(&mut self, packed: Vec<u8>, out: &mut impl Write) -> io::Result<()> {
        self.unpack(&packed.into()).expect("a `ParquetRows` wrote the rows");
        if self.figures[0].len() >= GROUP_ROWS {
            self.end_group()?;
        }
        out.write_all(&std::mem::take(self.writer.inner_mut()))
    }

    pub fn finish(mut self, out: &mut impl Write) -> io::Result<()> {
        if !self.figures[0].is_empty() {
            self.end_group()?;
        }
        out.write_all(&self.writer.into_inner()?)
    }

    fn unpack(&mut self, packed: &Bytes) -> Checked<()> {
        let mut rows = Reader(packed);
        while !rows.is_empty() {
            for column in &mut self.texts {
                column.push(packed.slice_ref(rows.bytes()?).into());
            }
            for column in &mut self.figures {
                column.push(rows.value()?);
            }
        }
        Ok(())
    }

    fn end_group(&mut self) -> Result<()> {
        let ([phrase, paraphrase, relation], [score, probability]) =
            (&mut self.texts, &mut self.figures);
        let mut group = self.writer.next_row_group()?;
        move_column::<ByteArrayType>(phrase, &mut group)?;
        move_column::<ByteArrayType>(paraphrase, &mut group)?;
        move_column::<FloatType>(score, &mut group)?;
        move_column::<FloatType>(probability, &mut group)?;
        move_column::<ByteArrayType>(relation, &mut group)?;
        group.close().map(drop)
    }
}

fn move_column<T: DataType>(
    values: &mut Vec<T::T>,
    group: &mut SerializedRowGroupWriter<Vec<u8>>,
) -> Result<()> {
    let mut column = group.next_column()?.expect("the schema has the column");
    column.typed::<T>().write_batch(values, None, None)?;
    values.clear();
    column.close()
}

#[cfg(test)]
mod tests {
    use parquet::file::reader::{FileReader, SerializedFileReader};
    use parquet::record::RowAccessor;

    use super::*;

    #[test]
    fn rows_keep_their_order_across_row_groups() {
        let (mut file, mut out) = (ParquetFile::begin().unwrap(), Vec::new());
        for (text, count) in [("first", GROUP_ROWS), ("", 0), ("last", 1)] {
            let (paraphrases, mut packed) = (&vec![Paraphrase::default(); count], Vec::new());
            ParquetRows.write(&mut packed, text, paraphrases).unwrap();
            file.append(packed, &mut out).unwrap();
        }
        file.finish(&mut out).unwrap();

        let reader = SerializedFileReader::new(Bytes::from(out)).unwrap();
        assert_eq!(reader.metadata().file_metadata().num_rows(), GROUP_ROWS as i64 + 1);
        for (at, phrase) in ["first", "last"].into_iter().enumerate() {
            let group = reader.get_row_group(at).unwrap();
            let row = group.get_row_iter(None).unwrap().next().unwrap().unwrap();
            assert_eq!(row.get_string(0).unwrap(), phrase);
        }
    }
}
