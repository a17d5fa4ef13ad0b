//! An open index.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::listings::Listings;
use super::manifest::Manifest;
use super::phrasebook::Phrasebook;
use super::tables::Tables;
use crate::store::{Checked, Container, Sections};
use crate::{Error, Result, parallel};

/// An open index: immutable, memory-mapped, and free to share between threads. A clone is another
/// handle on the same file.
///
/// Opening takes the same short time at any size. Each part of the file is checked when it is first
/// read, so damage gives an error and never a wrong answer. An open index keeps working while its
/// file is rebuilt.
#[derive(Clone)]
pub struct Index(Arc<Shared>);

struct Shared {
    path: PathBuf,
    manifest: Manifest,
    sections: Sections,
    contents: Contents,
}

/// The two kinds of index.
#[expect(clippy::large_enum_variant, reason = "an index has one, and never moves it")]
pub(crate) enum Contents {
    /// Everything that it takes to rank a phrase's paraphrases anew.
    Pivoted(Tables),
    /// Finished lists alone.
    Listed(Listings),
}

impl Index {
    /// Opens the index at `path`.
    ///
    /// # Errors
    ///
    /// If the file is missing, truncated, damaged, not an index, or from a newer release.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let (path, sections) = (path.as_ref(), Container::open(path.as_ref())?);
        let read = || -> Checked<_> {
            let manifest = Manifest::open(&sections)?;
            let contents = match manifest.pivoting.as_ref().filter(|_| manifest.has_pivots()) {
                Some(it) => Contents::Pivoted(Tables::open(&sections, &manifest.language, it)?),
                None => Contents::Listed(Listings::open(&sections, &manifest)?),
            };
            Ok(Shared { path: path.to_owned(), manifest, sections, contents })
        };
        read().map(|shared| Self(Arc::new(shared))).map_err(|damaged| damaged.at(path))
    }

    /// How the index was made, and what it holds.
    pub fn manifest(&self) -> &Manifest {
        &self.0.manifest
    }

    /// The path that it was opened by.
    pub fn path(&self) -> &Path {
        &self.0.path
    }

    /// The name and the size in bytes of each part of the file.
    pub fn sections(&self) -> impl Iterator<Item = (&str, u64)> {
        self.0.sections.iter().map(|(name, section)| (name, section.len() as u64))
    }

    /// Reads the whole file, on all cores, and checks it against its checksums.
    pub fn verify(&self) -> Result<()> {
        const PIECE: usize = 16 << 20;
        for (name, section) in self.0.sections.iter() {
            let pieces = parallel::chunks(section.len(), PIECE).par_bridge();
            if pieces.any(|piece| section.bytes(piece).is_err()) {
                let problem = format!(
                    "the index is damaged in its section \"{name}\"; copy or build it again"
                );
                return Err(Error::index(self.path(), problem));
            }
        }
        Ok(())
    }

    /// Fails if the file was overwritten in place, as `cp` does, after it was opened. A rebuild,
    /// a rename or `touch` leaves an open index as it was.
    ///
    /// Batches and dumps check this as they go. A program that keeps an index open can call it
    /// before each request, at the cost of one system call.
    pub fn check_unchanged(&self) -> Result<()> {
        if self.0.sections.are_overwritten() {
            let problem = "the file was changed while it was open; start again, and replace an \
                           index that is in use with `mv`, not `cp`";
            return Err(Error::index(self.path(), problem));
        }
        Ok(())
    }

    /// Runs `work`, and gives its result only if [the file was unchanged](Self::check_unchanged)
    /// before and after.
    pub fn while_unchanged<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.check_unchanged()?;
        let result = work();
        self.check_unchanged().and(result)
    }

    #[inline]
    pub(crate) fn contents(&self) -> &Contents {
        &self.0.contents
    }

    #[inline]
    pub(crate) fn phrasebook(&self) -> &Phrasebook {
        match self.contents() {
            Contents::Pivoted(tables) => &tables.phrasebook,
            Contents::Listed(listings) => &listings.phrasebook,
        }
    }

    /// The tables of pivoting, or else an error that says `what` needs them.
    pub(crate) fn tables(&self, what: &str) -> Result<&Tables> {
        let Contents::Pivoted(tables) = self.contents() else {
            let Manifest { method, packing, .. } = self.manifest();
            return Err(Error::Unsupported(match packing {
                Some(_) => format!("{what} needs the index that this one was packed from"),
                None => format!("{what} has no meaning for an index made by `{method}`"),
            }));
        };
        Ok(tables)
    }

    /// Names this index in an error about its bytes.
    #[inline]
    pub(crate) fn checked<T>(&self, result: Checked<T>) -> Result<T> {
        result.map_err(|damaged| damaged.at(self.path()))
    }
}

impl fmt::Debug for Index {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Index").field("path", &self.path()).finish_non_exhaustive()
    }
}
