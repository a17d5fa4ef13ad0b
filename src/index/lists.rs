//! Finished lists: the default ranking of each phrase, which the build has worked out.

use bytemuck::{Pod, Zeroable};
use strum::FromRepr;

use super::graph::PhraseId;
use crate::store::{Checked, Damaged, Records, Sections};

pub(crate) const TABLE: &str = "lists";

/// A hash of the ranking's code and weights, from `build.rs`. An index's finished lists are used
/// only if they were made under the same one.
pub(crate) const FINGERPRINT: u32 = include!(concat!(env!("OUT_DIR"), "/fingerprint.rs"));

/// The most rows that a build stores for one phrase. A sentence chooses among as many.
pub(crate) const LONG_LIST: usize = 20;

/// One row of a list.
#[repr(C, packed)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub(crate) struct Ranked {
    pub phrase: PhraseId,
    pub score: f32,
    pub probability: f32,
}

impl Ranked {
    /// Whether only a model proposed it, so that no pivot speaks for it.
    pub fn is_proposed(&self) -> bool {
        self.probability == 0.0
    }

    /// The order of a list: best first, and then in the order of keys.
    #[inline]
    pub fn order(&one: &Self, &other: &Self) -> std::cmp::Ordering {
        { other.score }.total_cmp(&{ one.score }).then({ one.phrase }.cmp(&{ other.phrase }))
    }
}

/// How much of a phrase's ranking a list holds. It is a record's first byte.
#[repr(u8)]
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, FromRepr)]
pub(crate) enum Extent {
    FirstRows,
    /// The best guesses, and the shortlist.
    AllLikely,
    All,
}

/// The start of a phrase's ranking.
#[derive(Clone, Copy)]
pub(crate) struct List<'a> {
    pub extent: Extent,
    pub rows: &'a [Ranked],
}

impl List<'_> {
    pub fn write(self, out: &mut Vec<u8>) {
        out.push(self.extent as u8);
        out.extend_from_slice(bytemuck::cast_slice(self.rows));
    }
}

/// A record for each phrase, which is empty if the phrase has no finished list.
pub(crate) struct Lists(Records);

impl Lists {
    pub fn open(sections: &Sections) -> Checked<Self> {
        Records::open(sections, TABLE).map(Self)
    }

    #[inline]
    pub fn get(&self, phrase: PhraseId) -> Checked<Option<List<'_>>> {
        let [extent, rows @ ..] = self.0.get(phrase as usize)? else { return Ok(None) };
        let extent = Extent::from_repr(*extent).ok_or(Damaged)?;
        Ok(Some(List { extent, rows: bytemuck::try_cast_slice(rows).map_err(|_| Damaged)? }))
    }
}
