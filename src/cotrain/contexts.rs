//! What stands left and right of an example in both sentences.

use itertools::{Itertools, iproduct};

use super::lexicon::Lexicon;
use crate::lang::Symbol;

/// The words on each side that a context can look at.
pub(super) const WIDTH: usize = 3;

/// What the two sentences have at one distance from an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Slot {
    /// The context does not reach so far.
    Open,
    /// Both sentences start or end here.
    Edge,
    Different,
    /// Equal words of any class.
    Equal,
    /// Equal words of this class.
    Class(Symbol),
}

/// The slots to the left and those to the right, the nearest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Context(pub [[Slot; WIDTH]; 2]);

impl Context {
    /// Whether the nearest slot on each side agrees, and so shows where the example ends.
    pub fn encloses(&self) -> bool {
        self.0.iter().all(|side| side[0] != Slot::Different)
    }

    /// The slots in which the sentences differ.
    pub fn differences(&self) -> usize {
        self.0.as_flattened().iter().filter(|&&slot| slot == Slot::Different).count()
    }

    /// Whether more of the slots that it has agree than differ.
    pub fn mostly_agrees(&self) -> bool {
        let slots = self.0.as_flattened().iter().filter(|&&slot| slot != Slot::Open);
        slots.count() > 2 * self.differences()
    }

    /// The enclosing contexts that match wherever this one does: of every length, with classes
    /// and without. A short text has too few examples to learn about classes.
    pub fn generalisations(self) -> impl Iterator<Item = Self> {
        let [left, right] =
            self.0.map(|side| side.iter().filter(|&&slot| slot != Slot::Open).count());
        let cut = move |(keeps_classes, left, right): (bool, usize, usize)| {
            let mut sides = self.0;
            sides[0][left..].fill(Slot::Open);
            sides[1][right..].fill(Slot::Open);
            for slot in sides.as_flattened_mut() {
                if matches!(slot, Slot::Class(_) | Slot::Edge) && !keeps_classes {
                    *slot = Slot::Equal;
                }
            }
            Self(sides)
        };
        iproduct!([true, false], 1..=left, 1..=right).map(cut).filter(Self::encloses)
    }

    /// Such as `=content =function _ = ≠`.
    pub fn describe(&self, lexicon: &Lexicon) -> String {
        let name = |slot: &Slot| match *slot {
            Slot::Open => None,
            Slot::Edge => Some("|".to_owned()),
            Slot::Different => Some("≠".to_owned()),
            Slot::Equal => Some("=".to_owned()),
            Slot::Class(class) => Some(format!("={}", lexicon.class_name(class))),
        };
        let [left, right] = &self.0;
        let left = left.iter().rev().filter_map(name);
        left.chain(["_".to_owned()]).chain(right.iter().filter_map(name)).join(" ")
    }
}
