//! Which phrases share a pivot with another, and so get a place in the index.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use serde::{Deserialize, Serialize};

use crate::index::graph::PhraseId;
use crate::store::Array;

/// A mark per phrase, which any thread may set.
pub(super) struct Marks(Vec<AtomicU64>);

impl Marks {
    pub fn new(phrases: usize) -> Self {
        Self((0..=phrases / 64).map(|_| AtomicU64::new(0)).collect())
    }

    #[inline]
    pub fn mark(&self, phrase: u32) {
        let (word, bit) = (&self.0[phrase as usize / 64], 1 << (phrase % 64));
        if word.load(Relaxed) & bit == 0 {
            word.fetch_or(bit, Relaxed);
        }
    }

    pub fn finish(self) -> Kept {
        let count = |before: &mut u64, marks: AtomicU64| {
            let marks = marks.into_inner();
            Some([marks, std::mem::replace(before, *before + u64::from(marks.count_ones()))])
        };
        Kept(Vec::from_iter(self.0.into_iter().scan(0, count)).into())
    }
}

/// The marks, 64 at a time, each with the number of marks before it.
#[derive(Serialize, Deserialize)]
pub(super) struct Kept(Array<[u64; 2]>);

impl Kept {
    #[inline]
    pub fn contains(&self, phrase: u32) -> bool {
        self.0[phrase as usize / 64][0] >> (phrase % 64) & 1 == 1
    }

    /// The kept phrases before this one: its number in the index, if it is kept.
    #[inline]
    pub fn rank(&self, phrase: u32) -> PhraseId {
        let [marks, before] = self.0[phrase as usize / 64];
        before as PhraseId + (marks & ((1 << (phrase % 64)) - 1)).count_ones()
    }
}
