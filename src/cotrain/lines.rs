//! Whether the lines of two translations correspond as they stand.

use std::ops::Range;

use itertools::Itertools;

use super::anchors::Anchor;
use super::lexicon::Translation;

/// Longer lines are paragraphs or chapters, whose sentences still need aligning.
const MAX_LINE_WORDS: usize = 200;
/// One line in this many may be longer than that. Such a line is left out.
const LINES_PER_LONG_LINE: usize = 500;
/// One anchored line in this many may match a line with another number.
const LINES_PER_STRAY: usize = 50;
/// This many such lines in a row show that the texts are shifted.
const SHIFT: usize = 3;
/// By how much of its words the other line must be the better match.
const CLEARLY_BETTER: f32 = 0.25;

/// Pairs each line with the line of the same number, if those say the same thing.
pub(super) fn pair_off(
    texts: [&Translation; 2],
    anchors: &[Anchor],
) -> Option<Vec<[Range<usize>; 2]>> {
    let [first, second] = texts.map(|translation| {
        let bounds = translation.text.lines.iter().tuple_windows();
        bounds.map(|(&start, &end)| start..end).collect_vec()
    });
    let long_lines = first.iter().chain(&second).filter(|line| line.len() > MAX_LINE_WORDS).count();
    if first.len() != second.len()
        || long_lines * LINES_PER_LONG_LINE > first.len()
        || is_shifted(texts, [&first, &second], anchors)
    {
        return None;
    }
    let pairs = first.into_iter().zip(second).map(<[_; 2]>::from);
    let is_usable = |line: &Range<usize>| (1..=MAX_LINE_WORDS).contains(&line.len());
    Some(pairs.filter(|lines| lines.iter().all(is_usable)).collect())
}

/// Equal counts are not enough: a line lost here and one gained there shift all between them.
fn is_shifted(texts: [&Translation; 2], lines: [&[Range<usize>]; 2], anchors: &[Anchor]) -> bool {
    let likeness = |numbers: [usize; 2]| {
        // This takes quadratic time, so only the start of a long line counts.
        let [first, second] = [0, 1].map(|side| {
            let roots = &texts[side].roots[lines[side][numbers[side]].clone()];
            &roots[..roots.len().min(MAX_LINE_WORDS)]
        });
        let shared = first.iter().filter(|root| second.contains(root)).count();
        2.0 * shared as f32 / (first.len() + second.len()) as f32
    };
    // Stock phrases give false anchors, so the line that one points to must also be the better
    // match.
    let strays = |[line, other]: [usize; 2]| {
        line != other && likeness([line, other]) > likeness([line, line]) + CLEARLY_BETTER
    };
    let line_of = |side: usize, word| lines[side].partition_point(|line| line.end <= word);
    let met = anchors.iter().map(|at| [0, 1].map(|side| line_of(side, at[side]))).dedup();
    let strays = met.map(strays).collect_vec();
    strays.iter().filter(|&&strays| strays).count() * LINES_PER_STRAY > strays.len()
        || strays.windows(SHIFT).any(|run| run == [true; SHIFT])
}
