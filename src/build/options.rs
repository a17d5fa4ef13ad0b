//! What a build may be asked for.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::build::model::TRAINED_ORDERS;
use crate::corpus::{Found, Input, ReadOptions, discover};
use crate::index::Edges;
use crate::{Error, Result};

const MAX_PHRASE_LEN: usize = 20;

/// What to learn from, and how. Set what you need, and take the rest from `..Default::default()`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct BuildOptions {
    /// The code of the language to paraphrase. The default is `en`.
    pub source: String,
    /// The codes of the languages to pivot through. The default, none, means all that are found.
    pub pivots: Vec<String>,
    /// The corpora: one at least. [`Input::sample`] is one to try things with.
    pub inputs: Vec<Input>,
    /// What the files don't say themselves.
    pub read: ReadOptions,
    /// The most tokens in a phrase, in either language: up to 20. The default is 5.
    pub max_phrase_len: usize,
    /// What may stand at a phrase's edges. The default is [`Edges::Mixed`].
    pub edges: Edges,
    /// Keep tokens as they are written and filter nothing, as Moses does.
    pub verbatim: bool,
    /// Keep the sentence pairs, with their files and lines, for [`Example`](crate::Example)s.
    /// Whoever has the index can then read the corpus.
    pub examples: bool,
    /// What judges a paraphrase in its sentence. The default is a trigram model of the corpora.
    pub language_model: LanguageModelSource,
    /// A folder in which to keep text and links, as a corpus that needs no aligning.
    pub save_links: Option<PathBuf>,
    /// The bytes of memory to stay within. The default is half of the machine's or the cgroup's.
    pub memory: Option<u64>,
    /// Where data goes that exceeds the memory. The default is the folder of the index.
    pub temp_dir: Option<PathBuf>,
    /// A folder that keeps each stage's result. A build that was stopped goes on from there, and
    /// one with other inputs or settings aligns only the languages whose text has changed.
    pub work_dir: Option<PathBuf>,
}

/// Where an index's language model comes from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LanguageModelSource {
    /// Train a Kneser-Ney model on the source side of the corpora.
    Train {
        /// The words in an n-gram, from 2 to 5.
        order: usize,
        /// Files of further text in the source language, a sentence a line.
        extra_text: Vec<PathBuf>,
    },
    /// Read this ARPA file.
    Arpa(PathBuf),
    /// Leave it out.
    None,
}

impl Default for BuildOptions {
    fn default() -> Self {
        Self {
            source: "en".into(),
            pivots: Vec::new(),
            inputs: Vec::new(),
            read: ReadOptions::default(),
            max_phrase_len: 5,
            edges: Edges::Mixed,
            verbatim: false,
            examples: false,
            language_model: LanguageModelSource::Train { order: 3, extra_text: Vec::new() },
            save_links: None,
            memory: None,
            temp_dir: None,
            work_dir: None,
        }
    }
}

impl BuildOptions {
    pub(super) fn discover(&self) -> Result<Found> {
        discover(&self.inputs, &self.source, &self.pivots, &self.read)
    }

    /// Refuses now what would otherwise fail after minutes of work.
    pub(super) fn check(&self) -> Result<()> {
        if self.inputs.is_empty() {
            return Err(Error::Request(
                "`inputs` is empty; name a corpus, or `Input::sample`".into(),
            ));
        }
        within("max_phrase_len", self.max_phrase_len, 1..=MAX_PHRASE_LEN)?;
        if let LanguageModelSource::Train { order, .. } = self.language_model {
            within("order", order, TRAINED_ORDERS)?;
        }
        for file in self.language_model.files() {
            file.metadata().map_err(Error::io("read", file))?;
        }
        Ok(())
    }
}

fn within(field: &str, value: usize, range: RangeInclusive<usize>) -> Result<()> {
    if range.contains(&value) {
        return Ok(());
    }
    let (min, max) = range.into_inner();
    Err(Error::Request(format!("`{field}` is {value}, and must be from {min} to {max}")))
}

impl LanguageModelSource {
    pub(super) fn files(&self) -> &[PathBuf] {
        match self {
            Self::Train { extra_text, .. } => extra_text,
            Self::Arpa(path) => std::slice::from_ref(path),
            Self::None => &[],
        }
    }
}
