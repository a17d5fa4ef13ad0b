//! A *group* is a run of consecutive corpora of one pivot language and one kind. It becomes one
//! bitext or one phrase table, so that later stages cost the same however many files it came in.

use itertools::izip;
use serde::{Deserialize, Serialize};

use super::batch::Batch;
use super::corpora::{Bitext, Origin, Origins, PhraseTable, PivotLanguage, TableRow};
use super::draft::DraftSpool;
use super::links::follow_compounds;
use super::numbering::{Language, NumberedText};
use super::request::Job;
use super::style::TextKind;
use crate::Result;
use crate::corpus::{Kind, Link};
use crate::store::{Array, Ragged, RaggedSpool, Scratch, Spool};

/// A pivot language that has been read, and whose words still have provisional numbers.
#[derive(Serialize, Deserialize)]
pub(super) struct PivotDraft {
    pub language: Language,
    /// One for each of the language's drafts.
    pub groups: Vec<Group>,
}

/// What a group has besides its two drafts. It has at least one pair.
#[derive(Serialize, Deserialize)]
pub(super) struct Group {
    pub kind: Kind,
    /// The tokens on both sides together.
    pub tokens: usize,
    pub origins: Origins,
    links: Ragged<Link>,
    written: Ragged<u8>,
    table_rows: Array<TableRow>,
}

/// Collects the pairs of a group.
pub(super) struct GroupSpool {
    drafts: [DraftSpool; 2],
    corpora: Vec<Origin>,
    lines: Spool<u32>,
    links: RaggedSpool<Link>,
    written: RaggedSpool<u8>,
    table_rows: Spool<TableRow>,
}

impl GroupSpool {
    pub fn new(scratch: &Scratch) -> Self {
        Self {
            drafts: [DraftSpool::new(scratch), DraftSpool::new(scratch)],
            corpora: Vec::new(),
            lines: Spool::new(scratch),
            links: RaggedSpool::new(scratch),
            written: RaggedSpool::new(scratch),
            table_rows: Spool::new(scratch),
        }
    }

    pub fn len(&self) -> usize {
        self.lines.len()
    }

    /// Adds the pairs of `batch` whose numbers are in `kept`.
    pub fn append(&mut self, batch: &Batch, kept: &[usize]) -> Result<()> {
        for (spool, side) in self.drafts.iter_mut().zip(&batch.sides) {
            spool.append(side, kept.iter().copied())?;
        }
        for &at in kept {
            self.lines.push(batch.pairs[at].line.try_into().unwrap_or(u32::MAX))?;
            if batch.links.len() > 0 {
                self.links.push(&batch.links[at])?;
            }
            if batch.written.len() > 0 {
                self.written.push(&batch.written[at])?;
            }
        }
        self.table_rows.extend(&batch.table_rows)
    }

    pub fn end_corpus(&mut self, kind: TextKind, origin: Origin) {
        self.drafts.iter_mut().for_each(|draft| draft.end_corpus(kind));
        self.corpora.extend((!origin.rows.is_empty()).then_some(origin));
    }

    /// Hands each draft to its language, and returns the rest.
    pub fn finish(self, kind: Kind, languages: [&mut Language; 2]) -> Result<Group> {
        let mut tokens = 0;
        for (language, spool) in languages.into_iter().zip(self.drafts) {
            tokens += language.drafts.push_mut(spool.finish()?).words.items().len();
        }
        let origins = Origins { corpora: self.corpora, lines: self.lines.finish()? };
        let (links, table_rows) = (self.links.finish()?, self.table_rows.finish()?);
        Ok(Group { kind, tokens, origins, links, written: self.written.finish()?, table_rows })
    }
}

impl PivotDraft {
    /// Numbers the language's words, and pairs each of its texts with the next of `source_texts`.
    pub fn number(
        self,
        source_texts: impl Iterator<Item = NumberedText>,
        job: Job,
    ) -> Result<PivotLanguage> {
        let code = self.language.code.clone();
        let (vocabulary, pivot_texts) = self.language.number(job)?;
        let (mut bitexts, mut tables) = (Vec::new(), Vec::new());
        for (group, pivot, source) in izip!(self.groups, pivot_texts, source_texts) {
            let Group { kind, origins, links, written, table_rows: rows, .. } = group;
            let links = match kind {
                Kind::LinkedText => Some(follow_compounds(links, [&source, &pivot], job)?),
                _ => None,
            };
            let written = job.request.keeps_text.then_some(written);
            let (source, pivot) = (source.words, pivot.words);
            match kind {
                Kind::PhraseTable { has_counts } => {
                    tables.push(PhraseTable { source, pivot, rows, has_counts });
                }
                _ => bitexts.push(Bitext { source, pivot, links, origins, written }),
            }
        }
        Ok(PivotLanguage { code, vocabulary, bitexts, tables })
    }
}
