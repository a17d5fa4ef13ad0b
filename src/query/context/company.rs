//! How the company that a candidate keeps in the corpus compares with that of a place in a sentence.

use std::iter::zip;

use itertools::Itertools;

use super::{Signals, Slot};
use crate::index::graph::Code;
use crate::index::words::{Direction, Topic, Topics};
use crate::lang::WordId;
use crate::store::Checked;

/// The nearest words that may choose the sense.
const MAX_CUES: usize = 14;

/// How far to look for them on each side, in tokens.
const REACH: usize = 40;

/// The cues that are likely to be a word's subject, object or modifier.
const NEAR_CUES: usize = 2;

pub(super) struct Company<'a> {
    topics: &'a Topics,
    slot: &'a Slot<'a>,
    /// The nearest first.
    cues: Vec<Topic>,
    strangeness: f32,
    own_misfit: f32,
    own_ties: Ties,
}

/// How strongly a phrase is tied to each cue.
type Ties = [f32; MAX_CUES];

impl<'a> Company<'a> {
    pub fn new(topics: &'a Topics, slot: &'a Slot, phrase: Code) -> Checked<Self> {
        let (cues, strangeness, own_misfit, own_ties) = Default::default();
        let mut company = Self { topics, slot, cues, strangeness, own_misfit, own_ties };
        let own = company.topic_of(phrase)?;
        let outwards = slot.before().iter().rev().interleave(slot.after());
        for &word in outwards.take(2 * REACH).flatten() {
            let is_new = |topic: &Topic| Some(*topic) != own && !company.cues.contains(topic);
            if let Some(topic) = topics.associates.topic(word)?.filter(is_new) {
                company.cues.push(topic);
                company.strangeness += slot.index.words.traits.get(word)?.surprise();
            }
            if company.cues.len() == MAX_CUES {
                break;
            }
        }
        company.strangeness /= company.cues.len().max(1) as f32;
        company.own_misfit = company.misfit(phrase, None)?;
        company.own_ties = company.ties(phrase)?;
        Ok(company)
    }

    /// Fills in its signals. `linked` is the word before the candidate, if that changes.
    pub fn measure(
        &self,
        candidate: Code,
        linked: Option<WordId>,
        signals: &mut Signals,
    ) -> Checked<()> {
        let (ties, cues) = (self.ties(candidate)?, self.cues.len().max(1) as f32);
        let both = [ties, self.own_ties];
        [signals.misfit, signals.own_misfit] = [self.misfit(candidate, linked)?, self.own_misfit];
        [signals.sense, signals.own_sense] = both.map(|ties| ties.iter().sum::<f32>().ln_1p());
        [signals.near_tie, signals.own_near_tie] =
            both.map(|ties| ties.into_iter().take(NEAR_CUES).fold(0.0, f32::max));
        signals.ties_lost =
            zip(self.own_ties, ties).map(|(own, new)| (own - new).max(0.0)).sum::<f32>() / cues;
        (signals.cues, signals.strangeness) = (cues.ln(), self.strangeness);
        Ok(())
    }

    fn misfit(&self, words: Code, linked: Option<WordId>) -> Checked<f32> {
        let (Some(first), Some(last)) = ({ words }.next(), words.last()) else { return Ok(0.0) };
        let neighbourhoods = &self.topics.neighbourhoods;
        let further = self.slot.before().iter().rev().copied().skip(linked.iter().len());
        let left = linked.map(Some).into_iter().chain(further);
        Ok(neighbourhoods.aversion(first, Direction::Left, left)?
            + neighbourhoods.aversion(last, Direction::Right, self.slot.after().iter().copied())?)
    }

    /// A phrase is about its rarest word.
    fn topic_of(&self, words: Code) -> Checked<Option<Topic>> {
        WordId::rarest(words).map_or(Ok(None), |rarest| self.topics.associates.topic(rarest))
    }

    fn ties(&self, words: Code) -> Checked<Ties> {
        let mut ties = Ties::default();
        if let Some(topic) = self.topic_of(words)? {
            for (tie, &cue) in zip(&mut ties, &self.cues) {
                *tie = self.topics.associates.strength(topic, cue)?;
            }
        }
        Ok(ties)
    }
}
