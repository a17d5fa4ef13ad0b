//! An index of finished lists alone, as `dirt`, `cotrain` and `pack` make.

use super::graph::PhraseId;
use super::lists::Lists;
use super::manifest::Manifest;
use super::phrasebook::Phrasebook;
use super::relation::Relation;
use crate::store::varint::Reader;
use crate::store::{Checked, Damaged, Records, Sections};

/// For each phrase, the evidence of each row of its list.
pub(crate) const EVIDENCE: &str = "evidence";
/// For each phrase, a byte for each row of its list: its [`Relation`].
pub(crate) const RELATIONS: &str = "relations";

pub(crate) struct Listings {
    pub phrasebook: Phrasebook,
    pub lists: Lists,
    /// `None` in a packed index.
    evidence: Option<Records>,
    /// `None` in format 1, where every row counts as equivalent.
    relations: Option<Records>,
}

impl Listings {
    pub fn open(sections: &Sections, manifest: &Manifest) -> Checked<Self> {
        let is_verbatim = manifest.pivoting.as_ref().is_some_and(|pivoting| pivoting.verbatim);
        let open_if = |is_stored: bool, name| is_stored.then(|| Records::open(sections, name));
        Ok(Self {
            phrasebook: Phrasebook::open(sections, &manifest.language, is_verbatim)?,
            lists: Lists::open(sections)?,
            evidence: open_if(manifest.packing.is_none(), EVIDENCE).transpose()?,
            relations: open_if(manifest.format_version > 1, RELATIONS).transpose()?,
        })
    }

    /// The method's reasons for listing `paraphrase`, a line each.
    pub fn evidence(&self, phrase: PhraseId, paraphrase: PhraseId) -> Checked<&str> {
        let mut rows = Reader(self.evidence.as_ref().ok_or(Damaged)?.get(phrase as usize)?);
        for _ in 0..self.position(phrase, paraphrase)? {
            rows.bytes()?;
        }
        str::from_utf8(rows.bytes()?).map_err(|_| Damaged)
    }

    pub fn relation(&self, phrase: PhraseId, paraphrase: PhraseId) -> Checked<Relation> {
        let Some(relations) = &self.relations else { return Ok(Relation::Equivalent) };
        let byte = relations.get(phrase as usize)?.get(self.position(phrase, paraphrase)?);
        byte.and_then(|&byte| Relation::from_repr(byte)).ok_or(Damaged)
    }

    fn position(&self, phrase: PhraseId, paraphrase: PhraseId) -> Checked<usize> {
        let mut rows = self.lists.get(phrase)?.ok_or(Damaged)?.rows;
        rows.position(|row| row.phrase == paraphrase).ok_or(Damaged)
    }
}
