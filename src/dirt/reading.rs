//! Every path also counts reversed, which is how "X solves Y" meets "Y is solved by X".

/// A path, by its number, as it is or with X and Y swapped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Reading(usize);

/// Similar readings, with their published similarity.
pub(super) type List = Vec<(Reading, f32)>;

/// What is listed for a template.
#[derive(Clone, Default)]
pub(super) struct Selection {
    pub rows: List,
    /// The readings that are very likely right.
    pub sure: Vec<Reading>,
}

impl Reading {
    /// The reading of a path that is not reversed.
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

    /// Its index in a table of two readings a path, and that of its X slot in one of two slots a
    /// path.
    pub fn index(self) -> usize {
        self.0
    }
}
