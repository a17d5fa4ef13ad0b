//! The record of a pivot phrase and its translations.
//!
//! A pivot such as "de" has a vast number of translations, and a join must not read them all. So a
//! long list comes with a copy of its leaders, and with skips into the rest.

use super::fields::Fields;
use super::{Code, EdgeList, EdgeWeight, LanguageId, PhraseId, PhraseSet};
use crate::store::varint::Reader;
use crate::store::{Checked, Damaged};

/// The phrase before a stride, then the stride's offset.
pub(super) type Skip = [[u8; 4]; 2];

/// A foreign phrase with at least two translations.
#[derive(Clone, Copy)]
pub(crate) struct Pivot<'a> {
    pub language: LanguageId,
    pub words: Code<'a>,
    /// c(f)
    pub total: f32,
    /// The highest count outside the leaders, or 0.
    pub runner_up: f32,
    leaders: Fields<'a>,
    skips: &'a [Skip],
    translations: Fields<'a>,
}

impl<'a> Pivot<'a> {
    #[inline]
    pub(super) fn read(mut rest: Fields<'a>) -> Checked<Self> {
        let (head, words) = rest.bytes(|bytes| Ok((bytes.number()?, Code(bytes.bytes()?))))?;
        let total = rest.count()?;
        let (mut runner_up, mut leaders, mut skips) = (0.0, rest, &[][..]);
        if head & 1 == 1 {
            (runner_up, leaders) = (rest.count()?, rest.nested()?);
            skips = bytemuck::try_cast_slice(rest.bytes(Reader::bytes)?).map_err(|_| Damaged)?;
        }
        let language = (head >> 1) as LanguageId;
        Ok(Self { language, words, total, runner_up, leaders, skips, translations: rest })
    }

    /// The most frequent translations. A short list is all leaders.
    #[inline]
    pub fn leaders(&self) -> EdgeList<'a> {
        EdgeList { rest: self.leaders, previous: 0 }
    }

    #[inline]
    pub fn translations(&self) -> EdgeList<'a> {
        EdgeList { rest: self.translations, previous: 0 }
    }

    /// Visits the translations that are among `phrases`, with their positions there.
    #[inline]
    pub fn select(&self, phrases: &PhraseSet, mut visit: impl FnMut(usize, EdgeWeight)) {
        if self.skips.len() <= phrases.len() {
            for edge in self.translations() {
                phrases.place_of(edge.to).inspect(|&position| visit(position, edge.weight));
            }
            return;
        }
        // Candidates come from the leaders, so those spare most searches.
        let mut leaders = self.leaders().peekable();
        for (position, &phrase) in phrases.iter().enumerate() {
            while leaders.next_if(|edge| edge.to < phrase).is_some() {}
            let edge = leaders.next_if(|edge| edge.to == phrase).or_else(|| {
                self.stride_for(phrase).find(|edge| edge.to >= phrase).filter(|it| it.to == phrase)
            });
            edge.inspect(|edge| visit(position, edge.weight));
        }
    }

    /// The translations from the start of the stride in which `phrase` would be.
    #[inline]
    fn stride_for(&self, phrase: PhraseId) -> EdgeList<'a> {
        let passed =
            self.skips.partition_point(|[previous, _]| u32::from_le_bytes(*previous) < phrase);
        let [previous, offset] =
            self.skips[..passed].last().map_or([0; 2], |skip| skip.map(u32::from_le_bytes));
        let mut rest = self.translations;
        rest.skip(offset);
        EdgeList { rest, previous }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::index::graph::Edge;

    #[test]
    fn numbers_of_any_size_come_back() {
        let mut random = fastrand::Rng::with_seed(2);
        let mut any = || random.u32(..) >> random.u32(..32);
        for _ in 0..2000 {
            let mut targets = [any(), any(), any()];
            targets.sort_unstable();
            let mut count = || any() as f32 / [1.0, 1.0, 4.0][any() as usize % 3];
            let total = count();
            let edges = targets.map(|to| Edge {
                to,
                weight: EdgeWeight { count: count(), quality: to as u8 % 16 },
            });
            let mut record = Vec::new();
            Pivot::write(&mut record, 0, Code(b""), total, &edges);
            let pivot = Pivot::read(Fields::new(&record)).unwrap();
            assert_eq!((pivot.total, pivot.translations().collect()), (total, edges.to_vec()));
        }
    }

    #[test]
    fn selecting_equals_filtering() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut phrases = PhraseSet::default();
        for _ in 0..200 {
            let (dense, sparse) = (random.f32(), random.f32().powi(3));
            let mut translations = Vec::new();
            for to in 0..400 {
                if random.f32() < dense {
                    let weight = EdgeWeight {
                        count: random.u8(1..40) as f32 / 2.0,
                        quality: random.u8(..16),
                    };
                    translations.push(Edge { to, weight });
                }
            }
            phrases.set((0..400).filter(|_| random.f32() < sparse));
            let mut record = Vec::new();
            Pivot::write(&mut record, 200, Code(b"ab"), 9.0, &translations);
            let pivot = Pivot::read(Fields::new(&record)).unwrap();

            let mut selected = Vec::new();
            pivot.select(&phrases, |position, weight| {
                selected.push(Edge { to: phrases[position], weight })
            });
            assert!(
                selected.iter().eq(translations.iter().filter(|edge| phrases.contains(&edge.to)))
            );
            assert!(pivot.translations().eq(translations.iter().copied()));
            assert!(pivot.leaders().all(|edge| edge.weight.count >= pivot.runner_up));
            assert_eq!(pivot.language, 200);
        }
    }
}
