//! The examples that co-training learns from, gathered from all sentence pairs.

use std::ops::Range;

use super::comparison::{Comparison, Synonyms};
use super::contexts::Context;
use super::corpus::Corpus;
use super::phrase::{Phrase, Place};
use crate::lang::IndexSet;
use crate::parallel::{chunks, map_in_order};
use crate::{Progress, Result};

/// The sentence pairs that one task searches.
const BATCH: usize = 4096;

/// Whether an example is a paraphrase. It indexes [`Tally`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Label {
    Positive,
    Negative,
}

/// A count for each label.
pub(super) type Tally = [u64; 2];

/// Two different phrases beside equal words, which may be paraphrases.
#[derive(Clone, Copy, Debug)]
pub(super) struct Site {
    pub sentence_pair: usize,
    /// In the order of the pair's phrases.
    pub places: [Place; 2],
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
    /// For each of those, the examples that were labelled from the start.
    pub seeds: Vec<Tally>,
    /// The lesser phrase comes first.
    pub pairs: IndexSet<[Phrase; 2]>,
    pub sites: Vec<Site>,
}

impl Examples {
    pub fn find(corpus: &Corpus, synonyms: &Synonyms, progress: &dyn Progress) -> Result<Self> {
        let mut all = Self::default();
        let search = |comparison: &mut Comparison, numbers: Range<usize>| {
            let mut batch = Self::default();
            for number in numbers.clone() {
                comparison.search(number, &mut batch);
            }
            progress.advance(numbers.len() as u64);
            Ok(batch)
        };
        let comparison = || Comparison::new(corpus, synonyms);
        map_in_order(chunks(corpus.pairs.len(), BATCH), comparison, search, |batch| {
            all.absorb(&batch);
            Ok(())
        })?;
        Ok(all)
    }

    pub fn context(&self, site: &Site) -> &Context {
        &self.contexts[site.context as usize]
    }

    pub fn add_site(
        &mut self,
        sentence_pair: usize,
        mut sides: [(Phrase, Place); 2],
        context: Context,
    ) {
        sides.sort_unstable();
        let pair = self.pairs.insert_full(sides.map(|(phrase, _)| phrase)).0 as u32;
        let context = self.add_context(context);
        let places = sides.map(|(_, place)| place);
        self.sites.push(Site { sentence_pair, places, pair, context });
    }

    fn add_context(&mut self, context: Context) -> u32 {
        let number = self.contexts.insert_full(context).0 as u32;
        self.seeds.resize(self.contexts.len(), Tally::default());
        number
    }

    pub fn add_seed(&mut self, context: Context, label: Label) {
        let number = self.add_context(context);
        self.seeds[number as usize][label as usize] += 1;
    }

    fn absorb(&mut self, other: &Self) {
        for (&context, seeds) in other.contexts.iter().zip(&other.seeds) {
            let number = self.add_context(context) as usize;
            std::iter::zip(&mut self.seeds[number], seeds).for_each(|(sum, count)| *sum += count);
        }
        for site in &other.sites {
            let pair = self.pairs.insert_full(other.pairs[site.pair as usize]).0 as u32;
            let context = self.add_context(other.contexts[site.context as usize]);
            self.sites.push(Site { pair, context, ..*site });
        }
    }
}
