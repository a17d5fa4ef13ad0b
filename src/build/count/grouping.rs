//! Two tools for working through a shard: numbering byte strings, and sorting by such numbers.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use crate::store::RecordBatch;

/// Numbers distinct byte strings in order of first sight. [`crate::lang::Interner`] takes only text.
#[derive(Default)]
pub(super) struct Numbering {
    pub strings: RecordBatch,
    numbers: HashTable<u32>,
    hasher: RandomState,
}

impl Numbering {
    pub fn clear(&mut self) {
        self.strings.clear();
        self.numbers.clear();
    }

    #[inline]
    pub fn number(&mut self, string: &[u8]) -> usize {
        let Self { strings, numbers, hasher } = self;
        let is_it = |&number: &u32| strings.get(number as usize) == string;
        let rehash = |&number: &u32| hasher.hash_one(strings.get(number as usize));
        match numbers.entry(hasher.hash_one(string), is_it, rehash) {
            Entry::Occupied(entry) => *entry.get() as usize,
            Entry::Vacant(entry) => {
                entry.insert(strings.len() as u32);
                strings.push(string);
                strings.len() - 1
            }
        }
    }
}

/// Items that arrive in any order, and leave grouped by a small number.
pub(super) struct Groups<T> {
    arrived: Vec<(u32, T)>,
    sorted: Vec<T>,
    bounds: Vec<usize>,
}

impl<T> Default for Groups<T> {
    fn default() -> Self {
        Self { arrived: Vec::new(), sorted: Vec::new(), bounds: Vec::new() }
    }
}

impl<T: Copy> Groups<T> {
    #[inline]
    pub fn push(&mut self, group: usize, item: T) {
        self.arrived.push((group as u32, item));
    }

    /// Makes `groups` groups of what has arrived since the last call, each in order of arrival.
    pub fn sort(&mut self, groups: usize) {
        // A counting sort. Each bound begins as its group's end, and is filled down to its start.
        self.bounds.clear();
        self.bounds.resize(groups + 1, 0);
        self.arrived.iter().for_each(|&(group, _)| self.bounds[group as usize] += 1);
        for group in 0..groups {
            self.bounds[group + 1] += self.bounds[group];
        }
        self.sorted.clear();
        self.sorted.extend(self.arrived.iter().map(|&(_, item)| item));
        for (group, item) in self.arrived.drain(..).rev() {
            self.bounds[group as usize] -= 1;
            self.sorted[self.bounds[group as usize]] = item;
        }
    }

    #[inline]
    pub fn group(&mut self, group: usize) -> &mut [T] {
        &mut self.sorted[self.bounds[group]..self.bounds[group + 1]]
    }
}
