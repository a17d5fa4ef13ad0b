//! Chooses which of a path's similar paths are worth listing.
//!
//! The published similarity alone needs far more text than most people can parse: rare paths
//! reach the top by chance, and so do negations and paths that cannot stand in for the query.
//! *Closeness* is a second opinion. It only leaves paths out, and changes no score and no order.

use itertools::Itertools;
use rayon::prelude::*;

use super::lexicon::{Lexicon, Numbering, Word};
use super::path::Path;
use super::profile::Postings;
use super::restate::restatements;
use super::rows::{self, List};
use super::shape::{Shape, active, one_adds_a_word};
use super::similarity::{Reading, Search, SlotIndex, reversed};
use super::templates::Template;
use super::usage::{Usage, Usages};
use crate::{Progress, Result};

/// The length of a list that nothing but the published similarity has chosen.
const UNFILTERED_LENGTH: usize = 100;
/// How many of the closest frames are likely paraphrases. Past the fourth, most are wrong.
const LIKELY: usize = 4;
/// The most restatements in a list.
const RESTATEMENTS: usize = 2;
/// A path seen so many times the least count is common, and gets a full list.
const COMMON: f32 = 5.0;
/// The frames whose closeness is worked out in full, for a rare path and for a common one.
const SHORTLIST: [usize; 2] = [32, 3 * rows::LENGTH];
/// The neighbours that say how close a path is to others in general.
const NEIGHBOURHOOD: usize = 5;
/// Added to a cosine, so that one without evidence is no veto.
const SMOOTHING: f32 = 0.02;
/// What is left of closeness if one path adds a word to the other, or has its slots the other way.
const UNEVEN: f32 = 0.6;
/// The least closeness of a listed frame, and the least cosine of a restatement with its verb.
const PLAUSIBLE: f32 = 0.1;
/// The closeness that earns a place at any rank.
const COMPELLING: f32 = 0.45;

/// For each template, the most similar by the published measure alone.
pub fn unfiltered(templates: &[Template], progress: &dyn Progress) -> Vec<List> {
    let index = SlotIndex::new(templates.iter().map(|template| &template.slots));
    let list = |search: &mut Search, path| {
        progress.advance(1);
        best(index.similar(path, search), UNFILTERED_LENGTH, |found| found.1)
    };
    (0..templates.len()).into_par_iter().map_init(Search::default, list).collect()
}

/// For each template, the similar ones that the rest of the corpus bears out.
/// `by` is the preposition of a passive's agent.
pub fn filtered(
    templates: &[Template],
    usages: &Usages,
    lexicon: &Lexicon,
    by: Word,
    min_count: u64,
    progress: &dyn Progress,
) -> Result<Vec<List>> {
    let mut lists = vec![List::new(); templates.len()];
    let groups = (0..templates.len()).into_group_map_by(|&at| Shape::of(&templates[at], by));
    for members in groups.into_values() {
        let own = members.iter().map(|&at| &templates[at]).collect();
        let group = Group::new(own, usages, lexicon, by, min_count)?;
        let renumber =
            |(reading, score): (Reading, _)| (2 * members[reading / 2] + reading % 2, score);
        for (&at, list) in members.iter().zip(group.lists(progress)) {
            lists[at] = list.into_iter().map(renumber).collect();
        }
    }
    Ok(lists)
}

/// A reading whatever its voice: twice the number of the active path, plus 1 if that is reversed.
type Frame = usize;

/// A frame that is similar to a query in one voice or both.
#[derive(Clone, Copy)]
struct Candidate {
    frame: Frame,
    /// The published similarity of the active and of the passive reading, or 0.
    similarities: [f32; 2],
    closeness: f32,
}

impl Candidate {
    /// The voices that are at all similar, given each frame's `readings`.
    fn rows(self, readings: &[[Reading; 2]]) -> impl Iterator<Item = (Reading, f32)> + use<> {
        readings[self.frame].into_iter().zip(self.similarities).filter(|row| row.1 > 0.0)
    }
}

