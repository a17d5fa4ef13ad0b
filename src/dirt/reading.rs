//! Every path also counts reversed, which is how "X solves Y" meets "Y is solved by X".

/// A path, by its number, as it is or with X and Y swapped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Reading(usize);

/// Similar readings, with their published similarity.
pub(super) type List = Vec<(Reading, f32)>;

/// What is listed for a template.
#[derive(Clone, Default)]
pub(super) struct Choice {
    pub rows: List,
    /// The readings that are very likely right.
    pub sure: Vec<Reading>,
}

impl Reading {
    /// A path as it is.
    pub fn of(path: usize) -> Self {
        Self(2 * path)
    }

    pub fn path(self) -> usize {
        self.0 / 2
    }

    pub fn is_reversed(self) -> bool {
        self.0 % 2 == 1
    }

    pub fn reversed(self) -> Self {
        self.reversed_if(true)
    }

    pub fn reversed_if(self, condition: bool) -> Self {
        Self(self.0 ^ usize::from(condition))
    }

    /// The same reading, after its path has got another number.
    pub fn renumbered(self, path: usize) -> Self {
        Self::of(path).reversed_if(self.is_reversed())
    }

    /// Its place among both readings of every path. That is also its X slot's among both slots.
    pub fn index(self) -> usize {
        self.0
    }
}
