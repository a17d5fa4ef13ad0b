//! Which listed paths are very likely right, and so belong in a default dump.
//!
//! The score does not tell: rare paths get high ones by chance. But two paths that are each
//! other's first choice mostly mean the same.

use foldhash::HashMap;

use super::closeness::Candidate;
use super::frames::{Frame, Frames};
use super::path::Relation;

/// How far down each other's ranking two paths may be, and how close they must be.
struct Threshold {
    choices: usize,
    min_closeness: f32,
}

const OF_VERB_AND_OBJECT: Threshold = Threshold { choices: 2, min_closeness: 0.3 };
/// A preposition often gives only a time or a location, which any verb can have.
const OF_OTHER_PATHS: Threshold = Threshold { choices: 1, min_closeness: 0.45 };

/// The first choices of the active paths of one shape.
pub(super) struct TopChoices<'a> {
    frames: &'a Frames,
    /// For a path and one of its first choices, the better rank that the choice has in either
    /// voice.
    ranks: HashMap<[usize; 2], usize>,
}

impl<'a> TopChoices<'a> {
    /// `rankings` has each template's candidates, best first.
    pub fn new(frames: &'a Frames, rankings: &[Vec<Candidate>]) -> Self {
        let mut ranks = HashMap::default();
        for (template, ranking) in rankings.iter().enumerate() {
            let own = frames.own(template);
            let others = ranking.iter().filter(|other| other.frame != own);
            for (rank, other) in others.take(OF_VERB_AND_OBJECT.choices).enumerate() {
                let best = ranks.entry([own.path(), other.frame.path()]).or_insert(rank);
                *best = rank.min(*best);
            }
        }
        Self { frames, ranks }
    }

    /// Whether a candidate is the other voice of `own`, or each is among the other's first choices.
    pub fn is_sure(&self, own: Frame, other: &Candidate) -> bool {
        let [ours, theirs] = [own, other.frame].map(|frame| self.frames.active(frame).path);
        let Threshold { choices, min_closeness } = match ours.slots {
            [Relation::Subject, Relation::Object] if ours.chain.steps().len() == 1 => {
                OF_VERB_AND_OBJECT
            }
            _ => OF_OTHER_PATHS,
        };
        let chooses = |one: Frame, other: Frame| {
            self.ranks.get(&[one.path(), other.path()]).is_some_and(|&rank| rank < choices)
        };
        let differ_in_words_alone = ours.slots == theirs.slots
            && own.is_reversed() == other.frame.is_reversed()
            && ours.chain.meaning() != theirs.chain.meaning();
        other.frame == own
            || (differ_in_words_alone
                && other.closeness >= min_closeness
                && chooses(own, other.frame)
                && chooses(other.frame, own))
    }
}
