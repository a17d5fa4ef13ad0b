//! A dump to a path: what it may replace, and whether it is compressed.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::Path;

use super::{Dump, DumpFormat, DumpOptions, DumpReport};
use crate::index::{Index, Manifest};
use crate::ingest::CorpusReport;
use crate::store::{AtomicFile, Container, would_replace};
use crate::{Error, Progress, Result};

/// Names for files that the caller has open already.
const DESCRIPTORS: [&str; 4] = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"];

impl Index {
    /// As [`Self::dump`], to a file that appears whole or not at all, or to a pipe or device.
    ///
    /// It is gzipped, on all cores, if its name ends in `.gz` or the format is Meteor's.
    ///
    /// # Errors
    ///
    /// Also if `path` is an index, a list that `options` names, or a file with the name of one of
    /// the index's corpora.
    pub fn dump_to_path(
        &self,
        options: &DumpOptions,
        path: impl AsRef<Path>,
        progress: &dyn Progress,
    ) -> Result<DumpReport> {
        let path = path.as_ref();
        let refuse =
            |why: String| Error::Request(format!("cannot write {}: {why}", path.display()));
        if let Some(what) = precious(path, options, self.manifest()) {
            return Err(refuse(format!("{what}, so it is not replaced; choose another path")));
        }
        let compress = is_compressed(path, options.format).map_err(refuse)?;
        let dump = Dump::new(self, options)?;
        let failed = Error::io("write", path);
        let name_the_file = |error| match error {
            Error::Output(cause) if cause.kind() != ErrorKind::BrokenPipe => failed(cause),
            other => other,
        };
        if is_stream(path) {
            let stream = File::options().append(true).open(path).map_err(&failed)?;
            return dump.write(stream, compress, progress).map_err(name_the_file);
        }
        let mut file = AtomicFile::create(path)?;
        let report = dump.write(&mut file, compress, progress).map_err(name_the_file)?;
        file.commit()?;
        Ok(report)
    }
}

fn is_stream(path: &Path) -> bool {
    DESCRIPTORS.iter().any(|name| path.starts_with(name))
        || path.metadata().is_ok_and(|about| !about.is_file() && !about.is_dir())
}

/// Says what the file at `path` is, if a dump must not replace it.
fn precious(path: &Path, options: &DumpOptions, manifest: &Manifest) -> Option<String> {
    let file = fs::canonicalize(path).ok().filter(|file| file.is_file())?;
    if Container::is_at(&file) {
        return Some("it is an index".into());
    }
    let is_the_file = |input: &Path| {
        let input = if input == "-" { Path::new("/dev/stdin") } else { input };
        would_replace(&file, input)
    };
    if let Some((flag, _)) = options.inputs().find(|(_, input)| is_the_file(input)) {
        return Some(format!("{flag} reads it"));
    }
    let is_corpus = |path: &Path| is_named_as_corpus(path, manifest);
    (is_corpus(path) || is_corpus(&file))
        .then(|| "it has the name of a corpus that the index was built from".into())
}

/// An index keeps no paths, so a corpus' files are known by name alone: the corpus' own, perhaps
/// with a language, its format or `align` after it, and then perhaps `.gz`.
fn is_named_as_corpus(path: &Path, manifest: &Manifest) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let name = name.strip_suffix(".gz").unwrap_or(&name);
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let is_of = |corpus: &CorpusReport| {
        let extensions = [&manifest.language, &corpus.language, &corpus.format, "align"];
        name == corpus.name
            || stem == corpus.name && extensions.iter().any(|it| it.eq_ignore_ascii_case(extension))
    };
    !manifest.is_sample && manifest.corpora.iter().any(is_of)
}

/// Fails if the name promises what the file would not be.
fn is_compressed(path: &Path, format: DumpFormat) -> Result<bool, String> {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    match (&*extension, format) {
        ("gz", DumpFormat::Nlpaug) => {
            Err("nlpaug reads only uncompressed files; leave out `.gz`".into())
        }
        ("xz" | "zst" | "bz2" | "zip", _) => {
            Err("a dump compresses with gzip only; use `.gz`, or pipe it to a compressor".into())
        }
        _ => Ok(extension == "gz" || format == DumpFormat::Meteor),
    }
}
