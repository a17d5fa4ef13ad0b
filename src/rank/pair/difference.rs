//! What is left of two phrases without the words that both begin or end with.

use std::iter::zip;

use crate::index::words::Word;

/// "for the victims of" and "for the casualties of" have the *cores* "victims" and "casualties".
#[derive(Clone, Copy)]
pub(super) struct Difference<'a> {
    pub phrase: &'a [Word],
    pub candidate: &'a [Word],
    /// The phrase's, then the candidate's. One may be empty.
    pub cores: [&'a [Word]; 2],
}

impl<'a> Difference<'a> {
    #[inline]
    pub fn new(phrase: &'a [Word], candidate: &'a [Word]) -> Self {
        let is_same = |(one, other): &(&Word, &Word)| one.folded == other.folded;
        let before = zip(phrase, candidate).take_while(is_same).count();
        let [one, other] = [&phrase[before..], &candidate[before..]];
        let after = zip(one.iter().rev(), other.iter().rev()).take_while(is_same).count();
        Self { phrase, candidate, cores: [one, other].map(|rest| &rest[..rest.len() - after]) }
    }

    /// Whether the two share a word at an edge, so that the cores are shorter.
    #[inline]
    pub fn is_framed(&self) -> bool {
        self.cores[0].len() < self.phrase.len()
    }

    /// Whether each is a single word.
    #[inline]
    pub fn is_word_for_word(&self) -> bool {
        self.phrase.len() == 1 && self.candidate.len() == 1
    }

    /// The two words, if one word for another is all the difference.
    #[inline]
    pub fn single_words(&self) -> Option<[&'a Word; 2]> {
        let [[one], [other]] = self.cores else { return None };
        Some([one, other])
    }
}
