//! An index of finished lists alone, as the methods without pivots make.

use super::graph::PhraseId;
use super::lists::Lists;
use super::manifest::Manifest;
use super::phrasebook::Phrasebook;
use crate::store::varint::Reader;
use crate::store::{Checked, Damaged, Records, Sections};

/// For each phrase, the evidence of each row of its list.
pub(crate) const EVIDENCE: &str = "evidence";
/// For each phrase, a byte for each row of its list: 1 if the row is sure, and otherwise 0.
pub(crate) const SURE: &str = "sure";

pub(crate) struct Listings {
    pub phrasebook: Phrasebook,
    pub lists: Lists,
    evidence: Records,
    /// The first release did not store it.
    sure: Option<Records>,
}

impl Listings {
    pub fn open(sections: &Sections, manifest: &Manifest) -> Checked<Self> {
        Ok(Self {
            phrasebook: Phrasebook::open(sections, &manifest.language, false)?,
            lists: Lists::open(sections)?,
            evidence: Records::open(sections, EVIDENCE)?,
            sure: sections.optional(SURE, |it| Records::open(it, SURE))?,
        })
    }

    /// The method's reasons for listing `paraphrase`, a line each.
    pub fn evidence(&self, phrase: PhraseId, paraphrase: PhraseId) -> Checked<&str> {
        let mut rows = Reader(self.evidence.get(phrase as usize)?);
        for _ in 0..self.position(phrase, paraphrase)? {
            rows.bytes()?;
        }
        str::from_utf8(rows.bytes()?).map_err(|_| Damaged)
    }

    /// Whether the method was sure of `paraphrase`. An index that does not say is sure of all.
    pub fn is_sure(&self, phrase: PhraseId, paraphrase: PhraseId) -> Checked<bool> {
        let Some(sure) = &self.sure else { return Ok(true) };
        let mark = sure.get(phrase as usize)?.get(self.position(phrase, paraphrase)?);
        Ok(*mark.ok_or(Damaged)? != 0)
    }

    fn position(&self, phrase: PhraseId, paraphrase: PhraseId) -> Checked<usize> {
        let rows = self.lists.get(phrase)?.ok_or(Damaged)?.rows;
        rows.iter().position(|row| row.phrase == paraphrase).ok_or(Damaged)
    }
}
