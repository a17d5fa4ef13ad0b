//! Where an index may be written, and what a write means to its readers.

use std::path::{Path, PathBuf};

use super::{Manifest, Method};
use crate::store::{AtomicFile, Container, Sections};
use crate::{Error, Result};

const NOT_AN_INDEX: &str =
    "this is not a pivot index, so it is not replaced; choose another `destination`";

const REAL_DATA: &str = "no corpus was found, and the sample does not replace an index of real \
                         data; name a corpus, or another `destination`";

/// The path of an index that is to be built. Any `Path` or string converts into one.
///
/// It never replaces a file that is not an index, and the sample never replaces real data.
#[derive(Clone, Debug)]
pub struct Destination {
    path: PathBuf,
    is_named: bool,
}

impl<P: AsRef<Path>> From<P> for Destination {
    fn from(path: P) -> Self {
        Self { path: path.as_ref().to_owned(), is_named: true }
    }
}

impl Destination {
    /// A path that the user did not choose for this build. An index of another method stays there.
    pub fn by_default(path: PathBuf) -> Self {
        Self { path, is_named: false }
    }

    /// Where the index goes.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn folder(&self) -> &Path {
        self.path.parent().filter(|&folder| folder != "").unwrap_or(Path::new("."))
    }

    /// Fails if the index could not be written, so that a build fails before its work and not after.
    pub(crate) fn check(&self, method: Method, is_sample: bool) -> Result<()> {
        match self.objection(method, is_sample) {
            Some(objection) => Err(Error::index(&self.path, objection)),
            None => AtomicFile::create(&self.path).map(drop),
        }
    }

    /// Writes the index, and returns its size.
    pub(crate) fn write(&self, manifest: &Manifest, mut sections: Sections) -> Result<u64> {
        // Something else may have come to the path while the build ran.
        self.check(manifest.method, manifest.is_sample)?;
        manifest.store(&mut sections);
        Container::write(&self.path, &sections)
    }

    /// Why what is at the path must stay, if it must.
    fn objection(&self, method: Method, is_sample: bool) -> Option<String> {
        let about = self.path.metadata().ok()?;
        if about.is_file() && about.len() == 0 {
            return None;
        }
        if !Container::is_at(&self.path) {
            return Some(NOT_AN_INDEX.into());
        }
        let old =
            Container::open(&self.path).ok().and_then(|sections| Manifest::open(&sections).ok());
        if is_sample && !old.as_ref().is_some_and(|old| old.is_sample) {
            return Some(REAL_DATA.into());
        }
        let other = old.map(|old| old.method).filter(|&old| old != method && !self.is_named)?;
        Some(format!(
            "`{other}` made this index, so `{method}` replaces it only if `destination` names it"
        ))
    }
}