/// The templates of one shape.
struct Group<'a> {
    slots: SlotIndex<'a>,
    /// By reading: its frame, and 1 if it is passive.
    frames: Vec<(Frame, usize)>,
    /// By frame: its active and its passive reading, if the corpus has them.
    readings: Vec<[Reading; 2]>,
    actives: Numbering<Path>,
    /// By active path: less than 1 for one that only just reached the least count.
    trust: Vec<f32>,
    /// By active path.
    is_common: Vec<bool>,
    /// By active path: those that have a word derived from its verb.
    restatements: Vec<Vec<usize>>,
    /// By frame: the usage of its X slot.
    places: Vec<usize>,
    usages: Vec<Usage>,
    fillers: Postings,
}

#[derive(Default)]
struct Workspace {
    search: Search,
    cosines: Vec<f32>,
    /// By frame. All 0 between queries.
    similarities: Vec<[f32; 2]>,
}

impl<'a> Group<'a> {
    fn new(
        templates: Vec<&'a Template>,
        usages: &Usages,
        lexicon: &Lexicon,
        by: Word,
        min_count: u64,
    ) -> Result<Self> {
        let (mut actives, mut frames) = (Numbering::default(), Vec::new());
        let mut articles = Vec::new();
        for template in &templates {
            let (path, is_swapped) = active(template.path, by);
            let frame = 2 * actives.number(path)? as usize + usize::from(is_swapped);
            let voice = usize::from(path != template.path);
            frames.extend([(frame, voice), (reversed(frame), voice)]);
            articles.resize(actives.items().len(), template.wording.article);
        }
        let mut readings = vec![[0; 2]; 2 * actives.items().len()];
        let mut counts = vec![0.0; actives.items().len()];
        for (reading, &(frame, voice)) in frames.iter().enumerate() {
            readings[frame][voice] = reading;
            counts[frame / 2] += templates[reading / 2].count as f32 / 2.0;
        }
        let mut distinct = Numbering::default();
        let places = actives.items().iter().flat_map(Path::places);
        let places =
            places.map(|place| Ok(distinct.number(place)? as usize)).collect::<Result<_>>()?;
        let usages = usages.of(distinct.items());
        Ok(Self {
            slots: SlotIndex::new(templates.iter().map(|template| &template.slots)),
            fillers: Postings::new(usages.iter().map(|usage| &usage.fillers)),
            frames,
            is_common: counts.iter().map(|&count| count >= COMMON * min_count as f32).collect(),
            restatements: restatements(actives.items(), &articles, lexicon),
            trust: counts
                .into_iter()
                .map(|count| count / (count + min_count.saturating_sub(1) as f32))
                .collect(),
            readings,
            actives,
            places,
            usages,
        })
    }

    fn frame(&self, path: usize) -> Frame {
        self.frames[2 * path].0
    }

    fn lists(&self, progress: &dyn Progress) -> Vec<List> {
        let shortlist = |workspace: &mut Workspace, path| {
            progress.advance(1);
            self.shortlist(path, workspace)
        };
        let paths = (0..self.frames.len() / 2).into_par_iter();
        let shortlists: Vec<_> = paths.map_init(Workspace::default, shortlist).collect();

        let mut usual = vec![PLAUSIBLE; self.actives.items().len()];
        for (path, shortlist) in shortlists.iter().enumerate() {
            let own = self.frame(path);
            let others = shortlist.iter().filter(|other| other.frame != own);
            let nearest = others.take(NEIGHBOURHOOD).map(|other| other.closeness);
            usual[own / 2] = usual[own / 2].max(nearest.sum::<f32>() / NEIGHBOURHOOD as f32);
        }
        let choose = |(path, shortlist)| self.choose(path, shortlist, &usual);
        shortlists.into_par_iter().enumerate().map(choose).collect()
    }

