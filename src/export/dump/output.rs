//! A dump to a path: what it may replace, and whether it is compressed.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::Path;

use super::earlier::is_dump;
use super::sink::Packing;
use super::{Dump, DumpFormat, DumpOptions, DumpReport};
use crate::index::Index;
use crate::store::{AtomicFile, Container, would_replace};
use crate::{Error, Progress, Result};

/// Names for files that the caller has open already.
const DESCRIPTORS: [&str; 4] = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"];

const NOT_A_DUMP: &str = "it is not an earlier dump and may be a corpus or other data, so it is not \
                          replaced; choose another path, or remove the file first";

impl Index {
    /// As [`Self::dump`], to a file that appears whole or not at all, or to a pipe or device.
    ///
    /// It is gzipped, on all cores, if its name ends in `.gz` or the format is Meteor's.
    ///
    /// # Errors
    ///
    /// Also if `path` is a file that holds anything but an earlier dump, is read-only, or is a
    /// list that `options` names.
    pub fn dump_to_path(
        &self,
        options: &DumpOptions,
        path: impl AsRef<Path>,
        progress: &dyn Progress,
    ) -> Result<DumpReport> {
        let path = path.as_ref();
        let refuse = |why: &str| Error::Request(format!("cannot write {}: {why}", path.display()));
        let packing = packing_for(path, options.format).map_err(refuse)?;
        let dump = Dump::new(self, options)?;
        if let Some(objection) = objection(path, options, self)? {
            return Err(refuse(&objection));
        }
        let failed = Error::io("write", path);
        let name_the_file = |error| match error {
            Error::Output(cause) if cause.kind() != ErrorKind::BrokenPipe => failed(cause),
            other => other,
        };
        if is_stream(path) {
            let stream = File::options().append(true).open(path).map_err(&failed)?;
            return dump.write(stream, packing, progress).map_err(name_the_file);
        }
        let mut file = AtomicFile::create(path)?;
        let report = dump.write(&mut file, packing, progress).map_err(name_the_file)?;
        file.commit()?;
        Ok(report)
    }
}

fn is_stream(path: &Path) -> bool {
    DESCRIPTORS.iter().any(|name| path.starts_with(name))
        || path.metadata().is_ok_and(|about| !about.is_file() && !about.is_dir())
}

/// Says why the file at `path` must stay as it is, if it must.
fn objection(path: &Path, options: &DumpOptions, index: &Index) -> Result<Option<String>> {
    let Some(file) = fs::canonicalize(path).ok().filter(|file| file.is_file()) else {
        return Ok(None);
    };
    let is_the_file = |input: &Path| {
        let input = if input == "-" { Path::new("/dev/stdin") } else { input };
        would_replace(&file, input)
    };
    Ok(if Container::is_at(&file) {
        Some("it is an index, so it is not replaced; choose another path".into())
    } else if let Some((flag, _)) = options.inputs().find(|(_, input)| is_the_file(input)) {
        Some(format!("{flag} reads it, so it is not replaced; choose another path"))
    } else if is_stream(path) || is_dump(&file, index)? {
        None
    } else {
        Some(NOT_A_DUMP.into())
    })
}

/// Fails if the name promises what the file would not be.
fn packing_for(path: &Path, format: DumpFormat) -> Result<Packing, &'static str> {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    match (&*extension, format) {
        ("gz", DumpFormat::Nlpaug) => Err("nlpaug reads only uncompressed files; leave out `.gz`"),
        ("gz" | "xz" | "zst" | "bz2" | "zip", DumpFormat::Parquet) => {
            Err("a Parquet file is compressed within; end its name in `.parquet`")
        }
        (_, DumpFormat::Parquet) => Ok(Packing::Parquet),
        ("parquet", _) => Err("the name promises Parquet; pass --format parquet, or change it"),
        ("xz" | "zst" | "bz2" | "zip", _) => {
            Err("a dump compresses with gzip only; use `.gz`, or pipe it to a compressor")
        }
        ("gz", _) | (_, DumpFormat::Meteor) => Ok(Packing::Gzip),
        _ => Ok(Packing::Plain),
    }
}
