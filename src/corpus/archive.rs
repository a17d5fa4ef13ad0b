//! Members of zip and tar files, streamed without unpacking.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use zip::ZipArchive;

use super::background::{Pump, pipe};
use super::decode::{Stream, decompress};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Archive {
    Zip,
    Tar,
}

/// A regular file inside an archive.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Member {
    pub archive: PathBuf,
    /// Its path inside the archive.
    pub name: PathBuf,
    pub size: u64,
    format: Archive,
    index: usize,
}

impl Archive {
    /// Shows `visit` each member and its bytes. For a tar file that takes a pass over all of it.
    pub fn list(self, path: &Path, mut visit: impl FnMut(Member, &mut dyn Read)) -> io::Result<()> {
        let member = |index, name, size| Member {
            archive: path.to_owned(),
            name,
            size,
            format: self,
            index,
        };
        match self {
            Self::Zip => {
                let mut zip = open_zip(path)?;
                for index in 0..zip.len() {
                    let name = zip.name_for_index(index).transpose()?.unwrap_or_default();
                    let name = PathBuf::from(&*name);
                    let mut file = zip.by_index(index)?;
                    if file.is_file() {
                        visit(member(index, name, file.size()), &mut file);
                    }
                }
            }
            Self::Tar => {
                let mut tar = open_tar(path)?;
                for (index, entry) in tar.entries()?.enumerate() {
                    let mut entry = entry?;
                    if entry.header().entry_type().is_file() {
                        visit(member(index, entry.path()?.into_owned(), entry.size()), &mut entry);
                    }
                }
                // The checksum of the compressed stream comes after the last member.
                io::copy(&mut tar.into_inner(), &mut io::sink())?;
            }
        }
        Ok(())
    }
}

impl Member {
    pub fn open(&self) -> Stream<'static> {
        let member = self.clone();
        pipe(move |pump| member.copy(pump))
    }

    fn copy(&self, pump: Pump) -> io::Result<()> {
        match self.format {
            Archive::Zip => pump(&mut open_zip(&self.archive)?.by_index(self.index)?),
            Archive::Tar => match open_tar(&self.archive)?.entries()?.nth(self.index) {
                Some(entry) => pump(&mut entry?),
                None => Err(io::Error::other("the archive has changed since it was listed")),
            },
        }
    }
}

fn open_zip(path: &Path) -> io::Result<ZipArchive<BufReader<File>>> {
    ZipArchive::new(BufReader::new(File::open(path)?)).map_err(|cause| {
        io::Error::other(format!("it is truncated or no zip file ({cause}); get the file again"))
    })
}

fn open_tar(path: &Path) -> io::Result<tar::Archive<Stream<'static>>> {
    Ok(tar::Archive::new(decompress(Box::new(File::open(path)?))?))
}
