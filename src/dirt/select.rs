//! Chooses which of a path's similar paths are worth listing.
//!
//! The published similarity alone needs far more text than most people can parse: rare paths
//! reach the top by chance, and so do negations, opposites and paths of another grammar.
//! The filter only leaves paths out, and changes no score and no order.

use itertools::{Itertools, chain};
use rayon::prelude::*;

use super::agents::other_passives;
use super::closeness::{Candidate, Closeness, Workspace, best};
use super::counts::Counts;
use super::frames::{Frame, Frames, Voice};
use super::opposites::{Opposites, Pair};
use super::reading::{List, Reading, Selection};
use super::restate::restatements;
use super::shape::Shape;
use super::similarity::{Search, SlotIndex};
use super::sure::TopChoices;
use super::templates::Template;
use super::usage::Usages;
use super::vouch::{Verdict, Voucher};
use crate::parallel::checkpoint;
use crate::{Progress, Result};

/// The length of a list that nothing but the published similarity has chosen.
const UNFILTERED_LENGTH: usize = 100;
/// The first rows of a list, which are the ones that most people read.
const HEAD: usize = 10;
/// The most rows that a common path's list is filled up to.
const MAX_ROWS: usize = 40;
/// How many of a rare path's closest frames are listed. Past the fourth, most are wrong.
const MAX_FRAMES_IF_RARE: usize = 4;
/// The most restatements in a list.
const MAX_RESTATEMENTS: usize = 3;
/// A path seen this many times `min_count` is common, and gets a full list.
const COMMON_FACTOR: u64 = 5;
/// The frames whose closeness is worked out in full, for a rare path.
const RARE_SHORTLIST: usize = 32;
/// The same for a common path.
const COMMON_SHORTLIST: usize = 3 * MAX_ROWS;
/// The neighbours that say how close a path is to others in general.
const NEIGHBOURHOOD: usize = 5;
/// The least closeness of a listed frame, and the least cosine of a restatement with its verb.
const MIN_CLOSENESS: f32 = 0.1;
/// A frame with this closeness is listed at any rank.
const CERTAIN_CLOSENESS: f32 = 0.45;

/// For each template, the most similar by the published measure alone. None is held back.
pub(super) fn unfiltered(
    templates: &[Template],
    progress: &dyn Progress,
) -> Result<Vec<Selection>> {
    let index = SlotIndex::new(templates.iter().map(|template| &template.slots));
    let list = |search: &mut Search, path| {
        progress.step(1)?;
        let rows = best(index.similar(path, search), UNFILTERED_LENGTH, |found| found.1);
        Ok(Selection { sure: rows.iter().map(|row| row.0).collect(), rows })
    };
    (0..templates.len()).into_par_iter().map_init(Search::default, list).collect()
}

/// For each template, the similar ones that other evidence in the corpus supports.
pub(super) fn filtered(
    templates: &[Template],
    counts: &Counts,
    voucher: &Voucher,
    min_count: u64,
    progress: &dyn Progress,
) -> Result<Vec<Selection>> {
    let usages = Usages::new(counts);
    let opposites = Opposites::new(&counts.verbs, &counts.lexicon);
    let other_passives = other_passives(templates, &counts.lexicon);
    let mut lists = vec![Selection::default(); templates.len()];
    let groups = (0..templates.len()).into_group_map_by(|&at| Shape::of(&templates[at]));
    for (shape, members) in groups {
        checkpoint()?;
        let own = members.iter().map(|&at| &templates[at]).collect_vec();
        let frames = &Frames::new(&own);
        let group = Group {
            shape,
            members: &members,
            frames,
            slots: SlotIndex::new(own.iter().map(|template| &template.slots)),
            closeness: Closeness::new(frames, &usages),
            restatements: restatements(&frames.actives, &counts.lexicon),
            other_passives: &other_passives,
            opposites: &opposites,
            voucher,
            min_count,
        };
        for (&at, list) in members.iter().zip(group.lists(progress)?) {
            lists[at] = list;
        }
    }
    Ok(lists)
}

/// The templates of one shape, numbered from 0.
struct Group<'a> {
    shape: Shape,
    /// The number of each among all templates. Lists use those numbers.
    members: &'a [usize],
    frames: &'a Frames,
    slots: SlotIndex<'a>,
    closeness: Closeness<'a>,
    /// For each active path, the paths that have a word derived from its verb.
    restatements: Vec<Vec<usize>>,
    /// Indexed like all templates, not like `members`, since these passives have another shape.
    other_passives: &'a [List],
    opposites: &'a Opposites<'a>,
    voucher: &'a Voucher,
    min_count: u64,
}

