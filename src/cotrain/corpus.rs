//! The translations, read and aligned.

use std::path::Path;

use itertools::Itertools;

use super::alignment::{self, Alignment, SentencePair};
use super::lexicon::{Lexicon, Translation};
use super::phrase::Span;
use super::reading;
use super::text::Gap;
use crate::corpus::{Encoding, LineReader};
use crate::lang::Tokenizer;
use crate::{Error, Progress, Result, Stage};

pub(super) struct Corpus {
    pub lexicon: Lexicon,
    pub translations: Vec<Translation>,
    pub pairs: Vec<SentencePair>,
    pub alignments: Vec<Alignment>,
}

impl Corpus {
    pub fn read(
        files: &[&Path],
        language: &str,
        encoding: Option<Encoding>,
        progress: &dyn Progress,
    ) -> Result<Self> {
        progress.stage(Stage::Reading("the translations"), None);
        let tokenizer = Tokenizer::new(language, false);
        // One at a time: reading CoNLL-U takes all threads itself.
        let read = |path| reading::read(LineReader::open(path, encoding)?, tokenizer);
        let texts = files.iter().map(read).try_collect()?;
        let (lexicon, translations) = Lexicon::new(texts, language);
        refuse_copies(&translations)?;
        let (pairs, alignments) = alignment::align_all(&translations, progress)?;
        refuse_unaligned(&translations, &alignments)?;
        Ok(Self { lexicon, translations, pairs, alignments })
    }

    /// A phrase as it is written, without a capital that only starts a sentence or a quotation.
    pub fn spell(&self, span: Span) -> String {
        let Translation { text, forms, .. } = &self.translations[span.text()];
        let (words, bytes) = (span.words(), text.bytes(&span.words()));
        let first = &text.words[words.start];
        if first.gap < Gap::Punctuation {
            return text.written[bytes].to_owned();
        }
        let rest = &text.written[first.bytes.end as usize..bytes.end];
        [self.lexicon.usual_spelling(forms[words.start]), rest].concat()
    }
}

fn refuse_copies(translations: &[Translation]) -> Result<()> {
    let mut couples = translations.iter().array_combinations();
    let Some([one, copy]) = couples.find(|[a, b]| a.forms == b.forms) else { return Ok(()) };
    let problem = format!(
        "it has the same words as {}; name different translations, each once",
        one.text.path.display()
    );
    Err(Error::input(&copy.text.path, None, problem))
}

/// Fails if a text could be aligned with no other.
fn refuse_unaligned(translations: &[Translation], alignments: &[Alignment]) -> Result<()> {
    let is_aligned = |file: &usize| {
        alignments.iter().any(|found| found.files.contains(file) && found.sentence_pairs > 0)
    };
    let files = 0..translations.len();
    let Some(unaligned) = files.clone().rfind(|file| !is_aligned(file)) else { return Ok(()) };
    let path = |file: usize| &translations[file].text.path;
    let problem = format!(
        "this and {} are not translations of one text into one language: their sentences share \
         too few words (for texts in different languages, use `build`)",
        files.filter(|&file| file != unaligned).map(|file| path(file).display()).join(" or ")
    );
    Err(Error::input(path(unaligned), None, problem))
}
