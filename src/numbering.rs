//! Numbers for values, in the order they are first seen.

use std::hash::{BuildHasher, Hash};
use std::ops::Index;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

/// A growing set of values. Its order never depends on their hashes.
pub(crate) struct Numbering<T> {
    values: Vec<T>,
    numbers: HashTable<u32>,
    hasher: RandomState,
}

impl<T> Default for Numbering<T> {
    fn default() -> Self {
        Self { values: Vec::new(), numbers: HashTable::new(), hasher: RandomState::default() }
    }
}

impl<T: Eq + Hash> Numbering<T> {
    /// The number of `value`, which is the next one if the value is new.
    pub fn number(&mut self, value: T) -> u32 {
        let Self { values, numbers, hasher } = self;
        let entry = numbers.entry(
            hasher.hash_one(&value),
            |&number| values[number as usize] == value,
            |&number| hasher.hash_one(&values[number as usize]),
        );
        let add = || {
            values.push(value);
            u32::try_from(values.len() - 1).expect("memory ends before 2³² distinct values do")
        };
        *entry.or_insert_with(add).get()
    }

    pub fn find(&self, value: &T) -> Option<u32> {
        self.numbers.find(self.hasher.hash_one(value), |&number| self[number] == *value).copied()
    }

    /// In order of number.
    pub fn values(&self) -> &[T] {
        &self.values
    }
}

impl<T> Index<u32> for Numbering<T> {
    type Output = T;

    fn index(&self, number: u32) -> &T {
        &self.values[number as usize]
    }
}
