//! Writes the aligned sentences, for people to check or for other tools to use.

use std::io::Write;
use std::path::Path;

use super::alignment::SentencePair;
use super::corpus::Corpus;
use crate::store::{AtomicFile, Container, would_replace};
use crate::{Error, Result};

/// The file is created before the work starts, so that a bad path fails at once.
pub(super) struct AlignmentFile<'a> {
    path: &'a Path,
    file: AtomicFile,
}

impl<'a> AlignmentFile<'a> {
    /// `index` is where the index will be, though it may not exist yet.
    pub fn create(path: &'a Path, inputs: &[&Path], index: &Path) -> Result<Self> {
        let mut taken = inputs.iter().chain([&index]);
        if taken.any(|other| would_replace(path, other)) || Container::is_at(path) {
            let problem =
                "the alignment does not replace an input or an index; choose another path";
            return Err(Error::Request(format!("{}: {problem}", path.display())));
        }
        Ok(Self { path, file: AtomicFile::create(path)? })
    }

    /// Writes a line for each pair: the two files' numbers, from 1, and their sentences.
    pub fn write(mut self, corpus: &Corpus) -> Result<()> {
        for SentencePair { texts, words } in &corpus.pairs {
            let [first, second] = [0, 1].map(|side| {
                let text = &corpus.translations[texts[side]].text;
                &text.written[text.bytes_with_punctuation(&words[side])]
            });
            writeln!(self.file, "{}\t{}\t{first}\t{second}", texts[0] + 1, texts[1] + 1)
                .map_err(Error::io("write", self.path))?;
        }
        self.file.commit()
    }
}
