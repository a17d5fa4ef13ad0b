//! What the longer phrases around a slot say of a swap.
//!
//! "raise" has many senses, and "raise the question" has one. Its pivots are those of that sense,
//! so its paraphrases show which swaps keep it.

use itertools::chain;

use super::signals::Signals;
use super::slot::Slot;
use crate::index::graph::Code;
use crate::index::words::WordFlags;
use crate::lang::WordId;
use crate::rank::pair::{ShortlistRow, Shortlists};
use crate::store::Checked;

/// The words that are added on the left and on the right. Each grows from the one before it, and is
/// tried only if the index has that.
const REACHES: [&[[usize; 2]]; 2] = [&[[1, 0], [2, 0], [3, 0]], &[[0, 1], [0, 2], [0, 3]]];

/// It is tried if the index has one of those.
const BOTH_SIDES: [usize; 2] = [1, 1];

/// The place with some of its neighbours, as a phrase of the index.
struct Frame<'a> {
    left: Vec<WordId>,
    right: Vec<WordId>,
    has_content: bool,
    count: f32,
    rows: Vec<ShortlistRow<'a>>,
}

pub(super) struct Frames<'a> {
    frames: Vec<Frame<'a>>,
    idiom: f32,
}

impl<'a> Frames<'a> {
    pub fn new(shortlists: &mut Shortlists<'a>, slot: &Slot, phrase: Code) -> Checked<Self> {
        let mut frames = Vec::new();
        for side in REACHES {
            for &reach in side {
                let Some(frame) = Frame::find(shortlists, slot, phrase, reach)? else { break };
                frames.push(frame);
            }
        }
        if !frames.is_empty() {
            frames.extend(Frame::find(shortlists, slot, phrase, BOTH_SIDES)?);
        }
        let idiom = frames.iter().map(Frame::idiom).fold(0.0, f32::max);
        Ok(Self { frames, idiom })
    }

    /// Fills in its signals. `adapted` is the word before the candidate, if that changes.
    pub fn measure(&self, candidate: Code, adapted: Option<WordId>, signals: &mut Signals) {
        let raise = |signal: &mut f32, applies: bool, value: f32| {
            *signal = if applies { signal.max(value) } else { *signal };
        };
        (signals.wider, signals.idiom) = (self.frames.len() as f32, self.idiom);
        for Frame { left, right, has_content, count, rows } in &self.frames {
            raise(&mut signals.wider_count, *has_content, count.ln_1p());
            let adapted = adapted.filter(|_| !left.is_empty());
            let kept = &left[..left.len() - adapted.iter().len()];
            let words = chain!(kept.iter().copied(), adapted, candidate, right.iter().copied());
            let Some(row) = rows.iter().find(|row| row.words.eq(words.clone())) else {
                raise(&mut signals.refuted, true, count.ln_1p());
                continue;
            };
            signals.vouched += 1.0;
            raise(&mut signals.vouched_left, !left.is_empty(), row.score);
            raise(&mut signals.vouched_right, !right.is_empty(), row.score);
            raise(&mut signals.vouched_by_content, *has_content, row.score);
            raise(&mut signals.lift, true, row.probability.ln() - signals.probability);
        }
    }
}

impl<'a> Frame<'a> {
    fn find(
        shortlists: &mut Shortlists<'a>,
        slot: &Slot,
        phrase: Code,
        [left, right]: [usize; 2],
    ) -> Checked<Option<Self>> {
        let known = |words: Option<&[Option<WordId>]>| -> Option<Vec<_>> {
            words?.iter().copied().collect()
        };
        let before = slot.before().len().checked_sub(left).map(|start| &slot.before()[start..]);
        let (Some(left), Some(right)) = (known(before), known(slot.after().get(..right))) else {
            return Ok(None);
        };
        let words: Vec<_> = chain!(left.iter().copied(), phrase, right.iter().copied()).collect();
        let shortlist = shortlists.of(&words)?;
        if shortlist.count == 0.0 {
            return Ok(None);
        }
        let mut has_content = false;
        for &id in chain(&left, &right) {
            has_content |=
                !slot.tables.words.traits.get(id)?.is(WordFlags::FUNCTION | WordFlags::PUNCTUATION);
        }
        let (count, rows) = (shortlist.count, shortlist.rows.to_vec());
        Ok(Some(Self { left, right, has_content, count, rows }))
    }

    /// The best score of a paraphrase that does without the one word that this frame adds.
    fn idiom(&self) -> f32 {
        let ((&[added], []) | ([], &[added])) = (&self.left[..], &self.right[..]) else {
            return 0.0;
        };
        let without = self.rows.iter().find(|row| { row.words }.all(|word| word != added));
        without.map_or(0.0, |row| row.score)
    }
}
