//! The blanks that a model fills for a batch of slots.

use std::iter::zip;
use std::ops::Range;

use itertools::Itertools;

use crate::lang::Occurrence;
use crate::model::Blank;

/// Where a candidate's reading is: its blank, and its place among that one's candidates.
pub(super) type Place = (usize, usize);

/// The blanks of one slot.
pub(super) struct Blanks<'s> {
    sentence: &'s str,
    phrase: Range<usize>,
    pub all: Vec<Blank<'s>>,
}

impl<'s> Blanks<'s> {
    /// `sentence` is the text of `occurrence`, whole.
    pub fn new(sentence: &'s str, occurrence: &Occurrence) -> Self {
        Self { sentence, phrase: occurrence.bytes(), all: Vec::new() }
    }

    /// Asks how well `candidate` replaces the phrase. Words that both begin or end with stay in
    /// the sentence.
    pub fn ask(&mut self, candidate: &str, is_primed: bool) -> Place {
        let (old, new) = cores(&self.sentence[self.phrase.clone()], candidate);
        let start = self.phrase.start;
        let number = self.blank(start + old.start..start + old.end, is_primed);
        self.all[number].candidates.push(candidate[new].to_owned());
        (number, self.all[number].candidates.len() - 1)
    }

    /// Asks for up to `count` words of the model's own for the phrase. Returns the blank.
    pub fn ask_for_proposals(&mut self, count: usize) -> usize {
        let number = self.blank(self.phrase.clone(), true);
        self.all[number].proposals = count;
        number
    }

    fn blank(&mut self, bytes: Range<usize>, is_primed: bool) -> usize {
        let (before, after) = (&self.sentence[..bytes.start], &self.sentence[bytes.end..]);
        let is_same = |it: &Blank| {
            (it.before.len(), it.after.len(), it.is_primed)
                == (before.len(), after.len(), is_primed)
        };
        self.all.iter().position(is_same).unwrap_or_else(|| {
            let (text, candidates) = (&self.sentence[bytes], Vec::new());
            self.all.push(Blank { before, text, after, candidates, proposals: 0, is_primed });
            self.all.len() - 1
        })
    }
}

/// The bytes of each text without the words that both begin or end with. Each keeps a word.
fn cores(old: &str, new: &str) -> (Range<usize>, Range<usize>) {
    let words = [old, new].map(|text| text.split(' ').collect_vec());
    let spare = words[0].len().min(words[1].len()) - 1;
    let is_same = |(one, other): &(&&str, &&str)| one.to_lowercase() == other.to_lowercase();
    let first = zip(&words[0], &words[1]).take(spare).take_while(is_same).count();
    let from_end = zip(words[0].iter().rev(), words[1].iter().rev());
    let last = from_end.take(spare - first).take_while(is_same).count();
    let bytes = |words: &[&str]| words.iter().map(|word| word.len() + 1).sum::<usize>();
    words.map(|words| bytes(&words[..first])..bytes(&words[..words.len() - last]) - 1).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_blank_is_where_the_phrase_and_the_candidate_differ() {
        for (old, new, expected) in [
            ("buy", "purchase", ("buy", "purchase")),
            ("The weak economy", "the fragile economy", ("weak", "fragile")),
            ("très élevé", "très haut", ("élevé", "haut")),
            ("agreed on", "agreed", ("agreed on", "agreed")),
            ("in the end", "in end", ("the end", "end")),
        ] {
            let (one, other) = cores(old, new);
            assert_eq!((&old[one], &new[other]), expected);
        }
    }
}
