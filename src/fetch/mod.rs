//! Downloads corpora from [OPUS](https://opus.nlpl.eu), as zips that a build reads as they are.

mod catalogue;
mod client;
mod download;

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use itertools::Itertools;

use crate::{Error, Progress, Result};

/// The address of the public OPUS API.
pub const OPUS_API: &str = "https://opus.nlpl.eu/opusapi/";

/// What to download, and from where.
#[derive(Clone, Debug)]
pub struct Fetch {
    /// OPUS's name for the corpus, in any case.
    pub corpus: String,
    /// The source language.
    pub source: String,
    /// The pivot languages. Each has a file of its own.
    pub pivots: Vec<String>,
    /// Where the files go. It is created if need be.
    pub folder: PathBuf,
    /// The address of an OPUS API.
    pub api: String,
    /// How long a silent server is waited for, on each attempt.
    pub timeout: Duration,
}

/// A file that is now in the folder.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fetched {
    /// The zip file.
    pub path: PathBuf,
    /// Its size.
    pub bytes: u64,
    /// Its sentence pairs, if OPUS states them.
    pub pairs: Option<u64>,
    /// Whether it was there already, and so was not downloaded.
    pub was_present: bool,
}

impl Fetch {
    /// A download from the public OPUS into `corpus/`.
    pub fn new(corpus: &str, source: &str, pivots: &[impl AsRef<str>]) -> Self {
        Self {
            corpus: corpus.to_owned(),
            source: source.to_owned(),
            pivots: pivots.iter().map(|pivot| pivot.as_ref().to_owned()).collect(),
            folder: "corpus".into(),
            api: OPUS_API.to_owned(),
            timeout: Duration::from_secs(30),
        }
    }

    /// Downloads the latest version for each pivot, once all are known to exist.
    ///
    /// A failed transfer resumes where it stopped. A file appears only when it is whole.
    pub fn run(&self, progress: &dyn Progress) -> Result<Vec<Fetched>> {
        let agent = client::agent(self.timeout);
        let find = |pivot: &String| catalogue::find(&agent, self, pivot);
        let listings: Vec<_> = self.pivots.iter().map(find).try_collect()?;
        fs::create_dir_all(&self.folder).map_err(Error::io("create", &self.folder))?;

        let mut fetched = Vec::new();
        for listing in listings.iter().unique_by(|listing| listing.file_name()) {
            let path = self.folder.join(listing.file_name());
            let was_present = download::is_present(&path);
            if !was_present {
                download::save(&agent, &listing.url, &path, progress)?;
            }
            let bytes = fs::metadata(&path).map_err(Error::io("read", &path))?.len();
            fetched.push(Fetched { path, bytes, pairs: listing.pairs(), was_present });
        }
        Ok(fetched)
    }
}
