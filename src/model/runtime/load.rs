//! From what a user calls a model to one that is ready.

use std::path::Path;

use super::hub::{Hub, is_name};
use super::reader::Reader;
use crate::model::Model;
use crate::{Error, Progress, Result};

const ENGLISH: &str = "answerdotai/ModernBERT-base";
const MULTILINGUAL: &str = "FacebookAI/xlm-roberta-base";

impl Model {
    /// Loads a model from `source`, which is one of these:
    ///
    /// - `"auto"`: ModernBERT-base if `language` is English, and else XLM-RoBERTa-base.
    /// - A folder that has `config.json`, `tokenizer.json` and `model.safetensors`.
    /// - A name on the Hugging Face hub. Files that the hub's cache lacks are downloaded, and
    ///   `progress` learns the size of each first, from [`Stage::Downloading`](crate::Stage).
    ///
    /// ```no_run
    /// use pivot::{Index, Model, QueryOptions};
    ///
    /// let index = Index::open("pivot.index")?;
    /// let model = Model::load("auto", &index.manifest().language, &())?;
    /// let mut searcher = index.searcher(&QueryOptions { model: Some(model), ..Default::default() })?;
    /// println!("{:?}", searcher.query_in_context("raise", "They raise sheep.")?);
    /// # Ok::<(), pivot::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Network`] if a download fails, [`Error::Input`] if a file is missing or damaged or
    /// the architecture unknown, and [`Error::Request`] if `source` is none of the three.
    pub fn load(source: impl AsRef<Path>, language: &str, progress: &dyn Progress) -> Result<Self> {
        let source = source.as_ref();
        let text = source.to_string_lossy();
        let name = match &*text {
            "auto" if matches!(language.split(['-', '_']).next(), Some("en" | "eng")) => ENGLISH,
            "auto" => MULTILINGUAL,
            name if source.is_dir() => return Ok(Self::new(name, Reader::open(source)?)),
            name if is_name(name) && !source.exists() => name,
            _ => {
                return Err(Error::Request(format!(
                    "`model` is \"{text}\", and must be auto, a folder, or a name such as {ENGLISH}"
                )));
            }
        };
        let folder = Hub::new(|variable| std::env::var(variable).ok())?.folder(name, progress)?;
        Ok(Self::new(name, Reader::open(&folder)?))
    }
}
