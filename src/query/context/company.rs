//! How the company that a candidate keeps in the corpus compares with that of a place in a sentence.

use std::ops::Range;

use itertools::Itertools;

use super::Sentence;
use super::signals::Signals;
use crate::graph::Code;
use crate::store::Checked;
use crate::text::WordId;
use crate::topics::{Side, Topic, Topics};

/// The nearest words that may choose the sense.
const MOST_CUES: usize = 14;

/// How far to look for them on each side, in tokens.
const REACH: usize = 40;

pub(super) struct Company<'a> {
    topics: &'a Topics,
    before: &'a [Option<WordId>],
    after: &'a [Option<WordId>],
    cues: Vec<Topic>,
}

impl<'a> Company<'a> {
    pub fn new(topics: &'a Topics, sentence: &'a Sentence, span: Range<usize>) -> Checked<Self> {
        let (before, after) = (&sentence.ids[..span.start], &sentence.ids[span.end..]);
        let mut company = Self { topics, before, after, cues: Vec::new() };
        let own = company.topic_of(sentence.ids[span].iter().flatten().copied())?;
        for &word in before.iter().rev().interleave(after).take(2 * REACH).flatten() {
            let topic = topics.associates.topic(word)?;
            let is_new = |topic: &Topic| Some(*topic) != own && !company.cues.contains(topic);
            company.cues.extend(topic.filter(is_new));
            if company.cues.len() == MOST_CUES {
                break;
            }
        }
        Ok(company)
    }

    /// Fills in its signals. `linked` is the word before the candidate, if that changes.
    pub fn measure(
        &self,
        candidate: Code,
        linked: Option<WordId>,
        signals: &mut Signals,
    ) -> Checked<()> {
        let (Some(first), Some(last)) = ({ candidate }.next(), candidate.last()) else {
            return Ok(());
        };
        let neighbourhoods = &self.topics.neighbourhoods;
        let further = self.before.iter().rev().copied().skip(linked.iter().len());
        let left = neighbourhoods.aversion(
            first,
            Side::Left,
            linked.map(Some).into_iter().chain(further),
        )?;
        let right = neighbourhoods.aversion(last, Side::Right, self.after.iter().copied())?;

        signals.in_sentence = 1.0;
        signals.misfit = left + right;
        signals.sense = self.ties(candidate)?.ln_1p();
        Ok(())
    }

    /// A phrase is about its rarest word.
    fn topic_of(&self, words: impl Iterator<Item = WordId>) -> Checked<Option<Topic>> {
        words.max().map_or(Ok(None), |rarest| self.topics.associates.topic(rarest))
    }

    fn ties(&self, candidate: Code) -> Checked<f32> {
        let Some(topic) = self.topic_of(candidate)? else { return Ok(0.0) };
        self.cues.iter().map(|&cue| self.topics.associates.strength(topic, cue)).sum()
    }
}
