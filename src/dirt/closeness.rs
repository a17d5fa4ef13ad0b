//! A second opinion on similar paths, from every use of their verbs.
//!
//! *Closeness* is a weighted geometric mean of the published similarity and of two cosines: of
//! the nouns in the second slot, which counts double, and of the verbs' cues.

use rayon::prelude::*;

use super::features::Postings;
use super::frames::{Frame, Frames};
use super::reading::List;
use super::shape::one_adds_a_word;
use super::usage::{Usage, Usages};
use crate::lang::IndexSet;

/// Added to a cosine, so that a lack of evidence does not make closeness 0.
const SMOOTHING: f32 = 0.02;
/// The factor on closeness if one path adds a word to the other, or swaps its slots.
const UNEVEN_PENALTY: f32 = 0.6;

/// A frame that is similar to a query in one voice or both.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub frame: Frame,
    /// The published similarity in each voice, or 0 for a voice that is not similar.
    pub similarities: [f32; 2],
    pub closeness: f32,
}

/// Measures closeness among some frames.
pub(super) struct Closeness<'a> {
    frames: &'a Frames,
    /// For each frame, the position in `usages` of its X slot.
    usage_of: Vec<u32>,
    usages: Vec<Usage>,
    /// Finds the usages that share fillers.
    fillers: Postings,
}

/// A thread's working space for [`Closeness::shortlist`].
#[derive(Default)]
pub(super) struct Workspace {
    /// The cosine of each usage with that of the query.
    cosines: Vec<f32>,
    /// The similarity of each frame in each voice. It is all zeros between queries.
    similarities: Vec<[f32; 2]>,
}

impl<'a> Closeness<'a> {
    pub fn new(frames: &'a Frames, usages: &Usages) -> Self {
        let mut distinct = IndexSet::default();
        let slots = frames.actives.iter().flat_map(|active| active.path.argument_slots());
        let usage_of = slots.map(|slot| distinct.insert_full(slot).0 as u32).collect();
        let usages: Vec<_> =
            (0..distinct.len()).into_par_iter().map(|at| usages.of(&distinct[at])).collect();
        let fillers = Postings::new(usages.iter().map(|usage| &usage.fillers));
        Self { frames, usage_of, usages, fillers }
    }

    /// The cosine of the nouns in the second slots of two frames.
    pub fn of_nouns(&self, own: Frame, other: Frame) -> f32 {
        let [ours, theirs] =
            [own, other].map(|frame| &self.usages[self.second_slot(frame, own)].fillers);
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
        let usage = &self.usages[self.second_slot(own, own)];
        self.fillers.overlap(&usage.fillers, |ours, theirs| ours * theirs, cosines);

        similarities.resize(self.usage_of.len(), [0.0; 2]);
        let mut frames = Vec::new();
        for (reading, similarity) in similar {
            let (frame, voice) = self.frames.frame(reading);
            frames.extend((similarities[frame.index()] == [0.0; 2]).then_some(frame));
            similarities[frame.index()][voice as usize] = similarity;
        }
        // The costly factors and the root are computed only for frames that make the shortlist.
        let candidate = |frame: Frame| {
            let similarities @ [active, passive] = std::mem::take(&mut similarities[frame.index()]);
            let closeness = match frame {
                _ if frame == own => f32::INFINITY,
                _ if frame == own.reversed() => 0.0,
                _ => {
                    active.max(passive)
                        * (cosines[self.second_slot(frame, own)] + SMOOTHING).powi(2)
                }
            };
            Candidate { frame, similarities, closeness }
        };
        let candidates = frames.into_iter().map(candidate).collect();
        let mut shortlist = best(candidates, length, |other| other.closeness);
        for Candidate { frame, closeness, .. } in &mut shortlist {
            let cues = usage.cues.dot(&self.usages[self.second_slot(*frame, own)].cues) + SMOOTHING;
            let paths = [own, *frame].map(|frame| &self.frames.active(frame).path);
            let is_uneven = one_adds_a_word(paths) || own.is_reversed() != frame.is_reversed();
            *closeness =
                (*closeness * cues).powf(0.25) * if is_uneven { UNEVEN_PENALTY } else { 1.0 };
        }
        best(shortlist, length, |other| other.closeness)
    }

    /// The number of the usage of `frame` that corresponds to the second slot of `own`'s active
    /// path. First slots are not compared: they hold subjects, which differ little between verbs.
    fn second_slot(&self, frame: Frame, own: Frame) -> usize {
        self.usage_of[frame.reversed_if(!own.is_reversed()).index()] as usize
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
