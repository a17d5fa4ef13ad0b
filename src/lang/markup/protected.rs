//! What a rewrite must not touch: all markup, and whatever else may be code.

use std::ops::Range;

use itertools::{Itertools, chain};

use super::{balanced, is_letter, scan};

const BRACKETS: [[char; 2]; 3] = [['{', '}'], ['<', '>'], ['[', ']']];

/// Text without spaces is an address, a path or code if it has one of these.
const CODE_MARKS: [char; 10] = ['/', '\\', '@', '_', '#', '$', '%', '=', '&', '|'];

/// The bytes of markup, placeholders, addresses and code. Spans may overlap.
pub(crate) fn protected_spans(text: &str) -> impl Iterator<Item = Range<usize>> {
    chain!(
        scan(text).into_iter().map(|(span, _)| span),
        BRACKETS.into_iter().flat_map(|marks| bracketed(text, marks)),
        backticked(text),
        runs(text, |c| c.is_ascii_graphic() || is_letter(c))
            .filter(|run| is_code(&text[run.clone()])),
    )
}

/// If the marks don't pair off, there is no telling which belong together, so all between counts.
fn bracketed(text: &str, [open, close]: [char; 2]) -> Vec<Range<usize>> {
    if text.matches(open).count() == text.matches(close).count() {
        return balanced(text, [open, close]);
    }
    let ends = text.find(open).zip(text.rfind(close));
    ends.map(|(first, last)| first..last + 1).into_iter().filter(|it| !it.is_empty()).collect()
}

/// As in Markdown, a run of backticks is closed by the next that is as long.
fn backticked(text: &str) -> Vec<Range<usize>> {
    let ticks = runs(text, |c| c == '`').collect_vec();
    let (mut spans, mut rest) = (Vec::new(), ticks.as_slice());
    while let [open, later @ ..] = rest
        && !later.is_empty()
    {
        let close = later.iter().position(|close| close.len() == open.len()).unwrap_or(0);
        spans.push(open.start..later[close].end);
        rest = &later[close + 1..];
    }
    spans
}

/// The longest stretches of characters that pass `test`.
fn runs(text: &str, test: fn(char) -> bool) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + text[end..].find(test)?;
        end = text.len() - text[start..].trim_start_matches(test).len();
        Some(start..end)
    })
}

/// A function call, a `:placeholder` and a command's flag count as code too.
fn is_code(run: &str) -> bool {
    run.contains(CODE_MARKS) || run.contains("()") || run.starts_with([':', '-']) && run.len() > 1
}
