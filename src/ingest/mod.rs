//! Which word numbers the corpora hold: tokenised, filtered, and in their usual spelling.

mod report;

use bytemuck::{Pod, Zeroable};

pub use self::report::{CorpusReport, Skipped};
use crate::corpus::Link;
use crate::store::{Array, Ragged};
use crate::text::{Vocabulary, WordId};

/// Everything that a build learns from, as word numbers.
pub(crate) struct Corpora {
    pub source: Vocabulary,
    /// In order of code.
    pub pivots: Vec<PivotLanguage>,
    /// For the language model: the source sentences without repeats, then the monolingual text.
    pub source_text: Ragged<WordId>,
    pub reports: Vec<CorpusReport>,
}

/// The corpora that pair the source language with one other.
pub(crate) struct PivotLanguage {
    pub code: String,
    pub vocabulary: Vocabulary,
    pub bitexts: Vec<Bitext>,
    pub tables: Vec<PhraseTable>,
}

/// Sentence pairs. No sentence is empty, and its positions fit a [`Link`].
#[derive(Clone)]
pub(crate) struct Bitext {
    pub name: String,
    pub source: Ragged<WordId>,
    pub pivot: Ragged<WordId>,
    /// Each pair's links, sorted and distinct, if the corpus came with them.
    pub links: Option<Ragged<Link>>,
}

/// Phrase pairs that another tool has extracted, a row each.
#[derive(Clone)]
pub(crate) struct PhraseTable {
    pub source: Ragged<WordId>,
    pub pivot: Ragged<WordId>,
    pub rows: Array<TableRow>,
    pub has_counts: bool,
}

/// What a phrase table says of one pair.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub(crate) struct TableRow {
    /// A hash of the source phrase as the table wrote it, so that its stated total counts once
    /// even where normalising makes several phrases one.
    pub source_origin: u64,
    /// The same for the pivot phrase.
    pub pivot_origin: u64,
    /// c(e,f), c(e) and c(f); or without counts p(f|e), p(e|f) and 0.
    pub evidence: [f32; 3],
    pub padding: u32,
}
