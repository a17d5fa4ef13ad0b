//! The three files of a model, as the hub has them.

use std::fs::File;
use std::io;
use std::path::Path;

use candle_core::safetensors::SliceSafetensors;

use super::encoder::Config;
use super::pieces::Splitter;
use super::transformer::Transformer;
use crate::store::Array;
use crate::{Error, Result};

pub(super) const CONFIG: &str = "config.json";
pub(super) const TOKENIZER: &str = "tokenizer.json";
pub(super) const WEIGHTS: &str = "model.safetensors";

pub(super) fn read_config(folder: &Path) -> Result<Config> {
    read(folder, CONFIG, Config::parse)
}

pub(super) fn read_tokenizer(folder: &Path) -> Result<Splitter> {
    read(folder, TOKENIZER, |json| {
        Splitter::parse(json).map_err(|cause| format!("not a usable tokenizer: {cause}"))
    })
}

pub(super) fn read_weights(folder: &Path, config: &Config) -> Result<Transformer> {
    read(folder, WEIGHTS, |weights| {
        Transformer::load(config, weights).map_err(|cause| {
            format!("not the weights of a masked language model with this {CONFIG}: {cause}")
        })
    })
}

/// Fails unless `file` is as long as its header says.
pub(super) fn check_weights(file: &File) -> io::Result<()> {
    SliceSafetensors::new(&Array::<u8>::mapped(file)?).map(drop).map_err(io::Error::other)
}

fn read<T>(folder: &Path, name: &str, parse: impl Fn(&[u8]) -> Result<T, String>) -> Result<T> {
    let path = folder.join(name);
    if !path.is_file() {
        let problem = format!("no {name}; a model has {CONFIG}, {TOKENIZER} and {WEIGHTS}");
        return Err(Error::input(folder, None, problem));
    }
    let bytes = File::open(&path).and_then(|file| Array::<u8>::mapped(&file));
    parse(&bytes.map_err(Error::io("read", &path))?).map_err(|it| Error::input(&path, None, it))
}
