//! A second opinion on similar paths, from every use of their verbs.
//!
//! *Closeness* is a weighted geometric mean of the published similarity and of two cosines: of
//! the nouns in the second slot, which counts double, and of the verbs' cues.

use super::frames::{Frame, Frames};
use super::profile::Postings;
use super::reading::List;
use super::shape::one_adds_a_word;
use super::usage::{Usage, Usages};
use crate::lang::IndexSet;

/// Added to a cosine, so that one without evidence is no veto.
const SMOOTHING: f32 = 0.02;
/// What is left of closeness if one path adds a word to the other, or has its slots the other way.
const UNEVEN: f32 = 0.6;

/// A frame that is similar to a query in one voice or both.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub frame: Frame,
    /// By voice: the published similarity, or 0.
    pub similarities: [f32; 2],
    pub closeness: f32,
}

/// Measures closeness among some frames.
pub(super) struct Closeness<'a> {
    frames: &'a Frames,
    /// By frame: the number of its X slot's usage.
    places: Vec<u32>,
    usages: Vec<Usage>,
    /// Of the usages' fillers.
    fillers: Postings,
}

/// A thread's working space for [`Closeness::shortlist`].
#[derive(Default)]
pub(super) struct Workspace {
    /// By usage.
    cosines: Vec<f32>,
    /// By frame and voice. All 0 between queries.
    similarities: Vec<[f32; 2]>,
}

impl<'a> Closeness<'a> {
    pub fn new(frames: &'a Frames, usages: &Usages) -> Self {
        let mut distinct = IndexSet::default();
        let places = frames.actives.iter().flat_map(|active| active.path.places());
        let places = places.map(|place| distinct.insert_full(place).0 as u32).collect();
        let usages = usages.of(&distinct);
        let fillers = Postings::new(usages.iter().map(|usage| &usage.fillers));
        Self { frames, places, usages, fillers }
    }

    /// The cosine of the nouns in the second slots of two frames.
    pub fn of_nouns(&self, own: Frame, other: Frame) -> f32 {
        let [ours, theirs] = [own, other].map(|frame| &self.usages[self.place(frame, own)].fillers);
        ours.dot(theirs)
    }

    /// The `length` frames of the `similar` readings that are closest to `own`, closest first.
    /// Its other voice is the closest of all.
    pub fn shortlist(
        &self,
        own: Frame,
        similar: List,
        length: usize,
        Workspace { cosines, similarities }: &mut Workspace,
    ) -> Vec<Candidate> {
        let usage = &self.usages[self.place(own, own)];
        self.fillers.overlap(&usage.fillers, |ours, theirs| ours * theirs, cosines);

        similarities.resize(self.places.len(), [0.0; 2]);
        let mut frames = Vec::new();
        for (reading, similarity) in similar {
            let (frame, voice) = self.frames.frame(reading);
            frames.extend((similarities[frame.index()] == [0.0; 2]).then_some(frame));
            similarities[frame.index()][voice as usize] = similarity;
        }
        // The mean's root and its dearer factors wait for the shortlist.
        let candidate = |frame: Frame| {
            let similarities @ [active, passive] = std::mem::take(&mut similarities[frame.index()]);
            let closeness = match frame {
                _ if frame == own => f32::INFINITY,
                _ if frame == own.reversed() => 0.0,
                _ => active.max(passive) * (cosines[self.place(frame, own)] + SMOOTHING).powi(2),
            };
            Candidate { frame, similarities, closeness }
        };
        let candidates = frames.into_iter().map(candidate).collect();
        let mut shortlist = best(candidates, length, |other| other.closeness);
        for Candidate { frame, closeness, .. } in &mut shortlist {
            let cues = usage.cues.dot(&self.usages[self.place(*frame, own)].cues) + SMOOTHING;
            let paths = [own, *frame].map(|frame| &self.frames.active(frame).path);
            let is_uneven = one_adds_a_word(paths) || own.is_reversed() != frame.is_reversed();
            *closeness = (*closeness * cues).powf(0.25) * if is_uneven { UNEVEN } else { 1.0 };
        }
        best(shortlist, length, |other| other.closeness)
    }

    /// The usage of the slot of `frame` that answers to the second slot of `own`'s active path.
    /// The first slots are subjects, which are much alike.
    fn place(&self, frame: Frame, own: Frame) -> usize {
        self.places[frame.reversed_if(!own.is_reversed()).index()] as usize
    }
}

/// The `count` items of highest `merit`, in that order.
pub(super) fn best<T>(mut items: Vec<T>, count: usize, merit: impl Fn(&T) -> f32) -> Vec<T> {
    let order = |a: &T, b: &T| merit(b).total_cmp(&merit(a));
    if items.len() > count {
        items.select_nth_unstable_by(count, order);
        items.truncate(count);
    }
    items.shrink_to_fit();
    items.sort_by(order);
    items
}
