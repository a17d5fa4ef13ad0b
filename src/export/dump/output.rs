//! A dump to a path: what it may replace, and whether it is compressed.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::Path;

use super::earlier::is_dump;
use super::options::{DumpFormat, DumpOptions};
use super::sink::Wrapper;
use super::writer::{Dump, DumpReport};
use crate::store::{AtomicFile, Container, would_replace};
use crate::{Error, Index, Progress, Result};

/// Names for files that the caller has open already.
const DESCRIPTORS: [&str; 4] = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"];

const NOT_A_DUMP: &str = "it is not an earlier dump and may be a corpus or other data, so it is not \
                          replaced; choose another path, or remove the file first";

pub(in crate::export) fn dump_to_path(
    index: &Index,
    options: &DumpOptions,
    path: &Path,
    progress: &dyn Progress,
) -> Result<DumpReport> {
    let refuse = |why: &str| Error::Request(format!("cannot write {}: {why}", path.display()));
    let wrapper = Some(wrapper_for(path, options.format).map_err(refuse)?);
    let dump = Dump::new(index, options)?;
    if let Some(objection) = objection(path, options, index)? {
        return Err(refuse(&objection));
    }
    let failed = Error::io("write", path);
    let name_the_file = |error| match error {
        Error::Output(cause) if cause.kind() != ErrorKind::BrokenPipe => failed(cause),
        other => other,
    };
    if is_stream(path) {
        let stream = File::options().append(true).open(path).map_err(&failed)?;
        return dump.write(stream, wrapper, progress).map_err(name_the_file);
    }
    let mut file = AtomicFile::create(path)?;
    let report = dump.write(&mut file, wrapper, progress).map_err(name_the_file)?;
    file.commit()?;
    Ok(report)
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
    } else if let Some((option, _)) = options.inputs().find(|(_, input)| is_the_file(input)) {
        Some(format!("{option} reads it, so it is not replaced; choose another path"))
    } else if is_stream(path) || is_dump(&file, index)? {
        None
    } else {
        Some(NOT_A_DUMP.into())
    })
}

/// Fails if the name promises what the file would not be.
fn wrapper_for(path: &Path, format: DumpFormat) -> Result<Wrapper, &'static str> {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    match (&*extension, format) {
        ("gz", DumpFormat::Nlpaug) => Err("nlpaug reads only uncompressed files; leave out `.gz`"),
        ("gz" | "xz" | "zst" | "bz2" | "zip", DumpFormat::Parquet) => {
            Err("a Parquet file is compressed within; end its name in `.parquet`")
        }
        (_, DumpFormat::Parquet) => Ok(Wrapper::Parquet),
        ("parquet", _) => Err("the name promises Parquet; use `format: Parquet`, or change it"),
        ("xz" | "zst" | "bz2" | "zip", _) => {
            Err("a dump compresses with gzip only; use `.gz`, or pipe it to a compressor")
        }
        ("gz", _) | (_, DumpFormat::Meteor) => Ok(Wrapper::Gzip),
        _ => Ok(Wrapper::Plain),
    }
}
