//! The translations, read and aligned.

use std::path::PathBuf;

use itertools::Itertools;

use super::Options;
use super::alignment::{self, Alignment, SentencePair};
use super::examples::Place;
use super::lexicon::{Lexicon, Translation};
use super::reading::{Gap, Text};
use crate::text::Tokenizer;
use crate::{Error, Progress, Result};

pub(super) struct Corpus {
    pub lexicon: Lexicon,
    pub translations: Vec<Translation>,
    pub pairs: Vec<SentencePair>,
    pub alignments: Vec<Alignment>,
}

impl Corpus {
    pub fn read(files: &[PathBuf], options: &Options, progress: &dyn Progress) -> Result<Self> {
        progress.stage("Reading the translations", None);
        let tokenizer = Tokenizer::new(&options.language, false);
        // One at a time: reading CoNLL-U takes all threads itself.
        let texts =
            files.iter().map(|path| Text::read(path, options.encoding, tokenizer)).try_collect()?;
        let (lexicon, translations) = Lexicon::new(texts, &options.language);
        if let Some([one, copy]) =
            translations.iter().array_combinations().find(|[a, b]| a.forms == b.forms)
        {
            let problem = format!(
                "it has the same words as {}; name different translations, each once",
                one.text.path.display()
            );
            return Err(Error::input(&copy.text.path, None, problem));
        }

        let (pairs, alignments) = alignment::align_all(&translations, progress);
        let is_aligned = |file: &usize| {
            alignments.iter().any(|found| found.files.contains(file) && found.sentence_pairs > 0)
        };
        if let Some(stranger) = (0..files.len()).rfind(|file| !is_aligned(file)) {
            let others = files.iter().enumerate().filter(|&(file, _)| file != stranger);
            let problem = format!(
                "this and {} are not translations of one text into one language: their sentences \
                 share too few words (for texts in different languages, use `pivot build`)",
                others.map(|(_, path)| path.display()).join(" or ")
            );
            return Err(Error::input(&files[stranger], None, problem));
        }
        Ok(Self { lexicon, translations, pairs, alignments })
    }

    /// A phrase as it is written, but for a capital that only its place in the sentence explains.
    pub fn spell(&self, place: Place) -> String {
        let Translation { text, forms, .. } = &self.translations[place.text()];
        let (words, bytes) = (place.words(), text.bytes(&place.words()));
        let first = &text.words[words.start];
        if first.gap < Gap::Pause {
            return text.written[bytes].to_owned();
        }
        let rest = &text.written[first.bytes.end as usize..bytes.end];
        [self.lexicon.usual_spelling(forms[words.start]), rest].concat()
    }
}
