//! Finds what stands between equal words in a sentence pair, and labels what needs no learning.

use std::ops::Range;

use itertools::{Itertools, iproduct};

use super::contexts::{Context, Slot, WIDTH};
use super::corpus::Corpus;
use super::examples::{Examples, Label};
use super::phrase::{MAX_PHRASE, Place, phrase};
use super::text::{Gap, Word};
use crate::lang::Symbol;

/// Stands before a sentence's first word and after its last.
const EDGE: Symbol = Symbol::MAX;

/// For each form, those that are known to stand for it, and so count as equal to it.
#[derive(Default)]
pub(super) struct Synonyms(Vec<Vec<Symbol>>);

impl Synonyms {
    pub fn new(pairs: impl Iterator<Item = [Symbol; 2]>) -> Self {
        let mut lists = Vec::new();
        for [form, synonym] in pairs.flat_map(|[one, other]| [[one, other], [other, one]]) {
            lists.resize(lists.len().max(form as usize + 1), Vec::new());
            lists[form as usize].push(synonym);
        }
        Self(lists)
    }

    fn of(&self, form: Symbol) -> &[Symbol] {
        self.0.get(form as usize).map_or(&[], Vec::as_slice)
    }
}

/// One sentence of a pair, between two edges.
#[derive(Default)]
struct Sentence {
    text: usize,
    /// The place in its text of its first word.
    start: usize,
    roots: Vec<Symbol>,
    forms: Vec<Symbol>,
    classes: Vec<Symbol>,
    /// For each position but the last, how many words a phrase that starts there may have.
    reach: Vec<usize>,
}

/// A phrase in each sentence.
type Spans = [Range<usize>; 2];

/// The working space for one sentence pair at a time.
pub(super) struct Comparison<'a> {
    corpus: &'a Corpus,
    synonyms: &'a Synonyms,
    sentences: [Sentence; 2],
    /// For each position of the first sentence, whether each of the second is equal to it.
    equal: Vec<bool>,
}

impl<'a> Comparison<'a> {
    pub fn new(corpus: &'a Corpus, synonyms: &'a Synonyms) -> Self {
        Self { corpus, synonyms, sentences: Default::default(), equal: Vec::new() }
    }

    /// Adds the examples of a sentence pair to `found`.
    pub fn search(&mut self, sentence_pair: usize, found: &mut Examples) {
        self.load(sentence_pair);
        let [first, second] = &self.sentences;
        for (i, j) in iproduct!(1..first.reach.len(), 1..second.reach.len()) {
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
            for (len, other_len) in iproduct!(1..=first.reach[i], 1..=second.reach[j]) {
                let spans = [i..i + len, j..j + other_len];
                if self.are_equal(spans[0].end, spans[1].end) && self.is_minimal(&spans) {
                    self.add(spans, sentence_pair, found);
                }
            }
        }
    }

    fn add(&self, spans: Spans, sentence_pair: usize, found: &mut Examples) {
        if self.has_moved_word(&spans) {
            return found.add_seed(self.context(&spans), Label::Negative);
        }
        let sides = [0, 1].map(|side| {
            let (Sentence { text, start, forms, .. }, span) = (&self.sentences[side], &spans[side]);
            let place = Place::new(*text, start + span.start - 1..start + span.end - 1);
            (phrase(&forms[span.clone()]), place)
        });
        found.add_site(sentence_pair, sides, self.context(&spans));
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
            sentence.reach.clear();
            sentence.reach.push(0);
            sentence.reach.extend((0..words.len()).map(|at| reach(&words[at..])));
        }

        let [first, second] = &self.sentences;
        self.equal.clear();
        for (&root, &form) in first.roots.iter().zip(&first.forms) {
            let row = self.equal.len();
            self.equal.extend(second.roots.iter().map(|&other| other == root));
            for synonym in self.synonyms.of(form) {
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
    fn is_minimal(&self, [span, other]: &Spans) -> bool {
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
    fn has_moved_word(&self, spans: &Spans) -> bool {
        let outside = |side: usize| {
            (1..spans[side].start).chain(spans[side].end..self.sentences[side].reach.len())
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

    fn context(&self, spans: &Spans) -> Context {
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

/// How many of `words` the longest phrase at their start has.
fn reach(words: &[Word]) -> usize {
    let joined = words[1..].iter().take(MAX_PHRASE - 1).take_while(|word| word.gap < Gap::Pause);
    if words[0].gap == Gap::Bond { 0 } else { 1 + joined.count() }
}
