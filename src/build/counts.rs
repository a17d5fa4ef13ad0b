//! Counts by number, which all threads raise at once. Their order makes no difference.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Frequent things have low numbers. Each thread counts so many on its own, so that threads seldom
/// write to the same place.
const COUNTED_PER_THREAD: usize = 1 << 16;

pub(super) struct Counts(Vec<AtomicU64>);

/// One thread's way to raise [`Counts`]. They are complete once every counter is dropped.
pub(super) struct Counter<'a> {
    own: Vec<u64>,
    shared: &'a Counts,
}

impl Counts {
    pub fn new(len: usize) -> Self {
        Self((0..len).map(|_| AtomicU64::new(0)).collect())
    }

    pub fn counter(&self) -> Counter<'_> {
        Counter { own: vec![0; self.0.len().min(COUNTED_PER_THREAD)], shared: self }
    }

    pub fn finish(self) -> Vec<u64> {
        self.0.into_iter().map(AtomicU64::into_inner).collect()
    }
}

impl Counter<'_> {
    #[inline]
    pub fn add(&mut self, number: usize) {
        match self.own.get_mut(number) {
            Some(count) => *count += 1,
            None => _ = self.shared.0[number].fetch_add(1, Relaxed),
        }
    }
}

impl Drop for Counter<'_> {
    fn drop(&mut self) {
        for (shared, &own) in self.shared.0.iter().zip(&self.own).filter(|(_, own)| **own > 0) {
            shared.fetch_add(own, Relaxed);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::parallel::{chunks, map_in_order};

    #[test]
    fn low_and_high_numbers_are_counted_exactly() {
        let counts = Counts::new(2 * COUNTED_PER_THREAD);
        let add = |counter: &mut Counter, numbers: std::ops::Range<usize>| {
            numbers.for_each(|number| counter.add(number % (2 * COUNTED_PER_THREAD)));
            Ok(())
        };
        map_in_order(chunks(6 * COUNTED_PER_THREAD, 1000), || counts.counter(), add, Ok).unwrap();
        assert!(counts.finish() == vec![3; 2 * COUNTED_PER_THREAD]);
    }
}
