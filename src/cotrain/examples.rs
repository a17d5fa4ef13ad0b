//! The examples that co-training learns from, gathered from all sentence pairs.

use super::contexts::Context;
use super::phrase::{Phrase, Span};
use crate::lang::IndexSet;

/// Whether an example is a paraphrase. It indexes [`LabelCounts`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Label {
    Positive,
    Negative,
}

/// A count for each label.
pub(super) type LabelCounts = [u64; 2];

/// Two different phrases beside equal words, which may be paraphrases.
#[derive(Clone, Copy, Debug)]
pub(super) struct Instance {
    pub sentence_pair: usize,
    /// Where the two phrases stand, in the order that their pair has them.
    pub spans: [Span; 2],
    /// Its number in [`Examples::pairs`].
    pub pair: u32,
    /// Its number in [`Examples::contexts`].
    pub context: u32,
}

/// All that co-training starts from.
#[derive(Default)]
pub(super) struct Examples {
    /// The widest context of each example.
    pub contexts: IndexSet<Context>,
    /// For each of those contexts, how many examples were labelled from the start.
    pub seeds: Vec<LabelCounts>,
    /// The pairs of phrases. In each, the phrase that sorts lower comes first.
    pub pairs: IndexSet<[Phrase; 2]>,
    pub instances: Vec<Instance>,
}

impl Examples {
    pub fn context(&self, instance: &Instance) -> &Context {
        &self.contexts[instance.context as usize]
    }

    pub fn add_instance(
        &mut self,
        sentence_pair: usize,
        mut sides: [(Phrase, Span); 2],
        context: Context,
    ) {
        sides.sort_unstable();
        let pair = self.pairs.insert_full(sides.map(|(phrase, _)| phrase)).0 as u32;
        let context = self.add_context(context);
        let spans = sides.map(|(_, span)| span);
        self.instances.push(Instance { sentence_pair, spans, pair, context });
    }

    fn add_context(&mut self, context: Context) -> u32 {
        let number = self.contexts.insert_full(context).0 as u32;
        self.seeds.resize(self.contexts.len(), LabelCounts::default());
        number
    }

    pub fn add_seed(&mut self, context: Context, label: Label) {
        let number = self.add_context(context);
        self.seeds[number as usize][label as usize] += 1;
    }

    pub fn absorb(&mut self, other: &Self) {
        for (&context, seeds) in other.contexts.iter().zip(&other.seeds) {
            let number = self.add_context(context) as usize;
            std::iter::zip(&mut self.seeds[number], seeds).for_each(|(sum, count)| *sum += count);
        }
        for instance in &other.instances {
            let pair = self.pairs.insert_full(other.pairs[instance.pair as usize]).0 as u32;
            let context = self.add_context(other.contexts[instance.context as usize]);
            self.instances.push(Instance { pair, context, ..*instance });
        }
    }
}
