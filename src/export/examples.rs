//! Examples and pivots as lines for people.

use std::ops::Range;

use itertools::Itertools;

use super::text::printable;
use crate::{Example, Foreign};

/// The width that sentences are wrapped to.
const COLUMNS: usize = 100;

/// Such as `fr:rive, de:Ufer`, which is how `via` names a pivot.
pub(super) fn pivot_names(pivots: &[Foreign]) -> String {
    let name = |it: &Foreign| it.language.iter().chain([&it.text]).join(":");
    pivots.iter().map(name).join(", ")
}

/// Such as `de/app.po:12 (menu)`.
pub(super) fn place(Example { file, line, key, .. }: &Example) -> String {
    let key = key.as_ref().map(|key| format!(" ({key})")).unwrap_or_default();
    format!("{file}:{line}{key}")
}

/// The sentence with its place, and then the translation.
pub(super) fn example_lines(example: &Example) -> Vec<String> {
    let sentence = format!("{}  {}", marked(&example.text, &example.span), place(example));
    let translation = marked(&example.translation, &example.translation_span);
    let wrap = |text: &str, indent| {
        let layout =
            textwrap::Options::new(COLUMNS).initial_indent(indent).subsequent_indent("          ");
        // A file's name stays whole, so that it can be copied.
        let layout = layout
            .break_words(false)
            .word_separator(textwrap::WordSeparator::AsciiSpace)
            .word_splitter(textwrap::WordSplitter::NoHyphenation);
        textwrap::wrap(&printable(text), layout).into_iter().map(String::from).collect_vec()
    };
    [wrap(&sentence, "      "), wrap(&format!("{}: {translation}", example.language), "        ")]
        .concat()
}

/// `text` with `[[brackets]]` around the `span`, as a query's sentence has them.
pub(super) fn marked(text: &str, span: &Range<usize>) -> String {
    match (text.get(..span.start), text.get(span.clone()), text.get(span.end..)) {
        (Some(before), Some(phrase), Some(after)) => format!("{before}[[{phrase}]]{after}"),
        _ => text.to_owned(),
    }
}
