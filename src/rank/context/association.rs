//! Whether the corpus has a candidate among such words as its sentence has.

use std::iter::zip;

use itertools::Itertools;

use super::signals::Signals;
use super::slot::Slot;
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

pub(super) struct Association<'a> {
    topics: &'a Topics,
    slot: &'a Slot<'a, 'a>,
    /// The topics of the sentence's other words, the nearest first.
    cues: Vec<Topic>,
    strangeness: f32,
    own_misfit: f32,
    own_strengths: Strengths,
}

/// How strongly a phrase is associated with each cue.
type Strengths = [f32; MAX_CUES];

impl<'a> Association<'a> {
    pub fn new(topics: &'a Topics, slot: &'a Slot, phrase: Code) -> Checked<Self> {
        let (cues, strangeness, own_misfit, own_strengths) = Default::default();
        let mut association = Self { topics, slot, cues, strangeness, own_misfit, own_strengths };
        let own = association.topic_of(phrase)?;
        let outwards = slot.before().iter().rev().interleave(slot.after());
        for &word in outwards.take(2 * REACH).flatten() {
            let is_new = |topic: &Topic| Some(*topic) != own && !association.cues.contains(topic);
            if let Some(topic) = topics.associates.topic(word)?.filter(is_new) {
                association.cues.push(topic);
                association.strangeness += slot.tables.words.traits.get(word)?.surprise();
            }
            if association.cues.len() == MAX_CUES {
                break;
            }
        }
        association.strangeness /= association.cues.len().max(1) as f32;
        association.own_misfit = association.misfit(phrase, None)?;
        association.own_strengths = association.strengths(phrase)?;
        Ok(association)
    }

    /// Fills in its signals, but for the candidate's [`Self::misfit`].
    pub fn measure(&self, candidate: Code, signals: &mut Signals) -> Checked<()> {
        let (strengths, cues) = (self.strengths(candidate)?, self.cues.len().max(1) as f32);
        let both = [strengths, self.own_strengths];
        signals.own_misfit = self.own_misfit;
        [signals.sense, signals.own_sense] =
            both.map(|strengths| strengths.iter().sum::<f32>().ln_1p());
        [signals.near_association, signals.own_near_association] =
            both.map(|strengths| strengths.into_iter().take(NEAR_CUES).fold(0.0, f32::max));
        signals.association_lost =
            zip(self.own_strengths, strengths).map(|(own, new)| (own - new).max(0.0)).sum::<f32>()
                / cues;
        (signals.cues, signals.strangeness) = (cues.ln(), self.strangeness);
        Ok(())
    }

    /// How strongly `words` avoid the neighbours of the slot. `adapted` is the word before, if that changes.
    pub fn misfit(&self, words: Code, adapted: Option<WordId>) -> Checked<f32> {
        let (Some(first), Some(last)) = ({ words }.next(), words.last()) else { return Ok(0.0) };
        let neighbourhoods = &self.topics.neighbourhoods;
        let further = self.slot.before().iter().rev().copied().skip(adapted.iter().len());
        let left = adapted.map(Some).into_iter().chain(further);
        Ok(neighbourhoods.misfit(first, Direction::Left, left)?
            + neighbourhoods.misfit(last, Direction::Right, self.slot.after().iter().copied())?)
    }

    /// A phrase is about its rarest word.
    fn topic_of(&self, words: Code) -> Checked<Option<Topic>> {
        WordId::rarest(words).map_or(Ok(None), |rarest| self.topics.associates.topic(rarest))
    }

    fn strengths(&self, words: Code) -> Checked<Strengths> {
        let mut strengths = Strengths::default();
        if let Some(topic) = self.topic_of(words)? {
            for (strength, &cue) in zip(&mut strengths, &self.cues) {
                *strength = self.topics.associates.strength(topic, cue)?;
            }
        }
        Ok(strengths)
    }
}
