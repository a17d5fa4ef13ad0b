//! Joins the tasks' bytes into one output: as they are, as gzip or as Parquet.

use std::io::{self, Write};

use super::gzip::{Deflated, GzipStream};
use super::parquet::ParquetFile;

/// What becomes of the bytes that a format's layout writes.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::export) enum Wrapper {
    Plain,
    Gzip,
    Parquet,
}

/// One task's bytes, ready for the sink.
pub(super) enum Piece {
    Bytes(Vec<u8>),
    Deflated(Deflated),
}

impl Wrapper {
    /// Does what can be done on the task's own thread.
    pub(super) fn prepare(self, bytes: Vec<u8>) -> Piece {
        if self == Self::Gzip {
            Piece::Deflated(Deflated::new(&bytes))
        } else {
            Piece::Bytes(bytes)
        }
    }
}

/// An output that has been begun.
pub(super) enum Sink {
    Plain,
    Gzip(GzipStream),
    Parquet(Box<ParquetFile>),
}

impl Sink {
    pub fn begin(wrapper: Wrapper, out: &mut impl Write) -> io::Result<Self> {
        Ok(match wrapper {
            Wrapper::Plain => Self::Plain,
            Wrapper::Gzip => Self::Gzip(GzipStream::begin(out)?),
            Wrapper::Parquet => Self::Parquet(Box::new(ParquetFile::begin()?)),
        })
    }

    pub fn append(&mut self, piece: Piece, out: &mut impl Write) -> io::Result<()> {
        match (self, piece) {
            (Self::Plain, Piece::Bytes(text)) => out.write_all(&text),
            (Self::Gzip(stream), Piece::Deflated(piece)) => stream.append(&piece, out),
            (Self::Parquet(file), Piece::Bytes(rows)) => file.append(rows, out),
            _ => unreachable!("a dump has one wrapper"),
        }
    }

    pub fn finish(self, out: &mut impl Write) -> io::Result<()> {
        match self {
            Self::Plain => {}
            Self::Gzip(stream) => stream.finish(out)?,
            Self::Parquet(file) => file.finish(out)?,
        }
        out.flush()
    }
}
