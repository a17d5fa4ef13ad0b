//! A small set of phrases that many lists are searched for.

use std::ops::Deref;

use super::PhraseId;

const FILTER_WORDS: usize = 512;

/// Phrases in ascending order, with a one-hash Bloom filter that rejects nearly all others.
#[derive(Default)]
pub(crate) struct PhraseSet {
    phrases: Vec<PhraseId>,
    filter: Vec<u64>,
}

impl PhraseSet {
    pub fn set(&mut self, phrases: impl IntoIterator<Item = PhraseId>) {
        self.filter.resize(FILTER_WORDS, 0);
        self.phrases.drain(..).for_each(|phrase| self.filter[slot(phrase).0] = 0);
        self.phrases.extend(phrases);
        self.phrases.sort_unstable();
        self.phrases
            .iter()
            .map(|&phrase| slot(phrase))
            .for_each(|(word, bit)| self.filter[word] |= bit);
    }

    #[inline]
    pub fn place_of(&self, phrase: PhraseId) -> Option<usize> {
        let (word, bit) = slot(phrase);
        self.filter.get(word).filter(|&bits| bits & bit != 0)?;
        self.phrases.binary_search(&phrase).ok()
    }
}

impl Deref for PhraseSet {
    type Target = [PhraseId];

    fn deref(&self) -> &[PhraseId] {
        &self.phrases
    }
}

#[inline]
fn slot(phrase: PhraseId) -> (usize, u64) {
    (phrase as usize / 64 % FILTER_WORDS, 1 << (phrase % 64))
}
