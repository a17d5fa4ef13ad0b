//! Groups the records of a shard by their numbers.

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
