//! What an index holds.

mod destination;
pub(crate) mod graph;
mod listings;
pub(crate) mod lm;
mod manifest;
mod spelling;
pub(crate) mod words;

use std::fmt;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

pub use self::destination::Destination;
pub(crate) use self::listings::{Listed, Listing, write_listings};
pub use self::manifest::{CorpusReport, Edges, Manifest, Method, Pivoting, Skipped};
use self::spelling::Spelling;
pub(crate) use self::spelling::{near, write_spelling};
use crate::index::graph::{Graph, Keys, PhraseId};
use crate::index::lm::LanguageModel;
use crate::index::words::Words;
use crate::lang::{Tokenizer, Vocabulary, base_language};
use crate::rank::lists::Lists;
use crate::rank::{Combine, FINGERPRINT, Scope, Tables};
use crate::store::varint::Reader;
use crate::store::{Checked, Container, Damaged, Records, Sections};
use crate::{Error, Result, parallel};

/// The name of the source language's vocabulary.
pub(crate) const SOURCE_WORDS: &str = "source";

/// The name of a pivot language's vocabulary.
pub(crate) fn pivot_words(language: usize) -> String {
    format!("pivot-{language}")
}

/// An open index: immutable, memory-mapped, and free to share between threads.
///
/// Opening takes the same short time at any size. Each part of the file is checked when it is first
/// read, so damage gives an error and never a wrong answer. An open index keeps working while its
/// file is rebuilt.
pub struct Index {
    path: PathBuf,
    manifest: Manifest,
    sections: Sections,
    pub(crate) base_language: String,
    pub(crate) tokenizer: Tokenizer,
    pub(crate) vocabulary: Vocabulary,
    pub(crate) pivot_vocabularies: Vec<Vocabulary>,
    pub(crate) words: Words,
    pub(crate) spelling: Spelling,
    pub(crate) keys: Keys,
    pub(crate) graph: Graph,
    /// `None` if another release's ranking made them.
    pub(crate) lists: Option<Lists>,
    pub(crate) language_model: Option<LanguageModel>,
    evidence: Option<Records>,
    sure: Option<Records>,
    default_scope: Scope,
}

impl Index {
    /// Opens the index at `path`.
    ///
    /// # Errors
    ///
    /// If the file is missing, truncated, damaged, not an index, or from a newer release.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::read(path, Container::open(path)?).map_err(|damaged| damaged.at(path))
    }

    /// How the index was made, and what it holds.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// The path that it was opened by.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The name and the size in bytes of each part of the file.
    pub fn sections(&self) -> impl Iterator<Item = (&str, u64)> {
        self.sections.iter().map(|(name, section)| (name, section.len() as u64))
    }

    /// Reads the whole file, on all cores, and checks it against its checksums.
    pub fn verify(&self) -> Result<()> {
        const PIECE: usize = 16 << 20;
        for (name, section) in self.sections.iter() {
            let pieces = parallel::chunks(section.len(), PIECE).par_bridge();
            if pieces.any(|piece| section.bytes(piece).is_err()) {
                let problem =
                    format!("the index is damaged in its section `{name}`; copy or build it again");
                return Err(Error::index(&self.path, problem));
            }
        }
        Ok(())
    }

    /// Names this index in an error about its bytes.
    #[inline]
    pub(crate) fn checked<T>(&self, result: Checked<T>) -> Result<T> {
        result.map_err(|damaged| damaged.at(&self.path))
    }

    /// What the ranking reads.
    pub(crate) fn tables(&self) -> Tables<'_> {
        Tables {
            base_language: &self.base_language,
            graph: &self.graph,
            keys: &self.keys,
            vocabulary: &self.vocabulary,
            pivot_vocabularies: &self.pivot_vocabularies,
            words: &self.words,
            associates: self.words.topics.as_ref().map(|topics| &topics.associates),
            lists: self.lists.as_ref(),
            default_scope: &self.default_scope,
        }
    }

    /// Appends a phrase as people write it.
    #[inline]
    pub(crate) fn spell(&self, phrase: PhraseId, text: &mut String) -> Checked<()> {
        self.vocabulary.spell(self.graph.phrases.get(phrase)?.words, text)
    }

    /// What `dirt` or `cotrain` gave as the reason for each row of a phrase's list.
    pub(crate) fn evidence(
        &self,
        phrase: PhraseId,
    ) -> Checked<impl Iterator<Item = Checked<&str>>> {
        let mut rows = Reader(self.evidence.as_ref().ok_or(Damaged)?.get(phrase as usize)?);
        Ok(std::iter::repeat_with(move || str::from_utf8(rows.bytes()?).map_err(|_| Damaged)))
    }

    /// Whether `dirt` or `cotrain` was sure of a row of a phrase's list. An index that does not say
    /// is sure of all.
    pub(crate) fn is_sure(&self, phrase: PhraseId, row: usize) -> Checked<bool> {
        let Some(sure) = &self.sure else { return Ok(true) };
        Ok(*sure.get(phrase as usize)?.get(row).ok_or(Damaged)? != 0)
    }

    fn read(path: &Path, sections: Sections) -> Checked<Self> {
        let manifest = Manifest::open(&sections)?;
        let pivoting = manifest.pivoting.as_ref();
        let languages = 0..pivoting.map_or(0, |pivoting| pivoting.languages.len());
        let lists_are_current = pivoting.is_none_or(|pivoting| pivoting.ranking == FINGERPRINT);
        let vocabulary = Vocabulary::open(&sections, SOURCE_WORDS)?;
        Ok(Self {
            path: path.to_owned(),
            base_language: base_language(&manifest.language),
            // The rules that made the keys, which may be older than today's for the language.
            tokenizer: vocabulary
                .tokenizer()
                .with_verbatim(pivoting.is_some_and(|pivoting| pivoting.verbatim)),
            pivot_vocabularies: languages
                .map(|at| Vocabulary::open(&sections, &pivot_words(at)))
                .collect::<Checked<_>>()?,
            words: Words::open(&sections, &vocabulary)?,
            vocabulary,
            spelling: Spelling::open(&sections)?,
            keys: Keys::open(&sections)?,
            graph: Graph::open(&sections)?,
            lists: lists_are_current.then(|| Lists::open(&sections)).transpose()?,
            evidence: pivoting
                .is_none()
                .then(|| Records::open(&sections, listings::EVIDENCE))
                .transpose()?,
            sure: sections
                .contains(listings::SURE)
                .then(|| Records::open(&sections, listings::SURE))
                .transpose()?,
            language_model: LanguageModel::open(&sections)?,
            default_scope: pivoting.map(Pivoting::default_scope).unwrap_or_default(),
            manifest,
            sections,
        })
    }
}

impl fmt::Debug for Index {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Index").field("path", &self.path).finish_non_exhaustive()
    }
}

impl Pivoting {
    /// The scope of a query without options, and so of the finished lists.
    pub(crate) fn default_scope(&self) -> Scope {
        let combine = if self.has_counts { Combine::Pooled } else { Combine::Mean };
        Scope { in_use: vec![true; self.languages.len()], combine }
    }
}
