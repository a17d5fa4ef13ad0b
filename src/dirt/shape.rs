//! What the grammar of two paths says about one standing in for the other.

use super::english;
use super::path::{Kind, Path, Relation};
use super::templates::Template;

/// What two paths must have in common.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Shape {
    /// The relation of the first slot to the verb. `None` for "X's solution to Y".
    near: Option<Relation<()>>,
    negated: bool,
    /// As in "X solves Y's problems".
    ends_inside_noun: bool,
    /// As in "X rents something from Y".
    leaves_noun_open: bool,
}

impl Shape {
    pub fn of(template: &Template) -> Self {
        let (Path { chain, slots: [near, far] }, _) = template.path.active();
        Self {
            near: (chain.steps()[0].kind != Kind::Noun).then(|| near.map(drop)),
            negated: chain.steps().iter().any(|step| step.negated),
            ends_inside_noun: matches!(far, Relation::Possessor | Relation::Compound),
            leaves_noun_open: english::leaves_a_noun_open(&template.phrases[0]),
        }
    }

    /// Whether the paths say all that happens between their slots.
    pub fn is_whole(&self) -> bool {
        !self.ends_inside_noun && !self.leaves_noun_open
    }
}

/// Whether one path has a verb more than the other ("tries to solve"), or is the other's verb with
/// a noun more ("solves the problem of").
pub(super) fn one_adds_a_word(paths: [&Path; 2]) -> bool {
    let [one, other] = paths.map(|path| path.chain.steps());
    let [ours, theirs] = paths.map(|path| path.chain.verbs());
    ours != theirs || (one.len() != other.len() && one[0] == other[0])
}
