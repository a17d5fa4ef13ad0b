//! Finds what stands between equal words in a sentence pair, and labels what needs no learning.

use std::ops::Range;

use foldhash::HashMap;
use itertools::{Itertools, iproduct};

use super::contexts::{Context, Slot, WIDTH};
use super::corpus::Corpus;
use super::examples::{Examples, Label};
use super::phrase::{MAX_PHRASE, Span, phrase};
use super::text::{Gap, Word};
use crate::lang::Symbol;
use crate::parallel::{chunks, map_in_order};
use crate::{Progress, Result};

/// The sentence pairs that one task searches.
const BATCH: usize = 4096;

/// Stands before a sentence's first word and after its last.
const EDGE: Symbol = Symbol::MAX;

/// For each form, the forms that are known to mean the same, and so count as equal to it.
pub(super) type Synonyms = HashMap<Symbol, Vec<Symbol>>;

/// The examples of all sentence pairs.
pub(super) fn find_examples(
    corpus: &Corpus,
    synonyms: &Synonyms,
    progress: &dyn Progress,
) -> Result<Examples> {
    let search = |comparison: &mut Comparison, numbers: Range<usize>| {
        let mut batch = Examples::default();
        for number in numbers {
            comparison.search(number, &mut batch);
            progress.step(1)?;
        }
        Ok(batch)
    };
    let comparison =
        || Comparison { corpus, synonyms, sentences: Default::default(), equal: Vec::new() };
    let mut all = Examples::default();
    map_in_order(chunks(corpus.pairs.len(), BATCH), comparison, search, |batch| {
        all.absorb(&batch);
        Ok(())
    })?;
    Ok(all)
}

/// One sentence of a pair, with [`EDGE`] added before and after it.
#[derive(Default)]
struct Sentence {
    text: usize,
    /// The position of its first word in its text.
    start: usize,
    roots: Vec<Symbol>,
    forms: Vec<Symbol>,
    classes: Vec<Symbol>,
    /// For each position but the last, how many words a phrase that starts there may have.
    max_len: Vec<usize>,
}

/// A phrase in each sentence.
type Ranges = [Range<usize>; 2];

/// The working space for one sentence pair at a time.
struct Comparison<'a> {
    corpus: &'a Corpus,
    synonyms: &'a Synonyms,
    sentences: [Sentence; 2],
    /// For each position of the first sentence, whether each of the second is equal to it.
    equal: Vec<bool>,
}

