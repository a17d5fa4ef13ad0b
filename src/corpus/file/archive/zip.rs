//! Zip files, whose directory is read once and shared by the members.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use zip::ZipArchive;

use super::Member;
use crate::corpus::file::background::pipe;

pub(super) fn list(path: &Path, mut visit: impl FnMut(Member, &mut dyn Read)) -> io::Result<()> {
    let file = LazyFile { path: path.to_owned(), file: Some(BufReader::new(File::open(path)?)) };
    let mut zip = ZipArchive::new(file).map_err(|cause| {
        io::Error::other(format!("it is truncated or no zip file ({cause}); get the file again"))
    })?;
    for index in 0..zip.len() {
        let name = PathBuf::from(&*zip.name_for_index(index).transpose()?.unwrap_or_default());
        let unopened = zip.clone();
        let open = Arc::new(move || {
            let mut zip = unopened.clone();
            Ok(pipe(move |pump| pump(&mut zip.by_index(index)?)))
        });
        let mut file = zip.by_index(index).map_err(|cause| {
            let name = name.display();
            io::Error::other(format!("{name}: {cause}; unpack the archive, and name its folder"))
        })?;
        if file.is_file() {
            visit(Member { archive: path.to_owned(), name, size: file.size(), open }, &mut file);
        }
    }
    Ok(())
}

/// A file that each clone opens for itself, and only once it reads.
struct LazyFile {
    path: PathBuf,
    file: Option<BufReader<File>>,
}

impl LazyFile {
    fn opened(&mut self) -> io::Result<&mut BufReader<File>> {
        match &mut self.file {
            Some(file) => Ok(file),
            closed => Ok(closed.insert(BufReader::new(File::open(&self.path)?))),
        }
    }
}

impl Clone for LazyFile {
    fn clone(&self) -> Self {
        Self { path: self.path.clone(), file: None }
    }
}

impl Read for LazyFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.opened()?.read(buffer)
    }
}

impl Seek for LazyFile {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.opened()?.seek(position)
    }

    fn stream_position(&mut self) -> io::Result<u64> {
        self.opened()?.stream_position()
    }
}
