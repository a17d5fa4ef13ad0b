//! Which listed paths are sure enough to take away unread.
//!
//! The score does not tell: rare paths get high ones by chance. But two paths that are each
//! other's first choice mostly mean the same.

use foldhash::HashMap;

use super::closeness::Candidate;
use super::frames::{Frame, Frames};
use super::path::Relation;

/// How far down each other's ranking two paths may be, and how close they must be.
struct Demand {
    choices: usize,
    min_closeness: f32,
}

const OF_VERB_AND_OBJECT: Demand = Demand { choices: 2, min_closeness: 0.3 };
/// A preposition often gives only a time or a place, which any verb can have.
const OF_OTHER_PATHS: Demand = Demand { choices: 1, min_closeness: 0.45 };

/// The first choices of the active paths of one shape.
pub(super) struct Favourites<'a> {
    frames: &'a Frames,
    /// For a path and one of its favourites: the best place of that, in either voice.
    places: HashMap<[usize; 2], usize>,
}

impl<'a> Favourites<'a> {
    /// `rankings` has each template's candidates, best first.
    pub fn new(frames: &'a Frames, rankings: &[Vec<Candidate>]) -> Self {
        let mut places = HashMap::default();
        for (template, ranking) in rankings.iter().enumerate() {
            let own = frames.own(template);
            let others = ranking.iter().filter(|other| other.frame != own);
            for (place, other) in others.take(OF_VERB_AND_OBJECT.choices).enumerate() {
                let best = places.entry([own.path(), other.frame.path()]).or_insert(place);
                *best = place.min(*best);
            }
        }
        Self { frames, places }
    }

    /// Whether a candidate is the other voice of `own`, or each is a favourite of the other.
    pub fn is_sure(&self, own: Frame, other: &Candidate) -> bool {
        let [ours, theirs] = [own, other.frame].map(|frame| self.frames.active(frame).path);
        let Demand { choices, min_closeness } = match ours.slots {
            [Relation::Subject, Relation::Object] if ours.chain.steps().len() == 1 => {
                OF_VERB_AND_OBJECT
            }
            _ => OF_OTHER_PATHS,
        };
        let chooses = |one: Frame, other: Frame| {
            self.places.get(&[one.path(), other.path()]).is_some_and(|&place| place < choices)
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
