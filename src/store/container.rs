//! Opens an index file.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::layout::{MAGIC, read_directory, read_header};
use super::origin::{Origin, stamp};
use super::{Array, Sections};
use crate::{Error, Result};

/// Reads and writes index files.
pub(crate) struct Container;

impl Container {
    /// Whether the file begins as an index does, whatever its version or state.
    pub fn is_at(path: &Path) -> bool {
        path.is_file() && File::open(path).is_ok_and(|mut file| has_magic(&mut file))
    }

    /// Maps the file, and checks its header and directory.
    pub fn open(path: &Path) -> Result<Sections> {
        let about = path.metadata().map_err(|cause| match cause.kind() {
            io::ErrorKind::NotFound => Error::index(
                path,
                "there is no such index; make one with `build`, or name one with `path`",
            ),
            _ => Error::io("open", path)(cause),
        })?;
        // Opening a pipe would wait for its writer.
        if !about.is_file() {
            let problem =
                "this is not a pivot index, which is a regular file, not a folder or a pipe";
            return Err(Error::index(path, problem));
        }
        let mut file = File::open(path).map_err(Error::io("open", path))?;
        if !has_magic(&mut file) {
            let problem = "this is not a pivot index; make one with `build`";
            return Err(Error::index(path, problem));
        }
        let stamp = stamp(&file).map_err(Error::io("open", path))?;
        let bytes = Array::<u8>::mapped(&file).map_err(Error::io("map", path))?.into_bytes();
        let header = read_header(&bytes).map_err(|problem| Error::index(path, problem))?;
        let by_name = read_directory(&bytes, &header).map_err(|damaged| damaged.at(path))?;
        let origin = Origin::new(file, stamp, bytes, header.version, &by_name);
        Ok(Sections { by_name, origin: Some(origin.into()) })
    }
}

fn has_magic(file: &mut File) -> bool {
    let mut magic = [0; MAGIC.len()];
    file.read_exact(&mut magic).is_ok() && magic == MAGIC
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_changed_byte_and_every_cut_is_noticed() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("index");
        let mut sections = Sections::default();
        sections.insert("empty", Vec::<u8>::new());
        sections.insert("numbers", (0..700).collect::<Vec<u32>>());
        Container::write(&path, &sections).unwrap();
        let good = std::fs::read(&path).unwrap();

        let reads_whole = |bytes: &[u8]| {
            std::fs::write(&path, bytes).unwrap();
            Container::open(&path)
                .is_ok_and(|all| all.iter().all(|(_, section)| section.all::<u8>().is_ok()))
        };
        assert!(reads_whole(&good));
        assert_eq!(Container::open(&path).unwrap().get("numbers").unwrap().item(699), Ok(699_u32));
        for at in (0..good.len()).filter(|at| *at < 100 || at % 7 == 0) {
            let mut bad = good.clone();
            bad[at] ^= 1;
            assert!(!reads_whole(&bad), "byte {at}");
            assert!(!reads_whole(&good[..at]), "cut at {at}");
        }
    }
}