impl Group<'_> {
    fn lists(&self, progress: &dyn Progress) -> Result<Vec<Selection>> {
        let shortlist = |(search, workspace): &mut (Search, Workspace), template| {
            progress.step(1)?;
            let own = self.frames.own(template);
            let length = if self.is_common(own) { COMMON_SHORTLIST } else { RARE_SHORTLIST };
            let similar = self.slots.similar(template, search);
            Ok(self.closeness.shortlist(own, similar, length, workspace))
        };
        let templates = (0..self.members.len()).into_par_iter();
        let shortlists =
            templates.map_init(Default::default, shortlist).collect::<Result<Vec<_>>>()?;
        let usual = self.usual_closeness(&shortlists);
        let rank = |(template, shortlist)| {
            checkpoint().map(|()| self.rank(self.frames.own(template), shortlist, &usual))
        };
        let rankings =
            shortlists.into_par_iter().enumerate().map(rank).collect::<Result<Vec<_>>>()?;
        let top_choices = TopChoices::new(self.frames, &rankings);
        let choose = |(template, ranking): (usize, Vec<Candidate>)| {
            let own = self.frames.own(template);
            let is_sure =
                |other: &&Candidate| self.shape.is_whole() && top_choices.is_sure(own, other);
            let sure = ranking.iter().filter(is_sure).flat_map(|other| self.rows(other));
            Selection {
                rows: self.choose(template, &ranking),
                sure: sure.map(|row| row.0).collect(),
            }
        };
        Ok(rankings.into_par_iter().enumerate().map(choose).collect())
    }

    /// For each active path, how close its nearest neighbours are.
    fn usual_closeness(&self, shortlists: &[Vec<Candidate>]) -> Vec<f32> {
        let mut usual = vec![MIN_CLOSENESS; self.frames.actives.len()];
        for (template, shortlist) in shortlists.iter().enumerate() {
            let own = self.frames.own(template);
            let nearest = shortlist.iter().filter(|other| other.frame != own).take(NEIGHBOURHOOD);
            let mean = nearest.map(|other| other.closeness).sum::<f32>() / NEIGHBOURHOOD as f32;
            usual[own.path()] = usual[own.path()].max(mean);
        }
        usual
    }

    /// The plausible frames of a shortlist: those vouched for, and then those that stand out. Some
    /// paths are close to everything, so a frame's closeness counts against what is `usual` for it.
    fn rank(&self, own: Frame, mut shortlist: Vec<Candidate>, usual: &[f32]) -> Vec<Candidate> {
        for Candidate { frame, closeness, .. } in &mut shortlist {
            *closeness *= self.trust(own) * self.trust(*frame);
        }
        shortlist.retain(|other| match self.verdict(own, other.frame) {
            Verdict::Vouched => true,
            Verdict::Unknown => other.closeness >= MIN_CLOSENESS && !self.may_oppose(own, other),
            Verdict::Denied => false,
        });
        let margin = |other: &Candidate| other.closeness / usual[other.frame.path()].sqrt();
        shortlist.sort_by(|a, b| margin(b).total_cmp(&margin(a)));
        shortlist.sort_by_cached_key(|other| self.verdict(own, other.frame));
        shortlist
    }

    /// What the pivot index says. It cannot judge swapped slots, or two uses of one verb.
    fn verdict(&self, own: Frame, other: Frame) -> Verdict {
        let paths = [own, other].map(|frame| &self.frames.active(frame).path);
        let is_own_verb = paths[0].chain.meaning() == paths[1].chain.meaning();
        match self.voucher.verdict(paths) {
            _ if own.is_reversed() != other.is_reversed() || is_own_verb => Verdict::Unknown,
            verdict => verdict,
        }
    }

    fn may_oppose(&self, own: Frame, other: &Candidate) -> bool {
        let [ours, theirs] = [own, other.frame].map(|frame| self.frames.active(frame));
        self.opposites.suspects(&Pair {
            words: [ours, theirs].map(|active| active.path.chain.meaning()),
            similarity: other.similarities[0].max(other.similarities[1]),
            nouns: self.closeness.of_nouns(own, other.frame),
            count: ours.count.min(theirs.count),
        })
    }

    /// Takes other ways to use the template's own verb, and then the best of a ranked shortlist.
    fn choose(&self, template: usize, shortlist: &[Candidate]) -> List {
        let own = self.frames.own(template);
        let others = || shortlist.iter().filter(|other| other.frame != own);
        let rows = |candidate| self.rows(candidate);
        let with_own_verb = chain!(
            shortlist.iter().filter(|other| other.frame == own).flat_map(rows),
            self.other_passives[self.members[template]].iter().copied(),
            self.restate(template).into_iter().take(MAX_RESTATEMENTS),
        );
        let likely = others().take(if self.is_common(own) { HEAD } else { MAX_FRAMES_IF_RARE });
        let head = with_own_verb.chain(likely.flat_map(rows)).unique_by(|row| row.0).take(HEAD);
        let compelling =
            others().filter(|other| other.closeness >= CERTAIN_CLOSENESS).flat_map(rows);
        let mut list = head.chain(compelling).unique_by(|row| row.0).collect_vec();
        if self.is_common(own) {
            add_tail(&mut list, others().filter_map(|other| rows(other).next()));
        }
        list
    }

    /// A row for a reading of this group, renumbered among all templates.
    fn row(&self, reading: Reading, similarity: f32) -> (Reading, f32) {
        (reading.renumbered(self.members[reading.path()]), similarity)
    }

    /// A row for each voice of a candidate that has any similarity.
    fn rows(&self, candidate: &Candidate) -> impl Iterator<Item = (Reading, f32)> {
        [Voice::Active, Voice::Passive].into_iter().filter_map(|voice| {
            let reading = self.frames.reading(candidate.frame, voice)?;
            let similarity = candidate.similarities[voice as usize];
            (similarity > 0.0).then(|| self.row(reading, similarity))
        })
    }

    /// The restatements of a template that take its nouns, best first.
    fn restate(&self, template: usize) -> List {
        let own = self.frames.own(template);
        let found = self.restatements[own.path()].iter().filter_map(|&other| {
            let other = own.renumbered(other);
            let reading = self.frames.reading(other, Voice::Active)?;
            let cosine = self.closeness.of_nouns(own, other);
            let similarity = self.slots.similarity(template, reading);
            let is_plausible = cosine >= MIN_CLOSENESS && similarity > 0.0;
            is_plausible.then_some((self.row(reading, similarity), cosine * similarity))
        });
        found.sorted_by(|a, b| b.1.total_cmp(&a.1)).map(|found| found.0).collect()
    }

    fn is_common(&self, frame: Frame) -> bool {
        self.frames.active(frame).count / COMMON_FACTOR >= self.min_count
    }

    /// A factor that is well below 1 for a path that only just reached `min_count`.
    fn trust(&self, frame: Frame) -> f32 {
        let count = self.frames.active(frame).count as f32;
        count / (count + self.min_count.saturating_sub(1) as f32)
    }
}

