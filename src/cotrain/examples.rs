//! The examples that co-training learns from, gathered from all sentence pairs.

use std::ops::Range;

use super::comparison::{Comparison, Synonyms};
use super::contexts::Context;
use super::corpus::Corpus;
use super::numbering::Numbering;
use crate::parallel::{chunks, map_in_order};
use crate::text::WordId;
use crate::{Progress, Result};

/// The most words that a phrase may have.
pub(super) const MAX_PHRASE: usize = 5;

/// A phrase's forms, filled up with [`NO_WORD`].
pub(super) type Phrase = [WordId; MAX_PHRASE];
const NO_WORD: WordId = WordId::MAX;

pub(super) fn phrase(forms: &[WordId]) -> Phrase {
    std::array::from_fn(|at| forms.get(at).copied().unwrap_or(NO_WORD))
}

/// The forms of a phrase.
pub(super) fn forms(phrase: &Phrase) -> &[WordId] {
    &phrase[..phrase.iter().take_while(|&&form| form != NO_WORD).count()]
}

/// Whether an example is a paraphrase. It indexes [`Tally`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Label {
    Positive,
    Negative,
}

/// A count for each label.
pub(super) type Tally = [u64; 2];

/// Where a phrase stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Place {
    text: u16,
    start: u32,
    len: u8,
}

impl Place {
    pub fn new(text: usize, words: Range<usize>) -> Self {
        Self { text: text as u16, start: words.start as u32, len: words.len() as u8 }
    }

    pub fn text(self) -> usize {
        self.text.into()
    }

    pub fn words(self) -> Range<usize> {
        self.start as usize..self.start as usize + usize::from(self.len)
    }
}

/// Two different phrases beside equal words, which may be paraphrases.
#[derive(Clone, Copy, Debug)]
pub(super) struct Site {
    pub sentence_pair: usize,
    /// In the order of the pair's phrases.
    pub places: [Place; 2],
    pub pair: u32,
    pub context: u32,
}

/// All that co-training starts from.
#[derive(Default)]
pub(super) struct Examples {
    /// The widest context of each example.
    pub contexts: Numbering<Context>,
    /// For each of those, the examples that were labelled from the start.
    pub seeds: Vec<Tally>,
    /// The lesser phrase comes first.
    pub pairs: Numbering<[Phrase; 2]>,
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
        map_in_order(chunks(corpus.pairs.len(), 4096), comparison, search, |batch| {
            all.absorb(&batch);
            Ok(())
        })?;
        Ok(all)
    }

    pub fn context(&self, site: &Site) -> &Context {
        &self.contexts.values()[site.context as usize]
    }

    pub fn add_site(
        &mut self,
        sentence_pair: usize,
        mut sides: [(Phrase, Place); 2],
        context: Context,
    ) {
        sides.sort_unstable();
        let pair = self.pairs.number(sides.map(|(phrase, _)| phrase));
        let context = self.add_context(context);
        self.sites.push(Site {
            sentence_pair,
            places: sides.map(|(_, place)| place),
            pair,
            context,
        });
    }

    fn add_context(&mut self, context: Context) -> u32 {
        let number = self.contexts.number(context);
        self.seeds.resize(self.contexts.values().len(), Tally::default());
        number
    }

    pub fn add_seed(&mut self, context: Context, label: Label, count: u64) {
        let number = self.add_context(context);
        self.seeds[number as usize][label as usize] += count;
    }

    fn absorb(&mut self, other: &Self) {
        for (&context, seeds) in other.contexts.values().iter().zip(&other.seeds) {
            for label in [Label::Positive, Label::Negative] {
                self.add_seed(context, label, seeds[label as usize]);
            }
        }
        for site in &other.sites {
            let pair = self.pairs.number(other.pairs.values()[site.pair as usize]);
            let context = self.add_context(other.contexts.values()[site.context as usize]);
            self.sites.push(Site { pair, context, ..*site });
        }
    }
}