    /// The similar frames that are closest to `path`, closest first. Its own is the closest.
    fn shortlist(&self, path: usize, workspace: &mut Workspace) -> Vec<Candidate> {
        let Workspace { search, cosines, similarities } = workspace;
        let own = self.frame(path);
        // Subjects are much alike, so only the other slot of the query's active path is looked at.
        let place = |frame: Frame| self.places[reversed(frame) ^ (own % 2)];
        let usage = &self.usages[place(own)];
        self.fillers.overlap(&usage.fillers, |ours, theirs| ours * theirs, cosines);

        similarities.resize(self.places.len(), [0.0; 2]);
        let mut frames = Vec::new();
        for (reading, similarity) in self.slots.similar(path, search) {
            let (frame, voice) = self.frames[reading];
            frames.extend((similarities[frame] == [0.0; 2]).then_some(frame));
            similarities[frame][voice] = similarity;
        }
        // A weighted geometric mean, whose root and dearer factors wait for the shortlist.
        let candidates = frames.into_iter().map(|frame| {
            let similarities = std::mem::take(&mut similarities[frame]);
            let closeness = match frame {
                _ if frame == own => f32::INFINITY,
                _ if frame == reversed(own) => 0.0,
                _ => {
                    similarities[0].max(similarities[1])
                        * (cosines[place(frame)] + SMOOTHING).powi(2)
                }
            };
            Candidate { frame, similarities, closeness }
        });
        let length = SHORTLIST[usize::from(self.is_common[own / 2])];
        let mut shortlist = best(candidates.collect(), length, |other| other.closeness);
        for Candidate { frame, closeness, .. } in &mut shortlist {
            let cues = usage.cues.dot(&self.usages[place(*frame)].cues) + SMOOTHING;
            let paths = [own, *frame].map(|frame| &self.actives.items()[frame / 2]);
            let is_uneven = one_adds_a_word(paths) || own % 2 != *frame % 2;
            *closeness = (*closeness * cues).powf(0.25);
            *closeness *= if is_uneven { UNEVEN } else { 1.0 };
        }
        best(shortlist, length, |other| other.closeness)
    }

    /// Takes the frames that stand out, and fills a common path's list with the next best. Some
    /// paths are close to everything, so a frame's closeness counts against what is `usual` for it.
    fn choose(&self, path: usize, mut shortlist: Vec<Candidate>, usual: &[f32]) -> List {
        let own = self.frame(path);
        for Candidate { frame, closeness, .. } in &mut shortlist {
            *closeness *= self.trust[own / 2] * self.trust[*frame / 2];
        }
        shortlist.retain(|other| other.closeness >= PLAUSIBLE);
        let margin = |other: &Candidate| other.closeness / usual[other.frame / 2].sqrt();
        shortlist.sort_by(|a, b| margin(b).total_cmp(&margin(a)));

        let others = || shortlist.iter().filter(|other| other.frame != own);
        let compelling = shortlist.iter().filter(|other| other.closeness >= COMPELLING);
        let likely = others().take(LIKELY).chain(compelling);
        let mut list = likely.flat_map(|other| other.rows(&self.readings)).collect_vec();
        list.extend(self.restate(path).into_iter().take(RESTATEMENTS));
        list = list.into_iter().unique_by(|row| row.0).collect();

        if self.is_common[own / 2] {
            let spares = others().flat_map(|other| other.rows(&self.readings).take(1));
            let spares = spares.filter(|spare| list.iter().all(|row| row.0 != spare.0)).collect();
            rows::fill(&mut list, spares);
        }
        list
    }

    /// The restatements of `path` that take its nouns, best first.
    fn restate(&self, path: usize) -> List {
        let frame = self.frame(path);
        let objects = |active: usize| &self.usages[self.places[2 * active + 1]].fillers;
        let found = self.restatements[frame / 2].iter().filter_map(|&other| {
            let reading = self.readings[2 * other + frame % 2][0];
            let cosine = objects(frame / 2).dot(objects(other));
            let is_seen = self.frames[reading] == (2 * other + frame % 2, 0);
            let similarity = self.slots.similarity(path, reading);
            let is_plausible = is_seen && cosine >= PLAUSIBLE && similarity > 0.0;
            is_plausible.then_some(((reading, similarity), cosine * similarity))
        });
        found.sorted_by(|a, b| b.1.total_cmp(&a.1)).map(|found| found.0).collect()
    }
}

/// The `count` items of highest `merit`, in that order.
fn best<T>(mut items: Vec<T>, count: usize, merit: impl Fn(&T) -> f32) -> Vec<T> {
    let order = |a: &T, b: &T| merit(b).total_cmp(&merit(a));
    if items.len() > count {
        items.select_nth_unstable_by(count, order);
        items.truncate(count);
    }
    items.shrink_to_fit();
    items.sort_by(order);
    items
}