/// Lengthens a list with `spares`, best first. Lists are shown in order of score, so a spare is
/// left out if it would push a better row out of the head.
fn add_tail(list: &mut List, spares: impl Iterator<Item = (Reading, f32)>) {
    let head = list.iter().map(|row| row.1).k_largest_by(HEAD, f32::total_cmp);
    let floor = head.last().unwrap_or(0.0);
    let is_new = |spare: &(Reading, f32)| list.iter().all(|row| row.0 != spare.0);
    let tail = spares.filter(|spare| spare.1 < floor && is_new(spare));
    let tail = tail.take(MAX_ROWS.saturating_sub(list.len())).collect_vec();
    list.extend(tail);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tail_pushes_nothing_out_of_the_head() {
        // The first rows have middling scores, and the others fall on both sides of them.
        let rows =
            (0..200).map(|path| (Reading::of(path), ((path + 50) % 100) as f32)).collect_vec();
        for chosen in [HEAD, HEAD + 3] {
            let mut list = rows[..chosen].to_vec();
            add_tail(&mut list, rows.iter().copied());
            list.sort_by(|a, b| b.1.total_cmp(&a.1));
            assert_eq!(list.iter().map(|row| row.0).unique().count(), MAX_ROWS);
            assert!(list[..HEAD].iter().all(|row| row.0.path() < chosen));
        }
    }
}