impl Comparison<'_> {
    /// Adds the examples of a sentence pair to `found`.
    fn search(&mut self, sentence_pair: usize, found: &mut Examples) {
        self.load(sentence_pair);
        let [first, second] = &self.sentences;
        for (i, j) in iproduct!(1..first.max_len.len(), 1..second.max_len.len()) {
            let words = [i..i + 1, j..j + 1];
            let (left, right) = (self.are_equal(i - 1, j - 1), self.are_equal(i + 1, j + 1));
            if first.roots[i] == second.roots[j] {
                if left && right {
                    found.add_seed(self.context(&words), Label::Positive);
                }
            } else if left != right && self.is_content(0, i) && self.is_content(1, j) {
                // No rule will match this, but it supports a pair that is learned elsewhere.
                self.add(words, sentence_pair, found);
            }
            if !left || first.forms[i] == second.forms[j] {
                continue;
            }
            for (len, other_len) in iproduct!(1..=first.max_len[i], 1..=second.max_len[j]) {
                let spans = [i..i + len, j..j + other_len];
                if self.are_equal(spans[0].end, spans[1].end) && self.is_minimal(&spans) {
                    self.add(spans, sentence_pair, found);
                }
            }
        }
    }

    fn add(&self, spans: Ranges, sentence_pair: usize, found: &mut Examples) {
        if self.has_moved_word(&spans) {
            return found.add_seed(self.context(&spans), Label::Negative);
        }
        let sides = [0, 1].map(|side| {
            let (Sentence { text, start, forms, .. }, span) = (&self.sentences[side], &spans[side]);
            let words = start + span.start - 1..start + span.end - 1;
            (phrase(&forms[span.clone()]), Span::new(*text, words))
        });
        found.add_instance(sentence_pair, sides, self.context(&spans));
    }

    fn load(&mut self, sentence_pair: usize) {
        let pair = &self.corpus.pairs[sentence_pair];
        for (side, sentence) in self.sentences.iter_mut().enumerate() {
            let (translation, words) =
                (&self.corpus.translations[pair.texts[side]], &pair.words[side]);
            (sentence.text, sentence.start) = (pair.texts[side], words.start);
            for (padded, numbers) in [
                (&mut sentence.roots, &translation.roots),
                (&mut sentence.forms, &translation.forms),
                (&mut sentence.classes, &translation.classes),
            ] {
                padded.clear();
                padded.extend(itertools::chain!(&[EDGE], &numbers[words.clone()], &[EDGE]));
            }
            let words = &translation.text.words[words.clone()];
            sentence.max_len.clear();
            sentence.max_len.push(0);
            sentence.max_len.extend((0..words.len()).map(|at| max_len(&words[at..])));
        }

        let [first, second] = &self.sentences;
        self.equal.clear();
        for (&root, &form) in first.roots.iter().zip(&first.forms) {
            let row = self.equal.len();
            self.equal.extend(second.roots.iter().map(|&other| other == root));
            for synonym in self.synonyms.get(&form).into_iter().flatten() {
                for (equal, other) in self.equal[row..].iter_mut().zip(&second.forms) {
                    *equal |= other == synonym;
                }
            }
        }
    }

    fn is_content(&self, side: usize, at: usize) -> bool {
        self.corpus.lexicon.is_content(self.sentences[side].classes[at])
    }

    fn are_equal(&self, i: usize, j: usize) -> bool {
        self.equal[i * self.sentences[1].roots.len() + j]
    }

    /// Whether the phrases differ, and no shorter pairs say the same. "to talk" / "talking" and
    /// "came back" / "back came" are minimal; "big old house" / "large old home" is not.
    fn is_minimal(&self, [span, other]: &Ranges) -> bool {
        let [first, second] = &self.sentences;
        let last = (span.end - 1, other.end - 1);
        if span.len() == 1 && other.len() == 1 {
            return first.roots[last.0] != second.roots[last.1];
        }
        let equal = iproduct!(span.clone(), other.clone()).filter(|&(i, j)| self.are_equal(i, j));
        let is_reordered = equal.clone().tuple_windows().any(|(a, b)| a.0 < b.0 && a.1 > b.1);
        // Cut at two equal words, the phrases would leave shorter pairs.
        let splits = |(i, j): (usize, usize)| {
            let stand_alike = (i == span.start, i == last.0) == (j == other.start, j == last.1);
            stand_alike || (first.forms[i] == second.forms[j] && !is_reordered)
        };
        first.forms[last.0] != second.forms[last.1] && !equal.clone().any(splits)
    }

    /// Whether a content word of either phrase has its equal elsewhere in the other sentence,
    /// where no other word accounts for it.
    fn has_moved_word(&self, spans: &Ranges) -> bool {
        let outside = |side: usize| {
            (1..spans[side].start).chain(spans[side].end..self.sentences[side].max_len.len())
        };
        (0..2).any(|side| {
            let meets = |own, other| {
                if side == 0 { self.are_equal(own, other) } else { self.are_equal(other, own) }
            };
            let is_moved = |at: usize| {
                let mut equals = outside(1 - side).filter(|&other| meets(at, other));
                equals.next().is_some_and(|other| {
                    1 + equals.count() > outside(side).filter(|&own| meets(own, other)).count()
                })
            };
            spans[side].clone().any(|at| self.is_content(side, at) && is_moved(at))
        })
    }

    fn context(&self, spans: &Ranges) -> Context {
        let [first, second] = &self.sentences;
        let slot = |at: [Option<usize>; 2]| {
            let (i, j) = (at[0]?, at[1]?);
            Some(match (*first.classes.get(i)?, *second.classes.get(j)?) {
                (EDGE, EDGE) => Slot::Edge,
                _ if !self.are_equal(i, j) => Slot::Different,
                (class, other) if class == other => Slot::Class(class),
                _ => Slot::Equal,
            })
        };
        let left =
            |distance| slot(spans.each_ref().map(|span| span.start.checked_sub(distance + 1)));
        let right = |distance| slot(spans.each_ref().map(|span| Some(span.end + distance)));
        let sides: [[_; WIDTH]; 2] = [std::array::from_fn(left), std::array::from_fn(right)];
        Context(sides.map(|side| side.map(|slot| slot.unwrap_or(Slot::Open))))
    }
}

/// The length of the longest phrase that may begin with the first of `words`.
fn max_len(words: &[Word]) -> usize {
    let joined =
        words[1..].iter().take(MAX_PHRASE - 1).take_while(|word| word.gap < Gap::Punctuation);
    if words[0].gap == Gap::Attached { 0 } else { 1 + joined.count() }
}
