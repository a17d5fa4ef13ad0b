//! Which words share sentences more often than chance would have it.

use bytemuck::{Pod, Zeroable};

use super::pair_table::PairTable;
use super::{Word, table};
use crate::lang::{Vocabulary, WordId};
use crate::store::{Checked, Section, Sections};

/// Added to an observed and an expected count before they are compared, so that chance says little.
pub(crate) const PRIOR_COUNT: f32 = 2.0;

/// The words in a usual sentence.
const SENTENCE_WORDS: f32 = 25.0;

/// All the forms of one content word. Topics are numbered by falling frequency.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
pub(crate) struct Topic(pub u16);

impl Topic {
    /// Stored for a word that says nothing of what a sentence is about.
    pub const NONE: Self = Self(u16::MAX);

    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// Discounted pointwise mutual information between the topics of a sentence, where it is positive.
pub(crate) struct Associates {
    /// A [`Topic`] for each of the commoner words.
    topics: Section,
    strengths: PairTable,
}

impl Associates {
    pub(super) fn open(sections: &Sections) -> Checked<Self> {
        let strengths = PairTable::open(sections, table::ASSOCIATES)?;
        Ok(Self { topics: sections.get(table::TOPICS)?, strengths })
    }

    /// `None` for a function word, punctuation, a number or a very rare word.
    #[inline]
    pub fn topic(&self, word: WordId) -> Checked<Option<Topic>> {
        Ok(self.topics.get(word.index())?.copied().filter(|&topic| topic != Topic::NONE))
    }

    /// The logarithm of how much more often than by chance two topics meet, or 0.
    #[inline]
    pub fn strength(&self, one: Topic, other: Topic) -> Checked<f32> {
        self.strengths.get(one.0, other.0)
    }

    /// Roughly, the share of the rarer word's sentences that hold the other too, in any forms.
    #[inline]
    pub fn share_together(&self, words: [&Word; 2], vocabulary: &Vocabulary) -> Checked<f32> {
        let Some((one, other)) = self.topic(words[0].id)?.zip(self.topic(words[1].id)?) else {
            return Ok(0.0);
        };
        // Topics have no stored counts. By Zipf's law, each has about that of the word of its rank.
        let count = |word| vocabulary.count(word).map(|count| count.max(1) as f32);
        let count_of = |topic: Topic| count(WordId::with_rank(topic.0.into()));
        let (rarer, commoner) = (count_of(one.max(other))?, count_of(one.min(other))?);
        let tokens = count(words[0].id)? / words[0].frequency();
        let expected = rarer * (commoner / tokens * SENTENCE_WORDS).min(1.0);
        let observed = self.strength(one, other)?.exp() * (expected + PRIOR_COUNT) - PRIOR_COUNT;
        Ok((observed / rarer).min(1.0))
    }

    /// The strength of two words' topics.
    #[inline]
    pub fn between(&self, one: WordId, other: WordId) -> Checked<f32> {
        let topics = self.topic(one)?.zip(self.topic(other)?);
        topics.map_or(Ok(0.0), |(one, other)| self.strength(one, other))
    }
}
