//! Downloads corpora from [OPUS](https://opus.nlpl.eu), as zips that a build reads as they are.

mod api;
mod codes;
mod zip;

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use itertools::Itertools;

use self::api::Api;
use crate::net::{self, Partial};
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

/// A file that OPUS offers, and how much of it the folder has.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Offer {
    /// Where it comes from.
    pub url: String,
    /// Where it goes.
    pub path: PathBuf,
    /// Its size to the KiB, if OPUS states it.
    pub bytes: Option<u64>,
    /// Its sentence pairs, if OPUS states them.
    pub pairs: Option<u64>,
    /// Whether it is in the folder already.
    pub is_present: bool,
    /// How much an earlier run left to resume from.
    pub partial_bytes: u64,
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
    pub fn run(&self, progress: &dyn Progress) -> Result<Vec<Fetched>> {
        self.offers(progress)?.iter().map(|offer| self.download(offer, progress)).collect()
    }

    /// Finds the latest version for each pivot, and downloads nothing.
    ///
    /// # Errors
    ///
    /// [`Error::Network`] if the API can't be reached, and [`Error::Request`] if the corpus lacks one
    /// of the languages.
    pub fn offers(&self, progress: &dyn Progress) -> Result<Vec<Offer>> {
        let Self { api: url, corpus, source, .. } = self;
        let api = Api { agent: net::agent(self.timeout), url, corpus, source, progress };
        let listings: Vec<_> = self.pivots.iter().map(|pivot| api.find(pivot)).try_collect()?;
        let offers = listings.into_iter().map(|listing| {
            let path = self.folder.join(listing.file_name());
            Offer {
                bytes: listing.bytes(),
                pairs: listing.pairs(),
                is_present: zip::is_whole(&path),
                partial_bytes: Partial::path_for(&path).metadata().map_or(0, |about| about.len()),
                url: listing.url,
                path,
            }
        });
        Ok(offers.unique_by(|offer| offer.path.clone()).collect())
    }

    /// Downloads one file, unless it is there. It appears only when it is whole.
    ///
    /// A transfer that fails resumes where it stopped, in this call or in a later one.
    pub fn download(&self, offer: &Offer, progress: &dyn Progress) -> Result<Fetched> {
        let (path, was_present) = (offer.path.clone(), zip::is_whole(&offer.path));
        if !was_present {
            fs::create_dir_all(&self.folder).map_err(Error::io("create", &self.folder))?;
            net::save(&net::agent(self.timeout), &offer.url, &path, &zip::ZIP, progress)?;
        }
        let bytes = fs::metadata(&path).map_err(Error::io("read", &path))?.len();
        Ok(Fetched { path, bytes, pairs: offer.pairs, was_present })
    }
}
