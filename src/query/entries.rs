//! The whole table, a phrase at a time.

use std::iter::zip;
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::answer::Paraphrase;
use super::filter::{EntryOptions, Filter};
use super::searcher::Searcher;
use super::worker::Worker;
use crate::Result;
use crate::index::graph::PhraseId;
use crate::index::{Index, Lookup};
use crate::store::Checked;

/// A phrase with its paraphrases, of which it has at least one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Entry {
    /// In the corpus' usual spelling.
    pub phrase: String,
    /// Best first.
    pub paraphrases: Vec<Paraphrase>,
}

/// An iterator over an index's entries, in order of key. See [`Index::entries`].
///
/// To share the work, give each thread a [fork](Self::fork) and [limit](Self::seek) it to some of
/// the [remaining](Self::remaining) positions.
pub struct Entries {
    searcher: Searcher,
    filter: Filter,
    /// The phrases that were asked for, in order. `None` is all.
    chosen: Option<Arc<[PhraseId]>>,
    unknown_phrases: u64,
    /// What is left to visit.
    positions: Range<usize>,
    text: String,
}

impl Entries {
    pub(super) fn new(index: &Index, options: &EntryOptions) -> Result<Self> {
        let (searcher, filter) =
            (Searcher::new(index, &options.query)?, Filter::new(index, options)?);
        let (mut chosen, mut unknown_phrases) = (None::<Arc<[_]>>, 0);
        if let Some(texts) = &options.phrases {
            let (mut lookup, mut phrases) = (Lookup::new(index.phrasebook()), Vec::new());
            for text in texts {
                let phrase = index.checked(lookup.find_query(text))?;
                unknown_phrases += u64::from(phrase.is_none());
                phrases.extend(phrase);
            }
            phrases.sort_unstable();
            phrases.dedup();
            chosen = Some(phrases.into());
        }
        let positions = 0..chosen.as_ref().map_or(index.phrasebook().phrases.len(), |it| it.len());
        Ok(Self { searcher, filter, chosen, unknown_phrases, positions, text: String::new() })
    }

    /// The positions of the phrases that are left to visit. Not every phrase has an entry.
    pub fn remaining(&self) -> Range<usize> {
        self.positions.clone()
    }

    /// Goes on with the phrases at these positions, and then ends.
    pub fn seek(&mut self, positions: Range<usize>) {
        let all = self.searcher.index().phrasebook().phrases.len();
        let len = self.chosen.as_ref().map_or(all, |chosen| chosen.len());
        self.positions = positions.start..positions.end.min(len);
    }

    /// Another iterator over what is left of this one. It has held nothing back yet.
    pub fn fork(&self) -> Result<Self> {
        Ok(Self {
            searcher: Searcher::new(self.searcher.index(), self.searcher.options())?,
            filter: self.filter.fork(),
            chosen: self.chosen.clone(),
            positions: self.remaining(),
            text: String::new(),
            ..*self
        })
    }

    /// The rows so far that a query would show, and that are too unlikely for a table by default.
    pub fn held_back(&self) -> u64 {
        self.filter.held_back
    }

    /// How many of [`EntryOptions::phrases`] the index lacks.
    pub fn unknown_phrases(&self) -> u64 {
        self.unknown_phrases
    }

    /// The next entry whose phrase `is_wanted`. It copies nothing, and ranks no other phrase.
    pub fn next_where(
        &mut self,
        mut is_wanted: impl FnMut(&str) -> bool,
    ) -> Result<Option<(&str, &[Paraphrase])>> {
        let Self { searcher, filter, chosen, positions, text, .. } = self;
        searcher.with_worker(|worker| {
            let index = worker.index;
            for at in positions {
                let phrase = chosen.as_ref().map_or(at as PhraseId, |chosen| chosen[at]);
                if index.checked(select(worker, filter, phrase, text, &mut is_wanted))? {
                    return Ok(Some((&**text, index.checked(spell(worker, filter, phrase))?)));
                }
            }
            Ok(None)
        })
    }

    /// The rows of the entry that is spelt exactly as `phrase`, wherever it lies.
    pub fn get(&mut self, phrase: &str) -> Result<&[Paraphrase]> {
        let Self { searcher, filter, chosen, text, .. } = self;
        searcher.with_worker(|worker| {
            let index = worker.index;
            let is_chosen = |id: &_| chosen.as_ref().is_none_or(|it| it.binary_search(id).is_ok());
            match index.checked(worker.lookup.find(phrase))?.filter(is_chosen) {
                Some(id)
                    if index.checked(select(worker, filter, id, text, |it| it == phrase))? =>
                {
                    index.checked(spell(worker, filter, id))
                }
                _ => Ok(&[][..]),
            }
        })
    }
}

impl Iterator for Entries {
    type Item = Result<Entry>;

    fn next(&mut self) -> Option<Result<Entry>> {
        let own = |(phrase, paraphrases): (&str, &[_])| Entry {
            phrase: phrase.to_owned(),
            paraphrases: paraphrases.to_vec(),
        };
        self.next_where(|_| true).map(|entry| entry.map(own)).transpose()
    }
}

/// Spells `phrase` into `text`, leaves the rows of its entry with the worker, and returns whether
/// there are any.
#[inline]
fn select(
    worker: &mut Worker,
    filter: &mut Filter,
    phrase: PhraseId,
    text: &mut String,
    mut is_wanted: impl FnMut(&str) -> bool,
) -> Checked<bool> {
    let Worker { index, lookup, ranker, speller, rows, .. } = worker;
    let phrasebook = index.phrasebook();
    text.clear();
    phrasebook.spell(phrase, text)?;
    if !filter.admits_phrase(phrasebook, phrase)? || !is_wanted(text) {
        return Ok(false);
    }
    // A query for a rare variant's text may find the usual one.
    let is_usual = phrase == 0 || !phrasebook.phrases.get(phrase - 1)?.has_variant;
    if !is_usual && lookup.find(text)? != Some(phrase) {
        return Ok(false);
    }
    filter.apply(index, speller, phrase, ranker.rank(phrase)?, rows)?;
    Ok(!rows.is_empty())
}

#[inline]
fn spell<'w>(
    worker: &'w mut Worker,
    filter: &Filter,
    phrase: PhraseId,
) -> Checked<&'w [Paraphrase]> {
    let len = worker.spell(phrase)?.len();
    let Worker { ranker, speller, rows, .. } = worker;
    for (paraphrase, &row) in
        zip(&mut speller.paraphrases, &*rows).filter(|_| filter.both_directions)
    {
        paraphrase.reverse_probability = ranker.reverse_probability(phrase, row)?;
    }
    Ok(&speller.paraphrases[..len])
}
