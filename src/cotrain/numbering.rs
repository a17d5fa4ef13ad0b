//! Numbers for values, in the order they are first seen.

use std::hash::Hash;

use hashbrown::HashMap;

pub(super) struct Numbering<T> {
    numbers: HashMap<T, u32>,
    values: Vec<T>,
}

impl<T> Default for Numbering<T> {
    fn default() -> Self {
        Self { numbers: HashMap::default(), values: Vec::new() }
    }
}

impl<T: Copy + Eq + Hash> Numbering<T> {
    pub fn number(&mut self, value: T) -> u32 {
        *self.numbers.entry(value).or_insert_with(|| {
            let number =
                u32::try_from(self.values.len()).expect("memory ends before 2³² values do");
            self.values.push(value);
            number
        })
    }

    /// The number of a value that has one.
    pub fn find(&self, value: T) -> usize {
        self.numbers[&value] as usize
    }

    /// In order of number.
    pub fn values(&self) -> &[T] {
        &self.values
    }
}
