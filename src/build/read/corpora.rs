//! What reading gives to the later stages.

use std::ops::Range;
use std::path::PathBuf;

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use crate::corpus::Link;
use crate::index::CorpusReport;
use crate::lang::{Vocabulary, WordId};
use crate::store::{Array, Checked, Damaged, Ragged, varint};

/// Everything that a build learns from, as word numbers.
#[derive(Serialize, Deserialize)]
pub(crate) struct Corpora {
    /// The code of the source language.
    pub language: String,
    pub source: Vocabulary,
    /// In order of code.
    pub pivots: Vec<PivotLanguage>,
    /// The source sentences without repeats, then the monolingual text.
    pub source_text: Ragged<WordId>,
    #[serde(with = "super::saved::reports")]
    pub reports: Vec<CorpusReport>,
    /// Signs that a corpus was misread, a sentence each.
    pub warnings: Vec<String>,
}

impl Corpora {
    /// The source side of every bitext and phrase table.
    pub fn paired_text(&self) -> impl Iterator<Item = &Ragged<WordId>> {
        self.pivots.iter().flat_map(|PivotLanguage { bitexts, tables, .. }| {
            bitexts.iter().map(|it| &it.source).chain(tables.iter().map(|it| &it.source))
        })
    }
}

/// The corpora that pair the source language with one other.
#[derive(Serialize, Deserialize)]
pub(crate) struct PivotLanguage {
    pub code: String,
    pub vocabulary: Vocabulary,
    pub bitexts: Vec<Bitext>,
    pub tables: Vec<PhraseTable>,
}

/// The sentence pairs of corpora that all came with links, or all without. No sentence is empty,
/// and its positions fit a [`Link`].
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Bitext {
    pub source: Ragged<WordId>,
    pub pivot: Ragged<WordId>,
    /// Each pair's links, sorted and distinct, if it has any yet.
    pub links: Option<Ragged<Link>>,
    pub origins: Origins,
    /// A [`WrittenPair`] for each pair, if examples are kept.
    pub written: Option<Ragged<u8>>,
}

impl Bitext {
    #[cfg(test)]
    pub fn linked(links: Ragged<Link>, source: Ragged<WordId>, pivot: Ragged<WordId>) -> Self {
        let origins = Origins { corpora: Vec::new(), lines: Vec::new().into() };
        Self { source, pivot, links: Some(links), origins, written: None }
    }
}

/// A sentence pair as its file has it.
pub(crate) struct WrittenPair<'a> {
    /// The source, then its translation.
    pub texts: [&'a str; 2],
    /// The key or context of its unit, or nothing.
    pub key: &'a str,
}

impl<'a> WrittenPair<'a> {
    pub(super) fn write(self, out: &mut Vec<u8>) {
        for text in [self.texts[0], self.texts[1], self.key] {
            varint::put_bytes(out, text.as_bytes());
        }
    }

    pub fn read(record: &'a [u8]) -> Checked<Self> {
        let mut record = varint::Reader(record);
        let mut next = || simdutf8::basic::from_utf8(record.bytes()?).map_err(|_| Damaged);
        Ok(Self { texts: [next()?, next()?], key: next()? })
    }
}

/// Phrase pairs that another tool has extracted, a row each.
#[derive(Clone, Serialize, Deserialize)]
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

/// The file and line that each pair of a bitext came from.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Origins {
    pub(super) corpora: Vec<Origin>,
    pub(super) lines: Array<u32>,
}

/// One corpus, and its rows in a bitext. It has at least one.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Origin {
    pub name: String,
    pub path: PathBuf,
    /// Its file, as named below the folder that the user gave.
    pub file: String,
    pub rows: Range<usize>,
    /// The number of its report.
    pub report: usize,
}

impl Origins {
    /// In order of their rows.
    pub fn corpora(&self) -> &[Origin] {
        &self.corpora
    }

    /// The position of a row's corpus among [`Self::corpora`].
    pub fn corpus_number(&self, row: usize) -> usize {
        self.corpora.partition_point(|corpus| corpus.rows.end <= row)
    }

    /// The corpus of a row, and its line there, counted from 1.
    pub fn locate(&self, row: usize) -> (&Origin, u64) {
        (&self.corpora[self.corpus_number(row)], self.lines[row].into())
    }
}
