//! Finished lists: the default ranking of each phrase, which the build has worked out.

use strum::FromRepr;

use super::graph::PhraseId;
use crate::store::bits::{BitReader, BitWriter, width_of};
use crate::store::{Checked, Damaged, Records, Sections};

pub(crate) const TABLE: &str = "lists";

/// A hash of the ranking's code and weights, from `build.rs`. An index's finished lists are used
/// only if they were made under the same one.
pub(crate) const FINGERPRINT: u32 = include!(concat!(env!("OUT_DIR"), "/fingerprint.rs"));

/// The most rows that a build stores for one phrase. A sentence chooses among as many.
pub(crate) const LONG_LIST: usize = 20;

/// The lowest bits of a score, which [`Ranked::rounded`] clears.
const ROUNDED_BITS: u32 = 12;

/// The bits of an `f32` from 0 to below 2.
const CHANCE_WIDTH: u32 = 30;

/// One row of a list.
#[derive(Clone, Copy, Debug, PartialEq)]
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

    /// With a score of three or four digits, which takes less room.
    #[inline]
    pub fn rounded(self) -> Self {
        let kept = (self.score.to_bits() + (1 << (ROUNDED_BITS - 1))) >> ROUNDED_BITS;
        Self { score: f32::from_bits(kept << ROUNDED_BITS), ..self }
    }

    /// The order of a list: best first, and then in the order of keys.
    #[inline]
    pub fn order(one: &Self, other: &Self) -> std::cmp::Ordering {
        other.score.total_cmp(&one.score).then(one.phrase.cmp(&other.phrase))
    }
}

/// How much of a phrase's ranking a list holds.
#[repr(u8)]
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, FromRepr)]
pub(crate) enum Extent {
    FirstRows,
    /// The best guesses, and the shortlist.
    AllLikely,
    All,
}

/// The start of a phrase's ranking.
#[derive(Clone)]
pub(crate) struct List<Rows> {
    pub extent: Extent,
    /// Whether it is known that no row is the phrase itself in another spelling or form.
    pub has_only_other_words: bool,
    pub rows: Rows,
}

impl List<&[Ranked]> {
    pub fn write(&self, out: &mut Vec<u8>) {
        let layout = Layout::for_rows(self.rows);
        let ([phrase, score, probability], dropped) = layout.widths();
        let mut bits = BitWriter::default();
        std::mem::swap(&mut bits.bytes, out);
        bits.put(self.extent as u64, 2);
        bits.put(self.has_only_other_words.into(), 1);
        bits.put(layout.0.into(), 5);
        for row in self.rows {
            bits.put(row.phrase.into(), phrase);
            bits.put((row.score.to_bits() >> dropped).into(), score);
            bits.put(row.probability.to_bits().into(), probability);
        }
        *out = bits.finish();
    }
}

/// The width of a phrase's number in a list of narrow rows, or 0 if every field has 32 bits.
#[derive(Clone, Copy)]
struct Layout(u32);

impl Layout {
    /// The narrowest that loses nothing.
    fn for_rows(rows: &[Ranked]) -> Self {
        let is_chance = |value: f32| value.to_bits() >> CHANCE_WIDTH == 0;
        let is_narrow = |row: &Ranked| {
            is_chance(row.score) && is_chance(row.probability) && row.rounded() == *row
        };
        let width = width_of(rows.iter().fold(1, |all, row| all | row.phrase).into());
        Self(if width < u32::BITS && rows.iter().all(is_narrow) { width } else { 0 })
    }

    /// The widths of a row's fields, and the low bits that its score lacks.
    #[inline]
    fn widths(self) -> ([u32; 3], u32) {
        match self.0 {
            0 => ([u32::BITS; 3], 0),
            phrase => ([phrase, CHANCE_WIDTH - ROUNDED_BITS, CHANCE_WIDTH], ROUNDED_BITS),
        }
    }
}

/// Reads the rows of a stored list.
#[derive(Clone)]
pub(crate) struct StoredRows<'a> {
    bits: BitReader<'a>,
    end: usize,
    layout: Layout,
}

impl Iterator for StoredRows<'_> {
    type Item = Ranked;

    #[inline]
    fn next(&mut self) -> Option<Ranked> {
        let (widths, dropped) = self.layout.widths();
        let [phrase, score, probability] = widths.map(|width| self.bits.take(width) as u32);
        let [score, probability] = [score << dropped, probability].map(f32::from_bits);
        (self.bits.position <= self.end).then_some(Ranked { phrase, score, probability })
    }
}

/// A record for each phrase, which is empty if the phrase has no finished list.
pub(crate) struct Lists(pub Records);

impl Lists {
    pub fn open(sections: &Sections) -> Checked<Self> {
        Records::open(sections, TABLE).map(Self)
    }

    #[inline]
    pub fn get(&self, phrase: PhraseId) -> Checked<Option<List<StoredRows<'_>>>> {
        let (mut bits, end) = self.0.bits(phrase as usize)?;
        if bits.position == end {
            return Ok(None);
        }
        let extent = Extent::from_repr(bits.take(2) as u8).ok_or(Damaged)?;
        let (has_only_other_words, layout) = (bits.take(1) == 1, Layout(bits.take(5) as u32));
        Ok(Some(List { extent, has_only_other_words, rows: StoredRows { bits, end, layout } }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::{RecordsSpool, Scratch};

    #[test]
    fn any_rows_come_back_and_rounded_ones_take_less_room() {
        let mut random = fastrand::Rng::with_seed(1);
        for case in 0..600 {
            let (is_rounded, scale) = (case % 2 == 0, [1.0, 1e-40, 5.0][case % 3]);
            let row = |random: &mut fastrand::Rng| {
                let phrase = random.u32(..) >> (case % 32);
                let row = Ranked { phrase, score: random.f32() * scale, probability: random.f32() };
                if is_rounded { row.rounded() } else { row }
            };
            let rows: Vec<_> = (0..random.usize(..6)).map(|_| row(&mut random)).collect();
            let (mut record, mut sections) = (Vec::new(), Sections::default());
            List { extent: Extent::AllLikely, has_only_other_words: is_rounded, rows: &rows[..] }
                .write(&mut record);
            if is_rounded && scale <= 1.0 && case % 32 >= 8 {
                assert!(record.len() <= 1 + 9 * rows.len());
            }
            let mut spool = RecordsSpool::new(&Scratch::unlimited());
            [&record[..], &[], &[0xff; 40]].iter().for_each(|it| spool.push(it).unwrap());
            spool.finish(&mut sections, TABLE).unwrap();

            let lists = Lists::open(&sections).unwrap();
            let list = lists.get(0).unwrap().unwrap();
            assert!(list.extent == Extent::AllLikely && list.has_only_other_words == is_rounded);
            assert_eq!(Vec::from_iter(list.rows), rows);
            assert!(lists.get(1).unwrap().is_none() && lists.get(2).is_err());
        }
    }
}
