//! Joins the tasks' bytes into one output: as they are, as gzip or as Parquet.

use std::io::{self, Write};

use super::gzip::{Deflated, GzipStream};
use super::parquet::ParquetFile;

/// What becomes of the bytes that a format's layout writes.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::export) enum Packing {
    Plain,
    Gzip,
    Parquet,
}

/// One task's bytes, ready for the sink.
pub(super) enum Packed {
    Bytes(Vec<u8>),
    Deflated(Deflated),
}

impl Packing {
    /// Does what can be done on the task's own thread.
    pub(super) fn pack(self, bytes: Vec<u8>) -> Packed {
        if self == Self::Gzip {
            Packed::Deflated(Deflated::new(&bytes))
        } else {
            Packed::Bytes(bytes)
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
    pub fn begin(packing: Packing, out: &mut impl Write) -> io::Result<Self> {
        Ok(match packing {
            Packing::Plain => Self::Plain,
            Packing::Gzip => Self::Gzip(GzipStream::begin(out)?),
            Packing::Parquet => Self::Parquet(Box::new(ParquetFile::begin()?)),
        })
    }

    pub fn append(&mut self, piece: Packed, out: &mut impl Write) -> io::Result<()> {
        match (self, piece) {
            (Self::Plain, Packed::Bytes(text)) => out.write_all(&text),
            (Self::Gzip(stream), Packed::Deflated(piece)) => stream.append(&piece, out),
            (Self::Parquet(file), Packed::Bytes(rows)) => file.append(rows, out),
            _ => unreachable!("a dump has one packing"),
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
